"""An example plug-in. Installed beside Daykeeper, it adds one tool to the conversation."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from daykeeper.tools import Call, Risk, Toolset, View, tool

GRAMS = {"g": "1", "kg": "1000", "oz": "28.349523125", "lb": "453.59237", "jin": "500"}
METRES = {"cm": "0.01", "m": "1", "km": "1000", "in": "0.0254", "ft": "0.3048", "mi": "1609.344"}
UNLIKE = {"en": "A weight can't be turned into a length.", "zh": "重量和长度不能互相换算。"}

Unit = Literal["g", "kg", "oz", "lb", "jin", "cm", "m", "km", "in", "ft", "mi"]


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Convert units", rare=True)
def convert_units(call: Call, quantity: Annotated[float, Field(ge=0, le=1e12)], unit: Unit, to: Unit) -> View:
    """Convert a weight or a length. jin is the mainland 斤."""
    sizes = GRAMS if unit in GRAMS else METRES
    if to not in sizes:
        return View(None, UNLIKE[call.voice.language])
    given = Decimal(str(quantity))
    result = round(given * Decimal(sizes[unit]) / Decimal(sizes[to]), 3)
    return View({"result": result}, f"{call.voice.number(given)} {unit} = {call.voice.number(result)} {to}")
