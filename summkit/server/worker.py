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
from typing import Any, NamedTuple

from summkit.api.report.summary_page import render
from summkit.api.report.summary_text import summary_text
from summkit.documents.example import Example
from summkit.documents.formats.base import FileFormat
from summkit.documents.uploads import SlowToRead, read_uploads
from summkit.runtime import console
from summkit.runtime.errors import CALLER_VARIABLE, SummkitError
from summkit.runtime.files import json_line
from summkit.runtime.isolation import Crashed, isolated
from summkit.runtime.packages import naming_missing_packages
from summkit.runtime.remote_call import RemoteCall
from summkit.summarizer import Options, Summarizer, Summary, pipeline
from summkit.summarizer.batches import summary_row
from summkit.summarizer.model import check_options
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates
from summkit.text.document import TooLarge

LONG_SIZE = 100_000
"""In characters of text, or in bytes of a body."""


@dataclass(eq=False)
class Task:
    """One request. It has either texts or files, each of which is a name with its content."""

    texts: list[str]
    files: list[tuple[str, bytes]]
    together: bool
    options: Options
    encoding: str
    for_page: bool
    characters: int | None
    """None for files that are still unread. Their bytes say little of their text, or of the time to read it."""
    alone: bool = False
    """Whether it must have a batch to itself, since it was in one on which a worker died or ran out of time."""

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.texts)) + sum(len(content) for _, content in self.files)

    @property
    def is_long(self) -> bool:
        """A writer's time grows with the summary too."""
        wordy = (self.options.words or 0) > 500 or (self.options.sentences or 0) > 20
        return wordy or (self.characters or 0) > LONG_SIZE

    @property
    def batch_key(self) -> object:
        """What the tasks of one batch share. The focus, the topic and the language travel with each document."""
        return self.options.length, self.options.verify, self.is_long, self.characters is None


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
        read = [self._read(task, seconds) for task in tasks]
        sound = [each for each in read if isinstance(each, _Read)]
        replies = iter(self._summarize(sound) if sound else ())
        return [next(replies) if isinstance(each, _Read) else each for each in read]

    def _read(self, task: Task, seconds: float) -> _Read | Reply | Postponed:
        try:
            with naming_missing_packages(), console.collected_warnings() as warnings:
                check_options(self.summarizer, task.options, task.together)
                example = _example(task, seconds)
            if seconds < math.inf and task.characters is None and len(example.text) > LONG_SIZE:
                return Postponed(len(example.text))
            example = replace(example, request=task.options.request, warnings=(*warnings, *example.warnings))
            return _Read(task, example, pipeline.split(self.summarizer, example))
        except SlowToRead:
            return Postponed()
        except Crashed as error:
            return Reply(422, f"The file can't be read: {error}.")
        except Exception as error:
            return failure(error)

    def _summarize(self, batch: Sequence[_Read]) -> list[Reply]:
        options = batch[0].task.options
        options = replace(options, verifier=self.verifier) if options.verify else options
        try:
            with naming_missing_packages(), console.collected_warnings():
                summaries = pipeline.summarize_split(self.summarizer, [each.candidates for each in batch], options)
                return [Reply(200, self._as_json(*pair)) for pair in zip(batch, summaries, strict=True)]
        except Exception as error:
            if self.summarizer.traits.is_remote:  # Asking again has a price, and the client has had its retries.
                return [failure(error, 502)] * len(batch)
            if len(batch) == 1:
                return [failure(error)]
        return [reply for each in batch for reply in self._summarize([each])]

    def _as_json(self, read: _Read, summary: Summary) -> str:
        row = summary_row(read.example, summary, with_document=False)
        if not read.task.for_page:
            return json_line(row)
        page = "".join(render(self.summarizer, self.name, [(read.example, [summary])]))
        return json_line({"row": row, "text": summary_text(summary, read.example), "page": page})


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


def _example(task: Task, seconds: float) -> Example:
    if task.texts:
        return Example.of_sources("digest", task.texts) if task.together else Example("document", task.texts[0])
    read = partial(read_uploads, task.files, task.encoding, task.together, seconds)
    # Plugins may import torch, so the process that reads files loads them only if one brings a format.
    needs_plugins = any(not each.__module__.startswith("summkit.") for _, each in FileFormat.iter_registered())
    return isolated(RemoteCall(read).open if needs_plugins else read)


def failure(error: Exception, status: int = 422) -> Reply:
    if isinstance(error, SummkitError):
        return Reply(413 if isinstance(error, TooLarge) else status, str(error))
    # Its message may quote the document, so the log has only where it arose.
    console.error(f"{type(error).__name__} while summarizing:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return Reply(500, f"The summarizer raised {type(error).__name__}. The server's log says where.")
