"""A section's own use of a letter comes first, and the rest of the course fills in what it leaves unsaid."""

from chalkcheck.read.formula import Scope, SymbolTable, Usage, read_assumption, read_formula
from chalkcheck.remarks import Place


def course(*sections):
    """The scope of each section. A formula's line is ten times its section, plus its position there."""
    usages = [Usage() for _ in sections]
    for section, formulas in enumerate(sections):
        for position, text in enumerate(formulas):
            usages[section].observe(text, Place("notes.tex", 10 * section + position, text))
    table = SymbolTable(usages)
    return [Scope(table.usage(section), notes=True) for section in range(len(sections))]


def described(scope, name):
    (symbol,) = scope.symbols([name])
    return symbol.sort, symbol.reason, symbol.place.line


def link(text, scope):
    return read_formula(text, scope).chains[0].links[0]


def test_a_shape_comes_from_the_nearest_earlier_section():
    step = "g_t = h_t"
    scopes = course([step], ["a = b", r"\|g_t\| \le G"], [step], ["g_t > 0"], [step])
    assert described(scopes[2], "g") == ("vector, indexed by an integer", "its norm is taken", 11)
    assert [str(link(step, scopes[each]).claim.args[0].sort) for each in (0, 2, 4)] == [
        *("vector", "vector", "real number")
    ]


def test_local_use_comes_first():
    _, second, third = course([r"\|x\| \le \|y\|"], ["x y = y x"], ["|x| = z"])
    assert described(second, "x")[0] == described(third, "x")[0] == "real number"


def test_what_is_borrowed_leaves_the_plain_reading_open():
    _, scope = course([r"\operatorname{tr}(A) = \operatorname{tr}(B)"], ["A B A = B A"])
    read = link("A B A = B A", scope)
    assert [str(each.args[0].sort) for each in (read.claim, *read.alternatives)] == ["matrix", "real number"]


def test_randomness_is_borrowed_and_constancy_is_not():
    text = r"\mathbb{E}[c S X] = \mathbb{E}[S X]"
    _, scope = course([r"\mathbb{E}[S] = c"], [text])
    assert described(scope, "S") == ("random variable", "it stands under E, P or Var", 0)
    assert [each.name for each in link(text, scope).guessed] == ["c"]


def test_a_declaration_has_its_place():
    (scope,) = course([r"\sum_{i=1}^n f(v) = 0"])
    scope = read_assumption(r"v \in \mathbb{R}^d", scope, Place("notes.tex", 7, "")).scope
    assert described(scope, "v") == ("vector", "declared", 7)
    assert described(scope, "n") == ("integer", "it ends a sum", 0)
    assert described(scope, "f")[0].startswith("function of 1 argument")
    assert scope.symbols(["q"]) == []


def test_what_the_prose_declared_serves_later_sections():
    later = Usage()
    later.observe("A B A = B A", Place("notes.tex", 9, ""))
    table = SymbolTable([Usage(), later])
    first = read_assumption(r"A, B \text{ are matrices}", Scope(notes=True), Place("notes.tex", 2, "")).scope
    table.declare(first.stated, 0)
    assert described(Scope(table.usage(1), notes=True), "A") == ("matrix", "declared", 2)
