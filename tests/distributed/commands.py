"""Running summkit with a real Ray, in a process of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from summkit.training.distributed import cluster

FORK_SERVER = "SUMMKIT_TEST_FORK_SERVER"


def sets(overrides):
    return [word for key, value in overrides.items() for word in ("--set", f"{key}={json.dumps(value)}")]


def marking(mark):
    """Ray would rename its processes, which overwrites the environment that holds the mark."""
    return {"SUMMKIT_TEST_MARK": mark, "SPT_NOENV": "1"}


def marked_processes(mark):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("SUMMKIT_TEST_MARK") == mark:
                found.append(process)
    return found


def survivors(mark):
    """A process that the fork server runs ends a moment after the one that it stands for."""
    deadline = time.monotonic() + 5
    while (found := marked_processes(mark)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def importing(folder):
    """The environment in which a folder comes first among the places that Python imports from."""
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ["PYTHONPATH"]])}


@contextmanager
def fork_server(modules, flags=(), env=None):
    """Run startup/fork_server.py with these modules imported. Yields the environment in which processes use it."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen()
        code = f"import sitecustomize, fork_server; fork_server.serve({listener.fileno()}, {modules})"
        command, environment = [sys.executable, *flags, "-c", code], os.environ | cluster.PRIVATE_SETTINGS | (env or {})
        with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]):
            listener.close()  # If the server fails, so does whoever waits for it.
            yield {FORK_SERVER: f"{folder}/socket"}


class Command:
    """A running command, whose descendants carry a mark by which they can be found even as orphans."""

    def __init__(self, *arguments, env=None, program=("-m", "summkit"), under_uv=False, launcher=()):
        self.mark = uuid.uuid4().hex
        environment = os.environ | marking(self.mark) | (env or {})
        if under_uv:  # Ray knows `uv run` by the command line of a parent process.
            Path("run").write_text('"$@"; exit $?')
        self.process = subprocess.Popen(
            [*(["uv", "run"] if under_uv else launcher), sys.executable, *program, *map(str, arguments)],
            executable="/bin/sh" if under_uv else None,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # Tests that a script starts in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def processes(self):
        return marked_processes(self.mark)

    def wait_until(self, condition):
        deadline = time.monotonic() + 240
        while not condition():
            assert self.process.poll() is None, self.process.communicate()[1]
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def finish(self, code=0):
        """Wait for the end, and check that nothing outlives it."""
        try:
            self.out, self.err = self.process.communicate(timeout=400)
            assert self.process.returncode == code, self.err
            assert "Traceback" not in self.err
            assert not survivors(self.mark)
        finally:
            for process in self.processes():
                process.kill()
        return self
