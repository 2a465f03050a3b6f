"""Guesses at a G with G(k+1) − G(k) = f(k), by Gosper's method. They prove nothing."""

from dataclasses import dataclass
from itertools import product

from chalkcheck.prove.analysis.products import as_powers, coefficients, multiplied, raised
from chalkcheck.prove.polynomials import atoms, canonical, constant, factors, product_of
from chalkcheck.prove.theory import Stuck, require
from chalkcheck.terms import ONE, ZERO, Op, Term, add, multiply, substitute

_FARTHEST_SHIFT = 8
_HIGHEST_DEGREE = 12


@dataclass(frozen=True)
class Reduction:
    """f(k) = G(k+1) − G(k) + multiple × core(k), where the core is a product of powers and factorials."""

    potential: Term
    multiple: Term
    core: Term


def shifted(term: Term, k: Term, by: int) -> Term:
    return substitute(term, {k: k + by}) if by else term


def _step(term: Term, k: Term) -> Term:
    """How much a linear term grows with k."""
    line = coefficients(term, k)
    require(line is not None and len(line) <= 2)
    return line[1] if line and len(line) == 2 else ZERO


def _factorial_ratio(argument: Term, k: Term) -> Term:
    step = constant(_step(argument, k))
    if step is None or step.denominator > 1 or abs(step) > 4:
        raise Stuck
    rising = multiply(argument + i for i in range(1, int(step) + 1))
    return rising / multiply(argument - i for i in range(int(-step)))


def _ratio(base: Term, power: Term, k: Term) -> Term:
    """Of the power at k + 1 to the power at k."""
    if k in power.free:
        require(k not in base.free)
        return raised(base, _step(power, k))
    require(constant(power) is not None and power.sort == k.sort)
    match base:
        case Term(Op.FACTORIAL, (n,)):
            return _factorial_ratio(n, k) ** power
        case Term(Op.BINOMIAL, (n, j)):
            return (_factorial_ratio(n, k) / _factorial_ratio(j, k) / _factorial_ratio(n - j, k)) ** power
    raise Stuck


def term_ratio(term: Term, k: Term) -> Term:
    """Of the term at k + 1 to the term at k, for a product of powers and factorials."""
    powers = as_powers(term, k)[1].items()
    plain = {base: raised(base, power) for base, power in powers if _is_rational(raised(base, power), k)}
    ratios = (
        shifted(plain[b], k, 1) / plain[b] if b in plain else _ratio(b, power, k) for b, power in powers
    )
    return canonical(multiply(ratios))


def _polynomial(term: Term, k: Term) -> list[Term]:
    found = coefficients(term, k)
    if found is None or len(found) > _HIGHEST_DEGREE:
        raise Stuck
    return found


def _without_shifts(ratio: Term, k: Term) -> tuple[Term, Term]:
    """A polynomial p such that no factor above the line in ratio·p(k)/p(k+1) is one below it, further on."""
    moved = ONE
    while True:
        powers = [(base, n) for base, n in factors(ratio)[1] if k in base.free]
        above, below = ([base for base, n in powers if n * sign > 0] for sign in (1, -1))
        for a, b, j in product(above, below, range(1, _FARTHEST_SHIFT)):
            if constant(a / shifted(b, k, j)) is not None:
                run = multiply(shifted(a, k, -i) for i in range(1, j + 1))
                moved, ratio = moved * run, canonical(ratio * run / shifted(run, k, 1))
                break
        else:
            return moved, ratio


def reduction(term: Term, k: Term) -> Reduction:
    """For a term whose ratio at consecutive k is a rational function."""
    coefficient, powers = as_powers(term, k)
    plain = [base for base, power in powers.items() if _is_rational(raised(base, power), k)]
    special = {base: power for base, power in powers.items() if base not in plain}
    scale, rational = factors(coefficient * multiplied(powers, *special))
    top = product_of(scale, [(base, n) for base, n in rational if n > 0 or k not in base.free])
    bottom = product_of(1, [(base, -n) for base, n in rational if n < 0 and k in base.free])
    ratios = (_ratio(base, power, k) for base, power in special.items())
    moved, ratio = _without_shifts(canonical(multiply(ratios) * bottom / shifted(bottom, k, 1)), k)
    scale, parts = factors(ratio)
    lower = product_of(1, [(base, -n) for base, n in parts if n < 0])
    upper, before = canonical(ratio * lower), shifted(lower, k, -1)
    left, q = canonical(top * moved), []
    for degree in range(len(_polynomial(left, k)), -1, -1):
        image = upper * (k + 1) ** degree - before * k**degree
        ours, theirs = _polynomial(left, k), _polynomial(image, k)
        if ours and len(ours) == len(theirs):
            share = canonical(ours[-1] / theirs[-1])
            q.append(share * k**degree)
            left = canonical(left - share * image)
    core = multiplied(special)
    return Reduction(
        canonical(add(q) * before / (bottom * moved)) * core, canonical(left / (bottom * moved)), core
    )


def _is_rational(term: Term, k: Term) -> bool:
    return all(atom == k or k not in atom.free for atom in atoms(term))
