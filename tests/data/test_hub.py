"""The bundled experiments' own data path, against a stand-in for the Hub on this machine."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import huggingface_hub.constants
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from summkit.data.sources import BENCHMARKS
from tests.helpers import parse_rows

COMMIT = "1" * 40


def write_repository(folder, planted, config, columns):
    """A card that maps a config to Parquet shards, as the Hub's data sets have."""
    card = f"---\nconfigs:\n- config_name: '{config}'\n  data_files:\n"
    (folder / config).mkdir(parents=True)
    for split in ("train", "validation", "test"):
        card += f"  - split: {split}\n    path: {config}/{split}-*\n"
        rows = [
            {new: row[old] for old, new in columns.items()}
            for row in parse_rows((planted / f"{split}.jsonl").read_text())
        ]
        for shard in range(2):
            pq.write_table(
                pa.Table.from_pylist(rows[shard::2]), folder / config / f"{split}-0000{shard}-of-00002.parquet"
            )
    (folder / "README.md").write_text(card + "---\n")


def hub_handler(name, folder):
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    entries = [{"type": "file", "path": path, "size": len(data), "oid": "0"} for path, data in files.items()]
    entries += [{"type": "directory", "path": path.name, "oid": "0"} for path in folder.iterdir() if path.is_dir()]

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            url = urlsplit(self.path)
            route = unquote(url.path).partition(name)[2].strip("/").split("/", 2)
            inner = "".join(route[2:])
            if route[0] in ("", "revision"):
                return json.dumps(
                    {"id": name, "sha": COMMIT, "siblings": [{"rfilename": path} for path in files]}
                ).encode()
            if route[0] == "tree":
                deep = "recursive=true" in url.query.lower()
                listed = [e for e in entries if e["path"].rpartition("/")[0] == inner or (deep and not inner)]
                return json.dumps(listed).encode() if listed else None
            if route[0] == "paths-info":
                asked = unquote(self.rfile.read(int(self.headers["Content-Length"])).decode())
                return json.dumps([entry for entry in entries if entry["path"] in asked][:1]).encode()
            return files.get(inner) if route[0] == "resolve" else None

        def do_GET(self):
            body = self.answer()
            self.send_response(404 if body is None else 200)
            self.send_header(
                "X-Error-Code" if body is None else "ETag",
                "EntryNotFound" if body is None else hashlib.sha1(body).hexdigest(),
            )
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body or b"")

        do_HEAD = do_POST = do_GET

        def log_message(self, *arguments):
            pass

    return Handler


def dry_run(experiment, port, tmp_path, program=("-m", "summkit")):
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")} | {
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HOME": str(tmp_path / "home"),
        "HF_HUB_OFFLINE": "0",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "SUMMKIT_CACHE": str(tmp_path / "cache"),
    }
    command = [sys.executable, *program, "train", experiment, "--dry-run"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("corpus", "columns"),
    [
        ("cnndm", {"document": "article", "summary": "highlights", "id": "id"}),
        ("bigpatent", {"document": "description", "summary": "abstract"}),
    ],
)
def test_an_experiment_reads_its_corpus_from_the_hub(corpus, columns, planted, tmp_path):
    source = BENCHMARKS[corpus]
    write_repository(tmp_path / "repository", planted, source["config"], columns)
    with ThreadingHTTPServer(("127.0.0.1", 0), hub_handler(source["name"], tmp_path / "repository")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = dry_run(f"tae_tr_{corpus}", server.server_port, tmp_path)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    counts = {line.split()[0]: line.split()[1] for line in done.stdout.splitlines() if len(line.split()) > 1}
    assert [counts[split] for split in ("train", "validation", "test")] == ["48", "12", "12"]


def test_a_hub_that_never_answers_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hasty = "from summkit.data.readers import hub; hub._PATIENCE_SECONDS = 1; import summkit.__main__"
        done = dry_run("tae_tr_cnndm", silent.getsockname()[1], tmp_path, ("-c", hasty))
    assert done.returncode == 1
    assert "abisee/cnn_dailymail" in done.stderr
    assert "--data PATH" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_tests_keep_out_of_the_users_own_hub_cache():
    assert "summkit-tests-" in huggingface_hub.constants.HF_HUB_CACHE
