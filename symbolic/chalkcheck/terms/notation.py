"""Everyday ways to make terms and to take them apart."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import count

from chalkcheck.terms.operators import Op
from chalkcheck.terms.sorts import REAL, Function, Sort
from chalkcheck.terms.term import Operand, Term, as_term, bind, build, number, variable

ZERO, ONE = number(0), number(1)
PI, INFINITY = build(Op.PI), build(Op.INFINITY)
TRUE, FALSE = build(Op.AND), build(Op.OR)
BASE_LAW, TRIVIAL = build(Op.BASE_LAW), build(Op.TRIVIAL)


def _unary(op: Op) -> Callable[[Operand], Term]:
    return lambda x: build(op, x)


exp, ln, sin, cos, floor = map(_unary, (Op.EXP, Op.LN, Op.SIN, Op.COS, Op.FLOOR))
indicator, whole = _unary(Op.INDICATOR), _unary(Op.WHOLE)


def sqrt(x: Operand) -> Term:
    return build(Op.POW, x, Fraction(1, 2), spelling="root")


def _gather(op: Op, parts: Iterable[Operand], empty: Term) -> Term:
    terms = [as_term(part) for part in parts]
    return build(op, *terms) if len(terms) > 1 else terms[0] if terms else empty


def add(parts: Iterable[Operand]) -> Term:
    return _gather(Op.ADD, parts, ZERO)


def multiply(parts: Iterable[Operand]) -> Term:
    return _gather(Op.MUL, parts, ONE)


def equal(left: Operand, right: Operand) -> Term:
    return build(Op.EQ, left, right)


def unequal(left: Operand, right: Operand) -> Term:
    return build(Op.NE, left, right)


def conjuncts(proposition: Term) -> list[Term]:
    if proposition.op is Op.AND:
        return [part for arg in proposition.args for part in conjuncts(arg)]
    return [proposition]


def all_of(propositions: Iterable[Term]) -> Term:
    """The conjunction, flat and with no repeats."""
    return _gather(Op.AND, dict.fromkeys(part for each in propositions for part in conjuncts(each)), TRUE)


def any_of(propositions: Iterable[Term]) -> Term:
    return _gather(Op.OR, propositions, FALSE)


def implies(condition: Term, conclusion: Term) -> Term:
    return conclusion if condition == TRUE else build(Op.IMPLIES, condition, conclusion)


def iff(left: Term, right: Term) -> Term:
    return build(Op.IFF, left, right)


def between(low: Operand, x: Term, high: Operand) -> Term:
    return (as_term(low) <= x) & (x <= high)


def forall(bound: Term | Sequence[Term], body: Term) -> Term:
    for each in reversed([bound] if isinstance(bound, Term) else bound):
        body = build(Op.FORALL, bind(each, body))
    return body


def exists(bound: Term, body: Term) -> Term:
    return build(Op.EXISTS, bind(bound, body))


def summation(index: Term, low: Operand, high: Operand, body: Operand) -> Term:
    if high == INFINITY:
        return build(Op.SERIES, low, bind(index, body))
    return build(Op.SUM, low, high, bind(index, body))


def integral(x: Term, low: Operand, high: Operand, body: Operand) -> Term:
    return build(Op.INTEGRAL, low, high, bind(x, body))


def expectation(x: Operand, given: Term = TRIVIAL, law: Term = BASE_LAW) -> Term:
    return build(Op.EXPECTATION, x, law, given)


def probability(event: Term, given: Term = TRIVIAL, law: Term = BASE_LAW) -> Term:
    return expectation(indicator(event), given, law).spelled("probability")


def surely(proposition: Term) -> Term:
    """The proposition holds almost surely. One that is not random is left as it is."""
    return build(Op.SURELY, proposition) if proposition.random else proposition


def fresh(name: str, avoid: Iterable[Term], sort: Sort = REAL, *, random: bool = False) -> Term:
    """A variable called `name`, or nearly, whose name is free in none of the terms to `avoid`."""
    taken = {each.name for term in avoid for each in term.free}
    names = (name + "'" * primes for primes in count())
    return variable(next(each for each in names if each not in taken), sort, random=random)


def unbind(function: Term, avoid: Iterable[Term] = ()) -> tuple[Term, Term]:
    """A fresh variable, and the value of a lambda there."""
    assert isinstance(function.sort, Function)
    name = function.spelling or "x"
    bound = fresh(name, [function, *avoid], function.sort.argument, random=bool(function.data))
    return bound, function(bound)


def rational(term: Term) -> Fraction | None:
    """The value of a literal such as 3, −2 or 1/2."""
    match term:
        case Term(Op.NUMBER):
            return term.value
        case Term(Op.NEG, (inner,)) if (value := rational(inner)) is not None:
            return -value
        case Term(Op.DIV, (top, bottom)):
            numerator, denominator = rational(top), rational(bottom)
            return numerator / denominator if numerator is not None and denominator else None
    return None


def in_order(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: term.order)


def free_variables(*terms: Term) -> list[Term]:
    return in_order({each for term in terms for each in term.free})


def opened(term: Term, bound: tuple[Term, ...] = ()) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each part, those beneath binders too, with the variables that are bound around it."""
    if term.op is Op.LAMBDA:
        x, body = unbind(term, bound)
        yield from opened(body, (*bound, x))
    else:
        yield term, bound
        yield from (each for part in term.args for each in opened(part, bound))
