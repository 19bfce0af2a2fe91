"""Reading OpenDocument texts."""

import re
from collections.abc import Iterable
from typing import Any

from summkit.documents.formats.base import NEW_ROW, Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import is_layout_cell, style_level, style_role
from summkit.documents.formats.office.paragraph import NO_STYLE, Look, Paragraph, Style, inherited, named_look
from summkit.documents.formats.office.parts import OfficeFile, is_true
from summkit.documents.opening import locked
from summkit.text.document import EQUATION, Role

_TEXT, _TABLE, _DRAW, _STYLE, _OFFICE, _FORM, _FO, _SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "table", "drawing", "style", "office", "form", "xsl-fo-compatible", "svg-compatible")
)
_LIBREOFFICE = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}"
_FIELD = "{urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0}"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_INDEXES = "table-of-content illustration-index table-index object-index user-index alphabetical-index"
_CONTAINERS: dict[str, Role] = {
    f"{_TEXT}list-item": "item",
    f"{_TEXT}bibliography": "reference",
    f"{_TEXT}note-body": "note",
    **{f"{_TEXT}{name}": "contents" for name in _INDEXES.split()},
}
_UNREAD = {f"{_TEXT}{name}" for name in "tracked-changes note-citation ruby-text number script".split()}
_UNREAD |= {f"{_OFFICE}annotation", f"{_OFFICE}forms", f"{_SVG}title", f"{_SVG}desc", f"{_TABLE}covered-table-cell"}
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


@FileFormat.register("odt")
class Odt(FileFormat):
    """Reads the body of an OpenDocument text with its notes and tables, as if its tracked changes were accepted."""

    suffixes = (".odt", ".ott")

    def read(self, file: InputFile) -> Blocks:
        self.office = OfficeFile(file.path)
        manifest, styles, content = map(self.office.root.named, ("META-INF/manifest.xml", "styles.xml", "content.xml"))
        if manifest and b"encryption-data" in manifest.read():
            raise locked(file.path)
        if not content:
            raise ValueError("it has no content.xml")
        self.stored_title = self.office.title()
        self.styles = _styles([part.xml for part in (styles, content) if part])
        controls = (each for forms in content.xml.iterfind(f"*/*/{_OFFICE}forms") for each in forms.iter(f"{_FORM}*"))
        self.controls = {each.get(f"{_FORM}id") or each.get(_XML_ID): _shown_by(each) for each in controls}
        return self.office.reported(self._blocks(content.xml.iterfind(f"{_OFFICE}body"), None))

    def _blocks(self, elements: Iterable[Any], role: Role | None) -> Blocks:
        for element in filter(_is_shown, elements):
            if (tag := element.tag) in (f"{_TEXT}p", f"{_TEXT}h"):
                yield from self._paragraph(element, role)
            elif tag == f"{_TABLE}table-cell":
                yield from self._blocks(element, role if _is_frame(element) else "table")
            elif tag == f"{_DRAW}control":
                yield role or "body", self.controls.get(element.get(f"{_DRAW}control"), "")
            elif tag == f"{_DRAW}frame":
                yield from self._frame(element, role)
            else:
                yield from [NEW_ROW] * (tag == f"{_TABLE}table-row")
                yield from self._blocks(element, _CONTAINERS.get(tag, role) if role in (None, "item") else role)

    def _paragraph(self, element: Any, role: Role | None) -> Blocks:
        if any(is_true(each.get(f"{_TEXT}is-hidden")) for each in element.iterfind(f"{_TEXT}hidden-paragraph")):
            return []
        self._fill(paragraph := Paragraph(), element, {})
        style = self.styles.get(element.get(f"{_TEXT}style-name"), NO_STYLE)
        styled = "heading" if element.tag == f"{_TEXT}h" else style.role
        own = element.get(f"{_TEXT}outline-level", "")
        level = int(own) if own in tuple("123456789") else style.level
        return paragraph.blocks(styled or role if role in (None, "item") else role, level)

    def _fill(self, paragraph: Paragraph, element: Any, look: Look) -> None:
        look = look | self.styles.get(element.get(f"{_TEXT}style-name"), NO_STYLE).look
        if element.tag == f"{_TEXT}placeholder" or is_true(element.get(f"{_LIBREOFFICE}showing-place-holder")):
            look["prompt"] = True
        paragraph.add(_WHITE_SPACE.sub(" ", element.text or ""), look)
        for child in element:
            if child.tag in _SPACES:
                paragraph.add(_SPACES[child.tag], look)
            elif child.tag == f"{_DRAW}frame" and _is_formula(self._object(child)):
                paragraph.add(EQUATION, look | {"font": ""})
            elif child.tag == f"{_DRAW}control" and child.get(f"{_TEXT}anchor-type") == "as-char":
                paragraph.add(self.controls.get(child.get(f"{_DRAW}control")), look)
            elif child.tag == f"{_FIELD}fieldmark":
                paragraph.add(_shown_by_mark(child), look)
            elif child.tag == f"{_TEXT}note" or child.tag.startswith(_DRAW):
                paragraph.insets += [] if look.get("hidden") else [self._blocks([child], None)]
            elif _is_shown(child):
                self._fill(paragraph, child, look)
            paragraph.add(_WHITE_SPACE.sub(" ", child.tail or ""), look)

    def _frame(self, frame: Any, role: Role | None) -> Blocks:
        """Read a text box, a picture's text or a chart. What follows an object in its frame is only its picture."""
        inner = self._object(frame)
        if inner is not None and (chart := inner.find(f".//{_OFFICE}chart")) is not None:
            for title in chart.iter("{*}title", "{*}subtitle"):
                yield from self._blocks(title, "caption")
            yield from self._blocks(chart.iterfind(f".//{_TABLE}table-cell[@{_OFFICE}value-type='string']/*"), "table")
        elif frame.find(f"{_DRAW}object") is None and frame.find(f"{_DRAW}object-ole") is None:
            self.office.has_pictures |= frame.find(f"{_DRAW}image") is not None
            yield from self._blocks(frame, role)
        elif _is_formula(inner):
            yield role or "body", EQUATION
        else:
            self.office.unread["an embedded object"] += 1

    def _object(self, frame: Any) -> Any:
        """Return the XML of the object in a frame, if it has any."""
        if (found := frame.find(f"{_DRAW}object")) is None or len(found):
            return found
        part = self.office.root.named(f"{found.get('{http://www.w3.org/1999/xlink}href')}/content.xml")
        return part.xml if part else None


