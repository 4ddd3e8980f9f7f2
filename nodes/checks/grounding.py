"""Whether a model's write rests on the user's words or a tool's result. One that does not becomes a proposal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from ...domain.core.text import links_in
from ...language import Direction, read_money, read_time
from ...language.keywords import keywords
from ...language.reader import is_inert, is_list
from ...language.wording import Localizer
from ...tool_call import Doubt, ToolCall
from ...tools.runtime.declaration import Tool
from ...tools.runtime.outcome import Outcome
from ...tools.runtime.parameters import Source
from ...tools.runtime.schema import described
from ..state import Task
from .evidence import AMOUNTS, Evidence, operands
from .untrusted import is_given

_ROW_NUMBER = re.compile(r"#\d+")
_SELECTING = {"ids", "match", "period", "scope", "replaces"}
_ADDING = ("_insert", "_save", "_append")
_TEXTS = (Source.WORDS, Source.SECRET, Source.ADDRESS)


@dataclass(frozen=True)
class Grounds:
    voice: Localizer
    currency: str
    tools: Mapping[str, Tool]
    said: Sequence[str]
    """This message, and the one before if this one follows from it. Never a model's wording of them."""
    found: Sequence[Outcome]
    """This turn's reads."""
    last_reply: str
    """A change to a row may repeat the words and the day that its receipt showed."""
    written_before: Sequence[ToolCall]
    """For that message before."""
    exposed: bool = False
    """The model has read outside text."""
    said_earlier: Sequence[str] = ()
    links: Sequence[str] = ()

    def doubt(self, tool_call: ToolCall, task: Task, written: Sequence[ToolCall]) -> Doubt | None:
        """`written` is the turn's writes so far."""
        doubt = self._doubt(tool_call, task, written)
        return "outside" if self.exposed and not doubt and not self._is_dictated(tool_call, task) else doubt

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
        own_words = replace(self, found=[], last_reply="")
        return all(known.issuperset(keywords(each)) for each in texts) and not own_words._doubt(tool_call, task, [])

    def _doubt(self, tool_call: ToolCall, task: Task, written: Sequence[ToolCall]) -> Doubt | None:
        if self._is_repeat(tool_call, [*self.written_before, *written]):
            return "repeated"
        if task.goal in ("show", "talk") or is_inert(task.text if task.text in self.said[0] else self.said[0]):
            return "unasked"
        currency = str(tool_call.arguments.get("currency") or "")
        if not all(self._evidence.has_amount(each, currency) for each in self._values(tool_call, Source.AMOUNT)):
            return "amount"
        changes = bool(_SELECTING & tool_call.arguments.keys())
        wider = self._of(*self._evidence.texts, _ROW_NUMBER.sub("", self.last_reply)) if changes else self._evidence
        if not self._has_times(tool_call, wider) or (not changes and self._drops_day(tool_call, task)):
            return "time"
        names = [
            (each, source) for source in (Source.ZONE, Source.CURRENCY) for each in self._values(tool_call, source)
        ]
        named = all(wider.has_name(*each) for each in names)
        return None if named and all(map(wider.has_words, self._values(tool_call, Source.WORDS))) else "words"

    def leaves_more(self, text: str, written: Sequence[ToolCall]) -> bool:
        """Whether the text names more amounts, clock times or things than these writes have taken care of."""
        spans = self._of(text).spans
        amounts = [span for span in spans if span.kind in AMOUNTS]
        clocks = [span for span in spans if span.kind == "repeat" or (span.kind == "time" and span.value.has_clock)]
        used_amounts = sum(
            len(operands(each)) for tool_call in written for each in self._values(tool_call, Source.AMOUNT)
        )
        used_times = sum(len(self._values(tool_call, Source.FUTURE_TIME)) for tool_call in written)
        just_one = len(written) == 1 and not used_amounts and "," not in str(written[0].arguments.get("ids"))
        return 0 < used_amounts < len(amounts) or 0 < used_times < len(clocks) or (just_one and is_list(text))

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

    def _has_times(self, tool_call: ToolCall, wider: Evidence) -> bool:
        def is_grounded(words: str, source: Source) -> bool:
            moved = wider is not self._evidence and source == Source.FUTURE_TIME
            return self._evidence.has_time(words, source) or (moved and wider.has_day_and_clock(words))

        sources = (Source.PAST_TIME, Source.FUTURE_TIME, Source.DURATION)
        return all(is_grounded(words, source) for source in sources for words in self._values(tool_call, source))

    def _drops_day(self, tool_call: ToolCall, task: Task) -> bool:
        """Leaving the day out says "today", which is as wrong as a made-up day where the user named an earlier one."""
        now = self.voice.now
        given = {self._evidence.meaning(each, Source.PAST_TIME) for each in self._values(tool_call, Source.PAST_TIME)}
        if not self._values(tool_call, Source.AMOUNT) or given - {now.date()}:
            return False
        times = (span.text for span in self._of(task.text).spans if span.kind == "time")
        named = (read_time(words, now, Direction.BACKWARD, self.voice.region) for words in times)
        days = {when.start.date() for when in named if when and not when.is_period and when.start <= now}
        return bool(days) and now.date() not in days

    def _is_repeat(self, tool_call: ToolCall, written: Sequence[ToolCall]) -> bool:
        """An amount that was said once is booked once. Any other write is a repeat if its arguments are."""
        if amounts := self._amounts(tool_call):
            mentions = sum(price.amount in amounts for price in self._evidence.prices)
            return sum(self._amounts(each) == amounts for each in written) >= max(mentions, 1)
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
