"""A yes or a no to a proposal."""

from .clause import Clause
from .grammar import characters
from .inert import is_sarcastic
from .reading import Reading


def find_verdict(clause: Clause) -> Reading | None:
    """A yes must be the whole message, since it lets changes through. A no may go on to give its reason."""
    if not clause:
        approves = clause.source.strip()[:1] in characters("cues.pictures.yes") and "?" not in clause.source
        return Reading(verdict="yes") if approves else None
    if clause.match("cues.agreement"):
        doubtful = clause.asks or is_sarcastic(clause) or len(clause.unquoted) < len(clause)
        return None if doubtful else Reading(verdict="yes")
    refusal = clause.opening("cues.refusal")
    if not refusal.unquoted or refusal.asks or clause.opening("cues.not_refusal"):
        return None
    rest = clause - refusal
    return Reading(verdict="no", reason=clause.source[rest.tokens[0].start :].strip() if rest else "")
