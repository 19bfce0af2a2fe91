"""Running summkit with a real Ray, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress

import psutil


def sets(overrides):
    return [word for key, value in overrides.items() for word in ("--set", f"{key}={json.dumps(value)}")]


class Command:
    """A running command, whose descendants carry a mark by which they can be found even as orphans."""

    def __init__(self, *arguments, env=None, program=("-m", "summkit"), stdin=None):
        self.mark = uuid.uuid4().hex
        # Ray would rename its processes, which overwrites the environment that holds the mark.
        environment = os.environ | {"SUMMKIT_TEST_MARK": self.mark, "SPT_NOENV": "1"} | (env or {})
        self.process = subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)],
            env=environment,
            stdin=stdin or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # Tests that a script starts in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("SUMMKIT_TEST_MARK") == self.mark:
                    found.append(process)
        return found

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
            assert not self.processes()
        finally:
            for process in self.processes():
                process.kill()
        return self
