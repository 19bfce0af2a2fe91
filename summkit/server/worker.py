"""What runs in a worker process: loading one model, and answering batches of tasks.

In a thread, a long document would hold the interpreter's lock against /health, a parser's crash would end the server,
and every plugin would have to be safe for threads.
"""

import logging
import math
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from summkit.api.report.summary_page import render
from summkit.api.report.summary_text import summary_text
from summkit.documents.example import Example
from summkit.documents.formats.base import FileFormat
from summkit.documents.uploads import SlowToRead, read_uploads
from summkit.runtime import console
from summkit.runtime.errors import CALLER_VARIABLE, Caller, SummkitError, called_from
from summkit.runtime.files import json_line
from summkit.runtime.isolation import Crashed, isolated
from summkit.runtime.packages import MissingPackageError, naming_missing_packages
from summkit.runtime.remote_call import RemoteCall
from summkit.summarizer import Options, Summarizer, Summary, pipeline
from summkit.summarizer.batches import summarize_split, summary_row
from summkit.summarizer.focus.following import focus_first
from summkit.summarizer.model import check_options, check_request
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates
from summkit.text.document import TooLarge

LONG_SIZE = 100_000
"""In characters of text, or in bytes of a body."""
OVERVIEW_WORDS = 1500
"""From this length, the page opens on a document's overview."""


@dataclass(eq=False)
class Task:
    """One request. It has either texts or files, each of which is a name with its content."""

    texts: list[str]
    files: list[tuple[str, bytes]]
    together: bool
    options: Options
    encoding: str
    caller: Caller
    characters: int | None
    """None for files that are still unread. Their bytes say little of their text, or of the time to read it."""
    is_open: bool = False
    """Whether the page has asked for no view, length or subject, so that a long document gets its overview."""
    alone: bool = False
    """Whether it must have a batch to itself, since it was in one on which a worker died or ran out of time."""

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.texts)) + sum(len(content) for _, content in self.files)

    @property
    def subject(self) -> str:
        """What a message to the client calls its files or its text."""
        more = f" and {len(self.files) - 3:,} more" if len(self.files) > 3 else ""
        return ", ".join(name for name, _ in self.files[:3]) + more or "The text"

    @property
    def is_long(self) -> bool:
        """A writer's time grows with the summary too."""
        wordy = (self.options.words or 0) > 500 or (self.options.sentences or 0) > 20
        return wordy or (self.characters or 0) > LONG_SIZE

    @property
    def batch_key(self) -> object:
        """What the tasks of one batch share. The focus, the topic and the language travel with each document."""
        return (
            self.options.length,
            self.options.overview,
            self.options.verify,
            self.is_long,
            self.characters is None,
            self.caller,
        )


class Reply(NamedTuple):
    status: int
    content: str  # JSON if the status is 200, and otherwise the cause.


class Postponed(NamedTuple):
    """The task was taken for a short one, and is to wait again among the long."""

    characters: int = sys.maxsize  # If it ran out of time.


class _Read(NamedTuple):
    task: Task
    example: Example
    candidates: Candidates
    overview: bool


