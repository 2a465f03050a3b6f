"""Sums, extrema, integrals, limits and derivatives."""

from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.read.formula.conventions import WHOLE_LETTERS
from chalkcheck.read.formula.evidence.counting import is_counter, limits_by_custom
from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import logic
from chalkcheck.read.formula.meaning.arithmetic import cardinality
from chalkcheck.read.formula.meaning.context import Context, Rule, Vague
from chalkcheck.read.formula.meaning.names import derivative
from chalkcheck.read.formula.syntax.tree import NOTHING, Key, Node
from chalkcheck.read.formula.tex.atoms import Atom
from chalkcheck.read.formula.tex.fonts import is_bold
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    TRUE,
    ZERO,
    Array,
    Op,
    Term,
    all_of,
    bind,
    build,
    conjuncts,
    equal,
    exists,
    fits,
    number,
    rational,
    substitute,
    variable,
)
from chalkcheck.terms.opaque import ADMISSIBLE, uninterpreted

_OVER_A_RANGE = {
    "sum": Op.SUM,
    "prod": Op.PRODUCT,
    "max": Op.MAXIMUM,
    "sup": Op.MAXIMUM,
    "min": Op.MINIMUM,
    "inf": Op.MINIMUM,
}
_ENDLESS = ("sum", "sup", "inf")  # over n ≥ 1, these run on for ever
_SIDES = {"": 0, "+": 1, "-": -1}


def _large(context: Context, node: Node) -> Term:
    condition, _ = node.children
    if node.text in ("union", "intersection"):
        if context.shapes.get(id(node)) is not Shape.EVENT:
            raise Vague("cannot read a union of sets that are not events")
        return logic.quantified(context, replace(node, kind="exists" if node.text == "union" else "forall"))
    if node.text not in _OVER_A_RANGE:
        raise Vague(f"the meaning of '{node.text}' is not known")
    parts = [
        part
        for each in [condition]
        if each is not NOTHING
        for part in (each.children if each.kind == "and" else [each])
    ]
    discrete = node.text in ("sum", "prod") or all(_counts(context, name, node) for name in node.bound)
    return _discrete(context, node, node.bound, parts) if discrete else _continuous(context, node)


def _counts(context: Context, name: str, extremum: Node) -> bool:
    """The n of sup over n ≥ 1 is an integer. Between two limits it may be either."""
    condition, body = extremum.children
    stated = is_counter(name, condition, body)
    if stated is not None or name not in WHOLE_LETTERS or name in context.scope.reals:
        return bool(stated)
    limits = limits_by_custom(name, condition)
    if limits == 1 or (limits and context.scope.stated.whole.get(Key(name))):
        return True
    if limits:
        context.record.counted.append(name)
    return bool(limits) and not context.continuous


def _discrete(context: Context, node: Node, names: Sequence[str], conditions: list[Node]) -> Term:
    """The operator over the first name, around that over the rest. Conditions go as far out as they can."""
    if not names:
        return context.term(node.children[1])
    name, *rest = names
    conditions = [each for condition in conditions for each in _one_by_one(condition)]
    inner = [each for each in conditions if any(symbol.text in rest for symbol in each.free)]
    own = [each for each in conditions if not any(each is other for other in inner)]
    ranges = [each for each in own if each.text == r"\in" and each.children[0] == Node("symbol", name)]
    tests = [each for each in own if not ranges or each is not ranges[0]]
    members = ranges[0].children[1] if ranges else None
    if members is not None and (ends := logic.integer_range(context, members)) is None:
        return _over_members(context, node, name, members, tests, (rest, inner))
    index = variable(name, INTEGER)
    inside = context.binding(index)
    remaining = [part for each in inside.terms(tests) for part in conjuncts(each)]
    low, high = ends if members is not None and ends else _ends(index, remaining)
    if high is None and rest:  # in 1 ≤ i < j ≤ n, i is at most n too
        following = variable(rest[0], INTEGER)
        links = [
            each
            for each in inner
            if each.text in ("<", r"\le") and all(symbol.text not in rest[1:] for symbol in each.free)
        ]
        chain = inside.binding(following).terms(links)
        if any(each.args == (index, following) for each in chain):
            high = _ends(following, [each for each in chain if index not in each.free])[1]
    if high is None and low is not None and _runs_on(node, tests):
        high = INFINITY
    low = context.opaque(rf"{name}_{{\min}}", INTEGER) if low is None else low
    high = context.opaque(rf"{name}_{{\max}}", INTEGER) if high is None else high
    result = _operator(node.text, index, low, high, all_of(remaining), _discrete(inside, node, rest, inner))
    if result.op in (Op.SUPREMUM, Op.INFIMUM) and high == INFINITY:
        _attains(context, node, [index], result.args[0](index) & equal(result.args[1](index), result))
    return result


def _runs_on(node: Node, tests: Sequence[Node]) -> bool:
    """Over n ≥ 1 there is no end. Over j > i there may be one that goes without saying."""
    endless = node.text in _ENDLESS and any(each.text == r"\ge" for each in tests)
    return endless or (node.text not in ("sum", "prod") and all(len(each.free) == 1 for each in tests))


