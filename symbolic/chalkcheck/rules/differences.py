"""The small ways in which two rows of atoms differ, whatever their notation means."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from chalkcheck.read.formula.tex.atoms import Atom, Atoms, walk, written
from chalkcheck.rules.atoms import extent
from chalkcheck.rules.slips import Slip

_LONGEST = 200  # atoms in a row that is compared
_SIGNS = ("+", "-")


@dataclass(frozen=True)
class Difference:
    """Where one row has `old`, the other has `new`."""

    old: Atoms
    new: Atoms
    span: tuple[int, int]  # of `new`, or of the atom beside it if it is empty
    script: str  # "^" or "_", if it lies in one

    @property
    def slip(self) -> Slip | None:
        """The slip that would make it, if one would."""
        shorter, longer = sorted((self.old, self.new), key=len)
        both = (*shorter, *longer)
        if len(longer) == 1 and all(atom.sign in _SIGNS for atom in both):
            return Slip.SIGN if shorter or longer[0].sign == "-" else None
        shift = not shorter and len(longer) == 2 and longer[0].sign in _SIGNS and longer[1].kind == "number"
        if shift or (len(longer) == 1 and all(atom.kind == "number" and not atom.scripted for atom in both)):
            return {"^": Slip.EXPONENT, "_": Slip.INDEX}.get(self.script, Slip.TERM if shift else Slip.NUMBER)
        if not shorter and sum(1 for _ in walk(longer)) <= 12:
            return Slip.TERM if any(atom.sign in _SIGNS for atom in longer) else Slip.FACTOR
        alike = len(shorter) == len(longer) == 1 and shorter[0].kind == longer[0].kind
        return Slip.SYMBOL if alike and longer[0].kind in ("letter", "operator", "sign") else None

    @property
    def undoing(self) -> str | None:
        """What to put in the span to have the old row again, if it is one character and needs no braces."""
        both = (*self.old, *self.new)
        plain = (
            self.old
            and self.new
            and all(atom.end for atom in self.new)
            and not any(atom.scripted for atom in both)
        )
        return written(self.old) if plain and len(written(self.old)) == 1 else None


def differences(old: Atoms, new: Atoms, script: str = "", around: Atoms = ()) -> Iterator[Difference]:
    if max(len(old), len(new)) > _LONGEST:
        yield Difference(old, new, extent(new), script)
        return
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        pairs = list(zip(old[a:b], new[c:d], strict=False))
        if b - a == d - c and any(_same_frame(*pair) for pair in pairs):
            for pair in pairs:
                yield from _within(*pair, script)
            continue
        while a < b and c < d and _same_frame(old[a], new[c]):
            yield from _within(old[a], new[c], script)
            a, c = a + 1, c + 1
        while a < b and c < d and _same_frame(old[b - 1], new[d - 1]):
            yield from _within(old[b - 1], new[d - 1], script)
            b, d = b - 1, d - 1
        if a < b or c < d:
            beside = new[c:d] or new[max(c - 1, 0) : max(c, 1)] or around
            yield Difference(
                old[a:b],
                new[c:d],
                extent(beside) if any(each.end for each in beside) else extent(new),
                script,
            )


def sole_difference(old: Atoms, new: Atoms) -> Difference | None:
    found = differences(old, new)
    first = next(found, None)
    return first if next(found, None) is None else None


def _same_frame(old: Atom, new: Atom) -> bool:
    return (old.kind, old.text, len(old.parts)) == (new.kind, new.text, len(new.parts))


def _within(old: Atom, new: Atom, script: str) -> Iterator[Difference]:
    if not _same_frame(old, new):
        yield Difference((old,), (new,), extent([new]), script)
        return
    for before, after in zip(old.parts, new.parts, strict=True):
        yield from differences(before, after, script, (new,))
    yield from differences(old.sub, new.sub, "_", (new,))
    yield from differences(old.sup, new.sup, "_" if old.kind == "sign" else "^", (new,))
