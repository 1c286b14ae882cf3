"""The manual's pages: every link resolves, and the README lists them all."""

import re
import unittest

from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)]*)\)", text) if "://" not in link]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(unittest.TestCase):
    def test_every_link_and_anchor_resolves(self):
        broken = []
        for page in PAGES:
            for link in links(page):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])
        self.assertGreater(sum(len(links(page)) for page in PAGES), 100)

    def test_the_readme_lists_every_page(self):
        listed = {link.partition("#")[0] for link in links(ROOT / "README.md")}
        pages = {page.relative_to(ROOT).as_posix() for page in PAGES} - {"README.md"}
        self.assertEqual(pages - listed, set())