def _one_by_one(condition: Node) -> list[Node]:
    """i, j ∈ S as i ∈ S and j ∈ S."""
    if condition.kind == "and":
        return [each for part in condition.children for each in _one_by_one(part)]
    for position, side in enumerate(condition.children[:2] if condition.kind == "relation" else ()):
        if side.kind == "list":
            others = list(condition.children)
            return [
                replace(condition, children=(*others[:position], each, *others[position + 1 :]))
                for each in side.children
            ]
    return [condition]


def _ends(index: Term, conditions: list[Term]) -> tuple[Term | None, Term | None]:
    """The first lower and upper bounds on the index, which are taken out of the conditions."""
    ends: dict[bool, Term] = {}
    for each in list(conditions):
        if each.op in (Op.LT, Op.LE, Op.GT, Op.GE):
            small, large = each.args if each.op in (Op.LT, Op.LE) else each.args[::-1]
            upper, end = (True, large) if small == index else (False, small)
            if (
                index in (small, large)
                and index not in end.free
                and upper not in ends
                and end.sort == INTEGER
            ):
                step = (-1 if upper else 1) * (each.op in (Op.LT, Op.GT))
                value = rational(end)
                ends[upper] = (
                    end
                    if not step
                    else number(value + step)
                    if value is not None
                    else end - ONE
                    if upper
                    else end + ONE
                )
                conditions.remove(each)
    return ends.get(False), ends.get(True)


def _operator(name: str, index: Term, low: Term, high: Term, condition: Term, body: Term) -> Term:
    op = _OVER_A_RANGE[name]
    if op in (Op.MAXIMUM, Op.MINIMUM) and (condition != TRUE or INFINITE in (low.sort, high.sort)):
        limits = [
            each for each in (low <= index, index <= high) if all(arg.sort != INFINITE for arg in each.args)
        ]
        extremum = Op.SUPREMUM if op is Op.MAXIMUM else Op.INFIMUM
        return build(extremum, bind(index, all_of([*limits, condition])), bind(index, body), spelling=name)
    if isinstance(body.sort, Array) and (op is not Op.SUM or high == INFINITY):
        raise Vague("cannot read a product or series of arrays")
    if condition != TRUE:
        neutral = (
            build(Op.ZERO, data=body.sort) if isinstance(body.sort, Array) else ZERO if op is Op.SUM else ONE
        )
        body = build(Op.IF, condition, body, neutral)
    if low.sort == INFINITE or (high.sort == INFINITE and (op is not Op.SUM or high != INFINITY)):
        raise Vague("cannot read an infinite product, or a sum from −∞")
    return (
        build(Op.SERIES, low, bind(index, body))
        if high == INFINITY
        else build(op, low, high, bind(index, body))
    )


def _over_members(
    context: Context,
    node: Node,
    name: str,
    members: Node,
    tests: list[Node],
    inner: tuple[list[str], list[Node]],
) -> Term:
    """Over a set of which nothing is known, by counting through its members."""
    if not members.source or members.kind in ("tuple", "universe"):
        raise Vague("cannot read a sum over a continuum")
    position = variable(name + " ", INTEGER)
    sort = INTEGER if is_counter(name, NOTHING, node.children[1]) else context.sort(Key(name))
    stand_in = variable(name, sort)
    inside = replace(context.binding(stand_in), members=context.members | {name})
    condition, body = all_of(inside.terms(tests)), _discrete(inside, node, *inner)
    braces = Atom("bracket", "( )", 0, 0, (members.source,))
    member = context.notation((braces,), sort, last=position)
    condition, body = (substitute(each, {stand_in: member}) for each in (condition, body))
    result = _operator(node.text, position, ONE, cardinality(context, members), condition, body)
    return result.with_args(*result.args[:-1], result.args[-1].spelled(name)).spelled("members")


def _continuous(context: Context, node: Node) -> Term:
    condition, body = node.children
    inside, variables = logic.enter(context, node)
    if not all(isinstance(each.sort, Array) or fits(each.sort, REAL) for each in variables):
        raise Vague("cannot read an extremum over such things")
    test, value = TRUE if condition is NOTHING else inside.term(condition), inside.scalar(body)
    if not any(each in value.free for each in variables) and context.scope.notes:
        raise Vague("cannot tell how the body depends on its variable")
    if condition is NOTHING and context.scope.notes:  # over some set that the prose may name
        test = all_of(uninterpreted(ADMISSIBLE, PROPOSITION, each) for each in variables)
    op = Op.SUPREMUM if node.text in ("max", "sup") else Op.INFIMUM
    result, parts = value, conjuncts(test)
    for position, each in reversed(list(enumerate(variables))):
        own = [part for part in parts if each in part.free or not position]
        parts = [part for part in parts if part not in own]
        result = build(op, bind(each, all_of(own)), bind(each, result), spelling=node.text)
    _attains(context, node, variables, test & equal(value, result))
    return result


