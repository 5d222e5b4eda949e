"""The commands that only list things."""

from datetime import datetime

from clustering_core.cli.terminal import say, show_table
from clustering_core.encoding.models import ENCODERS
from clustering_core.interests.catalogue import CATALOGUE
from clustering_core.request import Depth
from clustering_core.workspace.store import Store


def show_runs() -> None:
    """The workspace's runs, newest first."""
    store = Store()
    rows = [
        (
            run.id,
            run.name,
            store.collections.get(run.collection).name,
            f"{datetime.fromtimestamp(run.created):%Y-%m-%d %H:%M}",
            run.state,
            run.error or (run.status.stage if run.active else f"{run.seconds:,.1f} s"),
        )
        for run in store.runs.all()
    ]
    if rows:
        show_table(("Id", "Name", "Collection", "Started", "State", "Detail"), rows)
    else:
        say("There are no runs yet. Try: regroup cluster demo:wine")


def show_interests() -> None:
    """The catalogue."""
    rows = [(name, entry.kind, entry.summary) for name, entry in CATALOGUE.items()]
    show_table(("Interest", "Data", "Groups by"), rows)


def show_encoders() -> None:
    """Every encoder that can be chosen, with its model."""
    rows = [
        (name, kind, network.model.name, network.model.megabytes)
        for kind, networks in ENCODERS.items()
        for name, network in networks.items()
    ]
    show_table(("Encoder", "Data", "Model", "MB"), rows)


def show_methods() -> None:
    """Every method, with the kinds of data that it takes."""
    from clustering_core.methods.registry import METHODS

    show_table(
        ("Method", "Data", "Depths", "What it does"),
        [
            (name, ", ".join(method.kinds), ", ".join(method.depths), method.description)
            for name, method in METHODS.items()
        ],
    )


def show_settings(name: str, depth: Depth) -> None:
    """What `--set` can change for one method."""
    from clustering_core.methods.registry import METHODS, check_method

    kind = next(iter(METHODS[name].kinds)) if name in METHODS else "table"
    check_method(name, kind, depth, {})
    rows = [
        (setting.name, str(setting.default), setting.description)
        for setting in METHODS[name].options(depth)
    ]
    if rows:
        show_table(("Setting", "Default", "Meaning"), rows)
    else:
        say(f"The method {name} has no settings.")
