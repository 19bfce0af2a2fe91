"""What every summarizer that writes with an encoder-decoder shares."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import cast

from summkit.abstractive.beam_search import BANNED, BeamSearch, CachedDecoder, Hypothesis
from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features
from summkit.runtime import console
from summkit.runtime.devices.collating import padded_batches
from summkit.summarizer import Length, Summary
from summkit.summarizer.models.parts import Part
from summkit.summarizer.selection import Ranking, extract
from summkit.summarizer.writing.finishing import whole_sentences
from summkit.summarizer.writing.planning import Capacity, Draft, Job, Plan
from summkit.summarizer.writing.sources import SourceSelector
from summkit.summarizer.writing.writer import WORDS_A_TOKEN, Advance, WritingSummarizer
from summkit.text import Candidates

_TOO_SHORT = "The document is shorter than the model's shortest summary, so its own sentences were kept."


class Abstractor(WritingSummarizer):
    subwords: Subwords
    search: BeamSearch

    @abstractmethod
    def decoder(self, rows: Sequence[Features]) -> CachedDecoder:
        """Encode a batch, and return the decoder that continues it."""

    def _use_extractor(self, extractor: Part | None, readable: bool = True) -> None:
        self.parts = [extractor] if extractor else []
        self.selector = SourceSelector(extractor.summarizer, extractor.name) if extractor else None
        readable = readable and extractor is not None and extractor.summarizer.traits.readable
        self.traits = replace(self.traits, readable=readable)

    def features(self, documents: Sequence[Candidates]) -> Sequence[Features]:
        return [self.subwords.source(each.text, each.language, each.request.focus) for each in documents]

    def generate(self, rows: Sequence[Features], search: BeamSearch | None = None) -> list[list[int]]:
        """Return each row's token ids, before any post-processing."""
        return [found[0][1] if found else [] for found in self.hypotheses(rows, search or self.search)]

    def hypotheses(self, rows: Sequence[Features], search: BeamSearch) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for group in _batches(rows, search):
            batch = [rows[index] for index in group]
            banned = [row[BANNED] for row in batch] if BANNED in batch[0] else None
            found |= zip(group, search(self.decoder(batch), list(map(self.min_tokens, batch)), banned), strict=True)
        return [found[index] for index in range(len(rows))]

    def min_tokens(self, row: Features) -> int:
        """Lower the minimum for a short document, which would otherwise be padded with inventions."""
        return min(self.search.min_tokens, len(row["source_ids"]) // 2)

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        kept = [self._keep_if_short(document, length) for document in documents]
        others = [document for document, summary in zip(documents, kept, strict=True) if not summary]
        written = iter(super().summarize_batch(others, length))
        return [summary or next(written) for summary in kept]

    def _keep_if_short(self, document: Candidates, length: Length) -> Summary | None:
        if (count := len(document.spans)) >= self.search.min_tokens:
            return None
        row = self.subwords.source(document.as_prose().text, document.language)
        read, words = row["source_words"]
        if read != words or len(row["source_ids"]) >= self.search.min_tokens:
            return None
        summary = extract(document, Ranking(range(count), [1.0] * count, count, [_TOO_SHORT]), length)
        return replace(summary, document_scores=())

    def capacity(self) -> Capacity:
        """A model writes about a third of its limit. The compression was chosen on PubMed's validation split."""
        writes = int(WORDS_A_TOKEN * max(self.search.min_tokens, 1 / 3 * self.search.max_tokens))
        return Capacity(max(writes, 1), max(int(WORDS_A_TOKEN * self.subwords.room()), 1), compression=1.7)

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        room = self.subwords.room(candidates.request.focus)
        least = min(self.search.min_tokens + 1, room // 2)  # More than its shortest summary, if it can.
        chosen = self._relevant(candidates, length, least, room, self.subwords.count)
        if self.subwords.reads_focus and candidates.request.given.keys() == {"focus"} <= self.traits.learned:
            # It has learned to choose for itself, so it is given a full window, as it was in training.
            return max(chosen, self.subwords.fill(candidates), key=lambda each: len(each.spans))
        return chosen

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        rows, warnings = zip(*self._rows(jobs), strict=True)
        whole = [index for index, job in enumerate(jobs) if job.part is None]
        parts = [index for index, job in enumerate(jobs) if job.part is not None]
        written: dict[int, list[int]] = {}
        for batch in _batches([rows[n] for n in whole], self.search):
            group = [whole[place] for place in batch]
            written |= zip(group, self.generate([rows[n] for n in group]), strict=True)
            console.advance_early(len(group))  # On a CPU, a caller's batch of documents can take many minutes.
        advance(len(whole))
        # Barred from repeating three tokens, a model misspells a long term. The plan takes repeated sentences out.
        search = replace(self.search, no_repeat_ngram=0)
        step = max(len(parts) // 10, 8)  # So that the progress bar moves, and yet no batch is tiny.
        for group in (parts[start : start + step] for start in range(0, len(parts), step)):
            written |= zip(group, self.generate([rows[n] for n in group], search), strict=True)
            advance(len(group))
        return [self._draft(row, written[index], *warnings[index]) for index, row in enumerate(rows)]

    def _rows(self, jobs: Sequence[Job]) -> Iterator[tuple[Features, Sequence[str]]]:
        """Yield what the backbone reads, with the extractor's warnings. A part too has its whole document's topics."""
        documents = {id(job.candidates): job.candidates for job in jobs}
        whole = dict(zip(documents, self.features([each.as_prose() for each in documents.values()]), strict=True))
        for job in jobs:
            candidates, warnings = job.candidates, cast(Sequence[str], ())
            row, focus = whole[id(candidates)], candidates.request.focus
            if job.part is not None:
                row = row | self.subwords.source(" ".join(candidates.spoken(job.part)), candidates.language, focus)
            elif self.selector:
                row, warnings = self.subwords.refill(row, candidates, self.selector)
            if focus and self.subwords.reads_focus and (read := self.subwords.focus_read(focus)) != focus:
                warnings = [*warnings, f"The focus is long, so the model read only its first {len(read):,} characters."]
            yield row, warnings

    def _draft(self, row: Features, ids: list[int], *warnings: str) -> Draft:
        if unknown := row["source_ids"].tolist().count(self.subwords.unknown_id):
            warnings += (f"The model's tokenizer can't represent {unknown:,} piece(s) of the text that it read.",)
        limit = "model.generation.max_tokens" if len(ids) == self.search.max_tokens else None
        return Draft(self.subwords.decode(ids), int(row["source_words"][0]), limit, warnings)

    def alternatives(self, candidates: Candidates, length: Length) -> list[str]:
        """Search again with more beams, none of which can write a name or a number that the source lacks."""
        jobs = Plan(candidates, length, self.capacity(), self.selector).next_jobs()
        rows = [row | {BANNED: self.subwords.absent_facts(row["source_ids"])} for row, _ in self._rows(jobs)]
        found = self.hypotheses(rows, replace(self.search, beams=max(self.search.beams, 6)))
        beams = [[self._draft(row, ids) for _, ids in each] for row, each in zip(rows, found, strict=True)]
        best_first = filter(None, chain(*zip_longest(*beams)))
        texts = (whole_sentences(each.text, each.limit, candidates.language) for each in best_first)
        return list(dict.fromkeys(chain(*(sentences for sentences, cut in texts if len(sentences) > len(cut)))))


def _batches(rows: Sequence[Features], search: BeamSearch) -> Iterator[list[int]]:
    sizes = [len(row["source_ids"]) + search.beams * search.max_tokens for row in rows]
    return padded_batches(sizes, search.batch_tokens)
