"""What goes without saying beside a claim: ranges of indices, adaptedness, masses that add up to 1."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice, permutations, product

from chalkcheck.notions.defined.density import is_over_everything
from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.laws import two_point
from chalkcheck.notions.defined.minimiser import EXTREME_POINT
from chalkcheck.notions.defined.norms import NORM
from chalkcheck.notions.defined.same_law import same_joint_law, same_law, says_alike
from chalkcheck.notions.defined.semidefinite import definite
from chalkcheck.read.formula.conventions import is_singled_out, occurrences
from chalkcheck.read.formula.syntax.habits import Habits, Sense
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    ONE,
    OVER_A_RANGE,
    PROPOSITION,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Array,
    Function,
    Op,
    Term,
    all_of,
    between,
    bind,
    build,
    conjuncts,
    equal,
    expectation,
    forall,
    free_variables,
    fresh,
    implies,
    in_order,
    opened,
    probability,
    rational,
    subterms,
    summation,
    unbind,
    variable,
    whole,
)
from chalkcheck.terms.opaque import ADMISSIBLE, is_arbitrary, is_member, spine, template_of
from chalkcheck.terms.sorts import dimensions

_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV)
_DENSITIES = ("p", "q", r"\pi")  # as the weight in a sum or an integral over everything
_OPTIMAL = ("^*", "_*", r"_{\min}", r"_{\mathrm{opt}}", r"^{\mathrm{opt}}")
_MEANS = (r"\mu", r"\boldsymbol{\mu}")
_GAINS = ("V", "Q", "v", "q", "U", "u")  # whose optimum may as well be the greatest value
_PROJECTION = re.compile(r"\\Pi|(\\\w+\{)*[pP]roj")


def index_ranges(claim: Term) -> tuple[Term, ...]:
    """In Σⱼ 1{j = i} pⱼ / pᵢ, the i is meant to be one of the values of j."""
    found = []
    for whole_sum in (each for each in subterms(claim) if each.op in OVER_A_RANGE):
        low, high, f = whole_sum.args
        j, body = unbind(f, [claim])
        ours = {each.args[0] for each in subterms(body) if each.op is Op.APPLY and each.args[1] == j}
        alike = {each.args[1] for each in subterms(claim) if each.op is Op.APPLY and each.args[0] in ours}
        alike |= (
            tested := {x for each in subterms(body) if each.op is Op.EQ and j in each.args for x in each.args}
        )
        letters = (x for x in in_order(alike & claim.free) if not x.random and x not in low.free | high.free)
        for each in letters:
            if each.sort == INTEGER or each in tested:
                found.append(all_of([between(low, each, high), *[whole(each)] * (each.sort != INTEGER)]))
    return tuple(dict.fromkeys([*found, *_choices(claim)]))


def ranges_of_laws(claim: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """Where something is said of X₁, …, Xₙ, the i of Xᵢ is meant to be one of 1, …, n. So is the 2 of X₂."""
    bounded = {side for each in facts if each.op in RELATIONS for side in each.args}
    entries = [x.args for x in subterms(claim) if x.op is Op.APPLY and x.args[1] in claim.free - bounded]
    numbered = [x.args for x in subterms(claim) if x.op is Op.APPLY and x.args[1].op is Op.NUMBER]
    found: list[Term] = []
    for i, law in (unbind(each.args[0], [claim]) for each in facts if each.op is Op.FORALL):
        if law.op is Op.IMPLIES and (ends := _ends(law.args[0], i)):
            ours = (j for x, j in entries if j.sort == i.sort and not j.random and x(i) in subterms(law))
            found += (between(ends[0], j, ends[1]) for j in ours if j not in law.free)
            shown = [j for x, j in numbered if x.sort == Function(i.sort, REAL) and x(i) in subterms(law)]
            if shown and ends[1].op is Op.VARIABLE and ends[1] not in claim.free | bounded:
                found.append(ends[1] >= max(shown, key=lambda j: rational(j) or 0))
    return tuple(dict.fromkeys(found))


def _ends(condition: Term, i: Term) -> tuple[Term, ...]:
    match conjuncts(condition):
        case [Term(Op.LE, (low, first)), Term(Op.LE, (second, high))] if first == i == second:
            return low, high
    return ()


def _choices(claim: Term) -> Iterator[Term]:
    """So is the Aₜ in Σⱼ 1{Aₜ = j}."""
    for whole_sum, around in (each for each in opened(claim) if each[0].op in OVER_A_RANGE):
        low, high, f = whole_sum.args
        j, body = unbind(f, [claim, *around])
        for test, bound in (x for x in opened(body, (*around, j)) if x[0].op is Op.EQ and j in x[0].args):
            for each in (x for x in test.args if (x.random or x.op is Op.APPLY) and j not in x.free):
                within = all_of([between(low, each, high), *[whole(each)] * (each.sort != INTEGER)])
                yield from [forall(in_order(within.free & {*bound}), within)] * (
                    low.free | high.free <= claim.free
                )


def independences(claim: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """What "by independence" means, unless the text has said it: the terms of a range, or two letters."""
    if any(each.op is Op.INDEPENDENT for fact in facts for each in occurrences(fact)):
        return ()
    found = []
    for low, high, f in (each.args for each in subterms(claim) if each.op in OVER_A_RANGE):
        i, body = unbind(f, [claim])
        entries = (x for x in subterms(body) if x.op is Op.APPLY and x.args[0].random and x.args[1] == i)
        match list(dict.fromkeys(entries)):
            case [entry] if not (low.random or high.random or isinstance(entry.sort, Function)):
                past = build(Op.HISTORY, low, i - ONE, bind(i, entry))
                apart = build(Op.INDEPENDENT, build(Op.GENERATED, entry), past)
                found.append(forall(i, implies(between(low, i, high), apart)))
    letters = [x for x in in_order(claim.free) if x.random]
    if len(letters) == 2 and all(x.sort in (REAL, INTEGER, PROPOSITION) for x in letters):
        found.append(build(Op.INDEPENDENT, *(build(Op.GENERATED, x) for x in letters)))
    return tuple(dict.fromkeys(found))


def adaptedness(
    claim: Term, facts: Sequence[Term], definitions: Sequence[tuple[Term, Term]], habits: Habits
) -> tuple[Term, ...]:
    """Beside ℱₜ, a random sequence of which nothing else is said is known at its own time.

    If ℱₜ is σ(X₁, …, Xₜ₋₁), or what came before round t, then Xₜ₋₁ is the last that is known.
    """
    letters = frozenset(each for each in claim.free if template_of(each) is None)
    families = [each for each in in_order(letters) if each.sort == Function(INTEGER, SIGMA_ALGEBRA)]
    if len(families) != 1:
        return ()
    family, s, t = families[0], variable("s", INTEGER), variable("t", INTEGER)
    defined = [value(t) for symbol, value in definitions if symbol == family]
    placed = [each.args[0] for fact in facts for each in occurrences(fact) if each.op is Op.MEASURABLE]
    equations = (each for fact in facts for each in occurrences(fact) if each.op is Op.EQ)
    placed += (
        each for each in equations if family in each.args[0].free and each.args[0].sort == SIGMA_ALGEBRA
    )
    unplaced = letters.difference(*(each.free for each in (*placed, *defined)))
    now = t - 1 if (Sense.BEFORE, family.name + "_") in habits.senses else t
    latest = [x(now) for x in in_order(unplaced) if x.random and x.sort == Function(INTEGER, REAL)]
    histories = (each.args for each in subterms(*defined) if each.op is Op.HISTORY)
    latest += (x for _, last, terms in histories if (x := terms(last)).sort == REAL and x.free & letters)
    known = [forall(t, build(Op.MEASURABLE, each, family(t))) for each in latest]
    return (forall([s, t], implies(s <= t, build(Op.COARSER, family(s), family(t)))), *known) if known else ()


def sample_means(claim: Term, facts: Sequence[Term], habits: Habits) -> tuple[Term, ...]:
    """Beside a sum or a product of the xᵢ, or a law for them, an x̄ that is not described is their mean."""
    found = []
    sums = [each.args for each in subterms(claim) if each.op in (Op.SUM, Op.PRODUCT)]
    for i, law in (unbind(each.args[0], [claim]) for each in facts if each.op is Op.FORALL and not sums):
        if law.op is Op.IMPLIES and (ends := _ends(law.args[0], i)):
            sums.append((*ends, bind(i, law.args[1])))
    for low, high, f in (each for each in sums if each[0] == ONE or _is_unsaid(each[0])):
        i, body = unbind(f, [claim])
        for entry in (each for each in subterms(body) if each.op is Op.APPLY and each.args[1] == i):
            name = rf"\bar{{{spine(entry)[0].data}}}"
            barred = (x for x in subterms(claim) if spine(x)[0].data == name and x.args[1:] in ((), (high,)))
            if entry.sort == REAL and habits.senses.isdisjoint((Sense.NO_MEAN, name + x) for x in ("", "_")):
                mean = summation(i, low, high, entry) / (high if low == ONE else high - low + 1)
                found += [equal(x, mean) for x in barred if x.sort == REAL and x.random == entry.random]
    return tuple(dict.fromkeys(found))


def named_moments(claim: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """Where nothing describes them, μ_X and the μ of 𝔼(X − μ)² are the mean of X, and σ_X² its variance."""
    letters = [each for each in in_order(claim.free.difference(free_variables(*facts))) if not each.random]
    beneath = set(subterms(*(each.args[0] for each in subterms(claim) if each.op is Op.EXPECTATION)))
    for x, name in product((each for each in in_order(claim.free) if each.random), letters):
        if name.sort != x.sort or isinstance(x.sort, Function) or x.sort == PROPOSITION:
            continue
        is_a_centre = name.name in _MEANS and x - name in beneath
        if is_a_centre or name.name == rf"\mu_{x.name}":
            yield equal(name, expectation(x))
        elif name.name == rf"\sigma_{x.name}" and x.sort == REAL:
            yield equal(name**2, build(Op.VARIANCE, x, BASE_LAW, TRIVIAL))


def copies(claim: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """Beside a sample of Xᵢ, a bare X has the law of each, unless a formula makes something else of it."""
    letters = [each for each in in_order(free_variables(claim, *facts)) if each.random]
    tied = [each.free for each in (claim, *facts) if each.random or _has_a_limit(each)]
    found, drawn, i = [], dict[Term, Term](), variable("i", INTEGER)
    for x, member in product(letters, [each for each in letters if each in claim.free]):
        is_another = any({x, member} <= each for each in tied) or _differ(x, member, facts)
        is_a_matrix = isinstance(x.sort, Array) and x.sort.columns != ONE  # It holds the sample.
        if not (isinstance(x.sort, Function) or x.sort == PROPOSITION or is_a_matrix or is_another):
            if member.name in (x.name, x.name + "^{()}") and member.sort == Function(INTEGER, x.sort):
                drawn[x] = member(i).spelled("_")
            elif member.sort == x.sort and re.fullmatch(rf"{re.escape(x.name)}_\d", member.name):
                found.append(same_law(member, x))
    if drawn:
        found.append(forall(i, implies(i >= 1, same_joint_law([*drawn.values()], [*drawn]))))
    return tuple(found)


def _differ(x: Term, member: Term, facts: Sequence[Term]) -> bool:
    """The sample is said to be of another letter, or the two are given different laws."""
    alike = (each.free for each in facts if member in each.free and says_alike(each))
    originals = {y for each in alike for y in each if not isinstance(y.sort, Function) and y.random}
    drawn = filter(None, (FOLLOWS.arguments(part) for each in facts for part, _ in opened(each)))
    laws = {law for y, law in drawn if spine(y)[0] in (x, member)}
    return len(laws) > 1 or any(not y.name.startswith(x.name) for y in originals)


def _has_a_limit(term: Term) -> bool:
    return any(each.op is Op.LIMIT for each in occurrences(term))


def fixed_starts(claim: Term) -> tuple[Term, ...]:
    """In a bound on a mean of xₖ, what is random only through x₀ or x₁ is its own mean. X₁ is a sample."""
    outside = list(subterms(claim, within=lambda each: each.op in (*RELATIONS, *_ARITHMETIC)))
    parts = [each for each in outside if each.random and each.op not in (*RELATIONS, *_ARITHMETIC)]
    means = (each for each in occurrences(claim) if each.op is Op.EXPECTATION and not each.random)
    entries = (x for each in means for x in occurrences(each) if x.op is Op.APPLY and x.args[0].random)
    iterates = {
        x.args[0] for x in entries if x.args[1].op is not Op.NUMBER and not is_capital(spine(x)[0].name)
    }
    if claim.op is Op.EQ or not all(x in iterates for each in parts for x in each.free if x.random):
        return ()
    shifted = (
        x for x in outside if x.op is Op.ADD and x not in claim.args and len({*x.args} & {*parts}) == 1
    )
    return tuple(
        equal(expectation(x), x) for x in (*shifted, *parts) if x.sort == REAL and _is_at_the_start(x)
    )


def _is_at_the_start(term: Term) -> bool:
    if term.op is Op.APPLY and term.args[0].random:
        return term.args[1] in (ZERO, ONE)
    return not term.random or (bool(term.args) and all(map(_is_at_the_start, term.args)))


def projections(claim: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """Π(y) is no further than y from the x* of ‖… − x*‖, as that is meant to lie in the convex set."""
    norms = (each.args[0] for each, _ in opened(claim) if each.op is Op.NORM and each.data == "2")
    ends = (each.args[-1].args[0] for each in norms if each.op is Op.ADD and each.args[-1].op is Op.NEG)
    inside = claim.free.difference(*(each.free for each in facts if each.op is Op.NOT))  # unless x* ∉ K
    points, found = [each for each in ends if each.op is Op.VARIABLE and each in inside], []
    for value, bound in (each for term in (claim, *facts) if points for each in opened(term)):
        is_named = value.op is Op.APPLY and _PROJECTION.match(str(spine(value)[0].data))
        if is_named and value.sort == value.args[1].sort == points[0].sort:
            projection, y = value.args[0], fresh("y", [claim, value], value.sort)
            near, far = (build(Op.NORM, each - points[0], data="2") for each in (projection(y), y))
            found.append(forall([*in_order(projection.free.intersection(bound)), y], near <= far))
    return tuple(dict.fromkeys(found))


def weights_of_norms(claim: Term) -> tuple[Term, ...]:
    """Whoever writes ‖x‖_A means A to be symmetric, with a form that is never negative."""
    weights = (said[1] for each in subterms(claim) if (said := NORM.arguments(each)))
    matrices = (x.args[0] if x.op is Op.INVERSE else x for x in weights if isinstance(x.sort, Array))
    return tuple(x for each in dict.fromkeys(matrices) for x in conjuncts(definite(each, strictly=False)))


def optimal_values(claim: Term) -> tuple[Term, ...]:
    """Beside a function f, an f* that has no definition is its least value, which it takes at x*."""
    found, named = [], {each.name: each for each in in_order(claim.free)}
    for f in (
        each for each in named.values() if isinstance(each.sort, Function) and each.sort.result == REAL
    ):
        assert isinstance(f.sort, Function)
        least = next((named[f.name + each] for each in _OPTIMAL if f.name + each in named), None)
        least = least if f.sort.argument != INTEGER and f.name not in _GAINS else None
        if least is not None and least.sort == REAL and not least.random:
            points = (x for x in named.values() if x.name.endswith(_OPTIMAL) and x.sort == f.sort.argument)
            found += [equal(least, f(x)) for x in points if x != least]
            values = [each for each in occurrences(claim) if each.op is Op.APPLY and each.args[0] == f]
            law = forall(x := variable("x", f.sort.argument), least <= f(x))
            found += [law, *(least <= each for each in values[: len({*values}) == 1] if each.closed)]
    return tuple(found)


def usual_ranges(claim: Term, facts: Sequence[Term], reasons: Sequence[Term]) -> tuple[Term, ...]:
    """A sum over a bare i runs over the usual indices, and a bare extremum over all values."""
    found: list[Term] = []
    for term in (
        claim,
        *reasons,
        *(each for each in facts if each.op is Op.EQ and each.args[0] in claim.free),
    ):
        for low, high, f in (each.args for each in occurrences(term) if each.op in OVER_A_RANGE):
            if _is_unsaid(low) or _is_unsaid(high):
                ends = next(_ranges_for(f, term, claim, facts), ())
                found += (
                    equal(x, y) for x, y in zip((low, high), ends, strict=False) if _is_unsaid(x) and x != y
                )
    return tuple(dict.fromkeys(found))


def members_at_hand(claim: Term, unfolded: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
    """Beside an extremum of L(h) over h ∈ H, or a law for such h, the ĥ of L(ĥ) is meant to be in H."""
    found: list[Term] = []
    extrema = [each.args for each in subterms(claim) if each.op in (Op.SUPREMUM, Op.INFIMUM)]
    extrema += (tuple(EXTREME_POINT.arguments(each) or ()) for each in EXTREME_POINT.uses(unfolded))
    for x, law in (unbind(each.args[0], [claim]) for each in facts if each.op is Op.FORALL):
        if law.op is Op.IMPLIES and any(is_singled_out(each) for each in law.free & claim.free):
            extrema.append(tuple(bind(x, each) for each in law.args))
    for condition, f in extrema:
        x, body = unbind(f, [claim])
        ours = {each.args[0] for each in subterms(body) if each.op is Op.APPLY and each.args[1] == x}
        points = (each.args[1] for each in subterms(claim) if each.op is Op.APPLY and each.args[0] in ours)
        if template_of(spine(condition(x))[0]) not in (None, ADMISSIBLE):
            named = (each for each in points if spine(each)[0].op is Op.VARIABLE and each.sort == x.sort)
            found += (condition(each) for each in named if not each.random)
    return tuple(dict.fromkeys(found))


def points_of_domains(unfolded: Term) -> tuple[Term, ...]:
    """What is defined only on a named set is meant to be taken at its members."""
    found: list[Term] = []
    for cases, around in (each for each in opened(unfolded) if each[0].op is Op.IF):
        conditions, elsewhere = conjuncts(cases.args[0]), cases.args[2]
        is_partial = elsewhere.op is Op.APPLY and spine(elsewhere)[0].op is Op.VARIABLE
        if is_partial and all((template_of(spine(x)[0]) or "").startswith(r"#1 \in") for x in conditions):
            found += (forall(in_order(x.free.intersection(around)), x) for x in conditions)
    return tuple(dict.fromkeys(found))


def _is_unsaid(end: Term) -> bool:
    return end.op is Op.VARIABLE and is_arbitrary(end)


def _ranges_for(f: Term, term: Term, claim: Term, facts: Sequence[Term]) -> Iterator[tuple[Term, ...]]:
    """Those of the facts about its sequences, of other sums of them, of a sample or a vector."""
    sequences = {each for each in f.free if isinstance(each.sort, Function)}
    for i, law in (unbind(each.args[0]) for each in facts if each.op is Op.FORALL):
        if law.op is Op.IMPLIES and law.free & sequences and (ends := _ends(law.args[0], i)):
            yield ends
    written = (x for each in (claim, *facts) for x in occurrences(each))
    others = (each.args for each in written if each.op in OVER_A_RANGE and each.free & sequences)
    yield from (
        each[:2]
        for each in others
        if each[0] == ONE and each[1].op is Op.VARIABLE and not _is_unsaid(each[1])
    )
    counts = (
        x for x in in_order(term.free) if x.name == "n" and x.sort in (INTEGER, REAL) and x not in f.free
    )
    yield from ((ONE, each) for each in counts if sequences)
    vectors = (each.args[0].sort for each in occurrences(f) if each.op is Op.ENTRY and not each.closed)
    yield from ((ONE, each.rows) for each in vectors if isinstance(each, Array) and each.columns == ONE)
    alike = (each.args for each in occurrences(claim) if each.op in OVER_A_RANGE and each.free & sequences)
    yield from (each[:2] for each in islice(alike, 1))


def masses(claim: Term, laws: Container[str]) -> tuple[Term, ...]:
    """What the text uses as a law is not negative, and adds up to 1 over all its values."""
    found = []
    for total, around in (each for each in opened(claim) if each[0].op in (Op.SUM, Op.INTEGRAL)):
        low, high, f = total.args
        x, body = unbind(f, [claim, *around])
        is_whole = (
            total.op is Op.SUM and low == ONE and (high.op is Op.VARIABLE or total.spelling == "members")
        )
        for mass in (each for each in subterms(body) if each.op is Op.APPLY and each.sort == REAL):
            (p, point), name = mass.args, spine(mass)[0].data
            is_a_law = name in laws and is_whole and high not in around
            is_a_law |= is_over_everything(total) and (
                name in laws or (name in _DENSITIES and mass in body.args)
            )
            is_a_law &= not (p.op is Op.APPLY and p.spelling == "()")  # p(x, y) may be a joint law.
            if is_a_law and p not in around and (point == x or is_member(point)) and x in point.free - p.free:
                summed = total.with_args(low, high, bind(x, mass).spelled(f.spelling))
                general, y = in_order(summed.free.intersection(around)), fresh("x", [p], point.sort)
                found += [forall(general, equal(summed, 1)), forall([*general, y], p(y) >= 0)]
    return tuple(dict.fromkeys(found))


def two_values(claim: Term, facts: Sequence[Term]) -> Iterator[Term]:
    """If ℙ(X = a) = p and ℙ(X = b) = 1 − p, then that is the whole law of X."""
    masses = defaultdict[Term, dict[Term, Term]](dict)
    for fact in facts:
        match fact:
            case Term(
                Op.EQ, (Term(Op.EXPECTATION, (Term(Op.INDICATOR, (Term(Op.EQ, (x, a)),)), *_)) as chance, p)
            ):
                if chance == probability(equal(x, a)) and not any(each.random for each in a.free | p.free):
                    masses[x][a] = p
    for x, values in masses.items():
        for (a, p), (b, q) in permutations(values.items(), 2):
            is_the_rest = q == 1 - p or sum(rational(each) or 2 for each in (p, q)) == 1
            if is_the_rest and spine(x)[0] in claim.free:
                yield FOLLOWS(x, two_point(a, b, p))
                break


def draws(claim: Term, laws: Container[str]) -> tuple[Term, ...]:
    """An I that is drawn from p is i with the chance p(i), given what its mean is conditioned on."""
    found: list[Term] = []
    for mean in (each for each in subterms(claim) if each.op is Op.EXPECTATION):
        inside = list(opened(mean.args[0]))
        chances = [x for x, _ in inside if x.op is Op.APPLY and x.sort == REAL and spine(x)[0].data in laws]
        chances = [each for each in chances if not each.random or mean.args[-1] != TRIVIAL]
        for test, bound in (each for each in inside if each[0].op is Op.EQ):
            drawn, values = ([x for x in test.args if x.random is each] for each in (True, False))
            for p in (each for each in chances if drawn and [each.args[1]] == values):
                chance = mean.with_args(build(Op.INDICATOR, test), *mean.args[1:])
                known = [build(Op.MEASURABLE, p, mean.args[-1])] * p.random
                found += (forall(in_order(x.free & {*bound}), x) for x in (equal(chance, p), *known))
    return tuple(dict.fromkeys(found))


def tacit(claim: Term) -> tuple[Term, ...]:
    """What notation says by itself: a domain has some measure, a set some size, and a vector an entry."""
    found = [
        each.args[1] > 0 for each in subterms(claim) if each.op is Op.INTEGRAL and each.spelling == "members"
    ]
    counted = (each for each in subterms(claim) if each.op in OVER_A_RANGE and each.spelling == "members")
    measured = (x.args[0].sort for x in subterms(claim) if x.op is Op.NORM and x.data in ("1", "inf"))
    found += (size >= 1 for sort in measured for size in dimensions(sort) if size.free)
    return tuple(dict.fromkeys([*found, *(each.args[1] >= 0 for each in counted)]))
