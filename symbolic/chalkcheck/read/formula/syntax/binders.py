"""Sums, extrema, limits, integrals and derivatives: which variable each binds, and where its body ends."""

import re
from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import indices, symbols, tree
from chalkcheck.read.formula.syntax.habits import TRANSPOSES, split_name
from chalkcheck.read.formula.syntax.parser import Parser, notation, product_of, unscripted
from chalkcheck.read.formula.syntax.ranges import approach, conjunction, names, ranges
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    CURLY,
    DOUBLE_BARS,
    ENCLOSING,
    ROUND,
    Atom,
    Atoms,
    find,
    has,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.spellings import BINARY, INTEGRALS, TIMES

_LARGE_SIGNS = {r"\sum": "sum", r"\prod": "prod", r"\bigcup": "union", r"\bigcap": "intersection"}
_STAND_INS = {r"\cup": "union", r"\vee": "union", r"\cap": "intersection", r"\wedge": "intersection"}
_LARGE_NAMES = {"min", "max", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax", "diag"}
PAIR = re.compile(r"[i-l] (\\ne|<|>) [i-l]")
_MEASURES = (r"\mu", r"\nu", "P", "Q", r"\mathbb{P}", r"\mathbb{Q}")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")


def _large_name(atom: Atom) -> str:
    if atom.sign in _LARGE_SIGNS:
        return _LARGE_SIGNS[atom.sign]
    if atom.kind == "letter" and atom.text in (r"\Sigma", r"\Pi") and atom.sub:
        ranged = has(atom.sub, {"=", r"\in"}) or (atom.text == r"\Pi" and written(atom.sub) in "ijk")
        return {r"\Sigma": "sum", r"\Pi": "prod"}[atom.text] if ranged else ""
    if atom.kind == "operator" and atom.text in _LARGE_NAMES and atom.sub:
        return atom.text
    return _STAND_INS.get(atom.sign, "") if atom.sub else ""


def is_large(atom: Atom) -> bool:
    return bool(_large_name(atom)) or atom.sign in INTEGRALS


def read(parser: Parser) -> Node | None:
    atom = parser.next
    if atom.kind == "operator" and atom.text == "arg" and parser.ahead(1).text in ("min", "max"):
        parser.take()
        return _large(parser, indices.with_plain_names(parser, parser.take()), "arg" + parser.ahead(-1).text)
    if _is_a_bare_extremum(parser):
        return _without_index(parser, parser.take(), atom.text)
    if name := _large_name(atom):
        atom = indices.with_plain_names(parser, parser.take())
        return _limit(parser, atom) if name.startswith("lim") else _large(parser, atom, name)
    if atom.sign in INTEGRALS:
        return _integral(parser, parser.take())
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
    return by.kind == "letter" and by.text not in "ijk" and is_smooth and _mentions(rest, by.letters)


def _large(parser: Parser, atom: Atom, name: str) -> Node:
    if not atom.sub:
        return _without_index(parser, atom, name)
    variables, low = _assignment(atom.sub)
    if atom.sup:
        if not variables and parser.grammar.notes and not any(each.letters for each in low):  # from 1 to n
            variables = (Atom("letter", _index_of(parser, atom), 0, 0),)
        first, *further = split(low, {","})
        bound = names(variables or atom.sub, parser.grammar)
        values = tree.Range(parser.parse(first) if variables else None, parser.parse(atom.sup))
        members = [tree.Relation(tree.Symbol(each), values, r"\in") for each in bound]
        condition: Node | None = conjunction([*members, *map(parser.parse, further)])
    elif parser.grammar.notes and name in ("sum", "prod") and re.fullmatch("[a-z] = [01]", written(atom.sub)):
        bound = names(variables, parser.grammar)  # Its end has been left out.
        condition = tree.Relation(parser.parse(low), tree.Symbol(bound[0]), r"\le")
    else:
        try:
            bound, condition = ranges(atom.sub, parser.grammar)
        except Unread:
            if not parser.grammar.notes:
                raise
            return _over_the_unknown(parser, atom, name)
        if PAIR.fullmatch(written(atom.sub)):
            second = atom.sub[2].text
            both = _runs_over_pairs(parser, second)
            if parser.grammar.choose(f"whether '{name}' runs over '{second}' too", both, settled=not both):
                bound = (*bound, second)
    return tree.Large(bound, name, condition, body(parser, name, bound))


def _runs_over_pairs(parser: Parser, second: str) -> bool:
    """A sum over j < i runs over i too, if i is the index of other sums, and none of them holds this one."""
    habits, start = parser.grammar.formula, parser.position
    is_used = _mentions(parser.atoms[start : _summand_end(parser.atoms, start)], frozenset({second}))
    is_an_index = habits.paired.get(second, False) or (is_used and second in habits.summed)
    return is_an_index and second not in parser.grammar.bound


def _over_the_unknown(parser: Parser, atom: Atom, name: str) -> Node:
    """With a range that is given in words, the whole operator is unknown notation."""
    start = parser.position - 1 - (parser.ahead(-2).text == "arg")
    parser.position = _body_end(parser, name, atom.letters)
    return notation(parser.since(start))


def _without_index(parser: Parser, atom: Atom, name: str) -> Node:
    bound = (_index_of(parser, atom),)
    condition = (
        tree.Relation(tree.Symbol(bound[0]), tree.Range(None, parser.parse(atom.sup)), r"\in")
        if atom.sup
        else None
    )
    return tree.Large(bound, name, condition, body(parser, name, bound))


def _index_of(parser: Parser, atom: Atom) -> str:
    rest = parser.atoms[parser.position : _summand_end(parser.atoms, parser.position)]
    if not (index := parser.grammar.notes and indices.unsaid(atom, rest, parser.grammar.formula)):
        raise Unread(f"'{atom.text}' does not say what it runs over")
    return index


def _is_a_bare_extremum(parser: Parser) -> bool:
    """max Xᵢ is one, and max(Xᵢ, 0) is not."""
    atom, following = parser.next, parser.ahead(1)
    if atom.kind != "operator" or atom.text not in ("min", "max", "sup", "inf") or atom.scripted:
        return False
    rest = parser.atoms[parser.position + 1 : _summand_end(parser.atoms, parser.position + 1)]
    is_plain = parser.grammar.notes and not following.is_bracket(*ENCLOSING)
    return is_plain and indices.subscripts(rest) in ({"i"}, {"j"})


def _assignment(atoms: Atoms) -> tuple[Atoms, Atoms]:
    cut = find(atoms, {"="})
    return ((), atoms) if cut is None else (atoms[:cut], atoms[cut + 1 :])


def _summand_end(atoms: Atoms, start: int) -> int:
    for position in range(start + 1, len(atoms)):
        before, atom = atoms[position - 1], atoms[position]
        adds = atom.sign in ("+", "-") and before.sign not in BINARY and not is_large(before)
        if adds or (atom.sign in _STAND_INS and not atom.sub):
            return position
    return len(atoms)


def _binds(atom: Atom) -> frozenset[str]:
    """The letter that a large operator binds, judged by its subscript alone."""
    letters = [each.text for each in atom.sub if each.kind == "letter"]
    return frozenset(letters[:1]) if _large_name(atom) else frozenset()


def _mentions(atoms: Atoms, letters: frozenset[str]) -> bool:
    """Does one of the letters occur, other than under an operator that binds it anew?"""
    for position, atom in enumerate(atoms):
        is_a_pair = _binds(atom) and PAIR.fullmatch(written(atom.sub)) and atom.letters <= letters
        letters -= atom.letters if is_a_pair else _binds(atom)
        if atom.text in letters and written(atom.sup) != "*":
            return True
        parts = (*atom.parts, atom.sub, atom.sup)
        if atom.letters & letters and any(_mentions(part, letters) for part in parts):
            return True
        if atom.sign in INTEGRALS:
            letters -= {atoms[at + 1].text for at in range(position, len(atoms)) if _differential(atoms, at)}
    return False


def body(parser: Parser, name: str, bound: tuple[str, ...]) -> Node:
    letters = frozenset(each.partition("^")[0].rstrip("'") for each in bound)
    start, parser.position = parser.position, _body_end(parser, name, letters)
    return replace(parser.grammar, bound=parser.grammar.bound | letters).parse(parser.since(start))


def _body_end(parser: Parser, name: str, letters: frozenset[str]) -> int:
    """A body ends at the next plus or minus, unless the variable is still in use beyond it."""
    atoms, start, grammar = parser.atoms, parser.position, parser.grammar
    first = _summand_end(atoms, start)
    for cut in range(start + 1, first):
        if _binds(atoms[cut]) & letters and not is_large(atoms[cut - 1]):  # ∑ᵢ aᵢ / ∑ᵢ bᵢ
            return cut - (atoms[cut - 1].sign in BINARY)
    end = scanned = first
    while scanned + 1 < len(atoms) and atoms[scanned].sign in ("+", "-"):
        if _binds(atoms[scanned + 1]) & letters:
            break
        further = _summand_end(atoms, scanned + 1)
        end = further if _mentions(atoms[scanned:further], letters) else end
        scanned = further
    if name != "sum":
        return _without_trailing_factors(parser, name, end, letters) if end == first else end
    bracketed = end == first == start + 1 and atoms[start].kind == "bracket"
    if scanned > first and grammar.notes and not bracketed:
        if not grammar.choose(f"the reach of the sum over '{written(atoms[first : first + 2])[:30]}'", True):
            return first if end > first else _summand_end(atoms, first + 1)
    return end


def _without_trailing_factors(parser: Parser, name: str, end: int, letters: frozenset[str]) -> int:
    """In ∏ aᵢ · c, the c may be outside."""
    atoms, start = parser.atoms, parser.position
    used = [position for position in range(start, end) if _mentions(atoms[position : position + 1], letters)]
    if not used or has(atoms[start:end], {r"\int"}) or (name != "prod" and atoms[start].sign == r"\sum"):
        return end
    inner = frozenset[str]().union(*map(_binds, atoms[start : used[-1]]))  # the i of max_w ∏ᵢ p(yᵢ | w) p(xᵢ)
    used += (position for position in range(used[-1], end) if atoms[position].letters & inner)
    for cut in range(used[-1] + 1, end):
        after_bracket = atoms[cut - 1].is_bracket(*ENCLOSING) and parser.starts_operand(atoms[cut])
        if atoms[cut].sign in TIMES or is_large(atoms[cut]) or after_bracket:
            doubt = f"the reach of '{name}' over '{written(atoms[cut:end])[:30]}'"
            return end if parser.grammar.choose(doubt, name == "lim", settled=name == "lim") else cut
    return end


def _limit(parser: Parser, atom: Atom) -> Node:
    if atom.sup:
        raise Unread(f"cannot read the superscript on '{atom.text}'")
    bound, point, side = approach(atom.sub, parser.grammar)
    return tree.Limit(tree.Lambda(bound, body(parser, "lim", bound)), point, side, atom.text)


def _differential(atoms: Atoms, position: int) -> bool:
    match atoms[position : position + 2]:
        case [Atom(text="d" | r"\mathrm{d}", scripted=False) as d, following]:
            return following.kind == "letter" or (d.text != "d" and following.kind == "bracket")
    return False


def _integral(parser: Parser, sign: Atom) -> Node:
    atoms, start = parser.atoms, parser.position
    if parser.next.kind == "frac" and sign.sign == r"\int":
        top, bottom = atoms[start].parts
        if len(top) >= 2 and _differential(top, len(top) - 2) and bottom[:1] != top[-2:-1]:  # ∫ dx/x
            numerator = top[:-2] or (Atom("number", "1", sign.start, sign.end),)
            fraction = replace(parser.take(), parts=(numerator, bottom))
            return _integral_of(parser, sign, (fraction,), top[-1])
    end, pending = None, 1
    for position in range(start, len(atoms)):
        pending += atoms[position].sign == r"\int"
        if _differential(atoms, position) and not _differential(atoms, position + 1) and end != position - 1:
            end, pending = position, pending - 1
            if not pending:
                break
    if pending or end is None:
        return _without_differential(parser, sign)
    parser.position = end + 2
    variable = atoms[end + 1]
    several = sign.sign != r"\int" or (not sign.sup and _differential(atoms, end + 2))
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
    if several and not sign.sup and sign.sign in (r"\iint", r"\int") and _differential(atoms, end + 2):
        if not (measure or _differential(atoms, end + 4)) and atoms[end + 3].kind == "letter":
            parser.position += 2
            return _double_integral(parser, sign, atoms[start:end], (variable, atoms[end + 3]))
    is_a_law = variable.text in _MEASURES and not _mentions(atoms[start:end], variable.letters)
    if (measure or is_a_law) and not (several or sign.sup or point) and variable.kind == "letter":
        if mean := _as_a_mean(parser, sign, atoms[start:end], variable):
            return mean
        if parser.grammar.notes and end > start:
            return _of_no_letter(parser, sign, atoms[start:end], notation((variable,)))
    if several or measure:
        while _differential(atoms, parser.position):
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
    start, end = parser.position, _summand_end(parser.atoms, parser.position)
    inside, rest = parser.atoms[start:end], parser.atoms[end:]
    point = _argument(inside[-1]) if len(inside) > 2 else ()
    measured = len(point) == 2 and _differential(point, 0) and inside[-2].kind == "letter"
    ended = measured or not rest or any(each.sign == r"\int" for each in walk(rest[: _summand_end(rest, 1)]))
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
    if parser.grammar.notes and not measure and hidden and not _mentions(integrand, variable.letters):
        return notation((sign, *integrand, Atom("letter", "d", 0, 0), variable))
    if sign.sub and sign.sup:
        return tree.Integral(inner, tuple(parser.parse(_assignment(end)[1]) for end in (sign.sub, sign.sup)))
    if sign.sup:
        raise Unread(r"'\int' has no lower limit")
    return tree.Integral(inner, _region(parser, sign, (variable,)), measure)


def evaluation(parser: Parser, function: Node, atom: Atom) -> tree.Evaluation:
    """F|ₐᵇ and [F]ₐᵇ, or F|ₓ₌ₐ. If the limits do not name the variable, it is found from the context."""
    variable, low = _assignment(atom.sub)
    bound = names(variable, parser.grammar) if variable else ()
    ends = [parser.parse(low)] + ([parser.parse(_assignment(atom.sup)[1])] if atom.sup else [])
    if not bound:
        letters = {each.letter for each in function.free} - {"", "e", r"\pi"}
        grammar = parser.grammar
        integrated = letters & grammar.formula.integrated or letters & grammar.document.integrated
        bound = tuple(letters if len(letters) == 1 else integrated)
    if len(bound) != 1:
        raise Unread(f"cannot tell which variable takes the value '{written(low)[:30]}'; write it as x = …")
    return tree.Evaluation(tree.Lambda(bound, function), tuple(ends))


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
        if parser.next.sign in TIMES | {"/"} and _mentions(ahead, frozenset({name})):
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
        call = parser.parse((function, usual))  # ∇ₓL, of an L(x, ν)
        return tree.Gradient(call, variable, order, source=parser.since(start))
    if isinstance(factors[0], tree.Product) and isinstance(log := factors[0].items[0], tree.Elementary):
        return product_of([tree.Gradient(log, variable, order), *factors[0].items[1:]])  # ∇ log{p(a) b}
    end = _summand_end(parser.atoms, parser.position - 1)
    is_open = not isinstance(factors[0], tree.Elementary | tree.Moment | tree.Notation | tree.Brackets)
    while parser.starts_operand(parser.next) and _mentions(
        parser.atoms[parser.position : end], frozenset({variable.name})
    ):
        if not parser.grammar.choose("the reach of '∇'", is_open, settled=is_open):
            break
        factors.append(parser.factor())
    return tree.Gradient(product_of(factors), variable, order, source=parser.since(start))
