"""The versions of the stages between a log and an event. Raise one, and stored turns are brought up to date.

An adapter's own version is in its `Agent`. A version never falls.
"""

from platforms.base import Agent

# All that makes a step from an adapter's signals: the assembler, the shell reader, the digest and redaction.
# Raising it has every log read again.
DIGEST_VERSION = 2

# All that makes an event from steps: attribution, the trace and the event's own fields.
# Raising it has every event built again from its stored steps, so it also reaches turns whose logs are gone.
TRACE_VERSION = 2


def reading_version(agent: Agent) -> int:
    """The version that this agent's logs are read with. It rises with the adapter's version and with the digest's."""
    return agent.version + DIGEST_VERSION - 1
