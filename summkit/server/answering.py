"""Inside a worker: from a batch of jobs to their replies."""

import logging
import math
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from summkit.api.report.summary_page import render
from summkit.api.report.summary_text import summary_text
from summkit.documents.example import Example, characters
from summkit.documents.uploads import SlowToRead, read_uploads
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import json_line
from summkit.runtime.isolation import Crashed, isolated
from summkit.runtime.packages import naming_missing_packages
from summkit.server.jobs import LONG_SIZE, Job, Longer, Reply, Upload
from summkit.summarizer import Options, Summarizer, Summary, pipeline
from summkit.summarizer.batches import summary_row
from summkit.summarizer.model import check_options, check_request
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates
from summkit.text.document import TooLarge


class _Read(NamedTuple):
    job: Job
    example: Example
    document: Candidates


class Answerer:
    def __init__(self, name: str, load: Callable[[], Summarizer], verifier: str | None) -> None:
        self.name = name
        self.summarizer = load()
        check_options(self.summarizer, Options())
        self.verifier = verifier
        if verifier is not None:  # A mistake in its name is not the first client's.
            Verifier(self.summarizer, Options(verify=True, verifier=verifier)).load()
        self._threads = sys.modules["torch"].get_num_threads() if "torch" in sys.modules else 0
        logging.disable()  # Parsers quote the text that they stumble over.

    def describe(self) -> dict[str, Any]:
        topics = self.summarizer.topic_words()
        honours = sorted(self.summarizer.honours - (set() if topics else {"topic"}))
        return {"name": self.name, "honours": honours, "topics": topics}

    def is_light(self) -> bool:
        """Whether it costs little to stop this worker in mid-job, and to start another."""
        return not (self._threads or self.summarizer.traits.is_remote)

    def __call__(self, jobs: Sequence[Job], busy: int, turn: float = math.inf) -> list[Reply | Longer]:
        """`busy` workers share the cores. One job's fault is no other's.

        With a `turn`, in seconds, files that take longer to read or that hold a long text are handed back.
        """
        if self._threads:
            sys.modules["torch"].set_num_threads(max(self._threads // busy, 1))
        read = [self._read(job, turn) for job in jobs]
        sound = [each for each in read if isinstance(each, _Read)]
        replies = iter(self._replies(sound) if sound else ())
        return [next(replies) if isinstance(each, _Read) else each for each in read]

    def _read(self, job: Job, turn: float) -> _Read | Reply | Longer:
        try:
            with naming_missing_packages(), console.collected_warnings() as warnings:
                check_request(self.summarizer, job.request, job.together)
                example = _example(job, turn)
            if turn < math.inf and job.characters is None and characters(example) > LONG_SIZE:
                return Longer(characters(example))
            example = replace(example, request=job.request, warnings=(*warnings, *example.warnings))
            return _Read(job, example, pipeline.split(self.summarizer, example))
        except SlowToRead:
            return Longer()
        except Crashed as error:
            return Reply(422, f"The file can't be read: {error}.")
        except Exception as error:
            return _failure(error, 422)

    def _replies(self, batch: Sequence[_Read]) -> list[Reply]:
        first = batch[0].job
        options = Options(**vars(first.length), verify=first.verify, verifier=self.verifier if first.verify else None)
        try:
            with naming_missing_packages(), console.collected_warnings():
                summaries = pipeline.summarize_split(self.summarizer, [each.document for each in batch], options)
                return [Reply(200, self._written(*pair)) for pair in zip(batch, summaries, strict=True)]
        except Exception as error:
            if self.summarizer.traits.is_remote:  # Asking again has a price, and the client has had its retries.
                return [_failure(error, 502)] * len(batch)
            if len(batch) == 1:
                return [_failure(error, 422)]
        return [reply for each in batch for reply in self._replies([each])]

    def _written(self, read: _Read, summary: Summary) -> str:
        row = summary_row(read.example, summary, with_document=False)
        if not read.job.for_page:
            return json_line(row)
        page = "".join(render(self.summarizer, self.name, [(read.example, [summary])]))
        return json_line({"row": row, "text": summary_text(summary, read.example), "page": page})


def _example(job: Job, seconds: float) -> Example:
    if texts := [each for each in job.inputs if isinstance(each, str)]:
        return Example.of_sources("digest", texts) if job.together else Example("document", texts[0])
    uploads = [(each.name, each.content) for each in job.inputs if isinstance(each, Upload)]
    return isolated(read_uploads, uploads, job.encoding, job.together, seconds)


def _failure(error: Exception, status: int) -> Reply:
    if isinstance(error, SummkitError):
        return Reply(413 if isinstance(error, TooLarge) else status, str(error))
    # Its message may quote the document, so the log has only where it arose.
    console.error(f"{type(error).__name__} while summarizing:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return Reply(500, f"The summarizer failed with a {type(error).__name__}. The server's log says where.")
