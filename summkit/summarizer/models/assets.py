"""What a model must learn or fetch before it can be built."""

import hashlib
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any

from summkit.data.corpus import Corpus
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import without_outside_files
from summkit.runtime.files import read_json
from summkit.summarizer.models.locations import ARCHIVE_FILE, locate_part, names_method
from summkit.text.languages.base import checked_language
from summkit.text.vocabulary import Vocabulary


@dataclass
class Assets:
    """Hands a model its vocabularies and files: an archive's where there are any, or else new ones.

    `corpus` is what the model is about to train on, and is None when it is loaded from the archive in `folder`.
    `vocabularies`, `files` and `parts` record what the model asked for, so that its archive can keep that.
    `given` has the values that the user set on loading it, which alone may name models outside it.
    """

    stored: Mapping[str, Sequence[str]] = field(default_factory=dict)
    corpus: Corpus | None = None
    folder: Path | None = None
    given: Container[str] = ()
    vocabularies: dict[str, list[str]] = field(default_factory=dict, init=False)
    files: dict[str, Any] = field(default_factory=dict, init=False)
    parts: dict[str, Path] = field(default_factory=dict, init=False)

    def vocabulary(self, name: str, fit: Callable[[Corpus], Sequence[str]]) -> Vocabulary:
        if name in self.stored:
            self.vocabularies[name] = list(self.stored[name])
        elif self.corpus:
            self.vocabularies[name] = list(fit(self.corpus))
        else:
            raise SummkitError(f"The archive has no '{name}' vocabulary, which this configuration needs.")
        return Vocabulary(self.vocabularies[name])

    def file(self, name: str, fetch: Callable[[], Any]) -> Any:
        """Return a JSON file of the archive, such as a tokenizer, or fetch it. Loading an archive never fetches."""
        folder = self.folder if self.corpus is None or self._has(name) else None
        content = read_json(folder / name) if folder else fetch()
        self.files[name] = without_outside_files(content) if folder and name.endswith("tokenizer.json") else content
        return self.files[name]

    def measured(self, name: str, measure: Callable[[Corpus], Any], optional: bool = False) -> Any:
        """Return a JSON value that each run takes from its own data, and that the archive keeps.

        An `optional` one is kept only if it is true, and is None for an archive without it.
        """
        if self.corpus:
            value = measure(self.corpus)
        elif self.folder and self._has(f"{name}.json"):
            value = read_json(self.folder / f"{name}.json")
        elif optional:
            return None
        else:
            raise SummkitError(f"The archive has no {name}.json, so '{name}' can't be 'auto'. Give it a number.")
        if value or not optional:
            self.files[f"{name}.json"] = value
        return value

    def language(self) -> str | None:
        """Return the code of the training data's language. An archive of format 1 has none."""
        code = self.measured("language", attrgetter("language"), optional=True)
        return checked_language(code) if code else None

    def part(self, name: str) -> str | Path:
        """Return a method's name, or the archive of a model that this one uses. This one's archive keeps a copy."""
        place = f"parts/{hashlib.sha256(name.encode()).hexdigest()[:12]}"
        is_renewed = self.corpus and Path(name).is_dir()  # A new run takes the model as it is now, if it is there.
        if self.folder and self._has(f"{place}/{ARCHIVE_FILE}") and not is_renewed:
            found: str | Path = self.folder / place
        elif self.folder and not self.corpus and name not in self.given and not names_method(name):
            raise SummkitError(f"{self.folder} is damaged: it uses the model '{name}', and has no archive of it.")
        else:
            found = locate_part(name)
        if isinstance(found, Path):
            self.parts[place] = found
        return found

    def _has(self, name: str) -> bool:
        return bool(self.folder and (self.folder / name).exists())
