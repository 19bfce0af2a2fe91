"""The entry point, which turns a user's mistake into a message."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from summkit.cli.listing import list_components
from summkit.runtime.errors import CALLER_VARIABLE, SummkitError
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# Each command is the function of that name in the module of that name.
for name in "train tune study prepare summarize serve evaluate score compare rate topics report init cache".split():
    app.command()(getattr(import_module(f"summkit.cli.{name}"), name))
app.command("list")(list_components)


@app.callback(invoke_without_command=True)
def _top(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show an error's traceback. Works anywhere.")] = False,
) -> None:
    """Train, study and use text summarizers."""
    if version:
        print(f"summkit {__version__}")
        raise typer.Exit


_command = typer.main.get_command(app)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Importing torch makes many objects that live for good. The collector would go through them again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if not sys.stderr.isatty():  # transformers would write every frame of its bars into the log.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # As in files: the locale's encoding may lack a document's letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ[CALLER_VARIABLE] = "command"  # Messages then name options as flags, also in threads and child processes.
    try:
        with naming_missing_packages():
            _command([argument for argument in arguments if argument != "--debug"], prog_name="summkit")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        from summkit.runtime import console, plugins

        is_mistake = isinstance(error, SummkitError | OSError)
        if "--debug" in arguments or not (is_mistake or plugins.place_in_plugin(error)):
            raise
        console.error(str(error) if is_mistake else f"A plugin failed: {plugins.described(error)}. Try --debug.")
        sys.exit(1)
    finally:
        del os.environ[CALLER_VARIABLE]
