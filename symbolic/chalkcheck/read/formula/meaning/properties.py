"""What the statements in words mean."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from chalkcheck.notions.defined.gradient import gradient
from chalkcheck.notions.defined.same_law import same_law
from chalkcheck.notions.defined.semidefinite import definite
from chalkcheck.notions.registry import WORDED
from chalkcheck.read.formula.conventions import FIRST_NATURAL, indices
from chalkcheck.read.formula.evidence.declarations import MONOTONE, OF_FUNCTIONS, items_of, subjects
from chalkcheck.read.formula.evidence.facts import bold_slot, slot
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import dots, logic, names, notions
from chalkcheck.read.formula.meaning.environment import Environment, Rules
from chalkcheck.read.formula.meaning.probability import generated
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Key, Node, Nodes
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    ONE,
    PROPOSITION,
    REAL,
    TRIVIAL,
    TRUE,
    ZERO,
    Array,
    Function,
    Op,
    Term,
    all_of,
    bind,
    build,
    equal,
    expectation,
    forall,
    fresh,
    implies,
    unequal,
    variable,
    whole,
)


def _integer(x: Term) -> Term:
    return TRUE if x.sort == INTEGER else whole(x)


def _orthogonal(x: Term) -> Term:
    square = build(Op.TRANSPOSE, x) * x
    if not isinstance(square.sort, Array):
        raise Unread("only a matrix can be orthogonal")
    return equal(square, build(Op.IDENTITY, data=square.sort))


def _bounded(x: Term) -> Term:
    if not x.random:
        raise Unread("cannot read 'bounded' of what is not random; give a bound, as in |a_n| \\le C")
    return build(Op.BOUNDED, x)


def _not_random(x: Term) -> Term:
    return build(Op.MEASURABLE, x, TRIVIAL) if x.random else TRUE


def _constant(x: Term) -> Term:
    if x.op is Op.APPLY and not x.random:
        raise Unread("'constant' may mean the same at every index or point; write that out, as in a_n = c")
    return _not_random(x)


_OF_EACH: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(
        ("sigma-algebra", "random", "event", "real", "vector", "matrix", "square"), lambda x: TRUE
    ),
    "not random": _not_random,
    "constant": _constant,
    "measurable": lambda x, algebra: build(Op.MEASURABLE, x, algebra),
    "adapted": lambda x, algebra: build(Op.MEASURABLE, x, algebra),
    "centred": lambda x: equal(expectation(x), logic.zero_like(x)),
    "mean": lambda x, mean: equal(expectation(x), mean),
    "variance": lambda x, value: equal(build(Op.VARIANCE, x, BASE_LAW, TRIVIAL), value),
    "bounded": _bounded,
    "at least": lambda x, bound: x >= bound,
    "at most": lambda x, bound: x <= bound,
    "above": lambda x, bound: x > bound,
    "below": lambda x, bound: x < bound,
    "square integrable": lambda x: all_of(build(Op.INTEGRABLE, each, BASE_LAW) for each in (x, x**2)),
    "integrable": lambda x: build(Op.INTEGRABLE, x, BASE_LAW),
    "natural": lambda x: all_of([_integer(x), x >= FIRST_NATURAL]),
    "integer": _integer,
    "even": lambda x: whole(x / 2),
    "odd": lambda x: whole((x + 1) / 2),
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: unequal(x, logic.zero_like(x)),
    "unit": lambda x: equal(build(Op.NORM, x, data="2"), ONE),
    "symmetric": lambda x: equal(build(Op.TRANSPOSE, x), x),
    "orthogonal": _orthogonal,
    "invertible": lambda x: build(Op.INVERTIBLE, x),
    "definite": lambda x: definite(x, strictly=True),
    "semidefinite": lambda x: definite(x, strictly=False),
    "converges": lambda x: build(Op.CONVERGES, x),
}
_ORDERS = (
    {"strictly increasing": Op.LT, "strictly decreasing": Op.GT}
    | dict.fromkeys(("increasing", "nondecreasing"), Op.LE)
    | dict.fromkeys(("decreasing", "nonincreasing"), Op.GE)
)


def _property(context: Environment, node: tree.Property) -> Term:
    name, subject, parameters = node.name, node.subject, node.parameters
    if name in WORDED:
        return notions.said_of(context, node)
    bare = (each for each in subjects(subject) if not each.arguments)
    if name in OF_FUNCTIONS or any(context.facts.functions.get(each.head) for each in bare):
        return _of_functions(context, name, items_of(subject), parameters)
    if name == "filtration" or name in MONOTONE:
        return _monotone_sequence(context, subject, _ORDERS.get(name, Op.COARSER))
    if name == "in":
        return logic.each(context, subject, lambda x: logic.member(context, x, parameters[0]))
    if name == "copy of":
        return _copies(dots.listed(context, items_of(subject)), context.term(parameters[0]))
    if name == "independent of":
        other = generated(dots.listed(context, items_of(parameters[0])))
        return build(Op.INDEPENDENT, generated(dots.listed(context, items_of(subject))), other)
    if name == "disjoint":
        return _pairwise(_family(context, subject), lambda a, b: ~(a & b))
    if name in ("independent", "identically distributed", "iid"):
        members = _family(context, subject)
        rules = {"independent": [_independent], "iid": [_independent, _alike]}
        return all_of(rule(members) for rule in rules.get(name, [_alike]))
    small = not any(is_capital(each.name) for each in subject.free)
    if name == "orthogonal" and isinstance(subject, tree.Listing) and small:
        pairs = combinations(context.terms(subject.items), 2)
        return all_of(equal(build(Op.INNER, *pair), ZERO) for pair in pairs)
    if name == "uncorrelated":
        return _pairwise(_family(context, subject), _uncorrelated)
    if name == "integrable under":
        law = variable(parameters[0].letter, LAW) if parameters[0].letter else context.term(parameters[0])
        return logic.each(context, subject, lambda x: build(Op.INTEGRABLE, x, law))
    if name not in _OF_EACH:
        raise Unread(f"cannot read '{name}' here")
    values = context.terms(each for parameter in parameters for each in items_of(parameter))
    if len(values) != len(parameters):
        raise Unread(f"'{name}' is followed by a list")
    return logic.each(context, subject, lambda x: _OF_EACH[name](x, *values))


def _family(context: Environment, subject: Node) -> list[Term] | dots.Run:
    """Several things, or a sequence. "The Xᵢ" are all those from X₁ on."""
    members = dots.listed(context, items_of(subject))
    match members:
        case [dots.Run() as run]:
            return run
        case [Term(Op.APPLY, (_, index)) as term] if index.op is Op.VARIABLE and index.sort == INTEGER:
            return dots.Run(index, term, ONE, build(Op.INFINITY))
    terms = [each for each in members if isinstance(each, Term)]
    if len(terms) < max(len(members), 2):
        raise Unread("cannot tell which random variables are meant; list them as X, Y or X_1, \\dots, X_n")
    return terms


def _independent(members: list[Term] | dots.Run) -> Term:
    if not isinstance(members, dots.Run):
        return build(Op.INDEPENDENT, *map(logic.algebra_of, members))
    past = build(Op.HISTORY, members.low, members.index - ONE, members.function)
    return logic.throughout(members, build(Op.INDEPENDENT, logic.algebra_of(members.body), past))


def _alike(members: list[Term] | dots.Run) -> Term:
    if not isinstance(members, dots.Run):
        return all_of(same_law(each, members[0]) for each in members[1:])
    return logic.throughout(members, same_law(members.body, members.function(members.low)))


def _copies(members: Sequence[Term | dots.Run], original: Term) -> Term:
    match members:
        case [dots.Run() as run]:
            return _independent(run) & logic.throughout(run, same_law(run.body, original))
    every = [original, *(each for each in members if isinstance(each, Term))]
    return _independent(every) & _alike(every)


def _uncorrelated(x: Term, y: Term) -> Term:
    return equal(build(Op.COVARIANCE, x, y, BASE_LAW, TRIVIAL), ZERO)


def _pairwise(members: list[Term] | dots.Run, relation: Callable[[Term, Term], Term]) -> Term:
    if not isinstance(members, dots.Run):
        return all_of(relation(a, b) for a, b in combinations(members, 2))
    i, j = members.index, fresh("j", [members.body, members.low, members.high], INTEGER)
    ordered = all_of([members.low <= i, i < j, logic.within(j, members.low, members.high)])
    return forall([i, j], implies(ordered, relation(members.body, members.function(j))))


def _monotone_sequence(context: Environment, subject: Node, order: Op) -> Term:
    """Of aₜ, and of f(xₜ)."""
    if not isinstance(subject, tree.Symbol) or len(subject.subscripts) > 1:
        raise Unread("cannot tell which sequence is meant")
    s, t = variable("s", INTEGER), variable("t", INTEGER)
    if subject.arguments:
        running = indices(term := context.term(subject))
        if len(running) != 1 or _is_bare_call(subject):
            raise Unread("cannot tell in which variable this is monotone")
        s, t = (fresh(letter, [bind(running[0], term)], INTEGER) for letter in "st")
        early, late = map(bind(running[0], term), (s, t))
    else:
        early, late = (names.apply(context, Key(subject.name, 1), [each]) for each in (s, t))
    earlier = s < t if order in (Op.LT, Op.GT) else s <= t
    return forall([s, t], implies(earlier, build(order, early, late)))


def _is_bare_call(symbol: tree.Symbol) -> bool:
    return len(symbol.arguments) <= 1 and all(x.letter for x in symbol.arguments)


def _of_functions(context: Environment, name: str, functions: Nodes, parameters: Nodes) -> Term:
    """Of f and g, or of each of f₁, …, fₙ."""
    if tree.DOTS not in functions:
        return all_of(_of_function(context, name, each, parameters) for each in functions)
    members = [each for each in functions if isinstance(each, tree.Symbol) and len(each.subscripts) == 1]
    if len(members) != len(functions) - 1 or len({each.key for each in members}) != 1:
        raise Unread(f"cannot tell which functions are {name}")
    places = (each.subscripts[0] if isinstance(each, tree.Symbol) else each for each in functions)
    match dots.listed(context, list(places)):
        case [dots.Run() as run] if run.body == run.index:
            member = replace(members[0], subscripts=(tree.Symbol(run.index.name),))
            return logic.throughout(run, _of_function(context.binding(run.index), name, member, parameters))
    raise Unread(f"cannot tell which functions are {name}")


def _of_function(context: Environment, name: str, subject: Node, parameters: Nodes) -> Term:
    """Each property by its definition, on the function's domain."""
    values = context.terms(parameters)
    order = subject.order if isinstance(subject, tree.Prime) else 0
    subject = subject.operand if isinstance(subject, tree.Prime) else subject.core
    if isinstance(subject, tree.Lambda):
        function, key = context.term(subject), Key("")
    elif isinstance(subject, tree.Symbol) and _is_bare_call(subject):
        key, subscripts = subject.key._replace(arguments=1), context.terms(subject.subscripts)
        usual = context.scope.usage.facts.shapes
        shape = context.facts.shapes.get(slot(key, 0)) or usual.get(
            bold_slot(key, 0), usual.get(slot(key, 0))
        )
        sort = context.sort(slot(key, 0), shape) if shape else REAL
        point = fresh("x", subscripts, sort)
        function = bind(point, names.apply(context, key, [*subscripts, point]))
    elif name in ("function", "mapping"):
        return TRUE
    else:
        raise Unread(f"cannot tell which function is {name}")
    if not isinstance(function.sort, Function):
        raise Unread(f"cannot tell which function is {name}")
    x, y = (fresh(letter, [function, *values], function.sort.argument) for letter in "xy")
    if order:
        function = bind(x, names.derivative(x, function(x), x, order))
    domain = context.facts.domains.get(slot(key, 0))

    def everywhere(points: list[Term], statement: Term, condition: Term = TRUE) -> Term:
        inside = []
        if isinstance(domain, tree.Tuple | tree.Universe):
            inside = [logic.member(context, each, domain) for each in points if each in (x, y)]
        return forall(points, implies(all_of([*inside, condition]), statement))

    if name in ("continuous at", "differentiable at"):
        return build(Op(name.split()[0]), function, values[0])
    if name in ("function", "mapping", "real", "not random"):
        return TRUE
    if name in ("positive", "negative", "nonnegative", "nonpositive", "nonzero"):
        return everywhere([x], _OF_EACH[name](function(x)))
    if name in _ORDERS:
        return everywhere(
            [x, y], build(_ORDERS[name], function(x), function(y)), x < y if "strictly" in name else x <= y
        )
    distance = build(Op.NORM, x - y, data="2") if isinstance(x.sort, Array) else abs(x - y)

    def tangent(order: Op) -> Term:
        """Wherever notes write ∇f(x), the property compares f with that plane, or with a paraboloid on it."""
        is_wanted = context.scope.notes or tree.every(tree.Gradient, context.statements) or name == "smooth"
        if not (isinstance(x.sort, Array) and is_wanted and key.name):
            return TRUE
        plane = function(x) + build(Op.INNER, gradient(function(x).args[0], x), y - x)
        curved = plane + values[0] / 2 * build(Op.NORM, y - x, data="2") ** 2 if values else plane
        return everywhere([x, y], build(order, function(y), curved))

    if name in ("convex", "concave", "strongly convex"):
        weight = fresh(r"\theta", [function, *values])
        chord = weight * function(x) + (1 - weight) * function(y)
        chord = chord - values[0] / 2 * weight * (1 - weight) * distance**2 if values else chord
        between = function(weight * x + (1 - weight) * y)
        bound = between >= chord if name == "concave" else between <= chord
        chords = everywhere([x, y, weight], bound, logic.within(weight, ZERO, ONE))
        return all_of([chords, tangent(Op.LE if name == "concave" else Op.GE)])
    if name == "lipschitz":
        bounds = [everywhere([x, y], abs(function(x) - function(y)) <= values[0] * distance)]
        if context.scope.notes and isinstance(x.sort, Array) and key.name:  # wherever they write ∇f(x)
            bounds.append(
                everywhere([x], build(Op.NORM, gradient(function(x).args[0], x), data="2") <= values[0])
            )
        return all_of(bounds)
    if name == "smooth" or (isinstance(x.sort, Array) and name in OF_FUNCTIONS):
        words = r"#1 \text{ is } #2\text{-smooth}" if values else rf"#1 \text{{ is {name}}}"
        said = context.opaque(words, PROPOSITION, function(x).args[0] if key.name else function, *values)
        return all_of([said, tangent(Op.LE) if values else TRUE])
    if name not in OF_FUNCTIONS:
        raise Unread(f"cannot read '{name}' of a function")
    derivatives = [function, *(bind(x, names.derivative(x, function(x), x, n)) for n in (1, 2))]
    times = 0 if name == "continuous" else 1 + name.startswith("twice")
    facts = [build(Op.DIFFERENTIABLE, each, x) for each in derivatives[:times]]
    facts += [build(Op.CONTINUOUS, derivatives[times], x)] * ("continuous" in name)
    return all_of(everywhere([x], fact) for fact in facts)


def _maps(context: Environment, node: tree.Maps) -> Term:
    """f : A → B says where the values lie."""
    subject, values, domains = node.subject, node.values, node.domains
    facts = []
    for symbol in subjects(subject):
        key, subscripts = symbol.key._replace(arguments=len(domains)), context.terms(symbol.children)
        points = [fresh("x" + "'" * i, subscripts, context.sort(slot(key, i))) for i in range(len(domains))]
        value = names.apply(context, key, [*subscripts, *points])
        conclusion = TRUE if isinstance(values, tree.Symbol) else logic.member(context, value, values)
        if conclusion != TRUE:
            inside = all_of(logic.member(context, *pair) for pair in zip(points, domains, strict=True))
            facts.append(forall(points, implies(inside, conclusion)))
    return all_of(facts)


RULES: Rules = {tree.Property: _property, tree.Maps: _maps}
