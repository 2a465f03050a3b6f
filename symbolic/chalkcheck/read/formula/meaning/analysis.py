"""Sums, extrema, integrals, limits and derivatives."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from chalkcheck.notions.defined.gradient import PARTIAL
from chalkcheck.notions.defined.minimiser import extreme_point
from chalkcheck.read.formula.conventions import WHOLE_LETTERS
from chalkcheck.read.formula.evidence.counting import is_counter, limits_by_custom
from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import logic, unstated
from chalkcheck.read.formula.meaning.arithmetic import cardinality
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.meaning.names import derivative
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Key, Node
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
    Function,
    Op,
    Term,
    all_of,
    bind,
    build,
    conjuncts,
    equal,
    fits,
    number,
    rational,
    substitute,
    summation,
    variable,
)
from chalkcheck.terms.opaque import ADMISSIBLE, DENSE, obscure, uninterpreted

_OVER_A_RANGE = {
    "sum": Op.SUM,
    "prod": Op.PRODUCT,
    "max": Op.MAXIMUM,
    "sup": Op.MAXIMUM,
    "min": Op.MINIMUM,
    "inf": Op.MINIMUM,
}
_ENDLESS = ("sum", "sup", "inf")  # over n ≥ 1, these run on for ever
_VALUES = ("x", "y", "z")
_SIDES = {"": 0, "+": 1, "-": -1}


def _large(context: Environment, node: tree.Large) -> Term:
    if node.name in ("union", "intersection"):
        if context.shapes.get(id(node)) is not Shape.EVENT:
            raise Vague("cannot read a union of sets that are not events")
        return logic.quantified(context, node)
    if node.name in ("argmin", "argmax") and len(node.bound) == 1:
        inside, (x,) = logic.enter(context, node)
        if x in (value := inside.scalar(node.body)).free:
            return extreme_point(node.name[3:], bind(x, logic.admissible(inside, node, x)), bind(x, value))
    if node.name not in _OVER_A_RANGE:
        raise Vague(f"the meaning of '{node.name}' is not known")
    node = unstated.with_its_ranges(context, node)
    if node.name in ("sum", "prod") or all(_counts(context, name, node) for name in node.bound):
        return _discrete(context, node, node.bound, _one_by_one(node.condition))
    return _continuous(context, node)


def _counts(context: Environment, name: str, extremum: tree.Large) -> bool:
    """The n of sup over n ≥ 1 is an integer. Between two limits it may be either."""
    stated = is_counter(name, extremum.condition, extremum.body)
    is_counted = any(map(context.is_counted, unstated.ranges_of(name, extremum)))
    if context.scope.notes and (is_counted or unstated.is_summed_over(context, extremum)):
        return True
    if stated is not None or name not in WHOLE_LETTERS or name in context.scope.reals:
        return bool(stated)
    limits = limits_by_custom(name, extremum.condition)
    if limits == 1 or (limits and context.scope.stated.whole.get(Key(name))):
        return True
    if limits:
        context.record.presumed.append(rf"{name} \in \mathbb{{Z}}")
    return bool(limits) and not context.literal


def _discrete(context: Environment, node: tree.Large, names: Sequence[str], conditions: list[Node]) -> Term:
    """The operator over the first name, around that over the rest. Conditions go as far out as they can."""
    if not names:
        return context.term(node.body)
    name, *rest = names
    inner = [each for each in conditions if _mentions(each, rest)]
    tests = [each for each in conditions if each not in inner]
    ranges = [each for each in _signed(tests, r"\in") if each.left.letter == name]
    ends = None
    if ranges:
        tests.remove(ranges[0])
        if (ends := logic.integer_range(context, ranges[0].right)) is None:
            return _over_members(context, node, [name, *rest], ranges[0].right, tests, inner)
    index = variable(name, INTEGER)
    inside = context.binding(index)
    remaining = [part for each in inside.terms(tests) for part in conjuncts(each)]
    is_a_value = context.scope.notes and name in _VALUES and node.name == "sum"  # its steps may not be whole
    low, high = ends or ((None, None) if is_a_value else _ends(index, remaining))
    if high is None and rest:  # in 1 ≤ i < j ≤ n, i is at most n too
        following = variable(rest[0], INTEGER)
        links = [each for each in _signed(inner, "<", r"\le") if not _mentions(each, rest[1:])]
        chain = inside.binding(following).terms(links)
        if any(each.args == (index, following) for each in chain):
            high = _ends(following, [each for each in chain if index not in each.free])[1]
    if high is None and low is not None and _runs_on(node.name, tests):
        high = INFINITY
    low = context.opaque(rf"{name}_{{\min}}", INTEGER) if low is None else low
    high = context.opaque(rf"{name}_{{\max}}", INTEGER) if high is None else high
    result = _operator(node.name, index, low, high, all_of(remaining), _discrete(inside, node, rest, inner))
    if result.op in (Op.SUPREMUM, Op.INFIMUM) and high == INFINITY:
        _attains(context, node, [index], result.args[0](index) & equal(result.args[1](index), result))
    return result


def _mentions(node: Node, names: Sequence[str]) -> bool:
    return any(each.name in names for each in node.free)


def _signed(conditions: Sequence[Node], *signs: str) -> list[tree.Relation]:
    return [each for each in conditions if isinstance(each, tree.Relation) and each.sign in signs]


def _runs_on(name: str, tests: Sequence[Node]) -> bool:
    """Over n ≥ 1 there is no end. Over j > i there may be one that goes without saying."""
    endless = name in _ENDLESS and bool(_signed(tests, r"\ge"))
    return endless or (name not in ("sum", "prod") and all(len(each.free) == 1 for each in tests))


def _one_by_one(condition: Node | None) -> list[Node]:
    """i, j ∈ S as i ∈ S and j ∈ S."""
    match condition:
        case tree.Junction(parts, "and"):
            return [each for part in parts for each in _one_by_one(part)]
        case tree.Relation(left, right):
            pairs = product(tree.listed(left), tree.listed(right))
            return [replace(condition, left=a, right=b) for a, b in pairs]
    return [condition] if condition else []


def _ends(index: Term, conditions: list[Term]) -> tuple[Term | None, Term | None]:
    """The first lower and upper bounds on the index, which are taken out of the conditions."""
    ends: dict[bool, Term] = {}
    for each in list(conditions):
        if each.op in (Op.LT, Op.LE, Op.GT, Op.GE):
            small, large = each.args if each.op in (Op.LT, Op.LE) else each.args[::-1]
            upper, end = (True, large) if small == index else (False, small)
            bounds = index in (small, large) and index not in end.free and end.sort == INTEGER
            if bounds and upper not in ends:
                step = (-1 if upper else 1) * (each.op in (Op.LT, Op.GT))
                value = rational(end)
                moved = number(value + step) if value is not None else end - ONE if upper else end + ONE
                ends[upper] = moved if step else end
                conditions.remove(each)
    return ends.get(False), ends.get(True)


def _operator(name: str, index: Term, low: Term, high: Term, condition: Term, body: Term) -> Term:
    op = _OVER_A_RANGE[name]
    if op in (Op.MAXIMUM, Op.MINIMUM) and (condition != TRUE or INFINITE in (low.sort, high.sort)):
        limits = [each for each, end in ((low <= index, low), (index <= high, high)) if end.sort != INFINITE]
        extremum = Op.SUPREMUM if op is Op.MAXIMUM else Op.INFIMUM
        return build(extremum, bind(index, all_of([*limits, condition])), bind(index, body), spelling=name)
    if isinstance(body.sort, Array) and (op is not Op.SUM or high == INFINITY):
        raise Vague("cannot read a product or series of arrays")
    if condition != TRUE:
        body = build(Op.IF, condition, body, logic.zero_like(body) if op is Op.SUM else ONE)
    if op is Op.SUM and low == -INFINITY and high != low:
        first = ONE if high == INFINITY else -high
        downward = summation(index, first, INFINITY, substitute(body, {index: -index}))
        return summation(index, ZERO, high, body) + downward if high == INFINITY else downward
    if low.sort == INFINITE or (high.sort == INFINITE and (op is not Op.SUM or high != INFINITY)):
        raise Vague("cannot read an infinite product")
    return summation(index, low, high, body) if op is Op.SUM else build(op, low, high, bind(index, body))


def _over_members(
    context: Environment,
    node: tree.Large,
    names: list[str],
    members: Node,
    tests: list[Node],
    inner: list[Node],
) -> Term:
    """Over a set of which nothing is known, by counting through its members."""
    name, *rest = names
    if not members.source or isinstance(members, tree.Tuple | tree.Universe):
        raise Vague("cannot read a sum over a continuum")
    inside, stand_in, position, member = logic.member_of(context, members, name, node.body)
    condition, body = all_of(inside.terms(tests)), _discrete(inside, node, rest, inner)
    condition, body = (substitute(each, {stand_in: member}) for each in (condition, body))
    result = _operator(node.name, position, ONE, cardinality(context, members), condition, body)
    return result.with_args(*result.args[:-1], result.args[-1].spelled(name)).spelled("members")


def _continuous(context: Environment, node: tree.Large) -> Term:
    condition, body = node.condition, node.body
    inside, variables = logic.enter(context, node)
    if not all(isinstance(each.sort, Array) or fits(each.sort, REAL) for each in variables):
        raise Vague("cannot read an extremum over such things")
    test, value = TRUE if condition is None else inside.term(condition), inside.scalar(body)
    if not any(each in value.free for each in variables) and context.scope.notes:
        raise Vague("cannot tell how the body depends on its variable")
    if condition is None and context.scope.notes:  # over some set that the prose may name
        test = all_of(uninterpreted(ADMISSIBLE, PROPOSITION, each) for each in variables)
    op = Op.SUPREMUM if node.name in ("max", "sup") else Op.INFIMUM
    averaged = (x for each in tree.every(tree.Moment, context.statements) for x in each.every(tree.Large))
    is_chancy = any(each.random for each in value.free) and any(x.condition == condition for x in averaged)
    if is_chancy and (context.scope.notes or node.name in ("sup", "inf")) and len(variables) == 1:
        return _separable(context, node, op, bind(variables[0], test), bind(variables[0], value))
    result, parts = value, conjuncts(test)
    for position, each in reversed(list(enumerate(variables))):
        own = [part for part in parts if each in part.free or not position]
        parts = [part for part in parts if part not in own]
        result = build(op, bind(each, all_of(own)), bind(each, result), spelling=node.name)
    _attains(context, node, variables, test & equal(value, result))
    return result


def _separable(context: Environment, node: tree.Large, op: Op, test: Term, value: Term) -> Term:
    """A random supremum is measurable if countably many points give it, so it is taken over those."""
    assert isinstance(test.sort, Function)
    k = variable(node.bound[0] + " ", INTEGER)
    point = uninterpreted(DENSE, test.sort.argument, k)
    return build(
        op, *(bind(k, each(point)).spelled(node.bound[0]) for each in (test, value)), spelling=node.name
    )


def _attains(context: Environment, node: tree.Large, variables: Sequence[Term], attained: Term) -> None:
    """A lone claim about a maximum over infinitely many values says too that there is one."""
    if node.name in ("max", "min") and not (context.scope.notes or context.literal):
        if context.bound:
            raise Unread(f"cannot tell whether this '{node.name}' is attained; write 'sup' or 'inf'")
        context.record.attained.append(logic.for_some(variables, attained))


def function_of(context: Environment, node: tree.Lambda, counts: bool = False) -> Term:
    x = variable(node.bound[0], INTEGER if counts else REAL)
    if len(node.bound) > 1 or (context.scope.notes and is_bold(x.name)):
        raise Vague("cannot read a function of several variables")
    return bind(x, context.binding(x).term(node.body))


def scalar_function(context: Environment, node: tree.Lambda, counts: bool = False) -> Term:
    function = function_of(context, node, counts)
    if not fits(function.args[0].sort, REAL):
        raise Vague("cannot read the integral or limit of an array")
    return function


def _approaching(context: Environment, node: tree.Approach) -> tuple[Term, Term, int]:
    """A variable that goes to infinity is an integer if it is used as one, or is called n."""
    point, (name,) = context.term(node.point), node.function.bound
    counts = is_counter(name, None, node.function.body) or context.facts.whole.get(Key(name), name == "n")
    function = scalar_function(context, node.function, counts and point.sort == INFINITE)
    return function, point, _SIDES[node.side] * (point.sort != INFINITE)


def _limit(context: Environment, node: tree.Limit) -> Term:
    function, point, side = _approaching(context, node)
    if node.name != "lim":
        return context.opaque(rf"\{node.name}_{{#0 \to #2{node.side}}} #(1)", REAL, function, point)
    return build(Op.LIMIT, function, point, data=side)


def _tends(context: Environment, node: tree.Tends) -> Term:
    function, point, side = _approaching(context, node)
    return build(Op.TENDS, function, point, context.term(node.value), data=side)


def _near(context: Environment, node: tree.Near) -> Term:
    condition, point = node.function, context.term(node.point)
    counts = point.sort == INFINITE and bool(is_counter(condition.bound[0], None, condition.body))
    return build(Op.NEAR, function_of(context, condition, counts), point, data=_SIDES[node.side])


def _evaluation(context: Environment, node: tree.Evaluation) -> Term:
    """[F]ₐᵇ is F(b) − F(a), with a limit at an infinite end."""
    ends = context.terms(node.ends)
    if isinstance(ends[0].sort, Array) and len(node.function.bound) == 1:
        x = variable(node.function.bound[0], ends[0].sort)
        function = bind(x, context.binding(x).term(node.function.body))
    else:
        function = function_of(context, node.function)
    values = [build(Op.LIMIT, function, end) if end.sort == INFINITE else function(end) for end in ends]
    return values[0] if len(values) == 1 else (values[1] - values[0]).spelled("brackets")


def _derivative(context: Environment, node: tree.Derivative) -> Term:
    x, point = variable(node.variable.name), context.term(node.variable)
    if point.op in (Op.ENTRY, Op.APPLY):
        return _by_an_entry(context, context.scalar(node.operand), point)
    if isinstance(point.sort, Array) and node.order == 1 and context.scope.notes:
        slope = context.term(tree.Gradient(tree.Brackets(node.operand), node.variable, 1, source=node.source))
        return build(Op.TRANSPOSE, slope) if context.shapes.get(id(node)) is Shape.ROW else slope
    if not fits(point.sort, REAL) or point.op is not Op.VARIABLE:
        raise Vague(f"cannot read a derivative by '{x.name}'")
    body = context.binding(x).scalar(node.operand)
    if any(x.name.startswith(f"{each.name}_") for each in body.free):
        raise Vague(f"cannot tell whether '{x.name}' is an entry")
    defined = any((each.name, x.name) in context.scope.dependences for each in body.free)
    if x not in body.free and body.free and not defined:
        raise Vague(f"cannot tell how the derivative's operand depends on '{x.name}'")
    return derivative(x, body, point, node.order)


def _by_an_entry(context: Environment, body: Term, entry: Term) -> Term:
    whole, *indices = entry.args
    namesakes = {each for each in body.free if each.data == whole.data}
    if any((each.name, whole.data) in context.scope.dependences for each in body.free):
        namesakes.add(whole)
    is_plain = whole.op is Op.VARIABLE and not entry.random and entry.sort == REAL and not obscure(body)
    if not is_plain or [each.sort for each in indices] != [INTEGER] or namesakes != {whole}:
        raise Vague("cannot tell how the derivative's operand depends on that entry")
    return PARTIAL(bind(whole, body), whole, *indices)


RULES: Rules = {
    tree.Large: _large,
    tree.Lambda: function_of,
    tree.Limit: _limit,
    tree.Tends: _tends,
    tree.Near: _near,
    tree.Evaluation: _evaluation,
    tree.Derivative: _derivative,
}
