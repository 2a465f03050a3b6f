"""What sums, integrals and expectations share: taking a body apart into coefficient × part."""

from collections.abc import Callable

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import exp_of_sum
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import sides
from chalkcheck.prove.polynomials import canonical, collect, factors, product_of
from chalkcheck.prove.scalars.exponentials import exp_as_product
from chalkcheck.terms import ONE, ZERO, Op, Term, add, exp


def split_off(context: Context, body: Term, varies: Callable[[Term], bool]) -> Theorem | None:
    """body = coefficient × part + rest, where the coefficient does not vary; None if the body is one part.

    The part is a monomial with one exponential at most, all of whose exponent varies.
    """
    found = collect(body, varies)
    if not found:
        return None
    part, coefficient = next(iter(found.items()))
    rest = canonical(body - coefficient * part)
    scale, powers = factors(part)
    exponentials = tuple((base.args[0], n) for base, n in powers if base.op is Op.EXP)
    exponent = canonical(add(n * argument for argument, n in exponentials))
    fixed = collect(exponent, varies).get(ONE, ZERO)
    if fixed == ZERO and [n for _, n in exponentials] in ([], [1]):
        return (
            None if (coefficient, rest) == (ONE, ZERO) else context.algebra(body, coefficient * part + rest)
        )
    others = product_of(scale, [(base, n) for base, n in powers if base.op is not Op.EXP])
    moving = canonical(exponent - fixed)
    apart = exp_of_sum(fixed, moving)
    together = logic.transitivity(
        logic.symmetry(apart), exp_as_product(context, sides(apart)[0], exponentials)
    )
    joined = logic.rewrite(coefficient * others * sides(together)[0] + rest, [together])
    wanted = (coefficient * exp(fixed)) * (others * exp(moving)) + rest
    there = logic.transitivity(context.algebra(body, sides(joined)[1]), logic.symmetry(joined))
    return logic.transitivity(there, context.algebra(sides(joined)[0], wanted))


def pieces(equation: Theorem) -> tuple[Term, Term, Term]:
    """The coefficient, the part and the rest in what `split_off` proves."""
    product, rest = sides(equation)[1].args
    return product.args[0], product.args[1], rest
