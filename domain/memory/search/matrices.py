"""Ranking vectors in this process, for a server without pgvector."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Table, Text, Uuid, any_, cast, func, literal, select
from sqlalchemy.dialects.postgresql import ARRAY

from .texts import Texts

MAX_BYTES = 256 * 2**20
"""For all users together. The latest user's vectors stay, whatever their size."""
_BATCH = 5000
_HEADER = 5  # array_send gives five words, then a length and a value for each element.


@dataclass(frozen=True)
class _Matrix:
    rows: dict[str, int]
    """By digest."""
    vectors: np.ndarray


class Matrices:
    """Each recent user's vectors, read once. Which texts count is asked of Postgres every time."""

    def __init__(self, embeddings: Table, model: str) -> None:
        self._embeddings = embeddings
        self._model = model
        self._kept: OrderedDict[tuple[str, int], _Matrix] = OrderedDict()
        self._lock = threading.Lock()

    def nearest(self, texts: Texts, wanted: Sequence[float], limit: int) -> dict[int, float]:
        table = texts.table
        listing = select(func.array_agg(table.c.id), func.array_agg(cast(table.c.digest, Text))).where(texts.scope)
        ids, digests = texts.unit.connection.execute(listing).one()
        if not ids:
            return {}
        matrix = self._matrix(texts, digests, len(wanted))
        rows = np.array([matrix.rows.get(digest, -1) for digest in digests])
        similarity = (matrix.vectors @ np.array(wanted, np.float32))[rows[rows >= 0]]
        best = np.argpartition(-similarity, limit)[:limit] if len(similarity) > limit else np.arange(len(similarity))
        best = best[np.argsort(-similarity[best])]
        return dict(zip(np.array(ids)[rows >= 0][best].tolist(), similarity[best].tolist(), strict=True))

    def _matrix(self, texts: Texts, digests: Sequence[str], dimensions: int) -> _Matrix:
        key = (texts.unit.user.id, dimensions)
        with self._lock:
            matrix = self._kept.get(key) or _Matrix({}, np.empty((0, dimensions), np.float32))
        if missing := list({digest for digest in digests if digest not in matrix.rows}):
            matrix = self._extended(matrix, texts, missing)
        with self._lock:
            self._kept[key] = matrix
            self._kept.move_to_end(key)
            while len(self._kept) > 1 and sum(each.vectors.nbytes for each in self._kept.values()) > MAX_BYTES:
                self._kept.popitem(last=False)
        return matrix

    def _extended(self, matrix: _Matrix, texts: Texts, digests: Sequence[str]) -> _Matrix:
        stored, rows, blocks = self._embeddings.c, dict(matrix.rows), [matrix.vectors]
        reading = select(cast(stored.digest, Text), func.array_send(stored.vector)).where(
            stored.user_id == texts.unit.user.id,
            stored.model == self._model,
            func.cardinality(stored.vector) == matrix.vectors.shape[1],
        )
        for at in range(0, len(digests), _BATCH):
            batch = cast(literal(digests[at : at + _BATCH], ARRAY(Text)), ARRAY(Uuid))
            if found := texts.unit.connection.execute(reading.where(stored.digest == any_(batch))).all():
                words = np.frombuffer(b"".join(packed for _, packed in found), ">f4").reshape(len(found), -1)
                blocks.append(words[:, _HEADER + 1 :: 2].astype(np.float32))
                rows |= {digest: row for row, (digest, _) in enumerate(found, len(rows))}
        return _Matrix(rows, np.concatenate(blocks)) if len(blocks) > 1 else matrix
