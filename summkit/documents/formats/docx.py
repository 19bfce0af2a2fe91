"""The body of a Word document, with its tables and as if its tracked changes were accepted."""

from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from summkit.documents.formats.building import Builder
from summkit.documents.formats.styles import DEEPEST_STYLE, is_layout_cell, is_typed_heading, style_role
from summkit.documents.formats.superscripts import raised
from summkit.documents.package import open_package
from summkit.text.document import EQUATION, Document, Role

# Word stores a text box twice, and moved text in both places.
_COPIES = "ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del"
_OFF = "@w:val='0' or @w:val='false' or @w:val='off'"
_UNREAD = f"w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike][not({_OFF})]"
_BODY_LEVEL = "9"


def read(path: Path, encoding: str) -> Document:
    document = docx.Document(open_package(path))
    paragraphs: dict[Any, list[Any]] = {}
    # With .//w:p//*, merging each paragraph's nodes would take quadratic time.
    wanted = f"descendant::*[self::w:r or self::m:oMath][ancestor::w:p][not({_COPIES} or {_UNREAD})]"
    for run in document.element.body.xpath(wanted):
        paragraphs.setdefault(next(run.iterancestors(qn("w:p"))), []).append(run)
    styles, frames = _style_roles(document.styles.element), cache(_is_frame)
    builder = Builder(path)
    for paragraph, runs in paragraphs.items():
        if text := "".join(map(_text, runs)).strip():
            cell = next(paragraph.iterancestors(qn("w:tc")), None)
            in_table = cell is not None and not frames(cell)
            builder.add("table" if in_table else _role(paragraph, runs, text, styles), text)
    return builder.finish()


def _style_roles(styles: Any) -> dict[str, Role]:
    """By a style's id. Built-in styles have English names in every language of Word."""
    by_id = {style.styleId: style for style in styles.style_lst}
    roles = {}
    for key, style in by_id.items():
        for _ in range(DEEPEST_STYLE):
            if role := style_role(style.name_val or "") or _numbered_role(style):
                roles[key] = role
            if role or (style := by_id.get(style.basedOn_val)) is None:
                break
    return roles


def _numbered_role(element: Any) -> Role | None:
    """What a paragraph's or a style's own settings say."""
    level = element.find(f"{qn('w:pPr')}/{qn('w:outlineLvl')}")
    if level is not None and level.get(qn("w:val")) != _BODY_LEVEL:
        return "heading"
    return "item" if element.find(f"{qn('w:pPr')}/{qn('w:numPr')}") is not None else None


def _role(paragraph: Any, runs: list[Any], text: str, styles: dict[str, Role]) -> Role:
    if role := styles.get(paragraph.style) or _numbered_role(paragraph):
        return role
    bold = all(_is_bold(run) for run in runs if _text(run).strip())
    return "heading" if is_typed_heading(text, bold) else "body"


def _is_bold(run: Any) -> bool:
    setting = run.find(f"{qn('w:rPr')}/{qn('w:b')}")
    return setting is not None and setting.val


def _is_frame(cell: Any) -> bool:
    cells = len(list(islice(next(cell.iterancestors(qn("w:tbl"))).iter(qn("w:tc")), 2)))
    return is_layout_cell(sum(len(each.text or "") for each in cell.iter(qn("w:t"))), cells)


def _text(run: Any) -> str:
    if run.tag == qn("m:oMath"):
        return EQUATION  # Its characters alone would turn a fraction into a product.
    return raised(run.text) if run.rPr is not None and run.rPr.superscript else run.text
