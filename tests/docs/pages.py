"""Reading the code out of a page, and running it as its reader would."""

import os
import re
import runpy
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PROGRAMS = str(Path(sys.executable).parent)
ADDRESS = "http://127.0.0.1:8000/"


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    file: str | None
    """The name under which the paragraph before it says to save it."""


def blocks_of(page, *languages):
    found, said = [], ""
    for token in MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8")):
        if token.type == "inline":
            said = token.content
        elif token.type == "fence":
            name = re.search(r"[Ss]ave\s+this\s[^`]*`([^`]+)`", said)
            found.append(Block(token.info, token.content, name and name[1]))
            said = ""
    return [block for block in found if not languages or block.language in languages]


def save_files(page):
    for block in blocks_of(page):
        if block.file:
            Path(block.file).write_text(block.code, encoding="utf-8")


def shell(code, variables=None):
    """The arguments with which a subprocess runs this in bash, with summkit on the path."""
    changes = {"PATH": os.pathsep.join([PROGRAMS, os.environ["PATH"]]), "no_proxy": "127.0.0.1"}
    changes |= variables or {}
    return {"args": ["bash", "-e", "-o", "pipefail", "-c", code], "env": os.environ | changes, "encoding": "utf-8"}


def run_shell(code):
    done = subprocess.run(**shell(code), capture_output=True, timeout=300)
    assert done.returncode == 0, f"{code}\n{done.stderr}"
    return done


def run_here(code, cli, capsys, address=None):
    """Run a block's one command, and return what it prints. summkit and Python run in this process."""
    program, *arguments = shlex.split(code.replace("\\\n", " "), comments=True)
    if program == "summkit":
        return cli(*arguments).out
    if program == "python":
        capsys.readouterr()
        runpy.run_path(*arguments, run_name="__main__")
        return capsys.readouterr().out
    assert address or ADDRESS not in code, "The page has not started a server."
    return run_shell(code.replace(ADDRESS, address or "")).stdout


@contextmanager
def serving(command, variables=None):
    """Run a server on a free port. Yield its address, and its first line as it would be on the usual port."""
    arguments = shell(f"exec {command.strip()} --port 0 --workers 1", variables)
    with subprocess.Popen(**arguments, stderr=subprocess.PIPE) as server:
        try:
            said = server.stderr.readline()
            assert said.startswith("Serving"), said
            address = re.search(r"http://127\.0\.0\.1:\d+/", said)[0]
            yield address, said.replace(address, ADDRESS)
        finally:
            server.send_signal(signal.SIGTERM)
            try:
                _, complaints = server.communicate(timeout=60)
            finally:
                server.kill()
    assert (server.returncode, complaints) == (0, "")
