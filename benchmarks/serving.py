"""The server against the command: the same summaries, their rates, a long request's neighbours, and memory.

python -m benchmarks.serving DATA.jsonl [-m MODEL] [--requests 200] [--soak 10000] [--long 5000000]

The command's rate is given twice: as a whole, and without the time that it takes to start and summarize one document.
The clients are threads of this process, so they share the cores with the server.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from summkit.documents.inputs import Inputs

_SUMMKIT = [sys.executable, "-m", "summkit"]
_CLIENTS = 16
_READINGS = 10


class Client:
    def __init__(self, port: int) -> None:
        self.port = port
        self._own = threading.local()

    def ask(self, path: str, body: Any = None) -> Any:
        if not hasattr(self._own, "connection"):
            self._own.connection = HTTPConnection("127.0.0.1", self.port)
        content = None if body is None else json.dumps(body).encode()
        self._own.connection.request("POST" if body else "GET", path, content, {"Content-Type": "application/json"})
        reply = self._own.connection.getresponse()
        if reply.status != 200:
            sys.exit(f"{reply.status}: {reply.read().decode()}")
        return json.loads(reply.read())

    def summaries(self, texts: Iterable[str]) -> list[str]:
        with ThreadPoolExecutor(_CLIENTS) as clients:
            return list(clients.map(lambda text: self.ask("/summarize", {"document": text})["summary"], texts))


@contextmanager
def served(model: list[str]) -> Iterator[tuple[Client, psutil.Process]]:
    with subprocess.Popen([*_SUMMKIT, "serve", *model, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            port = next(found[1] for line in server.stderr if (found := re.search(r"http://\S+:(\d+)/", line)))
            threading.Thread(target=sys.stderr.writelines, args=(server.stderr,), daemon=True).start()
            yield Client(int(port)), psutil.Process(server.pid)
        finally:
            server.terminate()
            server.wait()


def by_command(model: list[str], texts: list[str]) -> tuple[list[str], float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        path.write_text("".join(json.dumps({"document": text}) + "\n" for text in texts))
        started = time.perf_counter()
        command = [*_SUMMKIT, "summarize", str(path), *model, "--format", "jsonl"]
        printed = subprocess.run(command, capture_output=True, check=True).stdout
    return [json.loads(line)["summary"] for line in printed.splitlines()], time.perf_counter() - started


def compare_rates(model: list[str], texts: list[str], warm_up: list[str], turns: int) -> None:
    """Each turn has a new server, which has seen none of the texts."""
    whole, start, serving, same = [], [], [], []
    for _ in range(turns):
        start.append(by_command(model, warm_up[:1])[1])
        expected, seconds = by_command(model, texts)
        whole.append(seconds)
        with served(model) as (client, _):
            client.summaries(warm_up)
            started = time.perf_counter()
            found = client.summaries(texts)
            serving.append(time.perf_counter() - started)
        same.append(sum(ours == theirs for ours, theirs in zip(found, expected, strict=True)))
    rate, alone = len(texts) / median(serving), len(texts) / (median(whole) - median(start))
    print(f"The same summaries: {min(same)} of {len(texts)}. The server: {rate:.2f} documents a second.")
    print(f"The command: {len(texts) / median(whole):.2f}, and {alone:.2f} without its start.")
    print(
        f"The server has {median(whole) / median(serving):.0%} of the first rate, and {rate / alone:.0%} of the second."
    )


def beside_a_long_one(client: Client, texts: list[str], characters: int) -> None:
    long = "\n\n".join(islice(cycle(texts), characters // 100))[:characters]
    waits: dict[str, list[float]] = {"/health": [], "/summarize": []}
    with ThreadPoolExecutor(1) as other:
        begun, reply = time.perf_counter(), other.submit(client.ask, "/summarize", {"document": long})
        for text in cycle(texts):
            for path, body in (("/health", None), ("/summarize", {"document": text})):
                started = time.perf_counter()
                client.ask(path, body)
                waits[path].append(1000 * (time.perf_counter() - started))
            if reply.done():
                break
    reply.result()
    print(f"While {len(long):,} characters took {time.perf_counter() - begun:.1f} seconds:")
    for path, found in waits.items():
        print(f"  {len(found):,} requests to {path} took a median of {median(found):.0f} ms, at most {max(found):.0f}.")


def soak(client: Client, server: psutil.Process, texts: list[str], requests: int) -> None:
    """Each text is made new, so that keeping documents would show."""
    numbered = (f"{text}\n\nThis is request number {number}." for number, text in enumerate(cycle(texts)))
    readings = []
    for _ in range(_READINGS):
        client.summaries(islice(numbered, requests // _READINGS))
        readings.append(sum(each.memory_info().rss for each in [server, *server.children()]) / 1e6)
    print(
        f"MB in all processes after each {requests // _READINGS:,} requests: {', '.join(f'{x:.0f}' for x in readings)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("-m", "--model", default="coverage")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--turns", type=int, default=3, help="rates are the medians of this many")
    parser.add_argument("--soak", type=int, default=10_000, help="requests for the memory's readings, or 0")
    parser.add_argument("--long", type=int, default=5_000_000, help="the long document's characters, or 0")
    options = parser.parse_args()
    most = max(options.requests + 2, options.soak)
    texts = [example.text for example in islice(Inputs(options.data), most)]
    print(f"{options.model}, on {len(texts):,} documents of {sum(map(len, texts)) // len(texts):,} characters each.")
    model = ["-m", options.model, "--precision", options.precision]
    compare_rates(model, list(islice(cycle(texts[2:]), options.requests)), texts[:2], options.turns)
    if options.soak or options.long:
        with served(model) as (client, server):
            if options.soak:
                soak(client, server, texts, options.soak)
            if options.long:
                beside_a_long_one(client, texts, options.long)


if __name__ == "__main__":
    main()
