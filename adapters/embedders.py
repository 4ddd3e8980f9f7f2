"""Embedding models: on an OpenAI-compatible server, or run here from a BERT's weights or an ONNX file."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cached_property
from math import hypot, isfinite
from pathlib import Path
from typing import Any

from ..settings import Settings
from .providers import choose_provider

REST_SECONDS = 30
"""After a failure, calls fail at once for this long, so that a dead model does not slow every turn."""
_NO_EXTRA = """run pip install ".[embeddings]" (or uv tool install ".[embeddings]") in Daykeeper's clone"""
USUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHOICE_FILE = "embedding-model"
"""In the home. It names the model that `daykeeper embeddings` chose, and the setting comes before it."""
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256
_BATCH = 10  # The least that a known provider takes in one request (Alibaba Cloud).


class EmbeddingError(OSError):
    pass


def choose_embedder(settings: Settings) -> "LocalEmbedder | ServerEmbedder | None":
    """A folder or a hub name (owner/model) is run here, unless a server of its own is named."""
    name, chosen = (settings.embedding_model or "").strip(), settings.home / CHOICE_FILE
    if not name:
        return LocalEmbedder(chosen.read_text(encoding="utf-8").strip()) if chosen.is_file() else None
    is_local = "/" in name or "\\" in name or Path(name).is_dir()
    return LocalEmbedder(name) if is_local and not settings.embedding_base_url else ServerEmbedder(name, settings)


class ServerEmbedder:
    def __init__(self, name: str, settings: Settings) -> None:
        self.name = name
        self._settings = settings
        self._resting_until = 0.0

    def embed(self, texts: Sequence[str], patience: float) -> list[list[float]]:
        from openai import OpenAIError

        if time.monotonic() < self._resting_until:
            raise EmbeddingError("the embedding server failed a moment ago")
        try:
            batches = (texts[at : at + _BATCH] for at in range(0, len(texts), _BATCH))
            return [vector for batch in batches for vector in self._ask(batch, patience)]
        except (OpenAIError, ValueError, TypeError, AttributeError) as error:  # The last three: a garbled answer.
            self._resting_until = time.monotonic() + REST_SECONDS
            # Only the status, since a server's own words may repeat the key.
            reason = getattr(error, "status_code", None) or type(error).__name__
            raise EmbeddingError(f"the embedding server gave no vectors for {self.name} ({reason})") from None

    def _ask(self, texts: Sequence[str], patience: float) -> list[list[float]]:
        timeout = min(patience, self._settings.model_timeout)
        answer = self._client.embeddings.create(model=self.name, input=texts, encoding_format="float", timeout=timeout)
        vectors = [_unit(each.embedding) for each in sorted(answer.data, key=lambda each: each.index or 0)]
        if len(vectors) != len(texts):
            raise ValueError("vectors are missing")
        return vectors

    @cached_property
    def _client(self) -> Any:
        from openai import OpenAI

        settings = self._settings
        # The chat model's key goes to no other server.
        key = settings.embedding_api_key or (None if settings.embedding_base_url else settings.api_key)
        url = settings.embedding_base_url or settings.base_url or choose_provider(settings.provider, None).base_url
        if (
            not (key or settings.embedding_base_url or settings.base_url)
            and choose_provider(settings.provider, None).needs_key
        ):
            raise EmbeddingError(f"{self.name} needs DAYKEEPER_EMBEDDING_API_KEY or DAYKEEPER_EMBEDDING_BASE_URL")
        return OpenAI(base_url=url, api_key=key.get_secret_value().strip() if key else "none", max_retries=0)


class LocalEmbedder:
    """It loads in a thread of its own, since a first download can take longer than any caller should wait."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._loading: Future[_Network] | None = None
        self._resting_until = 0.0

    def embed(self, texts: Sequence[str], patience: float) -> list[list[float]]:
        loading = self._start()
        if not wait([loading], timeout=patience).done:
            raise EmbeddingError(f"{self.name} is still loading")
        network = loading.result()
        return [network.embed(text) for text in texts]

    def _start(self) -> "Future[_Network]":
        with self._lock:
            failed = self._loading and self._loading.done() and self._loading.exception()
            if not self._loading or (failed and time.monotonic() >= self._resting_until):
                self._loading = Future()
                threading.Thread(
                    target=self._load, args=[self._loading], name="daykeeper-embedder", daemon=True
                ).start()
            return self._loading

    def _load(self, loading: "Future[_Network]") -> None:
        try:
            network = _Network(_folder(self.name))
            network.embed("a trial")
        except Exception as error:  # noqa: BLE001 - the hub, tokenizers and ONNX Runtime share no base class
            self._resting_until = time.monotonic() + REST_SECONDS
            reason = _NO_EXTRA if isinstance(error, ImportError) else str(error)[:300]
            loading.set_exception(EmbeddingError(f"{self.name} could not be loaded: {reason}"))
        else:
            loading.set_result(network)


class _Network:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        from .bert import Bert

        if not (weights := _weights_in(folder)):
            raise EmbeddingError(
                "it needs tokenizer.json, and a BERT's config.json and model.safetensors or model.onnx"
            )
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._run = _onnx(weights) if weights.suffix == ".onnx" else Bert(folder)
        pooling = folder / "1_Pooling" / "config.json"
        self._first_token = pooling.is_file() and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")

    def embed(self, text: str) -> list[float]:
        states = self._run(list(self._tokenizer.encode(text).ids))
        return _unit((states if states.ndim == 1 else states[0] if self._first_token else states.mean(0)).tolist())


def _onnx(model: Path) -> Callable[[list[int]], Any]:
    import numpy as np
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Texts are short, and other users' turns need the other cores.
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def run(tokens: list[int]) -> Any:
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0])[0]

    return run


def _weights_in(folder: Path) -> Path | None:
    from .bert import is_bert

    files = (folder / name for name in (*["model.safetensors"] * is_bert(folder), *_ONNX_FILES))
    return next(filter(Path.is_file, files), None) if (folder / "tokenizer.json").is_file() else None


def _folder(name: str) -> Path:
    """A model that was fetched before is used without asking the hub. Only one form of its weights is fetched."""
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if name.count("/") != 1 or name.startswith((".", "/", "~")):
        raise EmbeddingError("there is no such folder")
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    from .bert import is_bert

    if isinstance(cached := try_to_load_from_cache(name, "tokenizer.json"), str) and _weights_in(Path(cached).parent):
        return Path(cached).parent
    folder = Path(snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", "1_Pooling/config.json"]))
    if is_bert(folder):
        snapshot_download(name, allow_patterns=["model.safetensors"])
    if not _weights_in(folder):
        snapshot_download(name, allow_patterns=[*_ONNX_FILES, "onnx/model.onnx_data"])
    return folder


def _unit(vector: Sequence[float]) -> list[float]:
    length = hypot(*vector)
    if not (length and isfinite(length)):
        raise ValueError("a vector has no direction")
    # Seven places are all that a `real` keeps, and Postgres refuses one that is nearer to zero than it can hold.
    return [round(value / length, 7) for value in vector]
