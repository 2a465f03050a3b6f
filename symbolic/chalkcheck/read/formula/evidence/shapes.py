"""Telling scalars from vectors, matrices, events, sets and σ-algebras, by how they are combined."""

from collections.abc import Mapping, Sequence

from chalkcheck.read.formula.evidence.facts import Shape, slot
from chalkcheck.read.formula.syntax.tree import NOTHING, PROPOSITIONS, Key, Node
from chalkcheck.read.formula.tex.fonts import bare_letter, is_bold, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK, LOEWNER

SCALAR, VECTOR, ROW, MATRIX, ARRAY, EVENT, ALGEBRA, SET = Shape
ARRAYS = (VECTOR, ROW, MATRIX)
_TRANSPOSED = {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX, SCALAR: SCALAR}
_INEQUALITIES = {"<", ">", r"\le", r"\ge"}
_EQUALITIES = {"=", r"\ne", ":=", "=:", r"\gets", r"\approx", r"\equiv"}


def _capital(node: Node) -> bool:
    """Is the last symbol in it a capital, as a matrix's name would be?"""
    while node.kind != "symbol" and node.children:
        node = node.children[-1 if node.kind in ("product", "sum", "large") else 0]
    return node.kind == "symbol" and (
        is_capital(node.text)
        or (node.key.arguments == 1 and node.children[-1].is_name and is_capital(node.children[-1].text))
    )


