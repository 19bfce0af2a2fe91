"""What LaTeX's usual commands and environments are for, and the arguments that they take."""

from typing import Any

from pylatexenc import latexwalker, macrospec

from summkit.text.document import Role

DIVISIONS = "part chapter section subsection subsubsection paragraph subparagraph".split()
BLOCKS: dict[str, Role] = {
    **dict.fromkeys("title subtitle icmltitle".split(), "title"),
    **dict.fromkeys(DIVISIONS, "heading"),
    **dict.fromkeys("frametitle framesubtitle".split(), "heading"),
    **dict.fromkeys("caption subcaption captionof".split(), "caption"),
    **dict.fromkeys("footnote footnotetext thanks marginpar keywords ccsdesc".split(), "note"),
    **dict.fromkeys("author affiliation affil address institute email date".split(), "boilerplate"),
    "abstract": "body",
}
"""Commands whose last argument is a block of its own."""
ENVIRONMENTS: dict[str, Role] = {
    **dict.fromkeys("itemize enumerate description compactitem compactenum".split(), "item"),
    **dict.fromkeys("figure wrapfigure subfigure sidewaysfigure teaserfigure".split(), "caption"),
    **dict.fromkeys("table wraptable tabular tabularx tabulary longtable sidewaystable".split(), "table"),
    **dict.fromkeys("algorithm algorithmic".split(), "code"),
    **dict.fromkeys("keywords keyword IEEEkeywords".split(), "note"),
    **dict.fromkeys("acks ack acknowledgments acknowledgements".split(), "acknowledgement"),
    **dict.fromkeys("titlepage CCSXML IEEEbiography".split(), "boilerplate"),
    "thebibliography": "reference",
}
FORMULAS = "equation align alignat flalign gather multline eqnarray displaymath".split()
DRAWINGS = "tikzpicture picture pspicture filecontents".split()
CITATIONS = "cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite newcite footcite".split()
REFERENCES = "ref eqref autoref cref Cref pageref vref".split()
BREAKS = "par item bibitem newpage clearpage maketitle".split()
UNREAD = {
    **dict.fromkeys("label index color sout pagestyle thispagestyle".split(), "{"),
    **dict.fromkeys("nocite bibliographystyle bibliography".split(), "{"),
    **dict.fromkeys("vspace hspace includegraphics todo usepackage documentclass cline phantom".split(), "*[{"),
    **dict.fromkeys("captionsetup graphicspath hypersetup lstset linespread pagenumbering".split(), "[{"),
    **dict.fromkeys("setlength addtolength setcounter addtocounter fontsize markboth rule".split(), "{{"),
    **dict.fromkeys("addcontentsline definecolor".split(), "{{{"),
    "footnotemark": "[",
    "newcolumntype": "{[{",
    "column": "[{",
}
LAST_ARGUMENT = {
    **dict.fromkeys("href textcolor colorbox scalebox rotatebox raisebox foreignlanguage hyperlink".split(), "{{"),
    **dict.fromkeys("resizebox multicolumn multirow".split(), "*{{{"),
    **dict.fromkeys("url texttt textsf textsc textup mbox underline uline hl enquote".split(), "{"),
    "parbox": "[{{",
    "makebox": "[[{",
    "hyperref": "[{",
}
"""Commands of which only the last argument is text."""
TITLED = "frame block alertblock exampleblock".split()
"""Environments that may start with their heading in braces."""
QUANTITIES = {"SI": "[{{", "qty": "[{{", "si": "[{", "unit": "[{", "num": "[{"}
UNITS = {"percent": "%", "per": "per", "celsius": "°C", "degreeCelsius": "°C"}
LOGOS = ("LaTeX", "TeX", "BibTeX", "LaTeXe")
_ENVIRONMENT_ARGUMENTS = {
    **dict.fromkeys("minipage subfigure multicols thebibliography longtable tabular column".split(), "[{"),
    **dict.fromkeys("wrapfigure wraptable tabularx tabulary".split(), "[{{"),
}


def parsing_context() -> Any:
    arguments = UNREAD | LAST_ARGUMENT | QUANTITIES | {"bibitem": "[{", "textsuperscript": "{"}
    arguments |= dict.fromkeys([*BLOCKS, *REFERENCES], "*[{") | dict.fromkeys(CITATIONS, "*[[{") | {"captionof": "{[{"}
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "summkit",
        macros=[macrospec.MacroSpec(name, each) for name, each in arguments.items()],
        environments=[macrospec.EnvironmentSpec(name, each) for name, each in _ENVIRONMENT_ARGUMENTS.items()],
        prepend=True,
    )
    return context
