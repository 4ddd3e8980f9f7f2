"""The commands and their options.

Here and in the files of the other commands, what is slow to import is imported as a command runs, so that `--help`
answers at once.
"""

import re
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

import typer
from typer import Argument, Context, Option

from .access import commands as web_commands
from .backup_arguments import commands as backup_commands
from .boundary import FAILED, boundary, prepare_streams
from .channels import channels
from .extensions import mcp, skill
from .knowledge import Enabled, kb
from .notes import notes
from .options import User, started
from .schedule import commands as schedule_commands

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(web_commands)
app.add_typer(schedule_commands)
app.add_typer(backup_commands)
app.add_typer(channels, name="channels")
app.add_typer(kb, name="kb")
app.add_typer(mcp, name="mcp")
app.add_typer(skill, name="skill")
app.add_typer(notes, name="notes")

Json = Annotated[bool, Option("--json", help="Print JSON, for programs.")]


def main() -> None:
    prepare_streams()
    app(prog_name="daykeeper")


@app.callback(invoke_without_command=True)
def chat(
    context: Context,
    home: Annotated[Path | None, Option(metavar="FOLDER", help="Where data lives. Default: DAYKEEPER_HOME.")] = None,
    bases: Enabled = None,
    show_version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Keeps your ledger, reminders and memory from plain chat. With no command, opens the chat."""
    context.obj = home
    if show_version:
        typer.echo(f"daykeeper {version('daykeeper')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        with boundary(home) as launch:
            from .chat import chat

            chat(launch.command().searching(bases or []))


# With no short options and unknown ones let through, "-5 lunch" arrives as text.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def say(
    context: Context,
    words: Annotated[list[str], Argument(metavar="MESSAGE", help="What to say, or - to read standard input.")],
    as_json: Json = False,
    message_id: Annotated[
        str | None, Option("--id", metavar="ID", help="Sent again with the same id, it has no second effect.")
    ] = None,
    thread: Annotated[str | None, Option(metavar="ID", help="Default: the current conversation's.")] = None,
    user: User = None,
    bases: Enabled = None,
) -> None:
    """Send one message and print the reply."""
    _refuse_mistyped_options(context, words)
    from .relay import Saying, relayed, text_of

    bases = [*(bases or ()), *(context.find_root().params["bases"] or ())]
    saying = Saying(text_of(words), uuid4().hex if message_id is None else message_id, thread, user, bases, as_json)
    with boundary(context.obj, shortcut=partial(relayed, context.obj, saying)) as launch:
        from .say import say, thread_of

        command = launch.command(user).searching(bases)
        thread = thread_of(command, saying)
        command.keeper.deliver_due()
        sys.exit(say(command, saying, thread))


def _refuse_mistyped_options(context: Context, words: list[str]) -> None:
    if mistyped := next((word for word in words if re.fullmatch(r"--[a-z][a-z-]*(=\S*)?", word)), None):
        context.fail(f"No such option: {mistyped}")


@app.command()
def tools(
    context: Context,
    name: Annotated[str | None, Argument(metavar="[TOOL]", help="One tool, to show or to switch.")] = None,
    on: Annotated[bool, Option("--on", help="Give it to every user.")] = False,
    off: Annotated[bool, Option("--off", help="Give it to nobody.")] = False,
    percent: Annotated[int | None, Option(min=0, max=100, metavar="N", help="Give it to this share of users.")] = None,
    retire_for: Annotated[str | None, Option(metavar="TOOL", help="Retire it in favour of another.")] = None,
    as_json: Json = False,
) -> None:
    """List the tools, or switch one."""
    switches = sum((on, off, percent is not None, retire_for is not None))
    if switches > 1:
        context.fail("Give only one of --on, --off, --percent and --retire-for.")
    if switches and name is None:
        context.fail("Name the tool to switch, as in: daykeeper tools ledger_delete --off")
    with started(context) as command:
        from .tools import set_switch, show_tools

        if switches and name is not None:
            set_switch(command, name, 0 if off else 100 if percent is None else percent, retire_for)
        show_tools(command, name, as_json=as_json)


@app.command()
def export(
    context: Context,
    file: Annotated[str, Argument(metavar="[FILE]", show_default=False, help="Default: standard output.")] = "-",
    format: Annotated[
        Literal["json", "csv", "xlsx", "beancount", "pictures"] | None,
        Option(help="Default: by the file's extension, or else json."),
    ] = None,
    period: Annotated[str, Option(metavar="WORDS", show_default=False, help='Such as "last month" or 2026.')] = "",
    user: User = None,
) -> None:
    """Write all your data as JSON, or the ledger in another format."""
    with started(context, user, existing=True) as command:
        from .archive import export_to

        export_to(command, None if file == "-" else Path(file), format, period)


@app.command("import")
def import_(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="It is recognised by its content.")],
    preview: Annotated[bool, Option("--preview", help="Only show what a statement would add.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Don't preview and ask first.")] = False,
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How dates are written.")] = None,
    spending: Annotated[Literal["negative", "positive"] | None, Option(help="The sign of money going out.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.")] = None,
    currency: Annotated[str | None, Option(metavar="CODE", help="For amounts that name none.")] = None,
    date_column: Annotated[str | None, Option(metavar="COLUMN", help="Its heading or number.")] = None,
    amount_column: Annotated[str | None, Option(metavar="COLUMN", help="Its heading or number.")] = None,
    note_column: Annotated[str | None, Option(metavar="COLUMN", help="Its heading or number.")] = None,
    kinds: Annotated[
        str | None, Option(metavar="TYPE=KIND,…", help='What its types of row are, as in "claim=refund,swap=skip".')
    ] = None,
    account: Annotated[str | None, Option(metavar="NAME", help="The account that it belongs to.")] = None,
    member: Annotated[str | None, Option(metavar="NAME", help="Who you are, in shared bills.")] = None,
    password: Annotated[
        str | None, Option("--password", metavar="PASSWORD", help="Of a ZIP or a PDF. Default: ask, at a terminal.")
    ] = None,
    unbalanced: Annotated[Literal["ask", "import"] | None, Option(help="What to do if the rows don't add up.")] = None,
    unreadable: Annotated[Literal["ask", "skip"] | None, Option(help="What to do about unreadable rows.")] = None,
    amount: Annotated[str | None, Option(metavar="TOTAL", help="A receipt's total.")] = None,
    when: Annotated[str | None, Option(metavar="DAY", help="A receipt's date.")] = None,
    user: User = None,
) -> None:
    """Add a statement, a receipt or an export. It can be undone."""
    options = {"date_order": date_order, "spending": spending, "decimal": decimal, "currency": currency}
    options |= {"date_column": date_column, "amount_column": amount_column, "note_column": note_column}
    options |= {"kinds": kinds, "member": member, "account": account, "password": password}
    options |= {"unbalanced": unbalanced, "unreadable": unreadable}
    with boundary(context.obj) as launch:
        from .importing import import_from

        import_from(launch.command(user), file, options | {"amount": amount, "when": when}, preview=preview, yes=yes)


@app.command()
def model(context: Context) -> None:
    """Connect a language model: choose a provider, paste a key, and see it tested."""
    with boundary(context.obj) as launch:
        from .connecting import connect_model

        if not connect_model(launch.command()):
            sys.exit(FAILED)


@app.command()
def embeddings(
    context: Context,
    model: Annotated[
        str | None, Argument(metavar="[MODEL]", help="A hub name or a folder. Default: a multilingual one, 480 MB.")
    ] = None,
    off: Annotated[bool, Option("--off", help="Go back to keywords alone.")] = False,
) -> None:
    """Turn on search by meaning, with a model that runs on this machine."""
    with boundary(context.obj) as launch:
        from .embeddings import choose_embeddings

        choose_embeddings(launch, model, off=off)


@app.command()
def doctor(context: Context) -> None:
    """Check the home, the database, the MCP servers and the model."""
    with boundary(context.obj) as launch:
        from .doctor import examine

        examine(launch)


@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def explain(
    context: Context,
    words: Annotated[list[str], Argument(metavar="MESSAGE", help="What to read, or - to read standard input.")],
    as_json: Json = False,
) -> None:
    """Show how the local reader takes a message. Nothing is stored."""
    _refuse_mistyped_options(context, words)
    from .relay import text_of

    text = text_of(words)
    with boundary(context.obj) as launch:
        from .explaining import explain

        explain(launch, text, as_json=as_json)


@app.command("eval")
def evaluate(
    context: Context,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Your own dialogues, in TOML.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model to score, as router too.")] = None,
    only: Annotated[
        list[str] | None, Option(metavar="WORD", help="Dialogues with this in their name, such as zh or ledger.")
    ] = None,
    local_reader: Annotated[bool, Option("--local-reader", help="Let the local reader go first, as in use.")] = False,
    as_json: Json = False,
) -> None:
    """Score a model or the local reader on dialogues, away from your data."""
    with boundary(context.obj) as launch:
        from .scorecard import evaluate

        evaluate(launch, file, model, only or [], local_reader=local_reader, as_json=as_json)
