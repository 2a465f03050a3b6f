"""Letters that vary with a bound variable though they do not show it, as u does in d(xu)/dx."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from chalkcheck.notions.defined.gradient import GRADIENT, PARTIAL
from chalkcheck.read.formula import occurrences
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.symbols import capture, is_called, variables
from chalkcheck.terms import Function, Op, SortError, Term, opened, variable
from chalkcheck.terms.opaque import template_of
from chalkcheck.terms.printing import latex


def as_functions(claim: Term, context: InForce) -> Iterator[tuple[Term, Term]]:
    """u = u(x), if u stands beneath a binder of x, and the text has made it depend on x."""
    calculus = {*_differentiated(claim), *(x.args[2] for x in occurrences(claim) if x.op is Op.INTEGRAL)}
    around: dict[Term, dict[Term, None]] = {}
    for binder in (each for each in occurrences(claim) if each.op is Op.LAMBDA):
        for y in _letters(binder):
            is_a_function = not isinstance(y.sort, Function) and context.scope.is_a_function(y.name)
            if context.varies(y, binder.spelling) or (is_a_function and binder in calculus):
                around.setdefault(y, {})[_variable_of(binder)] = None
    return ((y, _of(y, list(bound))) for y, bound in around.items())


def held_fixed(claim: Term, said: Sequence[Term], context: InForce) -> Iterator[tuple[str, Term]]:
    """Given x² + y² = 1, a derivative by x may let y vary. So it may if words that were not read tie the two.

    Each proviso comes with that other reading.
    """
    if not (binders := _differentiated(claim)):
        return
    ties = [{x.name for x in variables(each)} for each in said if each.op is Op.EQ]
    for binder in binders:
        x = _variable_of(binder)
        if isinstance(x.sort, Function) and any(x.name in each for each in ties):
            yield rf"\text{{the other terms of }} {latex(x)} \text{{ are held fixed}}", claim
        for y in _letters(binder):
            worded = any(y.name in each.subjects and x.name in each.beside for each in context.doubts)
            if not is_called(y) and (worded or any({y.name, x.name} <= each for each in ties)):
                with suppress(SortError):
                    varying = capture(claim, y, _of(y, [x]))
                    yield rf"{latex(y)} \text{{ is held fixed}}", varying


def _differentiated(claim: Term) -> list[Term]:
    uses = (notion.arguments(each) for each, _ in opened(claim) for notion in (GRADIENT, PARTIAL))
    found = [each.args[0] for each in occurrences(claim) if each.op is Op.DERIVATIVE]
    found += (each[0] for each in uses if each)
    return [each for each in dict.fromkeys(found) if each.op is Op.LAMBDA]


def _letters(binder: Term) -> Iterator[Term]:
    return (x for x in variables(binder) if x.name != binder.spelling and template_of(x) is None)


def _variable_of(binder: Term) -> Term:
    assert isinstance(binder.sort, Function)
    return variable(binder.spelling, binder.sort.argument)


def _of(y: Term, arguments: Sequence[Term]) -> Term:
    sort = reduce(lambda result, x: Function(x.sort, result), reversed(arguments), y.sort)
    return variable(y.name, sort, random=y.random)(*arguments)
