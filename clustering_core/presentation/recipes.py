"""The command, and the lines of Python, that repeat a run."""

import re
import shlex
import sys
from typing import Any

from clustering_core.data.source import Source
from clustering_core.interests.syntax import format_interest
from clustering_core.request import SINGLE, Request

EXAMPLES_FILE = "examples.csv"
UNKNOWN_INPUT = "YOUR_DATA"
SHELL = "powershell" if sys.platform == "win32" else "bash"


def command_line(source: Source, request: Request, shell: str = SHELL) -> str:
    """A `regroup cluster` command. Examples go in the file `examples_csv`."""
    location = source.location or UNKNOWN_INPUT
    words = ["regroup", "cluster", f"./{location}" if location.startswith("-") else location]
    settings = _settings(request)
    options = {
        **source.model_dump(exclude={"location", "day_first"}, exclude_defaults=True),
        "by": _interests(request),
        "set": [f"{name}={value}" for name, value in settings.pop("options", {}).items()],
        **({"examples": EXAMPLES_FILE} if _examples(request) else {}),
        **settings,
        "out": "groups.csv",
    }
    for name, given in options.items():
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        for value in map(str, given if isinstance(given, list | tuple) else [given]):
            words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    if source.day_first is not None:
        words.append("--day-first" if source.day_first else "--month-first")
    return " ".join(map(_for_powershell if shell == "powershell" else shlex.quote, words))


def python_lines(source: Source, request: Request) -> str:
    """A script that ends with the run's table."""
    reading = source.model_dump(exclude={"location"}, exclude_defaults=True)
    asked = {"by": _interests(request), "examples": _examples(request)}
    arguments = {name: value for name, value in asked.items() if value} | _settings(request)
    return (
        "import clustering_core as cc\n\n"
        f"data = cc.load({source.location or UNKNOWN_INPUT!r}{_keywords(reading)})\n"
        f"result = cc.cluster(data{_keywords(arguments)})\n"
        "result.to_frame()"
    )


def examples_csv(request: Request) -> bytes | None:
    """The file that `command_line` refers to; None for a request without examples."""
    import pandas as pd

    examples = _examples(request)
    return pd.DataFrame(examples).to_csv(index_label="id").encode() if examples else None


def _for_powershell(word: str) -> str:
    """PowerShell takes typographic apostrophes for quotes too."""
    if re.fullmatch(r"[a-zA-Z-]+|[0-9]+", word):
        return word
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def _interests(request: Request) -> list[str]:
    return [format_interest(each) for each in request.by if each.kind != "examples"]


def _examples(request: Request) -> dict[str, dict[str, str]]:
    return {
        "cluster" if each.name == SINGLE else f"cluster_{each.name}": each.examples
        for each in request.by
        if each.examples
    }


def _settings(request: Request) -> dict[str, Any]:
    return request.model_dump(exclude={"by"}, exclude_defaults=True) | {"seed": request.seed}


def _keywords(arguments: dict[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in arguments.items())
