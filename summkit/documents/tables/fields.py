"""Finding the document, the summary and the id among a table's columns, and making a row into an `Example`."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from summkit.documents.example import Example
from summkit.documents.tables.column_names import USUAL_NAMES, Role, describes, plain
from summkit.runtime.errors import SummkitError, is_client, option
from summkit.text import Request
from summkit.text.document import Document, Text, as_document, check_size
from summkit.text.tokens import has_words

Records = Iterator[tuple[str, Any]]
"""Each record with its place in the file, for messages. One that can't be read is a `SummkitError`."""

_NO_LIST = 'Its sources are one text, and no list such as ["first text", "second text"].'
_NO_FOCUS = "Its focus is empty, so this is a general summary. Fill in a subject or a question."
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_STRING.pattern})[,\s]*+)++\]")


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
    preferred: Mapping[Role, str] = field(default_factory=dict)
    """Names to try before the usual ones: the columns that the model was trained on."""
    loose: tuple[Role, ...] = ()
    """The roles that a descriptive name, such as "Call Summary", can have too."""
    keeps_all: bool = False
    """Whether records must have every column, even in a format that could skip those without a role."""

    @classmethod
    def of_examples(
        cls,
        document_field: str | None = None,
        summary_field: str | None = None,
        id_field: str | None = None,
        focus_field: str | None = None,
        sources_field: str | None = None,
    ) -> "Fields":
        """Describe rows that have references. A column of sources takes the place of the document's."""
        fields = cls(document_field, summary_field, id_field, focus=focus_field, optional=("id", "focus"))
        if sources_field is None:
            return fields
        if document_field is not None:
            raise SummkitError(f"Give only one of {option('document_field')} and {option('sources_field')}.")
        if not sources_field.strip():
            raise SummkitError(
                f"{option('sources_field')} is empty. Name the column that has each row's list of documents."
            )
        return replace(fields, document=sources_field, holds_sources=True)

    @property
    def names(self) -> list[str | None]:
        """The names for a reader's fingerprint. Old runs store its digest, so a newer role counts only if named."""
        newer = [role for role in USUAL_NAMES if role not in ("document", "summary", "id") and getattr(self, role)]
        named = [f"{role}={getattr(self, role)}" for role in newer] + ["sources"] * self.holds_sources
        return [self.document, self.summary, self.id, *named]

    def sparing_summaries(self) -> "Fields":
        """Make the summary's column optional."""
        return replace(self, required=("document",), optional=("summary", *self.optional))

    def preferring(self, columns: Mapping[Role, str]) -> "Fields":
        """Look first for the columns that a model was trained on."""
        return replace(self, preferred=columns)

    def to_remember(self, columns: Mapping[Role, str]) -> dict[str, str]:
        """Return an archive's columns. A focus must be asked for, and sources would be read as one document."""
        left_out = ("focus", "document") if self.holds_sources else ("focus",)
        return {role: name for role, name in columns.items() if role not in left_out}

    @property
    def roles(self) -> tuple[Role, ...]:
        return (*self.required, *self.optional)

    def suited_to(self, columns: Sequence[str]) -> "Fields":
        """Let descriptive names count, but only if the usual ones are not enough, since stored runs hash their rows.

        The id goes with the document, so that a table has the same ids for commands that need no summaries.
        """
        usual = replace(self, preferred={})
        lacking = {role for role in self.roles if not (getattr(self, role) or usual.available(role, columns))}
        if lacking.isdisjoint(self.required):
            return self
        return replace(self, loose=tuple(role for role in self.roles if role != "id" or "document" in lacking))

    def candidates(self, role: Role, columns: Iterable[str]) -> list[str]:
        """Return the columns that could have the role."""
        names, chosen = list(columns), getattr(self, role)
        if chosen in names:
            return [name for name in names if name == chosen]
        usual = USUAL_NAMES[role]
        groups = [plain(self.preferred.get(role, "")), *usual, plain(self.last_resort.get(role, ""))]
        for group in [plain(chosen)] if chosen else groups:
            is_open = role in self.loose and group == usual[-1]
            if found := [name for name in names if plain(name) in group.split() or (is_open and describes(name, role))]:
                return found
        return []

    def available(self, role: Role, columns: Sequence[str]) -> list[str]:
        """Return the role's candidates, without those that were named or are remembered for another."""
        if getattr(self, role):
            return self.candidates(role, columns)
        others = [other for other in self.roles if other != role]
        taken = {name for other in others if getattr(self, other) for name in self.candidates(other, columns)}
        taken |= {self.preferred.get(other, "") for other in others if not getattr(self, other)}
        return [name for name in self.candidates(role, columns) if name not in taken]

    def match(self, columns: Sequence[str], where: str) -> dict[Role, str]:
        """Return the column for each required role, and for each optional one that is there. Errors come as one."""
        found: dict[Role, str] = {}
        problems: dict[Role, str] = {}
        suited, teacher = self.suited_to(columns), ""
        for role in self.roles:
            chosen, names = getattr(self, role), suited.available(role, columns)
            if role == "summary" and role in suited.loose and not (chosen or self.preferred.get(role) in names):
                # Beside "Agent Summary", a column "summary" may be the one that summarize has added.
                names = list(dict.fromkeys([*names, *(name for name in columns if describes(name, role))]))
            if len(names) == 1:
                found[role] = names[0]
            elif names and (chosen or role in (*self.required, "id", "summary")):
                problems[role] = f"the {role} could be {' or '.join(map(repr, names))}"
            elif chosen:
                problems[role] = f"there is no column '{chosen}'"
            elif role in self.required:
                problems[role] = f"no column looks like the {role}"
                if role == "summary" and "document" in self.required:
                    teacher = f" In training, {option('teacher', 'MODEL')} can write the summaries."
        if problems:
            listed = ", ".join(repr(name[:40]) for name in columns[:30])
            fix = f"{self.way_to_choose(*problems).capitalize()}.{teacher}"
            raise SummkitError(f"{where}: {', and '.join(problems.values())}. The columns are {listed}. {fix}")
        return found

    def way_to_choose(self, *roles: Role) -> str:
        """Say how the caller can tell which columns have the roles. A server's client has no option for that."""
        if is_client():
            named = " or ".join(map(repr, roles))
            return f"edit the file so that the right column, and no other, is named {named}"
        names = ("sources" if role == "document" and self.holds_sources else role for role in roles)
        return f"choose with {' and '.join(option(f'{name}_field') for name in names)}"


