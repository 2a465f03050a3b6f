"""A handout in LaTeX. It is a function of the scripts, their verdicts and the stress results alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from chalkcheck.report.handout.appendix import foundations, stress_results
from chalkcheck.report.handout.course import Course, Edition, theorems_among
from chalkcheck.report.handout.notation import restyled
from chalkcheck.report.handout.page import Page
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
    course = restyled(course)
    chosen = course.theorems(edition.only)
    references = References(course, chosen)
    documents = [
        replace(each, blocks=tuple(x for x in each.blocks if x in chosen)) if edition.only else each
        for each in course.documents
    ]
    lectures, errata = _without_errata(documents)
    title = edition.title or (lectures[0].title if len(lectures) == 1 else "Lecture notes")

    def parts() -> Iterator[str]:
        writer = _writer(course, edition, references, foreign=edition.preamble is not None)
        for document in lectures:
            text = writer.section(document.blocks)
            alone = len(lectures) == 1 and document.title == title
            yield f"\\setcounter{{section}}{{1}}\n\n{text}" if alone else _section(document.title, text)
        if chosen or course.experiments:
            yield r"\appendix"
        for document in errata:
            yield _section(document.title, writer.section(document.blocks))
        if theorems := [x for each in (*lectures, *errata) for x in theorems_among(each.blocks)]:
            table = foundations(course, theorems, references, student=edition.student)
            yield _section("What each result rests on", table)
        if course.experiments:
            yield _section("Stress tests", stress_results(course.experiments))

    body = _set_twice(references, lambda: "\n".join(parts()))
    front = [rf"\title{{{tex(title)}}}", rf"\author{{{tex(edition.author)}}}", r"\date{}"]
    opening = [r"\begin{document}", r"\maketitle", _notice(course, edition)]
    if body.count("\\section{") > 4:
        opening += [r"\tableofcontents", r"\clearpage"]
    text = "\n".join([*front, "", *opening, "", body, r"\end{document}", ""])
    return f"{preamble(edition.preamble, text)}\n\n{text}"


def fragments(course: Course, edition: Edition) -> dict[str, str]:
    """By file name, each result with all that it needs, to be input in another document."""
    course = restyled(course)
    names = slugs(course.theorems())
    chosen = ((each, names[each.conclusion.key]) for each in course.theorems(edition.only))
    return {f"{slug}.tex": _fragment(course, edition, theorem, slug) for theorem, slug in chosen}


def _fragment(course: Course, edition: Edition, theorem: Theorem, slug: str) -> str:
    references = References(course, [theorem], prefix=f"{slug}:")
    body = _set_twice(
        references, lambda: _writer(course, edition, references, foreign=True).section([theorem])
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
            "What is cited instead is marked. The prose between the displays is not checked."
        )
    return f"\\begin{{quote}}\\small\n{status}\n{_CONVENTIONS}\n\\end{{quote}}"


def _writer(course: Course, edition: Edition, references: References, *, foreign: bool) -> Writer:
    page = Page(edition.width or (FOREIGN_WIDTH if foreign else OWN_WIDTH), foreign=foreign)
    return Writer(course, references, page, student=edition.student)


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