class Inference:
    """Shapes spread up and down the tree. First what is certain, then the text's habit, then custom."""

    def __init__(
        self, shapes: dict[Key, Shape], usual: Mapping[Key, Shape], capitals: Shape = MATRIX
    ) -> None:
        self.shapes, self.usual, self.capitals = shapes, usual, capitals
        self.found: dict[int, Shape] = {}  # by the identity of the node
        self.guessing = False

    def run(self, nodes: Sequence[Node]) -> None:
        parts = [each for node in nodes for each in node.walk()]
        symbols = [each for each in parts if each.kind == "symbol"]
        for symbol in symbols:
            if is_bold(symbol.text) and not symbol.key.arguments and "{0}" not in symbol.text:
                self.shapes.setdefault(symbol.key, self.usual.get(symbol.key) or self._array(symbol))
        self._settle(nodes)
        keys = [
            key
            for each in symbols
            for key in (each.key, *(slot(each.key, i) for i in range(each.key.arguments)))
        ]
        habitual = {key: self.usual[key] for key in keys if key in self.usual and key not in self.shapes}
        if habitual:
            self.shapes.update(habitual)
            self._settle(nodes)
        if any(id(each) not in self.found for each in parts):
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
        usual = self.usual.get(last.key) if last.kind == "symbol" else None
        return usual if usual in ARRAYS and usual else self.capitals if _capital(node) else VECTOR

    def known(self, node: Node) -> Shape | None:
        return (
            self.shapes.get(node.key)
            if node.kind == "symbol" and not node.key.arguments
            else self.found.get(id(node))
        )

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
        shape = (
            next((each for each in known if each in ARRAYS), None)
            or wanted
            or next(filter(None, known), None)
        )
        for each in nodes:
            shape = self.visit(each, shape) if shape is None else (self.visit(each, shape) and shape)
        return shape

    def each(self, nodes: Sequence[Node], wanted: Shape | None = None) -> None:
        for node in nodes:
            self.visit(node, wanted)

    def _shape(self, node: Node, wanted: Shape | None) -> Shape | None:
        children = node.children
        if node.kind in PROPOSITIONS:
            return self._proposition(node)
        match node.kind:
            case "symbol":
                return self._symbol(node, wanted)
            case "number":
                return None if node.text == "0" else SCALAR
            case (
                "sum"
                | "negative"
                | "brackets"
                | "function of"
                | "union"
                | "intersection"
                | "difference"
                | "accent"
            ):
                return self.alike(children, wanted)
            case "list":
                self.each(children, wanted)
            case "product":
                return self._product(node, wanted)
            case "quotient":
                self.visit(children[1], SCALAR)
                return self.visit(children[0], wanted)
            case "power":
                return self._power(node, wanted)
            case "transpose":
                inner = self.visit(
                    children[0], _TRANSPOSED.get(wanted or SCALAR) if wanted in ARRAYS else ARRAY
                )
                return _TRANSPOSED.get(inner) if inner else None
            case "marked":
                return self.visit(children[0], wanted)
            case "norm" | "inner":
                if len(children) == 2 and node.kind == "norm" and r"\psi" in children[1].source[0].text:
                    self.visit(children[0])  # an Orlicz norm, of a random number
                    return SCALAR
                operands = children[: 1 + (node.kind == "inner")]
                shape = next(filter(None, map(self.known, operands)), None)
                self.each(
                    operands,
                    MATRIX
                    if node.text == "F"
                    else shape
                    if shape in ARRAYS
                    else VECTOR
                    if node.kind == "inner"
                    else ARRAY,
                )
                return SCALAR
            case "function" if node.text in ("tr", "det"):
                self.visit(children[0], MATRIX)
                return SCALAR
            case "function" | "root" if node.text in ("exp", "log", "ln", ""):
                self.each(children[1:], SCALAR)
                elementwise = (
                    wanted is MATRIX
                    or (wanted is SCALAR and not _capital(node))
                    or (wanted is SCALAR and self.guessing)
                )
                inner = self.visit(children[0], wanted if elementwise else None)
                return inner if inner in ARRAYS else SCALAR if inner or node.kind == "root" else None
            case "gradient":
                return self._gradient(node, wanted)
            case "moment":
                return self._moment(node, wanted)
            case "indicator":
                self.visit(children[0], EVENT)
                return SCALAR
            case "large":
                self.visit(children[0])
                if node.text.startswith("arg"):
                    self.visit(children[1], SCALAR)
                    return (
                        self.shapes.setdefault(Key(node.bound[0]), wanted)
                        if wanted
                        else self.shapes.get(Key(node.bound[0]))
                    )
                if node.text == "diag":
                    self.visit(children[1])
                    return MATRIX
                return self.visit(
                    children[1], wanted if node.text in ("sum", "prod", "union", "intersection") else SCALAR
                )
            case "integral" | "integral over" | "limit" | "evaluation" | "derivative":
                self.each(children[1:])
                return self.visit(children[0], wanted)
            case "cases":
                self.each([each for each in children[1::2] if each is not NOTHING], EVENT)
                return self.alike(children[::2], wanted)
            case "entry":
                self.visit(children[0], VECTOR if len(children) == 2 else MATRIX)
                return SCALAR
            case "function" | "extreme" | "factorial" | "binomial" | "part":
                self.each(children, SCALAR)
                return SCALAR
            case "absolute" | "generated":
                self.each(children)
                return SCALAR if node.kind == "absolute" else ALGEBRA
            case _:
                self.each(children)
        return None

    def _symbol(self, node: Node, wanted: Shape | None) -> Shape | None:
        self.each(node.children[: node.count])
        of_matrix = False
        for position, argument in enumerate(node.children[node.count :]):
            place = slot(node.key, position)
            shape = self.visit(argument, self.shapes.get(place))
            of_matrix = of_matrix or shape is MATRIX
            if shape in (SCALAR, VECTOR) and not any(is_bold(each.text) for each in argument.free):
                self.shapes.setdefault(place, shape)
        if of_matrix:  # p(A) may be a matrix, whatever p(λ) is
            return self.found.get(id(node)) or wanted
        if wanted is not None and wanted is not ROW:
            self.shapes.setdefault(node.key, wanted)
        return self.shapes.get(node.key)

    def _power(self, node: Node, wanted: Shape | None) -> Shape | None:
        base, exponent = node.children
        if base.text == "e" and base.is_name:
            return (
                self.visit(exponent, SCALAR if self.guessing else None)
                if wanted is not MATRIX
                else self.visit(exponent, MATRIX)
            )
        if exponent.is_name and exponent.text in ("T", "c") and self.known(base) in (*ARRAYS, EVENT):
            inner = self.visit(base)
            return _TRANSPOSED.get(inner, inner) if inner else None
        self.visit(exponent, None if exponent.text in ("T", "c") else SCALAR)
        squared = exponent.kind == "number" and not any(is_capital(each.text) for each in base.free)
        return self.visit(base, wanted or (SCALAR if squared else None))

    def _gradient(self, node: Node, wanted: Shape | None) -> Shape | None:
        (call,) = node.children
        self.visit(call, SCALAR)
        points = call.children[call.count :]
        if len(points) == 1 and self.known(points[0]) is None and (self.guessing or wanted in ARRAYS):
            self.visit(points[0], VECTOR)
        if any(self.known(point) in ARRAYS for point in points):
            return VECTOR if node.count == 1 else MATRIX
        return None

    def _moment(self, node: Node, wanted: Shape | None) -> Shape | None:
        *operands, given, _ = node.children
        for each in given.children if given.kind == "list" else (given,):
            if (
                each.kind == "symbol"
                and each.text.startswith(r"\mathcal")
                and bare_letter(each.text) not in "AE"
            ):
                self.shapes.setdefault(each.key, ALGEBRA)
            named = node.text == "P" and each.kind == "symbol" and bare_letter(each.text) in "ABCE"
            self.visit(each, EVENT if named or each.kind in ("union", "intersection") else None)
        if node.text != "P":
            return self.alike(operands, wanted if node.text == "E" else None)
        for each in operands[0].children if operands[0].kind == "list" else operands:
            density = each.kind == "symbol" and (not is_capital(each.text) or bare_letter(each.text) in "XYZ")
            self.visit(each, None if density else EVENT)
        return SCALAR

    def _proposition(self, node: Node) -> Shape:
        children = node.children
        if node.kind == "relation":
            self._relation(node)
        elif node.kind == "property" and node.text in ("measurable", "adapted"):
            self.visit(children[0])
            self.visit(children[1], ALGEBRA)
        elif node.kind == "property":
            for each in (symbol for child in children for symbol in child.free):
                if each.text.startswith(r"\mathcal") and node.text.startswith("independent"):
                    self.shapes.setdefault(each.key, ALGEBRA)
            self.each(children, MATRIX if node.text == "invertible" else None)
        else:
            self.each(children, None if node.kind in ("maps", "tends", "near") else EVENT)
        return EVENT

    def _relation(self, node: Node) -> None:
        left, right = sides = node.children[:2]
        if node.text in _INEQUALITIES:
            self.each(sides, SCALAR)
        elif node.text in LOEWNER:
            self.each(sides, MATRIX)
        elif node.text in _EQUALITIES:
            self.alike(sides, None)
        elif node.text in (r"\subseteq", r"\supseteq"):
            calligraphic = all(
                each.kind == "symbol" and each.text.startswith((r"\mathcal{F", r"\mathcal{G", r"\mathcal{H"))
                for each in sides
            )
            self.alike(sides, None if not calligraphic or not self.guessing else ALGEBRA)
        elif node.text in (r"\in", r"\notin"):
            sized = right.kind == "universe" and (SCALAR, VECTOR, MATRIX)[min(len(right.children), 2)]
            self.visit(left, sized or (SCALAR if right.kind in ("tuple", "span") else None))
            self.visit(right, SET if right.kind == "symbol" and self.known(left) is not EVENT else None)
        else:
            self.each(sides)

    def _product(self, node: Node, wanted: Shape | None) -> Shape | None:
        factors = node.children
        hints: list[Shape | None] = [self.known(each) for each in factors]
        if len(factors) == hints.count(VECTOR) == 2 or (node.text == "dot" and hints.count(VECTOR) == 2):
            self.each(factors)
            return VECTOR if node.text == "times" else SCALAR
        _complete(factors, hints, wanted, self.guessing)
        shapes = [self.visit(each, hint) for each, hint in zip(factors, hints, strict=True)]
        arrays = [each for each in shapes if each in ARRAYS]
        if not arrays:
            return SCALAR if all(shapes) else None
        if None in shapes[shapes.index(arrays[-1]) :] and arrays[-1] is not VECTOR:
            return None
        return _product_of(arrays)


