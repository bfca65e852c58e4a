"""What the user leaves on a change: viewed marks and remarks."""

from knowledge.history import remarks, viewed
from knowledge.history.remark_prompt import remark_prompt
from knowledge.history.remarks import ChangeRemarks
from snapshot.errors import UserError
from web.api.change import subject_of
from web.api.exchange import Request


def mark_viewed(request: Request) -> object:
    store, changes = request.observer.store, request.observer.changes
    project, subject, path = request.project, subject_of(request), request.text("file")
    if not request.flag("viewed", True):
        viewed.unmark_viewed(store, project, subject.key, path)
        return {"viewed": False}
    compared = changes.compare(project, subject)
    content_hash = compared.file(path).content_hash
    if request.text("hash", content_hash) != content_hash:
        raise UserError("file_changed", f"{path} has changed since it was shown. Look at it again.", 409)
    viewed.mark_viewed(store, project, subject.key, path, content_hash, compared.lines(path).new)
    return {"viewed": True}


def listing(request: Request) -> object:
    review = _review(request)
    placed = review.all()
    return {
        "comments": [remark for remark in placed if remark.text],
        "drafts": [remark for remark in placed if not remark.text],
        "findings": len(review.findings),
        "prompt": remark_prompt(review, placed),
    }


def add(request: Request) -> object:
    line = request.integer("line", lowest=1)
    remark_id = _review(request).add(
        request.text("file"),
        "old" if request.choice("side", ("new", "old"), "new") == "old" else "new",
        line,
        request.integer("end_line", line, lowest=line),
        None if request.flag("draft") else request.text("text"),
    )
    return _announce(request, remark_id)


def edit(request: Request) -> object:
    remarks.edit(request.observer.store, request.project, request.text("id"), request.text("text"))
    return _announce(request, request.text("id"))


def resolve(request: Request) -> object:
    remarks.resolve(request.observer.store, request.project, request.text("id"), request.flag("resolved", True))
    return _announce(request, request.text("id"))


def delete(request: Request) -> object:
    remarks.delete(request.observer.store, request.project, request.text("id"), request.flag("deleted", True))
    return _announce(request, request.text("id"))


def _review(request: Request) -> ChangeRemarks:
    return ChangeRemarks(request.observer.store, request.observer.changes, request.project, subject_of(request))


def _announce(request: Request, remark_id: str) -> object:
    request.observer.hub.publish(request.project, "remarks", remark_id)
    return {"id": remark_id}
