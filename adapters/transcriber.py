"""Speech to text, by any server that follows OpenAI's /audio/transcriptions."""

from functools import cached_property
from typing import Any

from ..settings import Settings
from .audio import for_endpoint
from .model_error import ModelError, Reason
from .providers import choose_provider

_REASONS: dict[int, Reason] = {401: "unauthorised", 403: "unauthorised", 429: "rate_limited"}


class Transcriber:
    def __init__(self, settings: Settings) -> None:
        self.name = settings.transcription_model or ""
        self._settings = settings

    def transcribe(self, recording: bytes) -> str:
        """Raises BadRecording or ModelError. An error holds only a status, since a server's words may quote the key."""
        extension, content = for_endpoint(recording)
        import openai

        try:
            answer = self._client.audio.transcriptions.create(model=self.name, file=(f"voice.{extension}", content))
            return " ".join(answer.text.split())
        except openai.APIStatusError as error:
            usual = "unreachable" if error.status_code >= 500 else "rejected"
            raise ModelError(_REASONS.get(error.status_code, usual), f"HTTP {error.status_code}") from None
        except openai.APITimeoutError:
            raise ModelError("timeout") from None
        except openai.OpenAIError:
            raise ModelError("unreachable") from None
        except (ValueError, AttributeError):
            raise ModelError("garbled") from None

    @cached_property
    def _client(self) -> Any:
        from openai import OpenAI

        settings, own = self._settings, self._settings.transcription_base_url
        # The chat model's key goes to no other server.
        key = settings.transcription_api_key or (None if own else settings.api_key)
        if not (own or settings.base_url or key):
            raise ModelError("unauthorised", "no key")
        return OpenAI(
            base_url=own or settings.base_url or choose_provider(settings.provider, None).base_url,
            api_key=key.get_secret_value().strip() if key else "none",
            timeout=settings.model_timeout,
            max_retries=settings.model_retries,
        )
