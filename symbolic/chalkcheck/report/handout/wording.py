"""Formulas as they are said in a sentence, with quantifiers and properties in words."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from chalkcheck.report.handout.redundancy import without_implied
from chalkcheck.report.handout.text import enumerated
from chalkcheck.report.handout.widths import Kind, atoms
from chalkcheck.terms import (
    INTEGER,
    LAW,
    PROPOSITION,
    SIGMA_ALGEBRA,
    TRUE,
    ZERO,
    Array,
    Function,
    Op,
    Sort,
    Term,
    build,
    expectation,
    forall,
    implies,
    unbind,
    variable,
)
from chalkcheck.terms.printing import latex
from chalkcheck.terms.printing.logic import chains

_SIGMA_ALGEBRA = r"$\sigma$-algebra"


def in_words(formula: str) -> str:
    """The formula as running text, with its own words outside the $ signs, where a line may break."""
    pieces: list[str] = []
    mathematics = ""
    for atom in atoms(formula):
        if atom.kind is Kind.WORDS and not atom.depth:
            pieces += [mathematics.strip() and f"${mathematics.strip()}$", atom.source.strip()[6:-1]]
            mathematics = ""
        else:
            mathematics += atom.source
    return "".join([*pieces, mathematics.strip() and f"${mathematics.strip()}$"])


def tidied(hypotheses: Sequence[Term], beside: Sequence[Term] = ()) -> list[Term]:
    """The same hypotheses, with δ < 1 and δ > 0 as 0 < δ < 1, and without those that the others imply."""
    kept = without_implied(hypotheses, beside)
    for sign in [each for each in kept if each.op in (Op.GT, Op.GE) and each.args[1] == ZERO]:
        x = sign.args[0]
        above = next((each for each in kept if each.op in (Op.LT, Op.LE) and each.args[0] == x), None)
        if above is not None:
            kept[kept.index(above)] = build(Op.LT if sign.op is Op.GT else Op.LE, 0, x) & above
            kept.remove(sign)
    return kept


def distributed(statement: Term) -> list[Term]:
    """Its parts, each with the quantifiers that stand before them all."""
    if statement.op is not Op.FORALL:
        return chains(statement)
    bound, body = unbind(statement.args[0])
    condition, conclusion = body.args if body.op is Op.IMPLIES else (TRUE, body)
    return [forall(bound, implies(condition, part)) for part in distributed(conclusion)]


def law_in_words(law: Term) -> str:
    (weight,) = law.args
    if weight.op is Op.INDICATOR:
        return f"the law given {in_words(latex(weight.args[0]))}"
    return (
        f"the law with density ${latex(weight)} / {latex(expectation(weight))}$"
        if weight.op is Op.EXP
        else (f"the law with a density proportional to ${latex(weight)}$")
    )


def is_increasing(hypothesis: Term) -> bool:
    """Does it say only that a filtration increases? The word "filtration" says that already."""
    s, t = variable("s", INTEGER), variable("t", INTEGER)
    return any(
        hypothesis == forall([s, t], implies(s <= t, build(Op.COARSER, each(s), each(t))))
        for each in hypothesis.free
        if each.sort == Function(INTEGER, SIGMA_ALGEBRA)
    )


def _parameters(sort: Sort) -> tuple[list[Sort], Sort]:
    parameters = []
    while isinstance(sort, Function):
        parameters.append(sort.argument)
        sort = sort.result
    return parameters, sort


def noun(symbol: Term) -> str:
    """What kind of thing a symbol, or each term of a sequence, is."""
    parameters, sort = _parameters(symbol.sort)
    if sort == SIGMA_ALGEBRA:
        return "filtration" if parameters else _SIGMA_ALGEBRA
    if sort in (PROPOSITION, LAW):
        return "event" if sort == PROPOSITION else "law"
    if isinstance(sort, Array):
        return "random " * symbol.random + str(sort)
    if any(each != INTEGER for each in parameters):
        return "integer-valued " * (sort == INTEGER) + "random " * symbol.random + "function"
    if symbol.random:
        return "integer-valued random variable" if sort == INTEGER else "random variable"
    return "integer" if sort == INTEGER else "real number"


def is_plain(symbol: Term) -> bool:
    return noun(symbol) == "real number"


def _shown(symbol: Term) -> str:
    """A sequence is shown by its general term."""
    parameters, _ = _parameters(symbol.sort)
    count = len(list(takewhile(lambda sort: sort == INTEGER, parameters)))
    indices = [name for name in "kijt" if name != symbol.name]
    for name in indices[len(indices) - count :]:
        symbol = symbol(variable(name, INTEGER)).spelled("_")
    return f"$({latex(symbol)})$" if parameters and symbol.sort == SIGMA_ALGEBRA else f"${latex(symbol)}$"


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def declarations(symbols: Iterable[Term]) -> str:
    """ "let t and T be integers, and let X be a random variable"."""
    kinds: dict[tuple[str, str], list[Term]] = {}
    for symbol in sorted(
        symbols,
        key=lambda each: (each.sort != INTEGER or each.random, each.name.lower(), each.name.swapcase()),
    ):
        kinds.setdefault((noun(symbol), _space(symbol)), []).append(symbol)
    return _clauses(
        [
            f"let {enumerated(list(map(_shown, each)))} be {_counted(name, each)}{space}"
            for (name, space), each in kinds.items()
        ]
    )


def _space(symbol: Term) -> str:
    """Where an array lies, or the argument of a function of one."""
    parameters, sort = _parameters(symbol.sort)
    for word, each in (("in", sort), ("on", parameters[-1] if parameters else sort)):
        if isinstance(each, Array):
            size = latex(each.rows) + rf" \times {latex(each.columns)}" * (str(each) == "matrix")
            return rf" {word} $\mathbb{{R}}^{{{size}}}$"
    return ""


def _counted(name: str, symbols: Sequence[Term]) -> str:
    sequence = _parameters(symbols[0].sort)[0][:1] == [INTEGER] and name != "filtration"
    words = f"{name}s".replace("matrixs", "matrices") if len(symbols) > 1 or sequence else with_article(name)
    return words + r" with a density with respect to $\mathbb{P}$" * (name == "law")


def _clauses(clauses: Sequence[str]) -> str:
    *earlier, last = clauses
    return ("; " if earlier[1:] else ", ").join([*earlier, f"and {last}"]) if earlier else last
