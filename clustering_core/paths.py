"""Where the workspace, the caches and the app's own files are."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).parent

# A wheel carries app.py, pages/ and assets/ inside the package; a checkout has them beside it.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"


def home() -> Path:
    """The workspace folder: `REGROUP_HOME`, or the platform's user data folder."""
    return Path(os.environ.get("REGROUP_HOME") or user_data_path("regroup", False)).expanduser()


def cache_folder() -> Path:
    """Shared by all workspaces, and safe to delete: converted models, compiled code, data sets."""
    return user_cache_path("regroup", False)
