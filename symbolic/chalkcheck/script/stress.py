"""A script's facts and SymPy relations, in the form that the stress harness takes."""

from collections.abc import Iterable, Mapping

from sympy import Symbol

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.notions.registry import notions_in
from chalkcheck.notions.unfolding import Unfolding
from chalkcheck.script.assumptions import declared_facts, distinct, variable_of
from chalkcheck.script.convert import formula, proposition, unfolded
from chalkcheck.script.errors import UsageError
from chalkcheck.script.facts import Fact
from chalkcheck.terms import Term, substitute


def term_of(expression: object) -> Term:
    term = unfolded(formula(expression))
    return Unfolding(term, (), frozenset()).claim


def values_of(point: Mapping[Symbol, object]) -> dict[Term, Term]:
    values = {variable_of(symbol): term_of(value) for symbol, value in point.items()}
    for x, value in values.items():
        if value.free:
            raise UsageError(f"the value of {x.name} must be a number, with no symbol in it")
    return values


def sequent_of(claim: object, assume: Iterable[object]) -> Sequent:
    """A fact comes with the hypotheses under which it was stated. A symbol comes with its declared sign."""
    formulas = [proposition(each) for each in ([*assume] if isinstance(claim, Fact) else [*assume, claim])]
    symbols = distinct(symbol for each in formulas for symbol in each.symbols)
    terms = [fact for symbol in symbols for fact in declared_facts(symbol, variable_of(symbol))]
    terms += map(unfolded, formulas)
    if isinstance(claim, Fact):
        if claim.special:
            raise UsageError("stress the fact itself, and not one case of its ForAll")
        stated = claim.record.step.sequent
        instance = {x: unfolded(value) for x, value in claim.instance.items()}
        terms += (substitute(each, instance) for each in (*stated.assumptions, stated.claim))
    elif notions_in(*terms):
        notions = Unfolding(terms[-1], tuple(terms[:-1]), frozenset())
        return Sequent(notions.assumptions, notions.claim)
    return Sequent(tuple(terms[:-1]), terms[-1])
