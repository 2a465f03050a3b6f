"""Sums, products and what they are made of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import binders, functions, moments, propositions, symbols
from chalkcheck.read.formula.syntax.grammar import BOTH_SIGNS, Grammar, unexpected
from chalkcheck.read.formula.syntax.habits import TRANSPOSES, is_plain_argument, split_name
from chalkcheck.read.formula.syntax.tree import Node, node
from chalkcheck.read.formula.tex.atoms import (
    BARS,
    CURLY,
    DOUBLE_BARS,
    ROUND,
    SQUARE,
    Atom,
    Atoms,
    find,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.spellings import INTEGRALS, KNOWN_SIGNS, TIMES, UNKNOWN_OPERATIONS

END = Atom("sign", "the end", 0, 0)

_SET_OPERATIONS = dict.fromkeys((r"\cup", r"\vee", r"\bigcup"), "union") | dict.fromkeys(
    (r"\cap", r"\wedge", r"\bigcap"), "intersection"
)
_OPERAND_SIGNS = {r"\infty", r"\dots", r"\emptyset", r"\nabla", r"\partial", r"\angle", r"\#", *INTEGRALS}
_SIGNS = ("+", "-", r"\pm", r"\mp")
_ROUNDING = {r"\lfloor \rfloor": "floor", r"\lceil \rceil": "ceiling"}


def expression(atoms: Atoms, grammar: Grammar) -> Node:
    parser = Parser(atoms, grammar)
    with grammar.deeper():
        result = parser.combination()
    if parser.next is not END:
        raise unexpected(parser.next)
    return result.typed_as(atoms)


def notation(atoms: Atoms) -> Node:
    """Notation that is not taken apart. It must still be made of signs that are known."""
    for atom in walk(atoms):
        if atom.kind == "error" or (atom.kind == "sign" and atom.text not in KNOWN_SIGNS):
            raise unexpected(atom)
    names = (split_name(atom) for atom in walk(atoms) if atom.kind == "letter")
    letters = dict.fromkeys(name for name, sub, _, _ in names if not sub)
    return Node("notation", children=tuple(Node("symbol", each) for each in letters), source=atoms)


def product_of(factors: list[Node], text: str = "") -> Node:
    return factors[0] if len(factors) == 1 else node("product", *factors, text=text)


class Parser:
    def __init__(self, atoms: Atoms, grammar: Grammar) -> None:
        self.atoms, self.grammar, self.position = atoms, grammar, 0

    def ahead(self, count: int) -> Atom:
        position = self.position + count
        return self.atoms[position] if 0 <= position < len(self.atoms) else END

    @property
    def next(self) -> Atom:
        return self.atoms[self.position] if self.position < len(self.atoms) else END

    def take(self) -> Atom:
        if self.next is END:
            after = f"after '{written(self.atoms[-1:])[:40]}'" if self.atoms else "here"
            raise Unread(f"something is missing {after}")
        self.position += 1
        return self.ahead(-1)

    def take_sign(self) -> str:
        if self.next.scripted:
            raise Unread(f"cannot read the script on '{self.next.text}'")
        return self.take().text

    def parse(self, atoms: Atoms) -> Node:
        return propositions.parse(atoms, self.grammar)

    def listed(self, atoms: Atoms) -> tuple[Node, ...]:
        return tuple(self.parse(part) for part in split(atoms, {","}))

    def starts_operand(self, atom: Atom) -> bool:
        if atom.sign in _SET_OPERATIONS:
            return bool(atom.sub)
        if atom.kind == "sign":
            return atom.text in _OPERAND_SIGNS or atom.text in binders.LARGE_SIGNS
        return atom.kind not in ("text", "remark", "label", "error")

    def combination(self) -> Node:
        parts, sign = [self.sum()], self.next.sign
        if sign not in _SET_OPERATIONS and sign not in (r"\setminus", r"\mod"):
            return parts[0]
        while self.next.sign == sign:
            self.take_sign()
            parts.append(self.sum())
        if sign in _SET_OPERATIONS or (sign == r"\setminus" and len(parts) == 2):
            return node(_SET_OPERATIONS.get(sign, "difference"), *parts, text=sign)
        return node("named", *parts, text=r" \bmod ".join(f"#({i + 1})" for i in range(len(parts))))

    def sum(self) -> Node:
        terms = [self.signed(self.term)]
        while self.next.sign in _SIGNS:
            terms.append(self.signed(self.term))
        return terms[0] if len(terms) == 1 else node("sum", *terms)

    def signed(self, operand: Callable[[], Node]) -> Node:
        if self.next.sign not in _SIGNS:
            return operand()
        sign = self.take_sign()
        if sign not in "+-" and not self.grammar.notes:
            raise Unread(f"'{sign}' makes two formulas of one")
        plus = sign == "+" if sign in "+-" else self.grammar.choose(BOTH_SIGNS, sign == r"\pm")
        with self.grammar.deeper():
            return self.signed(operand) if plus else node("negative", self.signed(operand))

    def term(self) -> Node:
        """Factors joined by ·, × and /, from left to right."""
        start = self.position
        groups, joint = [self.juxtaposed()], "dot"
        while True:
            sign = self.next.sign
            if sign in TIMES:
                self.take_sign()
                groups.append(self.signed(self.juxtaposed))
                joint = "dot" if sign == r"\cdot" else "times"
            elif sign == "/":
                self.take_sign()
                groups = [node("quotient", product_of(groups, joint), self.signed(self.denominator))]
            elif sign in UNKNOWN_OPERATIONS and sign != r"\mod":
                self.take_sign()
                groups = [
                    node("named", product_of(groups, "dot"), self.juxtaposed(), text=f"#(1) {sign} #(2)")
                ]
            elif sign == "|" and self.next.sub:
                bar, body = self.take(), product_of(groups, "dot")
                if start and self.atoms[start - 1].sign in ("+", "-") and start > 1:
                    return self.evaluated_sum(body, bar, start)
                groups = [binders.evaluation(self, body, bar)]
            elif self.starts_operand(self.next):
                groups.append(self.juxtaposed())
            else:
                return product_of(groups, joint).typed_as(self.atoms[start : self.position])

    def evaluated_sum(self, body: Node, bar: Atom, start: int) -> Node:
        """In G(x) + F(x)|ₐᵇ the bar may reach back over the plus sign, which only brackets can say."""
        result = binders.evaluation(self, body, bar)
        earlier = self.atoms[:start]
        if find(earlier, {"|", r"\int"}) is None and any(atom.letters & {result.text} for atom in earlier):
            raise Unread("cannot tell how far back '|' reaches; put the sum in square brackets")
        return result

    def juxtaposed(self) -> Node:
        factors = [self.factor()]
        while self.starts_operand(self.next):
            before, following = self.ahead(-1), self.next
            if before.kind == "number" and not before.scripted:
                if following.kind == "number":
                    raise Unread(
                        f"the numbers '{before.text}' and '{following.text}' have no sign between them"
                    )
                if _is_numeric_fraction(following) and not self.grammar.choose("a mixed number", True):
                    factors[-1] = node("brackets", node("sum", factors[-1], self.factor()))
                    continue
            factors.append(self.factor())
        return product_of(factors)

    def denominator(self) -> Node:
        """After a slash: a/bc is a/(bc), but authors differ over 1/2T and R/L√t."""
        numeral = self.ahead(-2).kind == "number" and not self.ahead(-2).scripted
        factors = [self.factor()]
        while self.starts_operand(self.next) and not binders.is_large(self.next):
            letters = self.next.kind == "letter" and factors[-1].kind != "number" and not self.next.spaced
            apart = self.next.spaced or self.next.kind in ("bracket", "operator", "frac")
            coefficient = numeral and factors[0].kind == "number" and apart
            doubt = f"the reach of '/' before '{written([self.next])[:30]}'"
            if not self.grammar.choose(doubt, not (coefficient or self.next.spaced), settled=letters):
                break
            factors.append(self.factor())
        return product_of(factors)

    def factor(self) -> Node:
        start = self.position
        with self.grammar.deeper():
            result = self.primary()
        if self.next.sign == r"\degree" and self.take():
            result = _in_degrees(result)
        if self.next.sign == r"\dots" and result.kind == "number" and "." in result.text and self.take():
            result = node("order", text=result.text)
        while self.next.sign in ("!", r"\%"):
            mark = self.take()
            if mark.text == "!" and self.next.sign == "!":
                raise Unread("cannot read the double factorial '!!'")
            percent = node("quotient", result, node("number", text="100"), text="%")
            result = self.scripts(node("factorial", result) if mark.text == "!" else percent, mark)
        return result.typed_as(self.atoms[start : self.position])

    def primary(self) -> Node:
        for reader in (binders.read, moments.read, functions.read):
            if (found := reader(self)) is not None:
                return found
        atom = self.take()
        match atom.kind:
            case "letter" | "word":
                return symbols.read(self, atom)
            case "number" if not atom.sub:
                if len(atom.text) > limits.LONGEST_NUMERAL:
                    raise Unread(f"a numeral has more than {limits.LONGEST_NUMERAL} digits")
                return self.raised(node("number", text=atom.text), atom.sup)
            case "frac" | "binom":
                kind = "quotient" if atom.kind == "frac" else "binomial"
                return self.scripts(node(kind, *map(self.parse, atom.parts)), atom)
            case "sqrt":
                radicand, degree = atom.parts
                parts = (radicand, degree) if degree else (radicand,)
                return self.scripts(node("root", *map(self.parse, parts)), atom)
            case "bracket":
                return self.bracket(atom)
            case "group":
                return self.group(atom)
            case "cases":
                return propositions.cases(atom, self.grammar)
            case "accent":
                return self.scripts(node("accent", self.parse(atom.inside), text=atom.text), atom)
            case "matrix":
                return replace(notation((atom,)), text="matrix")
            case "sign" if atom.text in (r"\infty", r"\emptyset", r"\dots") and not atom.scripted:
                return node(atom.text[1:])
            case "sign" if atom.text == r"\#":
                return notation((atom, self.take()))
        raise unexpected(atom)

    def group(self, atom: Atom) -> Node:
        """Braces do not show, so they must not be all that holds a sum together."""
        inner = self.parse(atom.inside)
        alone = self.ahead(-2).sign in ("+", END.text) and self.next.sign in ("+", "-", END.text)
        hidden = inner.kind == "sum" and (atom.scripted or not alone)
        if hidden or (inner.kind in ("product", "negative") and atom.scripted):
            raise Unread(f"only braces, which do not show, hold '{written(atom.inside)[:40]}' together")
        if inner.kind == "symbol" and self.next.is_bracket(ROUND) and atom.sup:
            raise Unread(f"cannot read '{written([atom])[:40]}' before a bracket")
        return self.scripts(inner, atom)

    def bracket(self, atom: Atom) -> Node:
        inside = atom.inside
        if atom.text == DOUBLE_BARS:
            return self.raised(self.norm(atom), atom.sup)
        if atom.text == BARS:
            return self.scripts(node("absolute", self.parse(inside)), atom)
        if atom.text in _ROUNDING:
            return self.scripts(node("function", self.parse(inside), text=_ROUNDING[atom.text]), atom)
        if atom.text == r"\langle \rangle":
            return self.raised(moments.angle(self, atom), atom.sup)
        if atom.text == CURLY and find(inside, {":", r"\mid", "'such that'"}) not in (None, 0):
            return self.scripts(notation((replace(atom, sub=(), sup=()),)), atom)
        if not inside:
            raise unexpected(atom)
        if self.is_applied(atom):
            argument = self.take()
            return self.scripts(notation((atom, replace(argument, sub=(), sup=()))), argument)
        inner = self.parse(inside)
        if inner.kind == "list":
            shape = "set" if atom.text == CURLY else "tuple"
            return self.scripts(node(shape, *inner.children, text=atom.text), atom)
        if atom.text not in (ROUND, SQUARE, CURLY):
            raise Unread(f"the brackets '{atom.text}' do not match")
        if atom.sub and atom.sup and (atom.text == SQUARE or find(atom.sub, {"="}) is not None):
            return binders.evaluation(self, inner, atom)
        if self.is_more_than_grouping(atom, inner):
            return self.scripts(
                node("set", inner, text=atom.text).typed_as((replace(atom, sub=(), sup=()),)), atom
            )
        return self.scripts(node("brackets", inner, text=atom.text), atom)

    def is_applied(self, bracket: Atom) -> bool:
        """Is it a function made of functions, as in (f + g)(x) and (Tf)(x)?"""
        argument, inside = self.next, bracket.inside
        if not (self.grammar.notes and argument.is_bracket(ROUND) and is_plain_argument(argument.inside)):
            return False
        bare = (each for each, after in pairwise((*inside, END)) if not after.is_bracket(ROUND))
        return any(each.kind == "letter" and self.grammar.may_be_function(each) for each in bare)

    def is_more_than_grouping(self, atom: Atom, inner: Node) -> bool:
        """Needless brackets mean something: {1} is a set, [7/2] an integer part, (12) a cycle."""
        alone = len(self.atoms) == 1 and not atom.scripted
        if not self.grammar.notes or atom.text == ROUND:
            return self.grammar.notes and alone and inner.kind == "number" and self.grammar.depth <= 2
        return inner.kind == "number" or (alone and not inner.free and inner.kind in ("quotient", "root"))

    def norm(self, atom: Atom) -> Node:
        which = written(atom.sub)
        usual = {"": "2", "2": "2", "1": "1", r"\infty": "inf", "F": "F", r"\mathrm{F}": "F"}
        if which in usual or which == r"\operatorname{op}":
            return node("norm", self.parse(atom.inside), text=usual.get(which, "2"))
        return node("norm", self.parse(atom.inside), notation(atom.sub))

    def scripts(self, base: Node, atom: Atom) -> Node:
        """The scripts on anything but a letter."""
        if written(atom.sub) in ("+", "-"):
            base = node("part", base, text=atom.sub[0].text)
        elif find(atom.sub, {"=", r"\in", r"\ge", r"\le"}) is not None:
            return Node("family", children=(base,))
        elif atom.sub:
            base = node("entry", base, *symbols.indices(self, atom.sub))
        return self.raised(base, atom.sup)

    def raised(self, base: Node, exponent: Atoms) -> Node:
        text = written(exponent)
        if not text:
            return base
        primed = text == r"\prime" and self.grammar.primes_transpose
        if text in TRANSPOSES or primed or (text == "T" and self.transposes(base)):
            return node("transpose", base)
        if text == r"\circ" and base.kind == "number":
            return _in_degrees(base)
        if text in (r"- \top", r"- \mathrm{T}", r"- \mathsf{T}"):
            return node("transpose", node("power", base, node("negative", node("number", text="1"))))
        if text in ("+", "-") and base.kind == "brackets":
            return node("part", base, text=text)
        if (
            exponent[0].sign in ("*", r"\dagger", r"\perp", "+")
            and base.kind != "number"
            and not text[-1].isalpha()
        ):
            notation(exponent)
            if len(exponent) == 1 or exponent[1].sign == "/":
                return node("marked", base, text=text)
        if text in (r"\dagger", r"\perp"):
            return node("marked", base, text=text)
        if text in (r"\mathrm{c}", r"\mathsf{c}", r"\complement"):
            return node("not", base)
        if all(atom.sign == r"\prime" for atom in exponent):
            return Node("prime", children=(base,), count=len(exponent))
        return node("power", base, self.parse(exponent))

    def transposes(self, base: Node) -> bool:
        """x^T y is a product of vectors, but γ^T x may be a power, where T counts the rounds."""
        if not self.grammar.notes or not self.starts_operand(self.next) or base.kind == "number":
            return False
        if base.text == "e" or any(
            each.kind == "number" for each in base.core.children[:1] if base.core.kind == "sum"
        ):
            return False
        counts = "T" in self.grammar.document.horizons or "T" in self.grammar.formula.horizons
        return self.grammar.choose("the exponent 'T'", not counts)


def _in_degrees(angle: Node) -> Node:
    return node("quotient", node("product", angle, Node("symbol", r"\pi")), node("number", text="180"))


def _is_numeric_fraction(atom: Atom) -> bool:
    return atom.kind == "frac" and all(
        len(part) == 1 and part[0].kind == "number" and not part[0].scripted for part in atom.parts
    )
