"""Every python, sql and sh block in the docs runs, in the order of its page, in one empty folder.

A block that needs the network, outside data or a person is fenced as `shell` or `py` instead.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import graphclust as gc
from docs.make_reference import reference
from graphclust.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples_of(page):
    return re.findall(r"^```(python|sql|sh)\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
def test_examples_run(page, cli):
    shutil.copytree(ROOT / "data", "data")
    names = {}
    for language, code in examples_of(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sql":
            assert len(gc.Database().sql(code)), code
        else:
            for line in code.replace("\\\n", "").splitlines():
                words = shlex.split(line, comments=True)
                cli(*words[words.index("graphclust") + 1 :])


@pytest.mark.parametrize("command", commands.commands)
def test_every_command_is_documented(command):
    assert any(f"graphclust {command}" in text_of(page) for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current():
    assert text_of(ROOT / "docs" / "reference.md") == reference(), "Run: python docs/make_reference.py"
