"""A presentation, slide by slide. A slide's number is its page."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from summkit.documents.formats.building import Builder
from summkit.documents.formats.superscripts import raised
from summkit.documents.package import open_package
from summkit.text.document import HEADINGS, Document, Place, Role

_PLACEHOLDERS: dict[Any, Role] = {
    **dict.fromkeys((PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.SUBTITLE), "title"),
    **dict.fromkeys((PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.VERTICAL_TITLE), "heading"),
    **dict.fromkeys((PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.SLIDE_NUMBER), "boilerplate"),
}
_ROW = 12700 * 24
"""Shapes whose tops lie within 24 points are read from the left."""
_SUBTITLE_WORDS = 14


def read(path: Path, with_notes: bool) -> Document:
    """Read what the audience sees. Speaker notes and hidden slides are often private, so they must be asked for."""
    builder = Builder(path)
    for number, slide in enumerate(pptx.Presentation(open_package(path)).slides, start=1):
        if slide.element.get("show") in ("0", "false") and not with_notes:
            continue
        for role, text in sorted(_blocks(slide.shapes), key=lambda block: block[0] not in HEADINGS):
            builder.add(role, text, Place(number))
        if with_notes and slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            for text in _paragraphs(slide.notes_slide.notes_placeholder.element):
                builder.add("body", text, Place(number))
    return builder.finish()


def _blocks(shapes: Iterable[Any]) -> Iterator[tuple[Role, str]]:
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // _ROW, shape.left or 0)):
        if (about := shape.element.find(f"*/{qn('p:cNvPr')}")) is not None and about.get("hidden") in ("1", "true"):
            continue
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes)
            continue
        role = _PLACEHOLDERS.get(shape.placeholder_format.type) if shape.is_placeholder else None
        role = "table" if getattr(shape, "has_table", False) else role or "item"
        for text in _paragraphs(shape.element):
            yield "item" if role == "title" and len(text.split()) > _SUBTITLE_WORDS else role, text


def _paragraphs(element: Any) -> Iterator[str]:
    for paragraph in element.iter(qn("a:p")):
        yield " ".join("".join(map(_text, paragraph)).split())


def _text(run: Any) -> str:
    if run.tag == qn("a:br"):
        return " "
    text, look = run.findtext(qn("a:t")) or "", run.find(qn("a:rPr"))
    if look is None:
        return text
    if look.get("strike", "noStrike") != "noStrike":
        return ""
    return raised(text) if look.get("baseline", "0")[0] not in "0-" else text
