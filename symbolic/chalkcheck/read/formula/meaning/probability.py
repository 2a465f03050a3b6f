"""Expectations and probabilities, with what they are conditioned on and the law that they are taken under."""

from collections.abc import Sequence

from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.evidence.randomness import beneath, is_evident
from chalkcheck.read.formula.meaning import dots, logic
from chalkcheck.read.formula.meaning.context import Context, Rule, Vague
from chalkcheck.read.formula.syntax.tree import DOTS, NOTHING, Node
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK
from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    LAW,
    ONE,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRIVIAL,
    ZERO,
    Array,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    build,
    equal,
    expectation,
    indicator,
    probability,
    variable,
)
from chalkcheck.terms.opaque import opaque, spine

_OPERATORS = {"E": Op.EXPECTATION, "Var": Op.VARIANCE, "Cov": Op.COVARIANCE}


def _items(node: Node) -> Sequence[Node]:
    return () if node is NOTHING else node.children if node.kind in ("list", "and") else (node,)


def _event(context: Context, node: Node) -> Term:
    return logic.joined(context, _items(node), every=True)


def generated(parts: Sequence[Term | dots.Run]) -> Term:
    if any(isinstance(each, dots.Run) and each.high == INFINITY for each in parts):
        raise Vague("cannot read the σ-algebra of an endless sequence")
    terms = [
        build(Op.HISTORY, each.low, each.high, each.function) if isinstance(each, dots.Run) else each
        for each in parts
    ]
    return terms[0] if len(terms) == 1 and terms[0].sort == SIGMA_ALGEBRA else build(Op.GENERATED, *terms)


def _conditioning(context: Context, node: Node) -> tuple[list[Term], Term]:
    """The events and the σ-algebra that follow a conditioning bar."""
    events, information = [], []
    for item in dots.listed(context, _items(node)):
        if isinstance(item, dots.Run) and item.body.sort == PROPOSITION:
            raise Vague("cannot read conditioning on a run of events")
        if isinstance(item, Term) and item.sort == PROPOSITION:
            events.append(item)
        else:
            information.append(item)
    plain = [each.body if isinstance(each, dots.Run) else each for each in information]
    if any(not each.random and each.sort != SIGMA_ALGEBRA for each in plain):
        raise Vague("cannot read conditioning on what is not random")
    return events, generated(information) if information else TRIVIAL


def _moment(context: Context, node: Node) -> Term:
    *operands, given, subscript = node.children
    averaged = _averaged(context, node)
    inside = (
        context.binding(*(each for each in averaged if each.op is Op.VARIABLE))
        if subscript.kind == "drawn"
        else context
    )
    values = [indicator(_event(inside, operands[0]))] if node.text == "P" else inside.terms(operands)
    values = [indicator(each) if each.sort == PROPOSITION else each for each in values]
    if node.text != "E" and any(isinstance(each.sort, Array) for each in values):
        raise Vague("cannot read the variance of a vector")
    events, algebra = _conditioning(inside, given)
    law, spelling = BASE_LAW, "probability" if node.text == "P" else ""
    if averaged:
        heads = {spine(each)[0] for each in averaged}
        others = {each for value in values for each in value.free if each.random and not opaque(each)} - heads
        if others or any(each.op is not Op.VARIABLE for each in averaged):
            raise Vague("cannot read an expectation over some of the random variables only")
        law = _drawn_law(context, subscript)
    elif _is_time(context, subscript) and algebra == TRIVIAL and node.text != "P" and values[0].random:
        algebra, spelling = (
            context.opaque(r"\mathcal{F}_{#1}", SIGMA_ALGEBRA, context.term(subscript)),
            "subscript",
        )
    elif subscript is not NOTHING:
        law = _law(context, subscript, values)
    if events:
        if law != BASE_LAW:
            raise Vague("cannot read conditioning on an event under another law")
        law = build(Op.TILT, indicator(all_of(events)))
    return build(_OPERATORS.get(node.text, Op.EXPECTATION), *values, law, algebra, spelling=spelling)


