"""A program that reads a recording in the format that its argument names, and writes 16-bit mono samples.

It runs in a process of its own, because damaged input can crash the SILK decoder.
"""

import io
import sys

RATE = 16_000
LONGEST_SECONDS = 600
NO_DECODER, TOO_LONG = 3, 4


class _Samples(io.BytesIO):
    """Bounded, since a small file can unpack to hours."""

    def write(self, data: bytes, /) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        if self.tell() > LONGEST_SECONDS * RATE * 2:
            sys.exit(TOO_LONG)
        return super().write(data)


def _decode(recording: io.BytesIO, format: str, samples: _Samples) -> None:
    if format == "silk":
        import pysilk

        pysilk.decode(recording, samples, RATE)
        return
    import av

    resampler = av.AudioResampler("s16", "mono", RATE)
    with av.open(recording, "r", format=format) as container:
        for frame in container.decode(audio=0):
            for piece in resampler.resample(frame):
                samples.write(bytes(piece.planes[0])[: piece.samples * 2])


if __name__ == "__main__":
    decoded = _Samples()
    try:
        _decode(io.BytesIO(sys.stdin.buffer.read()), sys.argv[1], decoded)
    except ImportError:
        sys.exit(NO_DECODER)
    sys.stdout.buffer.write(decoded.getvalue())
