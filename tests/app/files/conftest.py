import base64

import pytest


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
