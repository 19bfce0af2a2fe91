"""A corpus row as a paper with everything that gets in a summarizer's way."""

import random
import re
import unicodedata
from dataclasses import dataclass

from summkit.documents.example import Example
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter

_HEADINGS = "Introduction Background Approach Experiments Results Analysis Discussion Conclusion".split()
_NAMES = "Okafor Lindqvist Marsh Tanaka Duarte Novak Haddad Byrne".split()
_DECOYS = 14


@dataclass(frozen=True)
class Paragraph:
    sentences: list[str]
    footnote: str | None
    """Its mark follows the first sentence's stop."""
    figure: str | None
    table: str | None


@dataclass(frozen=True)
class Paper:
    title: str
    authors: list[str]
    sections: list[tuple[str, list[Paragraph]]]
    thanks: str
    references: list[str]

    @property
    def body(self) -> list[list[str]]:
        return [paragraph.sentences for _, paragraphs in self.sections for paragraph in paragraphs]


def paper_of(example: Example, seed: int) -> Paper:
    """Captions, notes and references are sentences taken out of the body, so they are as tempting as it is."""
    draw = random.Random(seed)
    found = map(_printable, Candidates.split(example.document, RuleSplitter()).sentences)
    sentences = [each for each in found if re.search(r"\w\W*\.$", each) and 6 <= len(each.split()) <= 70]
    decoys = [sentences.pop(draw.randrange(len(sentences))) for _ in range(min(_DECOYS, len(sentences) // 3))]

    def decoy(chance: float = 1) -> str | None:
        return draw.choice(decoys) if draw.random() < chance else None

    paragraphs = []
    while sentences:
        size = draw.randint(3, 7)
        paragraphs.append(Paragraph(sentences[:size], decoy(0.2), decoy(0.15), decoy(0.1)))
        del sentences[:size]
    step = -(-len(paragraphs) // len(_HEADINGS))
    sections = [(name, paragraphs[n * step :][:step]) for n, name in enumerate(_HEADINGS) if paragraphs[n * step :]]
    references = [
        f"{draw.choice('ABKM')}. {draw.choice(_NAMES)} and {draw.choice('CDRS')}. {draw.choice(_NAMES)}. {decoy()} "
        f"Journal of Results, {draw.randint(1, 60)}:{draw.randint(1, 400)}, {draw.randint(1995, 2024)}."
        for _ in range(15)
    ]
    title = " ".join(re.findall(r"[A-Za-z]+", decoys[0])[:9]).title()
    authors = [f"{first} {draw.choice(_NAMES)}" for first in ("Ada", "Ben", "Cleo")]
    return Paper(title, authors, sections, f"Our colleagues helped with this work. {decoy()}", references)


def _printable(sentence: str) -> str:
    """In ASCII and without markup, so that every program sets the same words."""
    text = unicodedata.normalize("NFKD", sentence).encode("ascii", "ignore").decode()
    return " ".join(re.sub(r"[\\{}$&#^_~<>|*`\"%@]", " ", text).split())
