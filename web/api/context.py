"""The context engine, for the page's panel."""

from pathlib import Path

from knowledge.explain.context_engine import ContextEngine
from web.api.exchange import Request
from web.mcp.context_tools import CONTEXT_TOOLS, run_tool


def fold(request: Request) -> object:
    operation = request.choice("operation", list(CONTEXT_TOOLS))
    given = {name: value for name, value in request.parameters.items() if name not in ("project", "operation")}
    engine = ContextEngine(request.settings, request.observer.store)
    return run_tool(engine, operation, given, Path(request.project), "page")
