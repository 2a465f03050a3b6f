"""Telling scalars from vectors, matrices, events, sets and σ-algebras, by how they are combined."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from chalkcheck.notions.notion import Kind
from chalkcheck.read.formula.evidence.facts import Shape, bold_slot, keys_in, slot
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import DOTS, Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK, INEQUALITIES, LOEWNER

SCALAR, VECTOR, ROW, MATRIX, ARRAY, EVENT, ALGEBRA, SET = Shape
ARRAYS = (VECTOR, ROW, MATRIX)
_TRANSPOSED = {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX, SCALAR: SCALAR}
_OF_FUNCTIONS = (r"\psi", "L", r"\mathcal{F}", r"\mathcal{G}", r"\mathcal{H}")  # as the subscript of a norm
_ACRONYM = re.compile(r"\\mathrm\{[A-Z]{3,}\}(_.*)?")  # as RSS is
_FIELDS = (r"\mathcal{F", r"\mathcal{G", r"\mathcal{H")
_EQUALITIES = {"=", r"\ne", ":=", "=:", r"\gets", r"\approx", r"\equiv"}


def _capital(node: Node) -> bool:
    """Is the last symbol in it a capital, as a matrix's name would be?"""
    while not isinstance(node, tree.Symbol):
        if not node.children:
            return False
        node = node.children[-1 if isinstance(node, tree.Product | tree.Sum | tree.Large) else 0]
    return is_capital(node.name) or (len(node.arguments) == 1 and is_capital(node.arguments[0].letter))


def _identities(nodes: Sequence[Node]) -> Iterator[Key]:
    """The I of (I − γP)v and of (I − A)⁻¹."""
    factors = (x for each in tree.every(tree.Product, nodes) for x in each.items[:-1])
    for bracket in (*factors, *(each.base for each in tree.every(tree.Power, nodes))):
        match bracket:
            case tree.Brackets(tree.Sum((tree.Symbol("I", (), ()), tree.Negative(other)))) if _capital(other):
                yield Key("I")


def _multiples(nodes: Sequence[Node]) -> Iterator[Key]:
    """The L of H ⪯ LI."""
    ordered = (each for each in tree.every(tree.Relation, nodes) if each.sign in LOEWNER)
    for product in tree.every(tree.Product, ordered):
        match product.items:
            case (tree.Symbol() as factor, tree.Symbol(unit)) if bare_letter(unit) == "I":
                yield factor.key


def _commuting(nodes: Sequence[Node]) -> Iterator[Key]:
    """Nobody writes AB = BA of numbers."""
    for relation in tree.every(tree.Relation, nodes):
        match relation.left, relation.right:
            case tree.Product((tree.Symbol() as a, tree.Symbol() as b)), tree.Product(turned):
                if turned == (b, a) != (a, b) and all(_capital(x) and not x.arguments for x in (a, b)):
                    yield from (a.key, b.key)