def _attains(context: Context, node: Node, variables: Sequence[Term], attained: Term) -> None:
    """A lone claim about a maximum over infinitely many values says too that there is one."""
    if node.text in ("max", "min") and not (context.scope.notes or context.continuous):
        if context.bound:
            raise Unread(f"cannot tell whether this '{node.text}' is attained; write 'sup' or 'inf'")
        for each in reversed(variables):
            attained = exists(each, attained)
        context.record.attained.append(attained)


def function_of(context: Context, node: Node, counts: bool = False) -> Term:
    x = variable(node.bound[0], INTEGER if counts else REAL)
    if len(node.bound) > 1 or (context.scope.notes and is_bold(x.name)):
        raise Vague("cannot read a function of several variables")
    return bind(x, context.binding(x).term(node.children[0]))


def _scalar_function(context: Context, node: Node, counts: bool = False) -> Term:
    function = function_of(context, node, counts)
    if not fits(function.args[0].sort, REAL):
        raise Vague("cannot read the integral or limit of an array")
    return function


def _integral(context: Context, node: Node) -> Term:
    function, *ends = node.children
    if any(
        each.kind == "infty" for end in ends for each in end.walk() if end.kind not in ("infty", "negative")
    ):
        raise Vague("cannot read arithmetic on ∞")
    return build(Op.INTEGRAL, *context.terms(ends), _scalar_function(context, function))


def _integral_over(context: Context, node: Node) -> Term:
    function, region = node.children
    if region.kind == "universe" and region.text == "R" and not region.children:
        return build(Op.INTEGRAL, -INFINITY, INFINITY, _scalar_function(context, function))
    if region.kind == "tuple" and len(region.children) == 2:
        return build(Op.INTEGRAL, *context.terms(region.children), _scalar_function(context, function))
    if region is NOTHING:
        raise Vague("an integral has no limits")
    integrand = _scalar_function(context, function)
    if not any(each.text == function.bound[0] for each in function.children[0].free):
        raise Vague("cannot tell how the integrand depends on its variable")
    sign = Atom("sign", r"\int", 0, 0, sub=region.source)
    return context.notation((sign, Atom("sign", r"#(1) \, d#0", 0, 0)), REAL, "", integrand)


def _approaching(context: Context, function: Node, point: Node) -> tuple[Term, Term]:
    """A variable that goes to infinity is an integer if it is used as one, or is called n."""
    target, (name,) = context.term(point), function.bound
    counts = is_counter(name, NOTHING, function.children[0]) or context.facts.whole.get(
        Key(name), name == "n"
    )
    return _scalar_function(context, function, bool(counts) and target.sort == INFINITE), target


def _limit(context: Context, node: Node) -> Term:
    function, point = _approaching(context, *node.children)
    name = node.text.rstrip("+-")
    if name != "lim":
        return context.opaque(rf"\{name}_{{#0 \to #2{node.text[len(name) :]}}} #(1)", REAL, function, point)
    return build(Op.LIMIT, function, point, data=_SIDES[node.text[3:]] * (point.sort != INFINITE))


def _tends(context: Context, node: Node) -> Term:
    function, point = _approaching(context, *node.children[:2])
    side = _SIDES[node.text] * (point.sort != INFINITE)
    return build(Op.TENDS, function, point, context.term(node.children[2]), data=side)


def _near(context: Context, node: Node) -> Term:
    condition, point = node.children[0], context.term(node.children[1])
    counts = point.sort == INFINITE and bool(is_counter(condition.bound[0], NOTHING, condition.children[0]))
    return build(Op.NEAR, function_of(context, condition, counts), point, data=_SIDES[node.text])


def _evaluation(context: Context, node: Node) -> Term:
    """[F]ₐᵇ is F(b) − F(a), with a limit at an infinite end."""
    function = function_of(context, node.children[0])
    values = [
        build(Op.LIMIT, function, end) if end.sort == INFINITE else function(end)
        for end in context.terms(node.children[1:])
    ]
    return values[0] if len(values) == 1 else (values[1] - values[0]).spelled("brackets")


def _derivative(context: Context, node: Node) -> Term:
    operand, point = node.children[0], context.term(node.children[1])
    if not fits(point.sort, REAL) or point.op is not Op.VARIABLE:
        raise Vague(f"cannot read a derivative by '{node.text}'")
    x = variable(node.text)
    body = context.binding(x).scalar(operand)
    defined = any((each.name, x.name) in context.scope.dependences for each in body.free)
    if x not in body.free and body.free and not defined:
        raise Vague(f"cannot tell how the derivative's operand depends on '{node.text}'")
    return derivative(x, body, point, node.count)


RULES: dict[str, Rule] = {
    "large": _large,
    "function of": function_of,
    "integral": _integral,
    "integral over": _integral_over,
    "limit": _limit,
    "tends": _tends,
    "near": _near,
    "evaluation": _evaluation,
    "derivative": _derivative,
}