def _averaged(context: Context, node: Node) -> list[Term]:
    """The random variables that the subscript names, as in E_{x∼D} and E_X."""
    subscript = node.children[-1]
    if subscript.kind == "drawn":
        drawn = subscript.children[0]
        names = drawn.children if drawn.kind in ("list", "tuple") else (drawn,)
        if not all(each.is_name for each in names):
            raise Vague("cannot tell what the expectation averages over")
        return [variable(each.text, context.sort(each.key), random=True) for each in names]
    names = tuple(each for each in _items(subscript) if each != DOTS)
    if not names or not all(each.kind == "symbol" for each in names):
        return []
    inside = {each.key for each in beneath(node)}
    random = all(context.facts.random.get(each.key) or is_evident(each.key) for each in names)
    events = any(context.facts.shapes.get(each.key) is Shape.EVENT for each in names)
    if random and not events and not any(each.key in inside for each in names):
        raise Vague("cannot tell what the expectation averages over")
    return context.terms(names) if random and not events else []


def _drawn_law(context: Context, subscript: Node) -> Term:
    """Each way of drawing is a law of its own, which does not depend on the letter that is drawn."""
    if subscript.kind != "drawn":
        return BASE_LAW
    fixed = [variable(each.text) for each in subscript.children[0].free]
    try:
        return context.binding(*fixed).notation(subscript.source, LAW)
    except SortError:
        raise Vague("cannot read an expectation under a random law") from None


def _is_time(context: Context, subscript: Node) -> bool:
    """Eₜ is the expectation given what is known at time t."""
    return [each.text for each in subscript.free] == ["t"] and subscript.kind in ("symbol", "sum")


def _law(context: Context, subscript: Node, values: Sequence[Term]) -> Term:
    if subscript.text == "tilt" or (subscript.text == r"\mathbb{P}" and subscript.is_name):
        return context.term(subscript)
    if subscript.kind == "symbol" and context.facts.shapes.get(subscript.key) is Shape.EVENT:
        return build(Op.TILT, indicator(context.term(subscript)))
    if subscript.is_name and is_capital(subscript.text) and subscript.text not in context.bound:
        law = variable(subscript.text, LAW)
        if not any(each.name == law.name for value in values for each in value.free):
            return law
    names = {each.text for each in _items(subscript) if each.is_name}
    inside = [each for value in values for each in value.free if each.name in names]
    if any(bare_letter(each.name) not in GREEK or isinstance(each.sort, Function) for each in inside):
        raise Vague("cannot tell whether the subscript is averaged over")
    if not any(each.random for each in values):
        raise Vague("cannot tell what the expectation averages over")
    try:
        return context.notation(subscript.source, LAW)
    except SortError:
        raise Vague("cannot read an expectation under a random law") from None


def _distributed(context: Context, node: Node) -> Term:
    """X ∼ law gives the support, mean and variance of the common laws. The rest stays opaque."""
    subject, law = node.children
    name = bare_letter(law.text.replace(r"\mathrm", "")).lower() if law.kind == "distribution" else ""

    def facts(x: Term) -> Term:
        parameters = context.terms(law.children) if name and not isinstance(x.sort, Array) else []
        match parameters:
            case [p] if name in ("bern", "ber", "bernoulli") and not p.random:
                return all_of([equal(x, ZERO) | equal(x, ONE), equal(probability(equal(x, ONE)), p)])
            case [mean, square] if (
                name in ("n", "normal") and not mean.random and (square.op is Op.POW or square == ONE)
            ):
                known = [equal(expectation(x), mean), equal(build(Op.VARIANCE, x, BASE_LAW, TRIVIAL), square)]
            case [low, high] if name in ("u", "unif", "uniform") and law.source[-1].text != r"\{ \}":
                known = [low <= x, x <= high, equal(expectation(x), (low + high) / 2)] * (
                    not low.random and not high.random
                )
            case _:
                known = []
        return all_of([*known, context.notation(law.source, PROPOSITION, r"#1 \sim ", x)])

    return logic.each(context, subject, facts)


RULES: dict[str, Rule] = {
    "moment": _moment,
    "indicator": lambda context, node: indicator(_event(context, node.children[0])),
    "generated": lambda context, node: generated(dots.listed(context, node.children)),
    "distributed": _distributed,
}