def _product_of(arrays: Sequence[Shape | None]) -> Shape | None:
    result: Shape | None = SCALAR
    for shape in arrays:
        if result is SCALAR:
            result = shape
        else:
            result = (
                (SCALAR if shape is VECTOR else ROW)
                if result is ROW
                else VECTOR
                if shape is VECTOR
                else MATRIX
            )
    return result


def _complete(
    factors: Sequence[Node], hints: list[Shape | None], wanted: Shape | None, guessing: bool
) -> None:
    """Fill in the shapes that the factors need for their product to make sense."""
    transposed = [i for i, each in enumerate(factors) if each.kind == "transpose"]
    if transposed and wanted is SCALAR and hints[transposed[0]] is None:
        hints[transposed[0]] = ROW
    unknown = [
        i for i, hint in enumerate(hints) if hint is None and factors[i].kind not in ("number", "dots")
    ]
    if ROW in hints and wanted is not ROW:
        row = hints.index(ROW)
        later = [i for i in unknown if i > row]
        if later and VECTOR not in hints[row:] and VECTOR not in hints[:row]:
            hints[next((i for i in later if not _capital(factors[i])), later[-1])] = VECTOR
    if not any(hint in ARRAYS for hint in hints):
        if wanted is SCALAR and not transposed:
            hints[:] = [hint or SCALAR for hint in hints]
        elif wanted in ARRAYS and unknown and (guessing or len(unknown) == 1):
            latin = [
                i for i in unknown if factors[i].kind != "symbol" or bare_letter(factors[i].text) not in GREEK
            ]
            capitals = [i for i in unknown if _capital(factors[i]) and wanted is MATRIX]
            hints[(capitals or latin or unknown)[-1]] = wanted
    for i in reversed(unknown) if guessing else ():
        before, after = hints[i - 1] if i else None, hints[i + 1] if i + 1 < len(hints) else None
        if (
            hints[i] is None
            and _capital(factors[i])
            and (after in (VECTOR, MATRIX) or before in (ROW, MATRIX))
        ):
            hints[i] = MATRIX
        elif hints[i] is None and before is MATRIX and wanted is not MATRIX:
            hints[i] = VECTOR
