"""Reading the code out of a page, and running it as its reader would."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PROGRAMS = str(Path(sys.executable).parent)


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
            name = re.search(r"Save\s+this\s[^`]*`([^`]+)`", said)
            found.append(Block(token.info, token.content, name and name[1]))
            said = ""
    return [block for block in found if not languages or block.language in languages]


def save_files(page):
    for block in blocks_of(page):
        if block.file:
            Path(block.file).write_text(block.code, encoding="utf-8")


def bash(code):
    return ["bash", "-e", "-o", "pipefail", "-c", code]


def run_shell(code):
    environment = os.environ | {"PATH": os.pathsep.join([PROGRAMS, os.environ["PATH"]])}
    done = subprocess.run(bash(code), capture_output=True, encoding="utf-8", env=environment, timeout=900)
    assert done.returncode == 0, f"{code}\n{done.stderr}"
    return done
