"""The wheel, and the list of what it depends on."""

import ast
import os
import signal
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from urllib.request import ProxyHandler, build_opener

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from clustering_core.paths import APP_ROOT

LINES = (APP_ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
REQUIREMENTS = [Requirement(line) for line in LINES if line and not line.startswith("#")]
OPTIONAL = {"ray"}
INDIRECT = {"numba", "openvino-telemetry"}
"""Required only for their lower bounds."""


def imported_modules():
    sources = [*APP_ROOT.glob("clustering_core/**/*.py"), *APP_ROOT.glob("pages/**/*.py")]
    for source in sources:
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_requirements_are_the_imported_libraries():
    required = {canonicalize_name(requirement.name) for requirement in REQUIREMENTS}
    own = {"clustering_core", "pages", *sys.stdlib_module_names, *OPTIONAL}
    providers = packages_distributions() | {"faiss": ["faiss-cpu", "faiss-gpu"]}
    imported = {
        canonicalize_name(name)
        for module in set(imported_modules()) - own
        for name in providers.get(module, [module])
    }
    assert required - INDIRECT == imported


@pytest.mark.parametrize(
    ("system", "machine", "faiss"),
    [
        ("linux", "x86_64", ["faiss-gpu"]),
        ("linux", "aarch64", ["faiss-cpu"]),
        ("darwin", "arm64", []),
        ("win32", "AMD64", ["faiss-cpu"]),
    ],
)
def test_each_system_gets_its_own_faiss(system, machine, faiss):
    environment = {"sys_platform": system, "platform_machine": machine}
    names = [r.name for r in REQUIREMENTS if not r.marker or r.marker.evaluate(environment)]
    assert [name for name in names if name.startswith("faiss")] == faiss


def test_the_wheel_serves_the_app_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, APP_ROOT], check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("regroup_studio-*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix == ""] == ["clustering_core"]
    app = site / "clustering_core" / "_app"
    for name in ("app.py", "pages/navigation.py", "assets/map.js", ".streamlit/config.toml"):
        assert (app / name).read_bytes() == (APP_ROOT / name).read_bytes()

    # The address comes from the wheel's own settings: Streamlit's welcome would precede it.
    script = (
        "from clustering_core.paths import APP_ROOT; print(APP_ROOT)\n"
        "from clustering_core.cli.main import main; main(['app', '--port=0', '--no-browser'])"
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            said = filter(None, map(str.strip, server.stdout))
            assert next(said) == str(app)
            link = next(said).removeprefix("Regroup is at ")
            assert link.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(link, timeout=60) as page:
                assert page.status == 200
            if os.name == "posix":
                server.send_signal(signal.SIGINT)
                assert server.wait() == 0
        finally:
            server.terminate()
