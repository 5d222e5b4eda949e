import io
import zipfile

import pytest
from PIL import Image


@pytest.fixture
def png():
    def make(colour="red", size=(12, 12)):
        data = io.BytesIO()
        Image.new("RGB", size, colour).save(data, "PNG")
        return data.getvalue()

    return make


@pytest.fixture
def write(tmp_path):
    def make(content, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make


@pytest.fixture
def zipped(tmp_path):
    def make(files):
        with zipfile.ZipFile(tmp_path / "input.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return tmp_path / "input.zip"

    return make


@pytest.fixture(params=["folder", "zip"])
def packed(request, tmp_path, write, zipped):
    """Makes a folder in one run of the test and a ZIP in the other."""

    def folder(files):
        (tmp_path / "input").mkdir()
        for name, content in files.items():
            write(content, f"input/{name}")
        return tmp_path / "input"

    return folder if request.param == "folder" else zipped
