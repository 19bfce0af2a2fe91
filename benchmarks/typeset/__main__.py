"""Typeset papers in turn by each template, and compare their summaries with those of their plain text.

    python -m benchmarks.typeset DATA FOLDER [--split test] [--papers 45] [--words 100]

It needs pdflatex with the publishers' classes, groff, pandoc, LibreOffice and Chromium. PDFs in FOLDER are kept.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import summkit
from benchmarks.typeset.paper import Paper, paper_of
from benchmarks.typeset.templates import TEMPLATES
from summkit.data.sources import open_source
from summkit.metrics.rouge import rouge
from summkit.text import Candidates
from summkit.text.structure.outline import outline_of


def letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def typeset(paper: Paper, template: str, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        TEMPLATES[template](paper, Path(folder))
        path.write_bytes(Path(folder, "paper.pdf").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--papers", type=int, default=45)
    parser.add_argument("--words", type=int, default=100)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    method, results = summkit.load(), defaultdict(list)
    examples = islice(open_source(options.data).read(options.split), options.papers)
    for number, (example, template) in enumerate(zip(examples, cycle(TEMPLATES))):
        paper, path = paper_of(example, number), options.folder / f"{number}.{template}.pdf"
        if not path.exists():
            typeset(paper, template, path)
        document, plain = summkit.read(path), "\n\n".join(map(" ".join, paper.body))
        summaries = [method.summarize(each, words=options.words) for each in (document, plain)]
        # Whole is as the corpus has it, or as the plain text was cut.
        sentences = [each for paragraph in paper.body for each in paragraph]
        whole = set(map(letters, [*sentences, *outline_of(Candidates.split(plain, method.splitter)).sentences]))
        wrong = [each.text for each in summaries[0].sentences if letters(each.text) not in whole]
        for sentence in wrong:
            print(f"{path.name}: {sentence}")
        read = letters(document.text)
        row = [not wrong, fmean(letters(each) in read for each in sentences)]
        row += [rouge(summary.text, example.references)["rouge1"] for summary in summaries]
        for name in (template, "all"):
            results[name].append(row)
    print(f"{'':<16}papers  clean summaries  sentences intact  ROUGE-1  of plain text")
    for name in [*filter(results.__contains__, TEMPLATES), "all"]:
        means = (100 * fmean(column) for column in zip(*results[name], strict=True))
        print("{:<16}{:6}{:16.0f}%{:17.1f}%{:9.2f}{:15.2f}".format(name, len(results[name]), *means))


if __name__ == "__main__":
    main()
