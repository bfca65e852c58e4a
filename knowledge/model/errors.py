"""The one error that a model call raises."""

from snapshot.errors import UserError

_REFUSED_HERE = ("no_model", "model_paused", "model_daily_cap")
_ABOUT_ONE_REQUEST = ("model_bad_answer", "model_context_exceeded", "model_refused")


class ModelError(UserError):
    """`code` is one of those in docs/models.md. The message never holds a key."""

    def __init__(self, code: str, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(code, message, 409 if code in _REFUSED_HERE else 504 if code == "model_timeout" else 502)
        self.retry_after = retry_after  # set only when the same request may succeed after that many seconds

    @property
    def held_back(self) -> bool:
        """Whether the gate itself refused: there is no model, it is paused, or the day's calls are used up."""
        return self.code in _REFUSED_HERE

    @property
    def about_request(self) -> bool:
        """Whether the endpoint works, so that a different request may well succeed."""
        return self.code in _ABOUT_ONE_REQUEST


def cancelled_error() -> ModelError:
    return ModelError("model_cancelled", "The request was cancelled.")
