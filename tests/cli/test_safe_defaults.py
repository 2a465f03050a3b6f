"""What fails the check, and that it is told: to pytest, to GitHub, and when the output cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from chalkcheck.report.github import SUMMARY_LIMIT

CHALKCHECK = [sys.executable, "-m", "chalkcheck"]
SUSPECT = "$$(a + b)^2 = a^2 - 2ab + b^2$$"
INCOMPLETE = "\\input{absent}\n\\[ 2 + 2 = 4 \\]"
LEMMA = """from chalkcheck import Le, Proof, symbols
x = symbols("x")
proof = Proof("Shifts")
for shift in (1, 2):
    with proof.lemma(f"By {shift}"):
        proof.state(Le(x, x + shift))
"""
needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


def redirected(redirection, *words):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *CHALKCHECK, *words]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("format", ["text", "json", "github", "html"])
def test_an_alarm_fails_in_every_format_and_a_warning_if_strict(course, format):
    course.write("slip.md", SUSPECT)
    course.write("notes.tex", INCOMPLETE)
    check = ("check", "--jobs", "1", "--format", format)
    assert course.run(*check, "slip.md") == 1
    assert "suspect" in course.out
    assert course.run(*check, "notes.tex") == 0
    assert course.run(*check, "notes.tex", "--strict") == 1
    assert format == "json" or "fails on 1 warning" in course.out
    assert format != "github" or "::error file=notes.tex,line=1" in course.out


def test_pytest_fails_on_an_alarm_and_shows_warnings_which_fail_if_strict(course, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    course.write("slip.md", SUSPECT)
    course.write("sums.md", "$$2 + 2 = 4$$")
    course.write("other/sums.md", "$$2 + 2 = 4$$")
    course.write("other/chalkcheck.lock", "")
    course.write("main.tex", r"\documentclass{article}\begin{document}\input{part}\end{document}")
    course.write("part.tex", INCOMPLETE)
    options = [
        "-q",
        "-p",
        "chalkcheck.pytest_plugin",
        "--chalkcheck",
        "slip.md",
        "sums.md",
        "other/sums.md",
        "main.tex",
    ]

    def output():
        return subprocess.run(
            [sys.executable, "-m", "pytest", *options], capture_output=True, text=True
        ).stdout

    lenient = output()
    assert "1 failed, 3 passed" in lenient
    assert "ChalkcheckWarning: other/chalkcheck.lock: " in lenient
    Path("other/chalkcheck.lock").unlink()
    assert "ChalkcheckWarning: part.tex:1: " in lenient
    course.write("chalkcheck.toml", "strict = true")
    strict = output()
    assert "2 failed, 2 passed" in strict
    assert "FAILED main.tex::notes - " in strict


def test_the_job_summary_lists_what_annotations_cannot(course, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    course.write("summary", "Earlier words")
    course.write("sums.tex", "\n".join(rf"\[ 2 + 2 = {10 + n} \] % ```` <img> [a](b)" for n in range(12)))
    check = ("check", "sums.tex", "--format", "github", "--jobs", "1")
    assert course.run(*check) == 1
    page = MarkdownIt().render(Path("summary").read_text("utf-8"))
    assert page.startswith("<p>Earlier words</p>")
    assert (page.count(": refuted"), page.count("&lt;img&gt; [a](b)"), page.count("<pre>")) == (12, 12, 1)

    course.write("summary", "x" * (SUMMARY_LIMIT - 2000))
    assert course.run(*check) == 1
    assert Path("summary").stat().st_size <= SUMMARY_LIMIT
    assert "sums.tex:1: refuted" in Path("summary").read_text("utf-8")
    assert " of 12. The log has them all." in Path("summary").read_text("utf-8")

    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "absent/summary")
    assert course.run(*check) == 2
    assert "cannot write the job summary" in course.err
    assert course.out.count("::error ") == 12


@needs_full_disk
@pytest.mark.parametrize(
    "words",
    [["--help"], ["check", "sums.md", "--format", "json"], ["watch", "sums.md"]],
)
def test_a_full_disk_is_one_line(course, words):
    course.write("sums.md", "$$2 + 2 = 4$$")
    done = redirected("> /dev/full", *words)
    assert done.stderr == "chalkcheck: error: cannot write to standard output: No space left on device\n"
    assert done.returncode == 2


@needs_full_disk
def test_closed_streams_and_pipes(course):
    assert "cannot write to standard output" in redirected(">&-", "--version").stderr
    for redirection in ("2>&-", "2> /dev/full"):
        done = redirected(redirection, "check", "absent.md")
        assert (done.returncode, done.stdout) == (2, "")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*CHALKCHECK, "--version"], stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr.count("\n")) == (141, 1)


@needs_full_disk
def test_a_handout_loses_no_file_to_a_full_disk(course):
    course.write("lemma.py", LEMMA)
    words = ("handout", "lemma.py", "--fragments", "parts", "--jobs", "1")
    assert redirected("> /dev/full", *words).returncode == 2
    before = {file.name: file.read_bytes() for file in Path("parts").iterdir()}
    assert sorted(before) == ["by-1.tex", "by-2.tex"]

    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *CHALKCHECK, *words]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "chalkcheck: error: parts/by-1.tex: File too large\n")
    assert {file.name: file.read_bytes() for file in Path("parts").iterdir()} == before
