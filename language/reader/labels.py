"""What an entry is called and filed under: its note, merchant and category."""

from ..categories import guess_category, guess_source
from .clause import Clause
from .tagger import Request

_SELF_SUFFICIENT = 3
"""A phrase of more words than this that names the thing needs no others in its note."""
_LONGEST_WHOLE = 5


def note_for(request: Request, words: Clause) -> Clause:
    """Of a short message, all that `words` say of it. Of a story, the stretch that the tagger took for its subject."""
    subject = request.join(request.playing("subject")) & words
    told = words.without("ledger.payment") - words.join(words.marked("time", "money")) + subject
    whole = note_of(told)
    whole = bought_at(merchant_of(told), whole) or whole
    if whole.size <= _LONGEST_WHOLE and (len(whole.phrases()) <= 1 or not subject):
        return whole or words.find("ledger.salary")
    stretches = note_of(subject).runs() or whole.phrases()
    return max(stretches, key=lambda each: (bool(each.marked("thing")), each.size))


def note_of(words: Clause) -> Clause:
    """The words that say what it was, as a receipt should show them."""
    comments = [comment for comment in words.find_all("ledger.comment") if not comment.marked("thing")]
    rest = (words - words.join(comments)).without(
        "ledger.record", "ledger.remark", "ledger.own_share", "ledger.padding"
    )
    runs = (run for phrase in rest.phrases() for run in phrase.runs())
    rest = rest.join(run - run.ending("ledger.note_ending") for run in runs)
    phrases = [phrase.trim("ledger.note_opening", "ledger.note_ending") for phrase in rest.phrases()]
    named = [phrase for phrase in phrases if phrase.marked("thing", "hint")]
    return rest.join(named if len(named) == 1 and named[0].size > _SELF_SUFFICIENT else phrases)


def merchant_of(words: Clause) -> Clause:
    """Where it was spent, if the words say so: "lunch at joe's", 在全家买水."""
    name = words.find("books.merchant").slot("merchant")
    name = next(iter(name.phrases()), name)
    name = next(iter(name.runs()), name)
    end = name[1:].find("books.merchant_end")
    name = name.before(end) if end else name
    return (
        name[:0]
        if name.marked("money", "number") or name[:1].match("books.not_merchant") or name.match("books.not_merchant")
        else name
    )


def bought_at(merchant: Clause, note: Clause) -> Clause:
    """Of a note such as "Tesco on groceries", the goods."""
    if not merchant or note.before(merchant):
        return note[:0]
    goods = note.after(merchant).match("books.goods").slot("goods")
    return goods if goods.marked("thing", "hint") else note[:0]


def category_of(request: Request, note: Clause, kind: str) -> str | None:
    """Only what the tool would not find in the note by the lists of goods."""
    if kind != "expense":
        source = "salary" if request.clause.has("ledger.salary") else guess_source(request.clause.text) or "other"
        return source if kind == "income" else None
    listed, (learned, chance) = guess_category(note.text), next(iter(request.categories.items()))
    if listed and listed not in request.categories:
        return None  # The tagger has not learned this category, so its opinion says nothing against it.
    if listed:
        says_more = any(map(str.isalpha, note.unmarked("thing").text))
        return learned if learned != listed and says_more and chance > (0.9 if note.marked("thing") else 0.6) else None
    return learned if chance > 0.3 and learned != "other" else guess_category(request.clause.text)
