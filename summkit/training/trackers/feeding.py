"""Feeding a run's trackers from the files in its folder.

Training never calls a tracker, so one that is slow or fails costs it nothing, and can catch up later.
"""

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from summkit.config import Spec
from summkit.config.public import public_config, without_credentials
from summkit.metrics.rouge import MEASURES
from summkit.runtime import console
from summkit.runtime.background import in_background
from summkit.runtime.errors import option
from summkit.runtime.fetching import first_line
from summkit.runtime.files import digest, read_json, write_json
from summkit.training.run_folder import METRICS_FILE, RESULTS_FILE
from summkit.training.trackers.base import Status, TrackedRun, Tracker

POLL_SECONDS, RETRY_SECONDS, PATIENCE_SECONDS = 2, 60, 120
_PLACE = ("stage", "split", "step", "global_step", "seconds")


@contextmanager
def tracking(trackers: Sequence[Spec[Tracker]], spec: Spec[Any], folder: Path) -> Iterator[None]:
    """Feed the trackers while the block trains the experiment `spec` in `folder`."""
    feeds = Feeds(trackers, spec.config(), folder, folder.resolve().name)
    status: Status = "failed"
    try:
        yield
        status = "finished"
    except KeyboardInterrupt:
        status = "interrupted"
        raise
    finally:
        feeds.end(status)


class Feeds:
    """Starts a run's trackers, and gives each a thread that feeds it until `end`.

    Without `again`, a tracker that already has the finished run is left alone.
    """

    def __init__(
        self, trackers: Sequence[Spec[Tracker]], config: Mapping[str, Any], folder: Path, name: str, again: bool = True
    ) -> None:
        distinct = {f"{each.type}-{digest(each.config())[:6]}": each for each in trackers}
        feeds = [_Feed(each, folder.absolute(), key) for key, each in distinct.items()]
        self.threads = {
            feed: in_background(feed.run) for feed in feeds if feed.start(name, public_config(config), again)
        }

    def end(self, status: Status) -> None:
        for feed in self.threads:
            feed.status = status
            feed.ended.set()
        wait(self.threads.values(), PATIENCE_SECONDS)
        for feed, thread in self.threads.items():
            if error := thread.exception() if thread.done() else TimeoutError("it does not answer"):
                feed.warn(error, f"To send it the rest, repeat the command with {option('resume', True)}.")


class _Feed:
    """One tracker, with a file that says which rows of metrics.jsonl it has."""

    def __init__(self, spec: Spec[Tracker], folder: Path, key: str) -> None:
        self.spec, self.folder, self.file = spec, folder, folder / "trackers" / f"{key}.json"
        self.ended, self.offset, self.last_line = threading.Event(), 0, b""
        self.status: Status = "failed"

    def start(self, name: str, config: dict[str, Any], again: bool) -> bool:
        try:
            self.sent = read_json(self.file) if self.file.exists() else {"id": None, "rows": 0, "steps": {}}
            if self.sent.get("finished") and not again:
                return False
            self.tracker = self.spec.build()
            known = self.tracker.start(TrackedRun(name, self.folder, config, self.sent["id"], self.sent["rows"]))
            if known != self.sent["id"]:
                self.sent = {"id": known, "rows": 0, "steps": {}}
                write_json(self.file, self.sent)
        except Exception as error:  # Each tool fails in its own way.
            self.warn(error, f"The run goes on without it, and {option('resume', True)} can send it all later.")
            return False
        return True

    def run(self) -> None:
        is_failing = False
        while not self.ended.wait(RETRY_SECONDS if is_failing else POLL_SECONDS):
            try:
                self._catch_up()
                is_failing = False
            except Exception as error:
                if not is_failing:
                    self.warn(error, "The run goes on, and tries it again every minute.")
                is_failing = True
        scores = _final_scores(read_json(self.folder / RESULTS_FILE)) if self.status == "finished" else {}
        try:
            self._catch_up()
        finally:
            self.tracker.finish(self.status, scores)
        write_json(self.file, self.sent | {"finished": self.status == "finished"})

    def warn(self, error: BaseException, outlook: str) -> None:
        cause = without_credentials(first_line(error)).rstrip(".")
        console.warn(f"The tracker {self.spec.type} failed: {cause}. {outlook}")

    def _catch_up(self) -> None:
        """Send the new rows. Steps that a resumed run or restarted workers repeat are sent only once."""
        if not (path := self.folder / METRICS_FILE).exists():
            return
        with path.open("rb") as file:
            file.seek(self.offset - len(self.last_line))
            if file.read(len(self.last_line)) != self.last_line:  # The log was cut back to a checkpoint.
                self.offset, self.last_line = file.seek(0), b""
            lines = [line for line in file if line.endswith(b"\n")]
        for line in lines:
            row = json.loads(line)
            curve, step = f"{row['stage']}/{row['split']}", row["global_step"]
            if step > self.sent["steps"].get(curve, -1):
                self.tracker.log(step, {f"{curve}/{key}": each for key, each in row.items() if key not in _PLACE})
                self.sent["steps"][curve] = step
                self.sent["rows"] += 1
                if not self.tracker.buffers:
                    write_json(self.file, self.sent)
            self.offset, self.last_line = self.offset + len(line), line


def _final_scores(results: Mapping[str, Any]) -> dict[str, float]:
    best = results["best"]
    scores = {f"best/{key}": each for key, each in ({"step": best["step"], **best["metrics"]} if best else {}).items()}
    if trials := results.get("trials"):
        scores["best/trial"] = trials[0]["trial"]
    for system, report in results["scores"].items():
        scores |= {f"{results['split']}/{system}/{key}": report[key] for key in (*MEASURES, "words")}
    return scores
