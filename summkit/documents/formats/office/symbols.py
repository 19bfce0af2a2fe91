"""Translating text in the fonts that draw symbols in the places of letters, as Symbol draws µ for m."""

from functools import cache

# From code 0x20, and from code 0xA0.
_SYMBOL_LOW = " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪•⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
# The characters that follow each code. The other dingbats are ornaments, and become bullets.
_FONTS = {
    "symbol": {0x20: _SYMBOL_LOW, 0xA0: _SYMBOL_HIGH},
    "wingdings": {
        0x21: "✏✂✁👓🔔📖🕯☎✆✉✉",
        0x3E: "✇✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄✝✞✝✠✡☪☯ॐ☸",
        0x6C: "●❍■☐☐❑❒⬧⧫◆❖⬥⌧",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0xA7: "▪☐✦★★",
        0xD7: "⮘➢⮙⮛",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕",
        0xFB: "✗✓☒☑",
    },
    "wingdings 2": {0x27: "☎", 0x2A: "☐", 0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0xA3: "☐"},
    "wingdings 3": {0x21: "←→↑↓↖↗↙↘", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷", 0x91: "←→↑↓" * 5, 0xC5: "←→↑↓" * 2},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x72: "✗"},
}
_FONTS |= dict.fromkeys(("symbolmt", "symbol mt"), _FONTS["symbol"])


def as_drawn(text: str, font: str) -> str:
    """Return the characters that the font draws for this text."""
    return text.translate(_table(font)) if (font := font.lower()) in _FONTS else text


@cache
def _table(font: str) -> dict[int, str]:
    """Map a symbol's three spellings: its code, that code in Windows-1252, and that code among the private ones."""
    drawn = {0x20: " "} | dict.fromkeys(range(0x21, 0x100), "•")
    for first, characters in _FONTS[font].items():
        drawn |= enumerate(characters, first)
    private = {0xF000 + code: each for code, each in drawn.items()}
    if 0x80 in _FONTS[font]:
        drawn |= {ord(bytes([code]).decode("cp1252", "ignore") or chr(code)): drawn[code] for code in range(0x80, 0xA0)}
    return drawn | private | {0xA0: "\xa0"}
