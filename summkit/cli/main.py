"""The entry point, which turns a user's mistake into a message."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from summkit.cli import (
    cache,
    compare,
    evaluate,
    init,
    listing,
    prepare,
    report,
    score,
    serve,
    study,
    summarize,
    topics,
    train,
    tune,
)
from summkit.runtime.errors import CALLER_VARIABLE, SummkitError
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.version import __version__

_OBJECTS_A_COLLECTION = 100_000

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(train.train)
app.command()(tune.tune)
app.command()(study.study)
app.command()(prepare.prepare)
app.command()(summarize.summarize)
app.command()(serve.serve)
app.command()(evaluate.evaluate)
app.command()(score.score)
app.command()(compare.compare)
app.command()(topics.topics)
app.command()(report.report)
app.command("list")(listing.list_components)
app.command()(init.init)
app.command()(cache.cache)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"summkit {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show an error's traceback. Works anywhere.")] = False,
) -> None:
    """Train, study and use text summarizers."""


@contextmanager
def _as_command() -> Iterator[None]:
    """Have messages name options as flags, in every thread and child process."""
    os.environ[CALLER_VARIABLE] = "command"
    try:
        yield
    finally:
        del os.environ[CALLER_VARIABLE]


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Importing torch makes many objects that live for good. The collector would go through them again and again.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    if not sys.stderr.isatty():  # transformers would write every frame of its bars into the log.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # As in files: the locale's encoding may lack a document's letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with naming_missing_packages(), _as_command():
            app([argument for argument in arguments if argument != "--debug"], prog_name="summkit")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (SummkitError, OSError) as error:
        if "--debug" in arguments:
            raise
        from summkit.runtime import console

        console.error(str(error))
        sys.exit(1)
