"""Every framework that is read."""

from snapshot.frameworks import node
from snapshot.frameworks.axum import AXUM
from snapshot.frameworks.base import Framework
from snapshot.frameworks.connections import CONNECTIONS
from snapshot.frameworks.dotnet.configuration import DOTNET_CONFIGURATION
from snapshot.frameworks.dotnet.controllers import ASPNET_CONSTANTS, ASPNET_CONTROLLERS
from snapshot.frameworks.dotnet.endpoints import ASPNET_ENDPOINTS
from snapshot.frameworks.dotnet.entities import ENTITY_FRAMEWORK
from snapshot.frameworks.dotnet.pages import RAZOR_MARKUP, RAZOR_MODELS
from snapshot.frameworks.environment import ENVIRONMENT
from snapshot.frameworks.go.calls import GO_CALLS
from snapshot.frameworks.go.gorm import GORM
from snapshot.frameworks.go.routes import GO_CONSTRUCTORS, GO_ROUTES
from snapshot.frameworks.jvm.jpa import JPA
from snapshot.frameworks.jvm.liquibase import LIQUIBASE
from snapshot.frameworks.jvm.spring import SPRING, SPRING_PROPERTIES, SPRING_SETTINGS
from snapshot.frameworks.jvm.spring_security import SPRING_SECURITY
from snapshot.frameworks.laravel.application import LARAVEL_APPLICATION
from snapshot.frameworks.laravel.middleware import LARAVEL_CONTROLLERS
from snapshot.frameworks.laravel.routes import LARAVEL_ROUTES
from snapshot.frameworks.laravel.tables import LARAVEL_TABLES
from snapshot.frameworks.python.alembic import ALEMBIC
from snapshot.frameworks.python.django_models import DJANGO_APPS, DJANGO_MODELS
from snapshot.frameworks.python.django_urls import DJANGO_SETTINGS, DJANGO_URLS
from snapshot.frameworks.python.django_views import DJANGO_COMMANDS, DJANGO_VIEWS
from snapshot.frameworks.python.fastapi import FASTAPI
from snapshot.frameworks.python.flask import FLASK
from snapshot.frameworks.python.http_clients import HTTP_CLIENTS
from snapshot.frameworks.python.names import CONSTANTS, RENAMED_IMPORTS
from snapshot.frameworks.python.sqlalchemy import SQLALCHEMY
from snapshot.frameworks.rails.controllers import RAILS_CONTROLLERS
from snapshot.frameworks.rails.resources import RAILS_RESOURCES
from snapshot.frameworks.rails.routes import RAILS_ROUTES
from snapshot.frameworks.rails.tables import ACTIVE_RECORD
from snapshot.frameworks.sql import SQL_SCRIPTS, SQL_STRINGS

FRAMEWORKS: list[Framework] = [
    # Python
    *(CONSTANTS, RENAMED_IMPORTS, FASTAPI, FLASK, SQLALCHEMY, ALEMBIC, HTTP_CLIENTS),
    *(DJANGO_SETTINGS, DJANGO_URLS, DJANGO_VIEWS, DJANGO_MODELS, DJANGO_APPS, DJANGO_COMMANDS),
    # JavaScript and TypeScript
    *node.FRAMEWORKS,
    # Go, Java, Kotlin and Rust
    GO_CONSTRUCTORS,
    GO_ROUTES,
    GO_CALLS,
    GORM,
    SPRING,
    SPRING_SETTINGS,
    SPRING_SECURITY,
    SPRING_PROPERTIES,
    JPA,
    LIQUIBASE,
    AXUM,
    # Ruby
    *(RAILS_ROUTES, RAILS_CONTROLLERS, *ACTIVE_RECORD, *RAILS_RESOURCES),
    # PHP
    *(LARAVEL_ROUTES, LARAVEL_CONTROLLERS, *LARAVEL_TABLES, *LARAVEL_APPLICATION),
    # C#
    *(ASPNET_CONTROLLERS, ASPNET_CONSTANTS, ASPNET_ENDPOINTS, RAZOR_MARKUP, RAZOR_MODELS),
    *ENTITY_FRAMEWORK,
    *DOTNET_CONFIGURATION,
    # SQL
    SQL_SCRIPTS,
    SQL_STRINGS,
    # Any stack
    *ENVIRONMENT,
    *CONNECTIONS,
]
