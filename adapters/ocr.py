"""Local OCR with RapidOCR, whose wheel holds its models: nothing is downloaded."""

import threading
from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image

Found = tuple[str, Sequence[Sequence[float]]]
"""A piece of text and its corners."""

_SETTINGS = {
    "Global.log_level": "critical",
    "Global.max_side_len": 4000,
    "Global.text_score": 0.8,
    # Without the turning of single lines, a page that is upside down reads badly, and is noticed.
    "Global.use_cls": False,
    # More threads spin while they wait, which on a busy machine doubles the cost and slows the chat.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}
_MAX_ASPECT = 25


class OcrMissing(Exception):
    pass


class Ocr:
    """Loads its models on first use, and reads one picture at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._engine: Any = None

    def read(self, image: "Image") -> list[Found]:
        # RapidOCR scales the short side up to 736 pixels, which for a sliver would take gigabytes.
        if max(image.size) > _MAX_ASPECT * min(image.size):
            return []
        with self._lock:
            found = self._read(image)
            if found and median(abs(c[3][1] - c[0][1]) / (abs(c[1][0] - c[0][0]) + 1) for _, c in found) > 1.5:
                turned = (self._read(image.rotate(angle, expand=True)) for angle in (90, 270))
                return max(turned, key=_legibility)
            if _legibility(found) < 40:
                return max(found, self._read(image.rotate(180)), key=_legibility)
            return found

    def _read(self, image: "Image") -> list[Found]:
        if self._engine is None:
            try:
                from rapidocr import RapidOCR

                self._engine = RapidOCR(params=_SETTINGS)
            except ImportError as error:
                raise OcrMissing from error
        result = self._engine(image)
        texts = getattr(result, "txts", None)
        return list(zip(texts, result.boxes.tolist(), strict=True)) if texts else []


def _legibility(found: list[Found]) -> int:
    return sum(len(text) for text, _ in found if len(text) > 3)
