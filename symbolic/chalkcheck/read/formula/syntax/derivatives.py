"""Derivatives, gradients and subdifferentials."""

from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import symbols, tree
from chalkcheck.read.formula.syntax.habits import TRANSPOSES, split_name
from chalkcheck.read.formula.syntax.parser import Parser, notation, product_of, unscripted
from chalkcheck.read.formula.syntax.ranges import names
from chalkcheck.read.formula.syntax.reach import mentions, summand_end
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    DOUBLE_BARS,
    ENCLOSING,
    ROUND,
    Atom,
    has,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.spellings import TIMES

_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")


def read(parser: Parser) -> Node | None:
    atom = parser.next
    if atom.sign == r"\nabla" and atom.sub and parser.grammar.notes:
        if written(atom.sup) in ("T", *TRANSPOSES) or not parser.starts_operand(parser.ahead(1)):
            return symbols.read(parser, replace(parser.take(), kind="letter"))  # ∇ₜ names the t-th gradient
    if _is_a_partial_derivative(parser):  # ∂_θ is ∂/∂θ
        bare = unscripted(atom)
        return _derivative(
            parser, replace(bare, kind="frac", text=r"\frac", parts=((bare,), (bare, *atom.sub)))
        )
    if atom.sign in (r"\nabla", r"\partial"):
        return _gradient(parser, parser.take())
    return _derivative(parser, atom) if atom.kind == "frac" else None


def _is_a_partial_derivative(parser: Parser) -> bool:
    """The i of ∂ᵢf is the number of a coordinate, and ∂ₓ before a norm may be a subdifferential."""
    sign, rest = parser.next, parser.atoms[parser.position + 1 :]
    if not (parser.grammar.notes and sign.sign == r"\partial" and rest) or sign.sup or len(sign.sub) != 1:
        return False
    by = sign.sub[0]
    is_smooth = not any(each.is_bracket(BARS, DOUBLE_BARS) for each in walk(rest))
    return by.kind == "letter" and by.text not in "ijk" and is_smooth and mentions(rest, by.letters)


def _derivative(parser: Parser, atom: Atom) -> Node | None:
    top, bottom = atom.parts
    if not top or len(bottom) < 2 or top[0].text not in _DIFFERENTIALS or bottom[0].text != top[0].text:
        return None
    if bottom[1].kind != "letter" or bottom[0].scripted:
        return None
    parser.take()
    order, variable = written(top[0].sup) or "1", bottom[1]
    _, _, _, exponent = split_name(variable)
    is_plain = len(bottom) == 2 and not (variable.sub and (variable.sup or order != "1"))
    by_a_square = (written(exponent), order) == ("2", "1") and variable.text == r"\sigma"
    if not is_plain or ((written(exponent) or "1") != order and not by_a_square) or order not in "123456789":
        start = parser.position - 1
        if len(top) == 1:
            parser.juxtaposed()
        return notation(parser.since(start))
    primes = variable.sup[: len(variable.sup) - len(exponent)]
    (name,) = (variable.text,) if variable.sub else names((replace(variable, sup=primes),), parser.grammar)
    by = parser.parse((variable,)) if variable.sub else tree.Symbol(name)
    if not isinstance(by, tree.Symbol):
        raise Unread(f"cannot read a derivative by '{written((variable,))}'")
    if len(top) > 1:
        operand = parser.parse(top[1:])
        if operand.letter and parser.next.is_bracket(ROUND):  # df/dx (a)
            if not _are_parameters(parser.next, variable):
                return notation((atom, parser.take()))
            operand = parser.parse((*top[1:], parser.take()))
        elif usual := parser.grammar.document.signatures.get((top[1].text, bool(top[1].sub))):
            is_bare = len(top) == 2 and _are_parameters(usual, variable)  # ∂ℓ/∂μ, of an ℓ(μ, σ)
            operand = parser.parse((top[1], usual)) if is_bare else operand
    elif parser.next.is_bracket(*ENCLOSING) and parser.starts_operand(parser.ahead(1)):
        whole = parser.grammar.choose("the reach of 'd/dx' beyond its bracket", parser.next.is_bracket(ROUND))
        operand = parser.juxtaposed() if whole else parser.factor()
    elif parser.grammar.notes and parser.next.kind == "operator" and parser.next.text in ("log", "ln"):
        start, operand = parser.position, parser.factor()  # The score ∂ log f, times the density f.
        if parser.starts_operand(parser.next) and parser.grammar.choose(
            "the reach of 'd/dx' over a log", False
        ):
            parser.position = start
            operand = parser.juxtaposed()
    else:
        operand = parser.signed(parser.juxtaposed)
        ahead = parser.atoms[parser.position :]
        if parser.next.sign in TIMES | {"/"} and mentions(ahead, frozenset({name})):
            doubt = f"the reach of 'd/dx' over '{parser.next.text}'"
            if parser.grammar.choose(doubt, parser.next.sign == "/"):
                sign, rest = parser.take_sign(), parser.juxtaposed()
                operand = tree.Quotient(operand, rest) if sign == "/" else tree.Product((operand, rest))
    slope: Node = tree.Derivative(operand, by, int(order))
    return parser.scripts(
        tree.Quotient(slope, tree.Product((tree.Number("2"), by))) if by_a_square else slope, atom
    )


