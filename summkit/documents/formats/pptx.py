"""Reading PowerPoint presentations."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from typing import Any

from summkit.documents.formats.base import NEW_ROW, Blocks, FileFormat, Heading, InputFile
from summkit.documents.formats.docx import embedded_document
from summkit.documents.formats.office.drawings import DRAWN, A, drawn_blocks, object_text, paragraphs
from summkit.documents.formats.office.parts import RELATIONSHIP, OfficeFile, Part, is_true, nearest
from summkit.text.document import HEADINGS, Place, Role
from summkit.text.splitting.line_breaks import passages

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_SHAPES = {f"{_P}sp", f"{_P}grpSp", f"{_P}graphicFrame"}
_PLACEHOLDER = f"*/{_P}nvPr/{_P}ph"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("ctrTitle", "subTitle"), "title"),
    "title": "heading",
    **dict.fromkeys(("ftr", "dt", "sldNum"), "boilerplate"),
}
_CODE = re.compile(r"(?:\{|\(\);|\A\};?)\Z")
_TITLE_WORDS = 25
_ROW = 24 * 12700  # 24 points.
_Box = tuple[int, int, int, int]  # Left, top, width and height.


@FileFormat.register("pptx")
class Pptx(FileFormat):
    """Reads a presentation, with a page for each slide. Notes and hidden slides, often private, must be asked for."""

    suffixes = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm")
    is_slides = True

    def read(self, file: InputFile) -> Blocks:
        office = OfficeFile(file.path)
        self.stored_title = office.title()
        self.layouts: dict[str, dict[str, _Box]] = {}
        return office.reported(self._slides(office.root.main(), file.with_notes))

    def _slides(self, deck: Part, with_notes: bool) -> Blocks:
        if deck.xml.tag != f"{_P}presentation":
            raise ValueError("it holds no presentation")
        size = None if with_notes else deck.xml.find(f"{_P}sldSz")
        for number, entry in enumerate(deck.xml.iterfind(f"{_P}sldIdLst/{_P}sldId"), start=1):
            slide = deck.linked(entry.get(f"{RELATIONSHIP}id"))
            if not slide or not (with_notes or is_true(slide.xml.get("show", "1"))):
                continue
            slide.file.has_pictures |= slide.xml.find(f".//{A}blip") is not None
            is_still = slide.xml.find(f"{_P}timing//{_P}animMotion") is None  # Or a shape may move into view.
            layout = slide.related("slideLayout")
            opens_part = bool(layout and layout.xml.get("type") == "secHead")
            blocks = _blocks(slide.xml, slide, self._boxes(layout), size if is_still else None)
            own = _cover(list(blocks), slide.xml) if number == 1 else _headed(blocks, opens_part)
            yield from ((role, text, Place(number)) for role, text in own)
            if with_notes and (notes := slide.related("notesSlide")):
                bodies = (each for each in notes.xml.iter(f"{_P}sp") if _placeholder(each)[0] == "body")
                yield from (("body", text, Place(number)) for body in bodies for text in paragraphs(body))

    def _boxes(self, layout: Part | None) -> dict[str, _Box]:
        """Find where a layout puts its placeholders, by their numbers."""
        if layout and layout.name not in self.layouts:
            master = layout.related("slideMaster")
            kinds = {_placeholder(each)[0]: _box(each) for each in master.xml.iter(f"{_P}sp")} if master else {}
            boxes = self.layouts[layout.name] = {}
            for shape in layout.xml.iter(f"{_P}sp"):
                kind, number = _placeholder(shape)
                if kind and (box := _box(shape) or kinds.get(kind) or kinds.get("title" if number == "0" else "body")):
                    boxes.setdefault(number, box)
        return self.layouts[layout.name] if layout else {}


def _headed(blocks: Iterable[tuple[Role, str]], opens_part: bool) -> list[tuple[Role, str]]:
    """Put a slide's heading first, which is a short line at its top if it has none. A title slide opens a part too."""
    shown = (each for each in blocks if each[1] or each == NEW_ROW)
    if not (own := sorted(shown, key=lambda block: block[0] not in HEADINGS)):
        return []
    (role, text), *rest = own
    if role not in HEADINGS and not (role == "item" and len(text.split()) <= 12 and text[-1] != "." and rest):
        return own
    while role == "heading" and rest and rest[0][0] == role:  # Its author broke the line with a new paragraph.
        text = f"{text} {rest.pop(0)[1]}"
    rest = [("item" if each[0] == "title" else each[0], each[1]) for each in rest]
    return [("heading", Heading(text, 1 if opens_part or role == "title" else 2)), *rest]


