"""A BERT encoder in numpy, so that the usual sentence models run from their own weights with no runtime to install."""

import json
from pathlib import Path

import numpy as np
from safetensors import safe_open


def is_bert(folder: Path) -> bool:
    config = json.loads(file.read_bytes()) if (file := folder / "config.json").is_file() else {}
    shape = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return shape == ("bert", "gelu", "absolute")


class Bert:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._file = safe_open(folder / "model.safetensors", "numpy")
        names = {name.removeprefix("bert."): name for name in self._file.keys()}  # noqa: SIM118 - it is no dict
        # Most of a multilingual model is its vocabulary, which stays on disk and is read a row at a time.
        self._words = self._file.get_slice(names.pop("embeddings.word_embeddings.weight"))
        self._weights = {name: self._file.get_tensor(full).astype(np.float32) for name, full in names.items()}

    def __call__(self, ids: list[int]) -> np.ndarray:
        """The last layer's state for each token."""
        states = np.concatenate([self._words[each : each + 1] for each in ids]).astype(np.float32)
        states += self._weights["embeddings.position_embeddings.weight"][: len(ids)]
        states = self._normed(states + self._weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._dense(
                self._attention(states, f"{layer}.attention.self"), f"{layer}.attention.output.dense"
            )
            states = self._normed(states + attended, f"{layer}.attention.output")
            inner = _gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._normed(states + self._dense(inner, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def _attention(self, states: np.ndarray, name: str) -> np.ndarray:
        by_head = (len(states), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(states, f"{name}.{each}").reshape(by_head).swapaxes(0, 1) for each in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        return (shares / shares.sum(-1, keepdims=True) @ value).swapaxes(0, 1).reshape(states.shape)

    def _dense(self, states: np.ndarray, name: str) -> np.ndarray:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normed(self, states: np.ndarray, name: str) -> np.ndarray:
        spread = np.sqrt(states.var(-1, keepdims=True) + self._config["layer_norm_eps"])
        scaled = (states - states.mean(-1, keepdims=True)) / spread
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: np.ndarray) -> np.ndarray:
    """The usual approximation by tanh, since numpy has no erf."""
    return 0.5 * values * (1 + np.tanh(0.7978845608 * (values + 0.044715 * values * values * values)))
