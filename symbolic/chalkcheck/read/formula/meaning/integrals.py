"""Integrals: between two ends, or over a domain of which little is known."""

from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.read.formula.meaning import logic, unstated
from chalkcheck.read.formula.meaning.analysis import scalar_function
from chalkcheck.read.formula.meaning.environment import Environment, Rules, Vague
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import made
from chalkcheck.terms import INFINITY, INTEGER, REAL, ZERO, Array, Op, Term, bind, build, substitute, variable
from chalkcheck.terms.opaque import OF_ARRAYS, uninterpreted


def _integral(context: Environment, node: tree.Integral) -> Term:
    function = node.function
    match node.ends if node.measure is None and len(function.bound) == 1 else None:
        case (tree.Universe("R", "", ()),):
            return build(Op.INTEGRAL, -INFINITY, INFINITY, scalar_function(context, function))
        case (low, high) | (tree.Tuple((low, high)),):
            compound = (end for end in (low, high) if not isinstance(end, tree.Sign | tree.Negative))
            if tree.INFINITY in tree.every(tree.Sign, compound):
                raise Vague("cannot read arithmetic on ∞")
            return build(Op.INTEGRAL, *context.terms((low, high)), scalar_function(context, function))
    names = function.bound or unstated.varying(context, node)
    if not any(each.name in names for each in function.body.free):
        raise Vague("cannot tell what an integral runs over")
    return _over_a_domain(context, node, names)


def _over_a_domain(context: Environment, node: tree.Integral, names: Sequence[str]) -> Term:
    """Any σ-finite measure is the image of Lebesgue's on an interval, under some map."""
    sorts = (context.sort(Key(name)) for name in names)
    letters = [
        variable(name, REAL if sort == INTEGER else sort) for name, sort in zip(names, sorts, strict=True)
    ]
    inside = replace(context.binding(*letters), members=context.members | {*names})
    integrand, place = inside.term(node.function.body), variable(names[0] + " ")
    if integrand.random and context.averaging:
        raise Vague("cannot read the mean of an integral over a domain")
    if len(node.ends) == 1 and node.ends[0].letter in node.function.bound:
        node = replace(node, ends=())
    elif len(node.ends) == 1 and (test := _within(inside, node, letters, place)) is not None:
        node = replace(node, ends=())
        integrand = build(Op.IF, test, integrand, logic.zero_like(integrand), spelling="region")
    ends = (each.source for each in node.ends)
    sign = replace(made(r"\int", next(ends, ())), sup=next(ends, ()))
    atoms = sign, made(r"\, d"), *(node.measure.source if node.measure else ())
    points = [each.letter for call in node.function.body.free for each in call.arguments[:1]]
    has_one_letter = len(names) == 1 and names[0] in (*node.function.bound, *points)
    is_antiderivative = len(node.function.bound) == 1 and not (node.ends or node.measure)
    point = (context.term(tree.Symbol(names[0])),) if is_antiderivative and context.scope.notes else ()
    size = context.notation(atoms, REAL, "", *point)
    members = {
        x: context.notation(atoms, x.sort, "", *point, last=place)
        if has_one_letter
        else uninterpreted(f"{x.name}(#1)", x.sort, place)
        for x in letters
    }
    function = bind(place, substitute(integrand, members)).spelled(names[0] if has_one_letter else "u")
    if isinstance(integrand.sort, Array):
        return context.opaque(OF_ARRAYS, integrand.sort, function, size)
    return build(Op.INTEGRAL, ZERO, size, function, spelling="members")


def _within(context: Environment, node: tree.Integral, letters: Sequence[Term], place: Term) -> Term | None:
    """That the point lies in the region, if that is a part of the space and not the whole of it."""
    region: Node = node.ends[0].core
    if isinstance(region, tree.Relation):
        about = {each.name for each in region.free}
        ours = {each.name for each in letters}
        return context.term(region) if (about & ours if node.function.bound else about <= ours) else None
    spaces = (each.name == r"\Omega" or r"\mathcal" in each.name for each in region.free)
    if any(spaces) or region.every(tree.Universe) or node.function.bound[1:]:
        return None
    if isinstance(region, tree.Tuple) and not node.function.bound:
        return None
    return logic.member(context, letters[0] if node.function.bound else place, node.ends[0])


RULES: Rules = {tree.Integral: _integral}
