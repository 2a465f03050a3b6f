"""Relations, connectives and quantifiers. As brackets are paired, a statement is cut at its loosest sign."""

import re

from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import expressions, notions, properties, tree
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.parser import notation
from chalkcheck.read.formula.syntax.ranges import (
    QUANTIFIERS,
    UNIVERSAL,
    approach,
    conjunction,
    listing,
    names,
    quantifier_prefix,
    ranges,
    states,
    trimmed,
)
from chalkcheck.read.formula.syntax.tree import DOTS, Node
from chalkcheck.read.formula.tex.atoms import Atom, Atoms, find, has, has_words, key, split, written
from chalkcheck.read.formula.tex.spellings import RELATIONS

_AFTERTHOUGHTS = {*UNIVERSAL, "'for'", "'for some'"}
_SEPARATORS = {",", ";", "'and'", r"\quad", "'such that'", "'where'"}
_ORDERS = {"<", r"\le"}


def parse(atoms: Atoms, grammar: Grammar) -> Node:
    """A proposition, a value or a list."""
    if not any(atom.kind in ("sign", "text") for atom in atoms):
        return expressions.expression(atoms, grammar)
    with grammar.deeper():
        return _loosest(atoms, grammar).typed_as(atoms)


def _ranges_over(tail: Atoms, statement: Atoms) -> bool:
    """As t = 1, …, T does, after "μ ≥ Uₜ, ∃"."""
    is_a_range = sum(atom.sign in RELATIONS for atom in tail) == 1 and tail[-1].sign not in RELATIONS
    is_bare = is_a_range and tail[1].sign in RELATIONS and not (has(tail, {":"}) or has_words(tail))
    return is_bare and statement[-1].sign == "," and any(tail[0].text in x.letters for x in statement)


def _loosest(atoms: Atoms, grammar: Grammar) -> Node:
    def part(piece: Atoms) -> Node:
        return parse(trimmed(piece), grammar)

    if key(atoms[0]) in QUANTIFIERS or key(atoms[0]) == "'for'":
        head, rest = quantifier_prefix(atoms)
        bound, condition = ranges(head, grammar)
        return tree.Quantified(bound, key(atoms[0]) in (*UNIVERSAL, "'for'"), condition, part(rest))
    if key(atoms[0]) == "'if'" and (cut := find(atoms, {"'implies'"})):
        return tree.Implication(part(atoms[1:cut]), part(atoms[cut + 1 :]))
    for keys in ({r"\iff", "'iff'"}, {r"\implies", "'implies'"}):
        if len(parts := split(atoms, keys)) == 2:
            return tree.Implication(part(parts[0]), part(parts[1]), mutual=r"\iff" in keys)
    if (cut := find(atoms, _AFTERTHOUGHTS)) and key(atoms[cut - 1]) not in ("'and'", "'or'"):
        tail = tuple(atom for atom in atoms[cut + 1 :] if key(atom) not in UNIVERSAL)
        bound, condition = ranges(trimmed(tail), grammar)
        return tree.Quantified(bound, key(atoms[cut]) != "'for some'", condition, part(atoms[:cut]))
    if (cut := find(atoms, {r"\exists"})) and _ranges_over(atoms[cut + 1 :], atoms[:cut]):
        bound, condition = ranges(atoms[cut + 1 :], grammar)
        return tree.Quantified(bound, False, condition, part(atoms[:cut]))
    if cut := find(atoms, {"'if'"}):
        return tree.Implication(part(atoms[cut + 1 :]), part(atoms[:cut]))
    for word, sign in (("'or'", r"\vee"), (r"\&", r"\wedge")):
        parts = split(atoms, {word, sign})
        if len(parts) > 1 and (find(atoms, {word}) or sum(map(states, parts)) > 1):
            return tree.Junction(tuple(map(part, parts)), "or" if sign == r"\vee" else "and")
    if has(atoms, _SEPARATORS):
        return _commas(atoms, grammar)
    return _statement(atoms, grammar, [])


