"""A proof in a few lines: the remarks that the tactics left on the theorems that it was built from."""

from math import prod

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.theory import Search
from chalkcheck.terms import ONE, ZERO, Op, Term, add, multiply, number, rational
from chalkcheck.terms.printing import latex

_MOST_LINES = 12


def outline(search: Search, theorem: Theorem) -> tuple[str, ...]:
    seen, waiting, lines = set[Theorem](), [theorem], []
    while waiting:
        current = waiting.pop()
        if current not in seen:
            seen.add(current)
            waiting += current.premises
            if current in search.remarks:
                text, terms = search.remarks[current]
                lines.append(text.format(*(f"${latex(readable(term))}$" for term in terms)))
    return tuple(dict.fromkeys(lines))[:_MOST_LINES]


def readable(term: Term) -> Term:
    """The same term without the traces of calculation, such as "−1·x", "½·x" and "+ 0"."""
    if not term.args:
        return term
    term = term.with_args(*map(readable, term.args))
    match term:
        case Term(Op.ADD, summands):
            kept = [each for each in summands if each != ZERO and rational(each) != 0]
            return add(sorted(kept, key=lambda each: each.op is Op.NEG or (rational(each) or 0) < 0))
        case Term(Op.MUL, factors):
            scale = prod(each.value for each in factors if each.op is Op.NUMBER)
            rest = [each for each in factors if each.op is not Op.NUMBER]
            top = multiply([number(abs(scale.numerator))] * (abs(scale.numerator) != 1) + rest)
            size = top if scale.denominator == 1 else top / scale.denominator
            return ZERO if scale == 0 else -size if scale < 0 else size
        case Term(Op.POW | Op.DIV, (base, other)) if other == ONE:
            return base
    return term