def _are_parameters(bracket: Atom, variable: Atom) -> bool:
    """Are its arguments single letters, with the variable among them?"""
    arguments = split(bracket.inside, {",", ";"})
    are_letters = all(len(each) == 1 and each[0].kind == "letter" for each in arguments)
    return (
        are_letters
        and not bracket.scripted
        and any((x.text, x.sub) == (variable.text, variable.sub) for x in bracket.inside)
    )


def _gradient(parser: Parser, sign: Atom) -> Node:
    """∇f(x) or ∇ₓ of an expression. The scripts after the bracket of a call apply to the whole."""
    start, order = parser.position - 1, 1 + bool(sign.sup)
    function, bracket = parser.next, parser.ahead(1)
    by = parser.parse(sign.sub) if len(sign.sub) == 1 and sign.sub[0].kind == "letter" else None
    is_plain = (
        sign.sign == r"\nabla" and written(sign.sup) in ("", "2") and (not sign.sub or (by and by.letter))
    )
    variable = by if isinstance(by, tree.Symbol) else None
    if (
        function.kind in ("letter", "word")
        and bracket.is_bracket(ROUND)
        and not (sign.sub and is_capital(function.text) and has(bracket.inside, {"+", "-"}))
    ):
        name, sub, primes, exponent = split_name(function)
        if not primes and not exponent and not has(bracket.inside, {r"\mid", r"\dots"}):
            parser.position += 2
            call = tree.Symbol(
                name, parser.listed(sub) if sub else (), parser.listed(bracket.inside, (",", ";"))
            )
            source = (sign, function, unscripted(bracket))
            whole: tree.Node
            if sign.sign == r"\partial" and not sign.scripted and len(call.arguments) == 1:
                whole = tree.Subdifferential(call, source=source)
            elif (
                is_plain and variable and variable.name in "ijk" and variable not in call.free and order == 1
            ):
                whole = tree.Entry(tree.Gradient(call, None, 1), (variable,), source=source)
            else:
                whole = tree.Gradient(call, variable, order, source=source) if is_plain else notation(source)
            return parser.scripts(whole, bracket)
    is_plain = is_plain and variable and parser.next.sign not in TIMES
    parser.position += parser.next.sign in TIMES  # a divergence or a curl
    factors = [parser.factor()]
    if not (is_plain and variable):
        return notation(parser.since(start))
    usual = parser.grammar.document.signatures.get((function.text, bool(function.sub)))
    if usual and parser.since(start) == (sign, function) and _are_parameters(usual, sign.sub[0]):
        in_full = parser.parse((function, usual))  # ∇ₓL, of an L(x, ν)
        return tree.Gradient(in_full, variable, order, source=parser.since(start))
    if isinstance(factors[0], tree.Product) and isinstance(log := factors[0].items[0], tree.Elementary):
        return product_of([tree.Gradient(log, variable, order), *factors[0].items[1:]])  # ∇ log{p(a) b}
    end = summand_end(parser.atoms, parser.position - 1)
    is_open = not isinstance(factors[0], tree.Elementary | tree.Moment | tree.Notation | tree.Brackets)
    while parser.starts_operand(parser.next) and mentions(
        parser.atoms[parser.position : end], frozenset({variable.name})
    ):
        if not parser.grammar.choose("the reach of '∇'", is_open, settled=is_open):
            break
        factors.append(parser.factor())
    return tree.Gradient(product_of(factors), variable, order, source=parser.since(start))
