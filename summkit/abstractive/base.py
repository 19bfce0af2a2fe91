"""What every summarizer that writes with an encoder-decoder shares."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from summkit.abstractive.beam_search import BeamSearch, Hypothesis
from summkit.abstractive.decoding import CachedDecoder
from summkit.abstractive.finishing import finish
from summkit.abstractive.passages import Passages
from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features
from summkit.errors import SummkitError
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.narrowing import passages
from summkit.summarizer.ranking import Ranking, extract
from summkit.text import Document
from summkit.text.body import Body, prose_of


class Abstractor(Summarizer):
    subwords: Subwords
    search: BeamSearch
    passages: Passages | None
    """None reads only the start of a long document."""

    @abstractmethod
    def decoder(self, rows: Sequence[Features]) -> CachedDecoder:
        """Encode a batch."""

    def generate(self, rows: Sequence[Features]) -> list[list[int]]:
        """Each row's token ids, before any post-processing."""
        return [found[0][1] if found else [] for found in self.hypotheses(rows, self.search)]

    def hypotheses(self, rows: Sequence[Features], search: BeamSearch) -> list[list[Hypothesis]]:
        found: dict[int, list[Hypothesis]] = {}
        for group in search.batches([len(row["source_ids"]) for row in rows]):
            batch = [rows[index] for index in group]
            found.update(zip(group, search(self.decoder(batch), list(map(self.min_tokens, batch))), strict=True))
        return [found[index] for index in range(len(rows))]

    def features(self, documents: Sequence[Document]) -> Sequence[Features]:
        return [self.subwords.source(document.text) for document in documents]

    def min_tokens(self, row: Features) -> int:
        """Held to a minimum near its own length, a short document would be padded with inventions."""
        return min(self.search.min_tokens, len(row["source_ids"]) // 2)

    def _narrowed(self, body: Body, length: Length) -> Body:
        """No more than the backbone reads, and if it can be, more than its shortest summary."""
        room = self.subwords.room
        return passages(body, min(self.search.min_tokens + 1, room // 2), room, self.subwords.count)

    def summarize_batch(self, documents: Sequence[Document], length: Length) -> list[Summary]:
        fitted = list(map(self._fitted, documents, self.features(list(map(prose_of, documents)))))
        wanted = [index for index, (row, _) in enumerate(fitted) if not self._too_short(row)]
        written = dict(zip(wanted, self.generate([fitted[index][0] for index in wanted]), strict=True))
        summaries = []
        for index, (document, (row, warnings)) in enumerate(zip(documents, fitted, strict=True)):
            if unknown := self.subwords.unknown(row["source_ids"]):
                warnings.append(f"The model's tokenizer can't represent {unknown:,} piece(s) of the text that it read.")
            if index in written:
                text, at_limit = self.subwords.decode(written[index]), len(written[index]) == self.search.max_tokens
                summaries.append(finish(text, at_limit, document, length, warnings))
            else:
                summaries.append(_as_it_is(document, length, warnings))
        return summaries

    def _fitted(self, document: Document, row: Features) -> tuple[Features, list[str]]:
        """The row that the backbone reads, and warnings of what it doesn't."""
        read, words = row["source_words"]
        if read == words:
            return row, []
        if self.passages is None:
            advice = "To choose from all of them, add --set model.extractor=coverage."
            return row, [f"The model read the first {read:,} of {words:,} words. {advice}"]
        row, warnings = self.passages.refill(document, row)
        return row, [
            f"The model read {row['source_words'][0]:,} of {words:,} words, chosen by its extractor.",
            *warnings,
        ]

    def _too_short(self, row: Features) -> bool:
        read, words = row["source_words"]
        return bool(read == words) and len(row["source_ids"]) < self.search.min_tokens


def check_positions(checkpoint: str, positions: int | None, **limits: int) -> None:
    for key, tokens in limits.items():
        if positions and tokens > positions:
            raise SummkitError(f"{key} is {tokens:,}, but {checkpoint} has only {positions:,} positions.")


def _as_it_is(document: Document, length: Length, warnings: Sequence[str]) -> Summary:
    count = len(document.spans)
    summary = extract(document, Ranking(range(count), [1.0] * count, count), length)
    warning = "The document is shorter than the model's shortest summary, so its own sentences were kept."
    return replace(summary, warnings=[*warnings, warning, *summary.warnings], document_scores=())
