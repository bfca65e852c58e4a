"""The frameworks of Go."""

from snapshot.frameworks.go.calls import GO_CALLS
from snapshot.frameworks.go.gorm import GORM
from snapshot.frameworks.go.routes import GO_CONSTRUCTORS, GO_ROUTES

FRAMEWORKS = [GO_CONSTRUCTORS, GO_ROUTES, GO_CALLS, GORM]
