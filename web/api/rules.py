"""The imports that the user forbade."""

from knowledge.review import forbidden_imports
from web.api.exchange import Request

_MOST_BREACHES = 500  # of one rule


def listing(request: Request) -> object:
    observer, project = request.observer, request.project
    found = forbidden_imports.standing(observer.store, project, observer.maps.current(project))
    return {
        "rules": [{"from": each.rule.source, "to": each.rule.target} for each in found],
        "standing": [
            {"breaches": each.breaches[:_MOST_BREACHES], "total": len(each.breaches), "unmatched": each.unmatched}
            for each in found
        ],
    }


def replace(request: Request) -> object:
    forbidden_imports.replace_rules(request.observer.store, request.project, request.parameters.get("rules"))
    request.observer.scheduler.wake("review")
    request.observer.hub.publish(request.project, "resync")
    return listing(request)
