"""Named functions, and how far an argument without brackets reaches."""

from contextlib import suppress
from dataclasses import replace

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import moments, reach, symbols, tree
from chalkcheck.read.formula.syntax.habits import Sense
from chalkcheck.read.formula.syntax.parser import Parser, notation, product_of, unscripted
from chalkcheck.read.formula.syntax.ranges import ranges, states
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import CURLY, ENCLOSING, ROUND, Atom, find, has, written

_CIRCULAR = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth", "sech", "csch"}
_INVERSES = {name: f"arc{name}" for name in ("sin", "cos", "tan")}
_INVERSES |= {name: f"ar{name}" for name in ("sinh", "cosh", "tanh")}
_OTHERS = {"ln", "log", "lg", "exp", "erf", "sign", "abs", "sqrt", "tr", "det", "tilt"}
_KNOWN = _CIRCULAR | set(_INVERSES.values()) | _OTHERS
_SPECIAL = {r"\Gamma": "gamma", r"\zeta": "zeta"}
_ORDERS = {"O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\Theta", r"\Omega"}
_ORDERS |= {r"\tilde{O}", r"\tilde{\mathcal{O}}", r"\tilde{\Theta}", r"\tilde{\Omega}"}


def read(parser: Parser) -> Node | None:
    atom, grammar = parser.next, parser.grammar
    if atom.kind == "letter" and parser.ahead(1).is_bracket(ROUND) and grammar.is_free(atom.text):
        if atom.text in _ORDERS and not atom.sup and _is_order(parser):
            parser.position += 2
            with suppress(Unread):
                name = "O" if atom.text.endswith("{O}") and "tilde" not in atom.text else atom.text
                return tree.Order(name, None if atom.sub else parser.parse(parser.ahead(-1).inside))
            return tree.Order(atom.text)
        is_taken = (Sense.NO_CONSTANT, atom.text) in grammar.document.senses
        if atom.text in _SPECIAL and not (atom.scripted or is_taken):
            parser.take()
            bracket = parser.take()
            return parser.scripts(tree.Elementary(parser.parse(bracket.inside), _SPECIAL[atom.text]), bracket)
    if _is_generated(parser):
        parser.position += 2
        return tree.Generated(parser.listed(parser.ahead(-1).inside))
    if atom.sign == r"\angle" and parser.ahead(1).is_bracket(ROUND):
        parser.take()
        return tree.Named(parser.listed(parser.take().inside)[:2], r"\angle(#1, #2)")
    if atom.kind != "operator":
        return None
    parser.take()
    if atom.text in ("min", "max", "sup", "inf") and not atom.sup and parser.next.is_bracket(*ENCLOSING):
        bracket = parser.take()
        if cut := find(bracket.inside, {":", r"\mid", "'such that'"}):
            return parser.scripts(_over_a_set(parser, atom, bracket, cut), bracket)
        return parser.scripts(tree.Extreme(parser.listed(bracket.inside), atom.text), bracket)
    if atom.text in _KNOWN:
        return _known(parser, atom)
    is_indexed = atom.sub and parser.grammar.notes and parser.next.is_bracket(ROUND)
    if parser.next.is_bracket(*ENCLOSING) and not is_indexed:
        return symbols.unknown_call(parser, atom)
    if is_indexed or not parser.starts_operand(parser.next):
        return symbols.read(parser, replace(atom, kind="word"))
    start = parser.position - 1
    parser.juxtaposed()
    return notation(parser.since(start))


def _is_order(parser: Parser) -> bool:
    """In a lone claim, o(1 − o) is a product like any other."""
    return parser.grammar.notes or parser.next.text not in parser.ahead(1).letters


def _over_a_set(parser: Parser, name: Atom, members: Atom, cut: int) -> Node:
    """inf{t > 0 : …} is over the t themselves, and sup{f(x) : x ∈ S} over values."""
    head, tail = members.inside[:cut], members.inside[cut + 1 :]
    if len(head) == 1 or states(head):
        bound, condition = ranges(members.inside, parser.grammar)
        value: Node = tree.Symbol(bound[0])
    else:
        (bound, condition), value = ranges(tail, parser.grammar), parser.parse(head)
    if not has(tail, {r"\in"}) and not value.letter:
        return notation((name, unscripted(members)))
    return tree.Large(bound, name.text, condition, value)


def _is_generated(parser: Parser) -> bool:
    """σ(X) standing alone is a σ-algebra where the formula speaks of information, and else σ is a letter."""
    if len(parser.atoms) != 2 or parser.next.text != r"\sigma" or any(atom.scripted for atom in parser.atoms):
        return False
    bracket = parser.ahead(1)
    if not bracket.is_bracket(ROUND, CURLY):
        return False
    return parser.grammar.formula.information or has(bracket.inside, {r"\dots"})


