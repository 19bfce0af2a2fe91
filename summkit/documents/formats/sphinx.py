"""What Sphinx's roles and directives show on a page. reStructuredText and MyST Markdown share them."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5

from summkit.documents.formats.formatting import raised
from summkit.runtime import console
from summkit.text.document import EQUATION, PROSE, Role

Parse = Callable[[str], Iterable[tuple[Role, str]]]

_ADMONITIONS = "attention caution danger error hint important note seealso tip warning".split()
_CODE = """code code-block code-cell sourcecode parsed-literal productionlist doctest testcode testoutput ipython math
    mermaid graphviz digraph uml eval-rst r python julia ojs bash sql""".split()
_UNSEEN = """toctree contents tableofcontents meta index raw highlight image literalinclude bibliography
    footbibliography todo testsetup testcleanup default-domain currentmodule autosummary tabularcolumns""".split()
_UNTITLED = "only ifconfig container rst-class div grid grid-item module figure figure-md".split()
_CONTENT_ROLES: dict[str, Role] = {
    **dict.fromkeys(("figure", "figure-md"), "caption"),
    **dict.fromkeys(("table", "list-table", "csv-table"), "table"),
    **dict.fromkeys(("epigraph", "margin", "sidebar", "versionadded", "versionchanged", "deprecated"), "note"),
    "pull-quote": "quoted",
}
_OPTIONS = re.compile(r"\A(?:---[ \t]*\n.*?\n---[ \t]*\n|(?::[\w-]+:(?: [^\n]*)?\n(?: +\S[^\n]*\n)*)+)", re.DOTALL)
_TITLED = re.compile(r"(.*\S)\s+<[^<>]*>", re.DOTALL)


def directive_blocks(name: str, argument: str, content: str, parse: Parse, where: str) -> Iterator[tuple[Role, str]]:
    """Yield what a directive shows. One that is unknown is taken for a titled box around ordinary text."""
    name, content = name.lower(), _OPTIONS.sub("", textwrap.dedent(content) + "\n")
    if name == "include" or (name.startswith("auto") and name not in _UNSEEN):
        console.warn(f"{where} takes text from elsewhere ({name} {argument[:60]}), which is not read.")
    elif name in _ADMONITIONS:
        content = f"{argument}\n{content}"
    elif name in _CODE:
        yield "code", content
    elif name not in (*_UNSEEN, *_UNTITLED):
        yield from ((_CONTENT_ROLES.get(name, "heading"), text) for _, text in parse(argument))
    if name not in (*_CODE, *_UNSEEN):
        yield from ((_CONTENT_ROLES.get(name, role) if role in PROSE else role, text) for role, text in parse(content))


def role_text(name: str, content: str) -> str:
    """Return what a role such as {ref}`the plan <site-plan>` shows. A citation in brackets shows no words."""
    if name.startswith(("cite", "footcite")) and not name.endswith((":t", ":ts", ":ct")):
        return ""
    if name == "math":
        return formula_text(content)
    if name in ("sup", "superscript"):
        return raised(content)
    if name in ("pep", "rfc"):
        return f"{name.upper()} {content}"
    if name == "abbr":
        return content.partition(" (")[0]
    if titled := _TITLED.fullmatch(content):
        return titled[1]
    if name in ("ref", "doc", "numref"):  # The page has the target's title, for which its label must do.
        return re.sub("[-_]", " ", content.rpartition("/")[2])
    return content[1:].rpartition(".")[2] if content.startswith("~") else content.removeprefix("!")


def formula_text(tex: str) -> str:
    """Write out a formula that is only a row of symbols. HTML has the same names as TeX for most of them."""
    tex = re.sub(r"\\cdot\b", "⋅", tex)  # HTML's "cdot" is the letter ċ.
    text = re.sub(r"\\([A-Za-z]{2,}|%)", lambda found: html5.get(f"{found[1]};", found[0].replace("\\%", "%")), tex)
    text = re.sub(r"\^(?:\{([-+\d]+)\}|(\d))", lambda found: raised(found[1] or found[2]), text)
    return EQUATION if re.search(r"[\\{}]", text) else " ".join(text.split())


def joined(pieces: Iterable[str | None]) -> str:
    """Join a paragraph's pieces. None stands for a mark that is left out, with the space before it."""
    kept = [""]
    for piece in pieces:
        if piece is None:
            kept[-1] = kept[-1].rstrip()
        else:
            kept.append(piece)
    return "".join(kept).strip()
