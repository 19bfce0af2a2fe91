"""The fields of requests and replies, which OpenAPI shows."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from summkit.summarizer.overview.result import Extent, Section
from summkit.summarizer.summary import Sentence, Usage
from summkit.text import Span


class JsonFields(BaseModel):
    """One of `document` and `documents`, and at most one of `sentences`, `words` and `ratio`."""

    model_config = ConfigDict(extra="forbid", title="Fields")

    document: str | None = Field(None, description="The text. It is never taken for a path or a URL.")
    documents: list[str] | None = Field(None, description="Several texts, for one digest of them all.")
    sentences: int | None = Field(None, ge=1, lt=10**9, description="This many sentences; for an abstract, at most.")
    words: int | None = Field(None, ge=1, lt=10**9, description="At most this many words, in whole sentences.")
    ratio: float | None = Field(None, gt=0, le=1, description="At most this share of the document's words.")
    focus: str | None = Field(None, description="A question or a subject for the summary to be about.")
    topic: int | None = Field(None, description="Steer to this topic, as /models numbers them from 0.")
    overview: bool | None = Field(None, description="Add the title, key phrases and a line for each section.")
    language: str | None = Field(None, max_length=100, description="A code such as de. By default it is found.")
    verify: bool | None = Field(False, description="Give each sentence its support, from 0 to 1.")
    model: str | None = Field(None, description="One of those that /models lists. By default the first.")


class FormFields(JsonFields):
    model_config = ConfigDict(title="FormFields")

    encoding: str = Field("utf-8", description="That of the documents, if they are text.")


class SummaryRow(BaseModel):
    """As `summkit summarize --format jsonl` writes it. A field that does not apply is left out."""

    model_config = ConfigDict(extra="forbid")

    id: str | int = Field(description="The file's name, or else `document` or `digest`.")
    summary: str = Field(description="One sentence a line.")
    sentences: list[Sentence]
    warnings: list[str]
    focus: str | None = None
    answered: bool | None = Field(None, description="With a focus. If false, the document doesn't answer it.")
    ranked_by: str | None = Field(None, description='With a focus: by "words", or by "meaning and words".')
    topic: int | None = None
    topic_words: list[str] | None = None
    language: str | None = None
    sources: list[str | int] | None = Field(None, description="The names of the files in a digest.")
    usage: Usage | None = None
    title: str | None = Field(None, description="In an overview, as are the fields below. Null if there is none.")
    title_span: Span | None = Field(None, description="Its start and end, if it stands in the text.")
    extent: Extent | None = None
    key_phrases: list[str] | None = None
    key_phrase_spans: list[Span] | None = Field(None, description="For each key phrase, a place that has it.")
    sections: list[Section] | None = None


class ServedModel(BaseModel):
    name: str
    honours: list[str] = Field(description="Of focus, sources (several documents) and topic, those that it follows.")
    topics: list[list[str]] = Field(description="The top words of each topic that it can be steered to.")


class Problem(BaseModel):
    detail: str = Field(description="The cause.")


def request_body() -> dict[str, Any]:
    """Describe both kinds of body. FastAPI describes only one that it parses itself: JSON or a form, but not both."""
    form, file = FormFields.model_json_schema(), {"type": "string", "format": "binary"}
    form["properties"]["document"] = file | {"description": "A file, whose name tells its format."}
    form["properties"]["documents"] = {"type": "array", "items": file, "description": "Files, for one digest."}
    content = {"application/json": {"schema": JsonFields.model_json_schema()}, "multipart/form-data": {"schema": form}}
    return {"requestBody": {"required": True, "content": content}}
