"""Which formula of the notes each step stands in, and where in it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import inf

from chalkcheck.check.findings import Finding
from chalkcheck.files import relative
from chalkcheck.read.source.tree import Comment, Math
from chalkcheck.remarks import Place
from chalkcheck.report.html.sheet import Mark
from chalkcheck.report.html.tex import Atom, every

Home = Math | Comment  # a stepping stone stands in a comment

_MOST_TRIED = 50  # formulas of one line


def homes_of(marks: Iterable[Mark], candidates: Iterable[Home]) -> dict[Home, list[Mark]]:
    formulas: dict[str, list[Math]] = defaultdict(list)
    comments: dict[tuple[str, int, int], Comment] = {}
    name_of = cache(relative)
    for each in sorted(candidates, key=lambda each: _start(each.place)):
        if isinstance(each, Math):
            formulas[name_of(each.place.file)].append(each)
        else:
            comments[name_of(each.place.file), *_start(each.place)] = each
    homes: dict[Home, list[Mark]] = defaultdict(list)
    for mark in marks:
        finding = mark.diagnostic.finding
        comment = comments.get((finding.file, finding.line, finding.column))
        if home := comment or _formula_of(finding, formulas[finding.file]):
            homes[home].append(mark)
    return dict(homes)


def _formula_of(finding: Finding, formulas: Sequence[Math]) -> Math | None:
    """Of a regression in a formula that is no step only the line is known, so its text must tell."""
    after = bisect_right(formulas, (finding.line, finding.column or inf), key=lambda x: _start(x.place))
    near = formulas[max(after - (1 if finding.column else _MOST_TRIED), 0) : after]
    text = "" if finding.column else "".join(finding.claim.split())
    return next((x for x in near if finding.line <= x.place.end_line and _holds(x, text)), None)


def _holds(math: Math, text: str) -> bool:
    return not text or text in "".join(math.text.split())


def signs_of(marks: Sequence[Mark], math: Math, atoms: Sequence[Atom]) -> list[int]:
    """The offset of each step's sign in the text of the formula, or else of the start of its line."""
    at_place: dict[tuple[int, int], list[Atom]] = defaultdict(list)
    on_line: dict[int, int] = {}
    for atom in every(atoms) if marks else ():
        place = math.locate(atom.start)
        at_place[_start(place)].append(atom)
        if atom.text not in (" ", "\\\\"):
            on_line.setdefault(place.line, atom.start)
    # All that one call of a macro makes has the same place, so its relations are dealt out in order.
    signs = {place: iter([x for x in made if x.is_relation] or made) for place, made in at_place.items()}
    findings = [mark.diagnostic.finding for mark in marks]
    found = [next(signs.get((each.line, each.column), iter(())), None) for each in findings]
    return [
        sign.start if sign else on_line.get(each.line, 0) for each, sign in zip(findings, found, strict=True)
    ]


def _start(place: Place) -> tuple[int, int]:
    return place.line, place.column
