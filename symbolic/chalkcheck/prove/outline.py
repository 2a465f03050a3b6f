"""A proof in a few lines: the remarks that the tactics left on the theorems that it was built from."""

from collections.abc import Iterator
from math import prod

from chalkcheck.kernel.algebra import is_rational_operation
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    factors,
    gap,
    is_comparison,
    is_counting,
    is_inequality,
    is_linear,
    is_negated,
    nested_atoms,
    product_of,
)
from chalkcheck.prove.scalars.piecewise import PIECEWISE
from chalkcheck.prove.theory import Search, attempt
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Op,
    Term,
    add,
    conjuncts,
    exp,
    fits,
    free_variables,
    multiply,
    number,
    rational,
    substitute,
    variable,
)
from chalkcheck.terms.printing import latex

Remark = tuple[str, tuple[Term, ...]]
_MOST_LINES, _MOST_LEMMAS, _LONGEST_LEMMA = 12, 3, 40


def outline(search: Search, theorem: Theorem) -> tuple[str, ...]:
    remarks = [search.remarks[each] for each in derivation(theorem) if each in search.remarks]
    remarks = [(text, terms) for text, terms in remarks if not terms or any(map(atoms, terms))]
    lines: dict[Remark, str] = {}
    for text, terms in remarks or _in_one_step(theorem):
        shown = _unprimed(terms, theorem.conclusion.free)
        line = text.format(*(f"${latex(readable(each))}$" for each in shown))
        lines.setdefault((text, tuple(_up_to_sign(each) for each in shown)), line)
    return tuple(lines.values())[:_MOST_LINES]


def derivation(theorem: Theorem, *, into_laws: bool = True) -> Iterator[Theorem]:
    """The theorem and those that it rests on."""
    seen, waiting = set[Theorem](), [theorem]
    while waiting:
        current = waiting.pop()
        if current not in seen:
            seen.add(current)
            waiting += current.premises if into_laws or current.conclusion.op is not Op.FORALL else ()
            yield current


def _in_one_step(theorem: Theorem) -> list[Remark]:
    """For a proof that needed no tactic: what it took from the laws of its functions, and how it ends."""
    statement = theorem.conclusion
    claim = conjuncts(statement.args[0] if statement.op is Op.SURELY else statement)[-1]
    if theorem.citations:
        return [("It follows from the results that it uses.", ())]
    functions = {atom.op for atom in nested_atoms(claim) if atom.args}
    steps = (each for each in derivation(theorem, into_laws=False) if each.rule == "arithmetic.arithmetic")
    telling = functions - {Op.POW, *PIECEWISE}  # a reader needs no telling what a root or a modulus is
    given = (premise for step in steps for premise in step.premises if not premise.hypotheses)
    lemmas = [
        each.conclusion
        for each in given
        if telling & {atom.op for atom in atoms(each.conclusion)} and each.conclusion.size <= _LONGEST_LEMMA
    ]
    found: list[Remark] = [("Use {}.", (each,)) for each in list(dict.fromkeys(lemmas))[:_MOST_LEMMAS]]
    if not functions and is_inequality(claim) and (parts := attempt(factors, gap(claim))):
        if sum(abs(n) for _, n in parts[1]) > 1:
            found.append(("The two sides differ by {}.", (product_of(*parts),)))
    if is_comparison(claim) and claim.op is Op.EQ and not found:
        return [("Both sides simplify to the same.", ())]
    return [*found, (f"{'The rest' if found else 'It'} is arithmetic with polynomials and their signs.", ())]


def _unprimed(terms: tuple[Term, ...], own: frozenset[Term]) -> tuple[Term, ...]:
    """A proof calls a point near x by the name x′, which would read as a derivative."""
    names = {each.name for each in free_variables(*terms)}
    for x in free_variables(*terms):
        if x not in own and x.sort in (REAL, INTEGER) and (name := x.name.rstrip("'?!")) not in names:
            names.add(name)
            plain = {x: variable(name, x.sort, random=x.random)}
            terms = tuple(substitute(each, plain) for each in terms)
    return terms


def _up_to_sign(term: Term) -> Term:
    return (
        canonical(-term if is_negated(term) else term)
        if is_rational_operation(term) and fits(term.sort, REAL)
        else term
    )


def readable(term: Term) -> Term:
    """The same term without the traces of calculation, such as "−1·x", "½·x" and "+ 0"."""
    if term.op is Op.ADD and term.sort == INTEGER and is_counting(term) and is_linear(term):
        term = canonical(term)
    if not term.args:
        return term
    term = term.with_args(*map(readable, term.args))
    match term:
        case Term(Op.ADD, summands):
            kept = [each for each in summands if rational(each) != 0]
            return add(sorted(kept, key=lambda each: each.op is Op.NEG or (rational(each) or 0) < 0))
        case Term(Op.MUL, parts):
            scale = prod(each.value for each in parts if each.op is Op.NUMBER)
            rest = [each for each in parts if each.op is not Op.NUMBER]
            top = multiply([number(abs(scale.numerator))] * (abs(scale.numerator) != 1) + rest)
            size = top if scale.denominator == 1 else top / scale.denominator
            return ZERO if scale == 0 else -size if scale < 0 else size
        case Term(Op.NEG, (Term(Op.NEG, (inner,)),)):
            return inner
        case Term(Op.NEG | Op.POW, (inner, *powers)) if inner == ZERO and all(map(rational, powers)):
            return ZERO
        case Term(Op.DIV, (top, divisor)) if (value := rational(divisor)) and value <= 1:
            return readable(multiply([1 / value, top]))
        case Term(Op.DIV, (Term(Op.DIV, (top, first)), second)):
            return top / (first * second)
        case Term(Op.POW, (base, power)) if ONE in (base, power):
            return base
        case Term(Op.ABS, (Term(Op.NUMBER) as x,)):
            return number(abs(x.value))
        case Term(Op.LN, (x,)) if x == ONE:
            return ZERO
        case Term(Op.EXP, (Term(Op.LN, (x,)),)):
            return x
        case Term(Op.SUM, (low, high, f)) if low == high:
            return readable(f(low))
        case Term(Op.POW, (Term(Op.EXP, (u,)), Term(Op.NUMBER) as power)):
            return exp(readable(power * u))
        case Term(Op.EXP, (Term(Op.MUL, (power, Term(Op.LN, (base,)))),)):
            return base**power
    return term
