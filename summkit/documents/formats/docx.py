"""Reading Word documents."""

import email
from collections.abc import Iterable
from itertools import islice
from typing import Any

from summkit.documents.decoding import decoded
from summkit.documents.formats.base import NEW_ROW, Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import is_layout_cell, style_level, style_role
from summkit.documents.formats.office.drawings import DRAWN, drawn_blocks, object_text
from summkit.documents.formats.office.paragraph import NO_STYLE, Look, Paragraph, Style, inherited, named_look
from summkit.documents.formats.office.parts import RELATIONSHIP, OfficeFile, Part, is_true, nearest
from summkit.documents.formats.office.word_fields import Field, W, character, prompt_runs, step, value
from summkit.text.document import EQUATION, HEADINGS, Role

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
_WORD_ART = "{urn:schemas-microsoft-com:vml}textpath"
_OBJECTS = {"{urn:schemas-microsoft-com:office:office}OLEObject", f"{W}objectEmbed", f"{W}objectLink"}
_BLOCKS = {f"{W}p", f"{W}tbl", f"{W}altChunk"}
_IN_PARAGRAPH = {f"{W}r", f"{W}fldSimple", f"{W}subDoc", f"{_M}oMath", *_BLOCKS}
_IN_DRAWING = {f"{W}txbxContent", f"{W}control", _WORD_ART, *_OBJECTS, *DRAWN}
# Deleted text, the place that text was moved from, the reading above a ruby's base, and settings.
_SKIPPED = {f"{W}{name}" for name in "del moveFrom rt pPr rPr sdtPr tblPr trPr tcPr".split()}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SWITCHES = {f"{W}vanish": "hidden", f"{W}strike": "struck", f"{W}dstrike": "struck twice", f"{W}b": "bold"}
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}


@FileFormat.register("docx")
class Docx(FileFormat):
    """Reads the body of a Word document with its notes and tables, as if its tracked changes were accepted."""

    suffixes = (".docx", ".docm", ".dotx", ".dotm")

    def read(self, file: InputFile) -> Blocks:
        office = OfficeFile(file.path)
        self.stored_title = office.title()
        return office.reported(_document(office.root, file.encoding))


def _document(archive: Part, encoding: str) -> Blocks:
    main = archive.main()
    if main.xml.tag != f"{W}document":
        raise ValueError("it holds no Word document")
    main.file.has_pictures |= next(main.xml.iter("{*}blip", "{*}imagedata"), None) is not None
    styles = _styles(part.xml) if (part := main.related("styles")) else {}
    return _Story(main, styles, encoding).blocks(main.xml, None)


def embedded_document(element: Any, part: Part) -> list[tuple[Role, str]]:
    """Read an embedded object if it is a .docx whose page shows, rather than an icon. Its headings are no one's own."""
    about = {key.rpartition("}")[2].lower(): each.lower() for key, each in element.items()}
    is_icon = about.get("drawaspect") == "icon" or is_true(about.get("showasicon"))
    is_linked = about.get("type") == "link" or element.tag == f"{W}objectLink" or element.find("{*}link") is not None
    if is_icon or is_linked or about.get("progid") != "word.document.12":
        return []
    inner = part.linked(element.get(f"{RELATIONSHIP}id"))
    if not (inner and (content := inner.read()).startswith(b"PK\x03\x04")):
        return []
    blocks = _document(inner.opened(content), "utf-8")
    return [("caption" if block[0] in HEADINGS else block[0], str(block[1])) for block in blocks]


def _styles(root: Any) -> dict[str, Style]:
    """Read the styles by their ids. The one for a paragraph that names none has an empty id."""
    styles, default = {}, ""
    for style in root.iterfind(f"{W}style"):
        name = value(style, f"{W}name") or ""  # The built-in ones have English names in every language of Word.
        look = _look(style.find(f"{W}rPr")) | named_look(name)
        role = style_role(name) or _numbered_role(style.find(f"{W}pPr"))
        level = style_level(name) or _outline_level(style.find(f"{W}pPr"))
        styles[style.get(f"{W}styleId")] = Style(value(style, f"{W}basedOn"), role, look, level)
        if style.get(f"{W}type") == "paragraph" and is_true(style.get(f"{W}default")):
            default = style.get(f"{W}styleId")
    styles = inherited(styles)
    return styles | {"": Style(None, None, styles.get(default, NO_STYLE).look)}


