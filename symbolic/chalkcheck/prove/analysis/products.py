"""A term as a product of powers, from which antiderivatives and potentials are guessed. It proves nothing."""

from collections.abc import Mapping

from chalkcheck.prove.polynomials import canonical, collect, constant
from chalkcheck.terms import ONE, ZERO, Op, Term, exp, multiply, number

Powers = dict[Term, Term]  # each base with its exponent
E = exp(ONE)


def as_powers(term: Term, x: Term) -> tuple[Term, Powers]:
    """A coefficient without x, and powers with it. All exponentials are gathered into one power of e."""
    coefficient: list[Term] = []
    powers: Powers = {}

    def visit(part: Term, power: Term) -> None:
        match part:
            case _ if x not in part.free | power.free:
                coefficient.append(raised(part, power))
            case Term(Op.MUL, parts) if x not in power.free:
                for each in parts:
                    visit(each, power)
            case Term(Op.DIV, (top, bottom)) if x not in power.free:
                visit(top, power)
                visit(bottom, canonical(-power))
            case Term(Op.NEG, (inner,)) if power in (ONE, number(-1)):
                coefficient.append(number(-1))
                visit(inner, power)
            case Term(Op.POW, (base, exponent)) if x in part.free:
                visit(base, canonical(exponent * power))
            case Term(Op.EXP, (exponent,)):
                powers[E] = canonical(powers.get(E, ZERO) + exponent * power)
            case _:
                powers[part] = canonical(powers.get(part, ZERO) + power)

    visit(term, ONE)
    return multiply(coefficient), {base: power for base, power in powers.items() if power != ZERO}


def raised(base: Term, power: Term) -> Term:
    return exp(power) if base == E else base if power == ONE else ONE if power == ZERO else base**power


def multiplied(powers: Mapping[Term, Term], *without: Term) -> Term:
    return multiply(raised(base, power) for base, power in powers.items() if base not in without)


def coefficients(term: Term, x: Term) -> list[Term] | None:
    """Of a polynomial in x, from the constant term up to the leading one."""
    found = {}
    for part, coefficient in collect(term, lambda atom: x in atom.free).items():
        power = constant(part.args[1]) if part.op is Op.POW and part.args[0] == x else None
        if part not in (ONE, x) and (power is None or power.denominator > 1 or not 0 < power < 100):
            return None
        found[int(power or part == x)] = coefficient
    return [found.get(n, ZERO) for n in range(max(found, default=-1) + 1)]
