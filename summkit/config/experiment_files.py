"""Finding and evaluating experiment files."""

import json
import re
from pathlib import Path
from typing import Any

from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.files import parse_json

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the experiments inside the package; a checkout keeps them beside it.
BUNDLED = _PACKAGE / "experiments" if (_PACKAGE / "experiments").is_dir() else _PACKAGE.parent / "experiments"

_KEYWORDS = "assert|else|error|false|for|function|if|import|importbin|importstr|in|local|null|self|super|then|true"
_BARE_KEY = re.compile(rf"(?!(?:{_KEYWORDS})$)[A-Za-z_][A-Za-z0-9_]*")


def bundled_experiments() -> dict[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*.jsonnet"))}


def find_experiment(experiment: str | Path) -> Path:
    """Return the file that `experiment` names: a path, or a bundled experiment's name."""
    path = Path(experiment).expanduser()
    if path.is_file():
        return path
    bundled = bundled_experiments()
    name = path.name.removesuffix(".jsonnet")
    if name in bundled and path.parent in (Path(), Path("experiments")):
        return bundled[name]
    raise SummkitError(f"'{experiment}' is neither a file nor a bundled experiment. {suggest(name, bundled)}")


def read_experiment(path: Path) -> dict[str, Any]:
    """Evaluate a Jsonnet file, which may import the bundled ones. Plain JSON needs no Jsonnet."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix.lower() != ".json":
            import _jsonnet  # noqa: PLC2701 (the package's public name)

            text = _jsonnet.evaluate_snippet(str(path), text, jpathdir=[str(BUNDLED)])
        config = parse_json(text)
    except UnicodeError as error:
        raise SummkitError(f"{path} is not UTF-8 text ({error}). Save it as UTF-8.") from error
    except (RuntimeError, ValueError) as error:
        raise SummkitError(f"{path} can't be read as an experiment: {str(error).strip()}") from error
    if not isinstance(config, dict):
        raise SummkitError(f"{path} must hold an object with the keys data, model and stages.")
    return config


def describe_experiment(path: Path) -> str:
    """Return the comment on an experiment's first line."""
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("//").strip()


def to_jsonnet(value: Any, indent: str = "") -> str:
    """Write JSON as people write Jsonnet, with bare keys, trailing commas and lists on one line."""
    if not (isinstance(value, dict) and value):
        return json.dumps(value)
    lines = (
        f"{indent}  {key if _BARE_KEY.fullmatch(key) else json.dumps(key)}: {to_jsonnet(item, indent + '  ')},\n"
        for key, item in value.items()
    )
    return f"{{\n{''.join(lines)}{indent}}}"
