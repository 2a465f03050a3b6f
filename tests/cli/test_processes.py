"""What can only be seen from outside: imports, signals, and pytest."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

CHALKCHECK = [sys.executable, "-m", "chalkcheck"]
SCRIPT = """from chalkcheck import Proof, symbols
x = symbols("x")
proof = Proof("Squares")
with proof.lemma("Right"):
    proof.state(x**2 + 1 >= 2 * x)
    proof.qed()
with proof.lemma("Wrong"):
    proof.state(x**2 >= 2 * x)
    proof.qed()
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def test_an_unchanged_course_is_neither_parsed_nor_run_and_damage_changes_nothing(course, monkeypatch):
    monkeypatch.setenv("CHALKCHECK_CACHE", ".cache")
    course.write("sums.md", "$$2 + 3 = 6$$")
    course.write("script.py", SCRIPT)
    time.sleep(0.05)
    assert course.run("check", ".") == 1
    expected = course.out

    again = subprocess.run(
        [sys.executable, "-X", "importtime", *CHALKCHECK[1:], "check", "."], capture_output=True, text=True
    )
    assert again.stdout == expected
    assert not {"sympy", "chalkcheck.read.notes", "z3", "flint", "psutil"} & set(again.stderr.split())

    for count, entry in enumerate(sorted(Path(".cache").glob("*/*"))):
        entry.write_bytes(b"\xff" if count == 0 else entry.read_bytes().replace(b"refuted", b"proved"))
    assert (course.run("check", "."), course.out) == (1, expected)


def test_the_cache_notices_a_file_that_was_missing(course):
    course.write("notes.tex", "\\input{macros}\n\\[ 2 + 2 = \\four \\]")
    time.sleep(0.05)
    assert course.check("notes.tex") == 2
    course.write("macros.tex", r"\newcommand{\four}{4}")
    assert (course.check("notes.tex"), course.verdicts) == (0, ["proved"])


@posix_only
def test_ctrl_c_leaves_no_process_and_no_lock(course):
    course.write("slow.py", "import chalkcheck, sys, time\nprint(flush=True)\ntime.sleep(1000)")
    with subprocess.Popen(
        [*CHALKCHECK, "lock", "."],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as process:
        process.stderr.readline()
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("chalkcheck: interrupted\n", 130)
    assert workers
    assert not any(worker.is_running() for worker in workers)
    assert os.listdir() == ["slow.py"]


@posix_only
def test_watch_checks_again_when_a_file_is_saved(course):
    course.write("sums.md", "$$2 + 2 = 4$$")
    with subprocess.Popen([*CHALKCHECK, "watch", "."], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "1 proved" in process.stdout.readline()
            assert "Watching" in process.stdout.readline()
            course.write("more.md", "$$2 + 3 = 6$$")
            assert "more.md:1: refuted" in process.stdout.readline()
        finally:
            process.terminate()


def test_a_script_that_reads_a_file_is_run_again(course):
    course.write("script.py", SCRIPT.replace("x**2 >=", "x**2 + int(open('constant').read()) >="))
    course.write("constant", "1")
    time.sleep(0.05)
    assert course.check("script.py") == 0
    course.write("constant", "0")
    assert subprocess.run([*CHALKCHECK, "check", "script.py"], capture_output=True).returncode == 1


def test_pytest_has_a_test_for_each_theorem_and_file_when_asked(course):
    course.write("script.py", SCRIPT)
    course.write("sums.md", "$$2 + 2 = 4$$")
    course.write("test_plain.py", "import chalkcheck\ndef test_it(): assert chalkcheck.__doc__")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest"]
    assert "1 passed" in subprocess.run(command, capture_output=True, text=True).stdout
    output = subprocess.run([*command, "--chalkcheck", "-n", "2"], capture_output=True, text=True).stdout
    assert "1 failed, 3 passed" in output
    assert "FAILED script.py::Wrong" in output
    assert "counterexample:" in output
