"""Finding the document, the summary and the id among a table's columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from summkit.documents.example import Example
from summkit.documents.tables.lists import listed_texts
from summkit.runtime.errors import SummkitError
from summkit.text import Request
from summkit.text.document import Document, Text, as_document, check_size
from summkit.text.tokens import has_words

Role = Literal["document", "summary", "prediction", "id", "focus"]
Records = Iterator[tuple[str, Any]]
"""Each record with its place in the file, for messages. One that can't be read is a `SummkitError`."""

_DOCUMENT_NAMES = (
    "article articletext body content description dialogue doc documents fulltext input report source src story text"
)
_SUMMARY_NAMES = "abstract abstracttext highlights output reference references summaries target tgt tldr"
_NO_SUMMARIES = " In training, --teacher MODEL can write the summaries."
_NO_LIST = 'Its sources are one text, and no list such as ["first text", "second text"].'
_NO_FOCUS = "Its focus is empty, so this is a general summary. Fill in a subject or a question."

# For each role, groups of column names. The first group that matches must match exactly one column.
_NAMES: dict[Role, list[str]] = {
    "document": ["document", _DOCUMENT_NAMES],
    "summary": ["summary", _SUMMARY_NAMES],
    "prediction": [
        "prediction predictions predicted hypothesis generated generatedsummary summarytext",
        "summary",
        "abstract highlights output summaries tldr",
    ],
    "id": ["id", "articleid docid documentid paperid publicationnumber"],
    "focus": ["query"],
}


def row_label(number: int) -> str:
    """Name a row whose id is blank."""
    return f"row {number}"


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


@dataclass(frozen=True)
class Fields:
    """The columns that the user named, and the roles that must be found."""

    document: str | None = None
    summary: str | None = None
    id: str | None = None
    prediction: str | None = None
    focus: str | None = None
    required: tuple[Role, ...] = ("document", "summary")
    optional: tuple[Role, ...] = ("id",)
    last_resort: Mapping[Role, str] = field(default_factory=dict)
    """Names to try for a role when none of its usual ones is there."""
    holds_sources: bool = False
    """Whether each cell of the document's column is a list of documents."""

    @classmethod
    def of_examples(
        cls,
        document_field: str | None = None,
        summary_field: str | None = None,
        id_field: str | None = None,
        focus_field: str | None = None,
        sources_field: str | None = None,
    ) -> "Fields":
        """For rows with references."""
        fields = cls(document_field, summary_field, id_field, focus=focus_field, optional=("id", "focus"))
        return fields.with_sources(sources_field)

    def with_sources(self, column: str | None) -> "Fields":
        """--sources-field, which takes the place of --document-field."""
        if column is None:
            return self
        if self.document is not None:
            raise SummkitError("Give only one of --document-field and --sources-field.")
        if not column.strip():
            raise SummkitError("--sources-field is empty. Name the column that has each row's list of documents.")
        return replace(self, document=column, holds_sources=True)

    @property
    def names(self) -> list[str | None]:
        """For a reader's fingerprint. Format 1 stored its digest, so a later role counts only where it is named."""
        first = ("document", "summary", "id")
        later = {role: getattr(self, role) for role in _NAMES if role not in first}
        named = [f"{role}={name}" for role, name in later.items() if name] + ["sources"] * self.holds_sources
        return [*(getattr(self, role) for role in first), *named]

    def sparing_summaries(self) -> "Fields":
        return replace(self, required=("document",), optional=("summary", *self.optional))

    def candidates(self, role: Role, columns: Iterable[str]) -> list[str]:
        names = list(columns)
        chosen = getattr(self, role)
        if chosen is not None and chosen in names:
            return [name for name in names if name == chosen]
        for group in [_plain(chosen)] if chosen else [*_NAMES[role], _plain(self.last_resort.get(role, ""))]:
            if found := [name for name in names if _plain(name) in group.split()]:
                return found
        return []

    def match(self, columns: Sequence[str], where: str) -> dict[Role, str]:
        """The column for each required role, and for each optional one that is there."""
        found: dict[Role, str] = {}
        roles: tuple[Role, ...] = (*self.required, *self.optional)
        named = {name for role in roles if getattr(self, role) for name in self.candidates(role, columns)}
        for role in roles:
            chosen = getattr(self, role)
            names = [name for name in self.candidates(role, columns) if chosen or name not in named]
            if len(names) == 1:
                found[role] = names[0]
            elif chosen or role in self.required or (names and role in ("id", "summary")):
                if names:
                    problem = f"the {role} could be {' or '.join(map(repr, names))}"
                else:
                    problem = f"there is no column '{chosen}'" if chosen else f"no column looks like the {role}"
                listed = ", ".join(repr(name[:40]) for name in columns[:30])
                hint = _NO_SUMMARIES * (role == "summary" and not (names or chosen) and "document" in self.required)
                flag = "sources" if role == "document" and self.holds_sources else role
                raise SummkitError(f"{where}: {problem}. The columns are {listed}. Choose with --{flag}-field.{hint}")
        return found


