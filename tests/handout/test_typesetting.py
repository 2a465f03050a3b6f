"""What the page says. Verdicts are given here, not found: test_command.py runs the checker."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from chalkcheck.messages import InputError
from chalkcheck.read.notes import read_notes
from chalkcheck.refute.stress.findings import Curve, Experiment, Figure, Finding, Status
from chalkcheck.report.handout import Edition, fragments, handout
from chalkcheck.steps import Outcome, Result, Role, Verdict


def page(course, **options):
    return " ".join(handout(course, Edition(**options)).split(r"\end{quote}")[1].split())


def with_verdict(course, source, verdict):
    """The course, with that verdict for the steps whose line holds `source`."""
    changed = {
        key: Result(each.step, Outcome(verdict, ""))
        for key, each in course.results.items()
        if source in each.step.place.source
    }
    assert changed
    return replace(course, results={**course.results, **changed})


def test_a_chain_is_aligned_with_its_reasons(awkward):
    chain = r"S_n &\le \sum_{k=1}^n c && \qquad \text{\small[term by term]} \\ &= c n. &&"
    assert chain in page(awkward)


def test_routine_steps_are_left_out(awkward):
    assert r"c n \ge 0" not in page(awkward)


def test_only_the_displays_that_are_referred_to_are_numbered(awkward):
    text = page(awkward)
    labels = set(re.findall(r"\\label\{(chalkcheck:eq\d+)\}", text))
    assert len(labels) == 1
    assert labels == set(re.findall(r"\\eqref\{(.*?)\}", text))


def test_what_is_cited_is_marked_and_so_is_what_rests_on_it(awkward):
    text = page(awkward)
    source = r"Theorem~\ref{chalkcheck:markovs-inequality} (Markov \& sons, p. 5)"
    assert r"\begin{theorem}[{Markov's inequality; cited}]" in text
    assert rf"\emph{{This rests on a citation:}} {source}" in text
    assert rf"Half & \emph{{cited:}} {source}" in text
    assert "[cited: any book on calculus]" in text


def test_errata_go_to_the_appendix_with_their_counterexamples(awkward):
    lectures, appendix = page(awkward).split(r"\appendix")
    assert "erratum" not in lectures
    assert re.search(r"% check: skip .*?\\\[ \\mathbb\{E\}\[X\^2\] = ", appendix)
    assert r"the left side is $\frac{1}{2}$ and the right side is $\frac{1}{4}$" in appendix


def test_the_student_version_has_exercises_but_no_solutions(awkward):
    assert "The secret" in page(awkward)
    for text in (page(awkward, student=True), *fragments(awkward, Edition(student=True)).values()):
        assert "secret is" not in text
        assert "term by term" not in text
    assert r"Show that \[ S_n \le c n." in page(awkward, student=True)


def test_what_is_derived_before_the_statement_belongs_to_the_solution(course_of):
    course = course_of("""
with proof.exercise("A derivative"):
    proof.text("Differentiate first.")
    slope = proof.differentiate(x**3, x)
    proof.state(slope.lhs >= 0)
""")
    assert re.search(r"Solution.*Differentiate first.*3 x\^2", page(course))
    assert not re.search(r"Differentiate|3 x\^2", page(course, student=True))


@pytest.mark.parametrize("alone", ["chosen", "fragment"])
def test_a_result_alone_brings_all_that_it_was_checked_under(awkward, alone):
    edition = Edition(only=("a sum of small terms",))
    text = handout(awkward, edition) if alone == "chosen" else "".join(fragments(awkward, edition).values())
    for given in ("$n$ be an integer", r"S_n := \sum_{k=1}^n a_k", r"$n \ge 1$", "$c > 0$", r"a_k \le c"):
        assert given in text
    assert "Markov" not in text


def test_a_result_that_is_not_on_the_page_goes_by_its_name(awkward):
    assert "follows from ``Markov's inequality''" in page(awkward, only=("Half",))


def test_an_unknown_name_gets_a_suggestion(awkward):
    with pytest.raises(InputError, match="did you mean 'A long fraction'"):
        page(awkward, only=("long fraction",))


def test_a_symbol_that_changes_its_meaning_is_explained_again(course_of):
    course = course_of("""
proof.claim(Ge(proof.define("x", y**2), 0))
with proof.lemma("Another x"):
    proof.state(Le(x, x + 1))
with proof.lemma("A random x"):
    proof.state(random_variables("x") ** 2 + 1 >= y - y**2)
""")
    assert re.search(r"x := y\^2.*Let \$x\$ be a real number.*Let \$x\$ be a random variable", page(course))


def test_a_symbol_that_is_fixed_afresh_gets_its_sign_again(course_of):
    course = course_of("""
c = symbols("c", positive=True)
proof.claim(c**3 + c > c**2)
with proof.fix(c):
    proof.claim(c + 1 / c >= 2)
""")
    assert "Fix $c > 0$." in page(course)


def test_the_condition_of_an_inner_block_stays_inside_it(course_of):
    course = course_of("""
with proof.fix(x):
    with proof.assuming(x > 0):
        proof.claim(x + 1 / x >= 2)
    proof.claim(x**2 + 1 >= 2 * x)
""")
    assert "Fix any $x$. Suppose that $x > 0$." in page(course)


def test_a_supposition_ends_with_its_block(course_of):
    course = course_of("""
