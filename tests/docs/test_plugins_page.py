"""Follows the how-to on rankers, writers and file formats, and compares each output with the page's."""

from contextlib import ExitStack
from pathlib import Path

from summkit.runtime.environment import environment
from tests.distributed.commands import fork_server
from tests.docs.pages import ADDRESS, ROOT, blocks_of, run_shell, save_files, serving

PAGE = "docs/writing-a-plugin.md"
LIGHT_MODULES = ["summkit.cli.main", "summkit.api.summarizing"]


def test_each_plugin_has_at_most_20_lines():
    plugins = [block.code for block in blocks_of(PAGE, "python") if ".register(" in block.code]
    assert len(plugins) == 3
    assert max(len(code.splitlines()) for code in plugins) <= 20


def test_every_command_prints_what_the_page_shows():
    """Each runs in a shell, so that it has only the plugins that it names, and none stays registered here."""
    Path("docs").symlink_to(ROOT / "docs")
    save_files(PAGE)
    printed, address = [], ADDRESS
    with fork_server(LIGHT_MODULES) as forked, environment(forked), ExitStack() as stack:
        for block in blocks_of(PAGE, "sh"):
            if block.code.startswith("summkit serve"):
                address, _ = stack.enter_context(serving(block.code))
            else:
                done = run_shell(block.code.replace(ADDRESS, address))
                printed.append((done.stdout + done.stderr).strip())
    assert printed == [block.code.strip() for block in blocks_of(PAGE, "text", "json")]
