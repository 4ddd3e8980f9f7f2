"""Exchange rates."""

from collections.abc import Sequence

from ...domain.ledger.rates import Rate, fetch_rates, forget_rates, latest_rates, set_rate
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, PastTime
from ..runtime.views import View
from .parameters import MONEY, Name, RequiredName


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set an exchange rate", tags=MONEY, rare=True)
def ledger_rate_save(call: Call, currency: RequiredName, worth: Amount, when: PastTime = "") -> Rate:
    """Keep a rate that the user gave: currency "USD" or "100 JPY" is worth "7.2" or "4.8 CNY"."""
    return set_rate(call.unit, currency, worth, when)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Fetch exchange rates", tags=MONEY, rare=True, timeout=30, fetches=True)
def ledger_rate_fetch(call: Call, currency: Name = "", when: PastTime = "") -> View:
    """Only when the user asks: get published rates from the internet, by default for the ledger's currencies."""
    voice, source = call.voice, call.outside.rates
    found, lacking = fetch_rates(call.unit, source, currency, when)
    lines = [f"{voice.say('rate.added')} {each.line(voice)}" for each in found]
    if lacking:
        lines.append(voice.say("rate.not_published", source=source.name, currencies=voice.listing(lacking)))
    return View(found, "\n".join(lines))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Forget exchange rates", tags=MONEY, rare=True)
def ledger_rate_delete(call: Call, currency: RequiredName) -> Sequence[Rate]:
    """Forget every rate of a currency."""
    return forget_rates(call.unit, currency)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show exchange rates", tags=MONEY, rare=True)
def ledger_rate_list(call: Call, currency: Name = "") -> View:
    """The latest rates that are kept."""
    found = latest_rates(call.unit, currency)
    return View(found, "\n".join(each.line(call.voice) for each in found) or call.voice.say("rate.none"))
