"""The frameworks of Python."""

from snapshot.frameworks.python.alembic import ALEMBIC
from snapshot.frameworks.python.django_models import DJANGO_APPS, DJANGO_MODELS
from snapshot.frameworks.python.django_urls import DJANGO_SETTINGS, DJANGO_URLS
from snapshot.frameworks.python.django_views import DJANGO_COMMANDS, DJANGO_VIEWS
from snapshot.frameworks.python.fastapi import FASTAPI
from snapshot.frameworks.python.flask import FLASK
from snapshot.frameworks.python.http_clients import HTTP_CLIENTS
from snapshot.frameworks.python.names import CONSTANTS, RENAMED_IMPORTS
from snapshot.frameworks.python.ninja import NINJA
from snapshot.frameworks.python.sqlalchemy import SQLALCHEMY

FRAMEWORKS = [
    CONSTANTS,
    RENAMED_IMPORTS,
    FASTAPI,
    FLASK,
    SQLALCHEMY,
    ALEMBIC,
    HTTP_CLIENTS,
    DJANGO_SETTINGS,
    DJANGO_URLS,
    DJANGO_VIEWS,
    NINJA,
    DJANGO_MODELS,
    DJANGO_APPS,
    DJANGO_COMMANDS,
]
