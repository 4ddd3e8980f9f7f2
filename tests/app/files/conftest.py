import base64
import io

import pytest
from PIL import Image, ImageDraw, ImageFont


@pytest.fixture
def bring(tmp_path):
    def run(person, content, **options):
        path = tmp_path / "statement.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return person.keeper.import_file(person.id, path, **options)

    return run


@pytest.fixture
def block():
    def make(content, name="statement.csv"):
        data = base64.b64encode(content if isinstance(content, bytes) else content.encode()).decode()
        return {"type": "file", "base64": data, "mime_type": "application/octet-stream", "extras": {"filename": name}}

    return make


@pytest.fixture
def printed():
    """Draws a receipt. A tab parts a label from its amount."""

    def draw(*lines, turned=0):
        image = Image.new("RGB", (520, 80 + 44 * len(lines)), "white")
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(28)
        for number, line in enumerate(lines):
            label, _, amount = line.partition("\t")
            pen.text((30, 40 + 44 * number), label, "black", font)
            pen.text((490, 40 + 44 * number), amount, "black", font, anchor="ra")
        file = io.BytesIO()
        image.rotate(turned, expand=True).save(file, "PNG")
        return file.getvalue()

    return draw
