"""Files and JSON. An interrupted write leaves the old file or the new one, never half of either."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

from summkit.runtime.errors import SummkitError

_DEEPEST = 200
_ESCAPES = {code: f"\\u{code:04x}" for code in [*range(0x7F, 0xA0), 0x2028, 0x2029]}


class UnusableJson(json.JSONDecodeError):
    """The JSON may be well formed, but is too deep or has too long a number."""


def default_cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SUMMKIT_CACHE") or home / "summkit").expanduser().absolute()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def owner_only(path: str, flags: int) -> int:
    """Create a file that only its owner can read. Pass this to `open` as its `opener`."""
    return os.open(path, flags, 0o600)


def is_open_as(path: Path, stream: IO[Any]) -> bool:
    """Tell whether the stream is that very file, as a shell's `<` and `>` make it."""
    try:
        return os.path.samestat(path.stat(), os.fstat(stream.fileno()))
    except (OSError, ValueError, AttributeError):
        return False


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(value, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def json_line(row: dict[str, Any]) -> str:
    """Format a row as a line of JSON, which escapes only what a terminal would obey or a reader would split at."""
    return json.dumps(row, ensure_ascii=False).translate(_ESCAPES) + "\n"


def parse_json(text: str, strict: bool = True) -> Any:
    """Parse untrusted JSON. Every fault is a `JSONDecodeError`, and so is a value too deep to print or copy."""
    too_deep = f"It nests more than {_DEEPEST} levels deep"
    try:
        value = json.loads(text, strict=strict)
    except RecursionError:
        raise UnusableJson(too_deep, text, 0) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise UnusableJson("A number in it has too many digits", text, 0) from None
    level = [value]
    for _ in range(_DEEPEST + 1):
        level = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        if not level:
            return value
        level = list(chain.from_iterable(level))
    raise UnusableJson(too_deep, text, 0)


def read_json(path: Path) -> Any:
    """Read a JSON file that summkit wrote."""
    try:
        return parse_json(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise SummkitError(f"{path} is missing or damaged: {error}") from error


def check_format_version(stored: Any, newest: int, what: str) -> None:
    """Refuse a stored format that this release can't know."""
    if not isinstance(stored, int) or stored < 1:
        raise SummkitError(f"{what} has no valid format_version (found {stored!r}).")
    if stored > newest:
        raise SummkitError(
            f"{what} has format version {stored}, and this summkit reads up to {newest}. Upgrade summkit."
        )


def digest(*values: Any) -> str:
    """Return a short hash of JSON values. Stored runs depend on it."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
