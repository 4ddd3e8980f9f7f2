"""A transcription endpoint that takes what OpenAI's does, and recordings in the formats that people send."""

import io
import math
import struct
from collections import deque
from email import message_from_bytes

import av
import pysilk

from daykeeper.tests.support.loopback import Loopback

_TAKEN = {"flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm"}
_CODECS = {"ogg": "libopus", "webm": "libopus", "mp4": "aac", "adts": "aac", "mp3": "mp3", "wav": "pcm_s16le"}


class ScriptedTranscriber(Loopback):
    """`script` takes the words to hear in each recording to come, or an HTTP status to fail with."""

    def __init__(self):
        super().__init__()
        self.settings = {"transcription_model": "scripted", "transcription_base_url": f"{self.url}/v1"}
        self.files, self.keys, self._script = [], [], deque()

    def script(self, *answers):
        self._script.extend(answers)

    def answer(self, request):
        form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode() + request.body)
        [file] = [part for part in form.get_payload() if part.get_filename()]
        self.files.append(file.get_filename())
        self.keys.append(request.headers["Authorization"])
        if request.path != "/v1/audio/transcriptions" or file.get_filename().rpartition(".")[2] not in _TAKEN:
            return 400, {"error": {"message": "Invalid file format."}}
        with av.open(io.BytesIO(file.get_payload(decode=True))) as container:
            assert next(container.decode(audio=0))
        answer = self._script.popleft()
        return (answer, {"error": {"message": "scripted"}}) if isinstance(answer, int) else (200, {"text": answer})


def recording(format="ogg", pitch=440, seconds=1):
    """A tone. `format` is one of FFmpeg's containers, or silk."""
    if format == "amr":  # Frames of 20 ms at 12.2 kbit/s; the wheel has no encoder.
        return b"#!AMR\n" + (b"\x3c" + bytes([pitch % 256]) * 31) * 50 * seconds
    rate, file = 24_000, io.BytesIO()
    samples = b"".join(struct.pack("<h", int(8000 * math.sin(math.tau * pitch * n / rate))) for n in range(rate))
    samples *= seconds
    if format == "silk":
        pysilk.encode(io.BytesIO(samples), file, rate, rate)
        return file.getvalue()
    with av.open(file, "w", format=format) as container:
        stream = container.add_stream(_CODECS[format], rate=rate, layout="mono")
        frame = av.AudioFrame("s16", "mono", len(samples) // 2)
        frame.sample_rate = rate
        frame.planes[0].update(samples)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
