"""Which symbols are random.

To take a constant for random costs a proof at worst, but to take a random variable for a constant proves
false steps. So whatever looks random is, and every expectation is given something random to work on.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from chalkcheck.notions.notion import Kind
from chalkcheck.read.formula.evidence.facts import Facts, Shape
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.syntax.tree import Key, Node
from chalkcheck.read.formula.tex.atoms import has_words, walk
from chalkcheck.read.formula.tex.fonts import bare_letter, is_capital
from chalkcheck.read.formula.tex.spellings import GREEK, INEQUALITIES

_PARAMETERS = (r"\mu", r"\sigma", r"\lambda", r"\alpha", r"\beta", "a", "b", "c")
_NOISE = (r"\epsilon", r"\varepsilon", r"\zeta")


def is_evident(key: Key) -> bool:
    """Is it written as only random variables are?"""
    return bare_letter(key.name) in ("X", "Y", "Z", r"\xi") and not key.name.startswith(r"\mathcal")


def _is_likely(key: Key) -> bool:
    letter = bare_letter(key.name)
    indexed = key.subscripts > 0 and (letter in _NOISE or (is_capital(letter) and letter not in GREEK))
    usual = letter in ("U", "V", "W", "e") and not key.arguments
    return is_evident(key) or indexed or usual or r"\hat" in key.name


_CANDIDATES: tuple[Callable[[Key], bool], ...] = (
    lambda key: is_capital(key.name) and not key.arguments,
    lambda key: key.subscripts > 0 and not key.arguments and bare_letter(key.name) not in GREEK - {r"\sigma"},
    lambda key: bare_letter(key.name) in "xyz" and not key.arguments,
    lambda key: not key.arguments,
    lambda key: True,
)


def moments(nodes: Sequence[Node]) -> list[tree.Moment]:
    return tree.every(tree.Moment, nodes)


def beneath(moment: tree.Moment) -> list[tree.Symbol]:
    return tree.free((*moment.operands, moment.given))


def listed_as_variables(nodes: Sequence[Node]) -> list[Key]:
    """The X and Y of H(X | Y), and of Corr(X, aY)."""
    calls = tree.every(tree.Call, nodes)
    lists = (x for each in calls if Kind.VARIABLES in each.notion.takes for x in each.items)
    numbers = (x.key for each in calls if Kind.RANDOM in each.notion.takes for x in each.free)
    listed = [x.key for each in lists for item in each.children for x in _listed(item) or item.free]
    return [*listed, *filter(_is_likely, numbers)]


def _outside(node: Node) -> Iterator[tree.Symbol]:
    if isinstance(node, tree.Symbol):
        yield node
    for child in () if isinstance(node, tree.Moment | tree.Call) else node.children:
        yield from _outside(child)


def _described(node: Node) -> Iterator[tree.Symbol]:
    """The θ̂ of MSE(θ̂) and the Y of H(Y): a function may take a random variable, and give a number."""
    for part in node.walk():
        if isinstance(part, tree.Named | tree.Notation) or (isinstance(part, tree.Symbol) and part.arguments):
            yield from (each for each in tree.free(part.children) if _is_likely(each.key))


def _is_a_start(symbol: tree.Symbol) -> bool:
    """x₀ may be fixed, though the xₖ after it are random."""
    return symbol.subscripts in ((tree.Number("0"),), (tree.Number("1"),))


def constants(nodes: Sequence[Node], random: Mapping[Key, bool]) -> set[Key]:
    """An expectation is a number, so what is set against it, outside all expectations, is not random."""
    if not (found := moments(nodes)) or any(map(_is_conditional, found)):
        return set()
    later = {each.key for moment in found for each in beneath(moment) if not _is_a_start(each)}
    symbols = (each for node in nodes for each in _outside(node))
    outside = {each.key for each in symbols if not (_is_a_start(each) and each.key in later)}
    outside -= {each.key for node in nodes for each in _described(node)}
    chancy = (key for key in outside if random.get(key, is_evident(key) or key in _deviating(nodes)))
    return set() if any(chancy) else outside


def _deviating(nodes: Sequence[Node]) -> set[Key]:
    """Nobody bounds G by 𝔼[G] + ε if G is a constant."""
    bounds = [each for each in tree.every(tree.Relation, nodes) if each.sign in INEQUALITIES]
    means = (each.operands[0].core for each in moments(bounds) if each.name == "E")
    return {each.key for each in means if isinstance(each, tree.Symbol) and not _is_a_start(each)}


def _designs(nodes: Sequence[Node], facts: Facts) -> set[Key]:
    """The X of Xβ or (XᵀX)⁻¹Xᵀ𝔼[y] is a matrix of data, which only multiplies what is left to chance."""
    outside = {each.key for node in nodes for each in _outside(node)}
    named = {x for x in outside if bare_letter(x.name) == "X" and facts.shapes.get(x) is Shape.MATRIX}
    if not (named and (found := moments(nodes))):
        return named
    if any(outside.issuperset(x.key for x in beneath(each)) for each in found):
        return set()
    factors = (x for each in tree.every(tree.Product, nodes) for x in each.items)
    bases = {id(x.children[0] if isinstance(x, tree.Transpose | tree.Power) else x) for x in factors}
    return named - {each.key for each in tree.every(tree.Symbol, nodes) if id(each) not in bases}


def _variables(moment: tree.Moment, bound: set[str], facts: Facts) -> list[Key]:
    keys = dict.fromkeys(each.key for each in beneath(moment))
    is_an_error = facts.shapes.get(Key("e")) is Shape.VECTOR or ("e", False) in facts.functions
    fixed = {Key(name) for name in (*bound, r"\pi", *("" if is_an_error else "e"))}  # or Euler's number
    return [key for key in keys if key not in fixed and facts.shapes.get(key) is not Shape.ALGEBRA]


def _is_conditional(moment: tree.Moment) -> bool:
    """Is it conditioned on a σ-algebra or a random variable, and so random itself?"""
    timed = moment.subscript is not None and any(each.name == "t" for each in moment.subscript.free)
    return timed or (moment.given is not None and not isinstance(moment.given.core, tree.Statement))


def _spread(nodes: Sequence[Node], random: dict[Key, bool]) -> None:
    """What is set equal to something random is random."""
    for part in [each for node in nodes for each in tree.conjuncts(node)] * 2:
        match part:
            case tree.Relation(tree.Symbol() as left, right, "=" | ":="):
                chancy = any(random.get(each.key) for each in _outside(right))
                chancy = chancy or any(map(_is_conditional, moments([right])))
                tagged = any(map(is_evident, map(Key, left.name.split("_")[1:])))  # σ_X is a number
                if chancy and not tagged and not any(random.get(each.key) for each in left.free):
                    random.setdefault(left.key, True)


def infer_in_notes(
    nodes: Sequence[Node], facts: Facts, usual: Mapping[Key, bool], probabilistic: bool
) -> set[Key]:
    """Mark the random symbols. Returns those that are shown to be constant."""
    random, found = facts.random, moments(nodes)
    symbols = {each.key for each in tree.free(nodes)}
    for key in (each for each in symbols if each.arguments and random.get(each._replace(arguments=0))):
        random.setdefault(key, True)  # "ĥ depends on the data" is said of ĥ(x).
    declared = {key for key in symbols if random.get(key)}
    designs = {key for key in _designs(nodes, facts) if not (usual.get(key) or key in declared)}
    for key in symbols - designs:
        if facts.shapes.get(key) is Shape.EVENT or (is_evident(key) and (probabilistic or found)):
            random.setdefault(key, True)
    habitual = {key: True for key in symbols if usual.get(key) and (is_capital(key.name) or key.subscripts)}
    steady = constants(nodes, dict.fromkeys(designs, False) | habitual | random)
    for key in symbols - steady:
        if usual.get(key):
            random.setdefault(key, True)
    bound, unsure = _bound(nodes), set[Key]()
    for moment in reversed(found):
        keys = [key for key in _variables(moment, bound, facts) if random.get(key, True)]
        keys = [key for key in keys if key not in steady]
        drawn = [each.key for each in law.free] if isinstance(law := moment.subscript, tree.Drawn) else []
        listed = [each.key for each in _listed(moment.given)]
        random.update((key, True) for key in keys if key not in drawn and (_is_likely(key) or key in listed))
        inside = {each.key for each in tree.free(moment.operands)}
        keys = [key for key in keys if key in inside]  # 𝔼[g | x] would be idle if x alone were random
        if not (drawn or any(random.get(key) for key in keys) or has_words(walk(moment.source))):
            capitals = [key for key in keys if is_capital(key.name) and moment.name == "P"]  # ℙ(D = 1)
            keys = [key for key in keys if not facts.whole.get(key)] or capitals
            if any(random.get(key) for key in symbols):  # then E[μ] is more likely the mean of a constant
                keys = [key for key in keys if bare_letter(key.name) not in _PARAMETERS]
            keys = [key for key in keys if usual.get(key, True)] or keys
            keys = [key for key in keys if not key.name.endswith("^*")] or keys
            keys = [key for key in keys if key not in _in_ranges_only(moment)] or keys
            random.update(dict.fromkeys(_likeliest(keys), True))
        if not any(key in declared or _is_likely(key) for key in keys) and not drawn:
            calls = (each for each in beneath(moment) if each.arguments)  # In 𝔼[f(z) g(z)], z may be random.
            unsure.update(each.key for call in calls for each in tree.free(call.arguments))
    _spread(nodes, random)
    for array in _arrays([key for key in symbols if random.get(key)], facts):
        random.setdefault(array, True)
    return {key for key in steady - unsure - designs if not random.get(key)}


def _in_ranges_only(moment: tree.Moment) -> set[Key]:
    """The F and the B of a supremum over f ∈ F or ‖w‖ ≤ B."""
    large = [each for each in moment.every(tree.Large) if each.condition is not None]
    ranged = {each.key for each in tree.free([x.condition for x in large])}
    return ranged - {each.key for each in tree.free([x.body for x in large])}


def _arrays(keys: Sequence[Key], facts: Facts) -> list[Key]:
    """The vectors and matrices that have one of the symbols as an entry."""
    numbers = (key for key in keys if key.subscripts and facts.shapes.get(key, Shape.SCALAR) is Shape.SCALAR)
    wholes = (Key(key.name) for key in numbers)
    return [key for key in wholes if facts.shapes.get(key) in (Shape.VECTOR, Shape.MATRIX)]


def _likeliest(keys: Sequence[Key]) -> list[Key]:
    return next(filter(None, ([key for key in keys if fits(key)] for fits in _CANDIDATES)), [])


def _bound(nodes: Sequence[Node]) -> set[str]:
    return {name for each in tree.every(tree.Binder, nodes) for name in each.bound}


def _listed(given: Node | None) -> list[tree.Symbol]:
    """The symbols that are conditioned on."""
    if isinstance(given, tree.Listing | tree.Generated):
        return [each for item in given.items for each in _listed(item)]
    return [given] if isinstance(given, tree.Symbol) else []


def infer_in_query(assumptions: Sequence[Node], claims: Sequence[Node], facts: Facts) -> None:
    """A small letter is random only if declared so. So is a capital, unless it is plainly meant to be."""
    nodes, random = [*assumptions, *claims], facts.random
    random.update((key, True) for key, shape in facts.shapes.items() if shape is Shape.EVENT)
    generators = (each for part in tree.every(tree.Generated, nodes) for each in _listed(part))
    random.update((each.key, True) for each in generators if facts.shapes.get(each.key) is not Shape.ALGEBRA)
    _spread(assumptions, random)
    declared, bound = {key for key, chancy in random.items() if chancy}, _bound(nodes)
    for moment in reversed(moments(nodes)):
        for each in _listed(moment.given):
            if facts.shapes.get(each.key) is not Shape.ALGEBRA:
                random.setdefault(each.key, True)
        operands = {each.key for each in tree.free(moment.operands)}
        keys = [key for key in _variables(moment, bound, facts) if key in operands]
        settled = [key for key in keys if key in declared or (key.subscripts and Key(key.name) in declared)]
        evident = [key for key in keys if key not in settled and is_evident(key) and not key.arguments]
        chosen = [key for key in evident if random.get(key, True)] if settled else _evident_among(keys, facts)
        random.update(dict.fromkeys([*chosen, *_arrays(chosen, facts)], True))
    _spread(assumptions, random)


def _evident_among(keys: Sequence[Key], facts: Facts) -> list[Key]:
    """The random variables under an expectation that has none declared, if it is plain which."""
    undecided = [key for key in keys if facts.random.get(key, True) and not key.arguments]
    undecided = [key for key in undecided if key.subscripts or not facts.whole.get(key) or is_evident(key)]
    capitals = [key for key in undecided if is_capital(key.name) or is_evident(key)]
    chosen = [key for key in capitals if is_evident(key) or bare_letter(key.name) in "UVW"] or capitals[:1]
    for key in capitals:
        if key not in chosen and not facts.random.get(key) and (key.name, False) not in facts.functions:
            name = key.name + "_i" * bool(key.subscripts)
            raise Unread(
                rf"is '{name}' random? Assume '{name} \text{{ is a random variable}}'"
                rf" or '{name} \text{{ is a constant}}'"
            )
    return chosen
