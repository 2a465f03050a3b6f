"""What an operator leaves unsaid, and the rest of its statement says: a range, a variable, or weights."""

from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.read.formula.meaning.environment import Environment
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import Atoms
from chalkcheck.read.formula.tex.fonts import bare_letter

_WHOLE_LINE = (tree.Negative(tree.INFINITY), tree.INFINITY)


def ranges_of(name: str, node: tree.Large) -> list[Node]:
    """The sets in which the operator says that this letter lies."""
    said = (each for each in tree.conjuncts(node.condition) if isinstance(each, tree.Relation))
    return [each.right for each in said if each.sign == r"\in" and name in _names(each.left)]


def with_its_ranges(context: Environment, node: tree.Large) -> tree.Large:
    """Beside a sum over s ∈ S or from i = 1 to n, a sum over a bare s or i runs over the same.

    So does one over those i for which Δᵢ > 0, or i ≤ n, or i < j.
    """
    tests = list(tree.conjuncts(node.condition))
    if not context.scope.notes or context.literal or len(tests) > len(node.bound) > 1:  # 1 ≤ i < j ≤ n
        return node
    larges, found = tree.every(tree.Large, context.statements), []
    for name in node.bound:
        limits = [
            x for x in tests if any(side.letter == name for side in x.children) and not _orders(x, node)
        ]
        among = (name,) if any(ranges_of(name, each) for each in larges) else node.bound * bool(tests)
        match list({members for each in larges for x in among for members in ranges_of(x, each)}):
            case [members] if (text := _plain_range(members)) and all(_ends(x, members) for x in limits):
                context.record.presumed.append(rf"{name} \text{{ runs over }} {text}")
                found.append(tree.Relation(tree.Symbol(name), members, r"\in"))
                tests = [each for each in tests if each not in limits]
    return replace(node, condition=tree.Junction((*found, *tests))) if found else node


def _orders(test: Node, node: tree.Large) -> bool:
    """i < j and j ≠ i give no range."""
    sides = [each.letter for each in test.children]
    is_unequal = isinstance(test, tree.Relation) and test.sign == r"\ne"
    return all(each in node.bound for each in sides) or (is_unequal and all(sides))


def _ends(test: Node, members: Node) -> bool:
    """Is it the i ≤ n of the range 1, …, n?"""
    match test, members:
        case tree.Relation(_, end, r"\le"), tree.Range(_, last):
            return end == last
    return False


def is_summed_over(context: Environment, node: tree.Large) -> bool:
    """Beside a sum over a bare a, a maximum over a bare a has the same values."""
    sums = (each for each in tree.every(tree.Large, context.statements) if each.name == "sum")
    return node.condition is None and any(x.bound == node.bound and x.condition is None for x in sums)


def over_the_points(context: Environment, norm: tree.Norm) -> Node | None:
    """Beside a sum or a maximum of V(s) over s, ‖V‖∞ is the maximum of the |V(s)|, and ‖V‖₁ their sum."""
    name = {"inf": "max", "1": "sum"}.get(norm.which) if isinstance(norm.which, str) else None
    for whole in (each for each in tree.every(tree.Large, context.statements) if len(each.bound) == 1):
        point = (tree.Symbol(whole.bound[0]),)
        called = {each.key._replace(arguments=0) for each in whole.body.free if each.arguments == point}
        if name and context.scope.notes and (value := _at_a_point(norm.operand, point)):
            if {each.key for each in _terms(norm.operand)} <= called:
                return tree.Large(whole.bound, name, whole.condition, tree.Absolute(value))
    return None


def _terms(node: Node) -> list[tree.Symbol]:
    return [node] if isinstance(node, tree.Symbol) else [x for each in node.children for x in _terms(each)]


