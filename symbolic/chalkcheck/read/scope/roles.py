"""Is a link a definition, a hypothesis or a claim? Only claims are checked, so in doubt it is one."""

import re
from collections.abc import Container, Iterable

from chalkcheck.notions.defined.characteristics import CHARACTERISTICS
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.registry import notion_of, notions_in
from chalkcheck.read.formula import Kind, Link, indices, occurrences
from chalkcheck.read.prose.clauses import Act
from chalkcheck.read.scope.drafting import Drafter
from chalkcheck.read.scope.facts import Fact
from chalkcheck.read.scope.in_force import InForce
from chalkcheck.read.scope.symbols import (
    arguments,
    head,
    is_called,
    is_literal,
    is_range,
    letter,
    letters_of,
    variables,
    what_is_said,
)
from chalkcheck.steps import Role
from chalkcheck.terms import MOMENTS, Op, Term, rational
from chalkcheck.terms.opaque import template_of

_NAMED = re.compile(r"\\(text|(operatorname|mathrm)\{\w+\}\s*[(\[_])")  # as KL(p, q) is, and ∇f is not
_OPERATOR = re.compile(r"\\\w+\{(arg)?(max|min|sup|inf|lim\w*|[Vv]ar|[Cc]ov|tr|det|Pr)\}")
_NAMING = (Act.LET, Act.DEFINE, Act.CHOOSE, Act.WHERE)  # after these, "f(x) = …" defines f
_ASSUMING = (Act.LET, Act.ASSUME, Act.CASE, Act.EVERY)  # after the others, only a range is a hypothesis


def role_of(link: Link, act: Act, drafter: Drafter, *, opens: bool, seen: Container[str] | None) -> Role:
    """`seen` has the letters that are not new. It is None where no new letter would make a definition."""
    claim, context = link.claim, drafter.context
    if claim is None:
        return Role.CLAIM if link.kind is Kind.APPROXIMATE else Role.UNREAD
    if link.kind is Kind.DEFINITION or act is Act.TERM:
        return Role.DEFINITION
    if link.kind is Kind.APPROXIMATE or act in (Act.GOAL, Act.SEEK, Act.QUOTE):
        return Role.CLAIM
    equation = opens and claim.op is Op.EQ
    if equation and act is Act.DEFINE:
        return Role.DEFINITION
    if act.is_hypothesis and claim.free:
        if equation and names(link) and (act in _NAMING or _redefines(link, context)):
            return Role.DEFINITION
        if act in _ASSUMING or is_range(claim) or link.kind is Kind.MEMBERSHIP:
            return Role.HYPOTHESIS
        if equation and _names_a_square(claim, seen or ()):
            return Role.HYPOTHESIS
    if equation and seen is not None and act in (Act.CLAIM, Act.REASON) and _is_new(claim, seen):
        return (
            Role.CLAIM
            if _follows_from_a_law(claim, (*context.facts, *drafter.lingering))
            else Role.DEFINITION
        )
    if (
        claim.op is Op.EQ
        and not opens
        and seen is not None
        and act is Act.CLAIM
        and _ends_in_a_name(link, seen)
    ):
        return Role.DEFINITION
    return Role.REPEAT if _is_in_force(link, claim, context) else Role.CLAIM


def names(link: Link) -> bool:
    """Does it give a symbol a value? "f(x) = 0" may speak of one x."""
    if link.defines is None or link.claim is None:
        return False
    value = link.defines[1]
    if what_is_said(value).op in MOMENTS and indices(value):
        return False  # E[Xᵢ] = μ is said of every i
    for side, other in (link.claim.args, link.claim.args[::-1]):
        if head(side).op is Op.VARIABLE and head(side).name == link.defines[0].name:
            is_a_point = any(x.name.endswith("^*") for each in arguments(side) for x in each.free)  # f(x*)
            called = {x.name for x in other.free if is_called(x)}  # as the ψ of B_ψ(x, y) is
            return not is_a_point and all(
                x.free and all(y in other.free or y.name in called for y in x.free) for x in arguments(side)
            )
    return False


def _ends_in_a_name(link: Link, seen: Container[str]) -> bool:
    """A chain may end in "= g(t)" to name what it has reached, if there has been no g."""
    assert link.claim is not None
    value, call = link.claim.args
    is_a_function = link.defines is not None and link.defines[0] == head(call) and is_called(head(call))
    return is_a_function and names(link) and _is_new(link.claim.with_args(call, value), seen)


def _names_a_square(claim: Term, seen: Container[str]) -> bool:
    """As "set σ² = Var X" does, for a new σ."""
    match claim.args:
        case (Term(Op.POW, (Term(Op.VARIABLE) as x, power)), value):
            return rational(power) == 2 and x not in value.free and x.name not in seen
    return False


def updates(claim: Term) -> bool:
    """ "x := x − ηg" is an assignment, and no equation."""
    return claim.op is Op.EQ and claim.args[0].op is Op.VARIABLE and claim.args[0] in variables(claim.args[1])


def _redefines(link: Link, context: InForce) -> bool:
    """ "For f(x) = 3x" and "if n = 2" replace an earlier f or n, where "if y = 0" speaks of y's value."""
    assert link.defines is not None
    old = context.definition(link.defines[0])
    return old is not None and (is_literal(old.value) or link.defines[1].op is Op.LAMBDA)


def _is_new(claim: Term, seen: Container[str]) -> bool:
    """A new symbol on the left that is absent on the right. KL(N(m, 1) ‖ N(0, 1)) is no symbol."""
    left, right = claim.args
    symbol = head(left)
    if symbol.op is not Op.VARIABLE or symbol.name in seen or letter(symbol) in letters_of(right):
        return False
    alike = (each for each in right.free if notion_of(each) is not None)
    if any(
        notion_of(x) is notion_of(symbol) or (template_of(x) or "").startswith(f"{symbol.name}(")
        for x in alike
    ):
        return False  # as in H(X, Y) = H(X) + H(Y | X) and p(x, z) = p(z | x) p(x)
    if (template := template_of(symbol)) is None:
        calls = (each for each in occurrences(right) if each.op is Op.APPLY and each.spelling == "()")
        return left.spelling != "()" or all(each.args[0].data != symbol.data for each in calls)
    notion = notion_of(symbol)  # MSE(T) = Var(T) + Bias(T)² uses two notions, and defines neither.
    named = _NAMED.match(template) and not _OPERATOR.match(template) and not (notion and notions_in(right))
    return bool(named) and all(each.op is Op.VARIABLE for each in arguments(left))


def _follows_from_a_law(claim: Term, facts: Iterable[Fact]) -> bool:
    """Once the law of X is named, a formula for M_X or f_X can be checked."""
    symbol = head(claim.args[0])
    drawn = {head(said[0]).data for fact in facts if (said := FOLLOWS.arguments(fact.term))}
    named = {x.name for x in claim.args[0].free if x.random} or {symbol.name.partition("_")[2]}
    return CHARACTERISTICS.has(symbol) and named <= drawn


def _is_in_force(link: Link, claim: Term, context: InForce) -> bool:
    turned = claim.with_args(*claim.args[::-1]) if claim.op is Op.EQ else claim
    return any(
        each.terms == link.defines if each.defines else each.term in (claim, turned) for each in context.facts
    )
