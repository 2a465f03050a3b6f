"""Expectations and probabilities, with what they are conditioned on and the law that they are taken under."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from chalkcheck.read.formula.evidence.facts import Shape
from chalkcheck.read.formula.evidence.randomness import beneath, is_evident, moments
from chalkcheck.read.formula.meaning import dots, logic, unstated
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node, Nodes
from chalkcheck.read.formula.tex.atoms import written
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK
from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    LAW,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Array,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    build,
    in_order,
    indicator,
    substitute,
    variable,
)
from chalkcheck.terms.opaque import ALL_BUT, opaque, spine, template_of, uninterpreted
from chalkcheck.terms.printing import latex

_OPERATORS = {"E": Op.EXPECTATION, "P": Op.EXPECTATION, "Var": Op.VARIANCE, "Cov": Op.COVARIANCE}
_UNCLEAR = "cannot tell what the expectation averages over"


def _items(node: Node | None) -> Nodes:
    return node.items if isinstance(node, tree.Listing) else tree.conjuncts(node)


def _event(context: Environment, node: Node) -> Term:
    return logic.joined(context, _items(node), every=True)


def generated(parts: Sequence[Term | dots.Run]) -> Term:
    if any(isinstance(each, dots.Run) and each.high == INFINITY for each in parts):
        raise Vague("cannot read the σ-algebra of an endless sequence")
    terms = [each.under(Op.HISTORY) if isinstance(each, dots.Run) else each for each in parts]
    return terms[0] if len(terms) == 1 and terms[0].sort == SIGMA_ALGEBRA else build(Op.GENERATED, *terms)


def _conditioning(context: Environment, node: Node | None) -> tuple[list[Term], Term]:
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


def _moment(context: Environment, node: tree.Moment) -> Term:
    if (weighted := unstated.as_weighted(context, node)) is not None:
        return context.term(weighted)
    if context.scope.notes and _names_all_the_chance(context, node):
        return _over_all(context, replace(node, subscript=None))
    if node.subscript is not None and _are_joint(context, node.subscript):
        with suppress(Vague):
            return _over_some(context, node, node.subscript, is_joint=True)
    try:
        return _over_all(context, node)
    except Vague:
        if node.subscript is None or not context.scope.notes:
            raise
    return _over_some(context, node, node.subscript)


def _names_all_the_chance(context: Environment, node: tree.Moment) -> bool:
    """The ξ under a mean of 𝔼[… | ξ₁, …, ξₜ] is all that there is to average over."""
    named = {each.name for each in node.subscript.free} if isinstance(node.subscript, tree.Symbol) else set()
    alike = [
        x for each in moments(context.statements) if each.subscript == node.subscript for x in each.operands
    ]
    inner = [each for each in moments(alike) if each.given is not None and each.subscript is None]
    return any(x.name in named and x.subscripts for each in inner for x in tree.free([each.given]))


def _are_joint(context: Environment, subscript: Node) -> bool:
    """In 𝔼ₛ 𝔼ₐ there is one law of s and a together, if the statement draws each letter in one way only."""
    every = [each for each in moments(context.statements) if each.subscript and not _is_time(each.subscript)]
    pairs = [(x, y) for x in every for y in x.every(tree.Moment) if y in every and _name(x) != _name(y)]
    nested = {_name(each): each.subscript for pair in pairs for each in pair}
    letters = [{x.letter for x in tree.members(_named(each)) if x.letter} for each in nested.values() if each]
    is_one_law = sum(map(len, letters)) == len(set[str]().union(*letters))
    return context.scope.notes and is_one_law and written(subscript.source) in nested


def _name(moment: tree.Moment) -> str:
    return written(moment.subscript.source) if moment.subscript else ""


def _named(subscript: Node) -> Node:
    return subscript.operand if isinstance(subscript, tree.Drawn) else subscript


def _values(context: Environment, node: tree.Moment) -> list[Term]:
    context = replace(context, averaging=True)
    values = [_event(context, node.operands[0])] if node.name == "P" else context.terms(node.operands)
    if node.name != "E" and any(isinstance(each.sort, Array) for each in values):
        if context.shapes.get(id(node)) is not Shape.MATRIX:
            raise Vague("cannot tell whether the variance of a vector is a matrix or a number")
        for each in values:
            build(Op.INNER, each, each)  # Only a vector has a covariance matrix.
    return [indicator(each) if each.sort == PROPOSITION else each for each in values]


def _built(name: str, values: Sequence[Term], law: Term, algebra: Term, spelling: str) -> Term:
    """The covariance of vectors is the mean of (X − 𝔼X)(Y − 𝔼Y)ᵀ."""
    if name == "E" or not isinstance(values[0].sort, Array):
        return build(_OPERATORS[name], *values, law, algebra, spelling=spelling)
    x, y = (each - _built("E", [each], law, algebra, spelling) for each in (values[0], values[-1]))
    return _built("E", [x * build(Op.TRANSPOSE, y)], law, algebra, spelling)


def _over_all(context: Environment, node: tree.Moment) -> Term:
    subscript, averaged = node.subscript, _averaged(context, node)
    drawn = (each for each in averaged if each.op is Op.VARIABLE and isinstance(subscript, tree.Drawn))
    inside = context.binding(*drawn)
    values = _values(inside, node)
    chosen = {index.letter for each in beneath(node) for index in each.subscripts} - {"", *context.bound}
    if context.scope.notes and chosen and not any(each.random for each in values):  # as in E ∇fᵢ(x)
        raise Vague("cannot tell whether the index is random")
    events, algebra = _conditioning(inside, node.given)
    law, spelling = BASE_LAW, "probability" if node.name == "P" else ""
    if averaged:
        heads = {spine(each)[0] for each in averaged}
        others = {each for value in values for each in value.free if each.random and not opaque(each)} - heads
        beside = _random_names(context, subscript) - {each.name for each in heads}
        if others or (beside and context.scope.notes) or any(each.op is not Op.VARIABLE for each in averaged):
            raise Vague("cannot read an expectation over some of the random variables only")
        law = _drawn_law(context, subscript)
        seen = {each for value in values for each in value.free if each.random}
        if law != BASE_LAW and seen and seen <= heads and node.given is None:
            values, law = [substitute(each, {x: _sample(x, law) for x in heads}) for each in values], BASE_LAW
    elif subscript and _is_time(subscript) and algebra == TRIVIAL and node.name != "P" and values[0].random:
        algebra = context.opaque(r"\mathcal{F}_{#1}", SIGMA_ALGEBRA, context.term(subscript))
        spelling = "subscript"
    elif subscript is not None:
        law = _law(context, subscript, values)
    if events:
        event = all_of(events)
        law = build(Op.TILT, indicator(event)) if law == BASE_LAW else _given(context, law, event)
    return _built(node.name, values, law, algebra, spelling)


def _given(context: Environment, law: Term, event: Term) -> Term:
    """Another law, given an event, is some law. It depends on the constants of that event."""
    constants = in_order(each for each in event.free if not each.random)
    if not context.scope.notes or any(opaque(each) or isinstance(each.sort, Function) for each in constants):
        raise Vague("cannot read conditioning on an event under another law")
    holes = {each: variable(f"#{place}", each.sort) for place, each in enumerate(constants, 2)}
    return context.opaque(rf"#1 \mid {latex(substitute(event, holes))}", LAW, law, *constants)


def _over_some(context: Environment, node: tree.Moment, subscript: Node, is_joint: bool = False) -> Term:
    """To average over some variables is to condition on the rest, a σ-algebra of which nothing is known."""
    named = _named(subscript)
    names = {each.name for each in tree.members(named) if isinstance(each, tree.Symbol)}
    if not names or not names.isdisjoint(context.bound):
        raise Vague(_UNCLEAR)
    keys = {each.key for each in beneath(node) if each.name in names}
    facts = replace(context.facts, random=context.facts.random | dict.fromkeys(keys, True))
    kept = tuple(each for each in context.scope.variables if each.random or each.name not in names)
    inside = replace(context, facts=facts, scope=replace(context.scope, variables=kept))
    own = [each for each in tree.members(named) if each.letter]
    inside = replace(inside, facts=replace(facts, random=facts.random | {Key(x.letter): True for x in own}))
    outer, inside = context.drawn, replace(inside, drawn=(*context.drawn, *inside.terms(own)))
    values, (events, given) = _values(inside, node), _conditioning(inside, node.given)
    if events or not any(each.random for each in values):
        raise Vague(_UNCLEAR)
    parameters = context.terms(
        map(tree.Symbol, sorted({each.letter for each in subscript.free} - {"", *names}))
    )
    steady = [each for each in parameters if not each.random and each.sort != LAW]
    rest = ALL_BUT + written((subscript if is_joint else named).source)
    algebra = context.opaque(rest, SIGMA_ALGEBRA, *steady)
    known = _random_names(context, subscript)
    plain = named is subscript and all(name in known or is_evident(Key(name)) for name in names)
    chancy = {each.name for value in values for each in value.free if each.random} | known
    if plain and chancy <= names and all(map(_is_whole, tree.members(named))) and not (outer or is_joint):
        return _built(node.name, values, BASE_LAW, given, "probability" * (node.name == "P"))
    law = BASE_LAW if plain or is_joint else context.opaque(written(subscript.source), LAW, *steady)
    held = [each for each in outer if each.random and each.name not in names]  # the s of 𝔼ₛ 𝔼ₐ
    held += [given] * (given != TRIVIAL)
    algebra = build(Op.GENERATED, algebra, *held, spelling=ALL_BUT * (given == TRIVIAL)) if held else algebra
    return _built(node.name, values, law, algebra, "probability" * (node.name == "P"))


def _is_whole(name: Node) -> bool:
    """σ and σ₁:ₙ name all of a sequence, and σᵢ one entry."""
    return bool(name.letter) or ":" in written(name.source)


def _random_names(context: Environment, subscript: Node | None) -> set[str]:
    """The random variables under any of the expectations that have this subscript."""
    alike = (
        each
        for moment in moments(context.statements)
        if moment.subscript == subscript
        for each in beneath(moment)
    )
    return {each.name for each in alike if context.facts.random.get(each.key)}


def _averaged(context: Environment, node: tree.Moment) -> list[Term]:
    """The random variables that the subscript names, as in E_{x∼D} and E_X."""
    subscript = node.subscript
    if isinstance(subscript, tree.Drawn):
        drawn = subscript.operand
        if not all(each.letter for each in tree.members(drawn)):
            raise Vague(_UNCLEAR)
        return [variable(each.name, context.sort(each.key), random=True) for each in drawn.free]
    symbols = [each for each in _items(subscript) if isinstance(each, tree.Symbol)]
    if not symbols or any(each != DOTS and each not in symbols for each in _items(subscript)):
        return []
    inside = {each.key for each in beneath(node)}
    random = all(context.facts.random.get(each.key) or is_evident(each.key) for each in symbols)
    events = any(context.facts.shapes.get(each.key) is Shape.EVENT for each in symbols)
    if random and not events and not any(each.key in inside for each in symbols):
        raise Vague(_UNCLEAR)
    return context.terms(symbols) if random and not events else []


def _drawn_law(context: Environment, subscript: Node | None) -> Term:
    """Each way of drawing is a law of its own, which does not depend on the letter that is drawn."""
    if not isinstance(subscript, tree.Drawn):
        return BASE_LAW
    fixed = [variable(each.name) for each in subscript.operand.free]
    return _unknown_law(context.binding(*fixed), subscript)


def _unknown_law(context: Environment, subscript: Node) -> Term:
    try:
        return context.notation(subscript.source, LAW)
    except SortError:
        raise Vague("cannot read an expectation under a random law") from None


def _sample(x: Term, law: Term) -> Term:
    """The mean of f(x) over x ∼ D is that of f at a random variable of its own, which has the law D."""
    symbol, applications = spine(law)
    template = rf"{{{x.name}}}_{{[{template_of(symbol)}]}}"
    return uninterpreted(template, x.sort, *(each.args[1] for each in applications), random=True)


def _is_time(subscript: Node) -> bool:
    """Eₜ is the expectation given what is known at time t."""
    return [each.name for each in subscript.free] == ["t"] and isinstance(subscript, tree.Symbol | tree.Sum)


def _law(context: Environment, subscript: Node, values: Sequence[Term]) -> Term:
    tilted = isinstance(subscript, tree.Elementary) and subscript.name == "tilt"
    if tilted or subscript.letter == r"\mathbb{P}":
        return context.term(subscript)
    if isinstance(subscript, tree.Symbol) and context.facts.shapes.get(subscript.key) is Shape.EVENT:
        return build(Op.TILT, indicator(context.term(subscript)))
    if is_capital(subscript.letter) and subscript.letter not in context.bound:
        law = variable(subscript.letter, LAW)
        if not any(each.name == law.name for value in values for each in value.free):
            return law
    names = {each.letter for each in _items(subscript)} - context.scope.usage.habits.laws
    inside = [each for value in values for each in value.free if each.name in names]
    if any(bare_letter(each.name) not in GREEK or isinstance(each.sort, Function) for each in inside):
        raise Vague("cannot tell whether the subscript is averaged over")
    if not (any(each.random for each in values) or _random_names(context, subscript)):
        raise Vague(_UNCLEAR)
    return _unknown_law(context, subscript)


RULES: Rules = {
    tree.Moment: _moment,
    tree.Indicator: lambda context, node: indicator(_event(context, node.operand)),
    tree.Generated: lambda context, node: generated(dots.listed(context, node.items)),
}
