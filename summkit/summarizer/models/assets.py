"""What a model must learn or fetch before it can be built."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

from summkit.data.corpus import Corpus
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.summarizer.models.locations import locate_part
from summkit.text.languages.base import checked_language
from summkit.text.vocabulary import Vocabulary


class Assets:
    """Hands a model its vocabularies and files: an archive's where there are any, or else new ones."""

    def __init__(
        self,
        stored: Mapping[str, Sequence[str]] | None = None,
        corpus: Corpus | None = None,
        folder: Path | None = None,
    ) -> None:
        self._stored = stored or {}
        self.corpus = corpus
        """What the model is about to train on. None when it is loaded from an archive."""
        self._folder = folder
        self.vocabularies: dict[str, list[str]] = {}
        """Those that the model asked for."""
        self.files: dict[str, Any] = {}
        """The same, for JSON files by name."""
        self.parts: dict[str, Path] = {}
        """The same, for other archives by their places in this one."""

    def vocabulary(self, name: str, fit: Callable[[Corpus], Sequence[str]]) -> Vocabulary:
        if name in self._stored:
            words = self._stored[name]
        elif self.corpus is not None:
            words = fit(self.corpus)
        else:
            raise SummkitError(f"The archive has no '{name}' vocabulary, which this configuration needs.")
        self.vocabularies[name] = list(words)
        return Vocabulary(words)

    def file(self, name: str, fetch: Callable[[], Any]) -> Any:
        """A JSON file of the archive, such as a tokenizer. Loading an archive never fetches."""
        if self._folder and (self.corpus is None or (self._folder / name).exists()):
            self.files[name] = read_json(self._folder / name)
        else:
            self.files[name] = fetch()
        return self.files[name]

    def measured(self, name: str, measure: Callable[[Corpus], Any]) -> Any:
        """A JSON value that each run takes from its own data, and that the archive keeps."""
        file = f"{name}.json"
        if self.corpus is not None:
            self.files[file] = measure(self.corpus)
        elif self._folder and (self._folder / file).exists():
            self.files[file] = read_json(self._folder / file)
        else:
            raise SummkitError(f"The archive has no {file}, so '{name}' can't be 'auto'. Give it a number.")
        return self.files[file]

    def flag(self, name: str, measure: Callable[[Corpus], bool]) -> bool:
        """As `measured`. Its file is there only if it is true."""
        file = f"{name}.json"
        found = measure(self.corpus) if self.corpus else bool(self._folder and (self._folder / file).exists())
        if found:
            self.files[file] = True
        return found

    def language(self) -> str | None:
        """The corpus's. An archive of the first release has none."""
        stored = self._folder and (self._folder / "language.json").exists()
        if not (self.corpus.language if self.corpus else stored):
            return None
        return checked_language(self.measured("language", attrgetter("language")))

    def part(self, name: str) -> str | Path:
        """A method's name, or the archive of a model that this one uses. This one's archive keeps a copy."""
        place = f"parts/{hashlib.sha256(name.encode()).hexdigest()[:12]}"
        copy = self._folder / place if self._folder else None
        # A new run takes the model as it is now, if it is still there.
        stored = copy and copy.is_dir() and not (self.corpus and Path(name).is_dir())
        found = copy if copy and stored else locate_part(name)
        if isinstance(found, Path):
            self.parts[place] = found
        return found
