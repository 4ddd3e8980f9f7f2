"""Words that look like a request and are none: wishes, prices, denials, quotations, other people's affairs."""

from .clause import Clause
from .grammar import characters

AMOUNTS = ("money", "number")


def is_question(clause: Clause) -> bool:
    return clause.asks or clause.has("cues.question")


def only_asks(clause: Clause) -> bool:
    """Whether it is a question, and not a polite order such as "could you pause it?"."""
    return is_question(clause) and not clause.opening("cues.ordering").has("cues.request")


def is_errand(clause: Clause) -> bool:
    """Whether it asks to find, explain or make something, and names nothing that Daykeeper keeps."""
    kept = ("cues.order", "ledger.record", "ledger.noun", "ledger.paid", "schedule.noun", "memory.recall")
    asks = any(phrase.has("cues.errand") or phrase.opening("cues.showing") for phrase in clause.phrases())
    return asks and not clause.has(*kept)


def is_order(clause: Clause) -> bool:
    return not (is_unreal(clause) or only_asks(clause))


def core_of(clause: Clause) -> Clause:
    """An order without its please and thank you."""
    return clause.trim("cues.ordering", "cues.closing")


def is_mention(clause: Clause) -> bool:
    """Whether it talks about words, to translate or correct them, or is nothing but a quotation."""
    own = clause.unquoted
    if not own:
        return True
    about = own.find("cues.about_words")
    # "Remind me to translate the letter" is a request all the same.
    return bool(about) and (len(own) < len(clause) or not own.before(about).has("cues.order", "ledger.paid"))


def is_unreal(clause: Clause) -> bool:
    """Whether it is supposed, passed on from someone else, or meant as a joke."""
    return clause.has("cues.hypothetical", "cues.reported") or is_sarcastic(clause)


def is_sarcastic(clause: Clause) -> bool:
    return not characters("cues.pictures.sarcasm").isdisjoint(clause.source)


def is_clearly_inert(clause: Clause) -> bool:
    """Whether nothing in it could be a reason to write. It errs towards no."""
    if is_mention(clause):
        return True
    own = clause.unquoted
    if own.without("schedule.dont_remind", "ledger.dont_record").has("cues.order", "edits.oops", "ledger.record"):
        return False
    if own.has("ledger.not_bought", "ledger.dont_record"):
        return bool(own.marked(*AMOUNTS))
    if not clause.marked(*AMOUNTS):
        return False
    if own.opening("cues.supposing") or is_sarcastic(clause):
        return True
    telling = [phrase for phrase in own.phrases() if phrase.marked(*AMOUNTS) or phrase.has("ledger.paid")]
    return all(_is_idle(phrase) for phrase in telling)


def _is_idle(phrase: Clause) -> bool:
    return is_question(phrase) or phrase.has("cues.daydream") or is_unreal(phrase) or is_someone_elses(phrase)


def is_someone_elses(clause: Clause) -> bool:
    """Whether it names someone other than the user, who may be the one who paid."""
    leads = (
        phrase.unmarked("time").trim("cues.opening", "cues.closing")
        for phrase in clause.without("ledger.companion").phrases()
    )
    if clause.has("ledger.their") or any(lead.opening("cues.a_person") for lead in leads):
        return True
    rest = clause.without("ledger.companion", "ledger.salary")
    if (paid := rest.find("ledger.paid")) and rest.before(paid).unmarked("time", "thing", "hint")[:3].opening(
        "ledger.stranger"
    ):
        return True
    subjects = (rest.phrase_of(verb).before(verb)[-1:] for verb in rest.find_all("ledger.agent_verb"))
    known = rest.join(rest.find_all("ledger.subject"))
    return any(subject - known for subject in subjects)
