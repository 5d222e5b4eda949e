"""What all tests share: a workspace that is not the user's, and repeatable property tests."""

import pytest
from hypothesis import settings

from clustering_core.workspace.workspace import shared_workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """One folder for the whole session, so that tests share their cached features."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGROUP_HOME", str(folder := tmp_path_factory.mktemp("home")))
        yield folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty workspace folder for this test alone."""
    monkeypatch.setenv("REGROUP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def workspace(home):
    """The `Workspace` that pages get in this test. Its workers end with the test."""
    workspace = shared_workspace()
    yield workspace
    workspace.close()
