"""Sums and tables that are too much for the calculator."""

from typing import Annotated

from pydantic import Field

from ...adapters import sandbox
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from ..errand import Errand
from ..runtime.declaration import Need, Risk, Toolset, TryAgain, tool
from ..runtime.views import View


@tool(
    Toolset.CONVERSATION,
    risk=Risk.READ,
    title="Run a script",
    tags=("numbers",),
    timeout=30,
    rare=True,
    waits=True,
    room=sandbox.MAX_OUTPUT,
    needs=Need(sandbox.INSTALL, lambda _: sandbox.is_installed()),
)
def run_python(errand: Errand, code: Annotated[str, Field(min_length=1, max_length=8000)]) -> View:
    """Run a subset of Python for sums and tables; print the result. It has math, json, re and datetime, but no
    packages, files or network."""
    try:
        run = sandbox.run_script(code, errand.voice.now)
    except sandbox.SandboxBusy:
        raise TryAgain from None
    if run.error:
        limits = {"seconds": sandbox.SECONDS, "megabytes": sandbox.MAX_MEGABYTES, "output": sandbox.MAX_OUTPUT}
        key = "script.over_limit" if run.error.startswith(("TimeoutError", "MemoryError")) else "script.failed"
        raise Refusal(key, error=_printable(run.error), **limits)
    output, say = _printable(run.output).rstrip(), errand.voice.say
    card = {"kind": "script", "code": code, "output": output}
    return View({"output": output}, output or say("script.silent"), footnote=say("script.ran"), card=card)


def _printable(text: str) -> str:
    return "".join(char for char in made_storable(text) if char >= " " or char in "\n\t")
