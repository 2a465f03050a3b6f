"""A handout in LaTeX. It is a function of the scripts, their verdicts and the stress results alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from chalkcheck.report.handout.appendix import foundations, stress_results
from chalkcheck.report.handout.course import Course, Edition, theorems_among
from chalkcheck.report.handout.preamble import (
    FOREIGN_WIDTH,
    LINE_BREAKING,
    OWN_WIDTH,
    missing_environments,
    preamble,
)
from chalkcheck.report.handout.references import References, slugs
from chalkcheck.report.handout.text import tex
from chalkcheck.report.handout.writer import Writer
from chalkcheck.report.plain import counted
from chalkcheck.script.document import Document, Kind, Theorem

__all__ = ["Course", "Edition", "fragments", "handout"]

_CONVENTIONS = (
    "A symbol stands for a real number that is not random, unless the text says otherwise. "
    "Relations between random variables hold almost surely."
)


def handout(course: Course, edition: Edition) -> str:
    """A whole document. Steps that are not established are marked, and make it a draft."""
    chosen = course.theorems(edition.only)
    references = References(course, chosen)
    body = _set_twice(references, lambda: "\n".join(_parts(course, edition, references)))
    documents = [each for each in course.documents if each.blocks]
    title = edition.title or (documents[-1].title if len(documents) == 1 else "Lecture notes")
    front = [rf"\title{{{tex(title)}}}", rf"\author{{{tex(edition.author)}}}", r"\date{}"]
    opening = [r"\begin{document}", r"\maketitle", _notice(course, edition)]
    if body.count("\\section{") > 4:
        opening += [r"\tableofcontents", r"\clearpage"]
    text = "\n".join([*front, "", *opening, "", body, r"\end{document}", ""])
    return f"{preamble(edition.preamble, text)}\n\n{text}"


def fragments(course: Course, edition: Edition) -> dict[str, str]:
    """By file name, each result with all that it needs, to be input in another document."""
    names = slugs(course.theorems())
    return {
        f"{names[theorem.conclusion.key]}.tex": _fragment(
            course, edition, theorem, names[theorem.conclusion.key]
        )
        for theorem in course.theorems(edition.only)
    }


def _fragment(course: Course, edition: Edition, theorem: Theorem, slug: str) -> str:
    references = References(course, [theorem], prefix=f"{slug}:")
    room = edition.width or FOREIGN_WIDTH
    body = _set_twice(
        references, lambda: Writer(course, references, room, student=edition.student).section([theorem])
    )
    lines = [r"\par\begingroup", LINE_BREAKING, *missing_environments(body), "", body + r"\par\endgroup", ""]
    return "\n".join(lines)


def _set_twice(references: References, write: Callable[[], str]) -> str:
    write()
    references.start_again()
    return write()


def _notice(course: Course, edition: Edition) -> str:
    if failures := course.failures(edition.only):
        count = f"{counted(len(failures), 'step')} {'is' if len(failures) == 1 else 'are'}"
        status = rf"\textbf{{DRAFT: {count} not established.}} They are marked NOT PROVED or FALSE."
    else:
        status = (
            "Every step shown here was checked by chalkcheck, as were the routine steps that are left out. "
            "What is cited instead is marked. The words between the formulas are not checked."
        )
    return f"\\begin{{quote}}\\small\n{status}\n{_CONVENTIONS}\n\\end{{quote}}"


def _parts(course: Course, edition: Edition, references: References) -> Iterator[str]:
    room = edition.width or (OWN_WIDTH if edition.preamble is None else FOREIGN_WIDTH)
    writer, chosen = Writer(course, references, room, student=edition.student), course.theorems(edition.only)
    documents = [
        replace(each, blocks=tuple(x for x in each.blocks if x in chosen)) if edition.only else each
        for each in course.documents
    ]
    lectures, errata = _without_errata(documents)
    for document in lectures:
        yield _section(document.title, writer.section(document.blocks))
    if chosen or course.experiments:
        yield r"\appendix"
    for document in errata:
        yield _section(document.title, writer.section(document.blocks))
    if chosen:
        ordered = [each for document in (*lectures, *errata) for each in theorems_among(document.blocks)]
        unsolved = [each for each in chosen if edition.student and each.kind is Kind.EXERCISE]
        yield _section("What each result rests on", foundations(course, ordered, references, unsolved))
    if course.experiments:
        yield _section("Stress tests", stress_results(course.experiments))


def _section(title: str, text: str) -> str:
    return f"\\section{{{tex(title)}}}\n\n{text}"


def _without_errata(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """A script that is mostly errata goes whole to the appendix. From any other, the errata alone do."""
    lectures, errata, strays = [], [], list[Theorem]()
    for document in documents:
        theorems = list(theorems_among(document.blocks))
        wrong = [each for each in theorems if each.kind is Kind.ERRATUM]
        if 2 * len(wrong) > len(theorems):
            errata.append(document)
        else:
            lectures.append(replace(document, blocks=tuple(x for x in document.blocks if x not in wrong)))
            strays += wrong
    errata.append(Document("Further errata" if errata else "Errata", "", tuple(strays)))
    return [each for each in lectures if each.blocks], [each for each in errata if each.blocks]
