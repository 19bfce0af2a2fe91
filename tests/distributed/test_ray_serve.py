"""The documented app under Ray Serve. Its replicas listen on every interface, so they get a network of their own."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import summkit
from tests.distributed.commands import Command, importing
from tests.docs.pages import ROOT, blocks_of
from tests.helpers import DOC

ISOLATED = ["unshare", "--map-root-user", "--net"]

PROGRAM = """
import fcntl, json, runpy, socket, struct, sys
from concurrent.futures import ThreadPoolExecutor

import psutil
from summkit.runtime.devices.resources import Resources
from summkit.runtime.environment import environment
from summkit.training.distributed import cluster
from tests.distributed.commands import fork_server
from tests.server.serving import call, post, upload

assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == []
with socket.socket() as handle:
    fcntl.ioctl(handle, 0x8914, struct.pack("16sH14x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP

Resources.local = lambda: Resources([(2, 0)], "this machine")  # Without importing torch to count GPUs.
# A fork server of its own, since its forks must be in this network.
modules = ["pyarrow.json", "pydantic.v1", "ray.dag.compiled_dag_node", "ray.serve", "summkit.server.app"]
with fork_server(modules) as forked, environment(forked), cluster.connect(None, 2, "cpu"):
    from ray import serve

    serve.run(runpy.run_path("replicas.py")["Summaries"].options(graceful_shutdown_wait_loop_s=0.1).bind())
    url, text = "http://127.0.0.1:8000", sys.argv[1]
    workers = [each for each in psutil.Process().children(True) if "runtime.child" in " ".join(each.cmdline())]
    before = [each.io_counters().write_chars for each in workers]
    with ThreadPoolExecutor(8) as clients:
        rows = list(clients.map(lambda number: post(url, document=text, sentences=1 + number % 3).json, range(60)))
    at_work = {each.ppid() for each, written in zip(workers, before) if each.io_counters().write_chars > written}
    others = [upload(url, [("document", "a.md", text.encode())]), call(url, "/"), post(url, words=3)]
    print(json.dumps({"rows": rows, "replicas": len(at_work), "statuses": [each.status for each in others]}))
    serve.shutdown()
"""


def test_both_replicas_answer_as_the_summarizer_does():
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace")
    blocks = blocks_of("docs/serving.md", "python")
    Path("replicas.py").write_text(next(block.code for block in blocks if "serve.ingress" in block.code))
    command = Command(DOC, program=("-c", PROGRAM), env=importing(ROOT), launcher=ISOLATED).finish()
    found = json.loads(next(line for line in command.out.splitlines() if line.startswith("{")))
    expected = [summkit.load().summarize(DOC, sentences=count).to_row("document") for count in (1, 2, 3)]
    assert found == {"rows": expected * 20, "replicas": 2, "statuses": [200, 200, 422]}
