"""Local OCR with RapidOCR, whose wheel holds its models: nothing is downloaded."""

import threading
from collections.abc import Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image

Found = tuple[str, Sequence[Sequence[float]]]
"""A piece of text and its corners."""

_LONGEST_SIDE = 4000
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

                # Without the turning of single lines, a page that is upside down reads badly, and is noticed.
                settings = {"log_level": "critical", "max_side_len": _LONGEST_SIDE, "use_cls": False, "text_score": 0.8}
                self._engine = RapidOCR(params={f"Global.{name}": value for name, value in settings.items()})
            except ImportError as error:
                raise OcrMissing from error
        result = self._engine(image)
        texts = getattr(result, "txts", None)
        return list(zip(texts, result.boxes.tolist(), strict=True)) if texts else []


def _legibility(found: list[Found]) -> int:
    return sum(len(text) for text, _ in found if len(text) > 3)
