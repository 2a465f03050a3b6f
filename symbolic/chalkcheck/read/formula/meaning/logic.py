"""Relations, membership, connectives and quantifiers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from chalkcheck.read.formula.conventions import FIRST_NATURAL, connected
from chalkcheck.read.formula.evidence.counting import is_counter
from chalkcheck.read.formula.evidence.declarations import declare, is_cube, is_distribution
from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import dots
from chalkcheck.read.formula.meaning.context import Context, Rule, Vague
from chalkcheck.read.formula.syntax.tree import DOTS, NOTHING, Key, Node
from chalkcheck.read.formula.tex.atoms import CURLY, SQUARE, Atom, written
from chalkcheck.read.formula.tex.spellings import LOEWNER
from chalkcheck.terms import (
    FALSE,
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    ZERO,
    Array,
    Op,
    Term,
    all_of,
    any_of,
    build,
    equal,
    exists,
    fits,
    floor,
    forall,
    fresh,
    iff,
    implies,
    surely,
    variable,
    whole,
)

_COMPARISONS = {"<": Op.LT, ">": Op.GT, r"\le": Op.LE, r"\ge": Op.GE, r"\ne": Op.NE}
_EQUALITIES = {"=", ":=", "=:", r"\equiv"}
_SIGNS = {
    "+": Op.GE,
    r"\ge0": Op.GE,
    "0+": Op.GE,
    "++": Op.GT,
    ">0": Op.GT,
    "-": Op.LE,
    r"\le0": Op.LE,
    "<0": Op.LT,
}


def each(context: Context, subject: Node, statement: Callable[[Term], Term]) -> Term:
    """The statement made of each thing in a list such as x, y or X₁, …, Xₙ."""
    parts = []
    for item in dots.listed(context, subject.children if subject.kind == "list" else [subject]):
        if isinstance(item, Term):
            parts.append(statement(item))
        elif (body := statement(item.body)) != TRUE:
            parts.append(forall(item.index, implies(within(item.index, item.low, item.high), body)))
    return all_of(parts)


def within(x: Term, low: Term, high: Term) -> Term:
    if high == INFINITY:
        return TRUE if low == -INFINITY else x >= low
    return x <= high if low == -INFINITY else (low <= x) & (x <= high)


def _relation(context: Context, node: Node) -> Term:
    left, right, *index = node.children
    if index:
        sign = Atom("sign", node.text, 0, 0, sub=index[0].source)
        return context.notation(
            (sign, Atom("sign", "#2", 0, 0)), PROPOSITION, "#1 ", *context.terms((left, right))
        )
    if node.text == r"\in":
        return each(context, left, lambda x: member(context, x, right))
    if node.text == r"\notin":
        return each(context, left, lambda x: ~member(context, x, right))
    if node.text == r"\sim" and is_distribution(right):
        return context.term(Node("distributed", children=(left, right)))
    if node.text in (r"\subseteq", r"\supseteq"):
        return _inclusion(context, *((left, right) if node.text == r"\subseteq" else (right, left)))
    return each(context, left, lambda a: each(context, right, lambda b: compare(context, node.text, a, b)))


def compare(context: Context, sign: str, left: Term, right: Term) -> Term:
    if isinstance(left.sort, Array) and (right == ZERO or right.op is Op.ZERO):
        right = build(Op.ZERO, data=left.sort)
    if isinstance(right.sort, Array) and (left == ZERO or left.op is Op.ZERO):
        left = build(Op.ZERO, data=right.sort)
    if sign in _EQUALITIES:
        return iff(left, right) if left.sort == right.sort == PROPOSITION else equal(left, right)
    arrays = isinstance(left.sort, Array) and left.sort == right.sort
    if sign in _COMPARISONS and not (arrays and sign != r"\ne"):
        return build(_COMPARISONS[sign], left, right)
    if sign in LOEWNER and arrays and not context.scope.notes:
        small, large = (left, right) if "prec" in sign else (right, left)
        return definite(large if small.op is Op.ZERO else large - small, strictly=not sign.endswith("eq"))
    if (
        sign == r"\perp"
        and all(side.random or side.sort == SIGMA_ALGEBRA for side in (left, right))
        and not arrays
    ):
        return build(Op.INDEPENDENT, algebra_of(left), algebra_of(right))
    if sign == r"\perp" and arrays and not left.random:
        return equal(build(Op.INNER, left, right), ZERO)
    return context.opaque(f"#1 {sign} #2", PROPOSITION, left, right)


def algebra_of(term: Term) -> Term:
    return term if term.sort == SIGMA_ALGEBRA else build(Op.GENERATED, term)


def definite(matrix: Term, strictly: bool) -> Term:
    if not isinstance(matrix.sort, Array):
        raise Unread("only a matrix can be positive definite")
    x = fresh("x", [matrix], Array(matrix.sort.rows, ONE))
    form = build(Op.TRANSPOSE, x) * matrix * x
    positive = (
        implies(build(Op.NE, x, build(Op.ZERO, data=x.sort)), form > 0)
        if strictly and isinstance(x.sort, Array)
        else form >= 0
    )
    return equal(build(Op.TRANSPOSE, matrix), matrix) & forall(x, positive)


def _inclusion(context: Context, small: Node, large: Node) -> Term:
    if context.shapes.get(id(small)) in (Shape.EVENT, Shape.ALGEBRA):
        left, right = context.terms((small, large))
        return build(Op.IMPLIES if left.sort == PROPOSITION else Op.COARSER, left, right)
    return context.notation(
        (*small.source, Atom("sign", r"\subseteq", 0, 0), *large.source), PROPOSITION, " "
    )


def integer_range(context: Context, members: Node) -> tuple[Term | None, Term] | None:
    """The first and last of a set of consecutive integers."""
    match members.kind, members.children:
        case "span", (low, high):
            first, last = None if low.kind == "unstated" else context.term(low), context.term(high)
            first = build(Op.CEILING, first) if first is not None and first.sort == REAL else first
            return first, floor(last) if last.sort == REAL else last
        case (("brackets" | "set"), (count,)) if members.text == SQUARE:
            last = context.term(count)
            return ONE, floor(last) if last.sort == REAL else last
        case "universe", () if members.text[0] != "R":
            lows = {"Z": -INFINITY, "N": FIRST_NATURAL, "N0": ZERO} | dict.fromkeys(
                (r"Z\ge0", r"N\ge0"), ZERO
            )
            positive = members.text[1:] in ("+", "*", ">0", r"\ge1", "++") and members.text != "Z*"
            if members.text in lows or positive:
                return lows.get(members.text, ONE), INFINITY
        case "set", items if DOTS in items:
            match dots.listed(context, items):
                case [dots.Run() as run] if run.body == run.index:
                    return run.low, run.high
        case "set", items if all(item.kind == "number" for item in items):
            values = context.terms(items)
            if all(b.value - a.value == 1 and a.sort == INTEGER for a, b in pairwise(values)):
                return values[0], values[-1]
    return None


def member(context: Context, x: Term, members: Node) -> Term:
    """That x belongs to the set."""
    scalar = fits(x.sort, REAL)
    listed = members.children if members.text == CURLY else ()
    if listed and DOTS not in listed:
        return any_of(compare(context, "=", x, value) for value in context.terms(listed))
    if scalar and (ends := integer_range(context, members)) and ends[0] is not None:
        return all_of([TRUE if x.sort == INTEGER else whole(x), within(x, ends[0], ends[1])])
    match members.kind, members.children:
        case "universe", sizes if members.text == "R":
            rows, columns = [*map(context.size, sizes), ONE, ONE][:2]
            if (x.sort == Array(rows, columns)) if sizes else scalar:
                return TRUE
        case "universe", () if members.text[0] == "R" and members.text[1:] in _SIGNS and scalar:
            return build(_SIGNS[members.text[1:]], x, ZERO)
        case "tuple", (start, end) if scalar:
            low, high = context.terms((start, end))
            above = TRUE if low.sort == INFINITE else low <= x if members.text[0] == "[" else low < x
            below = TRUE if high.sort == INFINITE else x <= high if members.text[-1] == "]" else x < high
            return all_of([above, below])
        case "power", (factor, size) if (
            isinstance(x.sort, Array) and is_cube(members) and x.sort == Array(context.size(size), ONE)
        ):
            i = fresh("i", [x, *context.terms(members.free)], INTEGER)
            return forall(
                i, implies(within(i, ONE, x.sort.rows), member(context, build(Op.ENTRY, x, i), factor))
            )
        case "difference", (whole_set, removed):
            return all_of([member(context, x, whole_set), ~member(context, x, removed)])
        case (("union" | "intersection"), parts):
            return (any_of if members.kind == "union" else all_of)(member(context, x, part) for part in parts)
        case "symbol", _ if x.sort == PROPOSITION:
            context.facts.shapes[members.key] = Shape.ALGEBRA
            return build(Op.MEASURABLE, x, context.term(members))
    if not members.source:
        raise Vague("cannot read this set")
    return context.notation(members.source, PROPOSITION, r"#1 \in ", x)


def enter(context: Context, node: Node) -> tuple[Context, list[Term]]:
    """The context inside a quantifier or an extremum, and the variables that it binds."""
    condition, body = node.children
    declared = Facts()
    declare(condition, declared)
    facts = replace(
        context.facts,
        shapes=context.facts.shapes | declared.shapes,
        sizes=context.facts.sizes | declared.sizes,
    )
    variables = []
    for name in node.bound:
        sort, counts = replace(context, facts=facts).sort(Key(name)), is_counter(name, condition, body)
        sort = sort if counts is None or not fits(sort, REAL) else INTEGER if counts else REAL
        random = declared.random.get(
            Key(name),
            sort == PROPOSITION or (condition is NOTHING and context.facts.random.get(Key(name), False)),
        )
        variables.append(variable(name, sort, random=random and node.kind != "large"))
    unknown = {
        each.children[0].text
        for each in condition.walk()
        if each.text == r"\in" and each.children[1].kind in ("symbol", "power", "notation")
    }
    return replace(context.binding(*variables), facts=facts, members=context.members | unknown), variables


def quantified(context: Context, node: Node) -> Term:
    condition, body = node.children
    inside, variables = enter(context, node)
    test, result = TRUE if condition is NOTHING else inside.term(condition), inside.term(body)
    if (
        condition is NOTHING
        and node.text in ("union", "intersection")
        and all(each.sort == INTEGER for each in variables)
    ):
        ends = [
            [context.opaque(rf"{each.name}_{{\{end}}}", INTEGER) for end in ("min", "max")]
            for each in variables
        ]
        test = all_of(within(each, *limits) for each, limits in zip(variables, ends, strict=True))
    elif (
        node.kind == "exists"
        and variables[0].sort == INTEGER
        and test.op in (Op.LE, Op.LT)
        and test.args[0] == variables[0]
        and condition.kind == "relation"
    ):
        test = (context.opaque(rf"{variables[0].name}_{{\min}}", INTEGER) <= variables[0]) & test  # ∃ t ≤ T
    if result.sort != PROPOSITION:
        raise Vague("cannot read a number or a set as a statement")
    if node.kind == "forall":
        return TRUE if result == TRUE else forall(variables, implies(test, result))
    result = all_of([test, result])
    for bound in reversed(variables):
        result = exists(bound, result)
    return result


def joined(context: Context, nodes: Sequence[Node], every: bool) -> Term:
    parts = []
    for item in dots.listed(context, nodes):
        if isinstance(item, dots.Run):
            test = within(item.index, item.low, item.high)
            item = (
                forall(item.index, implies(test, item.body))
                if every
                else exists(item.index, all_of([test, item.body]))
            )
        if item.sort != PROPOSITION:
            raise Vague("cannot read a number or a set as a statement")
        parts.append(item)
    return all_of(parts) if every else any_of(parts)


def _lattice(context: Context, node: Node) -> Term:
    """∪ and ∩ join events. Between numbers, ∨ and ∧ are the larger and the smaller."""
    if node.text in (r"\vee", r"\wedge") and context.shapes.get(id(node)) is not Shape.EVENT:
        return build(Op.MAX if node.kind == "union" else Op.MIN, *map(context.scalar, node.children))
    return joined(context, node.children, every=node.kind == "intersection")


def _difference(context: Context, node: Node) -> Term:
    left, right = node.children
    return joined(context, (left, Node("not", children=(right,))), every=True)


def _not(context: Context, node: Node) -> Term:
    if node.kind == "accent" and (node.text != r"\bar" or context.shapes.get(id(node)) is not Shape.EVENT):
        raise Vague(f"the meaning of '{node.text}' over an expression is not known")
    return ~joined(context, node.children, every=True)


def _set(context: Context, node: Node) -> Term:
    if [written(each.source) for each in node.children] == [r"\emptyset", r"\Omega"]:
        return TRIVIAL
    if node.kind == "emptyset" and context.shapes.get(id(node)) is Shape.EVENT:
        return FALSE
    raise Vague("cannot read a set as a number")


RULES: dict[str, Rule] = {
    "relation": _relation,
    "and": lambda context, node: joined(context, node.children, every=True),
    "or": lambda context, node: joined(context, node.children, every=False),
    "implies": lambda context, node: connected(Op.IMPLIES, *context.terms(node.children)),
    "iff": lambda context, node: connected(Op.IFF, *context.terms(node.children)),
    "surely": lambda context, node: surely(context.term(node.children[0])),
    **dict.fromkeys(("not", "accent"), _not),
    **dict.fromkeys(("forall", "exists"), quantified),
    **dict.fromkeys(("union", "intersection"), _lattice),
    **dict.fromkeys(("set", "emptyset"), _set),
    "difference": _difference,
}
