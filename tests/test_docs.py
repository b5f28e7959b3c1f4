"""The README, the changelog and docs/: links and paths resolve, no page is orphaned or stale."""

import re
from pathlib import Path

import pytest

from docs import generate

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
REPOSITORY_PATH = re.compile(
    r"(?<![\w./-])(?:shared|services|tests|deploy|examples|migrations|docs)/[\w./*-]*"
)
MADE_BY_THE_READER = {"deploy/.env"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    """A page's text without its fenced code blocks."""
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings. A repeated one gets -1, -2 and so on."""
    found = set()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        anchor = first = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{first}-{repeats}"
        found.add(anchor)
    return found


def links(page):
    """Each relative link: as it is written, the file that it leads to, and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if not re.match(r"\w+:", link):
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists()
        or (anchor and target.suffix == ".md" and anchor not in anchors(target))
    ]


def reachable_from(start):
    """The pages that a reader can get to from this one by following links."""
    reached, unread = {start}, [start]
    while unread:
        for _, target, _ in links(unread.pop()):
            if target.suffix == ".md" and target.exists() and target not in reached:
                reached.add(target)
                unread.append(target)
    return reached


def missing_paths(page):
    """The repository paths in backticks that match no file.

    `*` matches any name, and so does a placeholder in capitals, such as `VERSION`.
    """
    spans = re.findall(r"`([^`]+)`", prose(page))
    named = {path for span in spans for path in REPOSITORY_PATH.findall(span)}
    return sorted(
        path
        for path in named - MADE_BY_THE_READER
        if not any(ROOT.glob(re.sub(r"\b[A-Z]{2,}\b", "*", path)))
    )


@each_page
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_every_page_can_be_reached_from_the_readme():
    assert set(PAGES) - reachable_from(README) == set()


@each_page
def test_every_repository_path_that_a_page_names_exists(page):
    assert missing_paths(page) == []


@pytest.mark.parametrize("name", generate.PAGES)
def test_a_generated_page_says_what_the_code_says(name):
    written = (generate.REFERENCE / name).read_text(encoding="utf-8")
    assert written == generate.render(name), "Run: python -m docs.generate"


def test_the_checks_find_a_broken_link_a_wrong_anchor_an_orphan_and_a_missing_path(tmp_path):
    page, other, orphan = (tmp_path.resolve() / name for name in ("a.md", "b.md", "c.md"))
    orphan.write_text("# Orphan\n")
    other.write_text("# The `view`, again\n## Twice\n## Twice\n```sh\n# comment\n```\n")
    page.write_text(
        "# Top\n[a](#top) [b](b.md#the-view-again) [c](b.md#twice-1) [d](https://example.org)\n"
        "[e](gone.md) [f](b.md#comment) [g](#bottom)\n"
        "`tests/test_docs.py` `tests/releases/VERSION/` `pytest -s tests/gone.py`\n"
    )
    assert broken_links(page) == ["gone.md", "b.md#comment", "#bottom"]
    assert reachable_from(page) == {page, other}
    assert missing_paths(page) == ["tests/gone.py"]
