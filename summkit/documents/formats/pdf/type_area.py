"""How a document's ordinary text is set, against which the rest stands out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from summkit.documents.formats.pdf.boxes import stacked
from summkit.documents.formats.pdf.lines import Line, Page
from summkit.documents.formats.pdf.words import Font
from summkit.text.rules.completeness import ends_on_stop

_PROSE_EMS = 12
_USUAL_PITCH = 1.3
_SMALL_PRINT = 0.78
_RARE = 0.15


@dataclass(frozen=True)
class Type:
    size: float
    font: Font
    pitches: dict[int, float]
    """For each size in whole points, the usual distance between a paragraph's lines, in ems."""
    small_print: float = 0
    """Type below this size is for asides. There is none such if much of the text is in it."""

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "Type":
        lines = [line for page in pages for line in page.lines]
        lines = [line for line in lines if line.ems > _PROSE_EMS] or lines
        if not lines:
            return cls(10, Font(False, False, False), {})
        sizes, fonts = Counter[float](), Counter[Font]()
        for line in lines:
            sizes[line.size] += len(line.text)
            fonts[line.font] += len(line.text)
        # A short paper may have more text in its references, which are smaller.
        size = max(size for size, count in sizes.items() if 2 * count >= max(sizes.values()))
        steps: dict[int, Counter[float]] = defaultdict(Counter)
        for page in pages:
            for line, below in stacked(page.lines):
                if line.ems > _PROSE_EMS and not ends_on_stop(line.text):
                    steps[round(line.size)][round((below.y - line.y) / line.size, 1)] += 1 + 3 * below.text[0].islower()
        pitches = {size: each.most_common(1)[0][0] for size, each in steps.items()}
        rare = sum(count for each, count in sizes.items() if each < _SMALL_PRINT * size) < _RARE * sizes.total()
        return cls(size, fonts.most_common(1)[0][0], pitches, _SMALL_PRINT * size * rare)

    def pitch(self, line: Line) -> float:
        """In points."""
        return self.pitches.get(round(line.size), _USUAL_PITCH) * line.size
