"""Where a file is made ready for its tool: outside any transaction, because reading a picture takes seconds."""

import logging
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from ..adapters.chat import ChatModel, ModelError
from ..adapters.ocr import Ocr, OcrMissing
from ..adapters.pictures import MAX_MEGAPIXELS, BadPicture, extension_of, upright
from ..adapters.vision import ask_about
from ..domain.imports.attachments import Attachment
from ..domain.pictures import Box, Slip, read_slip
from ..domain.refusals import Refusal
from ..settings import Settings
from ..tools.call import Context
from ..tools.declaration import Tool
from ..tools.registry import Registry
from .files import File, format_of

logger = logging.getLogger(__name__)

MAX_PICTURE_MEGABYTES = 20

_OCR = Ocr()  # Its models take 200 MB, so a process loads them once.


class Desk:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        self._registry = registry
        self._vision = ChatModel(settings, settings.vision_model) if settings.vision_model else None

    def open(self, name: str, content: bytes) -> tuple[Tool, Any]:
        """The tool for a file, and its first argument."""
        file = File(name, content)
        format = format_of(file)
        read = format.read(file)
        if isinstance(read, Attachment):
            read = replace(read, slip=self.look(name, content))
        return self._registry.assemble(Context())[format.tool], read

    def look(self, name: str, content: bytes) -> Slip | None:
        """What a picture says; None for any other file."""
        if not (extension := extension_of(content)):
            return None
        if len(content) > MAX_PICTURE_MEGABYTES * 2**20:
            raise Refusal("import.too_large", name=name, limit=MAX_PICTURE_MEGABYTES)
        try:
            image = upright(content)
        except BadPicture:
            key = "picture.heic" if extension == "heic" else "picture.damaged"
            raise Refusal(key, name=name, limit=MAX_MEGAPIXELS) from None
        if self._vision:
            try:
                return Slip.model_validate(ask_about(self._vision, image))
            except (ModelError, ValidationError) as error:
                logger.warning("The vision model failed, so OCR is tried: %s", error)
        try:
            return read_slip([Box(text, corners) for text, corners in _OCR.read(image)])
        except OcrMissing:
            raise Refusal("picture.vision_failed" if self._vision else "picture.no_reader") from None

    def close(self) -> None:
        if self._vision:
            self._vision.close()
