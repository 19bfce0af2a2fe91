"""Each template writes paper.pdf into the working folder that it is given."""

import os
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.typeset.paper import Paper

_CELLS = [["Model", "Precision", "Recall"], ["Baseline", "71.2", "64.0"], ["Ours", "78.9", "70.3"]]
_HEAD = "Journal of Results, Vol. 12"


def _run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)


def _flow(paper: Paper, forms: dict[str, str]) -> Iterator[str]:
    """The sections, the thanks and the references. Each form is filled with a number and a text."""
    counts = dict.fromkeys(forms, 0)

    def form(name: str, text: str | None) -> str:
        counts[name] += bool(text)
        return forms[name].replace("NUMBER", str(counts[name])).replace("TEXT", text) if text else ""

    for heading, paragraphs in paper.sections:
        yield form("heading", heading)
        for each in paragraphs:
            first, *rest = each.sentences
            yield form("paragraph", " ".join([first + form("note", each.footnote), *rest]))
            yield form("figure", each.figure) + form("table", each.table)
    yield form("closing", "Acknowledgements") + form("paragraph", paper.thanks)
    yield form("references", "".join(form("reference", each) for each in paper.references))


def _latex(preamble: str, opening: str, paper: Paper, folder: Path) -> None:
    grid = r"\begin{tabular}{lrr}\hline " + r" \\ ".join(map(" & ".join, _CELLS)) + r"\\\hline\end{tabular}"
    drawing = r"\fbox{\parbox[c][3cm]{0.8\linewidth}{\centering\scriptsize Input \hfill Encoder \hfill Output}}"
    forms = {
        "heading": "\\section{TEXT}\n",
        "paragraph": "TEXT\n\n",
        "note": r"\footnote{TEXT}",
        "figure": rf"\begin{{figure}}[tbh]\centering{drawing}\caption{{TEXT}}\end{{figure}}" + "\n\n",
        "table": rf"\begin{{table*}}[t]\centering\caption{{TEXT}}{grid}\end{{table*}}" + "\n\n",
        "closing": "\\section*{TEXT}\n",
        "reference": "\\bibitem{rNUMBER} TEXT\n",
        "references": r"\begin{thebibliography}{99}TEXT\end{thebibliography}",
    }
    names = rf"\title{{{paper.title}}}\author{{{', '.join(paper.authors)}}}"
    parts = [preamble.replace("HEAD", _HEAD), r"\begin{document}", names, r"\maketitle", opening, *_flow(paper, forms)]
    (folder / "paper.tex").write_text("\n".join([*parts, r"\end{document}"]))
    for _ in range(2):
        _run(folder, "pdflatex", "-interaction=batchmode", "paper.tex")


