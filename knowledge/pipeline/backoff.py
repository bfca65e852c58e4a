"""How long the jobs that call a model wait: while calls are paused, and after a failure."""

from knowledge.model import ModelError

HELD_BACK_SECONDS = 60.0  # how often to see whether a pause or the day's cap has ended
RETRY_SECONDS = (10.0, 30.0, 120.0, 600.0, 3600.0)
MOST_BAD_ANSWERS = 3


def retry_wait(error: ModelError, failures: int) -> float | None:
    """Seconds until the next try, after that many failures in a row. None when this request is not worth another."""
    if error.code == "model_cancelled" or (error.about_request and failures >= MOST_BAD_ANSWERS):
        return None
    longest = RETRY_SECONDS[-1]
    return max(RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1], min(error.retry_after or 0, longest))