def _at_a_point(node: Node, point: tree.Nodes) -> Node | None:
    """A sum or a difference of functions, at that point."""
    match node:
        case tree.Symbol(name, subscripts, ()):
            return tree.Symbol(name, subscripts, point)
        case tree.Negative(operand) if value := _at_a_point(operand, point):
            return tree.Negative(value)
        case tree.Sum(items) if all(values := [_at_a_point(each, point) for each in items]):
            return tree.Sum(tuple(filter(None, values)))
    return None


def _names(node: Node) -> set[str]:
    return {each.name for each in node.free}


def _plain_range(members: Node) -> str:
    match members:
        case tree.Range(tree.Number("1"), tree.Symbol(last, (), ())):
            return rf"1, \dots, {last}"
        case tree.Symbol(name, (), ()):
            return name
    return ""


def varying(context: Environment, integral: tree.Integral) -> tuple[str, ...]:
    """In ∫ c f g, each letter may depend on the point, unless it is a factor outside the integrals too."""
    inside = {id(x) for each in tree.every(tree.Integral, context.statements) for x in each.walk()}
    outside = {each.name for each in tree.free(context.statements) if id(each) not in inside}
    habits = context.scope.usage.habits
    fixed = {each for each in outside if each not in "fgh" and not habits.calls[each, False]}
    symbols = integral.function.body.free
    parameters = {id(x) for each in symbols for x in tree.free((*each.subscripts, *each.arguments[1:]))}
    letters = (each.name for each in symbols if not each.arguments and id(each) not in parameters)
    return tuple(each for each in dict.fromkeys(letters) if each not in {*fixed, *context.bound, "e", r"\pi"})


def as_weighted(context: Environment, mean: tree.Moment) -> Node | None:
    """Beside Σₓ p(x) f(x), the mean of g(x) over x ∼ p is Σₓ p(x) g(x). So too beside an integral."""
    if mean.name != "E" or mean.subscript is None or mean.given or not context.scope.notes:
        return None
    drawn = mean.subscript.operand.letter if isinstance(mean.subscript, tree.Drawn) else None
    for whole, name, body in totals(context):
        point = {bare_letter(name.rstrip("'"))}
        for weight in _factors(body) if drawn in (None, name) and name not in context.bound else ():
            is_alone = isinstance(whole, tree.Integral) or len(whole.bound) == 1
            if (
                is_alone
                and subject(weight) == name
                and _letters(weight.source) - point == (_letters(mean.subscript.source) - point)
            ):
                weighted = tree.Product((weight, *(_at(each, name) for each in mean.operands)))
                if isinstance(whole, tree.Integral):
                    return replace(whole, function=tree.Lambda((name,), weighted), source=())
                return replace(whole, body=weighted, source=())
    return None


def _at(operand: Node, name: str) -> Node:
    """With the value x in place of the variable X."""
    return tree.renamed(operand, name.upper(), name) if name not in _names(operand) else operand


def totals(context: Environment) -> Iterator[tuple[tree.Large | tree.Integral, str, Node]]:
    """The sums and integrals over all the values of one letter."""
    for each in tree.every(Node, context.statements):
        match each:
            case tree.Large(names, "sum", condition, body):
                spaces = [x.letter for name in names for x in ranges_of(name, each)]
                if len(spaces) == len(tree.conjuncts(condition)) and all("mathcal" in x for x in spaces):
                    yield from ((each, name, body) for name in names)
            case tree.Integral(tree.Lambda((name,), body), ends, None) if ends in ((), _WHOLE_LINE):
                yield each, name, body


def _factors(body: Node) -> Iterator[Node]:
    for each in body.items if isinstance(body, tree.Product) else ():
        yield from _factors(each) if isinstance(each, tree.Product) else [each]


def subject(density: Node) -> str:
    """The x of p(x) or of p(x | y)."""
    match density:
        case tree.Symbol(_, _, (first,)):
            return first.letter
        case tree.Conditional((first,)):
            return first.letter
    return ""


def _letters(atoms: Atoms) -> set[str]:
    return {bare_letter(letter) for each in atoms for letter in each.letters}
