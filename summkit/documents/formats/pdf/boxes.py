"""Grouping lines that stand under each other into boxes, and putting those in reading order."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from summkit.documents.formats.pdf.lines import Line
from summkit.text.rules.completeness import ends_on_stop


class _Box(NamedTuple):
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.07 * max(one, other)


def stacked(lines: Sequence[Line]) -> list[tuple[Line, Line]]:
    """Pair each line with one of its size below it, where each is the other's only neighbour on that side."""
    pairs = []
    for index, line in enumerate(lines):
        above: list[Line] = []
        for other in map(lines.__getitem__, range(index - 1, -1, -1)):
            if line.y - other.y > 2.7 * line.size or (above and above[0].y - other.y > line.size / 2):
                break  # Double spacing is 2.3 ems.
            beside = other.right <= line.left or line.right <= other.left
            # The raised and lowered parts of a formula make lines of their own.
            if not beside and line.y - other.y > 0.7 * line.size and not _is_scrap(other, line):
                above.append(other)
        if len(above) == 1 and not _is_scrap(line, above[0]):
            pairs.append((above[0], line))
    # Past a paragraph's short last line, what comes next also sees the line before that one.
    nearest = {upper: lower.y for upper, lower in reversed(pairs)}
    pairs = [(upper, lower) for upper, lower in pairs if lower.y - nearest[upper] < lower.size / 2]
    followers = Counter(upper for upper, _ in pairs)
    return [(upper, lower) for upper, lower in pairs if followers[upper] == 1 and same_size(upper.size, lower.size)]


def _is_scrap(line: Line, beside: Line) -> bool:
    return line.size < 0.85 * beside.size and line.ems < 4


def boxes_in_order(lines: Sequence[Line]) -> list[list[Line]]:
    above = {lower: upper for upper, lower in stacked(lines)}
    stacks: dict[Line, list[Line]] = {}
    for line in lines:
        stacks[line] = stack = stacks.pop(above[line]) if line in above else []
        stack.append(line)
    return [box.lines for box in _ordered(list(map(_box, stacks.values())), 0)] if lines else []


def _box(lines: list[Line]) -> _Box:
    odd = len(lines) // 8  # An overfull line, which sticks out into the gutter, doesn't widen its box.
    left, right = sorted(line.left for line in lines)[odd], sorted(line.right for line in lines)[-1 - odd]
    return _Box(lines, left, right, lines[0].y - 0.7 * lines[0].size, lines[-1].y)


def _ordered(boxes: list[_Box], depth: int) -> list[_Box]:
    """Cut into columns where a gutter runs from top to bottom, and otherwise above and below what crosses it."""
    parts = _columns(boxes)
    if len(parts) == 1:
        parts = []
        for band in _groups(boxes, attrgetter("top", "bottom")):
            if parts and len(_columns(parts[-1] + band)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) == 1 or depth == 40:
        return sorted(boxes, key=lambda box: box.lines[0].drawn)
    return [box for part in parts for box in _ordered(part, depth + 1)]


def _columns(boxes: list[_Box]) -> list[list[_Box]]:
    """Cut into columns. Headings or labels in the margin are none: each belongs before the text beside it."""
    first, *rest = _groups(boxes, attrgetter("left", "right"))
    if rest and all(len(box.lines) < 3 and not ends_on_stop(box.lines[-1].text) for box in first):
        return [first + rest[0], *rest[1:]]
    return [first, *rest]


def _groups(boxes: list[_Box], extent: Callable[[_Box], tuple[float, float]]) -> list[list[_Box]]:
    """Group the boxes whose extents in one direction overlap."""
    groups, reached = list[list[_Box]](), 0.0
    for box in sorted(boxes, key=lambda box: extent(box)[0]):
        start, end = extent(box)
        if not groups or start > reached:
            groups.append([])
            reached = end
        groups[-1].append(box)
        reached = max(reached, end)
    return groups
