"""What has become of each locked formula? The surest evidence is heard first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, product
from operator import attrgetter
from typing import TypeAlias

from chalkcheck.check.lock.alignment import ABOVE, BELOW, BOTH, Alignment, grouped, in_order
from chalkcheck.check.lock.entries import Formula, Record
from chalkcheck.check.lock.first_format import is_still_in
from chalkcheck.check.lock.pieces import Piece, Symbols, cut, is_relational, sides_of, whole
from chalkcheck.check.lock.tokens import symbols_of
from chalkcheck.check.sources import is_script

Pairs: TypeAlias = list[tuple[Piece, Piece]]
Splice: TypeAlias = tuple[list[Piece], list[Piece]]  # locked pieces, and present ones that say the same

# How alike two pieces must look to be one that was edited, if they have not both their neighbours in common.
ANYWHERE, BESIDE_THE_SAME_PIECE = 0.7, 0.4
_DISTINCTIVE = 8  # symbols; fewer may be alike by chance
_MOST_COMPARISONS = 1_000  # of all with all; beyond that, an index proposes the pairs
_COMMON = 30  # how many pieces may share a run of symbols before it says nothing of any
_STRICTEST_FIRST = (("<", r"\le", "="), (">", r"\ge", "="))


class Matching:
    """`trusts_typing` says of a locked formula whether it is as it was if it is typed as it was."""

    def __init__(
        self, locked: Sequence[Formula], present: Sequence[Formula], trusts_typing: Callable[[Formula], bool]
    ) -> None:
        whole_ones = (each for each in locked if not each.is_of_the_first_format or is_script(each.document))
        formulas = Alignment(
            _by_file(whole_ones), _by_file(each for each in present if each.held), _is_notable
        )
        formulas.pair_equal(attrgetter("text"))
        formulas.pair_equal(lambda each: (trusts_typing(each) and each.typed) or None, attrgetter("typed"))
        formulas.pair_equal(lambda each: symbols_of(each.text))
        self.pieces = _pieces(locked, formulas.settled) | _pieces(present, formulas.settled)
        old, new = (
            {file: [piece for each in group for piece in self.pieces[each]] for file, group in side.items()}
            for side in (_by_file(locked), _by_file(present))
        )
        self._alignment = pieces = Alignment(old, new, lambda each: _is_notable(each.formula))
        pieces.pair((self.pieces[old][0], self.pieces[new][0]) for new, old in formulas.pairs.items())
        pieces.pair_equal(lambda each: each.symbols if each.steps else None)
        pieces.pair_equal(lambda each: each.symbols if each.formula.held else None)
        pieces.pair_equal(attrgetter("mirrored"), lambda each: each.symbols if each.formula.held else None)
        if any(each.formula.is_of_the_first_format for each in pieces.gone):
            self._pair_the_recut()
        unchanged = set(pieces.pairs)
        self.splices = [splice for gap in self._gaps() for splice in _splices(*gap)]
        pieces.settled.update(piece for splice in self.splices for side in splice for piece in side)
        if pieces.gone:
            self._pair_the_edited()
        self.pairs = pieces.pairs
        self.changed = [
            (self.pairs[piece], piece)
            for group in new.values()
            for piece in group
            if piece in self.pairs and piece not in unchanged
        ]
        self.gone, self.come = pieces.gone, _held(pieces.come)

    def _gaps(self) -> list[Splice]:
        return [(gone, _held(come)) for gone, come in self._alignment.gaps()]

    def _pair_the_recut(self) -> None:
        pieces = self._alignment
        for gone, come in (gap for side in (BOTH, ABOVE, BELOW) for gap in pieces.gaps(side)):
            olds = [
                each for each in gone if each.formula.is_of_the_first_format and each not in pieces.settled
            ]
            found = [pair for pair in _by_likeness(olds, _held(come)) if is_still_in(*pair[1:])]
            pieces.pair((old, new) for _, old, new in found)
            pieces.settled.update(old for _, old, _ in found)

    def _pair_the_edited(self) -> None:
        pieces = self._alignment
        pieces.pair_unique(lambda each: each.shape if _is_distinctive(each) else None)
        pieces.spread(lambda each: each.shape if each.formula.held else None)
        for gone, come in self._gaps():
            pieces.pair(_in_one_gap(gone, come))
        for gone, come in pieces.gaps():
            pieces.pair(_without_their_signs(gone, come))
        for side in (ABOVE, BELOW):
            for gone, come in pieces.gaps(side):
                pieces.pair(_likest(gone, _held(come), BESIDE_THE_SAME_PIECE))
        labelled = grouped(_held(pieces.come), lambda each: each.formula.label or None)
        for label, gone in grouped(pieces.gone, lambda each: each.formula.label or None).items():
            pieces.pair(_in_one_gap(gone, [each for each in labelled[label] if each.formula.displayed]))
        pieces.pair(_likest(list(filter(_is_distinctive, pieces.gone)), _held(pieces.come), ANYWHERE))

    def steps(self) -> Iterator[tuple[Record, Record, Piece, Piece]]:
        """Each locked step and the present one that it has become, and then their pieces."""
        for olds, news in (*(([old], [new]) for new, old in self.pairs.items() if new.steps), *self.splices):
            locked, present = ([step for piece in side for step in piece.steps] for side in (olds, news))
            homes = {step: piece for piece in (*olds, *news) for step in piece.steps}
            if (
                len(olds) == len(locked) == 1 < len(news)
            ):  # Each part of a link that was split is held to the whole.
                yield from ((locked[0], now, olds[0], homes[now]) for now in present)
            elif len(olds) == len(news):
                yield from (
                    (*pair, homes[pair[0]], homes[pair[1]]) for pair in _paired_steps(locked, present)
                )


def _is_notable(formula: Formula) -> bool:
    """One theorem's $x$ has not moved to another."""
    return formula.displayed or len(formula.text) > _DISTINCTIVE or is_relational(formula.text)