def _look(settings: Any) -> Look:
    look: Look = {}
    for setting in () if settings is None else settings:
        if (tag := setting.tag) in _SWITCHES:
            look[_SWITCHES[tag]] = is_true(setting.get(f"{W}val", "1"))
        elif tag == f"{W}vertAlign":
            look["raised"] = setting.get(f"{W}val") == "superscript"
        elif tag == f"{W}rFonts" and (font := setting.get(f"{W}asciiTheme") or setting.get(f"{W}ascii")):
            look["font"] = font
        elif tag == f"{W}sz" and (size := setting.get(f"{W}val", "")[:4]).isdecimal():
            look["size"] = int(size) / 2
        elif tag == f"{W}rStyle":
            look["style"] = setting.get(f"{W}val")
    return look


def _outline_level(settings: Any) -> int:
    """Return a paragraph's or a style's outline level from 1, or 0. Word counts from 0, and 9 means body text."""
    level = None if settings is None else value(settings, f"{W}outlineLvl")
    return int(level) + 1 if level in tuple("012345678") else 0


def _numbered_role(settings: Any) -> Role | None:
    """Find a role from a paragraph's or a style's outline level or numbering."""
    if settings is None:
        return None
    if _outline_level(settings):
        return "heading"
    return "item" if settings.find(f"{W}numPr") is not None and value(settings, f"{W}numPr/{W}numId") != "0" else None


class _Story:
    """Reads a part that holds running text: the body, the footnotes or the endnotes."""

    def __init__(self, part: Part, styles: dict[str, Style], encoding: str) -> None:
        self.part, self.styles, self.encoding = part, styles, encoding
        self.notes: dict[str, tuple[_Story, dict[str, Any]]] = {}
        self.is_prompt = dict(prompt_runs(part))

    def blocks(self, elements: Iterable[Any], role: Role | None) -> Blocks:
        """Read paragraphs and tables. A `role` overrules those of their styles."""
        paragraph = Paragraph()
        for element in nearest(elements, _BLOCKS, _SKIPPED):
            own_role, level = None, 0
            if element.tag == f"{W}tbl":
                paragraph.insets.append(self._table(element, role))
            elif element.tag == f"{W}altChunk":
                paragraph.insets.append(self._chunk(element, role))
            else:
                settings = element.find(f"{W}pPr")
                name = None if settings is None else value(settings, f"{W}pStyle")
                style = self.styles.get(name or "", NO_STYLE)
                self._fill(paragraph, element, style.look, [], role)
                if settings is not None and _has_no_mark(settings):
                    continue
                own_role = style.role or _numbered_role(settings)
                level = (style.level or _outline_level(settings)) if own_role == "heading" else 0
            yield from paragraph.blocks(role or own_role, level)
            paragraph = Paragraph()
        yield from paragraph.blocks(role)

    def _table(self, table: Any, role: Role | None) -> Blocks:
        cells = len(list(islice(table.iter(f"{W}tc"), 2)))
        for row in nearest(table, {f"{W}tr"}, _SKIPPED):
            yield NEW_ROW
            for cell in nearest(row, {f"{W}tc"}, _SKIPPED) if row.find(f"{W}trPr/{W}del") is None else ():
                if cell.find(f"{W}tcPr/{W}cellDel") is None:
                    is_frame = is_layout_cell(sum(len(each.text or "") for each in cell.iter(f"{W}t")), cells)
                    yield from self.blocks(cell, role if role == "note" else None if is_frame else "table")

    def _fill(self, paragraph: Paragraph, parent: Any, outer: Look, fields: list[Field], role: Role | None) -> None:
        """Add the runs below `parent`. `fields` are those that have begun and not ended."""
        for element in nearest(parent, _IN_PARAGRAPH, _SKIPPED):
            if (tag := element.tag) == f"{W}r":
                self._run(paragraph, element, outer, fields, role)
            elif tag == f"{W}fldSimple":
                field = Field(len(paragraph.pieces), None, [element.get(f"{W}instr", "")])
                self._fill(paragraph, element, outer, fields, role)
                field.end(paragraph, outer)
            elif tag == f"{W}subDoc":
                self.part.file.unread["a link to a subdocument"] += 1
            elif tag in _BLOCKS:
                paragraph.insets.append(self.blocks([element], role))
            elif any(each.text for each in nearest(element, {f"{_M}t"}, _SKIPPED)):
                paragraph.add(EQUATION, outer)  # Its characters alone would turn a fraction into a product.

    def _run(self, paragraph: Paragraph, run: Any, outer: Look, fields: list[Field], role: Role | None) -> None:
        look = outer
        if (settings := run.find(f"{W}rPr")) is not None:
            own = _look(settings)
            look = look | (self.styles.get(own["style"], NO_STYLE).look if "style" in own else {}) | own
        if run in self.is_prompt:
            look = look | {"prompt": self.is_prompt[run]}
        for each in run:
            if (tag := each.tag) == f"{W}rPr":
                continue
            if tag == f"{W}fldChar":
                step(fields, each, paragraph, look)
            elif fields and not fields[-1].in_result:
                fields[-1].instruction.append(each.text or "")
            elif look.get("hidden"):
                continue
            elif tag == f"{W}t" or tag in _CHARACTERS:
                paragraph.add(_CHARACTERS.get(tag, each.text), look)
            elif tag in (f"{W}sym", f"{_EMOJI}symEx"):
                space = W if tag == f"{W}sym" else _EMOJI
                font = each.get(f"{space}font") or look.get("font")
                paragraph.add(character(int(each.get(f"{space}char", "20"), 16)), look | {"font": font})
            elif tag == f"{W}ruby":
                self._fill(paragraph, each, outer, fields, role)
            elif tag in _NOTES and role != "note":
                paragraph.insets.append(self._note(_NOTES[tag], each.get(f"{W}id")))
            elif tag in _BLOCKS:
                paragraph.insets.append(self.blocks([each], role))
            elif len(each) and not _is_hidden(each):
                self._drawing(paragraph, each, role)

    def _drawing(self, paragraph: Paragraph, drawing: Any, role: Role | None) -> None:
        for each in nearest(drawing, _IN_DRAWING):
            if each.tag == f"{W}txbxContent":
                paragraph.insets.append(self.blocks(each, role))
            elif each.tag == _WORD_ART:
                paragraph.insets.append([(role or "heading", each.get("string", ""))])
            elif each.tag in DRAWN:
                paragraph.insets.append(drawn_blocks(each, self.part, role or "body"))
            elif blocks := embedded_document(each, self.part):
                paragraph.insets.append([(role or own, text) for own, text in blocks])
            else:
                paragraph.add(object_text(each.get("ProgID") or each.get(f"{W}progId"), self.part), {})

    def _note(self, kind: str, number: str) -> Blocks:
        if kind not in self.notes:
            part = self.part.related(kind)
            story = _Story(part, self.styles, self.encoding) if part else self
            self.notes[kind] = story, {each.get(f"{W}id"): each for each in (part.xml if part else ())}
        story, notes = self.notes[kind]
        return story.blocks(notes.pop(number, ()), "note")

    def _chunk(self, element: Any, role: Role | None) -> Blocks:
        """Read a file that a program has put in for Word to convert."""
        if part := self.part.linked(element.get(f"{RELATIONSHIP}id")):
            yield from ((role or block[0], str(block[1])) for block in _chunk_blocks(part, self.encoding))


