"""The toolset of a toy domain."""

from daykeeper.tools import Call, Risk, View, tool


@tool("garden", risk=Risk.READ, title="Check a plant")
def garden_check(call: Call, plant: str) -> View:
    """Whether a plant needs water."""
    return View({"dry": True}, f"The {plant} is dry.")


@tool("garden", risk=Risk.CONFIRM, title="Water a plant")
def garden_water(call: Call, plant: str) -> View:
    """Open the tap over a plant."""
    return View(None, f"Watered the {plant}.")
