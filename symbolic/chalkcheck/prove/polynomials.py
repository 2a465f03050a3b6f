"""Terms seen as rational functions of their atoms. These calculations only suggest: they prove nothing."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from chalkcheck.kernel.algebra import Field, Polynomial, is_rational_operation, monomial
from chalkcheck.kernel.evaluation.numbers import to_fraction
from chalkcheck.terms import (
    CONNECTIVES,
    INTEGER,
    ONE,
    REAL,
    REAL_FUNCTIONS,
    RELATIONS,
    ZERO,
    Op,
    Term,
    add,
    fits,
    multiply,
    number,
    substitute,
    subterms,
    variable,
)

ELEMENTARY = REAL_FUNCTIONS | {
    *(Op.NUMBER, Op.PI, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.LOG),
    *(Op.ABS, Op.SIGN, Op.MIN, Op.MAX, Op.FLOOR, Op.CEILING, Op.IF, Op.INDICATOR, Op.FACTORIAL, Op.BINOMIAL),
}


def is_comparison(proposition: Term) -> bool:
    return proposition.op in RELATIONS and all(fits(side.sort, REAL) for side in proposition.args)


def gap(comparison: Term) -> Term:
    """The side that should be larger, less the other."""
    left, right = comparison.args
    left, right = (right, left) if comparison.op in (Op.LT, Op.LE) else (left, right)
    return left if right == ZERO else left - right


def is_strict(comparison: Term) -> bool:
    return comparison.op in (Op.LT, Op.GT)


def is_inequality(proposition: Term) -> bool:
    return is_comparison(proposition) and proposition.op not in (Op.EQ, Op.NE)


def like(comparison: Term, new_gap: Term) -> Term:
    """The same kind of statement about another gap."""
    if comparison.op in (Op.EQ, Op.NE):
        return comparison.with_args(new_gap, ZERO)
    return new_gap > 0 if is_strict(comparison) else new_gap >= 0


def is_transparent(term: Term) -> bool:
    """Does z3 see inside this term?"""
    return term.op in CONNECTIVES or is_comparison(term) or is_rational_operation(term)


@lru_cache(maxsize=50_000)
def atoms(term: Term) -> tuple[Term, ...]:
    """What z3 takes for unknowns in a term: variables, other functions' values, and predicates."""
    if not is_transparent(term):
        return (term,)
    return tuple(dict.fromkeys(atom for arg in term.args for atom in atoms(arg)))


def is_elementary(term: Term) -> bool:
    return term.op in ELEMENTARY or term.op is Op.WHOLE or is_transparent(term)


@lru_cache(maxsize=50_000)
def nested_atoms(term: Term) -> tuple[Term, ...]:
    """The atoms, and those in the arguments of elementary functions, inner ones first."""
    return tuple(part for part in subterms(term, within=is_elementary) if not is_transparent(part))


def is_counting(proposition: Term) -> bool:
    """Does it speak of integer variables alone, as the range of an index does?"""
    return all(atom.op is Op.VARIABLE and atom.sort == INTEGER for atom in atoms(proposition))


def atoms_of(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(atom for term in terms for atom in atoms(term)))


def opaque_atoms(term: Term) -> list[Term]:
    """Sums, expectations, unknown functions' values and the like."""
    return [atom for atom in nested_atoms(term) if atom.op is not Op.VARIABLE and not is_elementary(atom)]


def quotient_term(field: Field, top: Polynomial, bottom: Polynomial) -> Term:
    return field.term(top) if bottom.is_one() else field.term(top) / field.term(bottom)


@lru_cache(maxsize=50_000)
def canonical(term: Term) -> Term:
    """The term as one fraction in lowest terms."""
    if not is_rational_operation(term):
        return term
    field = Field([term])
    return quotient_term(field, *field.quotient(term))


