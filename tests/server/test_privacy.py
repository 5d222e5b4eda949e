"""The real server, workers and commands, with every connection beyond loopback blocked."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from clustering_core.encoding import hub, models
from clustering_core.interests.syntax import make_request
from clustering_core.paths import APP_ROOT
from clustering_core.workspace.runs import Plan
from clustering_core.workspace.store import Store

# Libraries go quiet under these. The product must set those that it relies on by itself.
SILENCERS = ("CI", "NNCF_CI", "DO_NOT_TRACK", "OPENVINO_TELEMETRY_OPTOUT", "HF_HUB_OFFLINE")


class Watched:
    """Starts Python under the watchdog, with no proxy that could hide a request on loopback."""

    def __init__(self, folder):
        self.log = folder / "watchdog.log"
        self.folder = folder
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name not in SILENCERS and "TELEMETRY" not in name and "PROXY" not in name.upper()
        }
        path = os.pathsep.join([str(Path(__file__).with_name("watchdog")), str(APP_ROOT)])
        self.env |= {"PYTHONPATH": path, "WATCHDOG_LOG": str(self.log)}

    def start(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.Popen(
            command, env=self.env, cwd=self.folder, stdout=subprocess.PIPE, text=True
        )

    def output(self, *arguments):
        with self.start(*arguments) as process:
            output = process.communicate()[0]
        assert process.returncode == 0
        return output

    @contextmanager
    def server(self, *arguments):
        with self.start(*arguments) as process:
            try:
                line = next(line for line in process.stdout if "Regroup is at" in line)
                yield process, urlsplit(line.split()[-1])
            finally:
                process.terminate()

    def noted(self, kind):
        lines = self.log.read_text(encoding="utf-8").splitlines()
        return [line.partition(" ")[2] for line in lines if line.startswith(kind)]


@pytest.fixture
def watched(home, tmp_path):
    return Watched(tmp_path)


def status(url, path="/", **headers):
    with closing(HTTPConnection(url.netloc, timeout=60)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status


def stream(url, origin):
    address = f"ws://{url.netloc}/_stcore/stream"
    return connect(address, origin=origin, proxy=None, open_timeout=60)


def test_the_watchdog_notes_and_blocks_an_attempt(watched):
    # Only the announcement of a connection is raised here; none is made.
    script = (
        "import sys\ntry: sys.audit('socket.connect', None, ('site.test', 443))\n"
        "except OSError: print('blocked')"
    )
    assert watched.output("-c", script) == "blocked\n"
    assert watched.noted("attempt") == ["site.test"]


def test_the_server_is_guarded_and_works_on_pictures_and_texts_offline(watched, tmp_path):
    for model in (models.DINO_SMALL, models.MINILM):
        hub.model_folder(model)
    (tmp_path / "pictures").mkdir()
    for number in range(6):
        noise = Image.effect_noise((32, 32), 20 * number + 1).convert("RGB")
        noise.save(tmp_path / "pictures" / f"{number}.png")
    (tmp_path / "lines.txt").write_text("my parcel is late\nthe parcel is lost\na wrong invoice\n")
    store, request = Store(), make_request(method="kmeans", k=2)
    for name in ("pictures", "lines.txt"):
        collection = store.collections.add(str(tmp_path / name)).id
        # As part of a comparison, the pictures get no names, which would need a larger model.
        store.runs.create(Plan(collection=collection, request=request, comparison="c"))

    plain_streamlit = ("-m", "streamlit", "run", APP_ROOT / "app.py", "--server.port=0")
    with watched.server(*plain_streamlit) as (server, url):
        listening = psutil.Process(server.pid).net_connections()
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        assert status(url) == 200
        assert status(url, Host="site.test") == status(url, Origin="http://site.test") == 403
        assert status(url, "/media/a.png", Host="site.test") == 403
        with stream(url, f"http://{url.netloc}"):
            pass
        with pytest.raises(InvalidStatus, match="403"), stream(url, "http://site.test"):
            pass
        while any(run.active for run in store.runs.all()) and server.poll() is None:
            time.sleep(0.1)
        workers = psutil.Process(server.pid).children()

    assert [(run.state, run.error) for run in store.runs.all()] == [("done", None)] * 2
    assert workers and not any(worker.is_running() for worker in workers)
    watched.output("-m", "clustering_core", "report", store.runs.all()[0].id, "--out", "r.html")
    assert any("workspace.worker" in process for process in watched.noted("process"))
    assert watched.noted("attempt") == []


def test_openvino_reports_nothing_once_the_package_is_imported(watched):
    pytest.importorskip("openvino")
    watched.output("-c", "import clustering_core, openvino; openvino.Core()")
    assert watched.noted("attempt") == []


BEYOND_LOOPBACK = """
import json
from starlette.testclient import TestClient
from streamlit import config

config.set_option("server.address", "0.0.0.0")
from app import app, server

client = TestClient(app, base_url="http://box.test")
paths = ["/", "/_stcore/health", "/media/a.png", "/_stcore/upload_file/1/2"]
before = [client.get(path).status_code for path in paths]
after = client.get("/", params={"token": server.access.token}).status_code
print(json.dumps([before, after, server.is_local]))
"""


def test_the_real_app_wants_its_token_when_set_to_listen_beyond_loopback(watched):
    """The app is called in its own process, and no socket is opened."""
    assert json.loads(watched.output("-c", BEYOND_LOOPBACK)) == [[403] * 4, 200, False]
    assert watched.noted("attempt") == []
