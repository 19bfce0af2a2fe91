"""Keeping a job's finished rows in a journal, FILE.partial, so that an interruption loses none of them.

Each line of the journal has a row, under a key that covers its document and the job's settings. Lines are only added,
so a run with other settings, or one that does not resume, spoils no earlier work.
"""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from summkit.api.jobs.predicting import SummaryJob
from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import check_format_version, digest, owner_only, parse_json
from summkit.summarizer.batches import summary_row
from summkit.summarizer.summary import is_stopgap
from summkit.text.document import as_document

FORMAT_VERSION = 1
_LINE_START = b'{"format_version": '


@contextmanager
def open_journal(output: Path) -> Iterator[BinaryIO]:
    """Open the output's journal, and remove it if the block succeeds."""
    path = Path(f"{output.resolve() if output.is_symlink() else output}.partial")
    try:
        with open(path, "a+b", opener=owner_only) as journal:
            journal.seek(0)
            if not _LINE_START.startswith(journal.read(len(_LINE_START))):
                raise SummkitError(f"summkit keeps unfinished rows in {path}, but that is another file. Move it.")
            if journal.seek(0, io.SEEK_END):
                journal.write(b"\n")  # The last line may have been cut short.
            yield journal
    except BaseException:
        if path.is_file() and not path.stat().st_size:
            path.unlink()
        raise
    path.unlink()


def journaled_rows(
    job: SummaryJob, examples: Iterable[Example], journal: BinaryIO, output: Path, with_document: bool, resume: bool
) -> Iterator[dict[str, Any]]:
    """Summarize into the journal, and then yield all rows. To resume is to reuse its rows and those of `output`."""
    settings = digest(job.identity(), with_document)
    with output.open("rb") if resume and output.exists() else io.BytesIO() as earlier:
        in_output = {row["key"]: offset for offset, row in _lines(earlier) if isinstance(row.get("key"), str)}
        in_journal = dict(_finished(journal)) if resume else {}
        done, keys, count = {*in_output, *in_journal}, list[str](), 0

        def unfinished() -> Iterator[Example]:
            for example in job.requests(examples):
                keys.append(_key(settings, example))
                if keys[-1] not in done:
                    yield example

        try:
            for example, summary in job.run(unfinished()):
                key, count = _key(settings, example), count + 1
                stamp = {} if is_stopgap(summary) else {"key": key}  # A reply that never came is asked for again.
                in_journal[key] = _append(journal, key, summary_row(example, summary, with_document) | stamp)
        except BaseException:
            if in_journal:
                advice = f"Add {option('resume', True)} to go on from them."
                console.note(f"The finished rows are kept in {journal.name}. {advice}")
            raise
        if resume:
            stale = len(in_output.keys() - set(keys))
            other = f" {stale:,} earlier row(s) were for other documents or settings." if stale else ""
            console.note(f"Kept {len(keys) - count:,} finished row(s), and summarized {count:,}.{other}")
        for key in keys:
            yield _line_at(earlier, in_output[key]) if key in in_output else _line_at(journal, in_journal[key])["row"]


def _key(settings: str, example: Example) -> str:
    """Hash all that a summary can depend on, which includes a file's roles, pages and speakers."""
    documents = [list(vars(each).values()) for each in example.sources or [as_document(example.document)]]
    return digest(settings, example.id, documents, repr(example.request), example.warnings)


def _finished(journal: BinaryIO) -> Iterator[tuple[str, int]]:
    for offset, entry in _lines(journal):
        check_format_version(entry.get("format_version"), FORMAT_VERSION, journal.name)
        if "key" in entry["row"]:
            yield entry["key"], offset


def _append(journal: BinaryIO, key: str, row: dict[str, Any]) -> int:
    line = json.dumps({"format_version": FORMAT_VERSION, "key": key, "row": row}).encode() + b"\n"
    journal.write(line)
    journal.flush()
    return journal.tell() - len(line)


def _lines(file: BinaryIO) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the offset and the value of each line that is a whole JSON object."""
    offset = file.seek(0)
    for line in file:
        with suppress(ValueError):
            if isinstance(value := parse_json(line.decode()), dict):
                yield offset, value
        offset += len(line)


def _line_at(file: BinaryIO, offset: int) -> dict[str, Any]:
    file.seek(offset)
    return json.loads(file.readline())
