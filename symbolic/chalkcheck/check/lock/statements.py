"""A theorem, a definition or an assumption may be reworded, but it may not lose a hypothesis."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from chalkcheck.check.lock.changes import Changes
from chalkcheck.check.lock.editions import Difference
from chalkcheck.check.lock.entries import Entry, Formula, Lock, Statement
from chalkcheck.check.lock.marking import Change, Marked
from chalkcheck.check.lock.pieces import Piece, Symbols, is_relational
from chalkcheck.check.lock.regressions import Regression, record_of
from chalkcheck.check.lock.renaming import renamed
from chalkcheck.check.lock.tokens import symbols_of

_DENIALS = frozenset({"not", "no", "non", "never", "possibly", "unless"})
_STEM = 4  # letters


def lost_hypotheses(
    locked: Lock, present: Lock, changes: Changes, difference: Callable[[Formula], Difference]
) -> Iterator[Regression]:
    olds, news = _members(locked.entries), _members(present.entries)
    home = {formula: statement for statement, formulas in news.items() for formula in formulas}
    order = {entry: position for position, entry in enumerate(present.entries)}
    fate = {old: new for new, old in changes.matching.pairs.items()}
    gone = set(changes.gone)
    for old, formulas in olds.items():
        pieces = [piece for formula in formulas for piece in changes.matching.pieces[formula]]
        new = _successor(pieces, fate, home)
        if new is None or changes.is_untouched(formulas[0]):
            continue
        first = news[new][0]
        place = (new.document, new.file, first.line_at())
        reason = f"The {first.within} has lost a hypothesis since it was locked."
        for piece in (each for each in pieces if each.formula.supposed and is_relational(each.text)):
            now = fate[piece].formula if piece in fate else None
            still_holds = now and (
                home.get(now) is new or (now.within != "theorem" and order[now] < order[new])
            )
            if not still_holds and (now or piece in gone) and not _is_among(piece, news[new]):
                change = _removal(piece.text)
                yield Regression(reason, *place, None, record_of(piece), change, (piece,), (), (old, new))
        if not old.hypotheses:
            continue
        subjects = {
            symbols_of(each.formula.text): symbols_of(fate[each].formula.text)
            for each in pieces
            if each in fate
        }
        if lost := _lost_in_words(old, new, subjects, trusted=difference(formulas[0]).same_checker):
            yield Regression(reason, *place, change=_removal("; ".join(lost)), statements=(old, new))


def _members(entries: Sequence[Entry]) -> dict[Statement, list[Formula]]:
    members = defaultdict(list)
    latest = None
    for entry in entries:
        if isinstance(entry, Statement):
            latest = entry
        elif isinstance(entry, Formula) and entry.within and latest:
            members[latest].append(entry)
    return members


def _successor(
    pieces: Sequence[Piece], fate: dict[Piece, Piece], home: dict[Formula, Statement]
) -> Statement | None:
    """The statement that has most of its text, with the conclusions counted first."""
    kept = [each for each in pieces if each in fate and fate[each].formula in home]
    telling = [each for each in kept if not each.formula.supposed] or kept * (2 * len(kept) >= len(pieces))
    votes = Counter[Statement]()
    for piece in telling:
        votes[home[fate[piece].formula]] += len(piece.text)
    return max(votes, key=votes.__getitem__, default=None)


def _is_among(piece: Piece, formulas: Sequence[Formula]) -> bool:
    return any(symbols_of(piece.text) == symbols_of(formula.text) for formula in formulas)


def _removal(text: str) -> Change:
    return Change(Marked(text, ((0, len(text)),)), Marked(""))


def _lost_in_words(
    old: Statement, new: Statement, subjects: Mapping[Symbols, Symbols], *, trusted: bool
) -> list[str]:
    """Another release may word a hypothesis otherwise, so then a word of it must have gone from the text."""
    kept = {_form(each, {}) for each in new.hypotheses}
    lost = [each for each in old.hypotheses if kept.isdisjoint({_form(each, {}), _form(each, subjects)})]
    if trusted:
        return lost
    before, now = _stems(old.words), _stems(new.words)
    denied = any(word[:_STEM] in now - before for word in _DENIALS)
    gone = (before - now).keys() - _stems("is are has the a an be").keys()
    return [each for each in lost if denied or gone & _stems(re.sub(r"\$.*?\$", "", each)).keys()]


def _form(hypothesis: str, subjects: Mapping[Symbols, Symbols]) -> tuple[object, ...]:
    """Its words, and what its formulas have become. One that is only a part of a formula may be renamed."""
    names = {
        a: b for old, new in subjects.items() if len(old) == len(new) for a, b in zip(old, new, strict=True)
    }
    parts = hypothesis.split("$")
    return *parts[::2], *(subjects.get(each, renamed(each, names)) for each in map(symbols_of, parts[1::2]))


def _stems(words: str) -> Counter[str]:
    spelled_out = re.sub(r"(?i)\bi\.?i\.?d\b", "independent identically distributed", words)
    return Counter(word[:_STEM] for word in re.findall("[a-z]+", spelled_out.lower()))
