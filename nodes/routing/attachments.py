"""Files in a message. They are stored before the graph runs, so that its state and checkpoints hold only their ids."""

import base64
import string
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from langchain_core.messages import BaseMessage, convert_to_messages
from pydantic import BaseModel

from ...domain.core.refusals import Refusal
from ...domain.core.text import is_storable, made_storable
from ...domain.ledger.imports.attachments import Attachment, keep
from ...language.facts import is_inquiry
from ...tool_call import ToolCall
from ...tools.runtime.call import Context
from ..services import Services
from ..state import Notice, Routing, Task
from .passwords import as_first_taken, awaited_import, may_be_password, unlock
from .transcription import hear

KEY = "attachments"
HEARD = "heard"
MAX_FILES = 10
MAX_MEGABYTES = 50

_FILES = ("file", "image", "text-plain", "audio", "video")
_NO_SPACES = str.maketrans("", "", string.whitespace)


class Attached(BaseModel, frozen=True):
    """A stored file with the call that takes it up, or why it was refused."""

    name: str
    call: ToolCall | None = None
    refusal: Notice | None = None
    shows: Literal["payment", "other"] | None = None
    """For a picture that a vision model could be asked about."""
    unlocks: bool = False
    """The message's words were its password."""


def with_files_stored(input: Any, thread_id: str, context: Context, services: Services) -> Any:
    """The graph's input, with each message reduced to its text. Only the last one's files are taken."""
    given = input.get("messages") if isinstance(input, Mapping) else None
    if not given:
        return input
    *earlier, last = convert_to_messages(given if isinstance(given, list) else [given])
    is_secret = last.type == "human" and may_be_password(str(last.text))
    if not is_secret and all(
        isinstance(each.content, str) and not {KEY, HEARD} & each.additional_kwargs.keys() for each in (*earlier, last)
    ):
        return {**input, "messages": [*earlier, last]}
    blocks: list[Any] = [each for each in last.content_blocks if each["type"] in _FILES] if last.type == "human" else []
    if len(blocks) > MAX_FILES:
        taken = [Attached(name="", refusal=Notice(key="attachment.too_many", values={"limit": MAX_FILES}))]
    else:
        taken = [_taken(block, number, context, services) for number, block in enumerate(blocks, 1)]
    if is_secret:
        last, taken = _unlocked(last, taken, thread_id, context, services)
    return {**input, "messages": [*(_bare(each, []) for each in earlier), _bare(last, taken)]}


def _unlocked(
    message: BaseMessage, taken: Sequence[Attached | str], thread_id: str, context: Context, services: Services
) -> tuple[BaseMessage, Sequence[Attached | str]]:
    """The password is for the one file that came with it, or for the one that the last reply asked about."""
    own = taken[0].call if len(taken) == 1 and isinstance(taken[0], Attached) else None
    with services.unit(context) as unit:
        if message.id and is_storable(message.id) and (text := as_first_taken(unit, thread_id, message.id)):
            return message.model_copy(update={"content": text}), taken
        call = own if taken else awaited_import(unit, thread_id)
        found = call and call.tool == "import_attachment" and unlock(unit, call, str(message.text))
    if not found:
        return message, taken
    return message.model_copy(update={"content": found.text}), [
        Attached(name=found.name, call=found.call, unlocks=True)
    ]


def may_hold_files(input: Any) -> bool:
    """Whether `with_files_stored` could take seconds. It goes by the input's shape alone, and so cannot fail."""
    given = input.get("messages") if isinstance(input, Mapping) else None
    last = given[-1] if given and isinstance(given, list) else given
    return not isinstance(last.get("content") if isinstance(last, Mapping) else getattr(last, "content", None), str)


def heard_in(message: BaseMessage | None) -> str:
    return message.additional_kwargs.get(HEARD, "") if message else ""


def attached_to(message: BaseMessage | None) -> list[Attached]:
    return [Attached(**each) for each in message.additional_kwargs.get(KEY, [])] if message else []


def with_files(routing: Routing, files: Sequence[Attached], text: str) -> Routing:
    """Requests that were read locally go first, so that "lunch 28" and its receipt are offered as one payment."""
    if any(file.unlocks for file in files):
        routing = Routing(
            tasks=[task for task in routing.tasks if (task.calls or task.guess) and _caption(task)], answers=True
        )
    if _asks_about(files, text, routing):
        pictures = [file.call.arguments for file in files if file.call]
        looks = [ToolCall(tool="analyze_image", arguments=each | {"question": text}) for each in pictures]
        return Routing(tasks=[Task(number=0, domain="conversation", text=text, goal="show", calls=looks)])
    tools = {file.call.tool for file in files if file.call}
    tasks, options = [], {}
    for task in (each for each in routing.tasks if each.calls or each.guess):
        if (caption := _caption(task)) and caption.tool in tools:
            options[caption.tool] = caption.arguments
        elif task.calls:
            tasks.append(task)
    for file in files:
        if file.call:
            call = ToolCall(tool=file.call.tool, arguments=options.get(file.call.tool, {}) | file.call.arguments)
            tasks.append(Task(number=0, domain="ledger", text=file.name, goal="change", calls=[call]))
    unread = [task for task in routing.tasks if not (task.calls or task.reply or (task.guess and _caption(task)))]
    notices = [*routing.notices, *(each.refusal for each in files if each.refusal)]
    notices += [Notice(key="attachment.only_file")] if unread and tasks else []
    numbered = [task.model_copy(update={"number": number}) for number, task in enumerate(tasks)]
    return routing.model_copy(update={"tasks": numbered, "notices": notices})


