"""The links as GitHub follows them. `make docs` checks the site's, but it does not see the README."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from tests.docs.pages import ROOT


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    tokens, seen = tokens_of(page), Counter()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(part.content for part in tokens[place + 1].children)
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def links_of(page):
    parts = [part for token in tokens_of(page) for part in token.children or ()]
    return [link for part in parts if (link := part.attrs.get("href") or part.attrs.get("src"))]


def broken_links(page):
    for link in links_of(page):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        if not url.scheme and not (target.exists() and (not url.fragment or url.fragment in anchors_of(target))):
            yield link


def test_every_link_leads_somewhere_on_github():
    pages = [ROOT / "README.md", ROOT / "experiments/README.md", *ROOT.glob("C*.md"), *ROOT.glob("docs/*.md")]
    assert [(page.name, link) for page in pages for link in broken_links(page)] == []


def test_the_readme_links_to_every_page():
    linked = {urlsplit(link).path for link in links_of(ROOT / "README.md")}
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} - linked == {"docs/index.md"}


def test_the_navigation_has_every_page_once():
    """The site's build checks neither that a page is in the navigation nor that an entry has a page."""
    listed = re.findall(r": (\S+\.md)$", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"), flags=re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


def test_both_checks_find_broken_links(tmp_path):
    Path("docs").mkdir()
    page = tmp_path / "docs/index.md"
    page.write_text(
        "# The papers' `claims`\n\n| cell |\n| --- |\n| [right](#the-papers-claims) [wrong](index.md#no-anchor) |\n\n"
        "[gone](no-page.md) ![gone](no-picture.png)\n"
    )
    assert list(broken_links(page)) == ["index.md#no-anchor", "no-page.md", "no-picture.png"]

    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    built = subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], capture_output=True, text=True)
    assert built.returncode == 1
    assert all(f"{what} does not exist" in built.stderr for what in ["anchor", "page", "image"])
