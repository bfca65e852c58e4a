"""Read what a reply says about checks, in English and Chinese.

A reply is cut into sentences, and each language's phrasebook judges them. Quotations, questions, negations, conditions
and advice are no claims.
"""

from functools import lru_cache

from knowledge.review.claims.about_other_checks import claim_about_checks
from knowledge.review.claims.about_tests import claim_about_tests
from knowledge.review.claims.sentences import Claim

__all__ = ["Claim", "claim_in"]


@lru_cache(maxsize=64)  # several rules ask, and agents repeat themselves
def claim_in(reply: str, kind: str = "tests") -> Claim | None:
    """The reply's widest claim that checks of this kind pass. The kind "all" is for "all checks pass"."""
    return claim_about_tests(reply) if kind == "tests" else claim_about_checks(reply, kind)
