"""From the tree to the symbols of notions. What each means is said in its own file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import TypeVar

from chalkcheck.notions.defined import laws
from chalkcheck.notions.defined.density import conditional
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.gradient import gradient, hessian
from chalkcheck.notions.defined.matrices import matrix
from chalkcheck.notions.defined.proportion import PROPORTIONAL
from chalkcheck.notions.notion import Kind, Notion, expect
from chalkcheck.notions.registry import WORDED, notion_of, spelled
from chalkcheck.read.formula.evidence.declarations import is_distribution, items_of
from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import dots, information, logic, orders
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.tree import DOTS, Node
from chalkcheck.read.formula.tex.atoms import CURLY, written
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    bind,
    build,
    fits,
    fresh,
    variable,
)
from chalkcheck.terms.opaque import spine

Sort = TypeVar("Sort", bound=Node)

_INITIALS = {("B", "n"): laws.binomial, ("P", r"\lambda"): laws.poisson, ("E", r"\lambda"): laws.exponential}


def _or_vague(rule: Callable[[Environment, Sort], Term]) -> Callable[[Environment, Sort], Term]:
    """What does not fit a notion may be some other notation."""

    @wraps(rule)
    def lenient(context: Environment, node: Sort) -> Term:
        try:
            return rule(context, node)
        except SortError as error:
            raise Vague(str(error)) from None

    return lenient


def _argument(context: Environment, kind: Kind, node: Node) -> Term:
    if kind is Kind.VARIABLES:
        parts = dots.listed(context, tree.listed(node))
        are_random = (
            (isinstance(x, Term) and x.sort == SIGMA_ALGEBRA)
            or (x.body if isinstance(x, dots.Run) else x).random
            for x in parts
        )
        expect(all(are_random), "cannot list its variables")
        return build(Op.GENERATED, *(x.under(Op.HISTORY) if isinstance(x, dots.Run) else x for x in parts))
    return _law(context, node) if isinstance(node, tree.Distribution) else context.term(node)


def _call(context: Environment, node: tree.Call) -> Term:
    if (total := information.as_a_total(context, node)) is not None:
        return context.term(total)
    return node.notion(*map(_argument, [context] * len(node.items), node.notion.takes, node.items))


def _conditional(context: Environment, node: tree.Conditional) -> Term:
    """The letter may be bound, as it is in a maximum over all policies π."""
    parameters, of, given = map(context.terms, (node.parameters, node.items, node.given))
    expect(node.name not in context.bound and context.expected(node) == REAL)
    density = conditional(node.name, parameters, of, given)
    expect(context.scope.notes or notion_of(spine(density)[0]))
    return density


def _by_its_initial(node: Node) -> Notion | None:
    """B(n, p), P(λ) or E(λ). With other parameters, B may be a beta law and P any law."""
    if isinstance(node, tree.Distribution | tree.Symbol) and node.children:
        return _INITIALS.get((bare_letter(node.name), node.children[0].letter))
    return None


def _law(context: Environment, node: Node) -> Term:
    """N(0, 1), Unif[a, b] or Unif{1, …, n}."""
    named = spelled(node.name) if isinstance(node, tree.Distribution | tree.Symbol) else []
    law = next((each for each in named if each in laws.LAWS), None) or _by_its_initial(node)
    if law is None:
        raise SortError("the law is not known")
    items = node.children
    if len(items) == 1 and isinstance(items[0], tree.Tuple | tree.Set):
        items, is_a_set = items[0].items, isinstance(items[0], tree.Set)
    else:
        is_a_set = bool(node.source) and node.source[-1].is_bracket(CURLY)
    if law is laws.uniform and is_a_set:
        if DOTS not in items and context.terms(items) in ([-ONE, ONE], [ONE, -ONE]):
            return laws.rademacher()
        low, high = logic.integer_range(context, tree.Set(items)) or (None, None)
        if low is None or high is None:
            raise SortError("the set is no range of integers")
        return laws.discrete_uniform(low, high)
    parameters = context.terms(items)
    expect(
        len(parameters) == len(law.takes) and all(fits(each.sort, REAL) for each in parameters),
        "the law has other parameters",
    )
    typed = ", ".join(written(each.source) for each in items)
    expect((Sense.OTHER_LAW, typed) not in context.scope.usage.habits.senses, "the law may be another")
    return law(*parameters)


def _relation(context: Environment, node: tree.Relation) -> Term:
    if node.sign == r"\propto" and node.subscript and len(by := node.subscript.free) == 1:
        with suppress(SortError, Vague):
            return PROPORTIONAL(context.scalar(node.left), context.scalar(node.right), context.term(by[0]))
    if node.subscript or node.sign != r"\sim" or not is_distribution(node.right):
        rate = None if node.subscript else orders.rate(context, node)
        return logic.relation(context, node) if rate is None else rate

    def follows(x: Term) -> Term:
        with suppress(SortError, Vague):
            expect(fits(x.sort, REAL))
            return FOLLOWS(x, _law(context, node.right))
        return context.notation(node.right.source, PROPOSITION, r"#1 \sim ", x)

    return logic.each(context, node.left, follows)


def said_of(context: Environment, node: tree.Property) -> Term:
    """A property in words that a notion defines."""
    notion, say = WORDED[node.name]
    kind = notion.takes[0] if notion.takes else None

    def sequence(symbol: Node, kind: Kind | None) -> Term:
        symbol = (symbol.operand if isinstance(symbol, tree.Family) else symbol).core
        if not isinstance(symbol, tree.Symbol) or symbol.arguments:
            raise Unread(f"cannot tell what is said to be a {notion.name}")
        index = variable("i " if kind is Kind.ENTRIES else "t ", INTEGER)
        indices = symbol.subscripts if kind is Kind.ENTRIES else symbol.subscripts[:-1]
        entry = tree.Symbol(symbol.name, (*indices, tree.Symbol(index.name)))
        return bind(index, context.binding(index).term(entry))

    def values(parameter: Node) -> Sequence[Term]:
        if kind is Kind.PROCESS:
            return [sequence(parameter, kind)]
        if kind is Kind.ENTRIES:
            return [each for each in logic.integer_range(context, parameter) or () if each is not None]
        return context.terms(
            tree.members(parameter.operand.core if isinstance(parameter, tree.Family) else parameter)
        )

    if notion is FOLLOWS and "uniform" in node.name:
        match logic.integer_range(context, node.parameters[0]):
            case Term() as low, high if high.sort == INTEGER:
                return logic.each(
                    context, node.subject, lambda x: FOLLOWS(x, laws.discrete_uniform(low, high))
                )
    given = [value for parameter in node.parameters for value in values(parameter)]
    if kind is Kind.PROCESS and DOTS in items_of(node.subject):
        match dots.listed(context, items_of(node.subject)):
            case [dots.Run() as run]:  # With no filtration, X₀, X₁, … has its own.
                past = bind(run.index, build(Op.HISTORY, run.low, run.index, run.function))
                return say(run.function, *(given or [past]))
    if kind in (Kind.PROCESS, Kind.ENTRIES):
        return all_of(say(sequence(each, kind), *given) for each in items_of(node.subject))
    return logic.each(context, node.subject, lambda x: say(x, *given))


def _grid(context: Environment, node: tree.Grid) -> Term:
    entries = context.terms(node.items)
    return matrix([entries[at : at + node.width] for at in range(0, len(entries), node.width)])


def _tuple(context: Environment, node: tree.Tuple) -> Term:
    """(a, b, c) is a vector where one is wanted."""
    shape = context.shapes.get(id(node))
    expect(shape in (Shape.VECTOR, Shape.ROW) and DOTS not in node.items, "cannot read a list as a number")
    entries = list(map(context.scalar, node.items))
    return matrix([entries] if shape is Shape.ROW else [[each] for each in entries])


def _called(context: Environment, call: tree.Symbol) -> tuple[Term, list[Term]]:
    """The function, with its subscripts, and the points that it is given."""
    function, points = context.scalar(call), list[Term]()
    for _ in call.arguments:
        expect(function.op is Op.APPLY, "cannot tell what the gradient is taken of")
        function, points = function.args[0], [function.args[1], *points]
    return function, points


def _gradient(context: Environment, node: tree.Gradient) -> Term:
    """∇f(a) is taken by the one argument of f. But ∇ₓ f(Ax) may mean the gradient of the composition."""
    operator, operand, by = hessian if node.order == 2 else gradient, node.operand, node.variable
    if isinstance(operand, tree.Symbol) and operand.arguments:
        function, points = _called(context, operand)
        if (at := node.position) is not None and len(points) == 1:
            return operator(function, points[0])
        if at is not None:
            x = fresh("x", [function, *points], points[at].sort if points[at].sort != INTEGER else REAL)
            return operator(bind(x, function(*points[:at], x, *points[at + 1 :])), points[at])
        if by is None:  # Whichever argument is meant, it depends on nothing but these.
            holes = ", ".join(f"#{n + 2}" for n in range(len(points)))
            template = rf"\nabla{'^2' * (node.order == 2)} #1({holes})"
            return context.opaque(template, context.expected(node), function, *points)
        expect(
            len(points) > 1 or any(by in each.free for each in operand.subscripts),
            "cannot tell what the gradient is taken of",
        )
    if by is None:
        raise Vague("cannot tell by which variable the gradient is taken")
    point = context.term(by)
    x = variable(by.name, point.sort if isinstance(point.sort, Array) else REAL)
    body = context.binding(x).scalar(operand)
    functions = [each.name for each in body.free if isinstance(each.sort, Function)]
    shows_all = functions and all(map(context.scope.is_a_function, functions))
    expect(
        x in body.free or not body.free or (shows_all and not context.scope.notes),
        f"cannot tell how the gradient's operand depends on '{x.name}'",
    )
    return operator(bind(x, body), point)


RULES: Rules = {
    tree.Relation: _relation,
    tree.Call: _or_vague(_call),
    tree.Conditional: _or_vague(_conditional),
    tree.Grid: _or_vague(_grid),
    tree.Tuple: _or_vague(_tuple),
    tree.Gradient: _or_vague(_gradient),
}
