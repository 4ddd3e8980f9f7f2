"""A voice message becomes text before the graph runs, and from then on is read like a typed one."""

from hashlib import sha256

from ..adapters.audio import BadRecording
from ..adapters.decoding import LONGEST_SECONDS
from ..adapters.model_error import ModelError
from ..domain.conversations.transcripts import keep_transcript, kept_transcript
from ..domain.refusals import Refusal
from ..domain.text import made_storable
from ..tools.call import Context
from .services import Services
from .state import MAX_MESSAGE

MAX_MEGABYTES = 20


def hear(recording: bytes, context: Context, services: Services) -> str:
    """The words in a recording. Raises Refusal."""
    if services.transcriber is None:
        raise Refusal("voice.not_set_up")
    if len(recording) > MAX_MEGABYTES * 2**20:
        raise Refusal("voice.too_large", limit=MAX_MEGABYTES)
    digest = sha256(recording).hexdigest()
    # Under a lock, because a retry may come while the first try is still waiting for the endpoint.
    with services.executor.database.locks.hold(f"recording/{context.user_id}/{digest}"):
        with services.unit(context) as unit:
            text = kept_transcript(unit, digest)
        if text is None:
            try:
                text = made_storable(services.transcriber.transcribe(recording)[: MAX_MESSAGE + 1])
            except BadRecording as error:
                raise Refusal(f"voice.{error}", minutes=LONGEST_SECONDS // 60) from None
            except ModelError as error:
                raise Refusal("voice.failed", detail=str(error)) from None
            with services.unit(context) as unit:
                keep_transcript(unit, digest, text)
    if not any(map(str.isalnum, text)):
        raise Refusal("voice.silent")
    return text
