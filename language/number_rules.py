"""Actions for the rules in `numbers.toml`."""

from decimal import Decimal


def decimal(integer: int = 0, places: str = "0", power: int = 1) -> Decimal:
    value = Decimal(f"{integer}.{places}") * power
    return value.to_integral_value() if power > 1 and value % 1 == 0 else value


def and_a_half(integer: int = 0, power: int = 1) -> Decimal:
    return (integer + Decimal("0.5")) * power


def scaled(cardinal: Decimal = Decimal(1), power: int = 1) -> Decimal:
    return Decimal(cardinal) * power


def grouped(first: str, groups: tuple[int, ...], places: str = "") -> Decimal | None:
    """Thousands set apart by spaces."""
    return Decimal(first + "".join(f"{group:03}" for group in groups) + f".{places}") if len(first) <= 3 else None


def compound_ordinal(tens: int, units: int) -> int | None:
    return tens + units if tens >= 20 and tens % 10 == 0 and units < 10 else None


def from_the_end(ordinal: int) -> int:
    return -ordinal
