"""The system's Chromium, and the real server with a workspace of its own."""

import shutil
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from clustering_core.workspace.store import Store

PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def chromium():
    """Per module, because Playwright occupies the thread's event loop while it is open.

    Where the system has no Chromium, Playwright looks for its own and says how to get it.
    """
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The workspace that the server shows."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGROUP_HOME", str(tmp_path_factory.mktemp("served")))
        yield Store()


@pytest.fixture(scope="module")
def address(store):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "clustering_core", "app", "--port", str(port), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Regroup is at" in line for line in server.stdout)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def window(chromium, address):
    """Shared by the tabs, so that Streamlit's scripts are fetched and compiled once."""
    with chromium.new_context(base_url=address, viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def app(window, address):
    """A tab, which must end without an error and without a request to anywhere else."""
    errors, requests = [], []
    with window.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        errors += page.get_by_test_id("stException").all_inner_texts()
    assert errors == []
    assert [url for url in requests if not url.startswith((f"{address}/", "data:", "blob:"))] == []
