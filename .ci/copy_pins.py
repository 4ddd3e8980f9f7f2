"""Copies constraints.txt to the end of pyproject.toml, the only place where `uv run` looks for constraints."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
OPENING = "constraint-dependencies = [\n"

pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
kept = (ROOT / "pyproject.toml").read_text().partition(OPENING)[0]
(ROOT / "pyproject.toml").write_text(kept + OPENING + "".join(f'    "{pin}",\n' for pin in pins) + "]\n")