def _asks_about(files: Sequence[Attached], text: str, routing: Routing) -> bool:
    """Whether the words are a question for the pictures. A payment is booked, unless they clearly are."""
    if not (text.strip() and all(file.shows for file in files)) or routing.verdict:
        return False
    if any(task.calls and task.goal == "change" for task in routing.tasks):
        return False
    is_chat = all(task.domain == "conversation" or not task.calls for task in routing.tasks)
    return all(file.shows == "other" for file in files) or (is_chat and is_inquiry(text))


def _caption(task: Task) -> ToolCall | None:
    """Words about the file itself: how to read it, or a payment that is named but for its amount."""
    first, *more = task.calls or task.guess
    if first.tool == "ledger_insert" and not more and "amount" not in first.arguments:
        said = {name: value for name, value in first.arguments.items() if name in ("note", "when", "account")}
        return ToolCall(tool="analyze_receipt", arguments=said)
    return first if first.tool == "import_attachment" else None


def _bare(message: BaseMessage, taken: Sequence[Attached | str]) -> BaseMessage:
    if message.type != "human":
        return message
    extras = {name: value for name, value in message.additional_kwargs.items() if name not in (KEY, HEARD)}
    files = [each for each in taken if isinstance(each, Attached)]
    heard = " ".join(each for each in taken if isinstance(each, str))
    extras |= {HEARD: heard} if heard else {}
    extras |= {KEY: [each.model_dump(mode="json") for each in files]} if files else {}
    text = "\n".join(filter(None, (str(message.text), heard)))
    return message.model_copy(update={"content": text, "additional_kwargs": extras})


def _taken(block: Mapping[str, Any], number: int, context: Context, services: Services) -> Attached | str:
    """A file as it was stored, or the words of a recording."""
    name, files = _name(block) or f"{block['type']} {number}", services.executor.dependencies.files
    try:
        content = _content(block, name)
        if block["type"] == "audio" or str(block.get("mime_type")).startswith("audio/"):
            return hear(content, context, services)
        file = Attachment(name, content, files.look(services.caller(context, "vision"), name, content))
    except Refusal as refusal:
        return Attached(name=name, refusal=Notice(key=refusal.key, values=refusal.values))
    with services.unit(context) as unit:
        keep(unit, file)
        can_see = file.scanned and services.models.settings(unit.connection).vision_model
    shows = ("other" if file.scanned.kind == "none" else "payment") if file.scanned and can_see else None
    tool = "analyze_receipt" if file.scanned else "import_attachment"
    suggested = "" if file.scanned else files.suggest(services.caller(context, "mapping"), name, content)
    arguments = {"attachment": file.id} | ({"suggested": suggested} if suggested else {})
    return Attached(name=name, call=ToolCall(tool=tool, arguments=arguments), shows=shows)


def _name(block: Mapping[str, Any]) -> str:
    """Clients put a file's name in different places."""
    extras = block.get("extras")
    places = [block, extras, block.get("metadata"), extras.get("metadata") if isinstance(extras, Mapping) else None]
    names = (place.get(key) for place in places if isinstance(place, Mapping) for key in ("filename", "name"))
    return made_storable(" ".join(next((each for each in names if isinstance(each, str)), "").split()))[-100:]


def _content(block: Mapping[str, Any], name: str) -> bytes:
    """An address is never fetched: that would let a caller make the server read from its own network."""
    data, text, url = block.get("base64") or block.get("data"), block.get("text"), block.get("url")
    if isinstance(url, str) and url.startswith("data:"):
        data = url.partition(";base64,")[2]
    if isinstance(text, str):
        content = text.encode(errors="replace")
    elif not isinstance(data, str):
        raise Refusal("attachment.not_inline", name=name)
    elif len(data) - sum(map(data.count, string.whitespace)) > 4 * (MAX_MEGABYTES * 2**20 // 3 + 1):
        raise Refusal("import.too_large", name=name, limit=MAX_MEGABYTES)
    else:
        try:
            content = base64.b64decode(data.translate(_NO_SPACES), validate=True)
        except ValueError:
            raise Refusal("attachment.not_base64", name=name) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise Refusal("import.too_large", name=name, limit=MAX_MEGABYTES)
    return content
