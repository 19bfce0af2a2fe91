"""Which words of a reference sentence lie on its longest common subsequence with another."""

from collections.abc import Sequence


class ReferenceSentence:
    """The usual table, one column an integer with a bit for each reference word (Hyyrö 2004)."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._positions: dict[str, int] = {}
        for position, word in enumerate(words):
            self._positions[word] = self._positions.get(word, 0) | 1 << position

    def matches(self, candidate: Sequence[str]) -> list[int]:
        """Positions in the reference. Ties between subsequences fall as they do in rouge-score."""
        everything = (1 << len(self.words)) - 1
        column, columns = everything, []
        for word in candidate:
            hits = column & self._positions.get(word, 0)
            column = ((column + hits) | (column - hits)) & everything
            columns.append(column)

        # A zero at bit i means that reference word i made the subsequence longer.
        found = []
        i, j = len(self.words) - 1, len(candidate) - 1
        while i >= 0 and j >= 0:
            if self.words[i] == candidate[j]:
                found.append(i)
                i, j = i - 1, j - 1
            elif columns[j] >> i & 1:
                i -= 1
            else:
                j -= 1
        return found
