"""The command line. It mirrors `Atlas`, and defers heavy imports until a command runs."""

import gc
import io
import os
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from ontoatlas.cli import commands
from ontoatlas.cli.output import print_message
from ontoatlas.model.errors import AtlasError
from ontoatlas.pipeline.interpreter import hide_pandas
from ontoatlas.version import __version__

_SIGPIPE_EXIT_STATUS = 141
# The order of command modules in `--help`. Those that are not listed follow.
_MODULE_ORDER = (
    *("build", "patterns", "templates", "new_term", "regularities", "deviations"),
    *("check", "diff", "reason"),
    *("components", "topics", "alignment", "text_mapping", "decisions", "navigation", "query"),
    *("loading", "export", "serve"),
)

app = typer.Typer(
    name="ontoatlas",
    no_args_is_help=True,
    # Importing rich for formatted help would take longer than the rest of `--help`.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for name in dict.fromkeys([*_MODULE_ORDER, *(m.name for m in iter_modules(commands.__path__))]):
    app.add_typer(import_module(f"{commands.__name__}.{name}").commands)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"ontoatlas {__version__}")
        raise typer.Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find out how ontologies and linked-data schemas are built.

    Start with: ontoatlas build FILE...
    """


def _configure_streams() -> None:
    """Write UTF-8 to files and pipes; on a terminal, escape what its encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def main() -> None:
    _configure_streams()
    hide_pandas()
    try:
        _run_app()
    except AtlasError as error:
        print_message(f"error: {error}")
        sys.exit(2)
    except BrokenPipeError:
        # The pipe's reader, such as `head`, has exited; Python's final flush would raise again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_SIGPIPE_EXIT_STATUS)
    finally:
        # Skips the garbage collection at exit, which takes a tenth of a short command's time.
        gc.freeze()


def _run_app() -> None:
    try:
        app(prog_name="ontoatlas")
    except SystemExit as system_exit:
        # Typer exits with status 1 on a broken pipe, but status 1 is reserved for findings.
        if isinstance(system_exit.__context__, BrokenPipeError):
            raise system_exit.__context__ from None
        sys.stdout.flush()
        raise
