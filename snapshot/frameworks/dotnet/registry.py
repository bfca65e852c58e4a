"""The frameworks of C#."""

from snapshot.frameworks.dotnet.configuration import DOTNET_CONFIGURATION
from snapshot.frameworks.dotnet.controllers import ASPNET_CONSTANTS, ASPNET_CONTROLLERS
from snapshot.frameworks.dotnet.endpoints import ASPNET_ENDPOINTS
from snapshot.frameworks.dotnet.entities import ENTITY_FRAMEWORK
from snapshot.frameworks.dotnet.pages import RAZOR_MARKUP, RAZOR_MODELS

FRAMEWORKS = [
    ASPNET_CONTROLLERS,
    ASPNET_CONSTANTS,
    ASPNET_ENDPOINTS,
    RAZOR_MARKUP,
    RAZOR_MODELS,
    *ENTITY_FRAMEWORK,
    *DOTNET_CONFIGURATION,
]
