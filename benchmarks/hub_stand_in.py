"""A stand-in for the Hugging Face Hub on this machine, which serves one data set laid out as the Hub's are."""

import json
import os
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq

Rows = Iterable[Mapping[str, str]]


def write_repository(
    folder: Path, config: str, splits: Mapping[str, tuple[Rows, int]], file_rows: int, group_rows: int
) -> None:
    """Each split's rows and their number, as Parquet files that a card maps to a config."""
    card = f"---\nconfigs:\n- config_name: '{config}'\n  data_files:\n"
    (folder / config).mkdir(parents=True)
    for split, (rows, count) in splits.items():
        card += f"  - split: {split}\n    path: {config}/{split}-*\n"
        files, stream = -(-count // file_rows), islice(rows, count)
        for number in range(files):
            own, writer = islice(stream, file_rows), None
            while group := list(islice(own, group_rows)):
                table = pa.Table.from_pylist(group)
                path = folder / config / f"{split}-{number:05}-of-{files:05}.parquet"
                writer = writer or pq.ParquetWriter(path, table.schema, use_dictionary=False, write_statistics=False)
                writer.write_table(table)
            if writer:
                writer.close()
    (folder / "README.md").write_text(card + "---\n")


class Hub:
    """Notes what it has sent of each file. It can drop connections, and its commit can move."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        self.commit = "1" * 40
        self.sent = Counter[str]()
        self.drops: Iterator[bool] = iter(())
        """For each answer with Parquet in it, whether it breaks off halfway."""
        self.url = ""

    def environment(self, home: Path) -> dict[str, str]:
        """For a command that is to know no other Hub."""
        own = {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_HUB_OFFLINE": "0", "HF_UPDATE_DOWNLOAD_COUNTS": "0"}
        return {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")} | own

    @contextmanager
    def serving(self) -> Iterator["Hub"]:
        with ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"hub": self})) as server:
            server.handle_error = lambda *_: None  # type: ignore[method-assign]  # A client was killed.
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            self.url = f"http://127.0.0.1:{server.server_port}"
            try:
                yield self
            finally:
                server.shutdown()

    def entries(self) -> list[dict[str, Any]]:
        return [
            {"path": path.relative_to(self.folder).as_posix(), "oid": self.commit, "size": path.stat().st_size}
            | {"type": "file" if path.is_file() else "directory"}
            for path in sorted(self.folder.rglob("*"))
        ]


class _Handler(BaseHTTPRequestHandler):
    hub: Hub

    def do_GET(self) -> None:
        url, hub = urlsplit(self.path), self.hub
        _, named, route = unquote(url.path).partition(hub.name)
        kind, _, inner = [*route.strip("/").split("/", 2), "", ""][:3]
        entries = hub.entries() if named else []
        found: Any = None
        if named and kind in ("", "revision"):
            found = {"id": hub.name, "sha": hub.commit, "siblings": [{"rfilename": each["path"]} for each in entries]}
        elif kind == "tree":
            deep = "recursive=true" in url.query.lower() and not inner
            found = [each for each in entries if deep or each["path"].rpartition("/")[0] == inner] or None
        elif kind == "paths-info":
            asked = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["paths"]
            found = [each for each in entries if each["path"] in asked]
        elif kind == "resolve" and any(each["path"] == inner and each["type"] == "file" for each in entries):
            return self._send_file(inner)
        if found is None:
            return self._send(404, b"", {"X-Error-Code": "EntryNotFound"})
        return self._send(200, json.dumps(found).encode(), {})

    do_HEAD = do_POST = do_GET

    def _send_file(self, name: str) -> None:
        size, asked = (
            (self.hub.folder / name).stat().st_size,
            re.match(r"bytes=(\d+)-(\d*)", self.headers["Range"] or ""),
        )
        start, end = (int(asked[1]), min(int(asked[2] or size) + 1, size)) if asked else (0, size)
        headers = {"ETag": f"{self.hub.commit}{size}", "Content-Length": end - start}
        body = b""
        if self.command != "HEAD":
            with (self.hub.folder / name).open("rb") as file:
                file.seek(start)
                body = file.read(end - start)
            if name.endswith(".parquet") and next(self.hub.drops, False):
                body = body[: len(body) // 2]
            self.hub.sent[name] += len(body)
        self._send(
            206 if asked else 200,
            body,
            headers | ({"Content-Range": f"bytes {start}-{end - 1}/{size}"} if asked else {}),
        )

    def _send(self, status: int, body: bytes, headers: Mapping[str, Any]) -> None:
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "X-Repo-Commit": self.hub.commit, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_: Any) -> None:
        pass
