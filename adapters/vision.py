"""Asking a vision model what a receipt says. It is given no tools, so nothing written in a picture can act."""

import base64
import io
import json
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from .model_error import ModelError

if TYPE_CHECKING:
    from PIL.Image import Image

_PROMPT = """Read this receipt or payment screenshot. Answer with one JSON object and nothing else:
{"kind": "expense", "income", "refund", "failed" (the payment did not go through) or "none" (it shows no payment),
"total": the amount finally paid, as a plain number, or null if it is not clearly legible,
"currency": the ISO code or sign as printed, or "",
"dates": [the day of the payment exactly as printed, without the time], or [],
"merchant": the shop or payee, or "",
"screen": true for a screenshot}"""


def with_picture(text: str, image: "Image") -> HumanMessage:
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=90)
    url = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    return HumanMessage([{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": url}}])


def ask_about(ask: Callable[[Sequence[BaseMessage]], AIMessage], image: "Image") -> dict[str, Any]:
    """The model's JSON, unchecked and without its nulls. Raises ModelError."""
    text = ask([with_picture(_PROMPT, image)]).text
    try:
        answer = json.loads(text[text.index("{") : text.rindex("}") + 1], parse_float=Decimal)
    except (ValueError, RecursionError):
        raise ModelError("garbled") from None
    return {name: value for name, value in answer.items() if value is not None}
