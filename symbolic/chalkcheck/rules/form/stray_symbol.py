r"""A symbol occurs in one place only, and is one key away from a symbol of the same formula.

```latex
Let $N_H$ and $N_T$ count heads and tails, so that $N_H + N_T = n$.
\[ \theta^{N_H} (1-\theta)^{N_T} \theta^a = \theta^{N_H + a} (1-\theta)^{H_T} \]
```

The two must have the same scripts, or be the scripts of the same thing. A symbol that is being defined, or
that the prose mentions, is no stray.
"""

from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.read.formula.tex.atoms import Atom, Atoms, split, walk, written
from chalkcheck.rules.atoms import SUMS, are_adjacent, extent, free_in, lone_letter
from chalkcheck.rules.page import Flaw, Passage

_KNOWN, _NEAR = 2, 50  # occurrences, and formulas
_STARS = ("*", r"\star", r"\ast")


def check(passage: Passage) -> Iterator[Flaw]:
    later = (side for chain in passage.chains for side in chain.sides[1:])
    for atom in (each for side in later for each in _unbound(side)):
        if _decoration(atom) and (twin := _decorated_alike(atom, passage)):
            message = (
                f"{passage.quoted(atom)} occurs nowhere else. It is one key away from {passage.quoted(twin)}."
            )
            yield Flaw((atom.start, atom.start + 1), message, twin.text)
        elif not atom.scripted and (twin := _placed_alike(atom, passage)):
            message = (
                f"${atom.text}$ occurs in no other formula. "
                f"It is one key away from the script of {passage.quoted(twin)}."
            )
            yield Flaw(extent([atom]), message, lone_letter(twin.sup) or lone_letter(twin.sub))


def _unbound(side: Atoms) -> list[Atom]:
    """Its free letters, and those of the sets that its sums run over."""
    ranges = (split(atom.sub, {r"\in"})[1:] for atom in walk(side) if atom.sign in SUMS)
    return [*free_in(side), *(each for sets in ranges for members in sets for each in free_in(members))]


def _decoration(atom: Atom) -> str:
    return "*" if written(atom.sup) in _STARS else "_" if atom.sub else ""


def _decorated_alike(atom: Atom, passage: Passage) -> Atom | None:
    """The x* beside an s*, where s has no other star."""
    decoration = _decoration(atom)
    twins = (
        each for each in walk(passage.atoms) if each.kind == "letter" and are_adjacent(each.text, atom.text)
    )
    for twin in (each for each in twins if each.sub == atom.sub and _decoration(each) == decoration):
        uses = passage.page.uses
        alone = sum(_decoration(each) == decoration for _, each in uses[atom.text]) == 1
        known = sum(each.sub == twin.sub and _decoration(each) == decoration for _, each in uses[twin.text])
        is_a_script = all(
            _is_in_a_script(each, home)
            for home, each in uses[atom.text]
            if home is passage and each is not atom
        )
        if alone and known >= _KNOWN and is_a_script and passage.text[atom.start] == atom.text:
            return twin
    return None


def _is_in_a_script(atom: Atom, passage: Passage) -> bool:
    return any(atom is each for whole in walk(passage.atoms) for each in walk((*whole.sub, *whole.sup)))


def _placed_alike(atom: Atom, passage: Passage) -> Atom | None:
    """The {0, 1}ⁿ beside a {0, 1}ᵇ, where b is nothing else."""
    everything = list(walk(passage.atoms))
    bearers = [each for each in everything if atom.text in (lone_letter(each.sub), lone_letter(each.sup))]
    if len(set(bearers)) != 1 or (bearer := bearers[0]).kind != "bracket":
        return None
    for twin in (each for each in everything if each != bearer):
        for script, other in (
            (twin.sup, replace(twin, sup=bearer.sup)),
            (twin.sub, replace(twin, sub=bearer.sub)),
        ):
            if other == bearer and are_adjacent(lone_letter(script), atom.text):
                homes = [home for home, _ in passage.page.uses[atom.text]]
                near = [home for home in homes if abs(home.position - passage.position) < _NEAR]
                return twin if near == [passage] * len(bearers) else None
    return None
