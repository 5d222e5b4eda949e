"""The commands and their options. Each imports its work only when called, so --help is instant."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Context, Option

from clustering_core.cli import options as o
from clustering_core.errors import OUT_OF_MEMORY, InputError, is_out_of_memory

commands = typer.Typer(
    help="Group images, texts or a table the way that you mean.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"regroup {version('regroup-studio')}")
        raise typer.Exit


@commands.callback(invoke_without_command=True)
def _root(
    context: Context,
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


@commands.command()
def app(
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", show_default="8501 or the next free one")
    ] = None,
    host: Annotated[
        str, Option(metavar="H", help="Beyond loopback, visitors need the printed link's token.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the app in the browser.")] = True,
) -> None:
    """Open the app."""
    from clustering_core.server.serving import serve

    serve(host, port, browser)


@commands.command()
@o.taking(o.asking, o.roles, o.reading)
def cluster(
    data: o.Input,
    method: Annotated[str, Option(metavar="NAME", help="See `regroup methods`.")] = "auto",
    name: Annotated[str, Option(metavar="RUN", help="A name to find the run by.")] = "",
    out: o.OptionalOut = None,
    picture_names: Annotated[
        bool, Option("--picture-names", help="Name groups of pictures too, in some seconds more.")
    ] = False,
    **shared: Any,
) -> None:
    """Group a collection, and keep the run in the workspace."""
    from clustering_core.api.fitting import on_cluster, read_request
    from clustering_core.cli import work

    request = read_request(method=method, **o.request_options(shared))
    out = work.table_output(out, data, shared["examples"])
    with on_cluster(shared["ray"]):
        work.cluster(work.Input(data, o.reading_options(shared)), request, name, out, picture_names)


@commands.command()
@o.taking(o.reading)
def apply(run: o.RunName, data: o.Input, out: o.Out, **shared: Any) -> None:
    """Put new items into a run's corrected groups, and flag those that fit none."""
    from clustering_core.cli import work

    work.apply(run, work.Input(data, o.reading_options(shared)), out)


@commands.command()
def report(
    run: o.RunName,
    out: Annotated[Path, Option(metavar="FILE.html", help="The file to write.")],
    title: Annotated[str, Option(help="The heading.", show_default="the collection's name")] = "",
) -> None:
    """Write a run as one HTML file, with its map, that opens without a network."""
    from clustering_core.cli import work

    work.report(run, out, title)


@commands.command()
def runs() -> None:
    """List the workspace's runs, those of the app included."""
    from clustering_core.cli.listings import show_runs

    show_runs()


@commands.command()
def export(run: o.RunName, out: o.Out) -> None:
    """Write a run's table again, with the corrections that were made in the app."""
    from clustering_core.cli import work

    work.export(run, out)


@commands.command()
def resume(run: o.RunName, out: o.OptionalOut = None) -> None:
    """Take up a run that stopped short, from its cached features and checkpoints."""
    from clustering_core.cli import work

    work.resume(run, out)


@commands.command()
@o.taking(o.asking, o.roles, o.reading)
def compare(
    data: o.Input,
    method: Annotated[list[str], Option(metavar="NAME", help="A method to run. Repeatable.")],
    seeds: Annotated[int, Option(metavar="N", help="Runs of each, from --seed upwards.")] = 3,
    out: Annotated[Path | None, Option(metavar="FILE", help="Also write the table.")] = None,
    **shared: Any,
) -> None:
    """Run several methods and seeds, and show the mean, spread and time of each."""
    from clustering_core.cli import work

    out = work.table_output(out, data, shared["examples"])
    source = work.Input(data, o.reading_options(shared))
    work.compare(
        source, out, methods=method, seeds=seeds, ray=shared["ray"], **o.request_options(shared)
    )


@commands.command()
def interests() -> None:
    """List the built-in interests that --by takes."""
    from clustering_core.cli.listings import show_interests

    show_interests()


@commands.command()
def encoders() -> None:
    """List the pretrained networks that --encoder takes."""
    from clustering_core.cli.listings import show_encoders

    show_encoders()


@commands.command()
def methods(
    name: Annotated[str | None, typer.Argument(help="Show this method's settings.")] = None,
    depth: o.Depth = "quick",
) -> None:
    """List the methods, or the settings of one that --set can change."""
    from clustering_core.cli.listings import show_methods, show_settings

    if name:
        show_settings(name.lower(), depth)
    else:
        show_methods()


@commands.command()
def node(
    ip: Annotated[
        str, Option(metavar="ADDRESS", help="This machine, as the other nodes reach it.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, metavar="N", help="Of a new cluster.")] = 6379,
    join: Annotated[
        str | None, Option(metavar="ADDRESS", help="The first node, as in 10.0.0.1:6379.")
    ] = None,
    cpus: Annotated[
        int | None, Option(min=0, metavar="N", help="Cores to offer.", show_default="all")
    ] = None,
) -> None:
    """Start or join a Ray cluster for --ray, with no dashboard and no calls to the outside."""
    from clustering_core.distributed.node import serve_node

    serve_node(ip, port, join, cpus, typer.echo)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. A problem that the user can fix is one sentence and the exit status 2."""
    try:
        # Left to find them itself, Typer on Windows would expand the "$$" of price=$,$$ or a "*".
        typed = sys.argv[1:] if arguments is None else arguments
        return commands(typed, prog_name="regroup", standalone_mode=False) or 0
    except typer.TyperException as error:
        sentence = error.format_message()
    except (InputError, OSError) as error:
        sentence = str(error)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        sentence = OUT_OF_MEMORY
    from clustering_core.cli.terminal import printable

    sys.stderr.write(printable(sentence) + "\n")
    return 2