def _browser(paper: Paper, folder: Path) -> None:
    grid = "".join(f"<tr><td>{'<td>'.join(row)}" for row in _CELLS)
    forms = {
        "heading": "<h2>NUMBER TEXT</h2>",
        "paragraph": "<p>TEXT</p>",
        "note": "<sup>NUMBER</sup>",
        "figure": "<figure><div></div><figcaption>Figure NUMBER. TEXT</figcaption></figure>",
        "table": f"<table><caption>Table NUMBER. TEXT</caption>{grid}</table>",
        "closing": "<h2>TEXT</h2>",
        "reference": "<li>TEXT</li>",
        "references": "<h2>References</h2><ol>TEXT</ol>",
    }
    style = f"""@page {{ size: A4; margin: 22mm 18mm; @top-left {{ content: "{_HEAD}"; font: 8pt sans-serif }}
        @bottom-center {{ content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif }} }}
        main {{ columns: 2; column-gap: 6mm; font: 10pt/1.25 serif; text-align: justify }}
        h2 {{ font: bold 11pt sans-serif }}
        p {{ margin: 0; text-indent: 1.2em }} figure, table {{ margin: 1em 0; width: 100%; break-inside: avoid }}
        figure div {{ height: 3cm; border: 1px solid }} figcaption, caption, ol {{ font-size: 9pt }}"""
    notes = "".join(f"<li>{each.footnote}" for _, section in paper.sections for each in section if each.footnote)
    contents = "".join(f"<div>{n} {name} {'. ' * 30}{n}</div>" for n, (name, _) in enumerate(paper.sections, start=1))
    page = f"<style>{style}</style><h1>{paper.title}</h1>{', '.join(paper.authors)}<main><h2>Contents</h2>{contents}"
    (folder / "paper.html").write_text(f"{page}{''.join(_flow(paper, forms))}<h2>Notes</h2><ol>{notes}</ol></main>")
    quiet = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags = [*quiet.split(), "disable-sync", "no-pdf-header-footer", "print-to-pdf=paper.pdf", "user-data-dir=profile"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    _run(folder, "chromium", *(f"--{flag}" for flag in flags), "paper.html")


def _word_processor(paper: Paper, folder: Path) -> None:
    import docx
    from docx.oxml import OxmlElement, ns

    grid = "\n".join(f"| {' | '.join(row)} |" for row in [_CELLS[0], ["---"] * 3, *_CELLS[1:]])
    forms = {
        "heading": "# NUMBER TEXT\n\n",
        "paragraph": "TEXT\n\n",
        "note": "^[TEXT]",
        "figure": "*Figure NUMBER: TEXT*\n\n",
        "table": f"{grid}\n\n: Table NUMBER: TEXT\n\n",
        "closing": "# TEXT\n\n",
        "reference": "1. TEXT\n",
        "references": "# References\n\nTEXT",
    }
    (folder / "paper.md").write_text(f"% {paper.title}\n% {'; '.join(paper.authors)}\n\n{''.join(_flow(paper, forms))}")
    _run(folder, "pandoc", "--from=markdown-fancy_lists-smart", "paper.md", "-o", "paper.docx")
    document = docx.Document(str(folder / "paper.docx"))
    section = document.sections[0]
    section._sectPr.append(OxmlElement("w:cols", {ns.qn("w:num"): "2", ns.qn("w:space"): "400"}))
    section.header.paragraphs[0].text = paper.title
    section.footer.paragraphs[0]._p.append(OxmlElement("w:fldSimple", {ns.qn("w:instr"): "PAGE"}))
    document.save(str(folder / "paper.docx"))
    _run(folder, "soffice", "--headless", "--convert-to", "pdf", "paper.docx")


def _troff(paper: Paper, folder: Path) -> None:
    grid = ".TS\ncenter;\nl n n.\n" + "\n".join(map("\t".join, _CELLS)) + "\n.TE\n"
    forms = {
        "heading": ".NH\nTEXT\n",
        "paragraph": ".PP\n\\&TEXT\n",
        "note": "\\**\n.FS\n\\&TEXT\n.FE\n\\&",
        "figure": ".KF\n.sp 3c\n.LP\n\\fBFig. NUMBER.\\fP TEXT\n.sp\n.KE\n",
        "table": f".KF\n.LP\n\\fBTable NUMBER.\\fP TEXT\n{grid}.sp\n.KE\n",
        "closing": ".SH\nTEXT\n",
        "reference": ".IP [NUMBER]\nTEXT\n",
        "references": ".SH\nReferences\nTEXT",
    }
    opening = f".ds LH {_HEAD}\n.ds CH\n.ds RH %\n.TL\n{paper.title}\n.AU\n{', '.join(paper.authors)}\n.2C\n"
    (folder / "paper.ms").write_text(opening + "".join(_flow(paper, forms)).replace("\\& ", "\\&"))
    made = subprocess.run(["groff", "-ms", "-t", "-Tpdf", "paper.ms"], cwd=folder, capture_output=True, check=False)
    (folder / "paper.pdf").write_bytes(made.stdout)


_FANCY = r"\usepackage{fancyhdr}\pagestyle{fancy}\lhead{HEAD}\rhead{\leftmark}"
TEMPLATES: dict[str, Callable[[Paper, Path], None]] = {
    "article": partial(_latex, rf"\documentclass[twocolumn]{{article}}{_FANCY}", r"\tableofcontents"),
    "IEEEtran": partial(_latex, r"\documentclass[journal]{IEEEtran}\markboth{HEAD}{Short title}", ""),
    "elsarticle": partial(_latex, r"\documentclass[5p,times]{elsarticle}\journal{HEAD}", r"\tableofcontents"),
    "revtex": partial(_latex, r"\documentclass[aps,prd,twocolumn,nofootinbib]{revtex4-2}", r"\tableofcontents"),
    "three columns": partial(
        _latex,
        r"\documentclass[twoside]{scrartcl}\usepackage{multicol,float,lmodern}\usepackage[T1]{fontenc}\pagestyle{headings}"
        r"\usepackage[margin=2cm,includehead]{geometry}\renewenvironment{figure}[1][]{\par\medskip\noindent"
        r"\minipage{\linewidth}\def\caption{\captionof{figure}}}{\endminipage\medskip}\AtEndDocument{\end{multicols}}",
        r"\tableofcontents\begin{multicols}{3}\raggedright\parskip=6pt",
    ),
    "numbered draft": partial(
        _latex,
        rf"\documentclass[12pt]{{article}}\usepackage[T1]{{fontenc}}\usepackage{{lineno,setspace}}{_FANCY}",
        r"\tableofcontents\doublespacing\linenumbers",
    ),
    "Chromium": _browser,
    "LibreOffice": _word_processor,
    "groff": _troff,
}
