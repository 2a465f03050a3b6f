"""The links of the manual lead somewhere, and its index leads to every page."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
INDEX = ROOT / "docs" / "README.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(INDEX.parent.glob("*.md"))]


def tokens(page):
    return MarkdownIt().parse(page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link and picture that stays within the project."""
    for part in (part for token in tokens(page) for part in token.children or ()):
        target = part.attrGet("href") or part.attrGet("src")
        if target and "://" not in target:
            file, _, anchor = target.partition("#")
            yield (page.parent / file if file else page).resolve(), anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_somewhere(page):
    broken = [
        (file.name, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    listed = {file.name for file, _ in links(INDEX)}
    assert {page.name for page in INDEX.parent.glob("*.md")} - listed == {INDEX.name}
