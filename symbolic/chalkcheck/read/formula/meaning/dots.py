"""What the dots leave out in a₁ + ⋯ + aₙ, n(n − 1)⋯(n − k + 1) and X₁, …, Xₙ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial, prod

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning.environment import Environment, Vague
from chalkcheck.read.formula.syntax.tree import DOTS, Node
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    ONE,
    ZERO,
    Op,
    Term,
    add,
    bind,
    build,
    fresh,
    in_order,
    multiply,
    number,
    rational,
    substitute,
    subterms,
)


@dataclass(frozen=True)
class Run:
    """The terms body(low), …, body(high)."""

    index: Term
    body: Term
    low: Term
    high: Term

    @property
    def function(self) -> Term:
        return bind(self.index, self.body)

    def under(self, op: Op) -> Term:
        """Their product, their maximum or the like."""
        return build(op, self.low, self.high, self.function)


def listed(context: Environment, nodes: Sequence[Node]) -> list[Term | Run]:
    """The terms of a list, with those around the dots made one run."""
    if DOTS not in nodes:
        return list(context.terms(nodes))
    cut = nodes.index(DOTS)
    if not cut or (cut == 1 and cut + 1 == len(nodes)):
        raise Unread(r"cannot tell what '\dots' stands for")
    if DOTS in nodes[cut + 1 :]:
        raise Vague(r"cannot tell what '\dots' leaves out")
    before, after = context.terms(nodes[:cut]), context.terms(nodes[cut + 1 :])
    index = fresh("i", [*before, *after, *context.bound.values()], INTEGER)
    for run in _candidates(index, before, after):
        if (found := _widened(run, before, after)) is not None:
            for each in found:
                if isinstance(each, Run) and each.high != INFINITY:
                    nonempty = each.high >= each.low
                    if nonempty.free and nonempty.free.isdisjoint(context.bound.values()):
                        context.record.presupposed.append(nonempty)
            return found
    raise Vague(r"cannot tell what '\dots' leaves out")


def _candidates(index: Term, before: list[Term], after: list[Term]) -> Iterator[Run]:
    first = before[-1]
    if not after:
        run = _pattern(index, before[-2], first) if len(before) > 1 else None
        if run and _shift(run.low, 1) == _tidy(run.high):
            yield Run(index, run.body, run.high, INFINITY)
        return
    last = after[0]
    run = _pattern(index, first, last)
    if run and not any(each.op in (Op.POW, Op.FACTORIAL) for each in subterms(run.high)):
        yield run
    for end in in_order(each for each in last.free if each.sort == INTEGER):
        body = substitute(last, {end: index})
        for low in map(number, range(6)):
            if _tidy(bind(index, body)(low)) == _tidy(first):
                yield Run(index, body, low, end)


def _pattern(index: Term, first: Term, last: Term) -> Run | None:
    """The two terms as one formula at two integers."""
    differences: set[tuple[Term, Term]] = set()

    def merge(left: Term, right: Term) -> Term | None:
        if left == right:
            return left
        alike = left.op is right.op and left.data == right.data and len(left.args) == len(right.args) > 0
        integers = left.sort == right.sort == INTEGER
        if alike and left.op is not Op.LAMBDA and not (left.op is Op.ADD and integers):
            parts = [part for part in map(merge, left.args, right.args) if part is not None]
            return left.with_args(*parts) if len(parts) == len(left.args) else None
        if integers:
            differences.add((left, right))
            return index
        return None

    body = merge(first, last)
    return Run(index, body, *differences.pop()) if body is not None and len(differences) == 1 else None


def _widened(run: Run, before: list[Term], after: list[Term]) -> list[Term | Run] | None:
    """The run with the neighbours that continue it, or None if they show that it goes in other steps."""

    def fits(term: Term, position: Term) -> bool:
        return _tidy(run.function(position)) == _tidy(term)

    descends = len(before) > 1 and fits(before[-2], _shift(run.low, 1))
    step = -1 if descends else 1
    low, high, earlier, later = run.low, run.high, before[:-1], after[1:]
    while earlier and fits(earlier[-1], _shift(low, -step)):
        low, earlier = _shift(low, -step), earlier[:-1]
    while later and fits(later[0], _shift(high, step)):
        high, later = _shift(high, step), later[1:]
    for neighbour in earlier[-1:] + later[:1]:
        if (other := _pattern(run.index, neighbour, before[-1])) and other.body == run.body:
            return None
    subscripted = any(run.index in x.free for x in subterms(run.body) if x.op in (Op.APPLY, Op.ENTRY))
    starts_plainly = low in (ZERO, ONE) and not earlier
    if low == run.low and not (subscripted or starts_plainly):
        return None
    start, end = rational(low), rational(high)
    descends = descends or (end is not None and (start is None or start > end))
    return [*earlier, Run(run.index, run.body, *((high, low) if descends else (low, high))), *later]


def _shift(term: Term, by: int) -> Term:
    return _tidy(term + by)


def _tidy(term: Term) -> Term:
    """The term with its small numerals worked out, so that x¹ is x and 2·1 − 1 is 1."""
    if not term.args or term.op is Op.LAMBDA:
        return term
    args = [_tidy(arg) for arg in term.args]
    if term.op is Op.ADD:
        args = [part for arg in args for part in (arg.args if arg.op is Op.ADD else [arg])]
    values = [arg.value for arg in args if arg.op is Op.NUMBER]
    rest = [arg for arg in args if arg.op is not Op.NUMBER]
    match term.op:
        case Op.ADD:
            return add(rest + ([number(sum(values))] if sum(values) else []))
        case Op.MUL:
            return multiply(([number(prod(values))] if prod(values) != 1 else []) + rest)
        case Op.SCALE if args[0] == ONE:
            return args[1]
        case Op.NEG if not rest:
            return number(-values[0])
        case Op.DIV | Op.POW if args[1] == ONE:
            return args[0]
        case Op.DIV if not rest and values[1]:
            return number(values[0] / values[1])
        case Op.POW if args[1] == ZERO or args[0] == ONE:
            return ONE
        case Op.POW if (
            not rest and values[1].denominator == 1 and 0 < values[1] < 20 and abs(values[0]) < 100
        ):
            return number(values[0] ** int(values[1]))
        case Op.FACTORIAL if not rest and values[0] in range(20):
            return number(factorial(int(values[0])))
    return term.with_args(*args)
