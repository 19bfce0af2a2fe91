"""Asking PDFium what a page draws, and how."""

import ctypes
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from pypdfium2 import PdfMatrix, raw

Box = tuple[float, float, float, float]
Paint = Literal["plain", "faint", "white", "none"]
TEXT, PATH, IMAGE = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_WITH_TEXT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# Only one thread calls PDFium, so these can be shared.
_RED, _GREEN, _BLUE, _ALPHA = (ctypes.c_uint() for _ in range(4))
_BOUNDS = [ctypes.c_float() for _ in range(4)]
_BUFFER, _LENGTH = (ctypes.c_ushort * 128)(), ctypes.c_ulong()


class Ink(NamedTuple):
    """How text is painted. Faint text is pale, transparent or outlined, or marked as no part of the content."""

    paint: Paint = "plain"
    layer: str | None = None  # The name of the optional content that it is part of, which may be switched off.


def ink_of(drawn: Any) -> Ink:
    mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
    paint: Paint = "none" if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE else _fill_of(drawn)
    if mode in _OUTLINED or (mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE and paint != "plain"):
        paint = "faint"
    layer = None
    for index in range(raw.FPDFPageObj_CountMarks(drawn)):
        if raw.FPDFPageObjMark_GetName(mark := raw.FPDFPageObj_GetMark(drawn, index), _BUFFER, 256, _LENGTH):
            if (name := _buffered()) == "OC":
                is_named = raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", _BUFFER, 256, _LENGTH)
                layer = f"{layer or ''}/{_buffered() if is_named else ''}"
            elif name == "Artifact" and paint == "plain":
                paint = "faint"
    return Ink(paint, layer)


def is_ground(path: Any) -> bool:
    """Tell whether a path is filled, so that white text shows on it."""
    raw.FPDFPath_GetDrawMode(path, filled := ctypes.c_int(), ctypes.c_int())
    return bool(filled.value) and _fill_of(path) in ("plain", "faint")


def _fill_of(drawn: Any) -> Paint:
    if not raw.FPDFPageObj_GetFillColor(drawn, _RED, _GREEN, _BLUE, _ALPHA):
        return "plain"
    darkness = 1 - (0.3 * _RED.value + 0.59 * _GREEN.value + 0.11 * _BLUE.value) / 255
    if not _ALPHA.value:
        return "none"
    if darkness < 0.02:
        return "white"
    return "faint" if darkness * _ALPHA.value / 255 < 0.45 or _ALPHA.value < 160 else "plain"


def _buffered() -> str:
    return bytes(_BUFFER)[: _LENGTH.value - 2].decode("utf-16-le", "replace") if _LENGTH.value <= 256 else ""


class Drawn(NamedTuple):
    """One thing that a page draws: text, a path or an image."""

    raw: Any
    kind: int
    matrix: PdfMatrix | None  # That of the forms that it is in.

    @property
    def box(self) -> Box:
        """Its left, bottom, right and top on the page."""
        raw.FPDFPageObj_GetBounds(self.raw, *_BOUNDS)
        left, bottom, right, top = (each.value for each in _BOUNDS)
        return self.matrix.on_rect(left, bottom, right, top) if self.matrix else (left, bottom, right, top)


def drawn_on(page: Any, *kinds: int) -> Iterator[Drawn]:
    """Yield what the page draws of these kinds, also inside forms. pypdfium2's own walk is several times as slow."""

    def walk(parent: Any, count: Any, get: Any, matrix: PdfMatrix | None) -> Iterator[Drawn]:
        for index in range(count(parent)):
            if (kind := raw.FPDFPageObj_GetType(each := get(parent, index))) in kinds:
                yield Drawn(each, kind, matrix)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
                inner = PdfMatrix.from_raw(own).multiply(matrix or PdfMatrix())
                yield from walk(each, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)

    return walk(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None)


def picture_of(page: Any, turn: int, scale: float, crop: Box = (0, 0, 0, 0)) -> Any:
    """Render the page in grey, turned as its words are read, less `crop` points at its left, bottom, right and top."""
    rotation = (90 * turn - page.get_rotation()) % 360
    return page.render(scale, rotation, crop, grayscale=True, draw_annots=False, may_draw_forms=False).to_pil().copy()


def page_with_annotations(document: Any, index: int) -> Any:
    """Load a page on which filled fields, typed notes and stamps are text like any other. The file isn't changed."""
    page, has_text = document[index], False
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, number)
        if raw.FPDFAnnot_GetSubtype(annotation) in _WITH_TEXT and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            has_text = True
        else:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
    if not has_text:
        return page
    raw.FPDFPage_Flatten(page.raw, raw.FLAT_NORMALDISPLAY)
    page.close()
    return document[index]
