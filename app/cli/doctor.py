"""`daykeeper doctor`: tries each thing that Daykeeper depends on, and says how to mend what fails."""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryFile

from ...adapters.channels.channel import MALFORMED, Channel, ChannelError
from ...adapters.channels.mini_program import MiniProgram
from ...adapters.chat import ChatModel, ModelError
from ...domain.people.users import OWNER
from ...domain.schedule.delivery.backlog import overdue_since
from ...language.wording import Localizer
from ...nodes.models.gateway import VISION
from ...storage.errors import DiskFull, StorageError
from ..evaluation.probe import fault_of
from ..jobs.backups import unrestored_backups
from ..keeper import Daykeeper
from ..people.defaults import ask_time_zone
from .boundary import FAILED
from .launch import Launch
from .outside_checks import checked_outside, checked_servers
from .screen import Screen, Tone


@dataclass(frozen=True)
class Finding:
    subject: str
    tone: Tone
    text: str
    fix: str = ""


def examine(launch: Launch) -> None:
    screen, problems = Screen(), 0
    doctor = Doctor(launch, launch.keeper(), launch.voice)
    launch.loaded()
    findings = doctor.findings()
    while True:
        with screen.waiting(doctor.say("checking")):
            finding = next(findings, None)
        if finding is None:
            break
        problems += finding.tone == "problem"
        line = doctor.say("line", subject=doctor.say(f"subjects.{finding.subject}"), text=finding.text)
        screen.write(line, finding.tone)
        if finding.fix:
            screen.write(finding.fix, "quiet")
    screen.gap()
    screen.write(doctor.say("problems", count=problems) if problems else doctor.say("healthy"), "heading")
    if problems:
        sys.exit(FAILED)


@dataclass
class Doctor:
    launch: Launch
    keeper: Daykeeper
    voice: Localizer

    def say(self, key: str, /, **values: object) -> str:
        return self.voice.say(f"terminal.doctor.{key}", **values)

    def findings(self) -> Iterator[Finding]:
        # The database goes first, because the owner's profile says which language to report in.
        stored = self._database()
        yield self._home(self.keeper.settings.home)
        yield from stored
        yield Finding("defaults", "done", self.say("profile", **vars(self.launch.defaults)))
        if stored[0].tone == "done":
            yield from self._upkeep()
            for works, text in checked_servers(self.keeper, self.voice):
                yield Finding("mcp", "done" if works else "problem", text)
        vision = self.keeper.models.current(VISION)
        yield from starmap(Finding, checked_outside(self.keeper.settings, vision and vision.name, self.voice))
        yield from map(self._channel, self.keeper.chat_apps)
        model, router = self.keeper.model, self.keeper.router_model
        if model is None:
            needed = not self.keeper.settings.local_reader
            text = self.say("nothing_reads" if needed else "no_model")
            yield Finding("model", "problem" if needed else "plain", text, self.say("fixes.no_model"))
            return
        yield self._model("model", model)
        if router and router.name != model.name:
            yield self._model("router", router)

    def _home(self, home: Path) -> Finding:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=home).close()
        except OSError as error:
            return Finding("home", "problem", f"{home} ({error.strerror})", self.say("fixes.home"))
        return Finding("home", "done", str(home))

    def _database(self) -> list[Finding]:
        try:
            server = self.keeper.database.describe()
            with self.keeper.unit(OWNER) as unit:
                self.voice, profile = unit.voice, unit.user.profile
        except StorageError as error:
            return [Finding("database", "problem", str(error))]
        described = self.say("profile", **dict(profile) | {"language": self.voice.language})
        return [
            Finding("database", "done", self.say("private" if server.private else "named", **vars(server))),
            Finding("profile", "done", described, ask_time_zone(profile, self.keeper.settings, self.voice)),
        ]

    def _upkeep(self) -> Iterator[Finding]:
        database, now, say = self.keeper.database, self.keeper.clock(), self.voice.say
        try:
            database.check_writing()
        except DiskFull:
            yield Finding("database", "problem", say("disk.no_room"), say("disk.fix"))
            return
        if (free := database.disk.megabytes_if_low()) is not None:
            yield Finding("home", "asking", say("disk.low", free=free), say("disk.fix"))
        if unrestored := unrestored_backups(database, self.keeper.settings, now):
            yield Finding("home", "asking", say("backup.unrestored", path=unrestored[-1]), say("backup.unrestored_fix"))
        with database.transaction() as connection:
            since = overdue_since(connection, now)
        if since:
            text = say("worker.overdue", count=int((now - since).total_seconds() // 60))
            yield Finding("database", "problem", text, say("worker.overdue_fix", log=self.launch.log))

    def _channel(self, channel: Channel | MiniProgram) -> Finding:
        say, name = self.voice.say, self.voice.say(f"channel.names.{channel.name}")
        try:
            bot = channel.check()
        except (ChannelError, *MALFORMED) as error:
            return Finding("channel", "problem", f"{name} · {error}", say("channel.fix"))
        key = "channel.by_webhook" if channel.has_webhook else "channel.by_listening"
        return Finding("channel", "done", say(key, channel=name, bot=bot, path=f"/hooks/{channel.name}"))

    def _model(self, subject: str, model: ChatModel) -> Finding:
        name, started = model.name or "?", time.perf_counter()
        try:
            fault = fault_of(model.ask, model.settings, name)
        except ModelError as error:
            text = self.voice.say(f"model.{error.reason}", detail=error.detail)
            variable = "DAYKEEPER_ROUTER_MODEL" if subject == "router" else "DAYKEEPER_MODEL"
            return Finding(subject, "problem", f"{name} · {text}", self.say(f"fixes.{error.reason}", variable=variable))
        if fault:
            return Finding(subject, "problem", self.say(fault, model=name), self.say(f"fixes.{fault}"))
        return Finding(subject, "done", self.say("called", model=name, seconds=time.perf_counter() - started))
