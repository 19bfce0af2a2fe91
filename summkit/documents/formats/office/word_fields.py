"""What Word shows for a field or a content control. Most store their result as text, but some only say what to draw."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from summkit.documents.formats.office.paragraph import Look, Paragraph
from summkit.documents.formats.office.parts import Part, is_true, nearest
from summkit.text.document import EQUATION

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_DEEPEST = 20  # As deep as Word nests fields.
_SYMBOL = re.compile(r'SYMBOL\s+(0x[\da-f]{1,4}|[1-9]\d{0,4})(?:.*?\\f\s*"([^"]+))?', re.IGNORECASE)
_RUBY = re.compile(r"EQ .{0,200}?\\o\\a\w\(\\s\\up ?\d+\([^()]*\)[,;](.*)\)")
# A form's default may be a real answer, such as a number or a name.
_PROMPT = re.compile(r"[\[<(]|(?i:please|enter|type|click|insert|select|choose)\b|\D*?\b[a-z]+ [a-z]+ [a-z]+\b")


@dataclass
class Field:
    """A field that has begun. `start` counts the paragraph's pieces before it, and `form` has a form field's data."""

    start: int
    form: Any = None
    instruction: list[str] = field(default_factory=list)
    is_shown: bool = True  # One inside another's instruction is not.
    in_result: bool = False

    def end(self, paragraph: Paragraph, look: Look) -> None:
        """Add what the field draws, or mark its result as a prompt if nobody has filled it in."""
        instruction = "".join(self.instruction).strip()
        if self.form is not None:
            text, is_default = _form_value(self.form, result := "".join(paragraph.pieces[self.start :]))
            is_prompt = is_default and bool(_PROMPT.match(text))
            if is_prompt or text != result:
                del paragraph.pieces[self.start :]
                paragraph.add(text, look | {"font": "", "prompt": is_prompt})
        elif len(paragraph.pieces) > self.start:
            return
        elif symbol := _SYMBOL.match(instruction):
            paragraph.add(character(int(symbol[1], 0)), look | ({"font": symbol[2]} if symbol[2] else {}))
        elif instruction.startswith("EQ "):
            paragraph.add(ruby[1] if (ruby := _RUBY.match(instruction)) else EQUATION, look)
        elif instruction.startswith("MACROBUTTON "):
            paragraph.add("".join(instruction.split(maxsplit=2)[2:]), look | {"prompt": True})


def step(fields: list[Field], mark: Any, paragraph: Paragraph, look: Look) -> None:
    """Begin a field, go on from its instruction to its result, or end it."""
    if (kind := mark.get(f"{W}fldCharType")) == "begin":
        is_shown = not fields or fields[-1].in_result
        fields.append(Field(len(paragraph.pieces), mark.find(f"{W}ffData"), is_shown=is_shown))
        del fields[:-_DEEPEST]
    elif fields and kind == "separate":
        fields[-1].in_result = fields[-1].is_shown
    elif fields and (ended := fields.pop()).is_shown:
        ended.end(paragraph, look)


def prompt_runs(part: Part) -> Iterator[tuple[Any, bool]]:
    """Yield the runs of the content controls that are marked as unfilled, each with whether it is a prompt.

    Programs that fill in a form often leave the mark. Then the text is not the prompt that the glossary has.
    """
    flags = [flag for flag in part.xml.iter(f"{W}showingPlcHdr") if is_true(flag.get(f"{W}val", "1"))]
    glossary = part.related("glossaryDocument") if flags else None
    entries = glossary.xml.iterfind(f"*/{W}docPart") if glossary else ()
    prompts = {value(each, f"*/{W}name"): _letters(each) for each in entries}
    for settings in (flag.getparent() for flag in flags):
        control, prompt = settings.getparent(), prompts.get(value(settings, f"{W}placeholder/{W}docPart"))
        is_prompt = not prompt or prompt == _letters(control)
        yield from ((run, is_prompt) for run in nearest(control, {f"{W}r"}, {f"{W}sdt"}))


def _letters(element: Any) -> str:
    return "".join("".join(each.text or "" for each in element.iter(f"{W}t")).split())


def _form_value(form: Any, result: str) -> tuple[str, bool]:
    """Return what a form field shows, and whether that is its default."""
    default = value(form, f"*/{W}default")
    if (box := form.find(f"{W}checkBox")) is not None:
        return "☒" if is_true(value(box, f"{W}checked") or default) else "☐", False
    if entries := form.findall(f"{W}ddList/{W}listEntry"):
        chosen = int(value(form, f"*/{W}result") or default or 0)
        return "".join(each.get(f"{W}val", "") for each in entries[chosen : chosen + 1]), chosen == 0
    return result, result.strip() == (default or "").strip()


def value(element: Any, path: str) -> str | None:
    """Return the value of a setting below this element. One that is there without a value is on."""
    setting = element.find(path)
    return None if setting is None else setting.get(f"{W}val", "1")


def character(code: int) -> str:
    return chr(code) if 0x20 <= code < 0xD800 or 0xE000 <= code < 0x110000 else "\ufffd"
