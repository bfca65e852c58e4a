"""The frameworks of Ruby."""

from snapshot.frameworks.rails.controllers import RAILS_CONTROLLERS
from snapshot.frameworks.rails.resources import RAILS_RESOURCES
from snapshot.frameworks.rails.routes import RAILS_ROUTES
from snapshot.frameworks.rails.tables import ACTIVE_RECORD

FRAMEWORKS = [RAILS_ROUTES, RAILS_CONTROLLERS, *ACTIVE_RECORD, *RAILS_RESOURCES]
