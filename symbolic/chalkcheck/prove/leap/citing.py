"""Putting a fact to use: a part of the goal gives way to its value or its bound, or the fact is added in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import backwards, sides
from chalkcheck.prove.leap.agreement import follows, itself, same
from chalkcheck.prove.leap.arithmetic import scaling
from chalkcheck.prove.leap.index import Fact, head, landmarks, namesakes, subjects, symbols
from chalkcheck.prove.leap.reduction import Reduction, tried, upward, weakly
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import Match, match
from chalkcheck.prove.polynomials import atoms, canonical, collect, factors, gap, is_comparison, is_strict
from chalkcheck.prove.shapes import difference, is_algebraic, shape, unknowns
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    ONE,
    REAL,
    ZERO,
    Array,
    Op,
    Term,
    add,
    bind,
    equal,
    fits,
    rational,
    substitute,
    subterms,
)

_ORDERS = (Op.EQ, Op.LE, Op.LT, Op.GE, Op.GT)
_MOST_INSTANCES = _MOST_LOOKS = 6
_RISING = frozenset(
    {Op.ADD, Op.MUL, Op.EXP, Op.LN, Op.MAX, Op.MIN, Op.FLOOR, Op.LAMBDA, Op.EXPECTATION}
    | {Op.SUM, Op.SERIES, Op.INTEGRAL, Op.PRODUCT, Op.MAXIMUM, Op.MINIMUM, Op.SUPREMUM, Op.INFIMUM}
)


@lru_cache(maxsize=20_000)
def distance(goal: Term) -> int:
    """How far the sides are from being the same. An unknown counts twice if it stands on one side only."""
    left, right = goal.args
    if shape(left) == shape(right) or not (fits(left.sort, REAL) or isinstance(left.sort, Array)):
        return int(shape(left) != shape(right))
    rest = difference(left, right)
    if rest.op is Op.ZERO or (
        rest.op is Op.NUMBER and rest.value >= 0 and (goal.op is not Op.EQ or rest == ZERO)
    ):
        return 0
    return 1 + len(unknowns(rest)) + len(unknowns(rest) - (unknowns(left) & unknowns(right)))


def citations(site: Site, goal: Term) -> list[Reduction]:
    """The uses of a fact that may help, the most promising first.

    The first part of each is what remains to be shown. Any other part is the fact in its place.
    """
    facts = [
        each
        for each in site.bearing_on(goal)
        if each.statement.op in _ORDERS and (goal.op is not Op.EQ or each.statement.op is Op.EQ)
    ]
    found: dict[Term, Reduction] = {}
    for fact, move in product(facts, (_replacements, _additions)):
        for reduction in tried(move(site, goal, fact)):
            rest = reduction.parts[0]
            site.search.spend(0.1 + 0.006 * rest.size)
            if shape(rest) not in found or (len(found[shape(rest)].parts) > 1 and not distance(rest)):
                found[shape(rest)] = reduction
    found.pop(shape(goal), None)
    nearest = sorted(found.values(), key=lambda x: (distance(x.parts[0]), x.parts[0].size))[:_MOST_LOOKS]
    return sorted(nearest, key=lambda each: distance(each.parts[0]) > 0 and not site.glance.at(each.parts[0]))


def _completed(site: Site, fact: Fact, found: Match, goal: Term) -> Iterator[Match]:
    """Values for all the variables of a fact: from other parts of the goal, or else by their names."""
    variables = frozenset(fact.rule.variables)
    missing = variables - found.keys()
    if not missing:
        yield found
        return
    targets = [part for part in subterms(goal) if part.args]
    patterns = (part for part in subterms(fact.statement) if part.free & missing and not is_algebraic(part))
    for pattern in (each for each in patterns if each.args and each != fact.statement):
        for target in (each for each in targets if head(each) == head(pattern)):
            if (more := match(pattern, target, variables, found)) is not None and len(more) > len(found):
                yield from _completed(site, fact, more, goal)
    named = namesakes(missing, goal.free | site.index.defined)
    if len(named) == len(missing):
        yield found | named


def _slopes(term: Term) -> list[int]:
    """Whether a term is likely to rise or to fall with each argument; 0 if there is no telling."""
    match term:
        case Term(Op.NEG):
            return [-1]
        case Term(Op.DIV):
            return [1, -1]
        case Term(Op.LOG):
            return [1, 0]
        case Term(Op.POW, (_, power)):
            return [-1 if power.op is Op.NEG or (rational(power) or 0) < 0 else 1, 1]
        case Term(Op.MUL, parts) if sum(each.op is Op.NEG or (rational(each) or 0) < 0 for each in parts) % 2:
            return [1 if each.op is Op.NEG else -1 for each in parts]
        case Term(Op.LE | Op.LT):
            return [-1, 1]
        case Term(Op.GE | Op.GT):
            return [1, -1]
    return [int(term.op in _RISING or term.op is Op.INDICATOR)] * len(term.args)


def _mapped(
    site: Site, term: Term, slope: int, change: Callable[[Term, int], Term | None], wanted: frozenset[Term]
) -> Term:
    """The term with its outermost parts changed, beneath binders too. Each part has the wanted symbols."""
    if not wanted <= term.free:
        return term
    if (new := change(term, slope)) is not None:
        return new
    if term.op is Op.LAMBDA:
        x, body = site.opened(term)
        other = _mapped(site, body, slope, change, wanted)
        return term if other == body else bind(x, other).spelled(term.spelling)
    pairs = zip(term.args, _slopes(term), strict=True)
    return term.with_args(*(_mapped(site, arg, slope * way, change, wanted) for arg, way in pairs))


def _replacements(site: Site, goal: Term, fact: Fact) -> Iterator[Reduction]:
    """Where one side of the fact is a single thing, the other side may take its place."""
    statement = upward(fact.statement)
    # The goal is the stronger if a part moves against its slope: up where that is −1, and down where it is 1.
    for slope, (old, new) in ((-1, statement.args), (1, statement.args[::-1])):
        wanted = symbols(old) - set(fact.rule.variables)
        single = not is_algebraic(old) or _is_defined_as_a_whole(old)
        if single and wanted and wanted <= goal.free and (statement.op is Op.EQ or new != ZERO):
            yield from _Replacement(site, goal, fact, wanted, None if statement.op is Op.EQ else slope).all(
                old, new
            )


@dataclass(frozen=True)
class _Replacement:
    site: Site
    goal: Term
    fact: Fact
    wanted: frozenset[Term]  # the symbols that each part to be replaced has
    slope: int | None  # of the goal in such a part; an equation needs none

    def _changed(self, change: Callable[[Term], Term | None]) -> Term:
        def where_it_may(part: Term, slope: int) -> Term | None:
            return change(part) if self.slope in (None, slope) else None

        return _mapped(self.site, self.goal, 1, where_it_may, self.wanted)

    def all(self, old: Term, new: Term) -> Iterator[Reduction]:
        """Of all the matching parts at once, unless the fact is a recursion, and of each alone."""
        found: dict[Term, tuple[Term, Match]] = {}

        def look(part: Term) -> None:
            if head(part) == head(old):
                self.site.search.spend(0.01)
                values = match(old, part, frozenset(self.fact.rule.variables), {})
                for each in (
                    () if values is None else islice(_completed(self.site, self.fact, values, self.goal), 1)
                ):
                    if (value := attempt(substitute, new, each)) is not None:
                        found[part] = (tidied(value), each)

        self._changed(look)
        choices = [{part: found[part]} for part in islice(found, _MOST_INSTANCES)]
        if len(found) > 1 and all(head(each) != head(old) for each in subterms(new)):
            choices.insert(0, found)
        yield from filter(None, (attempt(self._of, chosen) for chosen in choices))

    def _of(self, chosen: dict[Term, tuple[Term, Match]]) -> Reduction:
        site, goal, values = self.site, self.goal, {part: value for part, (value, _) in chosen.items()}
        rest = self._changed(values.get)
        if self.slope is not None:
            return _by_links(site, goal, rest, Term.__le__)
        if any(not part.free <= goal.free for part in chosen) or substitute(goal, values) != rest:
            return _by_links(site, goal, rest, equal)

        def rewrite(proof: Theorem) -> Theorem:
            equations = [
                _as(site, equal(x, values[x]), site.instance(self.fact, at)) for x, (_, at) in chosen.items()
            ]
            theorem = backwards(logic.rewrite(goal, equations), proof)
            return site.remark(theorem, "Use {}.", equations[0].conclusion)

        return Reduction((rest,), rewrite)


def _by_links(site: Site, goal: Term, rest: Term, relation: Callable[[Term, Term], Term]) -> Reduction:
    """Each side of the goal is linked to that of the rest, by a descent to the place of the fact."""
    (left, right), (low, high) = goal.args, rest.args
    links = [relation(a, b) for a, b in ((left, low), (high, right)) if a != b]

    def chain(proof: Theorem, *proofs: Theorem) -> Theorem:
        if is_comparison(goal):
            return site.linearly(goal, proof, *proofs)
        to_rest = [each if sides(each)[0] == left else logic.symmetry(each) for each in proofs]
        return backwards(logic.rewrite(goal, [*map(itself, goal.args), *to_rest]), proof)

    return Reduction((rest, *links), chain)


def _is_defined_as_a_whole(side: Term) -> bool:
    """σ² in σ² = Var X, or ‖g‖² in ‖g‖² ≤ G²."""
    return side.op is Op.POW or side.op in (Op.INNER, Op.MATMUL)


def tidied(term: Term) -> Term:
    """With x((t − 1) + 1) as x(t)."""
    indices = (part.args[1] for part in subterms(term) if part.op is Op.APPLY and part.args[1].op is Op.ADD)
    shorter = {each: shape(each) for each in indices if shape(each).size < each.size - 1}
    return substitute(term, shorter)


def _as(site: Site, wanted: Term, equation: Theorem) -> Theorem:
    """An equation, perhaps turned round, with sides of the same shapes."""
    if shape(wanted.args[0]) != shape(sides(equation)[0]):
        equation = logic.symmetry(equation)
    (left, right), (a, b) = wanted.args, sides(equation)
    return logic.transitivity(logic.transitivity(same(site, left, a), equation), same(site, b, right))


def instances_at(site: Site, goal: Term, fact: Fact) -> Iterator[Match]:
    """Values at which the fact has a landmark of the goal."""
    variables = frozenset(fact.rule.variables)
    if not variables:
        yield {}
        return
    for target in dict.fromkeys(landmarks(goal)):
        for pattern in dict.fromkeys(landmarks(fact.statement)):
            if head(pattern) == head(target):
                site.search.spend(0.01)
                if (values := match(pattern, target, variables, {})) is not None:
                    yield from islice(_completed(site, fact, values, goal), _MOST_INSTANCES)


def _additions(site: Site, goal: Term, fact: Fact) -> Iterator[Reduction]:
    """The gap is a multiple of the fact's gap, plus a rest in which one of their common parts is gone."""
    require(is_comparison(goal) and is_comparison(fact.statement))
    ours = shape(gap(goal))
    distinct = {tuple(each[x] for x in fact.rule.variables): each for each in instances_at(site, goal, fact)}
    for values in islice(distinct.values(), 2 * _MOST_INSTANCES):
        instance = attempt(substitute, fact.statement, values)
        theirs = ZERO if instance is None else shape(gap(instance))
        common = sorted(set(atoms(ours)) & set(atoms(theirs)), key=lambda atom: atom.order, reverse=True)
        telling = [atom for atom in common if atom.args or subjects(atom.free)]
        for multiple in dict.fromkeys(
            attempt(_multiple, ours, theirs, atom) for atom in (telling or common)[:3]
        ):
            site.search.spend(0.05)
            if multiple is not None and instance is not None:
                if instance.op is Op.EQ or factors(multiple)[0] > 0 or multiple.op is Op.ADD:
                    yield from filter(None, [attempt(_adding, site, goal, fact, values, instance, multiple)])


