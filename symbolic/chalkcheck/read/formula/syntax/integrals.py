"""Integrals, and the bar that evaluates an antiderivative."""

from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import indices, tree
from chalkcheck.read.formula.syntax.parser import Parser, notation
from chalkcheck.read.formula.syntax.ranges import names
from chalkcheck.read.formula.syntax.reach import assignment, is_a_differential, mentions, summand_end
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    CURLY,
    ROUND,
    Atom,
    Atoms,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.spellings import INTEGRALS, TIMES

_MEASURES = (r"\mu", r"\nu", "P", "Q", r"\mathbb{P}", r"\mathbb{Q}")


def read(parser: Parser) -> Node | None:
    return _integral(parser, parser.take()) if parser.next.sign in INTEGRALS else None


def _integral(parser: Parser, sign: Atom) -> Node:
    atoms, start = parser.atoms, parser.position
    if parser.next.kind == "frac" and sign.sign == r"\int":
        top, bottom = atoms[start].parts
        if len(top) >= 2 and is_a_differential(top, len(top) - 2) and bottom[:1] != top[-2:-1]:  # ∫ dx/x
            numerator = top[:-2] or (Atom("number", "1", sign.start, sign.end),)
            fraction = replace(parser.take(), parts=(numerator, bottom))
            return _integral_of(parser, sign, (fraction,), top[-1])
    end, pending = None, 1
    for position in range(start, len(atoms)):
        pending += atoms[position].sign == r"\int"
        if (
            is_a_differential(atoms, position)
            and not is_a_differential(atoms, position + 1)
            and end != position - 1
        ):
            end, pending = position, pending - 1
            if not pending:
                break
    if pending or end is None:
        return _without_differential(parser, sign)
    parser.position = end + 2
    variable = atoms[end + 1]
    several = sign.sign != r"\int" or (not sign.sup and is_a_differential(atoms, end + 2))
    measure = (
        variable.kind != "letter"
        or (bool(variable.sub) and parser.grammar.notes and variable.sub[0].kind == "letter")
        or (
            parser.next.is_bracket(ROUND)
            and not parser.next.spaced
            and (parser.grammar.notes or variable.text in _MEASURES)
        )
    )
    point = _argument(parser.next)
    at_a_letter = len(point) == 1 and point[0].kind == "letter" and not point[0].scripted
    if measure and at_a_letter and not (several or sign.sup):
        parser.take()
        return _integral_of(parser, sign, atoms[start:end], point[0], notation((variable,)))  # ∫ f(x) dμ(x)
    if several and not sign.sup and sign.sign in (r"\iint", r"\int") and is_a_differential(atoms, end + 2):
        if not (measure or is_a_differential(atoms, end + 4)) and atoms[end + 3].kind == "letter":
            parser.position += 2
            return _double_integral(parser, sign, atoms[start:end], (variable, atoms[end + 3]))
    is_a_law = variable.text in _MEASURES and not mentions(atoms[start:end], variable.letters)
    if (measure or is_a_law) and not (several or sign.sup or point) and variable.kind == "letter":
        if mean := _as_a_mean(parser, sign, atoms[start:end], variable):
            return mean
        if parser.grammar.notes and end > start:
            return _of_no_letter(parser, sign, atoms[start:end], notation((variable,)))
    if several or measure:
        while is_a_differential(atoms, parser.position):
            parser.position += 2
        parser.position += variable.kind == "letter" and parser.next.is_bracket(ROUND)
        return notation((sign, *atoms[start : parser.position]))
    if end == start and parser.starts_operand(parser.next):
        raise Unread(f"'d{variable.text}' comes before what it integrates")
    return _integral_of(parser, sign, atoms[start:end], variable)


def _as_a_mean(parser: Parser, sign: Atom, integrand: Atoms, measure: Atom) -> Node | None:
    """∫ X dℙ is 𝔼[X], and over an event A it is 𝔼[X 1_A]."""
    of_functions = any(map(parser.grammar.may_be_function, integrand))
    if measure.text not in (r"\mathbb{P}", "P") or measure.scripted or of_functions or not integrand:
        return None
    events = () if written(sign.sub) == r"\Omega" else map(tree.Indicator, _region(parser, sign))
    factors = (parser.parse(integrand), *events)
    return tree.Moment("E", (tree.Product(factors) if factors[1:] else factors[0],), None, None)


def _argument(atom: Atom) -> Atoms:
    return atom.inside if atom.is_bracket(ROUND) and not atom.scripted else ()


