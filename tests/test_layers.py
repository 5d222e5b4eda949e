import ast
import subprocess
import sys
from pathlib import Path

import pytest

CORE = Path(__file__).parents[1] / "clustering_core"
LAYERS = [
    "errors",
    "arrays",
    "progress",
    "paths",
    "request",
    "data",
    "clustering",
    "augmentations",
    "encoding",
    "analysis",
    "methods",
    "interests",
    "pipeline",
    "presentation",
    "workspace",
    "distributed",
    "api",
    "server",
    "cli",
    "__init__",
    "__main__",
]


def imported(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted({path.stem for path in CORE.iterdir()} - {"__pycache__"}))
def test_imports_point_one_way(layer):
    files = [*CORE.glob(f"{layer}.py"), *CORE.glob(f"{layer}/**/*.py")]
    names = {tuple(name.split(".")) for file in files for name in imported(file)}
    assert not {name[0] for name in names} & {"streamlit", "pages"}
    used = {name[1] for name in names if name[0] == "clustering_core" and len(name) > 1}
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_checking_a_request_loads_no_library_that_only_fits_need():
    script = (
        "import sys, clustering_core.pipeline, clustering_core.workspace.workspace;"
        "sys.exit(' '.join({'torch', 'sklearn', 'faiss'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