def _multiple(ours: Term, theirs: Term, atom: Term) -> Term | None:
    """The multiple of one gap that holds the other's highest power of the atom."""
    mine, other = (collect(each, lambda part: part == atom) for each in (ours, theirs))
    part = max(other, key=lambda each: (each != ONE, each.order))
    require(part in mine)
    multiple = canonical(mine[part] / other[part])
    below = (atom for base, power in factors(multiple)[1] if power < 0 for atom in atoms(base))
    require(all(not subjects(atom.free) for atom in below) or _is_multiple(ours, theirs))
    return multiple


def _is_multiple(ours: Term, theirs: Term) -> bool:
    return all(base.op is not Op.ADD for base, _ in factors(ours / theirs)[1])


def _adding(site: Site, goal: Term, fact: Fact, values: Match, instance: Term, multiple: Term) -> Reduction:
    excess = canonical(shape(gap(goal)) - multiple * shape(gap(instance)))
    written = {shape(atom): atom for each in (tidied(instance), goal) for atom in atoms(each) if atom.args}
    written = {key: atom for key, atom in written.items() if not is_algebraic(atom) and key.sort == atom.sort}
    low, high = (substitute(each, written) for each in balanced(excess))
    spare = is_strict(goal) and is_strict(instance)
    rest = weakly(goal, low, high) if spare else goal.with_args(low, high)

    multiple = substitute(multiple, written)
    if instance.op is not Op.EQ and multiple.free:
        require(site.glance.at(multiple >= 0) is not False)

    def justify(proof: Theorem) -> Theorem:
        known = site.instance(fact, values)
        laws = [scaling(multiple, gap(instance))]
        if instance.op is not Op.EQ and multiple.free:
            laws.append(site.prove(multiple > 0 if spare else multiple >= 0))
        return site.remark(follows(site, goal, proof, known, *laws), "Use {}.", tidied(instance))

    return Reduction((rest,), justify)


def balanced(excess: Term) -> tuple[Term, Term]:
    """What it takes away, and what it adds."""
    terms = collect(excess, lambda atom: bool(atom.args) or bool(subjects(atom.free)))
    low, high = (
        add(_times(canonical(sign * c), part) for part, c in terms.items() if sign * factors(c)[0] > 0)
        for sign in (-1, 1)
    )
    return low, high


def _times(coefficient: Term, part: Term) -> Term:
    return part if coefficient == ONE else coefficient if part == ONE else coefficient * part
