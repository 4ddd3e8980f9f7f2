"""Reading a user's files into their knowledge bases. Only this module opens them, and no tool can call it."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...adapters.documents import SUFFIXES, Unreadable, read_document
from ...domain.core.refusals import Refusal
from ...domain.core.text import is_storable, made_storable
from ...domain.memory.knowledge.bases import Bases
from ...domain.memory.knowledge.passages import Passage, cut
from ...domain.memory.knowledge.tables import Source
from ...domain.memory.search.meaning import embed_later
from ...nodes.services import Services
from ...tool_call import ToolCall
from ...tools.memory.knowledge import described
from ...tools.runtime.call import Context
from ...tools.runtime.failures import failure
from ...tools.runtime.outcome import Outcome

MAX_FILES = 10_000
MAX_MEGABYTES = 100

Progress = Callable[[int, int, str], None]
"""Given how many files are done, how many there are, and the name of the last."""


@dataclass(frozen=True)
class DocumentIndexer:
    services: Services
    context: Context
    progress: Progress | None = None
    stopped: threading.Event = field(default_factory=threading.Event)

    def add(self, name: str, paths: Sequence[Path]) -> Outcome:
        """If it is cut off, the background refresh reads the rest."""
        services, tool_call = self.services, ToolCall(tool="knowledge_add")
        try:
            read = {root: _checked(root) for root in map(_absolute, paths)}
        except Refusal as refusal:
            with services.unit(self.context) as unit:
                if problem := refusal.values.get("problem"):
                    refusal.values["reason"] = unit.voice.say(f"knowledge.problems.{problem}")
                return failure(tool_call, None, refusal, unit.voice)
        tool_call = ToolCall(tool=tool_call.tool, arguments={"name": name, "paths": list(map(str, read))})
        [outcome] = services.executor.settle(services.caller(self.context, "call"), [tool_call])
        if not outcome.ok:
            return outcome
        with services.unit(self.context, lock=True) as unit:
            added = [each for each in Bases(unit).sources(name.strip()) if Path(each.path) in read]
            Bases(unit).watch(added)
        self._sync(added, {root: passages for root, passages in read.items() if passages})
        with services.unit(self.context) as unit:
            held = [Bases(unit).contents(each) for each in added]
            text = "\n".join(f"{unit.voice.say('source.added')} {described(each, unit.voice)}" for each in held)
        return outcome.model_copy(update={"text": text, "data": [each.model_dump(mode="json") for each in held]})

    def refresh(self) -> int:
        """Read what is new or changed, and drop what was deleted. Returns how many files that was."""
        with self.services.unit(self.context) as unit:
            watched = [each for each in Bases(unit).sources() if each.watched]
        return self._sync(watched, {})

    def _sync(self, watched: Sequence[Source], read: dict[Path, list[Passage]]) -> int:
        changed, dropped = [], 0
        for source in watched:
            try:
                files = dict(islice(_files(Path(source.path)), MAX_FILES))
            except OSError:
                continue  # An unplugged disk, or another server's folder: what was read stays.
            with self.services.unit(self.context, lock=True) as unit:
                stamps = Bases(unit).stamps(source)
                Bases(unit).drop(source, gone := stamps.keys() - files.keys())
            dropped += len(gone)
            changed += [(source, name, *file) for name, file in files.items() if stamps.get(name) != file[1]]
        for done, (source, name, path, stamp) in enumerate(changed, 1):
            if self.stopped.is_set():
                break
            self._index(source, name, path, stamp, read.get(path))
            if self.progress:
                self.progress(done, len(changed), name)
        return len(changed) + dropped

    def _index(self, source: Source, name: str, path: Path, stamp: str, passages: list[Passage] | None) -> None:
        try:
            passages, problem = passages or _passages(path), None
        except Unreadable as error:
            passages, problem = [], error.problem
        except OSError:
            passages, problem, stamp = [], "closed", ""  # With no stamp it is tried again.
        with self.services.unit(self.context, lock=True) as unit:
            Bases(unit).index(source, name, stamp, passages, problem)
            if self.services.executor.dependencies.meaning:
                embed_later(unit)


def _absolute(path: Path) -> Path:
    try:
        if is_storable(str(whole := path.expanduser().resolve())):
            return whole
    except (OSError, ValueError, RuntimeError):
        pass
    raise Refusal("knowledge.unreadable", name=made_storable(str(path)), problem="missing")


def _checked(root: Path) -> list[Passage]:
    """Refuses a path that has nothing to add. A single file has to be read for that, so its passages come back."""
    try:
        if root.is_file():
            return _passages(root)
        count = sum(1 for _ in islice(_files(root), MAX_FILES + 1))
    except Unreadable as error:
        raise Refusal("knowledge.unreadable", name=root.name, problem=error.problem) from None
    except OSError as error:
        problem = "missing" if isinstance(error, FileNotFoundError | NotADirectoryError) else "closed"
        raise Refusal("knowledge.unreadable", name=str(root), problem=problem) from None
    if not 0 < count <= MAX_FILES:
        raise Refusal("knowledge.too_many" if count else "knowledge.no_files", name=str(root), limit=MAX_FILES)
    return []


def _files(root: Path) -> Iterator[tuple[str, tuple[Path, str]]]:
    """Each document's name, path and stamp. Hidden files, Word's lock files and links are passed over."""
    if root.is_file():
        yield root.name, (root, _stamp(root.stat()))
        return
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((each for each in listing if not each.name.startswith((".", "~$"))), key=str)
        except OSError:
            if folder == root:
                raise
            continue
        for entry in entries:
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                folders.append(path)
            elif entry.is_file(follow_symlinks=False) and path.suffix.lower() in SUFFIXES:
                yield made_storable(path.relative_to(root).as_posix()), (path, _stamp(entry.stat()))


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}/{status.st_mtime_ns}/{status.st_ctime_ns}"


def _passages(path: Path) -> list[Passage]:
    with path.open("rb") as file:
        content = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(content) > MAX_MEGABYTES * 2**20:
        raise Unreadable("too_large")
    return cut(read_document(path.name, content))
