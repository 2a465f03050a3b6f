"""A lone claim with its assumptions, as `decide` and `chalkcheck claim` are given it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chalkcheck.hints import Reading
from chalkcheck.read.formula import Scope, Unread, as_claim, generalised, laws, nestings, whole_values
from chalkcheck.read.formula.assumptions import atoms_of, with_functions
from chalkcheck.read.formula.interpret import Interpretation, interpret
from chalkcheck.read.formula.syntax import propositions, tree
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.remarks import Place
from chalkcheck.steps import Origin, Role, Step
from chalkcheck.terms import REAL, Op, Term, conjuncts, in_order, number, subterms, variable
from chalkcheck.terms.opaque import opaque
from chalkcheck.terms.sorts import dimensions


def query_step(claim: str, assume: Sequence[str] = ()) -> Step:
    """The claim as a step whose context is complete. If anything cannot be read, the step is unread."""
    place = Place("claim", 1, claim)
    try:
        term, assumptions, reading = _read(claim, assume)
    except Unread as error:
        return Step("claim", place, Origin.QUERY, Role.UNREAD, None, remark=str(error), written=claim)
    return Step("claim", place, Origin.QUERY, Role.CLAIM, term, assumptions, written=claim, reading=reading)


def _read(claim: str, assume: Sequence[str]) -> tuple[Term, tuple[Term, ...], Reading]:
    statements = [atoms_of(text) for text in (*assume, claim)]
    scope = with_functions(statements[:-1], Scope())
    grammar = scope.grammar(statements)
    *given, asked = (propositions.parse(atoms, grammar) for atoms in statements)
    _refuse_hidden_dependence(given, asked)
    reading = interpret(given, [asked], scope)
    *assumptions, term = reading.terms
    term = as_claim(term)
    _refuse_lone_arguments(assumptions, term)
    _refuse_doubtful_transposes([*given, asked], [*assumptions, term])
    facts = generalised((fact for each in assumptions for fact in conjuncts(each)), [term])
    symbols = {each for statement in (term, *facts) for each in statement.free}
    sizes = in_order({size for each in symbols for size in dimensions(each.sort) if size.free})
    presupposed = [*reading.context.record.presupposed, *(size >= 1 for size in sizes)]
    declared = {key.name for key in reading.stated.whole}
    declared |= {each.name for fact in facts for each in fact.free}
    if term.op is Op.EQ and term.free == {variable("i")} and "i" not in declared:
        raise Unread(
            r"'i' may be the imaginary unit, and numbers are real here; else assume 'i \in \mathbb{R}'"
        )
    facts = tuple(dict.fromkeys([*facts, *presupposed, *_lengths(term, declared)]))
    scope = replace(scope, stated=reading.stated)
    presumable = (*whole_values(term, facts, scope.reals), *nestings(term, facts))
    hints = Reading(rivals=_rivals(reading), presumable=presumable, laws=laws(facts, term))
    return term, facts, replace(hints, unsized=scope.unsized(term, *facts))


def _rivals(reading: Interpretation) -> tuple[tuple[str, Term], ...]:
    rivals = reading.rivals()
    for proviso, terms in rivals:
        if terms[:-1] != reading.terms[:-1]:
            raise Unread(f"an extremum may be over integers or reals; if over integers, assume '{proviso}'")
    return tuple((proviso, as_claim(terms[-1])) for proviso, terms in rivals)


def _lengths(claim: Term, declared: set[str]) -> Iterator[Term]:
    """An n of which nothing is said, but that a sum ends there, is not meant to leave fewer than no terms."""
    for part in subterms(claim):
        if part.op in (Op.SUM, Op.PRODUCT):
            low, high, _ = part.args
            if (
                high.free
                and not (low.free or opaque(high))
                and declared.isdisjoint(each.name for each in high.free)
            ):
                yield high >= (number(low.value - 1) if low.op is Op.NUMBER else low - 1)


def _refuse_lone_arguments(assumptions: Sequence[Term], claim: Term) -> None:
    """Given f(x) > 0 and no other word of x, the x may be one point or every point."""
    for assumption in assumptions:
        elsewhere = claim.free.union(*(each.free for each in assumptions if each is not assumption))
        calls = (part for part in subterms(assumption) if part.op is Op.APPLY and part.args[0] in claim.free)
        points = in_order(call.args[1] for call in calls if call.args[1].op is Op.VARIABLE)
        if points and elsewhere.isdisjoint(points) and points[0].sort == REAL and not points[0].random:
            name = points[0].name
            raise Unread(
                rf"'{name}' is in one assumption alone; if it is any point, add '\text{{ for all }} {name}'"
            )


def _refuse_doubtful_transposes(statements: Sequence[Node], terms: Sequence[Term]) -> None:
    """With no other word of T, x or y, the T of x^T y is hardly meant for a power."""
    letters = [each for each in tree.every(tree.Symbol, statements) if each.letter == "T"]
    exponents = [each for each in tree.every(tree.Power, statements) if each.exponent.letter == "T"]
    bounded = {x for each in terms[:-1] if each.op is not Op.EQ for x in each.free}
    factors = (x for each in subterms(*terms) if each.op is Op.MUL for x in each.args)
    powers = (each.args for each in factors if each.op is Op.POW and each.args[1].op is Op.VARIABLE)
    if len(letters) == len(exponents) and any(t.name == "T" and x.free - bounded for x, t in powers):
        raise Unread(r"'^T' may be a transpose or a power; write '^\top', or assume 'T \in \mathbb{R}'")


def _refuse_hidden_dependence(assumptions: Sequence[Node], claim: Node) -> None:
    """Given y = x², the derivative of xy by x may or may not see through the y."""
    equations = [each for each in assumptions if isinstance(each, tree.Relation) and each.sign in ("=", ":=")]
    binders = [(each, each.bound) for each in claim.every(tree.Binder)]
    derivatives = [(each, (each.variable.name,)) for each in claim.every(tree.Derivative)]
    for operator, bound in (*binders, *derivatives):
        inside = {each.letter for each in operator.free}.difference(bound, [""])
        for equation in (each for each in equations if each.left.letter in inside):
            if shared := {each.name for each in equation.right.free}.intersection(bound):
                dependence = f"'{equation.left.letter}' depends on '{min(shared)}'"
                raise Unread(f"{dependence}, which the claim binds; write it out there")
