"""Holds the manual to the tree: its links, and its table of limits."""

import re
import unittest

from program import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def value_of(expression):
    """Of a number, or of numbers multiplied or shifted."""
    base, _, shift = expression.replace("'", "").partition("<<")
    value = 1
    for number in re.findall(r"\d[\d.]*", base):
        value *= float(number)
    return value * 2 ** int(shift.strip(" U") or 0)


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
                target = page.parent / file if file else page
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_limits_are_those_of_the_code(self):
        folders = ("server", "protocol", "client-sample/sdk")
        code = "".join(f.read_text("utf-8") for d in folders for f in ROOT.glob(f"{d}/**/*.?pp"))
        row = r"^\| [^|]+ \| ([\d,]+) ?(\w*) \| `(\w+)` \|"
        rows = re.findall(row, prose(ROOT / "docs/limits.md"), re.M)
        self.assertGreater(len(rows), 40)
        for number, unit, name in rows:
            stated = int(number.replace(",", "")) * UNITS.get(unit, 1)
            definitions = re.findall(rf"constexpr \S+ {name}\b([^;]+);", code)
            self.assertIn(stated, map(value_of, definitions), name)


if __name__ == "__main__":
    unittest.main()
