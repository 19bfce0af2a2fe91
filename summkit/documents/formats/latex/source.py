"""Making one source of a LaTeX file: without comments, with the files that it includes and its macros expanded."""

import re
from pathlib import Path
from typing import NamedTuple

from summkit.documents.formats.base import InputFile
from summkit.documents.opening import Uploaded, read_text, too_large
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

VERBATIM = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt")
_KEPT = rf"""\\begin\{{(?P<literal>{"|".join(map(re.escape, VERBATIM))})\}}(?s:.*?)(?:\\end\{{(?P=literal)\}}|\Z)
    |\\verb\*?(?P<edge>[^a-z\s]).*?(?P=edge)|\\(?:url|href)\{{[^{{}}\n]*\}}"""
_COMMENT = re.compile(
    rf"""(?P<kept>{_KEPT}|\\[\\%]|\\let\s*\\\w+\s*=?\s*\\iffalse)|%.*(?:\n[ \t]*(?=\S))?
    |\\begin\{{comment\}}(?s:.*?)(?:\\end\{{comment\}}|\Z)|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b)""",
    re.VERBOSE,
)
_INPUT = re.compile(
    rf"""{_KEPT}|\\(?:input|include|subfile)(?:\s*\{{(?P<name>[^{{}}\#\\]+)\}}|\ +(?P<bare>[\w./-]+))
    |\\(?:sub)?import\{{(?P<folder>[^{{}}]*)\}}\{{(?P<imported>[^{{}}]+)\}}
    |\\usepackage(?:\[[^\]]*\])?\{{(?P<package>[\w./-]+)\}}""",
    re.VERBOSE,
)
_MACRO = re.compile(rf"{_KEPT}|\\(?P<name>[A-Za-z@]+)|\\.", re.VERBOSE)
_DEFINITION = re.compile(
    r"\*?\s*(?:\{\s*\\(?P<braced>[A-Za-z@]+)\s*\}|\\(?P<bare>[A-Za-z@]+))\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\]\s*)?|(?P<parameters>(?:#\d)*))(?=\{)"
)
_ENVIRONMENT = re.compile(r"\*?\s*\{[\w*]+\}(?:\s*\[[^\]]*\]){0,2}")
_FRONT = re.compile(r"\\(title|subtitle|abstract)\s*(?:\[[^\]]*\])?(?=\s*\{)")
_DEFINERS = "newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator def gdef".split()
# A class file's own versions of these are too intricate to follow, and mean what the usual ones do.
_STRUCTURE = re.compile(
    r"(?:sub)*(?:section|paragraph)|chapter|title|author|maketitle|caption|footnote|item|cite\w*|.*@.*"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\?.)?", re.DOTALL)


class _Macro(NamedTuple):
    arguments: int
    default: str | None
    body: str


def whole_source(file: InputFile) -> str:
    files, macros = _Includer(file), _Expander(file.path)
    source = macros.expanded(files.source(file.path, ()), ())
    if "\\documentclass" in source and "\\begin{document}" not in source:
        raise ValueError("it has no \\begin{document}")
    # A macro may have held a file's name, or the command that includes it.
    whole = files.with_inputs(source, file.path, (file.path.resolve(),))
    source = source if whole == source else macros.expanded(whole, ())
    preamble, begins, document = source.partition("\\begin{document}")
    if not begins:
        return source
    # Of the preamble, only the title and the abstract are text. The rest need not even parse.
    front = (f"\\{each[1]}{{{_argument(preamble, each.end())[0]}}}\n" for each in _FRONT.finditer(preamble))
    return "".join(front) + document.partition("\\end{document}")[0]


