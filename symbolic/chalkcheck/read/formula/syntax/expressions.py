"""Sums, products and what they are made of."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import (
    binders,
    derivatives,
    functions,
    integrals,
    moments,
    notions,
    reach,
    symbols,
    tree,
)
from chalkcheck.read.formula.syntax.grammar import Grammar, unexpected
from chalkcheck.read.formula.syntax.habits import Sense, is_plain_argument
from chalkcheck.read.formula.syntax.parser import (
    END,
    INTERSECTIONS,
    SIGNS,
    UNIONS,
    Parser,
    in_degrees,
    notation,
    product_of,
    unscripted,
)
from chalkcheck.read.formula.syntax.ranges import trimmed
from chalkcheck.read.formula.syntax.tree import Node
from chalkcheck.read.formula.tex.atoms import (
    ANGLES,
    BARS,
    CURLY,
    DOUBLE_BARS,
    ROUND,
    SQUARE,
    Atom,
    Atoms,
    find,
    has,
    key,
    split,
    walk,
    written,
)
from chalkcheck.read.formula.tex.fonts import is_capital
from chalkcheck.read.formula.tex.spellings import RELATIONS, TIMES, UNKNOWN_OPERATIONS

_NORMS = dict.fromkeys(["", "2", "o p", r"\operatorname{op}"], "2") | dict.fromkeys(["F", r"\mathrm{F}"], "F")
_NORMS |= {"1": "1", r"\infty": "inf"}
_COUNTS = re.compile(r"(?=.*[nmN])[-+ \dnmkNijlrd]+")  # a column of two such is a binomial coefficient
_COEFFICIENT = re.compile(r"[\dabct]|\\(alpha|beta|lambda|theta)")
_ROUNDING = {r"\lfloor \rfloor": "floor", r"\lceil \rceil": "ceiling"}


def expression(atoms: Atoms, grammar: Grammar) -> Node:
    parser = _Expression(atoms, grammar)
    with grammar.deeper():
        result = parser.combination()
    if parser.next is not END:
        raise unexpected(parser.next)
    return result.typed_as(atoms)


class _Expression(Parser):
    def combination(self) -> Node:
        parts, sign = [self.sum()], self.next.sign
        if sign not in (*UNIONS, *INTERSECTIONS, r"\setminus", r"\mod"):
            return parts[0]
        while self.next.sign == sign:
            self.take_sign()
            parts.append(self.sum())
        if sign in UNIONS or sign in INTERSECTIONS:
            return tree.Lattice(tuple(parts), sign, sign in UNIONS)
        if sign == r"\setminus" and len(parts) == 2:
            return tree.Difference(parts[0], parts[1])
        joint = r" \bmod " if sign == r"\mod" else f" {sign} "
        return tree.Named(tuple(parts), joint.join(f"#({i + 1})" for i in range(len(parts))))

    def sum(self) -> Node:
        terms = [self.signed(self.term)]
        while self.next.sign in SIGNS:
            terms.append(self.signed(self.term))
        return terms[0] if len(terms) == 1 else tree.Sum(tuple(terms))

    def term(self) -> Node:
        """Factors joined by ·, × and /, from left to right."""
        start = self.position
        groups = [self.juxtaposed()]
        joint: Literal["dot", "times"] = "dot"
        while True:
            sign = self.next.sign
            if sign in TIMES:
                self.take_sign()
                groups.append(self.signed(self.juxtaposed))
                joint = "dot" if sign == r"\cdot" else "times"
            elif sign == "/":
                self.take_sign()
                groups = [tree.Quotient(product_of(groups, joint), self.signed(self.denominator))]
            elif sign in UNKNOWN_OPERATIONS and sign != r"\mod":
                self.take_sign()
                groups = [tree.Named((product_of(groups, "dot"), self.juxtaposed()), f"#(1) {sign} #(2)")]
            elif sign == "|" and self.next.sub:
                bar, body = self.take(), product_of(groups, "dot")
                if start > 1 and self.atoms[start - 1].sign in ("+", "-"):
                    return self.evaluated_sum(body, bar, start)
                groups = [integrals.evaluation(self, body, bar)]
            elif self.starts_operand(self.next):
                groups.append(self.juxtaposed())
            else:
                return product_of(groups, joint).typed_as(self.since(start))

    def evaluated_sum(self, body: Node, bar: Atom, start: int) -> Node:
        """In G(x) + F(x)|ₐᵇ the bar may reach back over the plus sign, which only brackets can say."""
        result = integrals.evaluation(self, body, bar)
        earlier = self.atoms[:start]
        used = any(atom.letters.intersection(result.function.bound) for atom in earlier)
        if used and not has(earlier, {"|", r"\int"}):
            raise Unread("cannot tell how far back '|' reaches; put the sum in square brackets")
        return result

    def juxtaposed(self) -> Node:
        factors = [self.factor()]
        while self.starts_operand(self.next):
            before, following = self.ahead(-1), self.next
            if before.kind == "number" and not before.scripted:
                if following.kind == "number":
                    numbers = f"'{before.text}' and '{following.text}'"
                    raise Unread(f"the numbers {numbers} have no sign between them")
                if _is_numeric_fraction(following) and not self.grammar.choose("a mixed number", True):
                    factors[-1] = tree.Brackets(tree.Sum((factors[-1], self.factor())))
                    continue
            factors.append(self.factor())
        return product_of(factors)

    def denominator(self) -> Node:
        """After a slash: a/bc is a/(bc), but authors differ over 1/2T and R/L√t."""
        numeral = self.ahead(-2).kind == "number" and not self.ahead(-2).scripted
        factors = [self.factor()]
        while self.starts_operand(self.next) and not reach.is_large(self.next):
            atom = self.next
            letters = atom.kind == "letter" and not isinstance(factors[-1], tree.Number) and not atom.spaced
            apart = atom.kind in ("bracket", "operator", "frac")
            coefficient = numeral and isinstance(factors[0], tree.Number) and apart
            doubt = f"the reach of '/' before '{written([atom])[:30]}'"
            if not self.grammar.choose(doubt, not (coefficient or atom.spaced), settled=letters):
                break
            factors.append(self.factor())
        return product_of(factors)

    def factor(self) -> Node:
        start = self.position
        with self.grammar.deeper():
            result = self.primary()
        if self.next.sign == r"\degree" and self.take():
            result = in_degrees(result)
        if self.next.sign == r"\dots" and isinstance(result, tree.Number) and "." in result.digits:
            result, _ = tree.Order(result.digits), self.take()
        while self.next.sign in ("!", r"\%"):
            mark = self.take()
            if mark.text == "!" and self.next.sign == "!":
                raise Unread("cannot read the double factorial '!!'")
            percent = tree.Quotient(result, tree.Number("100"), "%")
            result = self.scripts(tree.Factorial(result) if mark.text == "!" else percent, mark)
        return result.typed_as(self.since(start))

    def primary(self) -> Node:
        for reader in (
            binders.read,
            integrals.read,
            derivatives.read,
            notions.read,
            moments.read,
            functions.read,
        ):
            if (found := reader(self)) is not None:
                return found
        atom = self.take()
        match atom.kind:
            case "letter" | "word":
                return symbols.read(self, atom)
            case "number" if atom.sub and atom.text in ("0", "1") and self.grammar.notes:  # a vector of them
                return self.raised(tree.Symbol(rf"\mathbf{{{atom.text}}}"), atom.sup)
            case "number" if not atom.sub:
                if len(atom.text) > limits.LONGEST_NUMERAL:
                    raise Unread(f"a numeral has more than {limits.LONGEST_NUMERAL} digits")
                return self.raised(tree.Number(atom.text, source=(unscripted(atom),)), atom.sup)
            case "frac":
                return self.scripts(tree.Quotient(self.parse(atom.inside), self.parse(atom.parts[1])), atom)
            case "binom":
                return self.scripts(tree.Binomial(self.parse(atom.inside), self.parse(atom.parts[1])), atom)
            case "sqrt":
                return self.scripts(tree.Root(self.parse(atom.inside), self.optional(atom.parts[1])), atom)
            case "bracket":
                return self.bracket(atom)
            case "group":
                return self.group(atom)
            case "cases":
                return self.cases(atom)
            case "accent":
                return self.scripts(tree.Accent(self.parse(atom.inside), atom.text), atom)
            case "matrix":
                return self.scripts(self.matrix(unscripted(atom)), atom)
            case "sign" if atom.text in (r"\infty", r"\emptyset", r"\dots") and not atom.scripted:
                return tree.Sign(atom.text)
            case "sign" if atom.text == r"\#":
                return notation((atom, self.take()))
        raise unexpected(atom)

    def matrix(self, atom: Atom) -> Node:
        """An empty cell is 0. With dots, a matrix is not taken apart."""
        rows = [split(row, {"&"}) for row in atom.parts]
        width = max(map(len, rows), default=0)
        cells = [trimmed(cell) for row in rows for cell in (*row, *[()] * (width - len(row)))]
        if (
            not cells
            or atom.text in ("Vmatrix", "Bmatrix")
            or has(tuple(walk([atom])), {r"\dots", r"\ddots", "*"})
        ):
            return notation((atom,))
        if width == 1 and len(cells) == 2 and self.grammar.notes and atom.text in ("matrix", "pmatrix"):
            if _COUNTS.fullmatch(written(cells[0] + cells[1])) and self.grammar.choose("a column", True):
                return tree.Binomial(self.parse(cells[0]), self.parse(cells[1]))
        try:
            grid = tree.Grid(
                tuple(self.parse(x) if x else tree.Number("0") for x in cells), width, source=(atom,)
            )
        except Unread:
            return notation((atom,))
        return tree.Elementary(grid, "det") if atom.text == "vmatrix" else grid

    def parameter(self, atoms: Atoms) -> Node | None:
        """The p of ‖x‖ₚ or of a norm in Lᵖ, or the A of ‖x‖_A."""
        atoms = atoms[0].sup if len(atoms) == 1 and atoms[0].text == "L" and atoms[0].sup else atoms
        letters = {letter for each in atoms for letter in each.letters}
        is_plain = letters <= set("pqr") or all(
            is_capital(x.text) and "L" not in x.text and "cal" not in x.text for x in atoms[:1]
        )
        with suppress(Unread):
            return (
                self.parse(atoms)
                if is_plain and not has(atoms, {"*", r"\infty"}) and written(atoms) != "0"
                else None
            )
        return None

    def group(self, atom: Atom) -> Node:
        """Braces do not show, so they must not be all that holds a sum together."""
        inner = self.parse(atom.inside)
        alone = self.ahead(-2).sign in ("+", END.text) and self.next.sign in ("+", "-", END.text)
        hidden = isinstance(inner, tree.Sum) and (atom.scripted or not alone)
        if hidden or (isinstance(inner, tree.Product | tree.Negative) and atom.scripted):
            raise Unread(f"only braces, which do not show, hold '{written(atom.inside)[:40]}' together")
        if isinstance(inner, tree.Symbol) and self.next.is_bracket(ROUND) and atom.sup:
            raise Unread(f"cannot read '{written([atom])[:40]}' before a bracket")
        return self.scripts(inner, atom)

    def bracket(self, atom: Atom) -> Node:
        inside = atom.inside
        if atom.text == DOUBLE_BARS:
            which, source = _NORMS.get(written(atom.sub)), (replace(atom, sup=()),)
            parameter = None if which else self.parameter(atom.sub)
            norm = tree.Norm(self.parse(inside), which or notation(atom.sub), parameter, source=source)
            return self.raised(norm, atom.sup)
        if self.is_redefined(atom):
            return self.scripts(notation((unscripted(atom),)), atom)
        if atom.text == BARS:
            return self.scripts(tree.Absolute(self.parse(inside)), atom)
        if atom.text in _ROUNDING:
            return self.scripts(tree.Elementary(self.parse(inside), _ROUNDING[atom.text]), atom)
        if atom.text == ANGLES:
            return self.raised(moments.angle(self, atom), atom.sup)
        if atom.text == CURLY and find(inside, {":", r"\mid", "'such that'"}) not in (None, 0):
            return self.family(atom) or self.scripts(notation((unscripted(atom),)), atom)
        if not inside:
            raise unexpected(atom)
        if pointwise := self.pointwise(atom):
            return self.scripts(tree.Brackets(self.parse(pointwise), ROUND), self.take())
        if self.is_applied(atom):
            argument = self.take()
            return self.scripts(notation((atom, unscripted(argument))), argument)
        inner = self.parse(inside)
        if isinstance(inner, tree.Listing):
            kind = tree.Set if atom.text == CURLY else tree.Tuple
            return self.scripts(kind(inner.items, atom.text), atom)
        if atom.text not in (ROUND, SQUARE, CURLY):
            raise Unread(f"the brackets '{atom.text}' do not match")
        index = atom.sub[0].text if has(atom.sub, {"="}) else ""
        if any(x.letter == index for each in inner.free if index for x in each.subscripts):
            return tree.Family(inner, source=(atom,))  # (Xᵢ) from i = 1 to n
        if atom.sub and atom.sup and (atom.text == SQUARE or has(atom.sub, {"="})):
            return integrals.evaluation(self, inner, atom)
        if self.is_more_than_grouping(atom, inner):
            return self.scripts(tree.Set((inner,), atom.text, source=(unscripted(atom),)), atom)
        return self.scripts(tree.Brackets(inner, atom.text), atom)

    def family(self, braces: Atom) -> Node | None:
        """{Xₙ : n ≥ 0} is the family (Xₙ), where that is all that is said."""
        members, *ranges = split(braces.inside, {":"})
        indices = {letter for each in walk(members) for part in each.sub for letter in part.letters}
        is_indexed = len(ranges) == 1 and any(each.text in indices for each in ranges[0])
        if len(self.atoms) == 1 and len(members) == 1 and is_indexed and has(ranges[0], RELATIONS):
            return tree.Family(self.parse(members), source=(braces,))
        return None

    def pointwise(self, bracket: Atom) -> Atoms:
        """(af + g)(x) as af(x) + g(x)."""
        terms, argument = split(bracket.inside, {"+", "-"}), unscripted(self.next)
        if bracket.scripted or not (self.grammar.notes and argument.is_bracket(ROUND) and all(terms)):
            return ()
        is_combination = all(
            self.grammar.is_mostly_called(each[-1])
            and all(x.kind in ("letter", "number") and _COEFFICIENT.match(x.text) for x in each[:-1])
            for each in terms
        )
        ends = {id(each[-1]) for each in terms if is_combination}
        return tuple(x for each in bracket.inside if ends for x in (each, argument)[: 1 + (id(each) in ends)])

    def is_applied(self, bracket: Atom) -> bool:
        """Is it a function made of functions, as in (f ∘ g)(x) and (Tf)(x)?"""
        argument, inside = self.next, bracket.inside
        if not (self.grammar.notes and argument.is_bracket(ROUND) and is_plain_argument(argument.inside)):
            return False
        bare = (each for each, after in pairwise((*inside, END)) if not after.is_bracket(ROUND))
        test = self.grammar.is_mostly_called if argument.sup else self.grammar.may_be_function
        return any(each.kind == "letter" and test(each) for each in bare)

    def is_redefined(self, atom: Atom) -> bool:
        """Has the text given these bars or angles a sense of its own?"""
        shapes = (
            [BARS + each for each in atom.letters] if atom.text == BARS else [ANGLES] * (atom.text == ANGLES)
        )
        return any((Sense.BRACKETS, each) in self.grammar.document.senses for each in shapes)

    def is_more_than_grouping(self, atom: Atom, inner: Node) -> bool:
        """Needless brackets mean something: {1} is a set, [7/2] an integer part, (12) a cycle."""
        alone, numeral = len(self.atoms) == 1 and not atom.scripted, isinstance(inner, tree.Number)
        if not self.grammar.notes or atom.text == ROUND:
            return self.grammar.notes and alone and numeral and self.grammar.depth <= 2
        if (Sense.BRACKETS, atom.text) in self.grammar.document.senses and not atom.sub:
            return not isinstance(inner, tree.Statement) and written(atom.sup) != "+"
        return numeral or (alone and not inner.free and isinstance(inner, tree.Quotient | tree.Root))

    def cases(self, atom: Atom) -> Node:
        values, conditions = [], []
        if len(atom.parts) > limits.DEEPEST_NESTING:
            raise Unread(limits.TOO_DEEP)
        for row in atom.parts:
            cut = find(row, {"&", r"\quad", "'if'", "'for'", "'otherwise'", "'with probability'"})
            if not cut:
                raise Unread("a row of 'cases' has no condition")
            test = trimmed(tuple(each for each in row[cut:] if key(each) not in ("&", "'if'", "'for'")))
            if test and key(test[0]) == "'with probability'":
                return notation((atom,))
            if len(test) == 1 and test[0].is_bracket(ROUND):
                test = test[0].inside
            values.append(self.parse(trimmed(row[:cut])))
            conditions.append(None if test and key(test[0]) == "'otherwise'" else self.parse(test))
        if not values or atom.scripted:
            raise Unread("cannot read these 'cases'")
        return tree.Cases(tuple(values), tuple(conditions), source=(atom,))


def _is_numeric_fraction(atom: Atom) -> bool:
    return atom.kind == "frac" and all(
        len(part) == 1 and part[0].kind == "number" and not part[0].scripted for part in atom.parts
    )