def _commas(atoms: Atoms, grammar: Grammar) -> Node:
    """Commas join statements, but also the subjects of x, y > 0 and the values of i = 1, …, n."""
    pieces = split(atoms, _SEPARATORS)
    if not any(map(states, pieces)):
        return tree.Listing(tuple(parse(piece, grammar) for piece in pieces))
    pieces = [piece for piece in pieces if piece]
    parts: list[Node] = []
    while pieces:
        subjects = []
        while pieces and not states(pieces[0]):
            subjects.append(parse(pieces.pop(0), grammar))
        parts += _next_statements(pieces, subjects, parts, grammar) if pieces else subjects
    *before, last = parts
    match last:
        case tree.Relation(name, members, r"\in") if name.letter and not has(atoms, {"'and'"}):
            indexes = any(name in each.subscripts for part in before for each in part.free)
            if indexes and not isinstance(members, tree.Universe):  # xₜ ≥ 0, t = 1, …, T
                return tree.Quantified((name.letter,), True, last, conjunction(before))
    return conjunction(parts)


def _next_statements(
    pieces: list[Atoms], subjects: list[Node], earlier: list[Node], grammar: Grammar
) -> list[Node]:
    """Take the first of the pieces, with those after it that belong to it."""
    piece = pieces.pop(0)
    spoken_of = properties.subject_of(earlier[-1]) if earlier and not subjects else None
    if spoken_of and piece[0].kind == "text" and properties.continues(piece):
        return [properties.read(piece, grammar, [spoken_of])]
    if not subjects and pieces and _is_shared_range(piece, pieces[0], grammar):
        second = pieces.pop(0)
        shared = tree.Listing((parse(piece[-1:], grammar), parse(second[:1], grammar)))
        low, high = parse(piece[:-2], grammar), parse(second[2:], grammar)
        return [relation(piece[-2], low, shared), relation(second[1], shared, high)]
    statement = _statement(piece, grammar, subjects) if subjects else parse(piece, grammar)
    if len(pieces) > 1 and written(pieces[0]) == r"\dots" and states(pieces[1]):  # X₁ = x₁, …, Xₙ = xₙ
        return [statement, parse(pieces.pop(0), grammar)]
    if not isinstance(statement, tree.Relation) or statement.sign != "=":
        return [statement]
    values = [statement.right]
    while pieces and not states(pieces[0]) and not _leads_subjects(pieces):
        values.append(parse(pieces.pop(0), grammar))
    return [tree.Relation(statement.left, tree.Set(tuple(values)), r"\in") if values[1:] else statement]


def _leads_subjects(pieces: list[Atoms]) -> bool:
    """Do the pieces begin like x, y > 0?"""
    return len(pieces) > 1 and [atom.kind for atom in pieces[0]] == ["letter"] and not has(pieces[1], {"="})


def may_share_a_range(first: Atoms, second: Atoms) -> bool:
    """0 < p, q < 1 bounds both p and q on both sides."""
    if len(first) < 3 or len(second) < 3 or first[-2].sign not in _ORDERS or second[1].sign not in _ORDERS:
        return False
    bare = first[-1].kind == second[0].kind == "letter" and first[-1] != second[0]
    return bare and not (states(first[:-2]) or states(second[2:]) or first[-1].sup or second[0].sup)


def _is_shared_range(first: Atoms, second: Atoms, grammar: Grammar) -> bool:
    if not may_share_a_range(first, second):
        return False
    numeric = all(atom.kind != "letter" for atom in first[:-2])
    return grammar.choose(f"'{written(first)}, {written(second)}'", numeric, settled=numeric)


