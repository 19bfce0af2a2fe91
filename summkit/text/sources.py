"""Several texts that are to have one summary."""

from collections.abc import Iterable, Sequence

from summkit.text.document import Text, TooLarge, as_string, check_size, check_type

MAX_SET_CHARACTERS = 100_000_000
BETWEEN = "\n\n"


class Sources(str):
    """It is their joined text, so it goes wherever a document's text goes, as `Structured` does."""

    texts: Sequence[Text] = ()
    names: Sequence[str | int] = ()
    """The ids of the files or the rows that they came from, if they have any."""

    @classmethod
    def of(cls, texts: Iterable[Text], names: Sequence[str | int] = ()) -> "Sources":
        """A set that is too large is refused as soon as that shows."""
        kept, size = list[Text](), 0
        for place, text in enumerate(texts):
            check_type(text)
            check_size(text, f"Source {place}")
            kept.append(text)
            if (size := size + len(as_string(text))) > MAX_SET_CHARACTERS:
                raise TooLarge(
                    f"The first {len(kept):,} documents have {size:,} characters, and the limit for one digest is "
                    f"{MAX_SET_CHARACTERS:,}. Summarize them in groups."
                )
        sources = cls(BETWEEN.join(map(as_string, kept)))
        sources.texts, sources.names = kept, names
        return sources

    def name(self, place: int) -> str:
        return str(self.names[place]) if self.names else f"source {place}"
