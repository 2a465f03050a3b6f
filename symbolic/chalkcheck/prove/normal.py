"""Normal forms, each with its proof.

The arguments of every function become fractions in lowest terms, so that equal atoms look the same, and
each theory then simplifies its own atoms. The arithmetic around the atoms is left as it was written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.algebra import Field, remainder
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import multiply_out
from chalkcheck.prove.inference import parts, sides, then
from chalkcheck.prove.matching import known_value
from chalkcheck.prove.polynomials import atoms, canonical, in_reciprocals, is_transparent, quotient_term
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import PROPOSITION, QUANTIFIERS, REAL, Array, Op, Term, equal, fits, rational, shields

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context


def normalize(context: Context, term: Term) -> Theorem | None:
    if (not term.args and not context.deep and term not in context.solved) or term.op is Op.NUMBER:
        return None
    return context.remember(("normal", term), lambda: attempt(_normalize, context, term), None)


def after(term: Term, equation: Theorem | None) -> Term:
    return term if equation is None else equation.conclusion.args[1]


def _rewrite(term: Term, equations: list[Theorem | None]) -> Theorem | None:
    changes = [each for each in equations if each is not None]
    return logic.rewrite(term, changes) if changes else None


def _normalize(context: Context, term: Term) -> Theorem | None:
    context.search.spend(0.03)
    if term in context.solved:
        return _onwards(context, context.solved[term])
    if is_transparent(term):
        return _rewrite(term, [normalize(context, atom) for atom in atoms(term)])
    if term.op in QUANTIFIERS or term.op is Op.LAMBDA:
        return _rewrite(term, [normalize(context, each) for each in term.free if each in context.solved])
    inner = context.surely if shields(term) else context
    arguments = term.args[0].args if term.op is Op.CONVERGES else term.args
    equation = attempt(_rewrite, term, [tidy(inner, arg) for arg in arguments])
    for theory in context.search.theories:
        if term.op in theory.descend:
            equation = then(equation, attempt(theory.descend[term.op], context, after(term, equation)))
    atom = after(term, equation)
    if is_transparent(atom):
        return equation
    return then(equation, context.remember(("simplify", atom), lambda: _simplify(context, atom), None))


def _simplify(context: Context, atom: Term) -> Theorem | None:
    theories = context.search.theories
    rewriters = [theory.simplify[atom.op] for theory in theories if atom.op in theory.simplify]
    if context.deep:
        rewriters += [
            known_value,
            *(theory.expand[atom.op] for theory in theories if atom.op in theory.expand),
        ]
    for rewriter in rewriters:
        equation = attempt(rewriter, context, atom)
        if equation is not None and sides(equation)[1] != atom:
            return _onwards(context, equation)
    return None


def _onwards(context: Context, equation: Theorem) -> Theorem | None:
    return then(equation, normalize(context, sides(equation)[1]))


def tidy(context: Context, term: Term) -> Theorem | None:
    """The normal form; a number, and each side of a comparison, as one fraction in lowest terms."""
    if term.sort == PROPOSITION and is_transparent(term):
        return attempt(_rewrite, term, [tidy(context, part) for part in term.args])
    equation = normalize(context, term)
    term = after(term, equation)
    if isinstance(term.sort, Array) and term.args:
        return then(equation, attempt(_multiplied_out, context, term))
    if not fits(term.sort, REAL) or not is_transparent(term) or term.op is Op.NUMBER:
        return equation
    return then(equation, context.remember(("lowest", term), lambda: attempt(_lowest, context, term), None))


def _multiplied_out(context: Context, array: Term) -> Theorem | None:
    """Multiplying out makes new products, which may simplify in their turn."""
    equation = context.granted(multiply_out(array))
    return None if sides(equation)[1] == array else then(equation, tidy(context, sides(equation)[1]))


def root_degree(atom: Term) -> int | None:
    """n, if the atom is an n-th root."""
    power = rational(atom.args[1]) if atom.op is Op.POW else None
    return power.denominator if power is not None and power.numerator == 1 and power != 1 else None


def root_equation(context: Context, root: Term) -> Theorem:
    """(ⁿ√x)ⁿ = x."""
    return parts(context.granted(characterization(root)))[1]


def _lowest(context: Context, term: Term) -> Theorem | None:
    """Lowest terms, with (√x)² written as x."""
    roots = [atom for atom in atoms(term) if root_degree(atom)]
    known = [each for root in roots if (each := attempt(root_equation, context, root))]
    value = canonical(term)
    if known:
        gaps = [left - right for left, right in map(sides, known)]
        field = Field([term, *gaps])
        moduli = [field.quotient(each)[0] for each in gaps]
        top, bottom = (remainder(each, moduli) for each in field.quotient(term))
        value = canonical(quotient_term(field, top, bottom))
    if value == term:
        return None
    # If nothing cancels, the two agree even where a divisor is 0. Failing that, the divisors stay put.
    equation = attempt(context.algebra, term, value, *known) or attempt(context.linearly, equal(term, value))
    if equation is not None or (value := in_reciprocals(term)) == term:
        return equation
    return context.linearly(equal(term, value))
