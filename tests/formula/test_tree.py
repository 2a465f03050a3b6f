"""The syntax tree has a type for each construct, and knows where each node was typed."""

from chalkcheck.read.formula import Scope, read_formula
from chalkcheck.read.formula.meaning import RULES
from chalkcheck.read.formula.syntax import tree
from chalkcheck.read.formula.tex.scanner import scan


def parsed(text):
    atoms = scan(text)
    return Scope(notes=True).grammar([atoms]).parse(atoms)


def test_nodes_have_named_fields():
    node = parsed(r"\sum_{i=1}^n x_i^2 \le 1")
    assert (node.sign, node.right) == (r"\le", tree.Number("1"))
    assert (node.left.name, node.left.bound) == ("sum", ("i",))
    assert node.left.body == tree.Power(tree.Symbol("x", (tree.Symbol("i"),)), tree.Number("2"))
    assert [each.name for each in node.free] == ["n", "x"]


def test_nodes_have_spans():
    text = r"1 + \mathbb{E}[\frac{f(X)}{2} \mid \mathcal{F}_t] \ge \|v\|"
    node = parsed(text)
    typed = {type(each): text[slice(*each.span)] for each in node.walk()}
    assert typed[tree.Relation] == text
    assert typed[tree.Moment] == r"\mathbb{E}[\frac{f(X)}{2} \mid \mathcal{F}_t]"
    assert typed[tree.Quotient] == r"\frac{f(X)}{2}"
    assert [text[slice(*each.span)] for each in node.free] == ["f(X)", "X", r"\mathcal{F}_t", "t", "v"]


def test_every_type_of_node_has_a_meaning():
    types = [each for each in vars(tree).values() if isinstance(each, type) and issubclass(each, tree.Node)]
    assert {each for each in types if not each.__subclasses__()} - set(RULES) == {tree.Drawn}


def test_scripts_piled_on_one_letter_count_as_nesting():
    (chain,) = read_formula("x" + "^a" * 5000 + " = 1", Scope(notes=True)).chains
    assert chain.links[0].unread == "the formula is nested more than 40 deep"
