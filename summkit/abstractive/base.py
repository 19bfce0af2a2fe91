"""What every summarizer that writes with an encoder-decoder shares."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from summkit.abstractive.beam_search import BANNED, BeamSearch, Hypothesis
from summkit.abstractive.decoding import CachedDecoder
from summkit.abstractive.extracted_source import Passages
from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Length, Summary
from summkit.summarizer.models.parts import Part
from summkit.summarizer.selection import Ranking, extract
from summkit.summarizer.writing.finishing import whole_sentences
from summkit.summarizer.writing.planning import Capacity, Draft, Job, Plan
from summkit.summarizer.writing.writer import WORDS_A_TOKEN, Advance, WritingSummarizer
from summkit.text import Candidates

_LIMIT = "model.generation.max_tokens"
_COMPRESSION = 1.7
"""Chosen on PubMed's validation split."""
_USUAL_SHARE = 1 / 3
"""Of its limit of tokens, about what a model writes."""
_FEWEST_AT_ONCE = 8
_STEPS_OF_A_BAR = 10
_CANDIDATE_BEAMS = 6


class Abstractor(WritingSummarizer):
    subwords: Subwords
    search: BeamSearch
    passages: Passages | None

    @abstractmethod
    def decoder(self, rows: Sequence[Features]) -> CachedDecoder:
        """Encode a batch."""

    def generate(self, rows: Sequence[Features], search: BeamSearch | None = None) -> list[list[int]]:
        """Each row's token ids, before any post-processing."""
        return [found[0][1] if found else [] for found in self.hypotheses(rows, search or self.search)]

    def hypotheses(self, rows: Sequence[Features], search: BeamSearch) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for group in search.batches([len(row["source_ids"]) for row in rows]):
            batch = [rows[index] for index in group]
            banned = [row[BANNED] for row in batch] if BANNED in batch[0] else None
            found.update(
                zip(group, search(self.decoder(batch), list(map(self.min_tokens, batch)), banned), strict=True)
            )
        return [found[index] for index in range(len(rows))]

    def features(self, documents: Sequence[Candidates]) -> Sequence[Features]:
        return [self.subwords.source(document.text, document.language) for document in documents]

    def min_tokens(self, row: Features) -> int:
        """Held to a minimum near its own length, a short document would be padded with inventions."""
        return min(self.search.min_tokens, len(row["source_ids"]) // 2)

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        short = list(map(self._too_short, documents))
        wanted = [document for document, is_short in zip(documents, short, strict=True) if not is_short]
        written = iter(super().summarize_batch(wanted, length))
        pairs = zip(documents, short, strict=True)
        return [_as_it_is(document, length) if is_short else next(written) for document, is_short in pairs]

    def _choose_with(self, extractor: Part | None, readable: bool = True) -> None:
        """What chooses the passages of a long document."""
        self.parts = [extractor] if extractor else []
        self.passages = Passages(self.subwords, extractor, readable) if extractor else None
        self.selector = self.passages.selector if self.passages else None
        self.traits = replace(self.traits, readable=bool(self.passages and self.passages.readable))

    def capacity(self) -> Capacity:
        tokens = max(self.search.min_tokens, _USUAL_SHARE * self.search.max_tokens)
        return Capacity(
            max(int(WORDS_A_TOKEN * tokens), 1), max(int(WORDS_A_TOKEN * self.subwords.room), 1), _COMPRESSION
        )

    def narrow(self, body: Candidates, length: Length) -> Candidates:
        """If it can be, more than its shortest summary."""
        room = self.subwords.room
        return self._relevant(body, length, min(self.search.min_tokens + 1, room // 2), room, self.subwords.count)

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        rows, warnings = zip(*self._rows(jobs), strict=True)
        whole, parts = ([n for n, job in enumerate(jobs) if (job.part is None) == kind] for kind in (True, False))
        written = dict(zip(whole, self.generate([rows[n] for n in whole]) if whole else (), strict=True))
        advance(len(whole))
        # Barred from repeating three tokens, a model misspells a long term. The plan takes repeated sentences out.
        search, step = self.search.but(no_repeat_ngram=0), max(len(parts) // _STEPS_OF_A_BAR, _FEWEST_AT_ONCE)
        for group in (parts[start : start + step] for start in range(0, len(parts), step)):
            written.update(zip(group, self.generate([rows[n] for n in group], search), strict=True))
            advance(len(group))
        return [self._draft(row, written[index], warnings[index]) for index, row in enumerate(rows)]

    def _draft(self, row: Features, ids: list[int], warnings: Sequence[str] = ()) -> Draft:
        if unknown := self.subwords.unknown(row["source_ids"]):
            warnings = [
                *warnings,
                f"The model's tokenizer can't represent {unknown:,} piece(s) of the text that it read.",
            ]
        limit = _LIMIT if len(ids) == self.search.max_tokens else None
        return Draft(self.subwords.decode(ids), int(row["source_words"][0]), limit, warnings)

    def _rows(self, jobs: Sequence[Job]) -> Iterator[tuple[Features, Sequence[str]]]:
        """What the backbone reads, with the extractor's warnings. A part too has its whole document's topics."""
        documents = {id(job.candidates): job.candidates for job in jobs}
        whole = dict(zip(documents, self.features([each.as_prose() for each in documents.values()]), strict=True))
        for job in jobs:
            row = whole[id(job.candidates)]
            if job.part is not None:
                yield row | self.subwords.source(" ".join(job.candidates.spoken(job.part)), job.candidates.language), ()
            else:
                yield self.passages.refill(job.candidates, row) if self.passages else (row, ())

    def alternatives(self, body: Candidates, length: Length) -> list[str]:
        """Those of more beams, in which no name or number can be written that the source lacks."""
        jobs = Plan(body, length, self.capacity(), self.selector).next_jobs()
        rows = [row | {BANNED: self.subwords.absent_facts(row["source_ids"])} for row, _ in self._rows(jobs)]
        search = self.search.but(beams=max(self.search.beams, _CANDIDATE_BEAMS))
        found = zip(rows, self.hypotheses(rows, search), strict=True)
        beams = [[self._draft(row, ids) for _, ids in hypotheses] for row, hypotheses in found]
        texts = (whole_sentences(each.text, each.limit, body.language) for each in chain(*zip_longest(*beams)) if each)
        return list(dict.fromkeys(chain(*(sentences for sentences, cut in texts if len(sentences) > len(cut)))))

    def _too_short(self, document: Candidates) -> bool:
        if len(document.spans) >= self.search.min_tokens:
            return False
        row = self.subwords.source(document.as_prose().text, document.language)
        read, words = row["source_words"]
        return bool(read == words) and len(row["source_ids"]) < self.search.min_tokens


def check_positions(checkpoint: str, positions: int | None, **limits: int) -> None:
    for key, tokens in limits.items():
        if positions and tokens > positions:
            raise SummkitError(f"{key} is {tokens:,}, but {checkpoint} has only {positions:,} positions.")


def _as_it_is(document: Candidates, length: Length) -> Summary:
    count = len(document.spans)
    summary = extract(document, Ranking(range(count), [1.0] * count, count), length)
    warning = "The document is shorter than the model's shortest summary, so its own sentences were kept."
    return replace(summary, warnings=[warning, *summary.warnings], document_scores=())