def in_reciprocals(term: Term) -> Term:
    """The term as a polynomial in its atoms and in the reciprocals of its divisors."""
    names: dict[Term, Term] = {}

    def named(part: Term) -> Term:
        if not is_rational_operation(part) or not atoms(part):
            return part
        if part.op is Op.DIV and atoms(divisor := part.args[1]):
            name = variable(f"1/{hash(divisor)}", random=divisor.random)
            names[name] = 1 / divisor
            return named(part.args[0]) * name
        return part.with_args(*map(named, part.args))

    return substitute(canonical(named(term)), names)


def constant(term: Term) -> Fraction | None:
    value = canonical(term)
    return value.value if value.op is Op.NUMBER else None


@lru_cache(maxsize=20_000)
def factors(term: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A coefficient, and irreducible polynomials with their powers, negative in the denominator."""
    field = Field([term])
    (lead, above), (scale, below) = (each.factor() for each in field.quotient(term))
    powers = [(field.term(p), int(n)) for p, n in above] + [(field.term(p), -int(n)) for p, n in below]
    return to_fraction(lead / scale), tuple(sorted(powers, key=lambda each: each[0].order))


def product_of(coefficient: Fraction | int, powers: Iterable[tuple[Term, int]]) -> Term:
    pairs = list(powers)
    top = monomial(Fraction(coefficient), [(base, n) for base, n in reversed(pairs) if n > 0])
    below = [base if n == -1 else base**-n for base, n in pairs if n < 0]
    return top / multiply(below) if below else top


def collect(term: Term, varies: Callable[[Term], bool]) -> dict[Term, Term]:
    """The term as a sum of coefficient × part, where only the parts hold atoms that vary.

    The keys are the parts: monomials, over whatever varies in the denominator.
    """
    field = Field([term])
    top, bottom = field.quotient(term)
    moving = field.one
    for factor, power in bottom.factor()[1]:
        if any(map(varies, atoms(field.term(factor)))):
            moving *= factor**power
    below = field.term(bottom / moving)
    grouped: dict[Term, list[Term]] = {}
    for coefficient, powers in field.monomials(top):
        part = monomial(Fraction(1), [each for each in powers if varies(each[0])])
        part = part if moving.is_one() else canonical(part / field.term(moving))
        grouped.setdefault(part, []).append(monomial(coefficient, [p for p in powers if not varies(p[0])]))
    return {part: canonical(add(coefficients) / below) for part, coefficients in grouped.items()}


def affine(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """(slope, rest), if the term is slope × atom + rest with a slope that is not zero."""
    if atom not in atoms(term):
        return None
    found = collect(term, lambda each: each == atom)
    return (found[atom], found.get(ONE, ZERO)) if atom in found and set(found) <= {atom, ONE} else None


def mentions(term: Term, part: Term) -> bool:
    if part.op is Op.VARIABLE:
        return part in term.free
    return term.size >= part.size and part.free <= term.free and any(each == part for each in subterms(term))


def root_in(term: Term, atom: Term) -> Term | None:
    """The value of the atom at which the term vanishes, if its numerator is affine in the atom."""
    field = Field([term])
    line = affine(field.term(field.quotient(term)[0]), atom)
    value = None if line is None else canonical(-line[1] / line[0])
    return None if value is None or mentions(value, atom) else value


def constant_part(term: Term) -> Fraction:
    return constant(collect(term, lambda _: True).get(ONE, number(0))) or Fraction(0)


def is_negated(term: Term) -> bool:
    """A choice between t and −t that does not depend on how they are written."""
    field = Field([term])
    top, _ = field.quotient(term)
    return not top.is_zero() and bool(top.leading_coefficient() < 0)


@lru_cache(maxsize=50_000)
def is_linear(term: Term) -> bool:
    """Is there no product, quotient or power of atoms in it?"""
    if not is_transparent(term) or not atoms(term):
        return True
    varying = [arg for arg in term.args if atoms(arg)]
    if term.op is Op.POW or (term.op is Op.MUL and len(varying) > 1):
        return False
    return not (term.op is Op.DIV and atoms(term.args[1])) and all(map(is_linear, varying))
