"""summkit cache"""

from typing import Annotated

import typer

import summkit


def cache(clear: Annotated[bool, typer.Option("--clear", help="Delete all of it.")] = False) -> None:
    """Show the corpora, copies of data, teachers' summaries and documents' vectors that the cache holds."""
    from summkit.runtime import console
    from summkit.runtime.files import default_cache
    from summkit.runtime.result_table import Table

    entries, folder = summkit.cache(clear=clear), default_cache()
    if not entries:
        print(console.printable(f"The cache in {folder} is empty."))
        return
    rows = [(str(each.path.relative_to(folder)), each.kind, console.size(each.size)) for each in entries]
    total = console.size(sum(each.size for each in entries))
    title = f"Deleted {total} from {folder}" if clear else f"The cache in {folder} holds {total}"
    Table(title, ["entry", "holds", "size"], rows, labels=2).print()