@dataclass(frozen=True)
class Row:
    """A table's row, its values keyed by role."""

    where: str
    number: int
    values: Mapping[Role, Any]
    columns: Mapping[Role, str]
    holds_sources: bool = False
    among_ids: bool = False
    """Whether the table has ids, so that this row's number could be another's id."""

    @property
    def name(self) -> str | int:
        """Its id, or else what stands for one."""
        if self.id is not None:
            return self.id
        return row_label(self.number) if self.among_ids else str(self.number)

    @property
    def id(self) -> str | int | None:
        value = self.values.get("id")
        if isinstance(value, int) or value is None:
            return value
        return str(value).strip().encode(errors="backslashreplace").decode() or None

    def text(self, role: Role) -> Text:
        return self._checked(self.values.get(role), role)

    def _set(self) -> Example:
        texts = listed_texts(value := self.values.get("document"))
        if not all(isinstance(each, str | list | Document | None) for each in texts):
            raise SummkitError(
                f"{self.where}: the sources must be a list of texts, not {str(value)[:60]}. "
                "If that is the wrong column, choose another with --sources-field."
            )
        checked = [self._checked(each, "document") for each in texts]
        try:
            return replace(Example.of_sources(self.name, checked), warnings=(_NO_LIST,) * (checked == [value]))
        except SummkitError as error:
            raise SummkitError(f"{self.where}: {error}") from None

    def _checked(self, value: Any, role: Role) -> Text:
        if value is None:
            return ""
        if isinstance(value, Document):
            return value if role == "document" else value.text
        parts = value if isinstance(value, list) else [value]
        if not all(isinstance(part, str) for part in parts):
            raise SummkitError(
                f"{self.where}: the {role} must be text or a list of texts, not {str(value)[:60]}. "
                f"If that is the wrong column, choose another with --{role}-field."
            )
        try:
            for part in parts:
                part.encode()
        except UnicodeError as error:
            raise SummkitError(f"{self.where}: the {role} holds half of a Unicode character ({error}).") from None
        return value

    def example(self, named_focus: bool = False) -> Example:
        """A `query` column that the user did not name may be for something else, so nothing in it is an error."""
        summary = self.text("summary")
        references = (summary,) if isinstance(summary, str) else tuple(summary)  # type: ignore[arg-type]
        if self.holds_sources:
            example = replace(self._set(), references=references)
        else:
            check_size(document := self.text("document"), f"{self.where}: the document")
            example = Example(self.name, document, references)
        if "focus" not in self.values:
            return example
        try:
            request = self._request()
        except SummkitError:
            if named_focus:
                raise
            return example
        return replace(
            example, request=request, warnings=example.warnings + (_NO_FOCUS,) * (named_focus and not request)
        )

    def _request(self) -> Request:
        value = self.values["focus"]
        focus = str(value) if type(value) is int else as_document(self.text("focus")).text
        try:
            return Request(focus if has_words(focus) else None)
        except SummkitError as error:
            raise SummkitError(f"{self.where}: {error}") from None
