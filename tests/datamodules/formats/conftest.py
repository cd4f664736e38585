import io
import zipfile

import pytest

from datamodules.document import Document, Link, Unit
from datamodules.formats import read_documents


@pytest.fixture
def read(tmp_path):
    """`read({"a.txt": "text or bytes"})` is the documents in a folder of those files."""

    def documents(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_documents([tmp_path], **options))

    return documents


@pytest.fixture
def zipped():
    def archive(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, content in files.items():
                packed.writestr(name, content)
        return buffer.getvalue()

    return archive


@pytest.fixture
def predicted():
    units = (Unit(0, 15, "problem", False, 0.8, 0.1, "support"), Unit(16, 27, "proposal", True, 0.7, 0.9))
    return Document("a1", "Tests are slow. Cache them.", units, (Link(1, 0, "support", 0.6),), {"year": 2020})