def _is_formula(inner: Any) -> bool:
    return inner is not None and (inner.tag.endswith("}math") or inner.find("{*}math") is not None)


def _shown_by(control: Any) -> str:
    """Return what a form's control shows."""
    if control.tag in (f"{_FORM}checkbox", f"{_FORM}radio"):
        is_on = control.get(f"{_FORM}current-state") == "checked" or is_true(control.get(f"{_FORM}current-selected"))
        return f"{'☒' if is_on else '☐'} {control.get(f'{_FORM}label', '')}"
    chosen = control.find(f"{_FORM}option[@{_FORM}current-selected='true']")
    shown = (control if chosen is None else chosen).attrib
    return shown.get(f"{_FORM}current-value", shown.get(f"{_FORM}label", ""))


def _shown_by_mark(mark: Any) -> str:
    """Return what a check box or a menu that came from Word shows."""
    settings = [(each.get(f"{_FIELD}name"), each.get(f"{_FIELD}value", "")) for each in mark]
    if mark.get(f"{_FIELD}type", "").endswith("CHECKBOX"):
        return "☒" if ("Checkbox_Checked", "true") in settings else "☐"
    entries = (text for name, text in settings if name == "Dropdown_ListEntry")
    return {str(number): text for number, text in enumerate(entries)}.get(
        dict(settings).get("Dropdown_Selected", ""), ""
    )


def _styles(roots: list[Any]) -> dict[str, Style]:
    faces = (face for root in roots for face in root.iterfind(f"*/{_STYLE}font-face"))
    fonts = {face.get(f"{_STYLE}name"): face.get(f"{_SVG}font-family", "") for face in faces}
    styles = {}
    for style in (style for root in roots for style in root.iterfind(f"*/{_STYLE}style")):
        if style.get(f"{_STYLE}family") in ("paragraph", "text"):
            name, settings = style.get(f"{_STYLE}name", ""), style.find(f"{_STYLE}text-properties")
            look = named_look(name) | ({} if settings is None else _look(settings, fonts))
            styles[name] = Style(style.get(f"{_STYLE}parent-style-name"), style_role(name), look, style_level(name))
    return inherited(styles)


def _look(settings: Any, fonts: dict[str, str]) -> Look:
    look: Look = {}
    for name, setting in settings.items():
        if name == f"{_TEXT}display":
            look["hidden"] = setting == "none"
        elif name == f"{_STYLE}text-line-through-style":
            look["struck"] = setting != "none"
        elif name == f"{_STYLE}text-position":
            look["raised"] = setting.startswith(("super", *"123456789"))
        elif name == f"{_FO}font-size" and (size := re.fullmatch(r"(\d{1,3})(?:\.\d+)?pt", setting)):
            look["size"] = int(size[1])
        elif name == f"{_FO}font-weight":
            look["bold"] = setting in ("bold", "700", "800", "900")
        elif name in (f"{_STYLE}font-name", f"{_FO}font-family"):
            look["font"] = fonts.get(setting, setting).strip("'\"")
    return look


def _is_shown(element: Any) -> bool:
    is_hidden = element.get(f"{_TEXT}display") == "none" or is_true(element.get(f"{_TEXT}is-hidden"))
    return not (is_hidden or element.tag in _UNREAD)


def _is_frame(cell: Any) -> bool:
    others = (
        each.itersiblings(each.tag, preceding=back) for each in (cell, cell.getparent()) for back in (False, True)
    )
    cells = 1 + sum(next(each, None) is not None for each in others)
    return is_layout_cell(sum(len(text.strip()) for text in cell.itertext()), cells)