def _cover(blocks: list[tuple[Role, str]], slide: Any) -> list[tuple[Role, str]]:
    """Put the first slide's title first. If it is made of text boxes, that is the one in the largest type."""
    sizes = {each: size for each in slide.iter(f"{A}rPr") if (size := _length(each.get("sz", "")))}
    roles, lines = {role for role, _ in blocks}, []
    if roles >= HEADINGS:  # It has a subtitle, under an ordinary slide's heading.
        lines = [text for role, text in blocks if role == "heading"]
    elif sizes and len(blocks) > 1 and not roles & HEADINGS:
        box = paragraphs(max(sizes, key=sizes.__getitem__).getparent().getparent().getparent())
        lines = [each for each in box[:2] + list(takewhile(_runs_on, box[2:])) if len(each.split()) <= _TITLE_WORDS]
    own: list[tuple[Role, str]] = [
        ("title", text) if text in lines else (role, Heading(text, 2) if role == "heading" else text)
        for role, text in blocks
    ]
    return sorted(own, key=lambda block: (block[1] not in lines, block[0] not in HEADINGS))


def _runs_on(line: str) -> bool:
    return line[:1].islower() and " " in line


def _unwrapped(lines: list[str]) -> list[str]:
    """Join the first lines without bullets, if their author wrapped a sentence by hand."""
    if not (len(lines[0]) > 30 and lines[0][0].isupper() and any(map(_runs_on, lines[1:2]))):
        return lines
    count = (text := "\n".join(lines)).count("\n", *next(passages(text, "auto"))) + 1
    return [" ".join(lines[:count]), *lines[count:]]


def _shape_blocks(shape: Any, slide: Part, role: Role) -> Iterator[tuple[Role, str]]:
    def is_line(each: Any) -> bool:
        return role == "item" and each.find(f"{A}pPr/{A}buNone") is not None and each.find(f"{A}r") is not None

    for are_lines, run in groupby(nearest(shape, DRAWN | {f"{_P}oleObj"}), is_line):
        if are_lines:
            yield from ((role, text) for text in _unwrapped([text for each in run for text in paragraphs(each)]))
            continue
        for each in run:
            if each.tag == f"{_P}oleObj":
                yield from embedded_document(each, slide) or [("item", object_text(each.get("progId"), slide))]
            else:
                yield from drawn_blocks(each, slide, role)


def _blocks(group: Any, slide: Part, boxes: dict[str, _Box], size: Any) -> Iterator[tuple[Role, str]]:
    """Read downwards, and from the left where the tops of shapes are level. Skip what is beside a slide of `size`."""
    shapes = [(each, *_placeholder(each)) for each in nearest(group, _SHAPES)]
    placed = [(_box(each) or boxes.get(number, (0, 0, 0, 0)), each, kind) for each, kind, number in shapes]
    for box, shape, kind in sorted(placed, key=lambda each: (each[0][1] // _ROW, each[0][0])):
        if (about := shape.find(f"*/{_P}cNvPr")) is not None and is_true(about.get("hidden")):
            continue
        if size is not None and _is_beside(box, size):
            continue
        if shape.tag == f"{_P}grpSp":
            yield from _blocks(shape, slide, boxes, None)
            continue
        for role, text in _shape_blocks(shape, slide, _ROLES.get(kind, "item")):
            is_long = role == "title" and len(text.split()) > _TITLE_WORDS
            yield "code" if role == "item" and _CODE.search(text[-3:]) else "item" if is_long else role, text


def _placeholder(shape: Any) -> tuple[str, str]:
    """Return a placeholder's kind and number, which are empty for any other shape."""
    found = shape.find(_PLACEHOLDER)
    return ("", "") if found is None else (found.get("type", "obj"), found.get("idx", "0"))


def _box(shape: Any) -> _Box | None:
    for frame in (shape.find(f"*/{A}xfrm"), shape.find(f"{_P}xfrm")):
        if frame is not None:
            found = {name: number for each in frame[:2] for name, number in each.items()}
            left, top, width, height = (_length(found.get(name, "0")) for name in ("x", "y", "cx", "cy"))
            return left, top, width, height
    return None


def _length(text: str) -> int:
    """Read a length. Some programs write fractions, and the few with a unit count as none."""
    return int(float(text)) if text[-1:].isdigit() else 0


def _is_beside(box: _Box, size: Any) -> bool:
    left, top, width, height = box
    return min(left + width, top + height, _length(size.get("cx")) - left, _length(size.get("cy")) - top) < 0
