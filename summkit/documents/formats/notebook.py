"""Reading Jupyter notebooks."""

import nbformat

from summkit.documents.decoding import decoded
from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.markdown import MarkdownText

_REMOVED = frozenset({"remove-cell", "remove_cell"})


@FileFormat.register("notebook")
class Notebook(FileFormat):
    """Reads a notebook's Markdown cells as prose, and its code and what that printed as code."""

    suffixes = (".ipynb",)

    def read(self, file: InputFile) -> Blocks:
        # Most of a large one is pictures. `nbformat.reads` would also validate it, and log every flaw.
        source = decoded(file.read_bytes(limit=200_000_000), str(file.path), file.encoding)
        markdown = MarkdownText(str(file.path))
        for cell in nbformat.convert(nbformat.reader.reads(source), 4).cells:
            if _REMOVED.isdisjoint(cell.get("metadata", {}).get("tags", ())):
                if cell.cell_type == "markdown":
                    yield from markdown.blocks(cell.source)
                else:
                    yield "code", cell.source
                for output in cell.get("outputs", ()):
                    shown = output.get("data", {})
                    if "text/markdown" in shown:
                        yield from markdown.blocks(shown["text/markdown"])
                    else:
                        yield "code", output.get("text") or shown.get("text/plain", "")
        self.title = markdown.title
