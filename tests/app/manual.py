"""The manual's pages, and the examples in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from program import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    language: str
    text: str
    file_name: str | None  # where the sentence before it ends with "`NAME`:"
    output: str | None  # a block of text that follows at once


def examples(page: Path) -> list[Example]:
    text = page.read_text()
    found = []
    for block in FENCE.finditer(text):
        name = re.search(r"`([\w-]+\.\w+)`:\n\n\Z", text[:block.start()])
        following = FENCE.match(text, block.end() + 1)
        found.append(Example(block[1], block[2], name[1] if name else None,
                             following[2] if following and following[1] == "text" else None))
    return found


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def yaml_kind(text: str) -> str:
    """The name of the schema that an example is meant for."""
    keys = set(re.findall(r"^(\w+):", text, re.MULTILINE))
    marks = {"ops": "workload", "vary": "sweep", "tasks": "scenario", "groups": "mapping"}
    return next((kind for key, kind in marks.items() if key in keys), "hardware")
