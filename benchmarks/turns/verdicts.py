"""Printing figures beside their targets."""


def at_most(name: str, figure: float, limit: float) -> bool:
    return _verdict(f"{name}: {figure:.2f} (at most {limit})", figure <= limit)


def at_least(name: str, figure: float, limit: float) -> bool:
    return _verdict(f"{name}: {figure:.2f} (at least {limit})", figure >= limit)


def _verdict(line: str, is_met: bool) -> bool:
    print(f"  {'met   ' if is_met else 'MISSED'} {line}", flush=True)
    return is_met