class Answerer:
    def __init__(self, name: str, summarizer: Summarizer, verifier: str | None) -> None:
        self.name, self.summarizer, self.verifier = name, summarizer, verifier
        check_options(summarizer, Options())
        if verifier is not None:  # A mistake in its name is not the first client's.
            Verifier(summarizer, Options(verify=True, verifier=verifier)).load()
        self.threads = sys.modules["torch"].get_num_threads() if "torch" in sys.modules else 0

    def __call__(self, tasks: Sequence[Task], busy: int, seconds: float) -> list[Reply | Postponed]:
        """Answer a batch, on a share of the cores if `busy` workers are at work. One task's fault is no other's.

        Unless `seconds` is infinite, files that take longer to read or that hold a long text are postponed.
        """
        if self.threads:
            sys.modules["torch"].set_num_threads(max(self.threads // busy, 1))
        with called_from(tasks[0].caller):
            read = [self._read(task, seconds) for task in tasks]
            sound = [each for each in read if isinstance(each, _Read)]
            runs = [list(run) for _, run in groupby(sound, key=attrgetter("overview"))]
            replies = iter([reply for run in runs for reply in self._summarize(run)])
        return [next(replies) if isinstance(each, _Read) else each for each in read]

    def _read(self, task: Task, seconds: float) -> _Read | Reply | Postponed:
        try:
            with naming_missing_packages(), console.collected_warnings() as warnings:
                check_options(self.summarizer, task.options, task.together)
                example = _example(task, seconds, self.summarizer)
                check_request(self.summarizer, task.options.request, example.sources is not None)  # A table is a set.
                if example.sources is not None:
                    task.options.refuse_overview("several documents")
            if seconds < math.inf and task.characters is None and len(example.text) > LONG_SIZE:
                return Postponed(len(example.text))
            example = replace(example, request=task.options.request, warnings=(*warnings, *example.warnings))
            whole = pipeline.split(self.summarizer, example)
            is_long = task.is_open and not whole.members and whole.language.count_words(whole.text) >= OVERVIEW_WORDS
            return _Read(task, example, whole, task.options.overview or is_long)
        except SlowToRead:
            return Postponed()
        except Crashed as error:
            which = "Try the files one at a time" if len(task.files) > 1 else "Save it anew, or as plain text"
            return Reply(422, f"{task.subject} can't be read: {error}. {which}.")
        except MissingPackageError as error:
            step = "Give the text itself, or tell whoever runs the server"
            return Reply(422, f"{task.subject} can't be read on this server yet. {step}:\n{error}")
        except SummkitError as error:
            return failure(error)
        except Exception as error:
            return unsummarized(task, failure(error))

    def _summarize(self, batch: Sequence[_Read]) -> list[Reply]:
        options = replace(batch[0].task.options, overview=batch[0].overview)
        options = replace(options, verifier=self.verifier) if options.verify else options
        try:
            with naming_missing_packages(), console.collected_warnings():
                summaries = summarize_split(self.summarizer, [each.candidates for each in batch], options)
                return [Reply(200, self._as_json(*pair)) for pair in zip(batch, summaries, strict=True)]
        except Exception as error:
            if self.summarizer.traits.is_remote:  # Asking again has a price, and the client has had its retries.
                failed = failure(error, 502)
                return [unsummarized(each.task, failed) for each in batch]
            if len(batch) == 1:
                return [unsummarized(batch[0].task, failure(error))]
        return [reply for each in batch for reply in self._summarize([each])]

    def _as_json(self, read: _Read, summary: Summary) -> str:
        row = summary_row(read.example, summary, with_document=False)
        if read.task.caller != "page":
            return json_line(row)
        warnings = focus_first(row.pop("warnings"))
        text = "".join(f"Warning: {each}\n\n" for each in warnings) + summary_text(summary, read.example)
        page = "".join(render(self.summarizer, self.name, [(replace(read.example, id=_title(read)), [summary])]))
        return json_line({"row": {"warnings": warnings} | row, "text": text, "page": page})


_answerer: Answerer


def load(build: RemoteCall, quiet: bool) -> tuple[dict[str, Any], bool] | str:
    """Load this process's model. Return its description and whether it is cheap to restart, or else the mistake."""
    global _answerer
    try:
        with console.collected_warnings() if quiet else nullcontext():
            _answerer = build.open()
    except (SummkitError, OSError) as error:
        return str(error)
    logging.disable()  # Parsers quote the text that they stumble over.
    os.environ[CALLER_VARIABLE] = "http"  # From now on messages are for clients, also in threads and children.
    model, topics = _answerer.summarizer, _answerer.summarizer.topic_words()
    honours = sorted(model.honours - (set() if topics else {"topic"}))
    is_light = not (_answerer.threads or model.traits.is_remote)
    return {"name": _answerer.name, "honours": honours, "topics": topics}, is_light


def answer(*arguments: Any) -> list[Reply | Postponed]:
    return _answerer(*arguments)


def _example(task: Task, seconds: float, summarizer: Summarizer) -> Example:
    if task.texts:
        return Example.of_sources("digest", task.texts) if task.together else Example("document", task.texts[0])
    read = partial(read_uploads, task.files, task.encoding, task.together, seconds, task.caller, summarizer.columns)
    # Plugins may import torch, so the process that reads files loads them only if one brings a format.
    needs_plugins = any(not each.__module__.startswith("summkit.") for _, each in FileFormat.iter_registered())
    return isolated(RemoteCall(read).open if needs_plugins else read)


def _title(read: _Read) -> str:
    """Say on the page what was summarized, and whether as a digest."""
    files, sources = read.task.files, read.example.sources
    if not sources:
        return files[0][0] if files else "Pasted text"
    if len(files) == 1:
        return f"One digest of the {len(sources):,} rows of {files[0][0]}"
    return f"One digest of {len(files):,} files"


def unsummarized(task: Task, failed: Reply) -> Reply:
    """Put a step that the client can take before a cause that only the server's owner can mend."""
    step = f"Try again{' without verifying' if task.options.verify else ''}, or tell whoever runs the server"
    return Reply(failed.status, f"{task.subject} could not be summarized. {step}:\n{failed.content}")


def failure(error: Exception, status: int = 422) -> Reply:
    if isinstance(error, SummkitError):
        return Reply(413 if isinstance(error, TooLarge) else status, str(error))
    # Its message may quote the document, so the log has only where it arose.
    console.error(f"{type(error).__name__} while summarizing:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return Reply(500, f"The summarizer raised {type(error).__name__}. The server's log says where.")
