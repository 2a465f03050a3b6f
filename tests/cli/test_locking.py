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
    assert "so a macro has changed" in course.out
    assert "locked as:      (a + b)^2 = a^2 + 2 ab + b^2" in course.out
    assert "read as:        (a + b)^2 = a^2 + 3 a b + b^2" in course.out
    course.edit("z.tex", "{3}", "{2}")
    assert (course.check(".", "--no-cache", "--timeout", "0.001"), course.verdicts) == (0, ["proved"])


def test_locking_fills_the_cache_but_does_not_believe_it(course):
    course.write("sums.md", r"$$e^x + e^{-x} \ge 2$$")  # It takes far more than a millisecond.
    assert course.run("lock", ".", "--jobs", "1") == 0
    Path("chalkcheck.lock").unlink()
    assert (course.check(".", "--timeout", "0.001"), course.verdicts) == (0, ["proved"])
    assert course.run("lock", ".", "--timeout", "0.001") == 0
    assert "1 open" in course.out


def test_a_lock_in_another_folder_is_not_passed_over_in_silence(course):
    course.write("notes/sums.md", "$$2 + 2 = 4$$")
    course.write("notes/chalkcheck.lock", '{"version": 1, "files": {}}')
    assert course.run("check", ".", "--jobs", "1") == 0
    assert "warning: notes/chalkcheck.lock: not used" in course.out


def test_an_unproved_premise_may_move_but_not_change(course):
    premise, step = "One can show that\n\n$$u \\le v^2.$$\n\n", "Hence\n\n$$u - 1 \\le v^2.$$\n\n"
    course.write("notes.md", premise + step)
    assert course.run("lock", ".", "--jobs", "1") == 0
    assert "1 conditional" in course.out
    course.write("notes.md", step + premise)
    assert course.check(".", "--timeout", "0.001") == 0
    course.write("notes.md", premise.replace("le", "ge") + step)
    assert course.check(".", "--timeout", "0.001") == 1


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


def test_named_formulas_are_told_apart_by_their_names(course):
    calls = [f'proof.matches(square, "notes.md", text="{name}")\n' for name in ("oops", "ouch")]
    theorem = THEOREM.partition("proof.matches")[0]
    course.write("theorem.py", theorem + calls[0] + calls[1])
    course.write("notes.md", "$$\\oops{y} \\ge 8$$\n\n$$\\ouch{y} \\ge 7$$")
    assert course.run("lock", "theorem.py", "--jobs", "1") == 0
    course.write("theorem.py", theorem + calls[1] + calls[0])
    assert course.check("theorem.py") == 0
    course.edit("notes.md", "ge 8", "ge 9")
    course.edit("theorem.py", '"oops"', '"ge 9"')
    assert course.check("theorem.py") == 1


def test_a_formula_is_named_in_a_part_of_a_document_by_a_script_that_only_imports_the_theorem(course):
    theorem, _, naming = THEOREM.replace("notes.tex", "part.tex").partition("proof.matches")
    course.write("theorem.py", theorem)
    course.write("tie.py", f"from theorem import Proof, square, x\nProof('Ties').matches{naming}")
    course.write("z.tex", MAIN)
    course.write("part.tex", r"\begin{equation}\label{eq:bound} y^\two + 16 \ge 8 y \end{equation}")
    assert course.run("lock", "tie.py") == 0
    assert (course.check("tie.py"), course.verdicts) == (0, ["proved", "proved"])
    assert course.check("part.tex") == 0
    course.edit("z.tex", "{2}", "{4}")
    assert course.check("part.tex", "--timeout", "0.001") == 1
    assert course.run("lock", "z.tex", "--timeout", "0.001") == 0
    assert "still fails" in course.out
