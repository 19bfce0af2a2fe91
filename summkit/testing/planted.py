"""A made-up corpus whose topics and summaries are known."""

import json
import random
from pathlib import Path

THEMES = {
    "harbour": "ferry anchor tide dock cargo sailor buoy mast crane pier".split(),
    "orchard": "apple cider branch blossom harvest pear ladder basket graft plum".split(),
    "railway": "engine signal track carriage tunnel platform ticket whistle siding freight".split(),
}
CUE = "Notably"
"""The first word of the sentences that make up a document's summary."""


def planted_row(generator: random.Random, id: str) -> dict[str, str]:
    """A document on one theme. Its summary is its two sentences that start with the cue."""
    words = THEMES[generator.choice(list(THEMES))]
    count = generator.randint(4, 9)
    keys = sorted(generator.sample(range(count), 2))
    sentences = [
        f"{CUE if index in keys else 'The'} {' '.join(generator.sample(words, generator.randint(1, 6)))}."
        for index in range(count)
    ]
    return {"id": id, "document": " ".join(sentences), "summary": "\n".join(sentences[index] for index in keys)}


def write_planted_corpus(folder: Path, train: int = 48, validation: int = 12, test: int = 12, seed: int = 0) -> Path:
    """Write train.jsonl, validation.jsonl and test.jsonl into `folder`, and return it."""
    generator = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for split, count in {"train": train, "validation": validation, "test": test}.items():
        rows = (json.dumps(planted_row(generator, f"{split}-{index}")) + "\n" for index in range(count))
        (folder / f"{split}.jsonl").write_text("".join(rows), encoding="utf-8")
    return folder