def _statement(atoms: Atoms, grammar: Grammar, subjects: list[Node]) -> Node:
    """One relation, chain or property. `subjects` came before it, set off by commas."""
    if key(atoms[-1]) == "'surely'":
        return tree.Surely(_statement(atoms[:-1], grammar, subjects) if atoms[:-1] else parse((), grammar))
    if key(atoms[0]) in (r"\neg", "'not'") and not subjects:
        return tree.Not(parse(atoms[1:], grammar))
    if cut := find(atoms, {"'eventually as'"}):
        bound, point, side = approach(atoms[cut + 1 :], grammar)
        return tree.Near(tree.Lambda(bound, parse(atoms[:cut], grammar)), point, side)
    if (cut := find(atoms, {"'as'"})) and (arrow := find(atoms[:cut], {r"\to"})):
        bound, point, side = approach(atoms[cut + 1 :], grammar)
        function = tree.Lambda(bound, parse(atoms[:arrow], grammar))
        return tree.Tends(function, point, side, parse(atoms[arrow + 1 : cut], grammar))
    if grammar.notes and len(atoms) == 1 and atoms[0].kind == "text" and grammar.depth > 2 and not subjects:
        return notation(atoms)  # a quantity in words
    if has_words(atoms):
        return properties.read(atoms, grammar, subjects)
    if (cut := find(atoms, {r"\mapsto"})) and not (
        has(atoms[:cut], {":"}) and "mathbb" in written(atoms[cut:])
    ):
        return tree.Lambda(names(atoms[:cut], grammar), parse(atoms[cut + 1 :], grammar))
    if (colon := find(atoms, {":"})) and (arrow := find(atoms, {r"\to", r"\mapsto"})) and colon < arrow:
        domain = (parse(each, grammar) for each in split(atoms[colon + 1 : arrow], {r"\times"}))
        subject = listing([*subjects, parse(atoms[:colon], grammar)])
        return tree.Maps(subject, parse(atoms[arrow + 1 :], grammar), tuple(domain))
    signs = [atom for atom in atoms if atom.sign in RELATIONS]
    pieces = zip(split(atoms, RELATIONS), [None, *signs], strict=True)
    sides = [_term(each, after, grammar) for each, after in pieces]
    sides[0] = listing([*subjects, sides[0]])
    if DOTS in sides[1:-1]:
        raise Unread(r"cannot read '\dots' in a chain")
    links = [relation(sign, left, right) for sign, left, right in zip(signs, sides, sides[1:], strict=False)]
    return conjunction(links) if links else sides[0]


def _term(atoms: Atoms, after: Atom | None, grammar: Grammar) -> Node:
    """One side of a relation. After ∼, a name before a bracket is never a factor."""
    named = len(atoms) == 2 and atoms[0].kind in ("letter", "word", "operator") and atoms[1].kind == "bracket"
    if not named or after is None or after.text != r"\sim":
        return expressions.expression(atoms, grammar)
    plain = (each for each in split(atoms[1].inside, {","}) if not has(each, {r"\mid", r"\cdot"}))
    parameters = tuple(parse(each, grammar) for each in plain)
    return tree.Distribution(
        parameters, notions.plain_name(atoms[0]) or atoms[0].text, source=notation(atoms).source
    )


def side(atoms: Atoms, after: Atom | None, grammar: Grammar) -> Node:
    """One side of a link in notes, after the sign `after`. It may be a list, or a quantity in words."""
    if atoms and all(atom.kind == "text" for atom in atoms):
        return notation(atoms)
    return parse(atoms, grammar) if has(atoms, {",", r"\mapsto", r"\neg"}) else _term(atoms, after, grammar)


def relation(sign: Atom, left: Node, right: Node) -> Node:
    if sign.sup and any(atom.kind == "letter" for atom in sign.sup):
        raise Unread(f"cannot read the superscript on '{sign.text}'")
    is_marked = sign.text == r"\sim" and re.sub(r"math..|text|[^a-z]", "", written(sign.sub)) in (
        "iid",
        "ind",
    )
    return tree.Relation(left, right, sign.text, notation(sign.sub) if sign.sub and not is_marked else None)
