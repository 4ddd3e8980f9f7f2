"""Recordings as chat apps and browsers send them, made into something that a transcription endpoint takes."""

import io
import re
import subprocess
import sys
import wave

from . import decoding

_FAULTS = {decoding.NO_DECODER: "no_decoder", decoding.TOO_LONG: "too_long"}

# By content, because names lie: QQ calls its SILK files .amr, and endpoints refuse Telegram's .oga but take .ogg.
_SIGNATURES = {
    "ogg": rb"OggS",
    "webm": rb"\x1a\x45\xdf\xa3",
    "wav": rb"RIFF....WAVE",
    "flac": rb"fLaC",
    "amr": rb"#!AMR",
    "silk": rb"\x02?#!SILK_V3",
    "m4a": rb"....ftyp",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "mp3": rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
}


class BadRecording(ValueError):
    """Its argument is "unknown", "damaged", "too_long" or "no_decoder"."""


def for_endpoint(content: bytes) -> tuple[str, bytes]:
    """An extension and the content for it. AMR, SILK and bare AAC become WAV; the rest go as they are."""
    format = next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if format is None:
        raise BadRecording("unknown")
    if format not in ("amr", "silk", "aac"):
        return format, content
    file, samples = io.BytesIO(), _decoded(content, format)
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, decoding.RATE, 0, "NONE", ""))
        writer.writeframes(samples)
    return "wav", file.getvalue()


def _decoded(content: bytes, format: str) -> bytes:
    try:
        command = [sys.executable, "-P", decoding.__file__, format]
        done = subprocess.run(command, input=content, capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        raise BadRecording("damaged") from None
    if done.returncode or not done.stdout:
        raise BadRecording(_FAULTS.get(done.returncode, "damaged"))
    return done.stdout
