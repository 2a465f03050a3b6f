"""Which locked step did each present step come from? The surest evidence is heard first."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from operator import attrgetter
from typing import TypeAlias

from chalkcheck.check.lock.file import Entry
from chalkcheck.check.lock.likeness import containment, likeness, sides
from chalkcheck.steps import Verdict

Pairs: TypeAlias = dict[Entry, Entry]  # a present step, and the locked one that it came from

# How alike two formulas must look to be one step that was edited.
ANYWHERE, BESIDE_THE_SAME_STEP, UNDER_THE_SAME_LABEL = 0.7, 0.4, 0.0

_WEAKNESS = {Verdict.PROVED: 0, Verdict.CONDITIONAL: 1}


def match(old: Sequence[Entry], new: Sequence[Entry]) -> Pairs:
    pairs = dict(_unmoved(old, new))
    for evidence in (("file", "claim"), ("context",), ("claim",), ("written",), ("shape", "verdict")):
        pairs.update(_agreeing(*_unpaired(old, new, pairs), attrgetter(*evidence)))
    pairs.update(_merged_or_split(old, new, pairs))
    pairs.update(_edited(old, new, pairs))
    return _with_copies_sorted_out(old, new, pairs)


def _unpaired(old: Sequence[Entry], new: Sequence[Entry], pairs: Pairs) -> tuple[list[Entry], list[Entry]]:
    taken = set(pairs.values())
    return [each for each in old if each not in taken], [each for each in new if each not in pairs]


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Hashable]) -> dict[Hashable, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def _unmoved(old: Sequence[Entry], new: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """What a diff of the claims of each file leaves alone."""
    locked = _grouped(old, attrgetter("file"))
    for file, after in _grouped(new, attrgetter("file")).items():
        before = locked[file]
        claims = [["start", *(entry.claim for entry in side), "end"] for side in (before, after)]
        if claims[0] == claims[1]:
            yield from zip(after, before, strict=True)
            continue
        for i, j, size in SequenceMatcher(None, claims[0], claims[1], autojunk=False).get_matching_blocks():
            inner = (k for k in range(size) if 0 < i + k <= len(before) and 0 < j + k <= len(after))
            yield from ((after[j + k - 1], before[i + k - 1]) for k in inner)


def _agreeing(old: Sequence[Entry], new: Sequence[Entry], key: Callable[[Entry], Hashable]) -> Pairs:
    waiting = {value: deque(group) for value, group in _grouped(old, key).items() if value}
    return {entry: waiting[key(entry)].popleft() for entry in new if waiting.get(key(entry))}


def _merged_or_split(old: Sequence[Entry], new: Sequence[Entry], pairs: Pairs) -> Pairs:
    """A link may stand for several of a chain: then it is held to the weakest, and each of them to it."""
    gone, come = _unpaired(old, new, pairs)
    old_chains, new_chains = _chains(old, set(gone)), _chains(new, set(come))
    found: Pairs = {}
    for entry in gone:
        found.update(dict.fromkeys(new_chains.get(sides(entry.claim), ()), entry))
    for entry in come:
        if links := old_chains.get(sides(entry.claim)):
            found[entry] = max(links, key=lambda link: _WEAKNESS.get(link.verdict, 2))
    return found


def _chains(entries: Sequence[Entry], unpaired: set[Entry]) -> dict[tuple[str, str], list[Entry]]:
    """Each stretch of two or more unpaired links of one chain, by its ends."""
    chains = {}
    for start, first in enumerate(entries):
        end = start
        while first in unpaired and end + 1 < len(entries) and entries[end + 1] in unpaired:
            if sides(entries[end].claim)[1] != sides(entries[end + 1].claim)[0]:
                break
            end += 1
            chains[sides(first.claim)[0], sides(entries[end].claim)[1]] = list(entries[start : end + 1])
    return chains


def _edited(old: Sequence[Entry], new: Sequence[Entry], pairs: Pairs) -> Pairs:
    gone, come = _unpaired(old, new, pairs)
    if not (gone and come):
        return {}
    lasting = {entry.file for entry in old} & {entry.file for entry in new}
    neighbours = _neighbours(old, {each: each for each in pairs.values()}, lasting)
    neighbours |= _neighbours(new, pairs, lasting)
    labels = Counter(entry.label for entry in (*gone, *come))
    candidates = []
    for before in gone:
        for after in come:
            if before.label and before.label == after.label and labels[before.label] == 2:
                needed = UNDER_THE_SAME_LABEL
            elif neighbours[before] & neighbours[after] or (before.label and before.label == after.label):
                needed = BESIDE_THE_SAME_STEP
            else:
                needed = ANYWHERE
            if (margin := _resemblance(before, after, needed) - needed) >= 0:
                candidates.append((margin, before, after))
    found: Pairs = {}
    taken = set()
    for _, before, after in sorted(candidates, key=lambda candidate: -candidate[0]):
        # A display that cannot be read may be all that is left of several links, so each may lay claim to it.
        vacant = after not in found or (
            after.verdict is Verdict.UNREAD and _is_stronger(before, found[after])
        )
        if vacant and before not in taken:
            found[after] = before
            taken.add(before)
    return found


def _is_stronger(one: Entry, other: Entry) -> bool:
    return one.verdict in _WEAKNESS and other.verdict not in (*_WEAKNESS, Verdict.UNREAD)


def _neighbours(entries: Sequence[Entry], anchors: Pairs, lasting: set[str]) -> dict[Entry, set[object]]:
    """For each step, the nearest locked steps on either side that are accounted for, or the file's ends."""
    neighbours: dict[Entry, set[object]] = defaultdict(set)
    for side, walk in (("above", entries), ("below", entries[::-1])):
        for file, group in groupby(walk, attrgetter("file")):
            nearest: object = file if file in lasting else None
            for entry in group:
                neighbours[entry].add((side, nearest))
                nearest = anchors.get(entry, nearest)
    return neighbours


def _resemblance(before: Entry, after: Entry, needed: float) -> float:
    score = max(likeness(before.claim, after.claim, needed), likeness(before.written, after.written, needed))
    if needed == ANYWHERE:
        return score
    if after.verdict is Verdict.UNREAD:
        score = max(score, containment(before.written, after.written))
    kept = zip(sides(before.claim), sides(after.claim), strict=True)
    return max(score, 0.5 + score / 2) if any(a == b and not a.isdigit() for a, b in kept) else score


def _with_copies_sorted_out(old: Sequence[Entry], new: Sequence[Entry], pairs: Pairs) -> Pairs:
    """Unedited copies of one formula may have changed places, as when a proof and its repeat are swapped."""
    sorted_out = {after: before for after, before in pairs.items() if after.claim != before.claim}
    for evidence in (("context", "verdict"), ("verdict", "provided")):
        gone, come = _unpaired(old, new, sorted_out)
        key = attrgetter("claim", *evidence)
        free = set(gone)
        sorted_out |= {
            each: pairs[each] for each in come if pairs.get(each) in free and key(each) == key(pairs[each])
        }
        sorted_out |= _agreeing(*_unpaired(old, new, sorted_out), key)
    taken = set(sorted_out.values())
    sorted_out |= {
        after: before for after, before in pairs.items() if after not in sorted_out and before not in taken
    }
    return sorted_out | _agreeing(*_unpaired(old, new, sorted_out), attrgetter("claim"))
