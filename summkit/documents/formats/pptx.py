"""Reading PowerPoint presentations."""

from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape
from pptx.util import Pt

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import raised
from summkit.documents.package import open_package
from summkit.text.document import HEADINGS, Place, Role

_PLACEHOLDERS: dict[Any, Role] = {
    **dict.fromkeys((PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.SUBTITLE), "title"),
    **dict.fromkeys((PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.VERTICAL_TITLE), "heading"),
    **dict.fromkeys((PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.SLIDE_NUMBER), "boilerplate"),
}


@FileFormat.register("pptx")
class Pptx(FileFormat):
    """Reads a presentation, with a page for each slide. Notes and hidden slides, often private, must be asked for."""

    suffixes = (".pptx",)

    def read(self, file: InputFile) -> Blocks:
        for number, slide in enumerate(pptx.Presentation(open_package(file.path)).slides, start=1):
            if slide.element.get("show") in ("0", "false") and not file.with_notes:
                continue
            for role, text in sorted(_blocks(slide.shapes), key=lambda block: block[0] not in HEADINGS):
                if role in HEADINGS:
                    self.title = self.title or text
                yield role, text, Place(number)
            if file.with_notes and slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
                yield from (("body", text, Place(number)) for text in _paragraphs(notes.element))


def _blocks(shapes: Iterable[Any]) -> Iterator[tuple[Role, str]]:
    """Read downwards, and from the left where the tops of shapes lie within 24 points."""
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // Pt(24), shape.left or 0)):
        if (about := shape.element.find(f"*/{qn('p:cNvPr')}")) is not None and about.get("hidden") in ("1", "true"):
            continue
        if isinstance(shape, GroupShape):
            yield from _blocks(shape.shapes)
            continue
        role = _PLACEHOLDERS.get(shape.placeholder_format.type) if shape.is_placeholder else None
        role = "table" if getattr(shape, "has_table", False) else role or "item"
        for text in _paragraphs(shape.element):
            yield "item" if role == "title" and len(text.split()) > 14 else role, text


def _paragraphs(element: Any) -> list[str]:
    return [" ".join("".join(map(_text, paragraph)).split()) for paragraph in element.iter(qn("a:p"))]


def _text(run: Any) -> str:
    if run.tag == qn("a:br"):
        return " "
    text, look = run.findtext(qn("a:t")) or "", run.find(qn("a:rPr"))
    if look is None:
        return text
    if look.get("strike", "noStrike") != "noStrike":
        return ""
    return raised(text) if look.get("baseline", "0")[0] not in "0-" else text
