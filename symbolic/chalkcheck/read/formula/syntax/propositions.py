"""Relations, connectives and quantifiers. As brackets are paired, a statement is cut at its loosest sign."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.syntax import binders, expressions, properties
from chalkcheck.read.formula.syntax.grammar import Grammar
from chalkcheck.read.formula.syntax.tree import DOTS, NOTHING, Node, node
from chalkcheck.read.formula.tex.atoms import ROUND, Atom, Atoms, find, key, split, written
from chalkcheck.read.formula.tex.spellings import RELATIONS

UNIVERSAL = {r"\forall", "'for all'"}
_QUANTIFIERS = dict.fromkeys(UNIVERSAL, "forall") | dict.fromkeys((r"\exists", "'exists'"), "exists")
_AFTERTHOUGHTS = dict.fromkeys((*UNIVERSAL, "'for'"), "forall") | {"'for some'": "exists"}
_PUNCTUATION = {",", ".", ";", r"\quad", "&", r"\\"}
_SUCH_THAT = {":", r"\mid", "'such that'", "'with'", "'where'"}
_SEPARATORS = {",", ";", "'and'", r"\quad", "'such that'", "'where'"}
_ORDERS = {"<", r"\le"}


def trimmed(atoms: Atoms) -> Atoms:
    kept = [position for position, atom in enumerate(atoms) if atom.sign not in _PUNCTUATION]
    return atoms[kept[0] : kept[-1] + 1] if kept else ()


def conjunction(parts: list[Node]) -> Node:
    return NOTHING if not parts else parts[0] if len(parts) == 1 else node("and", *parts)


def states(atoms: Atoms) -> bool:
    """Is it a statement, rather than the name of a thing?"""
    if len(atoms) == 1 and atoms[0].is_bracket(ROUND) and not atoms[0].scripted:
        return find(atoms[0].inside, RELATIONS) is not None
    return any(atom.sign in RELATIONS or atom.kind == "text" for atom in atoms)


def parse(atoms: Atoms, grammar: Grammar) -> Node:
    """A proposition, a value or a list."""
    if not any(atom.kind in ("sign", "text") for atom in atoms):
        return expressions.expression(atoms, grammar)
    with grammar.deeper():
        return _loosest(atoms, grammar).typed_as(atoms)


def _loosest(atoms: Atoms, grammar: Grammar) -> Node:
    def part(piece: Atoms) -> Node:
        return parse(trimmed(piece), grammar)

    if key(atoms[0]) in _QUANTIFIERS or key(atoms[0]) == "'for'":
        head, rest = quantifier_prefix(atoms)
        bound, condition = ranges(head, grammar)
        return Node(_QUANTIFIERS.get(key(atoms[0]), "forall"), children=(condition, part(rest)), bound=bound)
    if key(atoms[0]) == "'if'" and (cut := find(atoms, {"'implies'"})):
        return node("implies", part(atoms[1:cut]), part(atoms[cut + 1 :]))
    for keys, kind in (({r"\iff", "'iff'"}, "iff"), ({r"\implies", "'implies'"}, "implies")):
        if len(parts := split(atoms, keys)) == 2:
            return node(kind, *map(part, parts))
    if (cut := find(atoms, _AFTERTHOUGHTS)) and key(atoms[cut - 1]) not in ("'and'", "'or'"):
        bound, condition = ranges(
            trimmed(tuple(a for a in atoms[cut + 1 :] if key(a) not in UNIVERSAL)), grammar
        )
        return Node(
            _AFTERTHOUGHTS[key(atoms[cut])], key(atoms[cut]), (condition, part(atoms[:cut])), bound=bound
        )
    if cut := find(atoms, {"'if'"}):
        return node("implies", part(atoms[cut + 1 :]), part(atoms[:cut]))
    for word, sign, kind in (("'or'", r"\vee", "or"), (r"\&", r"\wedge", "and")):
        parts = split(atoms, {word, sign})
        if len(parts) > 1 and (find(atoms, {word}) or sum(map(states, parts)) > 1):
            return node(kind, *map(part, parts))
    if find(atoms, _SEPARATORS) is not None:
        return _commas(atoms, grammar)
    return _statement(atoms, grammar, [])


def quantifier_prefix(atoms: Atoms) -> tuple[Atoms, Atoms]:
    """What a leading quantifier ranges over, and the rest."""
    if atoms[0].sup:
        raise Unread(f"cannot read the superscript on '{atoms[0].text}'")
    if atoms[0].sub:
        return atoms[0].sub, atoms[1:]
    rest = atoms[1:]
    cuts = [i for i, atom in enumerate(rest) if key(atom) in {",", ":", ".", r"\quad", "&", *_QUANTIFIERS}]
    if key(atoms[0]) not in UNIVERSAL and (cut := find(rest, {"'such that'"})):
        return rest[:cut], rest[cut + 1 :]
    if (colon := find(rest, {":"})) is not None and find(rest[:colon], _QUANTIFIERS) is None:
        return rest[:colon], rest[colon + 1 :]
    for count, cut in enumerate(cuts):
        following = rest[cut + 1 : cuts[count + 1]] if count + 1 < len(cuts) else ()
        name_follows = bool(following) and following[0].kind == "letter" and not following[0].sub
        listing = name_follows and not states(rest[:cut]) and (len(following) == 1 or states(following[1:2]))
        counting = find(rest[:cut], {"="}) is not None and bool(following) and not states(following)
        if not (rest[cut].sign == "," and (listing or counting)):
            return rest[:cut], rest[cut:]
    spaced = [i for i, atom in enumerate(rest) if i and atom.spaced and not states(rest[i - 1 : i + 1])]
    if not spaced:
        raise Unread(
            f"cannot tell where the range of '{atoms[0].text}' ends; put a comma or a colon after it"
        )
    return rest[: spaced[0]], rest[spaced[0] :]


def names(atoms: Atoms, grammar: Grammar) -> tuple[str, ...]:
    found = parse(atoms, grammar)
    listed = found.children if found.kind in ("list", "tuple") else (found,)
    if not all(each.is_name for each in listed):
        raise Unread(f"cannot bind '{written(atoms)[:40]}'")
    return tuple(each.text for each in listed)


def ranges(atoms: Atoms, grammar: Grammar) -> tuple[tuple[str, ...], Node]:
    """The names that i, 1 ≤ i < j ≤ n or x : f(x) > 0 binds, and the condition on them."""
    cut = find(atoms, _SUCH_THAT)
    if cut and atoms[cut].sign == r"\mid" and not states(split(atoms[cut + 1 :], {","})[0]):
        raise Unread(f"cannot tell whether '{written(atoms)[:40]}' speaks of divisors")
    if cut and not any(key(atom) in _SUCH_THAT for atom in atoms[cut + 1 :]):
        bound, condition = ranges(atoms[:cut], grammar)
        return bound, conjunction(
            [condition] * (condition is not NOTHING) + [parse(atoms[cut + 1 :], grammar)]
        )
    if cut:  # x such that …, y such that …
        second = max(i for i, atom in enumerate(atoms) if atom.sign == "," or i == cut)
        if second > cut:
            (first, condition), (more, further) = (
                ranges(atoms[:second], grammar),
                ranges(atoms[second + 1 :], grammar),
            )
            return first + more, conjunction([condition, further])
    if not states(atoms):
        return names(atoms, grammar), NOTHING
    condition = parse(atoms, grammar)
    parts = [each for each in condition.walk() if each.kind in ("relation", "property")]
    subjects = [part.children[0] for part in parts if part.text == r"\in" or part.kind == "property"]
    chained = [a.children[1] for a, b in pairwise(parts) if a.children[1:] == b.children[:1]]
    subjects = (
        subjects + chained
        or [side for part in parts[:1] for side in part.children if side.is_name or side.kind == "list"][:1]
    )
    listed = [
        each
        for subject in subjects
        for each in (subject.children if subject.kind in ("list", "tuple") else [subject])
    ]
    bound = tuple(dict.fromkeys(each.text for each in listed if each.is_name))
    if not bound:
        raise Unread(f"cannot tell which variable '{written(atoms)[:40]}' binds")
    return bound, condition


def _commas(atoms: Atoms, grammar: Grammar) -> Node:
    """Commas join statements, but also the subjects of x, y > 0 and the values of i = 1, …, n."""
    pieces = split(atoms, _SEPARATORS)
    if not any(map(states, pieces)):
        return node("list", *(parse(piece, grammar) for piece in pieces))
    pieces = [piece for piece in pieces if piece]
    parts: list[Node] = []
    while pieces:
        subjects = []
        while pieces and not states(pieces[0]):
            subjects.append(parse(pieces.pop(0), grammar))
        parts += _next_statements(pieces, subjects, parts, grammar) if pieces else subjects
    *before, last = parts
    if before and last.text == r"\in" and last.children[0].is_name and find(atoms, {"'and'"}) is None:
        (name, members), body = last.children, conjunction(before)
        if members.kind != "universe" and any(name in each.children[: each.count] for each in body.free):
            return Node("forall", children=(last, body), bound=(name.text,))  # xₜ ≥ 0, t = 1, …, T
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
        shared = node("list", parse(piece[-1:], grammar), parse(second[:1], grammar))
        low, high = parse(piece[:-2], grammar), parse(second[2:], grammar)
        return [relation(piece[-2], low, shared), relation(second[1], shared, high)]
    statement = _statement(piece, grammar, subjects) if subjects else parse(piece, grammar)
    values = []
    if len(pieces) > 1 and written(pieces[0]) == r"\dots" and states(pieces[1]):  # X₁ = x₁, …, Xₙ = xₙ
        return [statement, parse(pieces.pop(0), grammar)]
    while pieces and not states(pieces[0]) and statement.text == "=" and not _leads_subjects(pieces):
        values.append(parse(pieces.pop(0), grammar))
    if values:
        return [
            node("relation", statement.children[0], node("set", statement.children[1], *values), text=r"\in")
        ]
    return [statement]


def _leads_subjects(pieces: list[Atoms]) -> bool:
    """Do the pieces begin like x, y > 0?"""
    first = pieces[0]
    return (
        len(pieces) > 1 and len(first) == 1 and first[0].kind == "letter" and find(pieces[1], {"="}) is None
    )


def _is_shared_range(first: Atoms, second: Atoms, grammar: Grammar) -> bool:
    """0 < p, q < 1 bounds both p and q on both sides."""
    if len(first) < 3 or len(second) < 3 or first[-2].sign not in _ORDERS or second[1].sign not in _ORDERS:
        return False
    bare = first[-1].kind == second[0].kind == "letter" and first[-1] != second[0]
    if not bare or states(first[:-2]) or states(second[2:]) or first[-1].sup or second[0].sup:
        return False
    numeric = all(atom.kind != "letter" for atom in first[:-2])
    return grammar.choose(f"'{written(first)}, {written(second)}'", numeric, settled=numeric)


def _statement(atoms: Atoms, grammar: Grammar, subjects: list[Node]) -> Node:
    """One relation, chain or property. `subjects` came before it, set off by commas."""
    if key(atoms[-1]) == "'surely'":
        return node("surely", _statement(atoms[:-1], grammar, subjects) if atoms[:-1] else parse((), grammar))
    if key(atoms[0]) in (r"\neg", "'not'") and not subjects:
        return node("not", parse(atoms[1:], grammar))
    if cut := find(atoms, {"'eventually as'"}):
        bound, point, side = binders.approach(expressions.Parser(atoms, grammar), atoms[cut + 1 :])
        return node(
            "near",
            Node("function of", children=(parse(atoms[:cut], grammar),), bound=bound),
            point,
            text=side,
        )
    if (cut := find(atoms, {"'as'"})) and (arrow := find(atoms[:cut], {r"\to"})):
        bound, point, side = binders.approach(expressions.Parser(atoms, grammar), atoms[cut + 1 :])
        function = Node("function of", children=(parse(atoms[:arrow], grammar),), bound=bound)
        return node("tends", function, point, parse(atoms[arrow + 1 : cut], grammar), text=side)
    if grammar.notes and len(atoms) == 1 and atoms[0].kind == "text" and grammar.depth > 2 and not subjects:
        return expressions.notation(atoms)  # a quantity in words
    if any(atom.kind == "text" for atom in atoms):
        return properties.read(atoms, grammar, subjects)
    if cut := find(atoms, {r"\mapsto"}):
        return Node(
            "function of", children=(parse(atoms[cut + 1 :], grammar),), bound=names(atoms[:cut], grammar)
        )
    if (colon := find(atoms, {":"})) and (arrow := find(atoms, {r"\to"})) and colon < arrow:
        domain = (parse(each, grammar) for each in split(atoms[colon + 1 : arrow], {r"\times"}))
        subject = listing([*subjects, parse(atoms[:colon], grammar)])
        return node("maps", subject, parse(atoms[arrow + 1 :], grammar), *domain)
    signs = [atom for atom in atoms if atom.sign in RELATIONS]
    sides = [
        _term(each, after, grammar)
        for each, after in zip(split(atoms, RELATIONS), [None, *signs], strict=True)
    ]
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
    plain = (each for each in split(atoms[1].inside, {","}) if find(each, {r"\mid", r"\cdot"}) is None)
    parameters = tuple(parse(each, grammar) for each in plain)
    return Node("distribution", atoms[0].text, parameters, source=expressions.notation(atoms).source)


def side(atoms: Atoms, after: Atom | None, grammar: Grammar) -> Node:
    """One side of a link in notes, after the sign `after`. It may be a list, or a quantity in words."""
    if atoms and all(atom.kind == "text" for atom in atoms):
        return expressions.notation(atoms)
    return parse(atoms, grammar) if find(atoms, {",", r"\mapsto"}) else _term(atoms, after, grammar)


def relation(sign: Atom, left: Node, right: Node) -> Node:
    if sign.sup and any(atom.kind == "letter" for atom in sign.sup):
        raise Unread(f"cannot read the superscript on '{sign.text}'")
    if sign.sub:  # A ≈_ε B has a meaning of the author's own
        return node("relation", left, right, expressions.notation(sign.sub), text=sign.text)
    return node("relation", left, right, text=sign.text)


def listing(nodes: list[Node]) -> Node:
    return nodes[0] if len(nodes) == 1 else node("list", *nodes)


def cases(atom: Atom, grammar: Grammar) -> Node:
    """Its children are a value and a condition for each row. The condition "otherwise" is nothing."""
    children: list[Node] = []
    if len(atom.parts) > limits.DEEPEST_NESTING:
        raise Unread(limits.TOO_DEEP)
    for row in atom.parts:
        cut = find(row, {"&", r"\quad", "'if'", "'for'", "'otherwise'", "'with probability'"})
        if not cut:
            raise Unread("a row of 'cases' has no condition")
        condition = trimmed(tuple(each for each in row[cut:] if key(each) not in ("&", "'if'", "'for'")))
        if condition and key(condition[0]) == "'with probability'":
            return replace(expressions.notation((atom,)), text="random")
        if len(condition) == 1 and condition[0].is_bracket(ROUND):
            condition = condition[0].inside
        otherwise = bool(condition) and key(condition[0]) == "'otherwise'"
        children += [parse(trimmed(row[:cut]), grammar), NOTHING if otherwise else parse(condition, grammar)]
    if not children or atom.scripted:
        raise Unread("cannot read these 'cases'")
    return Node("cases", children=tuple(children), source=(atom,))