@dataclass(frozen=True)
class Row:
    """A table's row, its values keyed by role."""

    where: str
    number: int
    values: Mapping[Role, Any]
    columns: Mapping[Role, str]
    fields: Fields
    among_ids: bool
    """Whether the table has ids, so that this row's number could be another's id."""

    @property
    def id(self) -> str | int | None:
        value = self.values.get("id")
        if isinstance(value, int | None):
            return value
        return str(value).strip().encode(errors="backslashreplace").decode() or None

    @property
    def name(self) -> str | int:
        """Its id, or else what stands for one."""
        if self.id is not None:
            return self.id
        return row_label(self.number) if self.among_ids else str(self.number)

    def text(self, role: Role) -> Text:
        return self._checked(self.values.get(role), role)

    def example(self) -> Example:
        summary = self.text("summary")
        references = (summary,) if isinstance(summary, str) else tuple(summary)  # type: ignore[arg-type]
        if self.fields.holds_sources:
            example = replace(self._sources(), references=references)
        else:
            check_size(document := self.text("document"), f"{self.where}: the document")
            example = Example(self.name, document, references)
        if "focus" not in self.values:
            return example
        try:
            request = self._request()
        except SummkitError:
            if self.fields.focus:
                raise
            return example  # A `query` column that the user did not name may be for something else.
        is_blank = bool(self.fields.focus and not request)
        return replace(example, request=request, warnings=example.warnings + (_NO_FOCUS,) * is_blank)

    def _sources(self) -> Example:
        texts = _listed_texts(cell := self.values.get("document"))
        if not all(isinstance(each, str | list | Document | None) for each in texts):
            raise self._wrong_column("the sources must be a list of texts", cell, "document")
        texts = [self._checked(each, "document") for each in texts]
        try:
            return replace(Example.of_sources(self.name, texts), warnings=(_NO_LIST,) * (texts == [cell]))
        except SummkitError as error:
            raise SummkitError(f"{self.where}: {error}") from None

    def _request(self) -> Request:
        value = self.values["focus"]
        focus = str(value) if type(value) is int else as_document(self.text("focus")).text
        try:
            return Request(focus if has_words(focus) else None)
        except SummkitError as error:
            raise SummkitError(f"{self.where}: {error}") from None

    def _checked(self, value: Any, role: Role) -> Text:
        """Return a cell as text or a list of texts. Only a document keeps its structure."""
        if role == "document" and isinstance(value, Document):
            return value
        texts = value if isinstance(value, list) else ["" if value is None else value]
        if not all(isinstance(text, str | Document) for text in texts):
            raise self._wrong_column(f"the {role} must be text or a list of texts", value, role)
        try:
            for text in (texts := list(map(str, texts))):
                text.encode()
        except UnicodeError as error:
            raise SummkitError(f"{self.where}: the {role} holds half of a Unicode character ({error}).") from None
        return texts if isinstance(value, list) else texts[0]

    def _wrong_column(self, rule: str, value: Any, role: Role) -> SummkitError:
        fix = f"If that is the wrong column, {self.fields.way_to_choose(role)}."
        return SummkitError(f"{self.where}: {rule}, not {str(value)[:60]}. {fix}")


def row_label(number: int) -> str:
    """Name a row whose id is blank."""
    return f"row {number}"


def _listed_texts(cell: Any) -> list[Any]:
    """Read a list from a cell. In CSV it comes as JSON, as pandas prints it, or with the separator of Multi-News."""
    if not isinstance(cell, str):
        return [] if cell is None else cell if isinstance(cell, list) else [cell]
    if (text := cell.strip()).startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(text, strict=False)
        with suppress(ValueError, SyntaxError):
            if _PRINTED_LIST.fullmatch(text):  # NumPy prints no commas, so Python would join its texts into one.
                return list(map(ast.literal_eval, _STRING.findall(text)))
    return list(filter(str.strip, cell.split("|||||")))
