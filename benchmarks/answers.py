"""How often the default method finds a question's answer, and how often it declines. Exits 1 if a target is missed.

    python benchmarks/answers.py FOLDER [--half validation] [--show]

FOLDER has the files that focus_questions.txt names. The questions are model-written. An answer is found if one of the
three best sentences has its words, whether or not the question is then declined. It is shown if it also isn't declined.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import summkit
from summkit.summarizer import Length
from summkit.text import Candidates, Request
from summkit.text.languages.choosing import ExpectedLanguage

ANSWERABLE = ("plain", "table", "loose", "reworded")


def questions(half: str) -> Iterator[tuple[str, str, str, list[str]]]:
    """Yield each question after its file and its kind, and before the words of its answers."""
    files = []
    for section in Path(__file__).with_name("focus_questions.txt").read_text(encoding="utf-8").split("\n\n")[1:]:
        heading, *lines = section.splitlines()
        own_half, *named = heading.strip("[]").split()
        if own_half == half:
            files += named
            for file in named or files:
                for kind, _, rest in (line.partition(": ") for line in lines):
                    question, *answers = rest.split(" | ")
                    yield file, kind, question, answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["validation", "test"], default="test")
    parser.add_argument("--show", action="store_true", help="Print each mistake.")
    options = parser.parse_args()
    asked, method, results = sorted(questions(options.half)), summkit.load(), defaultdict(list)
    documents = {file: summkit.read(options.folder / file) for file in {each[0] for each in asked}}
    for file, kind, question, answers in asked:
        whole = Candidates.split(
            documents[file], method.splitter, request=Request(question), language=ExpectedLanguage()
        )
        (summary,) = method.summarize_documents([whole], Length())
        found, declined = any(each in " ".join(summary.text.split()) for each in answers), not summary.answered
        results[kind].append((found, found and not declined, declined))
        if options.show and (declined or not found if answers else not declined):
            print(f"{file}, {kind}, {'declined' if declined else 'answered'}: {question}\n    {summary.text!r:.200}")
    results["answerable"] = [each for kind in ANSWERABLE for each in results[kind]]
    rates = {kind: np.mean(each, axis=0) for kind, each in results.items()}
    print(f"Ranked by {summary.ranked_by}.\n{'':12}questions  found  shown  declined")
    for kind in (*ANSWERABLE, "answerable", "subject", "absent", "other"):
        print(f"{kind:12}{len(results[kind]):9}", *(f"{rate:6.1%}" for rate in rates[kind]))
    declined = {kind: each[2] for kind, each in rates.items()}
    met = declined["other"] >= 0.95 and declined["absent"] >= 0.6 and declined["answerable"] <= 0.1
    sys.exit(int(not met or rates["reworded"][0] < 0.7))


if __name__ == "__main__":
    main()
