"""Entropies and divergences that stand beside sums of a mass function, and so are such sums themselves."""

import re
from dataclasses import dataclass, replace

from chalkcheck.read.formula.meaning import unstated
from chalkcheck.read.formula.meaning.environment import Environment
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Node, Nodes

Total = tree.Large | tree.Integral
_MASS = re.compile(r"([pPf])(_.*[A-Z].*)?")


def as_a_total(context: Environment, call: tree.Call) -> Node | None:
    """H(X) beside Σₓ p(x) g(x) is −Σₓ p(x) log p(x), and KL(p ‖ q) is Σₓ p(x) log(p(x)/q(x))."""
    if not context.scope.notes or context.literal:
        return None
    kind, lists = call.notion.name, [tree.listed(each) for each in call.items]
    if kind.startswith("Kullback") or (kind == "entropy" and len(lists[0]) == 1):
        if (found := _of_laws(context, [each[0] for each in lists])) is not None:
            return found
    if not kind.endswith(("entropy", "information")) or (masses := _masses(context)) is None:
        return None
    values = [[x.letter.lower() for x in each] for each in lists]
    if not all(name in masses.totals for each in values for name in each):
        return None
    if kind.endswith("entropy"):
        total = masses.mean(values, _logarithm(context, masses.of(*values)))
    else:
        x, y, *given = values
        apart = tree.Product((masses.of(x, *given), masses.of(y, *given)))
        total = masses.mean(values, _logarithm(context, tree.Quotient(masses.of(x + y, *given), apart)))
    context.record.presumed.append(rf"{masses.letter} \text{{ is the law of the variables}}")
    return tree.Negative(total) if kind.endswith("entropy") else total


def _of_laws(context: Environment, laws: list[Node]) -> Node | None:
    """H(p) or KL(p ‖ q), if a sum over x has p(x) in it. The laws may be written p(x) and q(x | y) too."""
    for total, x, body in unstated.totals(context):
        values = [tree.Symbol(law.letter, (), (tree.Symbol(x),)) if law.letter else law for law in laws]
        if values[0] in body.walk() and all(unstated.subject(each) == x for each in values):
            ratio = values[0] if len(values) == 1 else tree.Quotient(values[0], values[1])
            found = _over(total, x, tree.Product((values[0], _logarithm(context, ratio))))
            return found if len(values) > 1 else tree.Negative(found)
    return None


def _logarithm(context: Environment, operand: Node) -> Node:
    """To the base of the statement's other logarithms."""
    others = (each for each in tree.every(tree.Elementary, context.statements) if each.name in ("log", "ln"))
    return replace(next(others, tree.Elementary(operand, "log")), operand=operand, source=())


def _over(total: Total, name: str, body: Node) -> Node:
    if isinstance(total, tree.Integral):
        return replace(total, function=tree.Lambda((name,), body), source=())
    ranges = [tree.Relation(tree.Symbol(name), each, r"\in") for each in unstated.ranges_of(name, total)]
    return tree.Large((name,), "sum", next(iter(ranges), None), body)


@dataclass(frozen=True)
class _Masses:
    """The mass functions of a statement, which share one letter."""

    letter: str
    joint: str | None  # what parts the capitals of p_{X,Y}, if they are written
    totals: dict[str, Total]  # for each value, what sums over it; the outermost first
    nests: list[set[str]]  # the values that one mass function in the statement takes together

    def of(self, values: list[str], given: list[str] | None = None) -> Node:
        values, given = ([x for x in self.totals if x in each] for each in (values, given or []))
        tags = (self.joint.join(x.upper() for x in each) for each in (values, given) if each and self.joint)
        tag = r" \mid ".join(tags)
        name = self.letter + (f"_{{{tag}}}" if len(tag) > 1 else f"_{tag}" * bool(tag))
        if given:
            return tree.Conditional(_symbols(values), _symbols(given), name, ())
        return tree.Symbol(name, (), _symbols(values))

    def mean(self, values: list[list[str]], body: Node) -> Node:
        """A sum over more values than it needs can be compared term by term with those of the statement."""
        needed = {x for each in values for x in each}
        over = min((each for each in self.nests if each >= needed), key=len, default=needed)
        body = tree.Product((self.of(list(over)), body))
        for name in reversed([x for x in self.totals if x in over]):
            body = _over(self.totals[name], name, body)
        return body


def _symbols(names: list[str]) -> Nodes:
    return tuple(map(tree.Symbol, names))


def _masses(context: Environment) -> _Masses | None:
    totals: dict[str, Total] = {}
    nests, names = [], []
    for total, name, _ in unstated.totals(context):
        totals.setdefault(name, total)
    inner = {id(x) for each, _, body in unstated.totals(context) for x in body.walk()}
    for total in (each for each, _, _ in unstated.totals(context) if id(each) not in inner):
        nests.append(
            {name for each, name, _ in unstated.totals(context) if any(x is each for x in total.walk())}
        )
        for each in total.walk():
            if isinstance(each, tree.Symbol | tree.Conditional) and (found := _MASS.fullmatch(each.name)):
                names += [found] * any(x.letter in totals for x in each.children)
    if len({(each[1], bool(each[2])) for each in names}) != 1 or not totals.keys().isdisjoint(context.bound):
        return None
    joint = None if not names[0][2] else ", " if any("," in each[2] for each in names) else " "
    return _Masses(names[0][1], joint, totals, nests)
