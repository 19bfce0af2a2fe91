"""Reading Word documents."""

from functools import cache
from itertools import islice
from typing import Any

import docx
from docx.oxml.ns import qn

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.formatting import inherited_role, is_layout_cell, raised, style_role, unstyled_role
from summkit.documents.package import open_package
from summkit.text.document import EQUATION, Role

# Word stores a text box twice, and moved text in both places.
_COPIES = "ancestor::*[local-name()='Fallback'] or ancestor::w:moveFrom or ancestor::w:del"
_HIDDEN = "w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike][not(@w:val[.='0' or .='false' or .='off'])]"
# With .//w:p//*, merging each paragraph's nodes would take quadratic time.
_RUNS = f"descendant::*[self::w:r or self::m:oMath][ancestor::w:p][not({_COPIES} or {_HIDDEN})]"


@FileFormat.register("docx")
class Docx(FileFormat):
    """Reads the body of a Word document with its tables, as if its tracked changes were accepted."""

    suffixes = (".docx",)

    def read(self, file: InputFile) -> Blocks:
        document, is_frame = docx.Document(open_package(file.path)), cache(_is_frame)
        styles = document.styles.element.style_lst  # The built-in ones have English names in every language of Word.
        roles = {style.styleId: style_role(style.name_val or "") or _numbered_role(style) for style in styles}
        parents = {style.styleId: style.basedOn_val for style in styles}
        paragraphs: dict[Any, list[Any]] = {}
        for run in document.element.body.xpath(_RUNS):
            paragraphs.setdefault(next(run.iterancestors(qn("w:p"))), []).append(run)
        for paragraph, runs in paragraphs.items():
            text, cell = "".join(map(_text, runs)).strip(), next(paragraph.iterancestors(qn("w:tc")), None)
            if cell is not None and not is_frame(cell):
                yield "table", text
            elif text:
                role = inherited_role(paragraph.style, parents, roles.get) or _numbered_role(paragraph)
                yield role or unstyled_role(text, all(_is_bold(run) for run in runs if _text(run).strip())), text


def _numbered_role(element: Any) -> Role | None:
    """Find a role from a paragraph's or a style's outline level, where 9 means body text, or from its numbering."""
    level = element.find(f"{qn('w:pPr')}/{qn('w:outlineLvl')}")
    if level is not None and level.get(qn("w:val")) != "9":
        return "heading"
    return "item" if element.find(f"{qn('w:pPr')}/{qn('w:numPr')}") is not None else None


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