class Inference:
    """Shapes spread up and down the tree. First what is certain, then the text's habit, then custom."""

    def __init__(
        self, shapes: dict[Key, Shape], usual: Mapping[Key, Shape], capitals: Shape = MATRIX
    ) -> None:
        self.shapes, self.usual, self.capitals = shapes, usual, capitals
        self.found: dict[int, Shape] = {}  # by the identity of the node
        self.guessing = False

    def run(self, nodes: Sequence[Node]) -> None:
        for symbol in tree.every(tree.Symbol, nodes):
            if is_bold(symbol.name) and not symbol.arguments and "{0}" not in symbol.name:
                self.shapes.setdefault(symbol.key, self.usual.get(symbol.key) or self._array(symbol))
            elif _ACRONYM.fullmatch(symbol.name) and not symbol.arguments:
                self.shapes.setdefault(symbol.key, SCALAR)
        self.shapes.update((key, MATRIX) for key in _identities(nodes) if key not in self.shapes)
        self.shapes.update((key, SCALAR) for key in _multiples(nodes) if key not in self.shapes)
        self._settle(nodes)
        if habitual := [key for key in keys_in(nodes) if key in self.usual and key not in self.shapes]:
            self.shapes.update((key, self.usual[key]) for key in habitual)
            self._settle(nodes)
        if unknown := [key for key in _commuting(nodes) if key not in self.shapes]:
            self.shapes.update(dict.fromkeys(unknown, MATRIX))
            self._settle(nodes)
        if any(id(each) not in self.found for node in nodes for each in node.walk()):
            self.guessing = True
            self._settle(nodes)

    def _settle(self, nodes: Sequence[Node]) -> None:
        for _ in range(6):
            known = len(self.shapes) + len(self.found)
            for node in nodes:
                self.visit(node)
            if known == len(self.shapes) + len(self.found):
                return

    def _array(self, node: Node) -> Shape:
        last = node.core
        usual = self.usual.get(last.key) if isinstance(last, tree.Symbol) else None
        return usual if usual in ARRAYS and usual else self.capitals if _capital(node) else VECTOR

    def known(self, node: Node) -> Shape | None:
        if isinstance(node, tree.Symbol) and not node.arguments:
            return self.shapes.get(node.key)
        return self.found.get(id(node))

    def visit(self, node: Node, wanted: Shape | None = None) -> Shape | None:
        """The node's shape. What a node learns in one round reaches its siblings in the next."""
        if wanted is ARRAY:
            sure = self.guessing or not _capital(node)
            wanted = self.known(node) or (self._array(node) if sure else None)
        shape = self._shape(node, wanted) or wanted
        if shape is not None:
            self.found[id(node)] = shape
        return shape

    def alike(self, nodes: Sequence[Node], wanted: Shape | None) -> Shape | None:
        known = [self.known(each) for each in nodes]
        arrays = [each for each in known if each in ARRAYS]
        shape = next(filter(None, [*arrays, wanted, *known]), None)
        for each in nodes:
            found = self.visit(each, shape)
            shape = shape or found
        return shape

    def each(self, nodes: Sequence[Node | None], wanted: Shape | None = None) -> None:
        for node in filter(None, nodes):
            self.visit(node, wanted)

    def _shape(self, node: Node, wanted: Shape | None) -> Shape | None:
        match node:
            case tree.Symbol():
                return self._symbol(node, wanted)
            case tree.Number(digits):
                return None if digits == "0" else SCALAR
            case tree.Statement():
                self._statement(node)
                return EVENT
            case tree.Sum() | tree.Negative() | tree.Brackets() | tree.Lambda() | tree.Accent():
                return self.alike(node.children, wanted)
            case tree.Lattice() | tree.Difference():
                return self.alike(node.children, wanted)
            case tree.Listing(items):
                self.each(items, wanted)
            case tree.Product():
                return self._product(node, wanted)
            case tree.Quotient(top, bottom):
                self.visit(bottom, SCALAR)
                return self.visit(top, wanted)
            case tree.Power(base, exponent):
                return self._power(base, exponent, wanted)
            case tree.Transpose(tree.Tuple() as row):
                self.visit(row, ROW)
                return VECTOR
            case tree.Grid(entries, width):
                blocks = [shape for each in entries if (shape := self.visit(each)) in ARRAYS]
                return (
                    MATRIX if MATRIX in blocks or 1 < width < len(entries) else ROW if width > 1 else VECTOR
                )
            case tree.Transpose(operand):
                inner = self.visit(operand, _TRANSPOSED.get(wanted or SCALAR) if wanted in ARRAYS else ARRAY)
                return _TRANSPOSED.get(inner) if inner else None
            case tree.Marked(operand):
                return self.visit(operand, wanted)
            case tree.Elementary(operand, "exp" | "log" | "ln") | tree.Root(operand):
                self.each(node.children[1:], SCALAR)
                elementwise = wanted is MATRIX or (wanted is SCALAR and (self.guessing or not _capital(node)))
                inner = self.visit(operand, wanted if elementwise else None)
                return inner if inner in ARRAYS else SCALAR if inner or isinstance(node, tree.Root) else None
            case tree.Gradient():
                return self._gradient(node, wanted)
            case tree.Derivative():
                return self._derivative(node, wanted)
            case tree.Moment():
                return self._moment(node, wanted)
            case tree.Large():
                return self._large(node, wanted)
            case tree.Integral(body) | tree.Limit(body) | tree.Evaluation(body):
                self.each(node.children[1:])
                return self.visit(body, wanted)
            case tree.Cases(values, conditions):
                self.each(conditions, EVENT)
                return self.alike(values, wanted)
            case _:
                return self._other(node)
        return None

    def _other(self, node: Node) -> Shape | None:
        """Most of the rest give a number, whatever they take."""
        match node:
            case tree.Norm(operand, tree.Notation() as which) if (
                _capital(operand) or which.source[0].text in _OF_FUNCTIONS
            ):
                self.visit(operand)  # ‖X‖ₚ may be the norm of a random number
            case tree.Norm(operand, _, Node() as parameter):
                self.visit(operand, VECTOR)
                self.visit(parameter, MATRIX if _capital(parameter) else SCALAR)
            case tree.Call(items, notion):
                for item, kind in zip(items, notion.takes, strict=True):
                    self.visit(item, MATRIX if kind is Kind.MATRIX else None)
            case tree.Norm(operand, "F") | tree.Elementary(operand, "tr" | "det"):
                self.visit(operand, MATRIX)
            case tree.Norm(operand, "inf") if self.guessing and self.known(operand) in (None, ARRAY):
                self.visit(operand, VECTOR)  # as a value function V is
            case tree.Norm(operand):
                self.visit(operand, self.known(operand) if self.known(operand) in ARRAYS else ARRAY)
            case tree.Inner():
                shape = next(filter(None, map(self.known, node.children)), None)
                self.each(node.children, shape if shape in ARRAYS else VECTOR)
            case tree.Indicator(event):
                self.visit(event, EVENT)
            case tree.Entry(array, indices):
                self.visit(array, VECTOR if len(indices) == 1 else MATRIX)
            case tree.Elementary() | tree.Extreme() | tree.Factorial() | tree.Binomial() | tree.Part():
                self.each(node.children, SCALAR)
            case tree.Absolute(tree.Product((tree.Transpose(), *_)) as form):
                self.visit(form, SCALAR if self.guessing else None)
            case tree.Absolute(operand):
                self.visit(operand)
            case _:
                self.each(node.children)
                return ALGEBRA if isinstance(node, tree.Generated) else None
        return SCALAR

    def _symbol(self, node: tree.Symbol, wanted: Shape | None) -> Shape | None:
        self.each(node.subscripts)
        of_matrix = False
        for position, argument in enumerate(node.arguments):
            place = slot(node.key, position)
            shape = self.visit(argument, self.shapes.get(place))
            of_matrix = of_matrix or shape is MATRIX
            if shape in (SCALAR, VECTOR):  # The x of f(x) is no vector for there being an f(𝐱).
                in_bold = any(is_bold(each.name) for each in argument.free)
                self.shapes.setdefault(bold_slot(node.key, position) if in_bold else place, shape)
        if of_matrix:  # p(A) may be a matrix, whatever p(λ) is
            return self.found.get(id(node)) or wanted
        if wanted is not None and wanted is not ROW:
            self.shapes.setdefault(node.key, wanted)
        return self.shapes.get(node.key)

    def _power(self, base: Node, exponent: Node, wanted: Shape | None) -> Shape | None:
        if base.letter == "e":
            return self.visit(exponent, MATRIX if wanted is MATRIX else SCALAR if self.guessing else None)
        if exponent.letter in ("T", "c") and self.known(base) in (*ARRAYS, EVENT):
            inner = self.visit(base)
            return _TRANSPOSED.get(inner, inner) if inner else None
        self.visit(exponent, None if exponent.letter in ("T", "c") else SCALAR)
        squared = isinstance(exponent, tree.Number) and not any(is_capital(each.name) for each in base.free)
        return self.visit(base, wanted or (SCALAR if squared else None))

    def _large(self, node: tree.Large, wanted: Shape | None) -> Shape | None:
        self.each([node.condition])
        if node.name.startswith("arg"):
            self.visit(node.body, SCALAR)
            point = Key(node.bound[0])
            return self.shapes.setdefault(point, wanted) if wanted else self.shapes.get(point)
        if node.name == "diag":
            self.visit(node.body)
            return MATRIX
        like_its_terms = node.name in ("sum", "prod", "union", "intersection")
        return self.visit(node.body, wanted if like_its_terms else SCALAR)

    def _gradient(self, node: tree.Gradient, wanted: Shape | None) -> Shape | None:
        self.visit(node.operand, SCALAR)
        points = node.operand.arguments if isinstance(node.operand, tree.Symbol) else ()
        at = 0 if len(points) == 1 and node.variable in points[0].free else node.position
        if (point := node.variable if at is None else points[at]) is None:
            return None
        if self.visit(point) is None and (self.guessing or wanted in ARRAYS):
            self.visit(point, VECTOR if len(points) == 1 else self._array(point))
        return MATRIX if node.order == 2 and self.known(point) is VECTOR else self.known(point)

    def _derivative(self, node: tree.Derivative, wanted: Shape | None) -> Shape | None:
        """That of a number by an array is an array, which some write as a row."""
        by = self.visit(node.variable)
        products = (x for x in node.operand.walk() if isinstance(x, tree.Transpose | tree.Inner | tree.Norm))
        if by not in ARRAYS and (by or self.guessing or not any(products)):
            return self.visit(node.operand, wanted)
        if self.visit(node.operand) in ARRAYS or by is None:
            return None
        return ROW if wanted is ROW else by

    def _moment(self, node: tree.Moment, wanted: Shape | None) -> Shape | None:
        for each in tree.listed(node.given):
            named = isinstance(each, tree.Symbol) and node.name == "P" and bare_letter(each.name) in "ABCE"
            if isinstance(each, tree.Symbol) and each.name.startswith(r"\mathcal"):
                if bare_letter(each.name) not in "AE":
                    self.shapes.setdefault(each.key, ALGEBRA)
            self.visit(each, EVENT if named or isinstance(each, tree.Lattice) else None)
        if node.name != "P":  # the variance of a vector is a matrix for some, and a number for others
            shape = self.alike(node.operands, wanted if node.name == "E" else None)
            return (
                shape
                if node.name == "E" or shape not in ARRAYS
                else wanted or (MATRIX if self.guessing else None)
            )
        for each in tree.listed(node.operands[0]):
            name = each.name if isinstance(each, tree.Symbol) else ""
            density = name and (not is_capital(name) or bare_letter(name) in "XYZ")
            self.visit(each, None if density else EVENT)
        return SCALAR

    def _statement(self, node: tree.Statement) -> None:
        match node:
            case tree.Relation(left, right, sign):
                self._relation(left, right, sign)
            case tree.Property("measurable" | "adapted", subject, (algebra,)):
                self.visit(subject)
                self.visit(algebra, ALGEBRA)
            case tree.Property(name):
                for each in node.free:
                    if each.name.startswith(r"\mathcal") and name.startswith("independent"):
                        self.shapes.setdefault(each.key, ALGEBRA)
                self.each(node.children, MATRIX if name == "invertible" else None)
            case _:
                self.each(node.children, None if isinstance(node, tree.Maps | tree.Approach) else EVENT)

    def _relation(self, left: Node, right: Node, sign: str) -> None:
        sides = left, right
        if sign in _EQUALITIES:
            match sides:
                case tree.Grid(ours, width), tree.Grid(theirs, same) if (len(ours), width) == (
                    len(theirs),
                    same,
                ):
                    for blocks in zip(ours, theirs, strict=True):
                        self.alike(blocks, None)
            self.alike(sides, None)
        elif sign in (r"\subseteq", r"\supseteq"):
            fields = all(isinstance(each, tree.Symbol) and each.name.startswith(_FIELDS) for each in sides)
            self.alike(sides, ALGEBRA if fields and self.guessing else None)
        elif sign == r"\in" and isinstance(right, tree.Subdifferential):
            self.visit(right.operand, SCALAR)
            self.alike((left, right.operand.children[-1]), VECTOR if self.guessing else None)
        elif sign == r"\in" and isinstance(right, tree.Large) and right.name.startswith("arg"):
            self.alike(sides, None)
        elif sign in (r"\in", r"\notin"):
            sized = isinstance(right, tree.Universe) and (SCALAR, VECTOR, MATRIX)[min(len(right.sizes), 2)]
            self.visit(left, sized or (SCALAR if isinstance(right, tree.Tuple | tree.Range) else None))
            named = isinstance(right, tree.Symbol) and self.known(left) is not EVENT
            self.visit(right, SET if named else None)
        elif sign in INEQUALITIES and any(self.visit(each) is VECTOR for each in sides):
            self.alike(sides, VECTOR)
        else:
            self.each(sides, SCALAR if sign in INEQUALITIES else MATRIX if sign in LOEWNER else None)

    def _product(self, node: tree.Product, wanted: Shape | None) -> Shape | None:
        factors = node.items
        hints: list[Shape | None] = [self.known(each) for each in factors]
        if node.joint == "dot" and len(factors) == 2 and {*hints} == {VECTOR, None}:
            are_latin = all(isinstance(x, tree.Symbol) and not (_is_greek(x) or _capital(x)) for x in factors)
            if wanted is SCALAR or (wanted is None and self.guessing and are_latin):
                hints = [VECTOR, VECTOR]
            elif wanted is None and not self.guessing:
                self.each(factors)
                return None
        if hints.count(VECTOR) == 2 and (len(factors) == 2 or node.joint == "dot"):
            for each, hint in zip(factors, hints, strict=True):
                self.visit(each, hint if hint is VECTOR else None)
            return VECTOR if node.joint == "times" else SCALAR
        self._complete(factors, hints, wanted)
        shapes = [self.visit(each, hint) for each, hint in zip(factors, hints, strict=True)]
        shapes = [shape or self.known(each) for each, shape in zip(factors, shapes, strict=True)]  # as in xxᵀ
        arrays = [each for each in shapes if each and each in ARRAYS]
        if not arrays:
            return SCALAR if all(shapes) else None
        if arrays == [ROW] and None in shapes and not self.guessing:  # A column may come before it.
            return None
        if None in shapes[shapes.index(arrays[-1]) :] and arrays[-1] is not VECTOR:
            return None
        return reduce(_times, arrays, SCALAR)

    def _complete(self, factors: Sequence[Node], hints: list[Shape | None], wanted: Shape | None) -> None:
        """Fill in the shapes that the factors need for their product to make sense."""
        transposed = [i for i, each in enumerate(factors) if isinstance(each, tree.Transpose)]
        if transposed and wanted is SCALAR and hints[transposed[0]] is None:
            hints[transposed[0]] = ROW
        for i in (
            i for i in transposed if i and hints[i] is ROW and factors[i].children[0] == factors[i - 1]
        ):
            hints[i - 1] = VECTOR
        for i in (i for i, each in enumerate(factors) if isinstance(each, tree.Gradient) and each.order == 1):
            hints[i] = hints[i] or (VECTOR if wanted is VECTOR and VECTOR not in hints else None)
        unknown = [i for i, each in enumerate(factors) if not (hints[i] or _is_numeral(each))]
        if ROW in hints and wanted is not ROW and VECTOR not in hints:
            if later := [i for i in unknown if i > hints.index(ROW)]:
                hints[next((i for i in later if not _capital(factors[i])), later[-1])] = VECTOR
        if wanted is MATRIX and hints[-2:] == [None, ROW] and not _capital(factors[-2]):
            hints[-2] = VECTOR
        if not any(hint in ARRAYS for hint in hints):
            if wanted is SCALAR and not transposed:
                hints[:] = [hint or SCALAR for hint in hints]
            elif wanted in ARRAYS and unknown and (self.guessing or len(unknown) == 1):
                latin = [i for i in unknown if not _is_greek(factors[i])]
                capitals = [i for i in unknown if _capital(factors[i]) and wanted is MATRIX]
                follows = wanted is VECTOR and latin and _capital(factors[latin[-1]])  # as the β of Xβ does
                hints[(capitals or (unknown if follows else latin) or unknown)[-1]] = wanted
        for i in (i for i in reversed(unknown) if self.guessing and hints[i] is None):
            before, after = hints[i - 1] if i else None, hints[i + 1] if i + 1 < len(hints) else None
            if _capital(factors[i]) and (after in (VECTOR, MATRIX) or before in (ROW, MATRIX)):
                hints[i] = MATRIX
            elif before is MATRIX and wanted is not MATRIX:
                hints[i] = VECTOR


def _times(left: Shape, right: Shape) -> Shape:
    if left is ROW:
        return SCALAR if right is VECTOR else ROW
    return right if left is SCALAR or right is VECTOR else MATRIX


def _is_numeral(node: Node) -> bool:
    return isinstance(node, tree.Number) or node == DOTS


def _is_greek(node: Node) -> bool:
    return isinstance(node, tree.Symbol) and bare_letter(node.name) in GREEK
