"""A voice message becomes text before the graph runs, and from then on is read like a typed one."""

import time
from hashlib import sha256

from ...adapters.audio import BadRecording
from ...adapters.decoding import LONGEST_SECONDS
from ...adapters.model_error import ModelError
from ...adapters.model_tokens import tokens_in
from ...adapters.transcriber import Transcriber
from ...domain.conversation.transcriptions import keep_transcript, kept_transcript
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from ...domain.people.models.log import Ending, begin_call, end_call
from ...tools.runtime.call import Context
from ..models.metering import check_quota
from ..services import Services
from ..state import MAX_MESSAGE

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
            text = _transcribed(services.transcriber, recording, context, services, f"voice-{digest[:16]}")
            with services.unit(context) as unit:
                keep_transcript(unit, digest, text)
    if not any(map(str.isalnum, text)):
        raise Refusal("voice.silent")
    return text


def _transcribed(transcriber: Transcriber, recording: bytes, context: Context, services: Services, trace: str) -> str:
    """It is held to the user's quota, and logged as a model call that cost the tokens of its words."""
    with services.unit(context) as unit:
        try:
            check_quota(unit)
        except ModelError as error:
            raise Refusal(f"model.{error.reason}", detail=error.detail) from None
        call = begin_call(unit, trace, None, "transcribe", transcriber.name, 0)
    text, fault, started = "", None, time.perf_counter()
    try:
        return (text := made_storable(transcriber.transcribe(recording)[: MAX_MESSAGE + 1]))
    except BadRecording as error:
        fault = str(error)
        raise Refusal(f"voice.{fault}", minutes=LONGEST_SECONDS // 60) from None
    except ModelError as error:
        fault = str(error)
        raise Refusal("voice.failed", detail=fault) from None
    finally:
        ending = Ending(0, tokens_in(text), True, 1000 * (time.perf_counter() - started), fault)
        with services.executor.database.transaction() as connection:
            end_call(connection, call, ending, None, None)
