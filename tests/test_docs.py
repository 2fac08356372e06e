"""The docs lead nowhere that does not exist."""

import re
import tomllib
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*ROOT.glob("*.md"), ROOT / "migrations/README.md", *DOCS]


def html_of(page):
    return MarkdownIt().enable("table").render(page.read_text())


def links_of(page):
    """The file and the anchor of each relative link or image."""
    for link in re.findall(r'<(?:a href|img src)="(?!https?:)([^"]*)"', html_of(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page.resolve(), anchor


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", html_of(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def test_every_relative_link_and_anchor_resolves():
    anchors = {page.resolve(): anchors_of(page) for page in PAGES}
    broken = [
        f"{page.relative_to(ROOT)}: {file}#{anchor}"
        for page in PAGES
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors.get(file, ()))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {file for file, _ in links_of(index)}
    assert [page for page in DOCS if page != index and page.resolve() not in listed] == []


def test_the_files_that_the_architecture_names_exist():
    page = (ROOT / "docs/explanation/architecture.md").read_text()
    folder, missing = ROOT / "eventstore", []
    for name in re.findall(r"`([\w/]+\.(?:py|sql))`", page):
        places = [start / name for start in (folder, ROOT / "eventstore", ROOT)]
        if found := next(filter(Path.exists, places), None):
            folder = found.parent
        else:
            missing.append(name)
    assert missing == []


def test_the_changelog_begins_with_the_packages_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    changelog = (ROOT / "CHANGELOG.md").read_text()
    assert re.search(r"^## (\S+)", changelog, re.MULTILINE)[1] == project["version"]
