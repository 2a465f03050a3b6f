from pathlib import Path

MAIN = r"""\documentclass{article}
\newcommand{\two}{2}
\begin{document}
\input{part}
\end{document}
"""
PART = r"""Expanding,
\[ (a + b)^2 = a^2 + \two ab + b^2. \]
"""
THEOREM = """from chalkcheck import Proof, symbols
x = symbols("x")
proof = Proof("Squares")
with proof.theorem("Square") as square:
    proof.state(x**2 + 16 >= 8 * x)
    proof.qed()
proof.matches(square, "notes.tex", label="eq:bound", symbols={"y": x})
"""


def test_a_macro_breaks_a_step_from_afar(course):
    course.write("z.tex", MAIN)
    course.write("part.tex", PART)
    assert course.run("lock", ".") == 0
    assert (course.check("part.tex"), course.verdicts) == (0, ["proved"])
    course.edit("z.tex", "{2}", "{3}")
    assert course.check("part.tex", "--timeout", "0.001") == 1
    assert course.run("check", ".") == 1
    assert "locked as:      (a + b)^2 = a^2 + 2 a b + b^2" in course.out
    assert "read as:        (a + b)^2 = a^2 + 3 a b + b^2" in course.out
    course.edit("z.tex", "{3}", "{2}")
    assert (course.check(".", "--no-cache", "--timeout", "0.001"), course.verdicts) == (0, ["proved"])


def test_a_damaged_lock_is_left_untouched(course):
    course.write("sums.md", "$$2 + 2 = 4$$")
    course.write("chalkcheck.lock", "{oops")
    assert course.run("lock", ".") == course.run("check", ".") == 2
    assert Path("chalkcheck.lock").read_text() == "{oops"


def test_a_named_formula_must_follow_and_may_not_change_unconfirmed(course):
    course.write("theorem.py", THEOREM)
    course.write("notes.tex", r"\begin{equation}\label{eq:bound} y^2 + 16 \ge 8 y \end{equation}")
    assert course.run("lock", ".") == 0
    course.edit("notes.tex", "16", "17")
    assert course.check("notes.tex") == course.check("theorem.py") == 1
    assert course.verdicts == ["proved", "proved"]
    assert course.run("lock", "theorem.py") == course.check(".") == 0
    Path("chalkcheck.lock").unlink()
    for old, new, reason in [
        ("17", "15", ""),
        ("15", "z", "lacks: z"),
        ("bound", "b", "has the label eq:bound"),
    ]:
        course.edit("notes.tex", old, new)
        assert course.check("theorem.py") == 1
        assert course.steps[1]["fails"]
        assert reason in course.steps[1]["reason"]


def test_a_named_formula_that_cannot_be_read_is_guarded_all_the_same(course):
    course.write("theorem.py", THEOREM)
    course.write(
        "notes.tex", r"\begin{equation}\label{eq:bound} \oops{y} \ge 8 y \end{equation} \[ 2 + 2 = 4 \]"
    )
    assert course.run("lock", ".") == 0
    course.edit("notes.tex", " 8 y", "\n  8y")
    assert (course.check("theorem.py"), course.verdicts) == (0, ["proved", "stated"])
    course.edit("notes.tex", "8", "9")
    assert course.check("notes.tex") == course.check("theorem.py") == 1
