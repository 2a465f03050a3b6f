"""The tables at the end of a handout: what each result rests on, and how the bounds stood up to stress."""

import re
from collections.abc import Iterator, Sequence

from chalkcheck.refute.stress.findings import Experiment, Finding, Status
from chalkcheck.report.handout.course import Course
from chalkcheck.report.handout.figures import figure
from chalkcheck.report.handout.references import References
from chalkcheck.report.handout.text import enumerated, sentence, tex
from chalkcheck.script.document import Kind, Theorem
from chalkcheck.steps import Role

_ABOUT_STRESS = (
    r"These numerical tests are independent of the proofs. The \emph{ratio} is the largest that was found of "
    r"what is bounded to its bound, which holds if that is at most~1. A \emph{control} is a bound made too "
    "strong on purpose: that it breaks shows that the test can fail."
)
_CASES = {Status.HELD: "Tightest", Status.BROKEN: "Broken at", Status.INCONCLUSIVE: "Inconclusive"}
_LONGEST_CASE = 150  # characters
_RAGGED = r">{\raggedright\arraybackslash}"


def _table(shares: Sequence[float], headings: Sequence[str], rows: Sequence[str]) -> str:
    columns = "".join(rf"{_RAGGED}p{{\dimexpr{share}\linewidth-2\tabcolsep\relax}}" for share in shares)
    return "\n".join(
        [
            r"\begingroup\small\renewcommand{\arraystretch}{1.2}",
            rf"\begin{{longtable}}{{{columns}}}",
            rf"\toprule {' & '.join(headings)} \\ \midrule \endhead",
            r"\bottomrule \endfoot",
            *rows,
            r"\end{longtable}",
            r"\endgroup",
        ]
    )


def foundations(course: Course, theorems: Sequence[Theorem], references: References, *, student: bool) -> str:
    """To a student, the table gives no hint of how an exercise is solved."""
    rows = []
    for theorem in theorems:
        key = theorem.conclusion.key
        unsolved = student and theorem.kind is Kind.EXERCISE and not course.failed(key)
        grounds = "(left to the reader)" if unsolved else _grounds(course, theorem, references)
        rows.append(rf"{references.theorem(key)} & {{}}{tex(theorem.name)} & {grounds} \\")
    lead = (
        "For each result the table lists those that its proof uses, and every citation that it depends "
        "on, directly or not. All else comes from the rules of the checker's kernel."
    )
    return f"{lead}\n\n{_table((0.19, 0.46, 0.35), ('Result', '', 'Rests on'), rows)}\n"


def _grounds(course: Course, theorem: Theorem, references: References) -> str:
    key = theorem.conclusion.key
    if course.failed(key):
        return r"\textbf{NOT PROVED}"
    if theorem.source:
        return rf"\emph{{Cited:}} {tex(theorem.source)}"
    cited, used = course.outcome(key).rests_on, set(_used(course, key, references, set()))
    results = ", ".join(references.theorem(each) for each in references.results if each in used - set(cited))
    citations = (rf"\emph{{cited:}} {references.source(each)}" for each in cited)
    return "; ".join(filter(None, [results, *citations])) or "--"


def _used(course: Course, key: str, references: References, seen: set[str]) -> Iterator[str]:
    for used in course.outcome(key).uses:
        if used in references.results:
            yield used
        elif used not in seen and course.step(used).role is Role.CLAIM:
            seen.add(used)
            yield from _used(course, used, references, seen)


def stress_results(experiments: Sequence[Experiment]) -> str:
    figures = [each for experiment in experiments for each in experiment.figures]
    rows = [row for experiment in experiments for row in _rows(experiment)]
    labels = [f"chalkcheck:figure{position + 1}" for position in range(len(figures))]
    numbers = enumerated([rf"\ref{{{label}}}" for label in labels])
    lead = [_ABOUT_STRESS] * bool(rows) + [
        f"The plots are in Figure{'s' * (len(figures) > 1)}~{numbers}."
    ] * bool(figures)
    table = [_table((0.6, 0.2, 0.2), ("Bound", "Ratio", "Outcome"), rows)] * bool(rows)
    return "\n\n".join([" ".join(lead), *table, *map(figure, figures, labels)]) + "\n"


def _rows(experiment: Experiment) -> Iterator[str]:
    if experiment.findings:
        across = r"\multicolumn{3}{p{\dimexpr\linewidth-2\tabcolsep\relax}}"
        yield rf"\addlinespace[1.5ex]{across}{{\raggedright\textbf{{{tex(experiment.title)}}}}} \\*"
    for finding in experiment.findings:
        row = rf"{{}}{tex(finding.statement)} & {_ratio(finding)} & {_outcome(finding)} \\"
        if finding.tightened and finding.passed:
            yield row
        else:
            across = r"\multicolumn{3}{@{\hspace{2em}}p{\dimexpr\linewidth-2em-\tabcolsep\relax}}"
            yield rf"{row}*[-0.3ex] {across}{{\raggedright\footnotesize {_evidence(finding)}}} \\[0.6ex]"


def _evidence(finding: Finding) -> str:
    """The method, and the case unless it is a long one of a bound that held."""
    method = sentence(tex(finding.method))
    if not finding.case or (finding.passed and len(finding.case) > _LONGEST_CASE):
        return method
    case = re.sub(r"(?<=\S), (?=[-\d])", r",\\allowbreak{} ", tex(finding.case))
    return f"{method} {_CASES[finding.status]}: {case.rstrip('.')}."


def _ratio(finding: Finding) -> str:
    ratio = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", finding.ratio).replace("inf", r"\infty")
    return f"${ratio}$" if ratio else ""


def _outcome(finding: Finding) -> str:
    outcome = f"control: {finding.status}" if finding.tightened else str(finding.status)
    return outcome if finding.passed else rf"\textbf{{{outcome}}}"