def _by_file(formulas: Iterable[Formula]) -> dict[str, list[Formula]]:
    return {str(file): group for file, group in grouped(formulas, attrgetter("file")).items()}


def _pieces(formulas: Sequence[Formula], unchanged: set[Formula]) -> dict[Formula, list[Piece]]:
    pieces = {}
    latest: dict[tuple[str, bool], Formula] = {}
    for formula in formulas:
        is_whole = formula in unchanged or not formula.held
        pieces[formula] = (
            [whole(formula)] if is_whole else cut(formula, latest.get((formula.file, formula.displayed)))
        )
        if formula.held:
            latest[formula.file, False] = latest[formula.file, formula.displayed] = formula
    return pieces


def _held(pieces: Iterable[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.formula.held]


def _is_distinctive(piece: Piece) -> bool:
    return piece.formula.held and len(piece.symbols) >= _DISTINCTIVE


def _paired_steps(old: Sequence[Record], new: Sequence[Record]) -> list[tuple[Record, Record]]:
    keys: list[Callable[[Record], object]] = [
        attrgetter("written"),
        lambda step: sides_of(step.written),
        type,
    ]
    pairs: list[tuple[Record, Record]] = []
    for key in keys:
        if old and new:
            pairs += in_order(old, new, key)
            paired = {step for pair in pairs for step in pair}
            old, new = ([step for step in side if step not in paired] for side in (old, new))
    return pairs


def _splices(gone: list[Piece], come: list[Piece]) -> Iterator[Splice]:
    """The same symbols cut in other places; a link with sides put into it; or links with sides taken out."""
    if _run_together(gone) == _run_together(come):
        yield gone, come
        return
    used: set[Piece] = set()
    merges = ((chain, [link]) for link, chain in _shortcuts(come, gone) if not link.formula.supposed)
    for old, new in (*(([link], chain) for link, chain in _shortcuts(gone, come)), *merges):
        if used.isdisjoint((*old, *new)):
            used.update(old, new)
            yield old, new


def _run_together(pieces: Sequence[Piece]) -> Symbols:
    return tuple(
        each for piece in pieces for each in piece.symbols[len(piece.left.symbols) * piece.goes_on :]
    )


def _shortcuts(links: Sequence[Piece], others: Sequence[Piece]) -> Iterator[tuple[Piece, list[Piece]]]:
    """Each link that says just what a chain of the others says of its two ends."""
    starts = {piece.left.symbols: at for at, piece in reversed(list(enumerate(others)))}
    ends = {piece.right.symbols: at for at, piece in enumerate(others)}
    for link in links:
        chain = list(
            others[starts.get(link.left.symbols, len(others)) : ends.get(link.right.symbols, -1) + 1]
        )
        joined = all(a.right.symbols == b.left.symbols for a, b in pairwise(chain))
        if len(chain) > 1 and joined and link.sign.symbols == _composed(chain):
            yield link, chain


def _composed(chain: Sequence[Piece]) -> Symbols | None:
    signs = {"".join(piece.sign.symbols) for piece in chain}
    order = next((each for each in _STRICTEST_FIRST if signs <= set(each)), None)
    return order and (min(signs, key=order.index),)


def _in_one_gap(gone: list[Piece], come: list[Piece]) -> Pairs:
    """Here a piece that goes and another that comes are one that was edited, however unlike they are."""
    counts = [Counter(piece.shape for piece in side) for side in (gone, come)]
    same = in_order(
        gone, come, lambda each: each.shape if counts[0][each.shape] == counts[1][each.shape] else None
    )
    pairs = [pair for pair in same if _may_pair(*pair)]
    for find in (lambda old, new: _likest(old, new, 0), lambda old, new: zip(old, new, strict=False)):
        paired = {piece for pair in pairs for piece in pair}
        gone, come = ([piece for piece in side if piece not in paired] for side in (gone, come))
        pairs += (pair for pair in find(gone, come) if _may_pair(*pair))
    return pairs


def _may_pair(old: Piece, new: Piece) -> bool:
    """The first format held steps alone, so what else stands beside them need not be new."""
    if not old.formula.is_of_the_first_format:
        return True
    return bool(new.steps or new.formula.displayed) and old.likeness(new) >= BESIDE_THE_SAME_PIECE


def _without_their_signs(gone: list[Piece], come: list[Piece]) -> Pairs:
    """An inline relation that has lost its sign looks like a mere mention."""
    mentions = [each for each in come if not each.formula.held][:_COMMON]
    return [
        (old, new)
        for old, new in product(gone, mentions)
        if (left := old.left.symbols) and (right := old.right.symbols)
        if 0 <= len(symbols := symbols_of(new.formula.text)) - len(left + right) <= 2
        if symbols[: len(left)] == left and symbols[-len(right) :] == right and len(symbols) > 2
    ]


def _likest(gone: Sequence[Piece], come: Sequence[Piece], least: float) -> Pairs:
    pairs, paired = [], set()
    for likeness, old, new in _by_likeness(gone, come):
        if likeness >= least and old not in paired and new not in paired and _may_pair(old, new):
            pairs.append((old, new))
            paired |= {old, new}
    return pairs


def _by_likeness(gone: Sequence[Piece], come: Sequence[Piece]) -> list[tuple[float, Piece, Piece]]:
    pairs = product(gone, come) if len(gone) * len(come) <= _MOST_COMPARISONS else _akin(gone, come)
    return sorted(((old.likeness(new), old, new) for old, new in pairs), key=lambda each: -each[0])


def _akin(gone: Sequence[Piece], come: Sequence[Piece]) -> Iterator[tuple[Piece, Piece]]:
    """For each piece, the few that share the most of its rare runs of symbols."""
    index = defaultdict(list)
    for piece in come:
        for run in _runs(piece):
            index[run].append(piece)
    for old in gone:
        votes = Counter(new for run in _runs(old) if len(index[run]) <= _COMMON for new in index[run])
        yield from ((old, new) for new, _ in votes.most_common(3))


def _runs(piece: Piece) -> dict[Symbols, None]:
    return dict.fromkeys(piece.symbols[at : at + 4] for at in range(len(piece.symbols)))
