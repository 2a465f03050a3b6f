"""What the assumptions say about each variable, so that points can be built to meet them.

Drawing blindly and rejecting would starve under a ≤ X ≤ b. This is guidance only: every point is checked
against the assumptions as they were written.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import product

from chalkcheck.refute.facts import applied, facts_of
from chalkcheck.terms import (
    BASE_LAW,
    REAL,
    SIGMA_ALGEBRA,
    Function,
    Op,
    Term,
    add,
    all_of,
    fits,
    substitute,
    variable,
)


class Kind(Enum):
    AT_LEAST = auto()
    AT_MOST = auto()
    EQUALS = auto()
    WHOLE = auto()
    WITHIN = auto()  # it is measurable for, or coarser than, the σ-algebra `other`
    CONTAINS = auto()


@dataclass(frozen=True)
class Constraint:
    """`subject` is a variable, or an entry of a sequence. Quantified indices are variables named #0, #1, …"""

    subject: Term
    kind: Kind
    other: Term
    guard: Term
    strict: bool = False
    algebra: Term | None = None  # if given, what is constrained is the subject's mean given it

    def indices_at(self, entry: Sequence[Fraction]) -> dict[Term, Fraction] | None:
        """The values of the quantified indices at which this speaks of the given entry, if it does."""
        found: dict[Term, Fraction] = {}
        for index, value in zip(applied(self.subject)[1], entry, strict=False):
            if is_index(index):
                if found.setdefault(index, value) != value:
                    return None
            elif index.op is not Op.NUMBER or index.value != value:
                return None
        return found


def is_index(term: Term) -> bool:
    return term.op is Op.VARIABLE and term.name.startswith("#")


def _is_subject(term: Term) -> bool:
    head = applied(term)[0]
    return head.op is Op.VARIABLE and not is_index(head) and not isinstance(term.sort, Function)


def _facts(*assumptions: Term) -> Iterator[tuple[Term, Term]]:
    """What they say, each part with its guard. All parts call their indices by the same names."""
    for fact in facts_of(all_of(assumptions), assumptions):
        names = {x: variable(f"#{depth}", x.sort, random=x.random) for depth, x in enumerate(fact.indices)}
        yield substitute(fact.body, names), substitute(fact.guard, names)


_MIRROR = {Kind.AT_LEAST: Kind.AT_MOST, Kind.AT_MOST: Kind.AT_LEAST, Kind.EQUALS: Kind.EQUALS}
_KINDS = {Op.LE: Kind.AT_MOST, Op.LT: Kind.AT_MOST, Op.EQ: Kind.EQUALS}


def _isolated(bound: Constraint) -> Iterator[Constraint]:
    """Solve for each variable that its side holds under sums, signs and absolute values alone."""
    match bound.subject:
        case subject if _is_subject(subject):
            yield bound
        case Term(Op.NEG, (inner,)):
            yield from _isolated(replace(bound, subject=inner, kind=_MIRROR[bound.kind], other=-bound.other))
        case Term(Op.ABS, (inner,)) if bound.kind is Kind.AT_MOST:
            yield from _isolated(replace(bound, subject=inner))
            yield from _isolated(replace(bound, subject=-inner))
        case Term(Op.ADD, parts):
            for i, part in enumerate(parts):
                rest = add(parts[:i] + parts[i + 1 :])
                yield from _isolated(replace(bound, subject=part, other=bound.other - rest))
        case Term(Op.EXPECTATION, (x, law, algebra)) if law == BASE_LAW and _is_subject(x):
            yield replace(bound, subject=x, algebra=algebra)


def _read(atom: Term, guard: Term) -> Iterator[Constraint]:
    match atom:
        case Term(op, (left, right)) if op in _KINDS and fits(left.sort, REAL) and fits(right.sort, REAL):
            for side, kind, other in ((left, _KINDS[op], right), (right, _MIRROR[_KINDS[op]], left)):
                # In G + a ≤ X it is X that follows G.
                if (
                    _is_subject(side)
                    or side.op is Op.EXPECTATION
                    or not _is_subject(other)
                    or not other.random
                ):
                    yield from _isolated(Constraint(side, kind, other, guard, op is Op.LT))
        case Term(Op.WHOLE, (x,)):
            yield Constraint(x, Kind.WHOLE, x, guard)
        case Term(Op.MEASURABLE, (x, algebra)):
            yield Constraint(x, Kind.WITHIN, algebra, guard)
        case Term(Op.COARSER, (coarse, fine)):
            yield Constraint(coarse, Kind.WITHIN, fine, guard)
            yield Constraint(fine, Kind.CONTAINS, coarse, guard)
        case Term(Op.EQ, (left, right)) if left.sort == SIGMA_ALGEBRA:
            yield Constraint(left, Kind.CONTAINS, right, guard)
            yield Constraint(left, Kind.WITHIN, right, guard)


def _chained(known: list[Constraint]) -> Iterator[Constraint]:
    """From l ≤ x and x ≤ r, that l ≤ r. Otherwise l and r are drawn with no room for x. So for x's mean."""
    means = [each for each in known if each.kind is Kind.EQUALS and each.algebra is not None]
    lower, upper = (
        [each for each in known if each.kind is kind] + means for kind in (Kind.AT_LEAST, Kind.AT_MOST)
    )
    for below, above in product(lower, upper):
        low, high = below.other, above.other
        if below.subject == above.subject and low != high and not low.random and not high.random:
            order = low < high if below.strict or above.strict else low <= high
            yield from _read(order, all_of([below.guard, above.guard]))


def constraints(assumptions: Sequence[Term]) -> dict[Term, list[Constraint]]:
    """By the variable that they constrain."""
    known = [each for atom in _facts(*assumptions) for each in _read(*atom) if _is_subject(each.subject)]
    for _ in range(2):
        implied = [each for each in _chained(known) if each.other.size < 8]
        known = list(dict.fromkeys(known + implied))
    table: dict[Term, list[Constraint]] = {}
    for each in known:
        table.setdefault(applied(each.subject)[0], []).append(each)
    return table


def independent_groups(assumptions: Sequence[Term]) -> list[frozenset[Term]]:
    """The random variables and σ-algebras of each party to an assumption of independence."""
    parties = (part for atom, _ in _facts(*assumptions) if atom.op is Op.INDEPENDENT for part in atom.args)
    groups = (frozenset(x for x in part.free if x.random or x.sort == SIGMA_ALGEBRA) for part in parties)
    return list(dict.fromkeys(groups))
