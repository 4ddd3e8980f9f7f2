"""Whether a model's write follows from the user's words or a tool's result. One that does not becomes a proposal."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import time, timedelta
from decimal import Decimal
from functools import cached_property

from ...domain.core.text import links_in
from ...language import Direction, read_money, read_time
from ...language.facts import is_inquiry
from ...language.keywords import keywords
from ...language.reader import is_inert
from ...language.wording import Localizer
from ...tool_call import Doubt, ToolCall
from ...tools.runtime.declaration import Tool
from ...tools.runtime.outcome import Outcome
from ...tools.runtime.parameters import Source
from ...tools.runtime.schema import described
from ..state import Task
from .evidence import Evidence, operands
from .times import Times
from .untrusted import is_given

_ROW_NUMBER = re.compile(r"#\d+")
_SELECTING = {"ids", "match", "period", "scope", "replaces"}
_ADDING = ("_insert", "_save", "_append")
_TEXTS = (Source.WORDS, Source.SECRET, Source.ADDRESS)
_TIMES = (Source.PAST_TIME, Source.FUTURE_TIME, Source.DURATION)
_LATELY = timedelta(days=90)


def without_quotes(tool_call: ToolCall, tool: Tool) -> tuple[ToolCall, dict[str, str]]:
    """A model restates a time as "the user's words = the plain time". The tool gets the one, and the check both."""
    given = {name: value for name, value in tool_call.arguments.items() if isinstance(value, str) and "=" in value}
    split = {name: value.rpartition("=") for name, value in given.items() if tool.sources.get(name) in _TIMES}
    plain = {name: words.strip() for name, (_, _, words) in split.items()}
    quotes = {name: quote.strip()[:200] for name, (quote, _, _) in split.items()}
    return tool_call.model_copy(update={"arguments": tool_call.arguments | plain}), quotes


@dataclass(frozen=True)
class Grounds:
    voice: Localizer
    currency: str
    usual_hour: time
    tools: Mapping[str, Tool]
    said: Sequence[str]
    """This message, and the one before if this one follows from it. Never a model's wording of them."""
    found: Sequence[Outcome]
    """This turn's reads."""
    earlier: Sequence[str]
    """The last few messages and replies."""
    remembered: Sequence[str]
    others: Sequence[str]
    """The words of the turn's other tasks."""
    written_before: Sequence[ToolCall]
    """For that message before."""
    exposed: bool = False
    """The model has read outside text."""
    said_earlier: Sequence[str] = ()
    links: Sequence[str] = ()

    def checked(
        self, tool_call: ToolCall, quotes: Mapping[str, str], task: Task, written: Sequence[ToolCall]
    ) -> ToolCall:
        """The call with its doubt, if any, and its working. `written` is the turn's writes so far."""
        doubt = self._doubt(tool_call, quotes, task, written)
        if self.exposed and not doubt and not self._is_dictated(tool_call, task):
            doubt = "outside"
        steps = self.voice.listing([each for _, each in self._workings(tool_call, quotes) if each])
        working = steps and self.voice.say("working.shown", steps=steps)
        return tool_call.model_copy(update={"doubt": doubt, "working": working})

    def doubts_address(self, tool_call: ToolCall) -> bool:
        return self._doubts_any(self._values(tool_call, Source.ADDRESS))

    def doubts_links(self, tool_call: ToolCall) -> bool:
        sources = self.tools[tool_call.tool].sources if tool_call.tool in self.tools else {}
        texts = (str(value) for name, value in tool_call.arguments.items() if sources.get(name) == Source.LINKS)
        return self._doubts_any([link for each in texts for link in links_in(each)])

    def _doubts_any(self, addresses: Sequence[str]) -> bool:
        return self.exposed and not all(
            is_given(each, [*self.said, *self.said_earlier], self.links) for each in addresses
        )

    def _is_dictated(self, tool_call: ToolCall, task: Task) -> bool:
        """It only adds, and all that it adds is in the user's own words: no result and no reply counts."""
        if (
            not any(tool_call.arguments.values())
            or _SELECTING & tool_call.arguments.keys()
            or not tool_call.tool.endswith(_ADDING)
        ):
            return False
        tool = self.tools[tool_call.tool]
        schema = described(tool)["function"]["parameters"]["properties"]
        picked = {"category", *(name for name, each in schema.items() if "enum" in each)}
        free = (name for name in tool_call.arguments.keys() - picked if tool.sources.get(name, Source.WORDS) in _TEXTS)
        texts = [str(value) for name in free if (value := tool_call.arguments[name]) and value is not True]
        known = {term for each in self.said for term in keywords(each)}
        own_words = replace(self, found=[], earlier=[], remembered=[])
        return all(known.issuperset(keywords(each)) for each in texts) and not own_words._doubt(tool_call, {}, task, [])

    def _doubt(
        self, tool_call: ToolCall, quotes: Mapping[str, str], task: Task, written: Sequence[ToolCall]
    ) -> Doubt | None:
        if self._is_repeat(tool_call, [*self.written_before, *written]):
            return "repeated"
        if self._is_unasked(task):
            return "unasked"
        for kind, working in self._workings(tool_call, quotes):
            if working is None:
                return kind
        if not _SELECTING & tool_call.arguments.keys() and self._drops_day(tool_call, task):
            return "time"
        names = [
            (each, source) for source in (Source.ZONE, Source.CURRENCY) for each in self._values(tool_call, source)
        ]
        named = all(self._wider.has_name(*each) for each in names)
        return None if named and all(map(self._wider.has_words, self._values(tool_call, Source.WORDS))) else "words"

    def _is_unasked(self, task: Task) -> bool:
        """The reader's opinion alone does not count against a model's: the words must bear it out."""
        if task.goal in ("show", "talk"):
            return True
        words = task.text if task.text in self.said[0] else self.said[0]
        return task.likely.goal in ("show", "talk") and (is_inert(words) or (not task.goal and is_inquiry(words)))

    def _workings(self, tool_call: ToolCall, quotes: Mapping[str, str]) -> Iterator[tuple[Doubt, str | None]]:
        """For each amount and time, how it follows from what was said: "" if it was said, and None for a leap."""
        currency = str(tool_call.arguments.get("currency") or "")
        changes = bool(_SELECTING & tool_call.arguments.keys())
        for words in self._values(tool_call, Source.AMOUNT):
            working = self._evidence.working_of_amount(words, currency, any_number=changes)
            if working is None and (working := self._wider.working_of_amount(words, currency)) == "":
                working = self.voice.say("working.earlier", amount=words)
            yield "amount", working
        times = Times(self._evidence, self._wider, self.usual_hour, changes)
        for name, source in self.tools[tool_call.tool].sources.items():
            if source in _TIMES and (words := tool_call.arguments.get(name)):
                yield "time", times.working(str(words)[:4000], source, quotes.get(name, ""))

    @cached_property
    def _wider(self) -> Evidence:
        earlier = (_ROW_NUMBER.sub("", each[:1200]) for each in (*self.earlier, *self.remembered))
        return self._of(*self._evidence.texts, *earlier)

    @cached_property
    def _evidence(self) -> Evidence:
        """What a model put into a call is no evidence when it comes back: an echo, or a sum of its own numbers."""
        reads = [each for each in self.found if each.data and not each.tool_call.arguments.get("help")]
        sums = [each for each in reads if each.tool_call.tool == "calculator"]
        texts = [*self.said, *(_without_echo(each) for each in reads if each not in sums)]
        prices = {price.amount for price in self._of(*texts).prices}
        for each in sums:
            if prices & set(operands(str(each.tool_call.arguments["expression"]))):
                texts.append(result := str(each.data["result"]))
                prices.add(Decimal(result))
        return self._of(*texts)

    def _drops_day(self, tool_call: ToolCall, task: Task) -> bool:
        """Leaving the day out says "today", which is as wrong as a made-up day where the user named an earlier one."""
        if not self._values(tool_call, Source.AMOUNT) or self._values(tool_call, Source.PAST_TIME):
            return False
        if Source.PAST_TIME not in self.tools[tool_call.tool].sources.values():
            return False
        now, others = self.voice.now, [each for each in self.others if each != task.text]
        times = (span.text for span in self._of(task.text).spans if span.kind == "time")
        own = (words for words in times if not any(words in each for each in others))
        named = (read_time(words, now, Direction.BACKWARD, self.voice.region) for words in own)
        past = (when for when in named if when and when.has_day and not when.is_period)
        days = {when.start.date() for when in past if now - _LATELY <= when.start <= now}
        return bool(days) and now.date() not in days

    def _is_repeat(self, tool_call: ToolCall, written: Sequence[ToolCall]) -> bool:
        """An amount that was said once is booked once. Any other write is a repeat if its arguments are."""
        amounts = self._amounts(tool_call)
        if amounts and not _SELECTING & tool_call.arguments.keys():
            mentions = sum(price.amount in amounts for price in self._evidence.prices)
            # Two halves of one bill are equal, and each has a tool of its own.
            alike = [each for each in written if mentions or each.tool == tool_call.tool]
            return sum(self._amounts(each) == amounts for each in alike) >= max(mentions, 1)
        return any((each.tool, each.arguments) == (tool_call.tool, tool_call.arguments) for each in written)

    def _amounts(self, tool_call: ToolCall) -> list[Decimal]:
        return [money.amount for words in self._values(tool_call, Source.AMOUNT) if (money := read_money(words))]

    def _values(self, tool_call: ToolCall, source: Source) -> list[str]:
        sources = self.tools[tool_call.tool].sources if tool_call.tool in self.tools else {}
        return [
            str(value)[:4000] for name, value in tool_call.arguments.items() if sources.get(name) == source and value
        ]

    def _of(self, *texts: str) -> Evidence:
        return Evidence(self.voice, self.currency, texts)


def _without_echo(read: Outcome) -> str:
    text = _ROW_NUMBER.sub("", read.text or read.for_model())[:4000]
    title, line_break, rows = text.partition("\n")
    for value in read.tool_call.arguments.values():
        title = title.replace(value, "") if isinstance(value, str) and (rows or not read.shown) else title
    return title + line_break + rows