class _Includer:
    def __init__(self, file: InputFile) -> None:
        self.main, self.encoding, self.folder = file.path, file.encoding, file.path.absolute().parent.resolve()
        self.size = self.count = 0

    def source(self, path: Path, around: tuple[Path, ...]) -> str:
        text = re.sub(r"\r\n?", "\n", read_text(path, self.encoding, MAX_CHARACTERS))
        self.size, self.count = self.size + len(text), self.count + 1
        if self.size > MAX_CHARACTERS:
            raise too_large(self.main)
        if self.count > 2000:
            raise too_large(self.main, 2000, "included files")
        text = _COMMENT.sub(lambda found: found["kept"] or "", text)
        if around and "\\begin{document}" in text:  # A subfile is a document of its own.
            text = text.partition("\\begin{document}")[2].partition("\\end{document}")[0]
        return self.with_inputs(text, path, (*around, path.resolve()))

    def with_inputs(self, text: str, path: Path, around: tuple[Path, ...]) -> str:
        return _INPUT.sub(lambda found: self._included(found, path, around), text)

    def _included(self, found: re.Match[str], path: Path, around: tuple[Path, ...]) -> str:
        name = found["name"] or found["bare"] or (found["imported"] and f"{found['folder']}/{found['imported']}")
        if isinstance(self.main, Uploaded) and (name or found["package"]):  # It has no folder.
            if name:
                console.warn(f"{path} takes in {name}, which is not read. Put its text into this file.")
            return ""
        if found["package"]:
            return self._definitions((self.folder / f"{found['package']}.sty").resolve())
        if not name:
            return found[0]
        names = (name.strip(' "') + suffix for suffix in (".tex", ""))
        places = [(folder / each).resolve() for each in names for folder in (self.folder, path.parent)]
        # Somebody else's file must not be able to put this machine's secrets into a summary.
        inside = [place for place in places if place.is_relative_to(self.folder)]
        file = next((place for place in inside if place.is_file() and not place.name.startswith(".")), None)
        if file in around:
            raise SummkitError(f"{path} takes in {name}, which leads back to it.")
        if file is None:
            cause = "missing" if inside else "outside its folder"
            console.warn(f"{path} takes in {name}, which is {cause}, and is not read.")
        return f"{self.source(file, around)}\n" if file else ""

    def _definitions(self, package: Path) -> str:
        """Return the plain one-line macros of a package beside the document. The rest of it is layout."""
        if not (package.is_relative_to(self.folder) and package.is_file()):
            return ""
        lines = _COMMENT.sub(lambda found: found["kept"] or "\n", read_text(package, self.encoding, MAX_CHARACTERS))
        plain = (line for line in lines.splitlines() if "@" not in line and line.count("{") == line.count("}"))
        return "".join(f"{line}\n" for line in plain if line.startswith(("\\newcommand", "\\def\\")))


class _Expander:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.known: dict[str, _Macro] = {}
        self.uses = self.size = 0

    def expanded(self, text: str, around: tuple[str, ...]) -> str:
        pieces, done, at = list[str](), 0, 0
        while found := _MACRO.search(text, at):
            name, at, replacement = found["name"], found.end(), ""
            if name in _DEFINERS and (definition := _DEFINITION.match(text, at)):
                body, at = _argument(text, definition.end())
                if not _STRUCTURE.fullmatch(name := definition["braced"] or definition["bare"]):
                    count = int(definition["count"] or len(definition["parameters"] or "") // 2)
                    self.known[name] = _Macro(count, definition["default"], body)
            elif name in ("newenvironment", "renewenvironment") and (opening := _ENVIRONMENT.match(text, at)):
                # Its halves each hold half an environment, which no parser follows.
                at = _argument(text, _argument(text, opening.end())[1])[1]
            elif name in self.known and name not in around and len(around) < 20:
                body, at = self._applied(self.known[name], text, at, around)
                # The braces keep a macro at its end from running into the letters that follow.
                replacement = self.expanded(body, (*around, name)) + "{}" * text[at : at + 1].isalpha()
            else:
                continue
            pieces += [text[done : found.start()], replacement]
            done = at
        return "".join(pieces) + text[done:]

    def _applied(self, macro: _Macro, text: str, at: int, around: tuple[str, ...]) -> tuple[str, int]:
        arguments = []
        if macro.default is not None:
            option = _OPTION.match(text, at)
            arguments, at = ([option[1]], option.end()) if option else ([macro.default], at)
        while len(arguments) < macro.arguments:
            argument, at = _argument(text, at)
            arguments.append(self.expanded(argument, (*around, "")))
        body = re.sub(r"#([1-9])", lambda number: "".join(arguments[int(number[1]) - 1 :][:1]), macro.body)
        self.uses, self.size = self.uses + 1, self.size + len(body)
        if self.uses > 500_000 or self.size > MAX_CHARACTERS:
            raise SummkitError(f"The macros of {self.path} grow past the limit of {MAX_CHARACTERS:,} characters.")
        return body, at


def _argument(text: str, at: int) -> tuple[str, int]:
    """Return the next group without its braces, or else the next token, and where it ends."""
    token = _TOKEN.match(text, at)
    assert token
    if token[1] != "{":
        return token[1] or "", token.end()
    depth = 0
    for brace in _BRACE.finditer(text, token.start(1)):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return text[token.end() : brace.start()], brace.end()
    raise ValueError(f"a brace is never closed, near {text[at : at + 40]!r}")
