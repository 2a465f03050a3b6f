"""Locks that another release wrote. `version_1.lock` is what release 0.1.0 wrote for `COURSE`."""

import json
from pathlib import Path

import pytest

MAIN = r"""\documentclass{article}
\newcommand{\two}{2}
\begin{document}
\input{part}
\end{document}
"""
PART = r"""\section{Squares}
Let $y > 0$. Then
\begin{equation}\label{eq:bound} y^\two+16 \geq 8y \end{equation}
\section{Roots}
Let $x > 0$. Then
\[ \sqrt{x^2} = x. \]
\section{Others}
One can show that
\[ 3 u \le v^2 \overset{(a)}{\le} \oops{w} + 5. \]
Hence
\[ 3 u - 1 \le v^2. \]
\[ 1 + 1 = 3 \]
Each is positive: \[ H_0 : 4 + 5 > 0 \] Assume \[ Z_n \xrightarrow{a.s.} 0 \]
Also \[ \oops{p} = 1 + \underbrace{q + r}_{s} = \oops{t} \]
"""
SCRIPT = """from chalkcheck import Proof, symbols
x = symbols("x")
proof = Proof("Squares")
with proof.theorem("Carré") as square:
    proof.state(x**2 + 16 >= 8 * x)
    proof.qed()
proof.matches(square, "part.tex", label="eq:bound", symbols={"y": x})
with proof.theorem("Sum"):
    proof.state(x**2 + 1 >= 2 * x)
    proof.qed()
"""
COURSE = {"main.tex": MAIN, "part.tex": PART, "square.py": SCRIPT}
RELEASED = Path(__file__).with_name("version_1.lock").read_text("utf-8")


@pytest.fixture(params=["the first format", "another release"])
def locked(project, request):
    if request.param == "the first format":
        project.write(COURSE | {"chalkcheck.lock": RELEASED})
    else:
        project.lock(COURSE)
        project.age_the_lock()
    return project


def test_unchanged_notes_pass_and_so_do_harmless_edits(locked):
    assert locked.failures() == []
    assert [step["locked"]["verdict"] for step in locked.steps].count("refuted") == 1
    locked.edit(
        "part.tex",
        "Hence",
        "It follows that",
        r"3 u \le",
        r"u \cdot 3 \leq",
        "$x",
        "$z",
        "{x^2} = x",
        "{z^2} = z",
    )
    assert locked.failures() == []


@pytest.mark.parametrize(
    ("file", "old", "new", "line"),
    [
        ("part.tex", "= x.", "= -x.", 6),
        ("part.tex", "= x.", "= x + w.", 6),
        ("part.tex", "$x > 0$", "$x < 1$", 6),
        ("part.tex", "Let $x > 0$. ", "", 6),
        ("part.tex", "3 u \\le", "3 u \\ge", 9),
        ("part.tex", "+ 5.", "+ 6.", 9),
        ("part.tex", "1 = 3", "1 = 4", 12),
        ("part.tex", r"\[ \sqrt", r"\sqrt", 6),
        ("part.tex", "+16", "+17", 3),
        ("part.tex", "$y > 0$", "$y > 1$", 3),
        ("main.tex", "{2}", "{4}", 3),
        ("main.tex", "{part}", "{prat}", 4),
    ],
)
def test_all_that_they_recorded_is_guarded(locked, file, old, new, line):
    locked.edit(file, old, new)
    if new == "{prat}":
        locked.write({"part.tex": None})
    assert line in locked.failures("main.tex")


def test_so_are_the_steps_of_a_script_and_the_formula_that_it_names(locked):
    locked.edit(
        "square.py", 'with proof.theorem("Sum"):\n    proof.state(x**2 + 1 >= 2 * x)\n    proof.qed()', ""
    )
    assert locked.failures("square.py") == []
    locked.write(
        {
            "square.py": SCRIPT.replace('theorem("Sum"):', 'theorem("Sum", cited="A book"):').removesuffix(
                "    proof.qed()\n"
            )
        }
    )
    assert len(locked.failures("square.py")) == 1
    assert "only stated" in locked.failed[0]["regression"]
    locked.write({"square.py": SCRIPT, "part.tex": PART.replace("+16", "+17")})
    assert locked.failures("square.py") == [7]


def test_the_first_format_is_kept_whole_for_the_files_that_are_not_locked_again(project):
    project.write(COURSE | {"chalkcheck.lock": RELEASED.replace("\n", "\r\n"), "more.md": "$$2 + 2 = 4$$"})
    project.lock({}, "more.md")
    lock = json.loads(Path("chalkcheck.lock").read_text("utf-8"))
    assert lock["version"] == 2
    for file, steps in json.loads(RELEASED)["files"].items():
        kept = [each for each in lock["files"][file] if "verdict" in each]
        assert [(each["verdict"], each["claim"]) for each in kept] == [
            (each["verdict"], each["claim"]) for each in steps
        ]
    assert project.failures() == []
    project.edit("part.tex", "+16", "+17")
    assert project.failures("main.tex") == [3]


def test_under_the_first_format_a_proof_that_only_chalkcheck_has_lost_is_a_note(project):
    lock = json.loads(RELEASED)
    for step in lock["files"]["part.tex"]:
        step |= {"verdict": "proved", "provided": []} if step["verdict"] != "refuted" else {}
    project.write(COURSE | {"chalkcheck.lock": json.dumps(lock)})
    assert project.run("check", "--strict", ".") == 0
    assert "cannot show whether the notes changed" in project.out


def test_a_link_that_the_first_format_cut_short_inside_a_brace_is_recognised(project):
    assert "r}_{s}" in RELEASED
    project.write(COURSE | {"chalkcheck.lock": RELEASED.replace("r}_{s}", "r")})
    assert project.failures("main.tex") == []
    project.edit("part.tex", "q + r", "q - r")
    assert project.failures("main.tex") == [14]


def read_otherwise(entry):
    """As a release would that proved more, and expanded a macro and worded a hypothesis otherwise."""
    if entry.get("verdict") in ("open", "unread", "conditional"):
        entry |= {"verdict": "proved", "provided": []}
    if "typed" in entry:
        entry["formula"] = entry["typed"].replace(r"\two", r"\mathrm{two}")
    if "hypotheses" in entry:
        entry["hypotheses"] = ["$g$ has convexity"]


def test_what_another_release_read_otherwise_fails_only_with_an_edit_that_bears_on_it(project):
    notes = PART + "\\begin{theorem} Let $g$ be convex. Then $g(0) > 1$. \\end{theorem}\n"
    project.lock({"main.tex": MAIN, "part.tex": notes})
    project.age_the_lock(read_otherwise)
    assert project.failures() == []
    project.edit(
        "part.tex",
        "Then",
        "We then find",
        "$x > 0$",
        "$0 < x$",
        r"\section{R",
        "\n\nLet $k > 0$.\n\\section{R",
    )
    assert project.failures() == []
    project.write({"part.tex": notes.replace("One can", "Let $v$ be odd. One can")})
    assert set(project.failures()) == {9, 11}
    project.write({"part.tex": notes.replace("be convex", "be given")})
    assert project.failures() == [15]