def _without_differential(parser: Parser, sign: Atom) -> Node:
    """∫ f(x) μ(dx), or ∫ f with the variable unsaid. The next term is outside if it is another integral."""
    start, end = parser.position, summand_end(parser.atoms, parser.position)
    inside, rest = parser.atoms[start:end], parser.atoms[end:]
    point = _argument(inside[-1]) if len(inside) > 2 else ()
    measured = len(point) == 2 and is_a_differential(point, 0) and inside[-2].kind == "letter"
    ended = measured or not rest or any(each.sign == r"\int" for each in walk(rest[: summand_end(rest, 1)]))
    if not (parser.grammar.notes and inside and ended):
        raise Unread(r"'\int' has no differential such as 'dx'")
    parser.position = end
    if measured and sign.sign == r"\int" and not sign.sup and not point[1].scripted:
        return _integral_of(parser, sign, inside[:-2], point[1], notation(inside[-2:-1]))
    if sign.sign != r"\int" or sign.sup:
        return notation((sign, *inside))
    arguments = (x for each in walk(inside) if each.is_bracket(ROUND) for x in each.inside)
    if len(sign.sub) == 1 and not is_capital(sign.sub[0].text) and sign.sub[0] in arguments:  # ∫ₓ f(x)
        return _integral_of(parser, sign, inside, sign.sub[0])
    return _of_no_letter(parser, sign, inside, None)


def _of_no_letter(parser: Parser, sign: Atom, integrand: Atoms, measure: Node | None) -> Node:
    """∫ f g dμ names no variable."""
    return tree.Integral(tree.Lambda((), parser.parse(integrand)), _region(parser, sign), measure)


def _region(parser: Parser, sign: Atom, bound: Atoms = ()) -> tree.Nodes:
    """Of {x : f(x) > 0} beside dx, only the condition."""
    is_braced = len(sign.sub) == 1 and sign.sub[0].is_bracket(CURLY)
    named, *condition = split(sign.sub[0].inside if is_braced else sign.sub, {":", r"\mid"})
    if bound and named == bound and not condition[1:]:  # ∫ₓ … dx is over all x
        return tuple(map(parser.parse, condition))
    return (parser.parse(sign.sub),) if sign.sub else ()


def _double_integral(parser: Parser, sign: Atom, integrand: Atoms, variables: tuple[Atom, Atom]) -> Node:
    x, y = (names((each,), parser.grammar) for each in variables)
    if sign.sub:
        return tree.Integral(tree.Lambda(x + y, parser.parse(integrand)), _region(parser, sign))
    return tree.Integral(tree.Lambda(y, tree.Integral(tree.Lambda(x, parser.parse(integrand)), ())), ())


def _integral_of(
    parser: Parser, sign: Atom, integrand: Atoms, variable: Atom, measure: Node | None = None
) -> Node:
    variable, *renamed = indices.renamed((variable,), (variable, *integrand))
    bound, integrand = names((variable,), parser.grammar), tuple(renamed)
    if integrand and integrand[-1].sign in TIMES:
        integrand = integrand[:-1]
    inner = tree.Lambda(bound, parser.parse(integrand) if integrand else tree.Number("1"))
    letters = (each for each in integrand if each.kind == "letter")
    hidden = any(each.text in "uvy" or parser.grammar.may_be_function(each) for each in letters)  # ∫ u dv
    if parser.grammar.notes and not measure and hidden and not mentions(integrand, variable.letters):
        return notation((sign, *integrand, Atom("letter", "d", 0, 0), variable))
    if sign.sub and sign.sup:
        return tree.Integral(inner, tuple(parser.parse(assignment(end)[1]) for end in (sign.sub, sign.sup)))
    if sign.sup:
        raise Unread(r"'\int' has no lower limit")
    return tree.Integral(inner, _region(parser, sign, (variable,)), measure)


def evaluation(parser: Parser, function: Node, atom: Atom) -> tree.Evaluation:
    """F|ₐᵇ and [F]ₐᵇ, or F|ₓ₌ₐ. If the limits do not name the variable, it is found from the context."""
    variable, low = assignment(atom.sub)
    bound = names(variable, parser.grammar) if variable else ()
    ends = [parser.parse(low)] + ([parser.parse(assignment(atom.sup)[1])] if atom.sup else [])
    if not bound:
        letters = {each.letter for each in function.free} - {"", "e", r"\pi"}
        grammar = parser.grammar
        integrated = letters & grammar.formula.integrated or letters & grammar.document.integrated
        bound = tuple(letters if len(letters) == 1 else integrated)
    if len(bound) != 1:
        raise Unread(f"cannot tell which variable takes the value '{written(low)[:30]}'; write it as x = …")
    return tree.Evaluation(tree.Lambda(bound, function), tuple(ends))