def _known(parser: Parser, atom: Atom) -> Node:
    name, exponent = atom.text, atom.sup
    if written(exponent) == "- 1":
        if name not in _INVERSES:
            raise Unread(f"cannot tell whether '{name}^{{-1}}' is an inverse or a reciprocal")
        name, exponent = _INVERSES[name], ()
    if atom.sub and name != "log":
        raise Unread(f"cannot read the subscript on '{name}'")
    base = parser.optional(atom.sub)
    if name == "lg":
        if not parser.grammar.notes:
            raise Unread(r"'\lg' has base 2 for some and 10 for others; write '\log_2' or '\log_{10}'")
        binary = parser.grammar.choose("the base of 'lg'", True)
        name, base = "log", tree.Number("2" if binary else "10")

    def applied(argument: Node) -> Node:
        return parser.raised(tree.Elementary(argument, name, base), exponent)

    following = parser.next
    if following.kind == "group" and not following.scripted:
        parser.take()
        inner = parser.parse(following.inside)
        if isinstance(inner, tree.Sum):
            parser.grammar.choose(f"the reach of '{name}' over a sum in braces", True, settled=name == "exp")
        if name in ("ln", "log") and isinstance(inner, tree.Product) and _ends_early(parser, following):
            return product_of([applied(inner.items[0]), *inner.items[1:]])
        return applied(inner)
    if not following.is_bracket(*ENCLOSING):
        return applied(_argument(parser, name))
    is_a_factor = name == "tr" and parser.grammar.notes and parser.starts_operand(parser.ahead(1))
    if is_a_factor and parser.grammar.choose("the reach of 'tr' beyond its bracket", _is_repeated(parser)):
        return applied(_argument(parser, name))
    parser.take()
    argument = parser.parse(following.inside)
    if following.sup and not following.sub:
        compound = isinstance(argument, tree.Sum | tree.Quotient) and name in ("ln", "log")
        doubt = f"the exponent after '{name}(…)'"
        if not parser.grammar.choose(doubt, True, settled=not compound):
            return applied(parser.scripts(tree.Brackets(argument), following))
    return parser.scripts(applied(argument), following)


def _is_repeated(parser: Parser) -> bool:
    """As the bracket is in tr (x − y)(x − y)ᵀ."""
    return written([unscripted(parser.next)]) == written([unscripted(parser.ahead(1))])


def _ends_early(parser: Parser, group: Atom) -> bool:
    """Braces are not printed, so log{p(a) b} may be meant as b log p(a)."""
    is_a_call = len(group.inside) > 2 and group.inside[1].is_bracket(ROUND)
    grammar, is_a_score = parser.grammar, parser.ahead(-3).sign == r"\nabla"
    return grammar.notes and is_a_call and grammar.choose("the reach of 'log' in braces", is_a_score)


def _argument(parser: Parser, name: str) -> Node:
    """sin 2x and ln xy take the whole monomial, and sin x cos x stops at the next function."""
    grammar = parser.grammar
    factors = [parser.signed(parser.factor)]
    while _may_continue(parser):
        last, following = factors[-1], parser.next
        after_numeral = isinstance(last, tree.Number) and not following.is_bracket(ROUND)
        letters = following.kind == "letter" and isinstance(last, tree.Symbol | tree.Power | tree.Number)
        letters = letters and not parser.ahead(1).is_bracket(ROUND) and following.text != "e"
        densities = isinstance(last, tree.Symbol | tree.Conditional) and last.name == following.text == "p"
        usual = after_numeral or letters or densities or name in ("tr", "det")
        doubt = f"the reach of '{name}' over '{written([following])[:30]}'"
        repeated = isinstance(last, tree.Symbol) and following.text == last.name
        certain = name in _CIRCULAR and (after_numeral or (letters and not repeated))
        if not certain and not grammar.choose(doubt, usual, settled=usual):
            break
        factors.append(parser.factor())
    argument = product_of(factors)
    if parser.next.sign == "/" and parser.ahead(1).kind != "operator":
        one = argument == tree.Number("1")
        inside = one or (name in _CIRCULAR and parser.ahead(1).kind == "number")
        if grammar.choose(f"the reach of '{name}' over '/'", inside, settled=one):
            parser.take_sign()
            return tree.Quotient(argument, parser.denominator())
    return argument


def _may_continue(parser: Parser) -> bool:
    following = parser.next
    if not parser.starts_operand(following) or following.spaced or following.kind in ("operator", "sign"):
        return False
    return not reach.is_large(following) and not moments.starts_moment(parser)
