"""Reading the text of shapes, charts and SmartArt, which Word and PowerPoint store alike."""

import re
from typing import Any

from summkit.documents.formats.base import NEW_ROW
from summkit.documents.formats.formatting import raised
from summkit.documents.formats.office.parts import RELATIONSHIP, Part, is_true, nearest
from summkit.documents.formats.office.symbols import as_drawn
from summkit.text.document import EQUATION, Role

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_CHARTS = (
    "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart",
    "{http://schemas.microsoft.com/office/drawing/2014/chartex}chart",
)
_MATH = "{http://schemas.microsoft.com/office/drawing/2010/main}m"
DRAWN = frozenset({f"{A}p", f"{A}tc", _DIAGRAM, *_CHARTS})
_PRIVATE = re.compile("[\uf020-\uf0ff]+")
_EQUATION_EDITOR = re.compile(r"Equation|DSEquations|MathType|\w+\.MathDocument")
_NO_TEXT = re.compile(r"PBrush|Paint\.|MSPhotoEd|Photoshop|MS_ClipArt|StaticDib|TCLayout")


def drawn_blocks(element: Any, part: Part, role: Role) -> list[tuple[Role, str]]:
    """Read an element whose tag is in `DRAWN`."""
    if element.tag == f"{A}p":
        return [(role, _text(element))]
    if element.tag == f"{A}tc":
        is_covered = is_true(element.get("hMerge")) or is_true(element.get("vMerge"))
        texts = [] if is_covered else paragraphs(element)
        return [NEW_ROW] * (element.getprevious() is None) + [("table", text) for text in texts]
    if element.tag == _DIAGRAM:
        data = part.linked(element.get(f"{RELATIONSHIP}dm"))
        return [("item", text) for text in paragraphs(data.xml)] if data else []
    return _chart(chart) if (chart := part.linked(element.get(f"{RELATIONSHIP}id"))) else []


def object_text(program: str | None, part: Part) -> str:
    """Return what stands in the text for an object that another program draws, and count it as unread."""
    if _EQUATION_EDITOR.match(program or ""):
        return EQUATION
    if not _NO_TEXT.match(program or ""):
        part.file.unread[f"an embedded {program[:40]} object" if program else "an embedded object"] += 1
    return ""


def paragraphs(element: Any) -> list[str]:
    return list(map(_text, element.iter(f"{A}p")))


def _chart(chart: Part) -> list[tuple[Role, str]]:
    """Read a chart's titles, text boxes and the names of its series and categories, but not its numbers."""
    boxes = chart.related("chartUserShapes")
    titles = [text for title in chart.xml.iter("{*}title") for text in paragraphs(title) or _values(title)]
    names = [text for each in chart.xml.iter("{*}tx", "{*}cat", "{*}strDim") for text in _values(each)]
    roles: dict[str, Role] = dict.fromkeys(titles + (paragraphs(boxes.xml) if boxes else []), "caption")
    return [(roles.get(text, "table"), text) for text in dict.fromkeys([*roles, *names])]


def _values(element: Any) -> list[str]:
    if (element.findtext(".//{*}formatCode") or "General") not in ("General", "0", "@"):
        return []  # A date is stored as a count of days.
    return [text for each in element.iter("{*}v", "{*}pt") if (text := (each.text or "").strip())]


def _text(paragraph: Any) -> str:
    return " ".join("".join(map(_run_text, nearest(paragraph, {f"{A}r", f"{A}fld", f"{A}br", _MATH}))).split())


def _run_text(run: Any) -> str:
    if run.tag in (f"{A}br", _MATH):
        return EQUATION if run.tag == _MATH else " "
    text, look = (run.findtext(f"{A}t") or "").replace("\xad", ""), run.find(f"{A}rPr")
    if look is None:
        return text
    if look.get("strike", "noStrike") != "noStrike":
        return ""
    fonts = {each.tag: each.get("typeface", "") for each in look}
    if f"{A}sym" in fonts:  # This font is for the private codes alone.
        text = _PRIVATE.sub(lambda found: as_drawn(found[0], fonts[f"{A}sym"]), text)
    text = as_drawn(text, fonts.get(f"{A}latin", ""))
    return raised(text) if look.get("baseline", "0")[0] not in "0-" else text
