from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.server.serving import wait_until

PUPPET = Path(__file__).with_name("puppet.py")


class Held:
    """A document on which the puppet works until it is released."""

    def __init__(self, path):
        self.path = path
        self.short = f"Wait {path}\n\nThe pump failed."
        self.long = self.short + " The tide rose." * 7000

    def wait(self):
        wait_until(Path(f"{self.path}.begun").exists)

    def release(self):
        self.path.touch()


@pytest.fixture
def clients():
    with ThreadPoolExecutor(32) as pool:
        yield pool


@pytest.fixture
def hold(tmp_path, clients):
    """Releases them all at the end, and so before the clients are waited for."""
    made = []

    def new():
        made.append(Held(tmp_path / f"gate{len(made)}"))
        return made[-1]

    yield new
    for each in made:
        each.release()
