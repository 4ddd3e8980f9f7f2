"""`daykeeper model` and /model: choose a provider, paste a key, and see it tested. Only what passes is saved."""

import sys

from prompt_toolkit import prompt
from rich.cells import set_cell_size

from ...adapters.providers import PROVIDERS, Provider, choose_provider
from ...domain.core.refusals import Refusal
from ...domain.people.models.choice import ModelChoice, save_choice
from ..evaluation.probe import probe_models
from ..model_setup import checked_choice
from .context import CommandContext
from .errors import CommandError
from .screen import MARGIN

_COLUMN = 30


def connect_model(command: CommandContext) -> bool:
    """Ask until a model passes the test or the user leaves. Returns whether one was saved."""
    if not (sys.stdin.isatty() and command.screen.is_terminal):
        raise CommandError(command.say("connect.needs_terminal"))
    if current := command.keeper.model:
        command.screen.write(command.say("connect.replaces", model=current.name), "quiet")
    _list_providers(command)
    try:
        while typed := _ask(command, "provider"):
            try:
                if _saved_if_working(command, _choice_for(command, _provider(command, typed))):
                    return True
            except Refusal as refusal:
                command.screen.problem(refusal.worded(command.voice))
    except (KeyboardInterrupt, EOFError):
        pass  # Both mean leave, as an empty answer does.
    command.screen.write(command.say("connect.left"), "quiet")
    return False


def _list_providers(command: CommandContext) -> None:
    titles = (each.title_in(command.voice.language) for each in PROVIDERS.values())
    cells = [set_cell_size(f"{number:>2}  {title}", _COLUMN) for number, title in enumerate(titles, 1)]
    rows = -(-len(cells) // max(1, min(3, (command.screen.width - MARGIN) // _COLUMN)))
    command.screen.write("\n".join("".join(cells[row::rows]).rstrip() for row in range(rows)))


def _provider(command: CommandContext, typed: str) -> Provider:
    numbered = {str(number): each for number, each in enumerate(PROVIDERS.values(), 1)}
    titled = {each.title_in(command.voice.language).casefold(): each for each in PROVIDERS.values()}
    try:
        return (numbered | titled).get(typed.casefold()) or choose_provider(typed, None)
    except ValueError:
        raise Refusal("terminal.connect.no_such_provider", count=len(PROVIDERS)) from None


def _choice_for(command: CommandContext, provider: Provider) -> ModelChoice:
    typed = {"provider": provider.name}
    if provider.international_url:
        command.screen.write(command.say("connect.international", url=provider.international_url), "quiet")
    if provider.asks_address:
        typed["base_url"] = _ask(command, "address", provider.base_url)
    key = _ask(command, "key" if provider.needs_key else "optional_key", is_secret=True)
    if provider.needs_key and not key:
        raise Refusal("terminal.connect.no_key")
    typed["model"] = _ask(command, "model", provider.default_model)
    return checked_choice(typed, key)


def _saved_if_working(command: CommandContext, choice: ModelChoice) -> bool:
    keeper = command.keeper
    with command.screen.waiting(command.say("connect.testing", model=choice.model)):
        [probed] = probe_models(keeper, command.user, choice.over(keeper.settings), command.voice)
    if not probed.ok:
        command.screen.problem(probed.message)
        return False
    with keeper.database.transaction() as connection:
        save_choice(connection, choice)
    command.screen.write(command.say("connect.saved", model=probed.model, seconds=probed.latency_ms / 1000), "done")
    return True


def _ask(command: CommandContext, question: str, default: str | None = None, *, is_secret: bool = False) -> str:
    """An empty answer is "", for which the caller has the default."""
    label = command.say(f"connect.ask.{question}") + (f" [{default}]" if default else "")
    return prompt(f"{' ' * MARGIN}{label}: ", is_password=is_secret).strip()