def _chunk_blocks(part: Part, encoding: str) -> Blocks:
    from summkit.documents.formats.html_blocks import decoded_page, page_blocks

    content, name, kind = part.read(), f"{part.name} in {part.file.path}", part.content_type()
    if content.startswith(b"PK\x03\x04"):
        return _document(part.opened(content), encoding)
    if kind == "text/plain":
        return [("body", line) for line in decoded(content, name, encoding, "cp1252").splitlines()]
    if kind in ("message/rfc822", "multipart/related"):
        parts: Any = email.message_from_bytes(content.lstrip(b"\xef\xbb\xbf\r\n ")).walk()
        if page := next((each for each in parts if each.get_content_type() == "text/html"), None):
            content, kind, encoding = page.get_payload(decode=True), "text/html", page.get_content_charset(encoding)
    if "html" in kind:
        return [(block.role, block.text) for block in page_blocks(decoded_page(content, name, encoding, "cp1252"))[0]]
    part.file.unread[f"an embedded document ({kind[:40]})"] += 1
    return []


def _has_no_mark(settings: Any) -> bool:
    """Tell whether a paragraph runs on into the next. The hidden mark after a run-in heading still ends it."""
    if (mark := settings.find(f"{W}rPr")) is None:
        return False
    is_on = {each.tag for each in mark if is_true(each.get(f"{W}val", "1"))}
    return bool(is_on & {f"{W}del", f"{W}moveFrom"}) or (f"{W}vanish" in is_on and f"{W}specVanish" not in is_on)


def _is_hidden(drawing: Any) -> bool:
    if (about := drawing.find("*/{*}docPr")) is not None:
        return is_true(about.get("hidden"))
    return any("visibility:hidden" in shape.get("style", "") for shape in drawing)
