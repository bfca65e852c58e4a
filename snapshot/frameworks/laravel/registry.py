"""The frameworks of PHP."""

from snapshot.frameworks.laravel.application import LARAVEL_APPLICATION
from snapshot.frameworks.laravel.middleware import LARAVEL_CONTROLLERS
from snapshot.frameworks.laravel.routes import LARAVEL_ROUTES
from snapshot.frameworks.laravel.tables import LARAVEL_TABLES

FRAMEWORKS = [LARAVEL_ROUTES, LARAVEL_CONTROLLERS, *LARAVEL_TABLES, *LARAVEL_APPLICATION]
