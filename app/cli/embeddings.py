"""`daykeeper embeddings`: turn search by meaning on or off. Only a model that has loaded and answered is kept."""

from pathlib import Path

from ...adapters.embedders import CHOICE_FILE, USUAL_MODEL, EmbeddingError, LocalEmbedder
from .errors import CommandError
from .launch import Launch
from .screen import Screen

_DOWNLOAD_SECONDS = 3600


def choose_embeddings(launch: Launch, model: str | None, *, off: bool) -> None:
    launch.loaded()
    say, chosen, screen = launch.voice.say, launch.settings.home / CHOICE_FILE, Screen()
    if launch.settings.embedding_model:
        raise CommandError(say("embeddings.set_already", model=launch.settings.embedding_model))
    if off:
        chosen.unlink(missing_ok=True)
        screen.write(say("embeddings.off"), "done")
        return
    name = model or USUAL_MODEL
    name = str(folder.resolve()) if (folder := Path(name).expanduser()).is_dir() else name
    screen.write(say("embeddings.loading", model=name), "quiet")
    try:
        LocalEmbedder(name).embed([name], _DOWNLOAD_SECONDS)
    except EmbeddingError as error:
        raise CommandError(say("embeddings.failed", reason=str(error))) from None
    chosen.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    chosen.write_text(name, encoding="utf-8")
    screen.write(say("embeddings.on"), "done")
