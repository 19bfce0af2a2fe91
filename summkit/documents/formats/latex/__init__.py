"""Reading LaTeX."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text

from summkit.documents.formats.base import Blocks, FileFormat, Heading, InputFile
from summkit.documents.formats.formatting import raised
from summkit.documents.formats.latex import commands
from summkit.documents.formats.latex.source import VERBATIM, whole_source
from summkit.text.document import EQUATION, Role

_LISTING = re.compile(rf"\\begin\{{({'|'.join(map(re.escape, VERBATIM))})\}}(.*?)\\end\{{\1\}}", re.DOTALL)
_SETTING = re.compile(
    r"\\(?:looseness|tabcolsep|itemsep|parskip|parindent|[hv]skip|kern)\s*=?\s*-?[\d.]+\s*(?:pt|em|ex|cm|mm|in)?\b"
)
# Beamer's overlays, and an environment's options.
_OPTIONS = re.compile(r"(\\[a-z]+|\\begin\{\w+\})<[\w+,|:@.()\s-]{1,20}>|(\\begin\{[\w*]+\})\[[^\]]{0,300}\]")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_COUNTED = ("chapter", "section", "subsection", "subsubsection")


@FileFormat.register("latex")
class Latex(FileFormat):
    """Reads a LaTeX document's text, about as it would be printed."""

    suffixes = (".tex", ".latex")

    def __init__(self) -> None:
        self.plain = LatexNodes2Text(strict_latex_spaces="based-on-source")
        self.listings: list[str] = []
        self.blocks: list[tuple[Role, str]] = []
        self.levels: dict[int, int] = {}  # By the numbers of the blocks.
        self.role: Role = "body"
        self.pieces: list[str] = []
        self.waiting: list[tuple[Role, Any]] = []  # Footnotes and floats follow the paragraph that they are typed in.
        self.counts, self.number = Counter[str](), "?"
        self.labels: dict[str, str] = {}
        self.cited: dict[str, int] = {}

    def read(self, file: InputFile) -> Blocks:
        source = _SETTING.sub("", _LISTING.sub(self._set_aside, whole_source(file).replace("\0", "")))
        for _ in range(2):
            source = _OPTIONS.sub(lambda found: f"{found[1]} " if found[1] else found[2], source)
        source = re.sub(r"[<>]\{[^{}]*\$[^{}$]*\}", "", source)  # A column of formulas, in a table's layout.
        source = _FRACTION.sub(lambda found: "/".join(map(_grouped, found.groups())), source)
        walker = latexwalker.LatexWalker(source, commands.parsing_context(), tolerant_parsing=True)
        self.is_slides = "\\begin{frame}" in source
        self._block("body", walker.get_latex_nodes()[0])
        for n, (role, text) in enumerate(self.blocks):  # A reference waits between zero bytes for every label.
            text = re.sub("\0(.*?)\0", lambda found: self.labels.get(found[1], "?"), text)
            yield role, Heading(text, self.levels[n]) if n in self.levels else text

    def _set_aside(self, listing: re.Match[str]) -> str:
        self.listings.append(listing[2])
        return f"\n\\begin{{listed}}{len(self.listings) - 1}\\end{{listed}}"

    def _block(self, role: Role, nodes: Iterable[Any]) -> None:
        self._end_paragraph()
        outer, self.role = self.role, role
        self._write(nodes)
        self._end_paragraph()
        self.role = outer

    def _end_paragraph(self) -> None:
        text, self.pieces = " ".join("".join(self.pieces).split()), []
        if text:
            self.blocks.append((self.role, text))
        waiting, self.waiting = self.waiting, []
        for role, nodes in waiting:
            self._block(role, nodes)

    def _write(self, nodes: Iterable[Any]) -> None:
        for node in nodes:
            if isinstance(node, latexwalker.LatexCharsNode):
                first, *rest = _PARAGRAPH_END.split(node.chars)
                self.pieces.append(first)
                for piece in rest:
                    self._end_paragraph()
                    self.pieces.append(piece)
            elif isinstance(node, latexwalker.LatexGroupNode):
                self._write(node.nodelist)
            elif isinstance(node, latexwalker.LatexEnvironmentNode):
                self._environment(node.environmentname.rstrip("*"), node.nodelist)
            elif isinstance(node, latexwalker.LatexMacroNode):
                self._macro(node, [each for each in getattr(node.nodeargd, "argnlist", None) or () if each])
            elif isinstance(node, latexwalker.LatexMathNode):
                text = self.plain.node_to_text(node) if node.displaytype == "inline" else f" {EQUATION} "
                self.pieces.append(re.sub(r"\^(-?\d+)", lambda power: raised(power[1]), text))
            elif node is not None:
                self.pieces.append(self.plain.node_to_text(node))

    def _environment(self, name: str, nodes: list[Any]) -> None:
        role = commands.ENVIRONMENTS.get(name)
        if name in commands.FORMULAS:
            self._count("equation")
            self._write(each for each in nodes if getattr(each, "macroname", "") == "label")
            stop = self.plain.nodelist_to_text(nodes[-3:]).rstrip()[-1:]
            self.pieces.append(f" {EQUATION}{stop if stop in '.,' else ''} ")
        elif name == "listed":
            self._end_paragraph()
            self.blocks.append(("code", self.listings[int(nodes[0].chars)]))
        elif name in commands.TITLED:
            start = next((n for n, each in enumerate(nodes) if each.latex_verbatim().strip()), 0)
            titled = bool(nodes) and isinstance(nodes[start], latexwalker.LatexGroupNode)
            self._block("heading", nodes[: start + titled])
            self._block(self.role, nodes[start + titled :])
        elif role in ("caption", "table") and self.role in ("body", "item"):
            self.waiting.append((role, nodes))
        elif name not in commands.DRAWINGS:
            self._block(role if role and self.role in ("body", "item") else self.role, nodes)

    def _macro(self, node: Any, arguments: list[Any]) -> None:
        name, last = node.macroname, arguments[-1:]
        if (role := commands.BLOCKS.get(name)) == "note":
            self.waiting.append(("note", last))
        elif role:
            self._end_paragraph()
            starred = "*" in node.latex_verbatim()[: len(name) + 2]
            if name in ("caption", "captionof") or (name in _COUNTED and not starred):
                self._count(self.role if role == "caption" else name)
            if name in commands.DIVISIONS:
                self.levels[len(self.blocks)] = commands.DIVISIONS.index(name) + 1
            self._block(role, last)
        elif name in commands.CITATIONS and last:
            keys = (key.strip() for key in last[0].latex_verbatim().strip("{}").split(","))
            self.pieces.append(f"[{', '.join(str(self.cited.setdefault(key, len(self.cited) + 1)) for key in keys)}]")
        elif name in commands.REFERENCES and last:
            self.pieces.append(f"\0{last[0].latex_verbatim()}\0")
        elif name == "label" and last:
            self.labels[last[0].latex_verbatim()] = self.number
        elif name in commands.BREAKS or (name == "\\" and self.role == "table"):
            self._end_paragraph()
            self._write(last if name == "item" else ())
            self.pieces.append(" ")
        elif name == "textsuperscript":
            self.pieces.append(raised(self.plain.nodelist_to_text(last)))
        elif name == "verb":
            self.pieces.append(getattr(node.nodeargd, "verbatim_text", ""))
        elif name in commands.QUANTITIES:
            self.pieces.append(_quantity(node.latex_verbatim()[len(name) + 1 :]))
        elif name in commands.LAST_ARGUMENT or name == "emph" or (name.startswith("text") and last):
            self._write(last)
        elif name not in commands.UNREAD:
            text = name if name in commands.LOGOS else self.plain.node_to_text(node)
            self.pieces.append(text + ("" if arguments else node.macro_post_space))
        if not arguments and _PARAGRAPH_END.search(node.macro_post_space):
            self._end_paragraph()

    def _count(self, counter: str) -> None:
        """Give the next label its number."""
        self.counts[counter] += 1
        levels = _COUNTED[: _COUNTED.index(counter) + 1] if counter in _COUNTED else (counter,)
        for lower in _COUNTED[len(levels) :] if counter in _COUNTED else ():
            self.counts[lower] = 0
        self.number = ".".join(str(self.counts[level]) for level in levels).removeprefix("0.")


def _quantity(arguments: str) -> str:
    """Write siunitx's "{5}{\\kilo\\gram}" in words."""
    words = re.findall(r"[^\s{}\\]+", re.sub(r"\[.*?\]", "", arguments))
    text = " ".join(commands.UNITS.get(word, word) for word in words)
    return re.sub(r"\b(kilo|milli|centi|micro|nano|mega|giga) | (?=%)", lambda found: found[1] or "", text)


def _grouped(term: str) -> str:
    return f"({term})" if re.search(r"[+-]", term) else f"{{{term}}}"
