"""Reading the number of a heading, such as "3.", "IV." or "Chapter Two"."""

import re
from typing import NamedTuple

_DIVISIONS = """chapter|chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава|stave|part|partie|teil|parte
    |часть|book|livre|volume|t[ií]tulo|titre|unit|module|lesson|lecture|act|article|art[ií]culo|artigo|artikel
    |section|appendix|annexe?|anhang|anexo"""
_ORDINALS = """one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\w+teen|(?:twen|thir|for|fif)ty(?:-\\w+)?
    |(?:the\\ )?(?:first|second|third|\\w+th)|premi\\w+|\\w+ième|prim\\w+|segund\\w|terce\\w+|[cq]uart\\w|quint\\w
    |sext\\w|s[eé]p?tim\\w|o[ci]tav\\w|nono|noven\\w|d[eé]cim\\w"""
_NUMBER = re.compile(
    rf"""[\#=*\s]*(?:
      (?P<division>(?i:{_DIVISIONS}))\s+(?:\d+|[IVXLC]+|[A-H]|(?i:{_ORDINALS}))\b(?![.-]\d|,?\s+[a-z])
    | 第\s*[\d一二三四五六七八九十百]+\s*(?P<sign>[章部編编节節条條])
    | (?P<word>[A-Z][A-Za-z]{{2,}}\ |§\ ?)?(?P<digits>\d{{1,3}})(?:\.0)?
      (?:[.):](?!\d)|(?=\s+(?:\d+-[A-Z]|[^\sa-z\d])|\s*\Z))
    | (?P<letters>[IVXL]{{1,7}}|[A-Z])(?:[.)](?=\s)|\.?\Z)
    | (?P<han>[一二三四五六七八九十]{{1,3}})、
    )[\s.:*|–—-]*""",
    re.VERBOSE,
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


class Number(NamedTuple):
    series: str
    """What the headings that count together share, such as "chapter", "1" or "A"."""
    value: int | None
    """None where the series has a word such as "chapter", which needs no counting to be believed."""


def numbers(heading: str) -> list[Number]:
    """Return each way to read a heading's number. "I." has two, and "2.1" none, for it is no main division's."""
    if not (found := _NUMBER.match(heading)):
        return []
    if found["digits"]:
        series = found["word"] or ("1" if found.end() < len(heading) else "bare")
        return [Number(series.strip().lower(), int(found["digits"]))]
    if not (letters := found["letters"]):
        return [Number((found["division"] or found["sign"] or "一").lower().replace("í", "i"), None)]
    values = [_ROMAN.get(each, 0) for each in letters]
    roman = sum(-each if each < after else each for each, after in zip(values, [*values[1:], 0], strict=True))
    return [Number("I", roman)] * bool(roman) + [Number("A", ord(letters[0]) - ord("A") + 1)] * (len(letters) == 1)


def without_number(heading: str) -> str:
    """Return a heading's name, which is empty if it is only "Chapter 3"."""
    return heading[found.end() :] if (found := _NUMBER.match(heading)) else heading
