"""Other forms of a goal, which are no smaller but may be plainer. No author would call them its leaps."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations, product

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import actually, backwards, cut, instantiate, parts, rewritten, sides
from chalkcheck.prove.leap.agreement import follows, itself
from chalkcheck.prove.leap.index import head, landmarks
from chalkcheck.prove.leap.reduction import Reduction, by_laws, upward
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import (
    affine,
    atoms,
    canonical,
    collect,
    factors,
    gap,
    is_elementary,
    is_transparent,
    nested_atoms,
    product_of,
)
from chalkcheck.prove.probability import arrays
from chalkcheck.prove.probability.events import intersection
from chalkcheck.prove.probability.knowledge import is_mean
from chalkcheck.prove.probability.laws import replaced
from chalkcheck.prove.probability.unions import over_a_range
from chalkcheck.prove.shapes import shape
from chalkcheck.prove.sums import laws as sums
from chalkcheck.prove.theory import require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    RELATIONS,
    TRIVIAL,
    Op,
    Term,
    add,
    all_of,
    bind,
    equal,
    expectation,
    fits,
    fresh,
    indicator,
    rational,
    substitute,
    subterms,
    surely,
    unequal,
)


def through(goal: Term, values: dict[Term, Term]) -> Reduction:
    """The goal with other terms in the place of some atoms, and that these are equal."""
    require(values)
    kept = [itself(atom) for atom in _unknowns(goal) if atom not in values]
    rest = _with(goal, values)

    def justify(proof: Theorem, *equations: Theorem) -> Theorem:
        return backwards(logic.rewrite(goal, [*kept, *equations]), proof)

    return Reduction((rest, *(equal(*each) for each in values.items())), justify, telling=False)


def _with(goal: Term, values: dict[Term, Term]) -> Term:
    return substitute(goal, {atom: values.get(atom, atom) for atom in _unknowns(goal)})


def _unknowns(term: Term) -> list[Term]:
    """The sums, means, norms, values of unknown functions and the like, even inside elementary functions."""
    return [atom for atom in nested_atoms(term) if atom.args and not is_elementary(atom)]


def linearity(site: Site, goal: Term) -> Iterator[Reduction]:
    """Take sums, integrals and means apart, if a fact speaks of such a part, as Σp = 1 does."""
    facts = [each for each in site.bearing_on(goal) if each.is_informative and not each.is_structural]
    heads = {head(part) for each in facts for part in landmarks(each.statement)}
    wholes = (atom for atom in _unknowns(goal) if atom.op in heads and fits(atom.sort, REAL))
    values = {atom: _apart(site, atom) for atom in wholes if atom.op in (Op.SUM, Op.INTEGRAL, Op.EXPECTATION)}
    yield through(goal, {atom: value for atom, value in values.items() if shape(value) != shape(atom)})


def _apart(site: Site, atom: Term) -> Term:
    if atom.op is Op.EXPECTATION:
        body, law, given = atom.args
        found = collect(body, lambda each: each.random) if given == TRIVIAL else {body: ONE}
        return add(c if part == ONE else c * atom.with_args(part, law, given) for part, c in found.items())
    low, high, f = atom.args
    k, body = site.opened(f, atom)
    found = collect(body, lambda each: k in each.free)
    return add(
        c * canonical(high - low + 1)
        if part == ONE and atom.op is Op.SUM
        else c * atom.with_args(low, high, bind(k, part))
        for part, c in found.items()
    )


def conditioning(site: Site, goal: Term) -> Iterator[Reduction]:
    """ℙ(A | B) is ℙ(A ∩ B) / ℙ(B), and likewise for a mean given an event."""
    tilted = [atom for atom in _unknowns(goal) if atom.op is Op.EXPECTATION and atom.args[1].op is Op.TILT]
    tilted = [atom for atom in tilted if atom.args[1].args[0].op is Op.INDICATOR and atom.args[2] == TRIVIAL]
    require(tilted)
    values = {atom: _quotient(atom) for atom in tilted}
    divisors = (part.args[1] for part in subterms(goal, within=is_transparent) if part.op is Op.DIV)
    nonzero = [unequal(each, 0) for each in divisors if not values.keys().isdisjoint(atoms(each))]

    def justify(proof: Theorem) -> Theorem:
        equations = [_by_bayes(site.surely, x) if x in tilted else itself(x) for x in _unknowns(goal)]
        for each in nonzero:
            proof = cut(rewritten(site.prove(each), *equations), proof)
        return backwards(logic.rewrite(goal, equations), proof)

    given = all_of(_with(each, values) for each in nonzero)
    yield Reduction((_with(goal, values),), justify, telling=False, given=given)


def _quotient(mean: Term) -> Term:
    x, (weight,) = mean.args[0], mean.args[1].args
    joint = indicator(weight.args[0] & x.args[0]) if x.op is Op.INDICATOR else weight * x
    return expectation(joint) / expectation(weight)


def _by_bayes(site: Site, mean: Term) -> Theorem:
    x, (weight,) = mean.args[0], mean.args[1].args
    equation = site.granted(parts(site.granted(axioms.bayes(x, weight, TRIVIAL)))[1])
    if x.op is not Op.INDICATOR:
        return equation
    top, bottom = sides(equation)[1].args
    same = logic.symmetry(intersection(weight.args[0], x.args[0]))
    return logic.transitivity(equation, logic.rewrite(top / bottom, [replaced(top, same), itself(bottom)]))


def wider_event(site: Site, goal: Term) -> Iterator[Reduction]:
    """A bound on ℙ(B) is one on ℙ(A), if a fact says that A implies B."""
    chance, bound = goal.args
    require(goal.op in (Op.LE, Op.LT) and _is_a_chance(chance))
    for rule in (each.rule for each in site.bearing_on(goal)):
        if rule.condition == chance.args[0].args[0] and not rule.variables and rule.conclusion.random:
            wider = chance.with_args(indicator(rule.conclusion), *chance.args[1:])
            yield by_laws(site, goal, [goal.with_args(wider, bound), chance <= wider], telling=False)


def two_events(site: Site, goal: Term) -> Iterator[Reduction]:
    """ℙ(A) ≤ ℙ(B) + ℙ(C) or ℙ(A) ≥ ℙ(B) + ℙ(C) − 1, where facts bound those two, as of the tails of |X|."""
    places = [place for place, side in enumerate(goal.args) if any(map(_is_a_chance, atoms(side)))]
    require(goal.op is not Op.EQ and len(places) == 1 and _is_a_chance(chance := goal.args[places[0]]))
    bounds = (upward(x.statement) for x in site.bearing_on(goal) if x.statement.op in RELATIONS)
    others = (each.args[places[0]] for each in bounds if each.op is not Op.NE)
    near = [x for x in dict.fromkeys(others) if _is_a_chance(x) and x != chance and x.free <= chance.free]
    for first, second in islice(combinations(near, 2), 3):
        both = first + second - 1 if places[0] else first + second
        link = both <= chance if places[0] else chance <= both
        yield by_laws(site, goal, [substitute(goal, {chance: both}), link], telling=False)


def many_events(site: Site, goal: Term) -> Iterator[Reduction]:
    """The chance that one of a range of events happens is at most the sum of their chances."""
    chance, bound = goal.args
    require(goal.op is not Op.EQ and _is_a_chance(chance) and chance.args[0].args[0].op is Op.EXISTS)
    law = over_a_range(site.surely.context(goal, light=True), chance.args[0].args[0], chance.args[2])
    yield by_laws(site, goal, [goal.with_args(sides(law)[1], bound)], lambda: [law], telling=False)


def total_expectation(site: Site, goal: Term) -> Iterator[Reduction]:
    """𝔼[x] is 𝔼[𝔼[x | 𝒢]], where a fact bounds the inner mean."""
    bounds = (x for x in site.bearing_on(goal) if x.statement.op in (Op.LE, Op.GE) and x.statement.random)
    plain = [each for each in atoms(goal) if is_mean(each) and each.args[2] == TRIVIAL]
    for fact, atom in product(bounds, plain):
        inner, variables = fact.statement.args[0], frozenset(fact.rule.variables)
        at = match(inner.args[0], atom.args[0], variables, {}) if is_mean(inner) and inner.random else None
        if (
            at is not None
            and len(at) == len(variables)
            and atom in atoms(upward(goal).args[fact.statement.op is Op.GE])
        ):
            law = parts(axioms.tower(atom.args[0], substitute(inner, at).args[2], TRIVIAL))[1]
            yield by_an_equation(goal, logic.symmetry(site.surely.granted(law)))


def _is_a_chance(term: Term) -> bool:
    return is_mean(term) and term.args[0].op is Op.INDICATOR


def waypoint(site: Site, goal: Term) -> Iterator[Reduction]:
    """|a − b| is at most |a − m| + |b − m|, where a fact bounds the distance of a from m."""
    size, bound = goal.args
    require(goal.op is not Op.EQ and (ends := _ends(size)))
    for fact in (each for each in site.bearing_on(goal) if each.statement.op in (Op.LE, Op.LT)):
        variables = frozenset(fact.rule.variables)
        for near, far in permutations(_ends(fact.statement.args[0]), 2):
            is_fixed = far.free.isdisjoint(variables) and far not in ends and far.sort == ends[0].sort
            if is_fixed and match(near, ends[0], variables, {}) is not None:
                longer = add(size.with_args(each - far) for each in ends)
                yield by_laws(site, goal, [goal.with_args(longer, bound), size <= longer], telling=False)


def _ends(size: Term) -> tuple[Term, ...]:
    """The a and b of |a − b| or ‖a − b‖."""
    match size:
        case Term(Op.ABS | Op.NORM, (Term(Op.ADD, (a, Term(Op.NEG, (b,)))),)):
            return a, b
    return ()


def tower(site: Site, goal: Term) -> Iterator[Reduction]:
    """𝔼[𝔼[x | 𝒢] | ℋ] is 𝔼[x | ℋ]."""
    twice = [atom for atom in _unknowns(goal) if is_mean(atom) and is_mean(atom.args[0])]
    require(twice)
    laws = [parts(axioms.tower(x.args[0].args[0], x.args[0].args[2], x.args[2]))[1] for x in twice]
    kept = [itself(atom) for atom in _unknowns(goal) if atom not in twice]
    values = {x: x.with_args(x.args[0].args[0], *x.args[1:]) for x in twice}

    def justify(proof: Theorem) -> Theorem:
        return backwards(logic.rewrite(goal, [*kept, *map(site.surely.granted, laws)]), proof)

    yield Reduction((_with(goal, values),), justify, telling=False)


def forecast(site: Site, goal: Term) -> Iterator[Reduction]:
    """If 𝔼[g | 𝒢] = v, then v may stand for g in a mean that is linear in g, once 𝒢 is given."""
    facts = (each for each in site.bearing_on(goal) if each.statement.op is Op.EQ)
    known = [x for x in facts if arrays.is_mean(x.statement.args[0]) and x.statement.args[0].random]
    plain = [x for x in _unknowns(goal) if is_mean(x) and x.args[2] == TRIVIAL]
    inner = (x for each in plain for x in subterms(each.args[0]) if arrays.is_mean(x) and x.random)
    for mean, atom in product(inner, plain):
        if mean.args[0] in subterms(atom) and mean not in subterms(atom):
            body = substitute(atom.args[0], {mean.args[0]: mean})
            yield _by_conditioning(site, goal, atom, equal(expectation(atom.args[0], mean.args[2]), body))
            return
    for atom, fact in product(plain, known):
        pattern, variables = fact.statement.args[0].args[0], frozenset(fact.rule.variables)
        for at in (match(pattern, each, variables, {}) for each in subterms(atom.args[0])):
            if at is not None and len(at) == len(variables):
                mean, value = substitute(fact.statement, at).args
                body = substitute(atom.args[0], {mean.args[0]: value})
                yield _by_conditioning(site, goal, atom, equal(expectation(atom.args[0], mean.args[2]), body))
                return


def _by_conditioning(site: Site, goal: Term, atom: Term, inner: Term) -> Reduction:
    given, body = inner.args
    kept = [itself(each) for each in _unknowns(goal) if each != atom]

    def justify(proof: Theorem, equation: Theorem) -> Theorem:
        twice = site.surely.granted(parts(axioms.tower(atom.args[0], given.args[2], TRIVIAL))[1])
        value = logic.transitivity(logic.symmetry(twice), replaced(expectation(given), actually(equation)))
        return backwards(logic.rewrite(goal, [*kept, value]), proof)

    return Reduction((_with(goal, {atom: expectation(body)}), surely(inner)), justify, telling=False)


def reversal(site: Site, goal: Term) -> Iterator[Reduction]:
    """A sum of f(n − k) is a sum of f(k), from the other end."""
    for atom in (each for each in _unknowns(goal) if each.op is Op.SUM and fits(each.sort, REAL)):
        k, body = site.opened(atom.args[2], goal)
        counts = (x for x in subterms(body) if x.op is Op.ADD and x.sort == INTEGER and k in x.free)
        mirror = next((line[1] for x in counts if (line := affine(x, k)) and rational(line[0]) == -1), None)
        if mirror is not None and mirror.sort == INTEGER and k not in mirror.free:
            if shape(atom.args[2](mirror - k)).size < shape(body).size:
                yield by_an_equation(goal, sums.reversing(*atom.args, mirror))


def by_an_equation(goal: Term, equation: Theorem) -> Reduction:
    change = logic.rewrite(goal, [*(itself(x) for x in _unknowns(goal) if x != sides(equation)[0]), equation])
    return Reduction((sides(change)[1],), lambda proof: backwards(change, proof), telling=False)


def vanishing_factor(site: Site, goal: Term) -> Iterator[Reduction]:
    """Clear the fractions of an equation, and keep the one factor of its gap that looks to be zero."""
    require(goal.op is Op.EQ and site.glance.at(goal))
    written = {shape(atom): atom for atom in atoms(goal) if shape(atom).op is atom.op}
    powers = factors(shape(gap(goal)))[1]
    require(sum(any(atom.args for atom in atoms(base)) for base, _ in powers) > 1)
    require(all(atom in written for base, _ in powers for atom in atoms(base)))
    for base in (base for base, power in powers if power > 0):
        terms = collect(base, lambda _: True)
        left, right = (
            add(product_of(s * c.value, [(x, 1)]) for x, c in terms.items() if s * c.value > 0)
            for s in (1, -1)
        )
        part = substitute(equal(left, right), written)
        if site.glance.at(part):
            yield by_laws(site, goal, [part], telling=False)


def abstraction(site: Site, goal: Term) -> Iterator[Reduction]:
    """Take each sum, mean or the like for a plain number. The facts about those alone are kept."""
    ours = _unknowns(goal)
    require(any(atom.op is not Op.APPLY or atom.size > 12 for atom in ours) and not goal.random)
    known = [each.statement for each in site.bearing_on(goal) if each.is_ground and not each.is_plain]
    shapes = {shape(atom) for atom in ours}
    known = [each for each in known if all(shape(atom) in shapes for atom in _unknowns(each))]
    require(all(fits(atom.sort, REAL) for atom in ours) and atoms(goal) != (ours[0],))
    names: dict[Term, Term] = {}
    for atom in ours:
        names.setdefault(shape(atom), fresh("z", [goal, *site.variables, *names.values()], atom.sort))
    first = {names[shape(atom)]: atom for atom in reversed(ours)}

    def abstracted(term: Term) -> Term:
        return substitute(term, {atom: names[shape(atom)] for atom in _unknowns(term)})

    bounds = [z >= 0 for z, atom in first.items() if site.glance.at(atom >= 0)]
    conditions = list(dict.fromkeys([*map(abstracted, known), *bounds]))
    plain = abstracted(goal)

    def justify(proof: Theorem) -> Theorem:
        used = [each for each in conditions if each in proof.hypotheses]
        law = instantiate(logic.discharge(all_of(used), proof), first)
        stated = {abstracted(each): each for each in known}
        premises = (site.prove(stated[x] if x in stated else substitute(x, first)) for x in used)
        return follows(site, goal, law, *premises)

    yield Reduction((plain,), justify, telling=False, given=all_of(conditions))
