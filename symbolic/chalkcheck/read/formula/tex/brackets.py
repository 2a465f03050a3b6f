"""Pairing brackets, and telling the bars of absolute values and norms from a conditioning bar."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.tex.atoms import BARS, DOUBLE_BARS, Atom, Atoms
from chalkcheck.read.formula.tex.spellings import BINARY, RELATIONS

_CLOSERS = {
    "(": (")", "]"),
    "[": ("]", ")"),
    r"\{": (r"\}",),
    r"\langle": (r"\rangle",),
    r"\lfloor": (r"\rfloor",),
    r"\lceil": (r"\rceil",),
}
_CLOSING = {closer for closers in _CLOSERS.values() for closer in closers}
_LISTING, _TERMS = (",", "+", r"\cup", r"\cap"), ("letter", "frac")
_BAR_SIGNS = ("|", r"\|")
_ALIGNING = ("&", r"\\", r"\quad")


def paired(atoms: Sequence[Atom], outermost: bool = False) -> Atoms:
    """The atoms with each pair of brackets or bars made one atom."""
    stack: list[list[Atom]] = [[]]
    for position, atom in enumerate(atoms):
        if outermost and len(stack) > 1 and _opens_a_link(atoms, position) and _stays_open(atoms, position):
            stack[0].append(replace(_error(stack[1][0], "is never closed"), end=atoms[position - 1].end))
            del stack[1:]
        if atom.sign in _CLOSERS:
            stack.append([atom])
            if len(stack) - 1 > limits.DEEPEST_NESTING:
                raise Unread(limits.TOO_DEEP)
        elif len(stack) > 1 and atom.sign in _CLOSERS[stack[-1][0].sign]:
            opener, *inside = stack.pop()
            stack[-1].append(_enclose(opener, _with_bars(_unaligned(inside)), atom))
        elif atom.kind == "cases" and len(stack) > 1 and len(stack[-1]) == 1 and stack[-1][0].sign == r"\{":
            stack.pop()
            stack[-1].append(atom)
        else:
            stack[-1].append(_error(atom, "has no opening bracket") if atom.sign in _CLOSING else atom)
    if len(stack) > 1:  # all that follows may belong inside, so none of it can be read
        stack[0].append(replace(_error(stack[1][0], "is never closed"), end=atoms[-1].end))
    return _with_bars(_thousands(stack[0]) if outermost else stack[0])


def _opens_a_link(atoms: Sequence[Atom], position: int) -> bool:
    """Does a row begin there, with a relation sign?"""
    if atoms[position].sign != r"\\":
        return False
    signs = [each.sign for each in atoms[position + 1 : position + 3] if each.sign != "&"]
    return bool(signs) and signs[0] in RELATIONS


def _stays_open(atoms: Sequence[Atom], position: int) -> bool:
    """Do the rows from there on close only the brackets that they open?"""
    depths = accumulate((each.sign in _CLOSERS) - (each.sign in _CLOSING) for each in atoms[position:])
    return min(depths) >= 0


def _thousands(atoms: list[Atom]) -> list[Atom]:
    """Outside all brackets, 1,000 is one number."""
    joined: list[Atom] = []
    for atom in atoms:
        match joined[-2:]:
            case [Atom("number") as high, Atom("sign", ",")] if atom.kind == "number" and not high.scripted:
                three = len(atom.text.partition(".")[0]) == 3
                if three and atom.start == high.end + 1 and "." not in high.text:
                    atom = replace(atom, text=high.text + atom.text, start=high.start)
                    del joined[-2:]
        joined.append(atom)
    return joined


def _with_whole_dots(atoms: list[Atom]) -> Iterator[Atom]:
    """In x₁ + ⋯ xₙ and in x₁ + x₂ ⋯ + xₙ, the sign on one side of the dots is meant on both."""
    for position, atom in enumerate(atoms):
        if atom.sign != r"\dots" or not 0 < position < len(atoms) - 1:
            yield atom
            continue
        before, after = atoms[position - 1], atoms[position + 1]
        if before.kind in _TERMS and after.sign in _LISTING:
            yield replace(after, start=atom.start, end=atom.start)
        yield atom
        if (
            before.sign in _LISTING
            and after.kind in (*_TERMS, "number")
            and not after.spaced
            and position > 1
        ):
            yield replace(before, start=atom.end, end=atom.end)


def _unaligned(atoms: list[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.sign not in _ALIGNING and atom.kind != "label"]


def _error(atom: Atom, complaint: str) -> Atom:
    return Atom("error", f"'{atom.text}' {complaint}", atom.start, atom.end)


def _enclose(opener: Atom, inside: Sequence[Atom], closer: Atom) -> Atom:
    shape = f"{opener.text} {closer.text}"
    if opener.scripted:
        return _error(opener, "has a script")
    if shape == BARS and len(inside) == 1 and inside[0].is_bracket(BARS) and not inside[0].scripted:
        shape, inside = DOUBLE_BARS, inside[0].inside
    if len(inside) == 1 and inside[0].kind == "group" and not inside[0].scripted:  # as in \left({a, b}\right)
        inside = inside[0].inside
    parts = (tuple(inside),)
    return Atom("bracket", shape, opener.start, closer.end, parts, closer.sub, closer.sup, opener.spaced)


def _with_bars(atoms: list[Atom]) -> Atoms:
    """Bars pair up between one relation sign and the next, unless they say which side they are."""
    done: list[Atom] = []
    run: list[Atom] = []
    depth = 0
    for atom in _with_whole_dots(atoms):
        depth += (atom.side == "left") - (atom.side == "right") if atom.sign in _BAR_SIGNS else 0
        if depth <= 0 and (atom.sign in RELATIONS or atom.sign == ","):
            done += [*_pair_bars(run), atom]
            run, depth = [], 0
        else:
            run.append(atom)
    return (*done, *_pair_bars(run))


def _pair_bars(run: list[Atom]) -> list[Atom]:
    bars = [position for position, atom in enumerate(run) if atom.sign in _BAR_SIGNS]
    if not bars:
        return run
    if len(bars) > limits.MOST_BARS:
        raise Unread(f"the formula has more than {limits.MOST_BARS} bars in a row")
    roles = _Bars(run, bars).roles()
    if not roles and any(run[position].side for position in bars):  # as in \lVert v \lVert
        return _pair_bars([replace(atom, side="") for atom in run])
    stack: list[list[Atom]] = [[]]
    for position, atom in enumerate(run):
        role = roles.get(position, "unpaired") if atom.sign in _BAR_SIGNS else ""
        if role == "left":
            stack.append([atom])
        elif role == "right":
            opener, *inside = stack.pop()
            stack[-1].append(_enclose(opener, _unaligned(inside), atom))
        elif role == "middle" and not atom.scripted:
            stack[-1].append(replace(atom, text=r"\mid" if atom.text == "|" else atom.text))
        elif role != "second":
            stack[-1].append(_error(atom, "has no partner") if role == "unpaired" else atom)
    return stack[0]


class _Bars:
    """A search for the role of each bar that leaves every pair around an operand. Closing is tried first."""

    def __init__(self, run: list[Atom], bars: list[int]) -> None:
        self.run, self.bars = run, bars
        self.failed: set[tuple[object, ...]] = set()

    def roles(self) -> dict[int, str]:
        for spare in (0, 1):
            if (found := self.search(0, (), "", spare)) is not None:
                return found
        return {}

    def follows_an_operand(self, position: int, last: str) -> bool:
        before = self.run[position - 1]
        if before.sign in _BAR_SIGNS:
            return last == "right"
        if before.sign == r"\cdot":  # as in ‖·‖
            return self.run[position].side != "left"
        return before.kind != "operator" and before.sign not in BINARY

    def search(self, count: int, opened: tuple[str, ...], last: str, spare: int) -> dict[int, str] | None:
        if count == len(self.bars):
            return None if opened else {}
        state = (count, opened, last, spare)
        too_hard = len(opened) > limits.DEEPEST_NESTING or len(self.failed) > 20 * limits.MOST_BARS
        if state in self.failed or too_hard:
            return None
        position = self.bars[count]
        bar = self.run[position]
        following = self.run[position + 1].sign if position + 1 < len(self.run) else "end"
        after_operand = position > 0 and self.follows_an_operand(position, last)
        signed = following in ("+", "-") and (not after_operand or bar.side == "left")
        opens = following != "end" and (signed or following not in BINARY - {r"\cdot", r"\cup", r"\cap"})
        options = []
        partner = bar.text + "left" * (bar.side == "right")
        if opened[-1:] == (partner,) and (after_operand or bar.side) and bar.side in ("", "right"):
            options.append(("right", opened[:-1], spare, 1))
        if opens and not bar.scripted and bar.side in ("", "left"):
            options.append(("left", (*opened, bar.text + bar.side), spare, 1))
        if not opened and bar.sub and bar.text == "|":
            options.append(("middle", opened, spare, 1))  # F(x)|ₐᵇ
        elif not opened and spare:
            steps = (1, 2) if following == bar.text == "|" else (1,)
            options += (("middle", opened, 0, step) for step in steps)
        for role, still_open, left, step in options:
            if (rest := self.search(count + step, still_open, role, left)) is not None:
                if step == 2:  # KL(P || Q)
                    self.run[position] = replace(bar, text=r"\|")
                    rest[position + 1] = "second"
                return {position: role, **rest}
        self.failed.add(state)
        return None
