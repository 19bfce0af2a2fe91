"""Finding how large a Parquet column's rows can be, before pyarrow unpacks them.

pyarrow unpacks a page at a time and copies it twice, and tells the sizes of neither pages nor values. The numbers in
a page's header are those of its fields in the format's parquet.thrift.
"""

import io
from collections import namedtuple
from collections.abc import Iterator
from typing import IO, Any

from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, too_long
from summkit.text.document import TooLarge

_UNCHECKED_BYTES = 2 * MAX_ROW_CHARACTERS
"""This much is simply unpacked, so that a row which is only a little too long can be passed over."""

_ITEM_BYTES = 16
_PLAIN = 0  # An encoding.
_DICTIONARY, _SECOND_VERSION = 2, 3  # Kinds of page.
_Page = namedtuple("_Page", "kind size stored about")  # `about` is the header of its own kind.


def largest_row(stream: IO[bytes], chunk: Any, column: Any, name: str) -> int:
    """Estimate the most bytes that a row has in this chunk of `column`, and refuse one far past the limit."""
    largest = mean_entry = longest_entry = repeats = row = 0
    has_lists = bool(column.max_repetition_level)
    size = chunk.total_uncompressed_size + has_lists * chunk.num_values * _ITEM_BYTES
    if not has_lists and size < MAX_ROW_CHARACTERS // 16:  # Looking would only add to a download.
        return size
    is_small = size <= _UNCHECKED_BYTES and "DELTA_BYTE_ARRAY" not in chunk.encodings
    for page in _pages(stream, chunk):
        largest, count = max(largest, page.size), page.about[1]
        encoding = page.about[4 if page.kind == _SECOND_VERSION else 2]
        is_plain = column.physical_type == "BYTE_ARRAY" and (page.kind == _DICTIONARY or encoding == _PLAIN)
        if is_small and (not has_lists or (is_plain and page.kind != _DICTIONARY)):
            break  # Only the dictionary, which comes first, can give more than the chunk holds.
        if page.size > max(500_000_000 if is_plain else _UNCHECKED_BYTES, 10 * page.stored):
            raise TooLarge(
                f"{name}: a page of {page.stored:,} bytes unpacks to {page.size:,}, which passes the limit. "
                f"Keep each row below {MAX_ROW_CHARACTERS:,} bytes, and write the file in smaller groups of rows."
            )
        if not (has_lists or page.size > _UNCHECKED_BYTES):
            continue
        repetitions, values = _unpacked(stream.read(page.stored), page, chunk.compression, column)
        is_measured = is_plain and (page.kind == _DICTIONARY or page.size > _UNCHECKED_BYTES)
        longest = max(map(len, _strings(values)), default=0) if is_measured else 0
        if longest > MAX_ROW_CHARACTERS and page.size > _UNCHECKED_BYTES:
            raise too_long(name)
        if page.kind == _DICTIONARY:
            mean_entry, longest_entry, repeats = page.size // max(count, 1), longest, -count
            continue
        repeats += 0 if is_plain else count
        for items in _continuations(repetitions, column.max_repetition_level):
            # Which of the dictionary's entries a list repeats is not known, so they count for part of the longest.
            entries = 0 if is_plain else items * mean_entry + max(min(items, repeats), 0) * longest_entry // 4
            row = row + items * (page.size // count + _ITEM_BYTES) + entries if items else 0
            largest = max(largest, row)
            if row > _UNCHECKED_BYTES:
                raise too_long(name)
    return largest


def _pages(stream: IO[bytes], chunk: Any) -> Iterator[_Page]:
    """Yield each page's header, and leave the stream at its content."""
    place = min(filter(None, (chunk.dictionary_page_offset, chunk.data_page_offset)), default=0)
    end = place + chunk.total_compressed_size
    while place < end:
        stream.seek(place)
        header = _struct(stream)
        place = stream.tell() + header[3]
        if about := header.get(5) or header.get(7) or header.get(8):
            yield _Page(header[1], header[2], header[3], about)


def _unpacked(content: bytes, page: _Page, compression: str, column: Any) -> tuple[memoryview, memoryview]:
    """Return a page's repetition levels and its values."""
    import pyarrow

    second = page.kind == _SECOND_VERSION  # It keeps its levels in front, and never compresses them.
    levels = page.about[5] + page.about[6] if second else 0
    rest = memoryview(content)[levels:]
    if compression != "UNCOMPRESSED" and (not second or page.about.get(7, True)) and page.size > levels:
        codec = "lz4_raw" if compression == "LZ4" else compression
        rest = memoryview(pyarrow.decompress(rest, page.size - levels, codec))
    if second or page.kind == _DICTIONARY:
        return memoryview(content)[: page.about.get(6, 0)], rest
    repetitions = next(_strings(rest)) if column.max_repetition_level else rest[:0]
    for _ in filter(None, (column.max_repetition_level, column.max_definition_level)):
        rest = rest[4 + len(next(_strings(rest))) :]
    return repetitions, rest


def _strings(content: memoryview) -> Iterator[memoryview]:
    """Yield the strings, each of which is stored after its length."""
    while content:
        end = 4 + int.from_bytes(content[:4], "little")
        yield content[4:end]
        content = content[end:]


def _continuations(levels: memoryview, deepest: int) -> Iterator[int]:
    """For each run of repetition levels, yield the items that it adds to a row, or 0 if a row may start in it."""
    runs = io.BytesIO(levels)
    while runs.tell() < len(levels):
        count, is_mixed = divmod(_varint(runs), 2)
        content = runs.read(count * deepest.bit_length() if is_mixed else 1)
        yield 0 if is_mixed or not any(content) else count


def _struct(stream: IO[bytes]) -> dict[int, Any]:
    """Read a struct of Thrift's compact protocol, with only the types that a page's header has."""
    fields: dict[int, Any] = {}
    number = 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _varint(stream) // 2
        if kind in (1, 2):
            fields[number] = kind == 1
        elif kind == 8:
            stream.seek(_varint(stream), io.SEEK_CUR)
        else:
            fields[number] = _struct(stream) if kind == 12 else _varint(stream) // 2
    return fields


def _varint(stream: IO[bytes]) -> int:
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * _varint(stream)
