from pathlib import Path

import pytest

LEMMA = """from chalkcheck import Proof, symbols
x = symbols("x")
proof = Proof("Squares")
print("noise")
with proof.lemma("Square") as square:
    proof.state(x**2 + 1 >= 2 * x)
    proof.qed()
"""
COROLLARY = """from chalkcheck import Proof
from lemma import square, x
proof = Proof("More")
with proof.corollary("Weaker"):
    proof.state(x**2 + 2 >= 2 * x)
    proof.qed(using=square)
"""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "required"),
        (["check"], "name the files"),
        (["check", "."], "found no notes"),
        (["check", "absent.tex"], "absent.tex: no such file"),
        (["check", ".", "--format", "pdf"], "invalid choice"),
        (["check", ".", "--show", "wrong"], "choose from"),
        (["check", ".", "--jobs", "-1"], "jobs must be"),
        (["check", ".", "--preamble", "absent.sty"], "absent.sty: no such preamble"),
        (["watch", "absent.tex"], "no such file"),
    ],
)
def test_bad_usage_is_one_line(course, words, cause):
    assert course.run(*words) == 2
    assert cause in course.err
    assert (course.out, course.err.count("\n")) == ("", 1)


def test_a_run_must_read_something_but_a_file_need_not(course):
    course.write("prose.md", "Only words.")
    assert course.run("check", "prose.md") == 2
    assert "prose.md: no formulas" in course.err
    course.write("sums.md", "$$2 + 2 = 4$$\n\n$$2 + 3 = 6$$")
    assert course.run("check", ".") == 1
    assert "sums.md:3: refuted" in course.out
    assert "warning: prose.md: no formulas" in course.out
    assert "2 steps: 1 proved, 1 refuted" in course.out


def test_imported_scripts_are_checked_and_a_change_to_them_is_noticed(course):
    course.write("lemma.py", LEMMA)
    course.write("corollary.py", COROLLARY)
    assert course.check("corollary.py") == 0
    assert [(step["file"], step["verdict"]) for step in course.steps] == [
        ("lemma.py", "proved"),
        ("corollary.py", "proved"),
    ]
    course.edit("lemma.py", "+ 1", "- 1")
    assert course.check("corollary.py") == 1
    assert course.verdicts[0] == "refuted"


@pytest.mark.parametrize("format", ["text", "github"])
def test_steps_that_merely_follow_from_a_failure_do_not_drown_it(course, format):
    course.write("lemma.py", LEMMA.replace("+ 1", "- 1"))
    course.write("corollary.py", COROLLARY.replace("+ 2", ""))
    assert course.run("check", ".", "--format", format, "--jobs", "1") == 1
    assert course.out.count("read as") == 1
    assert "open only for want of a step that fails: 1 in corollary.py" in course.out


def test_a_scripts_exception_is_reported_at_its_line_and_spares_the_other_files(course):
    course.write("broken.py", "import chalkcheck, os\nos.chdir('..')\n1 / 0")
    course.write("sums.md", "$$2 + 2 = 4$$")
    assert course.check(".") == 2
    assert course.err == "chalkcheck: error: broken.py:3: ZeroDivisionError: division by zero\n"
    assert course.verdicts == ["proved"]
    assert course.run("lock", ".") == 2
    assert not Path("chalkcheck.lock").exists()


def test_the_clock_is_reported_and_leaves_no_trace_in_the_cache(course):
    course.write("sums.md", r"$$e^x \ge 1 + x + x^2/2 + x^3/6$$")  # A trivial step may beat the clock.
    assert course.check(".", "--timeout", "0.001") == 0
    assert (course.verdicts, course.steps[0]["interrupted"]) == (["open"], True)
    assert (course.check("."), course.verdicts) == (0, ["proved"])


@pytest.mark.parametrize(
    ("claim", "status", "output"),
    [(r"-x\le-\ln(1+x)", 0, "proof:"), ("-x<x", 1, "counterexample:"), (r"x \oops 1", 3, r"\oops")],
)
def test_claim(course, claim, status, output):
    assert course.run("claim", claim, "--assume", "-1<x", "--explain") == status
    assert output in course.out
