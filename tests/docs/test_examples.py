"""Runs the examples of the docs, page by page, in an empty folder.

A block with title="FILE" is written to that file, or applied to it if it is a diff. Python blocks without a
title are run, one after another; their proofs must be proved, and their experiments pass. In a console block
each line of output must occur, in order, and "..." stands for anything.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from chalkcheck import Proof, verify
from chalkcheck.check.settings import load_settings
from chalkcheck.check.stress import Declared

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = re.compile(r"^```(python|console|\w+ title=)", re.MULTILINE)
PAGES = [page.name for page in sorted(DOCS.glob("*.md")) if EXAMPLE.search(page.read_text("utf-8"))]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_do_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = [
        token for token in MarkdownIt().parse((DOCS / page).read_text("utf-8")) if token.type == "fence"
    ]
    assert blocks
    namespace = {}
    for block in blocks:
        language, title = re.fullmatch(r'(\w*)(?: title="(.*)")?', block.info).groups()
        if language == "diff":
            apply(block.content, Path(title))
        elif title:
            Path(title).write_text(block.content, "utf-8")
        elif language == "python":
            exec(block.content, namespace)
        elif language == "console":
            replay(block.content)
    load_settings()
    for proof in (each for each in namespace.values() if isinstance(each, Proof) and each.steps):
        assert verify(proof)
    for experiment in (each for each in namespace.values() if isinstance(each, Declared)):
        assert all(finding.passed for finding in experiment().findings)


def apply(diff, file):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(True) if line[0] in signs) for signs in (" -", " +")
    )
    text = file.read_text("utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), "utf-8")


def replay(session):
    status = 0
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        if command == "echo $?":
            assert status == int(expected)
            continue
        done = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)], capture_output=True, encoding="utf-8"
        )
        status, lines = done.returncode, iter(done.stdout.splitlines())
        for line in filter(None, expected.splitlines()):
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert any(re.fullmatch(pattern, each) for each in lines), f"{line}\n{done.stdout}{done.stderr}"
