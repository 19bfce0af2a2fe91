from itertools import pairwise
from pathlib import Path

import pytest

from tests.documents.reading import refusal
from tests.helpers import blocks


def blocks_of(source):
    Path("a.tex").write_text(source)
    return blocks("a.tex")


def test_a_paper_with_inputs_macros_floats_and_references():
    Path("parts").mkdir()
    Path("parts/one.tex").write_text("\\section{Pumps}\\label{s}\n\\boat{} has a \\rated{new} pump. % A secret\n")
    assert blocks_of(r"""\documentclass{article}\def\boat{Ariel}\newcommand{\rated}[2][very]{#1 #2}\title{The \boat}
        \begin{document}\maketitle \input{parts/one}
        It lifts $10^3$ litres\footnote{When it is clean.} at 50\% of the cost~\cite{a,b}, as Section~\ref{s}
        \begin{figure}[t]\includegraphics[width=3cm]{p.png}\caption{The caf\'e.}\end{figure}
        says.

        \begin{verbatim}run % all\end{verbatim}
        \iffalse Old text. \fi
        \begin{itemize}\item We use \begin{equation}x=1.\end{equation}\end{itemize}
        \begin{thebibliography}{9}\bibitem{a} A. Marsh.\end{thebibliography}\end{document} Scraps.""") == [
        ("title", "The Ariel"),
        ("heading", "Pumps"),
        ("body", "Ariel has a very new pump."),
        ("body", "It lifts 10³ litres at 50% of the cost [1, 2], as Section 1 says."),
        ("note", "When it is clean."),
        ("caption", "The café."),
        ("code", "run % all"),
        ("item", "We use [equation]."),
        ("reference", "A. Marsh."),
    ]


@pytest.mark.parametrize(("name", "cause"), [("gone", "missing"), ("../secret", "outside its folder")])
def test_an_input_that_is_not_read_is_named(capsys, name, cause):
    Path("secret.tex").write_text("Hidden.")
    Path("paper").mkdir()
    Path("paper/a.tex").write_text(f"Shown.\\input{{{name}}}")
    assert blocks("paper/a.tex") == [("body", "Shown.")]
    assert f"{name}, which is {cause}" in capsys.readouterr().err


def test_loops_end():
    assert blocks_of(r"\def\a{x\a}It is \a.") == [("body", "It is x.")]
    Path("a.tex").write_text(r"\input{a}")
    assert "leads back to it" in refusal("a.tex")
    names = "abcdefghijk"
    doubling = "".join(f"\\def\\{one}{{{f'{chr(92)}{other} ' * 9}}}" for one, other in pairwise(names))
    Path("a.tex").write_text(f"{doubling}\\def\\k{{{'x' * 5000}}}\\a")
    assert "grow past the limit" in refusal("a.tex")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\let\ifdraft\iffalse \begin{document}It floats.\end{document}", "It floats."),
        (r"\usepackage{mine}\begin{document}\boat{} floats.\end{document}", "Ariel floats."),
        (r"\def\take#1{\input{#1}}\begin{document}\take{b}\end{document}", "It sinks."),
        (r"\newcolumntype{C}{>{$}c<{$}}\begin{document}It floats.\end{document}", "It floats."),
        (r"\abstract{It floats.}\begin{document}\end{document}", "It floats."),
        (r"\newenvironment{q}{\begin{quote}}{\end{quote}}\begin{q}[wide]It floats.\end{q}", "It floats."),
        (
            r"It has \SI{30}{\percent} of \qty{5}{\kilo\gram}, or $\frac{a+b}{2}$.",
            "It has 30% of 5 kilogram, or (a+b)/2.",
        ),
        (r"\begin{itemize}\item<2-> It floats.\end{itemize}", "It floats."),
    ],
)
def test_what_real_sources_do(source, text):
    Path("mine.sty").write_text("\\newcommand{\\boat}{Ariel} % Its name\n\\def\\@x{y}")
    Path("b.tex").write_text("It sinks.")
    assert [found for _, found in blocks_of(source)] == [text]
