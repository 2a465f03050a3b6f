"""Which formula of the notes each step stands in, and where in it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from math import inf

from chalkcheck.files import relative
from chalkcheck.read.source.tree import Comment, Math
from chalkcheck.report.html.sheet import Mark
from chalkcheck.report.html.tex import Atom, every
from chalkcheck.steps import Place

Home = Math | Comment  # a stepping stone stands in a comment

_MOST_TRIED = 50  # formulas of one line


def homes_of(marks: Iterable[Mark], candidates: Iterable[Home]) -> dict[Home, list[Mark]]:
    by_file: dict[str, list[Home]] = defaultdict(list)
    name_of = cache(relative)
    for each in sorted(candidates, key=lambda each: _start(each.place)):
        by_file[name_of(each.place.file)].append(each)
    homes: dict[Home, list[Mark]] = defaultdict(list)
    for mark in marks:
        if home := _home(mark, by_file[mark.diagnostic.finding.file]):
            homes[home].append(mark)
    return homes


def _home(mark: Mark, candidates: Sequence[Home]) -> Home | None:
    """Of a formula that is no step only the line is known, so its text must tell."""
    finding = mark.diagnostic.finding
    after = bisect_right(candidates, (finding.line, finding.column or inf), key=lambda x: _start(x.place))
    near = candidates[max(after - (1 if finding.column else _MOST_TRIED), 0) : after]
    near = [each for each in near if finding.line <= each.place.end_line]
    if finding.column:
        return next(iter(near), None)
    text = "".join(finding.claim.split())
    return next((x for x in near if isinstance(x, Math) and text in "".join(x.text.split())), None)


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
