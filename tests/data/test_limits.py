"""Inputs past the real limits, loaded by a process that could not hold them."""

import io
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from clustering_core.data import limits
from clustering_core.data.load import load
from clustering_core.paths import APP_ROOT

CAPPED = """
import resource, sys
import psutil
from clustering_core.data.load import load
from clustering_core.errors import InputError

load(["warm up"])
cap = psutil.Process().memory_info().data + 400_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    try:
        print(load(path))
    except InputError as error:
        print(error)
"""


def with_claimed_size(picture, side):
    header = b"IHDR" + struct.pack(">II", side, side) + picture[24:29]
    return picture[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture[33:]


def zip_claiming(size, names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, b"x")
            archive.getinfo(name).file_size = size
    return data.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_each_limit_is_named_without_taking_the_memory(tmp_path, write, png):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "b")
    pq.write_table(pa.table({"x": pa.nulls(limits.ITEMS.most + 1)}), tmp_path / "long.parquet")
    np.save(tmp_path / "long.npy", np.zeros((limits.ITEMS.most + 1, 1), bool))
    expected = {
        write(with_claimed_size(png(), 15_000), "large.png"): limits.PIXELS,
        write(with_claimed_size(png(), 500_000), "vast.png"): limits.PIXELS,
        write(zip_claiming(10**12, ["a.png"]), "all.zip"): limits.UNPACKED,
        write(zip_claiming(10**9, ["a.png", "b.png"]), "each.zip"): limits.ITEM_FILE,
        write(zip_claiming(10**10, ["a.csv"]), "table.zip"): limits.TABLE_FILE,
        write(zip_claiming(10**10, ["xl/workbook.xml"]), "big.xlsx"): limits.TABLE_FILE,
        write("a," * 10**6 + "\n" + "1," * 10**6, "wide.csv"): limits.COLUMNS,
        write("x\n" * (limits.ITEMS.most + 1), "long.txt"): limits.ITEMS,
        write("x" * (limits.TEXT.most + 1), "book.txt"): limits.TEXT,
        write("".join(f'{{"k{i}": 1}}\n' for i in range(20_000)), "sparse.jsonl"): limits.CELLS,
        tmp_path / "far.xlsx": limits.CELLS,
        tmp_path / "long.parquet": limits.ITEMS,
        tmp_path / "long.npy": limits.ITEMS,
    }
    command = [sys.executable, "-c", CAPPED, *expected]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=APP_ROOT)
    assert done.returncode == 0, done.stderr
    named = [line.partition("over the limit of ")[2] for line in done.stdout.splitlines()]
    assert named == [f"{limit}." for limit in expected.values()]


def test_a_whole_book_fits_in_one_cell(write):
    book = "word, " * 200_000 + "end"
    assert load(write(f'text,label_a\n"{book}",x\nshort,y\n')).items.texts == (book, "short")


def test_the_manual_states_every_limit():
    manual = (APP_ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    every = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    assert every
    assert [limit for limit in every if str(limit) not in manual] == []