c = symbols("c", positive=True)
with proof.assuming(c < 1):
    proof.claim(c**2 < c)
proof.claim(c**3 + c > c**2)
""")
    assert re.search(r"Suppose that \$0 < c < 1\$.*c\^2 < c.*Suppose that \$c > 0\$", page(course))


def test_a_long_hypothesis_is_displayed_once_and_then_goes_by_its_number(course_of):
    course = course_of("""
a = sequences("a")
for name in ("First", "Second"):
    with proof.lemma(name):
        proof.assume(ForAll((k, 1, n), a[k] >= 0))
        proof.state(Sum(a[k], (k, 1, n)) >= 0)
""")
    assert page(course).count(r"a_k \ge 0 \quad \text{for all } k \in \{1, \dots, n\}") == 1
    assert r"Suppose that \eqref{chalkcheck:eq1} holds." in page(course)
    Path("page.tex").write_text(handout(course, Edition()), encoding="utf-8")
    assert "a" in {x.name for each in read_notes(Path("page.tex")).steps[-1].assumptions for x in each.free}


@pytest.mark.parametrize(("verdict", "mark"), [(Verdict.TESTED, "NOT PROVED"), (Verdict.REFUTED, "FALSE")])
def test_a_draft_shows_and_marks_even_a_routine_step_that_failed(awkward, verdict, mark):
    text = handout(with_verdict(awkward, "proof.routine", verdict), Edition())
    assert rf"c n \ge 0. \qquad \text{{\small[\textbf{{{mark}}}]}}" in text
    assert "DRAFT: 1 step is not established" in text
    assert "was checked by chalkcheck" not in text


def test_a_result_that_failed_is_marked_wherever_it_stands(awkward):
    course = with_verdict(awkward, "proof.state(S[n]", Verdict.OPEN)
    title = r"\begin{exercise}[{A sum of small terms; \textbf{NOT PROVED}}]"
    assert title in page(course, student=True)
    assert title in fragments(course, Edition())["a-sum-of-small-terms.tex"]
    assert "Solution, incomplete" in page(course)
    assert r"A sum of small terms & \textbf{NOT PROVED}" in page(course)


def test_the_checker_reads_every_step_of_an_awkward_page(awkward, tmp_path):
    for width in (None, 22):
        (tmp_path / "page.tex").write_text(handout(awkward, Edition(width=width)), encoding="utf-8")
        steps = read_notes(tmp_path / "page.tex").steps
        assert [step.remark for step in steps if step.role is Role.UNREAD] == []
        assert sum(step.role is Role.CLAIM for step in steps) >= 15


def test_an_awkward_page_compiles_cleanly_with_its_stress_results(awkward, pdflatex):
    findings = (
        Finding("50% of $x_1$ & more", "a grid", Status.HELD, "$x = 1$", 1e-30),
        Finding("[Too strong]", "a grid", Status.BROKEN, "$x = 2$", -4e23, tightened=True),
        Finding("Wrong", "a grid", Status.BROKEN, f"$x = ({', '.join(['0.12345'] * 40)})$", -1.0),
    )
    curves = (Curve("a, b & c", (0, 1, 2), (0, 1e-9, float("nan"))), Curve("$x$", (1, 2), (1, 2), bound=True))
    figure = Figure("100%", "$x$", "y_1", "A caption.", curves, log_y=True)
    experiment = Experiment("name", "R&D", "file.py", 1, findings, (figure,))
    text = handout(replace(awkward, experiments=(experiment,)), Edition(author="Zoë O'Brien"))
    assert r"$1 - 1.0 \cdot 10^{-30}$ & held" in text
    assert r"$2$ & \textbf{broken}" in text
    assert "(1,1e-09)" in text
    assert pdflatex(text) == ()


LECTURERS = [
    r"\documentclass{article}\usepackage{amsmath,amssymb}\newtheorem{lemma}{Hilfssatz}\newcommand{\E}{e}",
    r"\documentclass[12pt]{amsart}\usepackage{amssymb}\newtheorem{theorem}{Satz}[section]",
]


@pytest.mark.parametrize("preamble", LECTURERS)
def test_fragments_go_into_a_lecturers_own_document(awkward, pdflatex, tmp_path, preamble):
    files = fragments(awkward, Edition())
    assert len(files) == len(awkward.theorems())
    for name, text in files.items():
        assert not re.search(r"\\(newcommand|def|usepackage)\b", text)
        (tmp_path / name).write_text(text, encoding="utf-8")
    inputs = "\n".join(rf"\input{{{name}}}" for name in reversed(files))
    assert pdflatex(f"{preamble}\\begin{{document}}\n{inputs}\n\\end{{document}}") == ()


def test_a_lecturers_own_preamble_replaces_ours(awkward, pdflatex):
    theirs = LECTURERS[0] + "\\usepackage[T1]{fontenc}\\usepackage{lmodern}\n"
    theirs += r"\DeclareUnicodeCharacter{6982}{gai}\DeclareUnicodeCharacter{7387}{lv}"
    text = handout(awkward, Edition(preamble=theirs + r"\begin{document}Their own words\end{document}"))
    assert text.startswith(theirs)
    assert text.count(r"\documentclass") == 1
    assert "Their own words" not in text
    assert pdflatex(text) == ()
