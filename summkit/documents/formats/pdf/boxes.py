"""Boxes of lines that stand under each other, and the order in which a reader takes them."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from summkit.documents.formats.pdf.lines import Line
from summkit.text.rules.completeness import ends_on_stop

_WIDEST_PITCH = 2.7
"""In ems. Double spacing is 2.3."""
_DEEPEST = 40


class Box(NamedTuple):
    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.07 * max(one, other)


def stacked(lines: Sequence[Line]) -> list[tuple[Line, Line]]:
    """The pairs of like lines of which each is the other's only neighbour on that side. `lines` go downwards."""
    pairs = []
    for index, line in enumerate(lines):
        above: list[Line] = []
        for other in map(lines.__getitem__, range(index - 1, -1, -1)):
            if line.y - other.y > _WIDEST_PITCH * line.size or (above and above[0].y - other.y > line.size / 2):
                break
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


def boxes_in_order(lines: Sequence[Line]) -> list[Box]:
    above = {lower: upper for upper, lower in stacked(lines)}
    stacks: dict[Line, list[Line]] = {}
    for line in lines:
        stacks[line] = stack = stacks.pop(above[line]) if line in above else []
        stack.append(line)
    return _ordered(list(map(_box, stacks.values())), 0) if lines else []


def _box(lines: list[Line]) -> Box:
    """An overfull line, which sticks out into the gutter, doesn't widen it."""
    odd = len(lines) // 8
    left, right = sorted(line.left for line in lines)[odd], sorted(line.right for line in lines)[-1 - odd]
    return Box(lines, left, right, lines[0].y - 0.7 * lines[0].size, lines[-1].y)


def _ordered(boxes: list[Box], depth: int) -> list[Box]:
    """Cut into columns where a gutter runs from top to bottom, and otherwise above and below what crosses it."""
    parts = _columns(boxes)
    if len(parts) == 1:
        parts = []
        for band in _groups(boxes, attrgetter("top"), attrgetter("bottom")):
            if parts and len(_columns(parts[-1] + band)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    if len(parts) == 1 or depth == _DEEPEST:
        return sorted(boxes, key=lambda box: box.lines[0].drawn)
    return [box for part in parts for box in _ordered(part, depth + 1)]


def _columns(boxes: list[Box]) -> list[list[Box]]:
    """Headings or labels in the margin are no column: each belongs before the text beside it."""
    first, *rest = _groups(boxes, attrgetter("left"), attrgetter("right"))
    if rest and all(len(box.lines) < 3 and not ends_on_stop(box.lines[-1].text) for box in first):
        return [first + rest[0], *rest[1:]]
    return [first, *rest]


def _groups(boxes: list[Box], start: Callable[[Box], float], end: Callable[[Box], float]) -> list[list[Box]]:
    """Those that overlap in one direction."""
    groups: list[list[Box]] = []
    reached = 0.0
    for box in sorted(boxes, key=start):
        if not groups or start(box) > reached:
            groups.append([])
            reached = end(box)
        groups[-1].append(box)
        reached = max(reached, end(box))
    return groups
