"""The examples of "Adding to it" in docs/architecture.md, pasted into a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

from clustering_core.paths import APP_ROOT

USE = """
import numpy as np
import clustering_core as cc
from clustering_core import pipeline
from clustering_core.cli.main import main
from clustering_core.encoding import hub
from clustering_core.request import Request

pixels = np.random.default_rng(0).integers(60, size=(40, 8, 8, 3), dtype=np.uint8)
pixels[25:] += 180
assert cc.cluster(pixels, by="brightness:2").labels.tolist() == [0] * 25 + [1] * 15
assert cc.cluster("demo:wine", method="bisect", k=3).scores().loc[0, "acc"] > 0.75

hub.is_on_disk = lambda model: False
expected = pipeline.expected(cc.load(["one", "two"]), Request(encoder="minilm-l12"))
assert list(expected.downloads) == ["sentence-transformers/all-MiniLM-L12-v2"]

for command in ("interests", "encoders", "methods"):
    main([command])
"""


def test_each_addition_is_one_entry(home, tmp_path):
    page = (APP_ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    interest, encoder, module, method = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    core = shutil.copytree(APP_ROOT / "clustering_core", tmp_path / "clustering_core")
    (core / "methods" / "bisecting.py").write_text(module, encoding="utf-8")
    for file, opening, entry in [
        ("interests/catalogue.py", "CATALOGUE: dict[str, Entry] = {", interest),
        ("encoding/models.py", '"texts": {', encoder),
        ("methods/registry.py", "METHODS: dict[str, Method] = {", method),
    ]:
        source = (core / file).read_text(encoding="utf-8")
        (core / file).write_text(source.replace(opening, opening + entry, 1), encoding="utf-8")

    used = subprocess.run(
        [sys.executable, "-c", USE],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert used.returncode == 0, used.stderr
    assert {"brightness", "minilm-l12", "bisect"} <= set(used.stdout.split())
