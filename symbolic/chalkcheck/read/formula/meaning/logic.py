"""Relations, membership, connectives and quantifiers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from chalkcheck.notions.defined import semidefinite, sets
from chalkcheck.read.formula.conventions import FIRST_NATURAL, connected, within_their_arrays
from chalkcheck.read.formula.evidence.counting import is_counter
from chalkcheck.read.formula.evidence.declarations import declare, is_cube
from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.meaning import dots
from chalkcheck.read.formula.meaning.arithmetic import cardinality, named_set
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.atoms import CURLY, Atom, made
from chalkcheck.read.formula.tex.spellings import LOEWNER
from chalkcheck.terms import (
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
    between,
    bind,
    build,
    conjuncts,
    equal,
    exists,
    fits,
    floor,
    forall,
    fresh,
    iff,
    implies,
    substitute,
    surely,
    variable,
    whole,
)
from chalkcheck.terms.opaque import ADMISSIBLE, opaque, uninterpreted

_COMPARISONS = {"<": Op.LT, ">": Op.GT, r"\le": Op.LE, r"\ge": Op.GE, r"\ne": Op.NE}
_EQUALITIES = {"=", ":=", "=:", r"\equiv"}
_SIGNS = {"++": Op.GT, ">0": Op.GT, "-": Op.LE, r"\le0": Op.LE, "<0": Op.LT}
_SIGNS |= dict.fromkeys(("+", r"\ge0", "0+"), Op.GE)
_FIRST_MEMBERS = {"Z": -INFINITY, "N": FIRST_NATURAL, "N0": ZERO, r"N\ge0": ZERO, r"Z\ge0": ZERO, "N*": ONE}
_FIRST_MEMBERS |= {name + mark: ONE for name in "NZ" for mark in ("+", "++", ">0", r"\ge1")}


def each(context: Environment, subject: Node, statement: Callable[[Term], Term]) -> Term:
    """The statement made of each thing in a list such as x, y or X₁, …, Xₙ."""
    parts = []
    for item in dots.listed(context, tree.listed(subject)):
        if isinstance(item, Term):
            parts.append(statement(item))
        elif (body := statement(item.body)) != TRUE:
            parts.append(throughout(item, body))
    return all_of(parts)


def throughout(run: dots.Run, statement: Term) -> Term:
    return forall(run.index, implies(within(run.index, run.low, run.high), statement))


def for_some(variables: Sequence[Term], statement: Term) -> Term:
    return exists(variables[0], for_some(variables[1:], statement)) if variables else statement


def zero_like(x: Term) -> Term:
    return build(Op.ZERO, data=x.sort) if isinstance(x.sort, Array) else ZERO


def within(x: Term, low: Term, high: Term) -> Term:
    if high == INFINITY:
        return TRUE if low == -INFINITY else x >= low
    return x <= high if low == -INFINITY else between(low, x, high)


def relation(context: Environment, node: tree.Relation) -> Term:
    left, right, sign = node.left, node.right, node.sign
    if node.subscript:  # A ≈_ε B has a meaning of the author's own
        atoms = made(sign, node.subscript.source), made("#2")
        return context.notation(atoms, PROPOSITION, "#1 ", *context.terms((left, right)))
    if sign == r"\in":
        return each(context, left, lambda x: member(context, x, right))
    if (
        sign == r"\ne"
        and right == tree.Sign(r"\emptyset")
        and (symbol := named_set(context, left)) is not None
    ):
        return sets.inhabited(symbol)
    if sign == r"\notin":
        return each(context, left, lambda x: ~member(context, x, right))
    if sign in (r"\subseteq", r"\supseteq"):
        return _inclusion(context, *((left, right) if sign == r"\subseteq" else (right, left)))
    return each(context, left, lambda a: each(context, right, lambda b: compare(context, sign, a, b)))


def compare(context: Environment, sign: str, left: Term, right: Term) -> Term:
    if isinstance(left.sort, Array) and (right == ZERO or right.op is Op.ZERO):
        right = zero_like(left)
    if isinstance(right.sort, Array) and (left == ZERO or left.op is Op.ZERO):
        left = zero_like(right)
    if INFINITE in (left.sort, right.sort) and (opaque(left) or opaque(right)):  # ∑ₙ aₙ may have no end
        return context.opaque(f"#1 {sign} #2", PROPOSITION, left, right)
    if sign in _EQUALITIES:
        return iff(left, right) if left.sort == right.sort == PROPOSITION else equal(left, right)
    arrays = isinstance(left.sort, Array) and left.sort == right.sort
    if sign in _COMPARISONS and not (arrays and sign != r"\ne"):
        return build(_COMPARISONS[sign], left, right)
    if sign in _COMPARISONS and isinstance(left.sort, Array) and left.sort.columns == ONE:
        i = fresh("i", [left, right], INTEGER)  # Vectors are compared entry by entry.
        entries = (build(Op.ENTRY, each, i) for each in (left, right))
        return forall(i, implies(within(i, ONE, left.sort.rows), build(_COMPARISONS[sign], *entries)))
    if sign in LOEWNER and arrays and not context.scope.notes:
        return semidefinite.ordered(sign, left, right)
    chancy = all(side.random or side.sort == SIGMA_ALGEBRA for side in (left, right))
    if sign == r"\perp" and chancy and not arrays:
        return build(Op.INDEPENDENT, algebra_of(left), algebra_of(right))
    if sign == r"\perp" and arrays and not left.random:
        return equal(build(Op.INNER, left, right), ZERO)
    return context.opaque(f"#1 {sign} #2", PROPOSITION, left, right)


def algebra_of(term: Term) -> Term:
    return term if term.sort == SIGMA_ALGEBRA else build(Op.GENERATED, term)


def _inclusion(context: Environment, small: Node, large: Node) -> Term:
    if context.shapes.get(id(small)) in (Shape.EVENT, Shape.ALGEBRA):
        left, right = context.terms((small, large))
        return build(Op.IMPLIES if left.sort == PROPOSITION else Op.COARSER, left, right)
    return context.notation((*small.source, made(r"\subseteq"), *large.source), PROPOSITION, " ")


def _is_a_count(node: Node) -> bool:
    """As 2, n and t + 1 are. But 2n and xₙ may end a run that goes in other steps."""
    if isinstance(node, tree.Sum | tree.Negative):
        return all(map(_is_a_count, node.children))
    return isinstance(node, tree.Number) or bool(node.letter)


def integer_range(context: Environment, members: Node) -> tuple[Term | None, Term] | None:
    """The first and last of a set of consecutive integers."""
    match members:
        case tree.Range(low, high):
            first, last = None if low is None else context.term(low), context.term(high)
            first = build(Op.CEILING, first) if first is not None and first.sort == REAL else first
            return first, floor(last) if last.sort == REAL else last
        case tree.Brackets(count, "[ ]") | tree.Set((count,), "[ ]"):
            last = context.term(count)
            return ONE, floor(last) if last.sort == REAL else last
        case tree.Universe("N" | "Z" as name, mark, ()) if name + mark in _FIRST_MEMBERS:
            return _FIRST_MEMBERS[name + mark], INFINITY
        case tree.Set((start, gap, end)) if (
            gap == DOTS and _is_a_count(start) and _is_a_count(end) and end.free
        ):
            ends = context.term(start), context.term(end)
            return ends if all(each.sort == INTEGER for each in ends) else None
        case tree.Set(items) if DOTS in items:
            match dots.listed(context, items):
                case [dots.Run() as run] if run.body == run.index:
                    return run.low, run.high
        case tree.Set(items) if all(isinstance(item, tree.Number) for item in items):
            values = context.terms(items)
            if all(b.value - a.value == 1 and a.sort == INTEGER for a, b in pairwise(values)):
                return values[0], values[-1]
    return None


def member(context: Environment, x: Term, members: Node) -> Term:
    """That x belongs to the set."""
    scalar = fits(x.sort, REAL)
    braced = isinstance(members, tree.Set | tree.Brackets) and members.shape == CURLY
    if braced and DOTS not in members.children:
        return any_of(compare(context, "=", x, value) for value in context.terms(members.children))
    if scalar and (ends := integer_range(context, members)) and ends[0] is not None:
        return all_of([TRUE if x.sort == INTEGER else whole(x), within(x, ends[0], ends[1])])
    match members:
        case tree.Universe("R", "", sizes):
            rows, columns = [*map(context.size, sizes), ONE, ONE][:2]
            if (x.sort == Array(rows, columns)) if sizes else scalar:
                return TRUE
        case tree.Universe("R", mark, ()) if mark in _SIGNS and scalar:
            return build(_SIGNS[mark], x, ZERO)
        case tree.Tuple((start, end), shape) if scalar:
            low, high = context.terms((start, end))
            above = TRUE if low.sort == INFINITE else low <= x if shape[0] == "[" else low < x
            below = TRUE if high.sort == INFINITE else x <= high if shape[-1] == "]" else x < high
            return all_of([above, below])
        case tree.Power(factor, size) if (
            isinstance(x.sort, Array) and is_cube(members) and x.sort == Array(context.size(size), ONE)
        ):
            i = fresh("i", [x, *context.terms(members.free)], INTEGER)
            entry = member(context, build(Op.ENTRY, x, i), factor)
            return forall(i, implies(within(i, ONE, x.sort.rows), entry))
        case tree.Large((_,), "argmin" | "argmax"):
            inside, (y,) = enter(context, members)
            test, value = (
                bind(y, each) for each in (admissible(inside, members, y), inside.scalar(members.body))
            )
            y = fresh(y.name, [x, test, value], y.sort)
            best = value(x) <= value(y) if members.name == "argmin" else value(y) <= value(x)
            return all_of([test(x), forall(y, implies(test(y), best))])
        case tree.Subdifferential(call) if (value := context.scalar(call)).op is Op.APPLY:
            function, point = value.args
            u = fresh("u", [x, value], x.sort if isinstance(x.sort, Array) else REAL)
            return forall(
                u, function(u) >= value + (x * (u - point) if scalar else build(Op.INNER, x, u - point))
            )
        case tree.Difference(whole_set, removed):
            return all_of([member(context, x, whole_set), ~member(context, x, removed)])
        case tree.Power(others, tree.Symbol("c", (), ())) | tree.Not(others):
            return ~member(context, x, others)
        case tree.Lattice(parts, _, union):
            return (any_of if union else all_of)(member(context, x, part) for part in parts)
        case tree.Symbol() if x.sort == PROPOSITION:
            context.facts.shapes[members.key] = Shape.ALGEBRA
            return build(Op.MEASURABLE, x, context.term(members))
    if (symbol := named_set(context, members)) is not None:
        return sets.belongs(x, symbol)
    if not members.source:
        raise Vague("cannot read this set")
    return context.notation(members.source, PROPOSITION, r"#1 \in ", x)


def enter(context: Environment, node: tree.Large | tree.Quantified) -> tuple[Environment, list[Term]]:
    """The context inside a quantifier or an extremum, and the variables that it binds."""
    condition, declared, known = node.condition, Facts(), context.facts
    declare(condition, declared)
    facts = replace(known, shapes=known.shapes | declared.shapes, sizes=known.sizes | declared.sizes)
    variables = []
    for name in node.bound:
        sort, counts = replace(context, facts=facts).sort(Key(name)), is_counter(name, condition, node.body)
        sort = sort if counts is None or not fits(sort, REAL) else INTEGER if counts else REAL
        usually = sort == PROPOSITION or (condition is None and known.random.get(Key(name), False))
        random = declared.random.get(Key(name), usually) and isinstance(node, tree.Quantified)
        variables.append(variable(name, sort, random=random))
    unknown = {
        each.left.letter
        for each in tree.every(tree.Relation, [condition])
        if each.sign == r"\in" and isinstance(each.right, tree.Symbol | tree.Power | tree.Notation)
    }
    return replace(context.binding(*variables), facts=facts, members=context.members | unknown), variables


def admissible(context: Environment, node: tree.Large, x: Term) -> Term:
    """The condition on the variable of an extremum. In notes, a bare one may have a set in the prose."""
    if node.condition is not None:
        return context.term(node.condition)
    return uninterpreted(ADMISSIBLE, PROPOSITION, x) if context.scope.notes else TRUE


def quantified(context: Environment, node: tree.Large | tree.Quantified) -> Term:
    """∀ and ∃, and the intersection and union of events."""
    universal = node.name == "intersection" if isinstance(node, tree.Large) else node.universal
    if (
        context.averaging
        and context.scope.notes
        and (event := _over_members(context, node, universal)) is not None
    ):
        return event
    inside, variables = enter(context, node)
    test, result = inside.term(node.condition) if node.condition else TRUE, inside.term(node.body)

    def end(index: Term, which: str) -> Term:
        return context.opaque(rf"{index.name}_{{\{which}}}", INTEGER)

    first, counting = variables[0], [each.sort == INTEGER for each in variables]
    if isinstance(node, tree.Large) and not node.condition and all(counting):
        test = all_of(within(each, end(each, "min"), end(each, "max")) for each in variables)
    elif not universal and test.op in (Op.LE, Op.LT) and test.args[0] == first and counting[0]:
        test = (end(first, "min") <= first) & test  # ∃ t ≤ T
    if result.sort != PROPOSITION:
        raise Vague("cannot read a number or a set as a statement")
    if universal:
        test = all_of(within_their_arrays(frozenset(variables), result)) if test == TRUE else test
        return TRUE if result == TRUE else forall(variables, implies(test, result))
    for x in reversed(variables[1:]):  # Each range stands by its own variable.
        own = [each for each in conjuncts(test) if x in each.free]
        test, result = (
            all_of(each for each in conjuncts(test) if each not in own),
            for_some([x], all_of([*own, result])),
        )
    return for_some(variables[:1], all_of([test, result]))


def member_of(
    context: Environment, members: Node, name: str, body: Node
) -> tuple[Environment, Term, Term, Term]:
    """To count through a set: the context in which the name is bound, its variable, an index, that member."""
    sort = INTEGER if is_counter(name, None, body) else context.sort(Key(name))
    stand_in, position = variable(name, sort), variable(name + " ", INTEGER)
    if (symbol := named_set(context, members)) is not None:
        member = sets.member(symbol, position, sort)
    else:
        member = context.notation((Atom("bracket", "( )", 0, 0, (members.source,)),), sort, last=position)
    return replace(context.binding(stand_in), members=context.members | {name}), stand_in, position, member


def _over_members(context: Environment, node: tree.Large | tree.Quantified, universal: bool) -> Term | None:
    """An event about the members of a set that the statement sums over, and so counts."""
    match node.condition:
        case tree.Relation(tree.Symbol(name), members, r"\in") if (
            members in context.counted or context.is_counted(members)
        ) and (name,) == node.bound:
            if integer_range(context, members) is None:
                inside, stand_in, k, member = member_of(context, members, name, node.body)
                event, among = (
                    substitute(inside.term(node.body), {stand_in: member}),
                    between(1, k, cardinality(context, members)),
                )
                body = implies(among, event) if universal else all_of([among, event])
                return build(Op.FORALL if universal else Op.EXISTS, bind(k, body).spelled(name))
    return None


def joined(context: Environment, nodes: Sequence[Node], every: bool) -> Term:
    parts = []
    for item in dots.listed(context, nodes):
        if isinstance(item, dots.Run) and every:
            item = throughout(item, item.body)
        elif isinstance(item, dots.Run):
            item = exists(item.index, all_of([within(item.index, item.low, item.high), item.body]))
        if item.sort != PROPOSITION:
            raise Vague("cannot read a number or a set as a statement")
        parts.append(item)
    return all_of(parts) if every else any_of(parts)


def _lattice(context: Environment, node: tree.Lattice) -> Term:
    """∪ and ∩ join events. Between numbers, ∨ and ∧ are the larger and the smaller."""
    if node.sign in (r"\vee", r"\wedge") and context.shapes.get(id(node)) is not Shape.EVENT:
        return build(Op.MAX if node.union else Op.MIN, *map(context.scalar, node.items))
    return joined(context, node.items, every=not node.union)


def _accent(context: Environment, node: tree.Accent) -> Term:
    if node.accent != r"\bar" or context.shapes.get(id(node)) is not Shape.EVENT:
        raise Vague(f"the meaning of '{node.accent}' over an expression is not known")
    return ~joined(context, [node.operand], every=True)


def _set(context: Environment, node: tree.Set) -> Term:
    if node.items == (tree.Sign(r"\emptyset"), tree.Symbol(r"\Omega")):
        return TRIVIAL
    raise Vague("cannot read a set as a number")


def _implication(context: Environment, node: tree.Implication) -> Term:
    return connected(Op.IFF if node.mutual else Op.IMPLIES, context.term(node.left), context.term(node.right))


RULES: Rules = {
    tree.Junction: lambda context, node: joined(context, node.items, every=node.word == "and"),
    tree.Implication: _implication,
    tree.Surely: lambda context, node: surely(context.term(node.operand)),
    tree.Not: lambda context, node: ~joined(context, [node.operand], every=True),
    tree.Accent: _accent,
    tree.Quantified: quantified,
    tree.Lattice: _lattice,
    tree.Set: _set,
    tree.Difference: lambda context, node: joined(context, (node.left, tree.Not(node.right)), every=True),
}
