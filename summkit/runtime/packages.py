"""Saying what to install when a package is missing."""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from summkit.runtime.errors import SummkitError

# What an install may lack, by the extra that brings it. `full` is what the small install leaves out.
EXTRAS = {
    "full": "datasets gensim huggingface-hub matplotlib optuna pyarrow ray safetensors sentencepiece "
    "spacy tensorboard tokenizers torch transformers",
    "documents": "beautifulsoup4 lxml nbformat pillow pylatexenc pypdfium2 trafilatura",
    "chat": "openai",
    "meaning": "onnx onnxruntime huggingface-hub safetensors tokenizers",
    "lora": "peft",
    "mlflow": "mlflow-skinny alembic sqlalchemy",
    "wandb": "wandb",
    "serve": "fastapi python-multipart uvicorn",
    "quickstart": "aclsum",
}
# Any other module has its package's name.
_PACKAGE_OF = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "mlflow": "mlflow-skinny",
    "starlette": "fastapi",
}


class MissingPackageError(SummkitError):
    """The work needs a package that isn't installed. The message has the command that installs it."""


@contextmanager
def naming_missing_packages(subject: str = "This") -> Iterator[None]:
    """Turn the failed import of one of summkit's packages into a `MissingPackageError`.

    It is a decorator too, as `@naming_missing_packages()`, though not of a generator, whose body runs later.
    """
    try:
        yield
    except MissingPackageError:
        raise
    except (ModuleNotFoundError, SummkitError) as error:
        # Code that reports any failure in its own words, as the loading of plugins does, leaves it as the cause.
        cause = error.__cause__ if isinstance(error, SummkitError) else error
        module = (cause.name or "").partition(".")[0] if isinstance(cause, ModuleNotFoundError) else ""
        if not _extra_of(module) or sys.modules.get(module):  # A package that lacks only a part is installed.
            raise
        raise MissingPackageError(_advice(subject, module)) from error


def require_packages(*modules: str, subject: str = "This", alone: bool = False) -> None:
    """Check that the modules are installed, without importing them, before work that would need them only later.

    With `alone`, the work needs no other package of the same extra, so the command installs only the one.
    """
    for module in modules:
        if not is_installed(module):
            raise MissingPackageError(_advice(subject, module, alone))


def is_installed(module: str) -> bool:
    return bool(sys.modules.get(module) or importlib.util.find_spec(module))


def _package_of(module: str) -> str:
    return _PACKAGE_OF.get(module, module.replace("_", "-"))


def _extra_of(module: str) -> str | None:
    return next((extra for extra, names in EXTRAS.items() if _package_of(module) in names.split()), None)


def _advice(subject: str, module: str, alone: bool = False) -> str:
    """Say how to install the module, with a command that names the packages themselves.

    summkit is on no index, so its own name could fetch a stranger's package, and the folder, wheel or URL that it
    came from may be gone or need a password.
    """
    package, extra = _package_of(module), _extra_of(module)
    declared, installer = _installed()

    def run(names: str) -> str:
        return "run:\n  " + _line([*_pip(installer), *(declared.get(name, name) for name in names.split())])

    needs = f"{subject} needs the package {package}"
    if alone or not extra:
        return f"{needs}. To add it, {run(package)}"
    if extra != "full":
        return f"{needs}, which comes with the extra summkit[{extra}]. To add that, {run(EXTRAS[extra])}"
    advice = f"{needs}, which comes with the full install. To add that, {run(EXTRAS[extra])}"
    if sys.platform == "linux" and not is_installed("torch"):
        cpu_only = run("--no-deps --index-url https://download.pytorch.org/whl/cpu torch")
        advice += f"\nThat brings gigabytes of CUDA. If you have no GPU, first {cpu_only}"
    return advice


def _installed() -> tuple[dict[str, str], str]:
    """Return each package's requirement, with its bound, and the tool that installed summkit."""
    from importlib.metadata import distributions

    found = next((each for name in ("summkit", "summkit-small") for each in distributions(name=name)), None)
    if not found:  # A checkout on PYTHONPATH.
        return {"ray": "ray[data,train,tune]"}, "pip"
    requirements = (line.partition(";")[0].strip() for line in found.requires or ())
    declared = {re.split(r"[^\w.-]", each)[0]: each for each in requirements}
    return declared, (found.read_text("INSTALLER") or "pip").strip()


def _pip(installer: str) -> list[str]:
    """Return a command that installs into this environment, which need not be the active one."""
    if installer == "uv":  # Its environments have no pip.
        return ["uv", "pip", "install", "--python", sys.executable]
    on_path = shutil.which("pip")
    if on_path and Path(on_path).parent == Path(sys.executable).parent:
        return ["pip", "install"]
    return [sys.executable, "-m", "pip", "install"]


def _line(command: list[str]) -> str:
    if os.name != "nt":
        return shlex.join(command)
    return " ".join(word if re.fullmatch(r"[\w.:\\-]+", word) else f'"{word}"' for word in command)
