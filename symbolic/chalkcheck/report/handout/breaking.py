"""Where to break a formula that is too long for its line.

The best place is before a relation, then before a sum's sign, then between factors; and outside brackets
rather than inside them. What cannot be broken, such as a long fraction, is first rewritten so that it can.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from chalkcheck.report.handout.widths import Atom, Kind, atoms, width
from chalkcheck.terms import ONE, Op, Term, multiply
from chalkcheck.terms.printing import latex

INDENT = 2.0  # of a line that continues another
_LINE, _BRACKET, _OVERFULL = 100, 45, 1000  # what a line costs, a bracket left open, and an em too many
_TIMES = r"\times "


@lru_cache(maxsize=1024)
def broken(formula: str, room: float, indent: float = INDENT) -> tuple[str, ...]:
    """Lines no wider than `room`, the later ones with their indent, if there are such."""
    row = atoms(formula)
    ends = [0, *accumulate(atom.width for atom in row)]
    if ends[-1] <= room:
        return (formula,)
    places = {at: cost for at in range(1, len(row)) if (cost := _cost(row, at)) is not None}
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, (0,))}
    for stop, cost in (*places.items(), (len(row), 0)):

        def total(start: int, stop: int = stop) -> float:
            lead = indent + _between_factors(row, start) if start else 0
            spare = room - lead - (ends[stop] - ends[start])
            return best[start][0] + (-_OVERFULL * spare if spare < 0 else 30 * (spare / room) ** 2)

        start = min(best, key=total)
        best[stop] = total(start) + _LINE + cost, (*best[start][1], stop)
    return tuple(_lines(row, best[len(row)][1]))


def _cost(row: Sequence[Atom], at: int) -> float | None:
    """Of a break before that atom, if one is allowed there."""
    before, atom = row[at - 1], row[at]
    sign = atom.source.strip()
    if sign in (r"\implies", r"\iff") or sign.startswith((r"\text{ and", r"\text{ or")):
        cost = 10
    elif before.source.strip() == r"\colon" or sign.startswith(r"\quad"):
        cost = 0
    elif atom.kind is Kind.RELATION and before.kind is not Kind.RELATION and sign != r"\mid":
        cost = 25
    elif atom.kind is Kind.BINARY:
        cost = 35
    elif before.kind is Kind.PUNCTUATION and atom.depth:
        cost = 40
    elif _between_factors(row, at):
        cost = 75 if before.kind is Kind.CLOSING or max(before.width, atom.width) > 3 else 250
    else:
        return None
    return cost + _BRACKET * atom.depth


def _between_factors(row: Sequence[Atom], at: int) -> bool:
    """The printer parts factors by a blank, which it never puts between a function and its bracket."""
    before, atom = row[at - 1], row[at]
    parted = atom.source[0] == " " and atom.kind in (Kind.ORDINARY, Kind.OPENING, Kind.OPERATOR)
    thin = atom.source == r"\,"
    operates = re.match(r"\s*(\\frac\{d|\\(middle|neg|forall|exists)|-$)", before.source)
    barred = atom.source.lstrip().startswith(r"\middle")
    return (parted or thin) and before.kind in (Kind.ORDINARY, Kind.CLOSING) and not (operates or barred)


def spaced(formula: str) -> str:
    """With a thin space before an expectation that is a factor, and none between it and its bracket."""
    row = atoms(formula)
    sources = [atom.source for atom in row]
    for at in range(1, len(row)):
        if row[at].source.startswith((r" \mathbb{E}", r" \mathbb{P}", r" \mathbf{1}")) and _between_factors(
            row, at
        ):
            sources[at] = r"\," + sources[at].lstrip()
        elif row[at].source.startswith(r"\left") and re.match(
            r"\s*\\(mathb|exp|ln|operatorname)", row[at - 1].source
        ):
            sources[at] = r"\!" + sources[at]
    return "".join(sources).replace(r"\,\left", r"\,\!\left")


def _lines(row: Sequence[Atom], breaks: Sequence[int]) -> list[str]:
    """A pair of brackets that a break parts can no longer grow by itself, and is given a size."""
    sources = [atom.source for atom in row]
    opened: list[list[int]] = []
    for at, atom in enumerate(row):
        if atom.kind is Kind.OPENING:
            opened.append([at])
        elif opened and atom.source.lstrip().startswith(r"\middle"):
            opened[-1].append(at)
        elif opened and atom.kind is Kind.CLOSING:
            pair = [*opened.pop(), at]
            if any(pair[0] < each <= at for each in breaks):
                for each in pair:
                    sources[each] = re.sub(
                        r"^(\s*)\\(l)eft|^(\s*)\\(r)ight|^(\s*)\\(m)iddle", _sized, sources[each]
                    )
    return [
        _TIMES * bool(start and _between_factors(row, start)) + "".join(sources[start:stop]).strip()
        for start, stop in pairwise(breaks)
    ]


def _sized(found: re.Match[str]) -> str:
    return rf" \bigg{found[2] or found[4] or found[6]}"


def breakable(term: Term, room: float) -> Term:
    """The same term, with each fraction or root that is wider than `room` written along the line."""
    if term.size < room / 4 or width(latex(term)) <= room:
        return term
    term = term.with_args(*(breakable(part, room) for part in term.args))
    match term:
        case Term(Op.DIV, (top, bottom)) if width(latex(bottom)) > room - 1:
            return multiply([top] * (top != ONE) + [bottom**-1])
        case Term(Op.DIV, (top, bottom)) if top != ONE:
            return multiply([1 / bottom, top])
        case Term(Op.POW) if term.spelling == "root":
            return term.spelled("")
    return term
