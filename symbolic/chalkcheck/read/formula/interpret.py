"""Giving statements their terms: settle what each symbol is, then apply the rules of `meaning`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from chalkcheck.read.formula.evidence import counting, randomness
from chalkcheck.read.formula.evidence.declarations import declare
from chalkcheck.read.formula.evidence.facts import Facts, Shape, is_slot, keys_in
from chalkcheck.read.formula.evidence.shapes import ARRAYS, Inference
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.meaning import RULES
from chalkcheck.read.formula.meaning.environment import UNNAMED_SIZE, Environment, Record
from chalkcheck.read.formula.meaning.sizes import Sizes
from chalkcheck.read.formula.scope import Scope
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter, entry_names, row_names
from chalkcheck.terms import INTEGER, PROPOSITION, REAL, Op, SortError, Term, all_of

_MISFITS: dict[str, str] = {Op.ADD: "adds", Op.MATMUL: "multiplies", Op.EQ: "equates"}
_MISFITS |= dict.fromkeys((Op.LT, Op.LE, Op.GT, Op.GE), "compares")


@dataclass(frozen=True)
class Interpretation:
    terms: tuple[Term, ...]  # those of the assumptions, then those of the claims
    context: Environment
    stated: Facts  # the scope's, with what the assumptions declare
    constants: frozenset[Key]  # the symbols that the statements themselves show not to be random
    statements: tuple[Node, ...]

    def rivals(self) -> tuple[tuple[str, tuple[Term, ...]], ...]:
        """The terms in any reading that is just as ordinary, with the proviso that rules it out."""
        record = self.context.record
        if not record.presumed:
            return ()
        other = replace(self.context, record=Record(unsaid=record.unsaid), literal=True)
        try:
            terms = tuple(_proposition(other, each) for each in self.statements)
        except (SortError, Unread):
            return ()
        return ((", ".join(dict.fromkeys(record.presumed)), terms),)


def interpret(
    assumptions: Sequence[Node], claims: Sequence[Node], scope: Scope, around: Sequence[Node] = ()
) -> Interpretation:
    """The statements as propositions. The formulas `around` them are further evidence."""
    complaint: SortError | None = None
    statements = (*assumptions, *claims)
    for context, stated, constants in _contexts(assumptions, claims, scope, around):
        try:
            sized, terms = _sized(context, statements)
            return Interpretation(terms, sized, stated, constants, statements)
        except SortError as error:
            complaint = complaint or error
    sized_variables = tuple(each for each in scope.variables if UNNAMED_SIZE not in each.free)
    if sized_variables != scope.variables:  # The statements may name a size that was left open.
        return interpret(assumptions, claims, replace(scope, variables=sized_variables), around)
    assert complaint is not None
    raise Unread(f"the parts do not fit together: {_in_plain_words(complaint)}")


def _in_plain_words(misfit: SortError) -> str:
    if misfit.op not in _MISFITS or (len({*misfit.sorts}) == 1 and misfit.op != Op.MATMUL):
        return str(misfit)
    kinds = ("number" if each in (INTEGER, REAL) else str(each) for each in misfit.sorts)
    things = [f"{'an' if each[0] in 'aeiou' else 'a'} {each}" for each in dict.fromkeys(kinds)]
    said = " and ".join(things) if things[1:] else f"{things[0]} and another of the wrong size"
    return f"it {_MISFITS[misfit.op]} {said}"


def _proposition(context: Environment, node: Node) -> Term:
    context.record.attained.clear()
    term = context.term(node)
    if term.sort != PROPOSITION:
        raise Unread("there is no relation sign, so nothing is claimed")
    return all_of([term, *context.record.attained]) if context.record.attained else term


def _sized(context: Environment, statements: Sequence[Node]) -> tuple[Environment, tuple[Term, ...]]:
    sizes = Sizes(may_narrow=context.scope.notes)

    def read() -> tuple[Environment, tuple[Term, ...]]:
        sized = replace(context, record=Record(unsaid=sizes))
        return sized, tuple(_proposition(sized, each) for each in statements)

    return sizes.solved(read)


def _contexts(
    assumptions: Sequence[Node], claims: Sequence[Node], scope: Scope, around: Sequence[Node]
) -> Iterator[tuple[Environment, Facts, frozenset[Key]]]:
    """The ways to take the symbols, the likeliest first."""
    declared = Facts()
    for each in assumptions:
        declare(each, declared)
    stated = scope.stated.copy()
    stated.update(declared)
    changed = {key.name for key in (*declared.shapes, *declared.random, *declared.whole)}
    scope = replace(scope, variables=tuple(each for each in scope.variables if each.name not in changed))
    own, usual = [*assumptions, *claims], scope.usage.facts
    attempts = [(own + list(around), usual.shapes, Shape.MATRIX)]
    if scope.notes:  # Two matrices stay matrices, as to take them for numbers would let them commute.
        matrices = [key for key, shape in usual.shapes.items() if shape is Shape.MATRIX]
        attempts += [(own, usual.shapes, Shape.VECTOR)]
        attempts += [(own, dict.fromkeys(matrices, shape), shape) for shape in (Shape.MATRIX, Shape.VECTOR)]
        if len({each.key for each in tree.free(own)}.intersection(matrices)) == 1:
            attempts += [(own, {}, Shape.VECTOR)]
    for nodes, habit, capitals in attempts:
        facts = stated.copy()
        if _has_an_error_term(nodes, scope):
            facts.functions.setdefault(("e", False), False)
        inference = Inference(facts.shapes, habit, capitals)
        inference.run(nodes)
        _count(nodes, facts, declared, usual)
        facts.sizes |= _identities(nodes, facts) | _written_sizes(nodes)
        facts.random |= dict.fromkeys(randomness.listed_as_variables(nodes), True)
        if scope.notes:
            if habit is usual.shapes:
                facts.sizes |= {key: size for key, size in usual.sizes.items() if key not in facts.sizes}
            facts.sizes = _summed_sizes(nodes, facts) | facts.sizes
            sizes = (x for key in keys_in(nodes) for x in facts.sizes.get(key, ()) if x.letter)
            facts.whole |= {Key(each.letter): True for each in sizes}
            constants = randomness.infer_in_notes(nodes, facts, usual.random, any(usual.random.values()))
        else:
            constants = set()
            randomness.infer_in_query(assumptions, claims, facts)
        context = Environment(RULES, scope, facts, inference.found, own)
        yield context, stated, frozenset(constants)


def _has_an_error_term(nodes: Sequence[Node], scope: Scope) -> bool:
    """Has the text made a variable of e? Beside eˣ it has not."""
    powers = (each.exponent for each in tree.every(tree.Power, nodes) if each.base.letter == "e")
    is_said = (Sense.NO_CONSTANT, "e") in scope.usage.habits.senses
    return is_said and all(each == tree.Number("2") or each.letter == "T" for each in powers)


def _identities(nodes: Sequence[Node], facts: Facts) -> dict[Key, tuple[Node, ...]]:
    """The n of Iₙ may be the size of other arrays."""
    symbols = (each for each in tree.free(nodes) if facts.shapes.get(each.key) is Shape.MATRIX)
    named = (each for each in symbols if bare_letter(each.name) == "I" and each.key[1:] == (1, 0))
    return {Key(f"I {each.subscripts[0]}"): each.subscripts for each in named}


def _summed_sizes(nodes: Sequence[Node], facts: Facts) -> dict[Key, tuple[Node, ...]]:
    """A vector whose entries are summed from 1 to n has n of them. So has a matrix, along each such index."""
    counts: dict[Node, Node] = {}
    for total in tree.every(tree.Large, nodes):
        match total.condition:
            case tree.Relation(index, tree.Range(tree.Number("1"), tree.Symbol(_, (), ()) as count)):
                counts[index] = count
    sizes = {
        each: tuple(counts[index] for index in each.subscripts)
        for each in tree.every(tree.Symbol, nodes)
        if each.subscripts and counts.keys() >= {*each.subscripts}
    }
    found: dict[Key, tuple[Node, ...]] = {}
    for (key, shape), (part, size) in product(facts.shapes.items(), sizes.items()):
        axes, own = {Shape.VECTOR: 1, Shape.MATRIX: 2}.get(shape), facts.shapes.get(part.key)
        if key != Key(key.name) or key in found:
            continue
        if axes == len(size) and own not in ARRAYS and part.name in entry_names(key.name, len(size)):
            found[key] = size
        elif (axes, len(size), own) == (2, 1, Shape.VECTOR) and part.name in row_names(key.name):
            found[key] = (*size, tree.DOTS)  # Of its columns nothing is said.
    return found


def _written_sizes(nodes: Sequence[Node]) -> dict[Key, tuple[Node, ...]]:
    """So may those of a matrix that is written out, with no dots for the entries between."""
    rows = (each.operand for each in tree.every(tree.Transpose, nodes))
    lengths = {len(x.items) for x in rows if isinstance(x, tree.Tuple) and tree.DOTS not in x.items}
    for grid in (each for each in tree.every(tree.Grid, nodes) if tree.DOTS not in each.items):
        lengths |= {len(grid.items) // grid.width, grid.width}
    return {Key(str(each)): (tree.Number(str(each)),) for each in sorted(lengths)}


def _count(nodes: Sequence[Node], facts: Facts, declared: Facts, usual: Facts) -> None:
    """A symbol is an integer if it stands where one must. A usual letter for one may stand so elsewhere."""
    facts.whole |= {each.variable.key: False for each in tree.every(tree.Gradient, nodes) if each.variable}
    for symbol in (each for node in nodes for each in counting.counted(node)):
        facts.whole.setdefault(symbol.key, True)
    for key in (key for key in keys_in(nodes) if key in usual.whole):
        unusual = key == Key(key.name) and bare_letter(key.name) not in counting.COUNTERS
        if is_slot(key) or not (unusual or declared.shapes.get(key) is Shape.SCALAR):
            facts.whole.setdefault(key, usual.whole[key])
