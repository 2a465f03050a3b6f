"""Expectations and probabilities, with what they are conditioned on and the law that they are taken under."""

from collections.abc import Sequence

from chalkcheck.read.formula.evidence.declarations import is_distribution
from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.evidence.randomness import beneath, is_evident
from chalkcheck.read.formula.meaning import dots, logic
from chalkcheck.read.formula.meaning.context import Context, Rules, Vague
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Node, Nodes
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


def _items(node: Node | None) -> Nodes:
    return node.items if isinstance(node, tree.Listing) else tree.conjuncts(node)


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


def _conditioning(context: Context, node: Node | None) -> tuple[list[Term], Term]:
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


def _moment(context: Context, node: tree.Moment) -> Term:
    operands, given, subscript = node.operands, node.given, node.subscript
    averaged = _averaged(context, node)
    inside = (
        context.binding(*(each for each in averaged if each.op is Op.VARIABLE))
        if isinstance(subscript, tree.Drawn)
        else context
    )
    values = [indicator(_event(inside, operands[0]))] if node.name == "P" else inside.terms(operands)
    values = [indicator(each) if each.sort == PROPOSITION else each for each in values]
    if node.name != "E" and any(isinstance(each.sort, Array) for each in values):
        raise Vague("cannot read the variance of a vector")
    events, algebra = _conditioning(inside, given)
    law, spelling = BASE_LAW, "probability" if node.name == "P" else ""
    if averaged:
        heads = {spine(each)[0] for each in averaged}
        others = {each for value in values for each in value.free if each.random and not opaque(each)} - heads
        if others or any(each.op is not Op.VARIABLE for each in averaged):
            raise Vague("cannot read an expectation over some of the random variables only")
        law = _drawn_law(context, subscript)
    elif (
        subscript
        and _is_time(context, subscript)
        and algebra == TRIVIAL
        and node.name != "P"
        and values[0].random
    ):
        algebra, spelling = (
            context.opaque(r"\mathcal{F}_{#1}", SIGMA_ALGEBRA, context.term(subscript)),
            "subscript",
        )
    elif subscript is not None:
        law = _law(context, subscript, values)
    if events:
        if law != BASE_LAW:
            raise Vague("cannot read conditioning on an event under another law")
        law = build(Op.TILT, indicator(all_of(events)))
    return build(_OPERATORS.get(node.name, Op.EXPECTATION), *values, law, algebra, spelling=spelling)


def _averaged(context: Context, node: tree.Moment) -> list[Term]:
    """The random variables that the subscript names, as in E_{x∼D} and E_X."""
    subscript = node.subscript
    if isinstance(subscript, tree.Drawn):
        drawn = subscript.operand
        names = drawn.items if isinstance(drawn, tree.Listing | tree.Tuple) else (drawn,)
        if not all(each.letter for each in names):
            raise Vague("cannot tell what the expectation averages over")
        return [variable(each.name, context.sort(each.key), random=True) for each in drawn.free]
    symbols = [each for each in _items(subscript) if isinstance(each, tree.Symbol)]
    if not symbols or any(each != DOTS and each not in symbols for each in _items(subscript)):
        return []
    inside = {each.key for each in beneath(node)}
    random = all(context.facts.random.get(each.key) or is_evident(each.key) for each in symbols)
    events = any(context.facts.shapes.get(each.key) is Shape.EVENT for each in symbols)
    if random and not events and not any(each.key in inside for each in symbols):
        raise Vague("cannot tell what the expectation averages over")
    return context.terms(symbols) if random and not events else []


def _drawn_law(context: Context, subscript: Node | None) -> Term:
    """Each way of drawing is a law of its own, which does not depend on the letter that is drawn."""
    if not isinstance(subscript, tree.Drawn):
        return BASE_LAW
    fixed = [variable(each.name) for each in subscript.operand.free]
    try:
        return context.binding(*fixed).notation(subscript.source, LAW)
    except SortError:
        raise Vague("cannot read an expectation under a random law") from None


def _is_time(context: Context, subscript: Node) -> bool:
    """Eₜ is the expectation given what is known at time t."""
    return [each.name for each in subscript.free] == ["t"] and isinstance(subscript, tree.Symbol | tree.Sum)


def _law(context: Context, subscript: Node, values: Sequence[Term]) -> Term:
    if subscript.letter == r"\mathbb{P}" or (
        isinstance(subscript, tree.Elementary) and subscript.name == "tilt"
    ):
        return context.term(subscript)
    if isinstance(subscript, tree.Symbol) and context.facts.shapes.get(subscript.key) is Shape.EVENT:
        return build(Op.TILT, indicator(context.term(subscript)))
    if is_capital(subscript.letter) and subscript.letter not in context.bound:
        law = variable(subscript.letter, LAW)
        if not any(each.name == law.name for value in values for each in value.free):
            return law
    names = {each.letter for each in _items(subscript)}
    inside = [each for value in values for each in value.free if each.name in names]
    if any(bare_letter(each.name) not in GREEK or isinstance(each.sort, Function) for each in inside):
        raise Vague("cannot tell whether the subscript is averaged over")
    if not any(each.random for each in values):
        raise Vague("cannot tell what the expectation averages over")
    try:
        return context.notation(subscript.source, LAW)
    except SortError:
        raise Vague("cannot read an expectation under a random law") from None


def _relation(context: Context, node: tree.Relation) -> Term:
    """X ∼ law gives the support, mean and variance of the common laws. The rest stays opaque."""
    subject, law = node.left, node.right
    if node.sign != r"\sim" or node.subscript or not is_distribution(law):
        return logic.relation(context, node)
    name = bare_letter(law.name.replace(r"\mathrm", "")).lower() if isinstance(law, tree.Distribution) else ""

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


RULES: Rules = {
    tree.Moment: _moment,
    tree.Indicator: lambda context, node: indicator(_event(context, node.operand)),
    tree.Generated: lambda context, node: generated(dots.listed(context, node.items)),
    tree.Relation: _relation,
}
