"""What the rules of form ask of a row of atoms: its terms, its binders, and which letters look alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chalkcheck.read.formula.tex.atoms import CURLY, Atom, Atoms, find, has, made, split, walk
from chalkcheck.read.formula.tex.spellings import BINARY, RELATIONS

SUMS = (r"\sum", r"\prod")
COUNTERS = frozenset([*"ijklst", r"\ell", r"\tau"])
_EXTREMA = ("min", "max", "sup", "inf", "argmin", "argmax")
_FAMILIES = (COUNTERS, frozenset("fgh"), frozenset("xyz"), frozenset("uvw"))
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def extent(atoms: Sequence[Atom]) -> tuple[int, int]:
    placed = [atom for atom in atoms if atom.end]
    return min((atom.start for atom in placed), default=0), max((atom.end for atom in placed), default=0)


def rows_in(row: Atoms) -> Iterator[Atoms]:
    yield row
    for atom in row:
        for part in filter(None, (*atom.parts, atom.sub, atom.sup)):
            yield from rows_in(part)


def letters_in(atoms: Sequence[Atom]) -> frozenset[str]:
    return frozenset().union(*(atom.letters for atom in atoms))


def bare(atom: Atom) -> Atom:
    return replace(atom, sub=(), sup=())


def lone_letter(atoms: Atoms) -> str:
    return atoms[0].text if len(atoms) == 1 and atoms[0].kind == "letter" and not atoms[0].scripted else ""


def is_garbled(atoms: Atoms) -> bool:
    return any(atom.kind == "error" for atom in walk(atoms))


def terms_of(row: Atoms) -> list[Atoms]:
    """The row cut before each plus or minus that joins two terms."""
    cuts = [at for at in range(1, len(row)) if row[at].sign in ("+", "-") and row[at - 1].sign not in BINARY]
    return [row[start:end] for start, end in zip([0, *cuts], [*cuts, len(row)], strict=True)]


def signed_terms(row: Atoms) -> list[Atoms]:
    """Its terms, with a plus before the first if that has no sign."""
    return [term if unsigned(term) != term else (made("+"), *term) for term in terms_of(row)]


def unsigned(term: Atoms) -> Atoms:
    return term[1:] if term and term[0].sign in ("+", "-") else term


@dataclass(frozen=True)
class Binder:
    """A sum, a product or an extremum, with what follows it in its row."""

    sign: Atom
    variables: Atoms
    rest: Atoms  # as far as it could reach

    @property
    def body(self) -> Atoms:
        """As far as it surely reaches."""
        return terms_of(self.rest)[0]

    @property
    def letter(self) -> str:
        return lone_letter(self.variables)


def variables_of(sign: Atom) -> Atoms:
    """The i of i = 1, of i ∈ S and of 1 ≤ i ≤ n, beneath the sign of a binder."""
    if not (sign.sign in SUMS or (sign.kind == "operator" and sign.text in _EXTREMA)):
        return ()
    parts = split(sign.sub, RELATIONS | {":"})
    between = len(parts) == 3 and all(
        atom.sign in ("<", r"\le") for atom in sign.sub if atom.sign in RELATIONS
    )
    return parts[between]


def binders_in(row: Atoms) -> Iterator[Binder]:
    for at, sign in enumerate(row):
        if variables := variables_of(sign):
            rest = row[at + 1 :]
            yield Binder(sign, variables, rest[: find(rest, RELATIONS | {","})])


def occurrences(row: Atoms, outer: frozenset[str] = frozenset()) -> Iterator[tuple[Atom, frozenset[str]]]:
    """Each letter, with those that may be bound there. A binder reaches to the next term that is a sum."""
    bound = outer
    for term in terms_of(row):
        bound = outer if any(atom.sign in SUMS for atom in unsigned(term)[:1]) else bound
        for atom in term:
            if atom.kind == "letter":
                yield atom, bound
            if atom.kind in ("sign", "operator") or atom.text in (r"\Sigma", r"\Pi", r"\mathbb{E}", "E"):
                bound |= letters_in(variables_of(atom) or atom.sub)
            for part in (*atom.parts, atom.sub, atom.sup):
                yield from occurrences(part, bound | atom.letters if _is_a_family(atom) else bound)


def _is_a_family(atom: Atom) -> bool:
    """{x : x > 0}, or (xᵢ) with a range beneath it."""
    builds = atom.is_bracket(CURLY) and has(atom.inside, {":", r"\mid"})
    return builds or (atom.kind == "bracket" and has(atom.sub, RELATIONS))


def free_in(row: Atoms) -> list[Atom]:
    return [atom for atom, bound in occurrences(row) if atom.text not in bound]


def are_akin(first: str, second: str) -> bool:
    """Do the letters serve the same purpose, as i and j do, or f and g?"""
    return first != second and any({first, second} <= family for family in _FAMILIES)


def are_adjacent(first: str, second: str) -> bool:
    """Do the keys of the two letters touch?"""
    places = {key: (at + row / 2, row) for row, keys in enumerate(_KEYBOARD) for at, key in enumerate(keys)}
    if (
        first == second
        or first.isupper() != second.isupper()
        or {first.lower(), second.lower()} - set(places)
    ):
        return False
    return all(abs(a - b) <= 1 for a, b in zip(places[first.lower()], places[second.lower()], strict=True))
