"""Builds the small distribution from the main project's files and metadata, so that the two can't drift apart.

A symbolic link to the package would be shorter, but Git on Windows checks one out as a text file.
"""

import re
import runpy
import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

_COPY = "main"  # A source archive has no folder above it, so it carries the main project's files in this one.


def _main_project(root: str) -> tuple[Path, dict[str, Any]]:
    copy = Path(root, _COPY)
    folder = copy if copy.is_dir() else Path(root).resolve().parent
    if not (folder / "summkit").is_dir():
        raise FileNotFoundError(f"{folder} has no summkit package. Build summkit-small inside the whole repository.")
    return folder, tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        folder, main = _main_project(self.root)
        project, extras = main["project"], main["project"]["optional-dependencies"]
        needed = {re.split(r"[^\w.-]", each)[0]: each for each in project["dependencies"]}
        left_out = [needed.pop(name) for name in self.config["leave-out"]]
        metadata |= {
            "version": runpy.run_path(str(folder / main["tool"]["hatch"]["version"]["path"]))["__version__"],
            "requires-python": project["requires-python"],
            "scripts": project["scripts"],
            "dependencies": [*needed.values(), *(each for name in self.config["always"] for each in extras[name])],
            "optional-dependencies": {name: extras[name] for name in self.config["extras"]} | {"full": left_out},
        }


class Files(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # It would get a copy of the package, which edits don't reach.
            raise ValueError("summkit-small can't be installed as editable. Leave out -e, or install the main project.")
        folder, main = _main_project(self.root)
        wheel = main["tool"]["hatch"]["build"]["targets"]["wheel"]
        places = {name: name for name in wheel["packages"]} | wheel["force-include"]
        if self.target_name == "sdist":
            places = {name: f"{_COPY}/{name}" for name in [*places, "pyproject.toml"]}
        build_data["force_include"] |= {str(folder / name): place for name, place in places.items()}
