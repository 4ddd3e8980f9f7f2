"""Reads a file for the tool that imports it, outside any transaction, because reading a picture takes seconds."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from ...adapters.chat import ModelError
from ...adapters.ocr import Ocr, OcrMissing
from ...adapters.pictures import MAX_MEGAPIXELS, BadPicture, extension_of, upright
from ...adapters.vision import ask_about
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.imports.attachments import Attachment
from ...domain.ledger.imports.layouts import remembered
from ...domain.ledger.pictures import Box, ScannedReceipt, read_receipt
from ...domain.ledger.statements.mapping import INSTRUCTIONS, mapping_in, sample_for_model
from ...nodes.models.gateway import VISION, BoundModel, ModelGateway
from ...tools.runtime.call import Caller, Context
from ...tools.runtime.declaration import Tool
from ...tools.runtime.registry import Registry
from .file import File
from .formats import format_of

logger = logging.getLogger(__name__)

MAX_PICTURE_MEGABYTES = 20

_OCR = Ocr()  # Its models take 200 MB, so a process loads them once.


class FileLoader:
    def __init__(
        self, models: ModelGateway, registry: Registry, unit: Callable[[Caller], AbstractContextManager[UnitOfWork]]
    ) -> None:
        self._unit = unit
        self._registry = registry
        self._models = models

    def open(self, caller: Caller, name: str, content: bytes) -> tuple[Tool, Any]:
        """The tool for a file, and its first argument."""
        file = File(name, content)
        format = format_of(file)
        read = format.read(file)
        if isinstance(read, Attachment):
            read = replace(read, scanned=self.look(caller, name, content))
        return self._registry.assemble(Context())[format.tool], read

    def suggest(self, caller: Caller, name: str, content: bytes) -> str:
        """A model's mapping for a statement whose columns are unclear. Empty with no model, or no need of one."""
        with self._unit(caller) as unit:
            earlier = remembered(unit) if self._models.is_set(unit) else None
        try:
            file = File(name, content)
            if earlier is None or (format := format_of(file)).tool != "import_statement":
                return ""
            sample = sample_for_model(statement := format.read(file), earlier)
            return sample and mapping_in(self._models.write(caller, "mapping", INSTRUCTIONS, sample), statement)
        except Refusal:  # The import says what is wrong with the file, and needs no model.
            return ""

    def look(self, caller: Caller, name: str, content: bytes) -> ScannedReceipt | None:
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
        try:
            return ScannedReceipt.model_validate(ask_about(BoundModel(self._models, caller, VISION).ask, image))
        except (ModelError, ValidationError) as error:
            without_ocr = _refusal(error)
        try:
            return read_receipt([Box(text, corners) for text, corners in _OCR.read(image)])
        except OcrMissing:
            raise without_ocr from None


def _refusal(error: ModelError | ValidationError) -> Refusal:
    """Why no vision model read a picture."""
    if isinstance(error, ModelError) and error.is_withheld:
        key = "picture.no_reader" if error.reason == "needed" else f"model.{error.reason}"
        return Refusal(key, detail=error.detail)
    logger.warning("The vision model failed, so OCR is tried: %s", error)
    return Refusal("picture.vision_failed")
