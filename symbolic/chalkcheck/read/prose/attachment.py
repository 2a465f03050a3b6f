"""What hangs on what: each condition and each gloss of a sentence goes to the clause that it belongs to."""

from collections.abc import Iterator

from chalkcheck.read.prose import phrases
from chalkcheck.read.prose.clauses import Act, Clause, Description, Unknown, Weight
from chalkcheck.read.prose.exceptions import find_exceptions, limits
from chalkcheck.read.prose.formulas import Formula
from chalkcheck.read.prose.parts import Part
from chalkcheck.read.prose.words import Words

OTHERWISE = Unknown("otherwise", frozenset(), Weight.NOTHING)


def clauses(parts: list[Part], words: Words) -> tuple[Clause, ...]:
    """The main clauses. Conditions that lead to no clause are clauses themselves."""
    _find_terms(parts, words)
    find_exceptions(parts, words)
    main: list[Part] = []
    leading: list[Part] = []
    used: set[Part] = set()
    last_main = max((each.start for each in parts if not each.is_dependent), default=-1)
    for part in parts:
        if part.content is OTHERWISE:
            main += [each for each in leading if each not in used]
            leading, ends = [], not words.formulas(part.end)
            for each in main[-1:] if ends else (each for each in parts if each.start > part.start):
                each.limited = True
        elif main and _is_another_hypothesis(part, main[-1], words):
            part.act, part.run = main[-1].act, main[-1].run
            main.append(part)
        elif part.is_dependent and (host := _host(part, main, leading, part.start < last_main, words)):
            (host.conditions if part.act.is_condition else host.glosses).append(part)
            host.limited |= limits(part, host, words)
            for each in _joined_to(host, part, main, words):
                each.conditions.append(part)
                each.limited |= limits(part, each, words)
        elif part.act.is_condition:
            next_case = bool(main) and main[-1].act is Act.CLAIM and main[-1].states and part.act is Act.CASE
            leading = [
                *(each for each in leading if not (next_case and each in used and each.act is Act.CASE)),
                part,
            ]
        else:
            part.conditions = list(leading)
            part.limited |= any(limits(each, part, words) for each in leading)
            used.update(leading)
            main.append(part)
    made: dict[Part, Clause] = {}
    return tuple(
        _clause(each, words, made) for each in (*main, *(each for each in leading if each not in used))
    )


def _joined_to(host: Part, quantifier: Part, main: list[Part], words: Words) -> Iterator[Part]:
    """In "xₜ ≥ 0 and yₜ ≥ 0 for all t", the quantifier takes in both."""
    before = main[: main.index(host)] if host in main and quantifier.act is Act.EVERY else []
    for part in reversed(before):
        is_joined = part.run is host.run and {*words.spelled[part.end : host.start]} in (
            {"and"},
            {","},
            {",", "and"},
        )
        is_open = all(quantifier.heads.isdisjoint(each.heads) for each in (part, *part.conditions))
        if not (is_joined and is_open and part.act is host.act and part.states):
            return
        yield from [part] * bool(quantifier.heads & part.letters)
        host = part


def _is_another_hypothesis(part: Part, last: Part, words: Words) -> bool:
    """As η > 0 is in "let |gₜ| ≤ G for all t and η > 0", since nothing before it has an η."""
    is_assumed = last.act in (Act.LET, Act.ASSUME) and last.states and part.act is Act.EVERY and part.states
    if not is_assumed or not any(each.run is part.run for each in last.conditions):
        return False
    is_new = all(part.heads.isdisjoint(each.letters) for each in (last, *last.conditions))
    return (
        is_new
        and words.spelled[part.start - 1] == "and"
        and not words.have(phrases.PAUSE, last.end, part.start - 2)
    )


def _find_terms(parts: list[Part], words: Words) -> None:
    """In "f is convex if …" and "we call f convex if …", the condition only explains a word."""
    opening = next((at for at in range(1, len(words)) if words.at(phrases.EXPLAINS_A_WORD, at)), 0)
    said = [each for each in parts if each.start < opening and each.act is Act.CLAIM]
    said = [each for each in said if isinstance(each.content, Description) and not each.content.attributive]
    if not opening or not (
        words.have(phrases.NAMES_A_WORD, 0, opening) or (said and said[-1].end >= opening - 1)
    ):
        return
    later = [each for each in parts if each.start > opening]
    end = next((each.start for each in later if each.act in (Act.LET, Act.DEFINE)), len(words))
    explaining = (Act.CASE, Act.CLAIM, Act.SEEK, Act.WITNESS)
    for part in (*said, *(each for each in later if each.start < end and each.act in explaining)):
        part.act = part.act if part.run.weak else Act.TERM
        part.limited |= bool(words.have(phrases.UNSETTLES_A_WORD, opening, end))


def _host(part: Part, main: list[Part], leading: list[Part], more: bool, words: Words) -> Part | None:
    """The clause that a dependent one hangs on, unless it leads to a later one."""
    last = main[-1] if main else None
    quantifies = part.act is Act.EVERY or (part.act is Act.CASE and part.run.weak)
    if leading and (last is None or leading[-1].start > last.start):
        case = leading[-1]
        within = case.act is Act.CASE and not case.run.weak and not words.at(phrases.PAUSE, case.end)
        return (
            case if part.act is Act.WHERE or (quantifies and within and part.heads & case.letters) else None
        )
    if last is None or (part.act is Act.CASE and part.run.main and part.run.main.opened > last.start):
        return None
    hanging = [*last.conditions, *last.glosses]
    if more and not any(each.run is part.run for each in hanging):
        after_comma = last.act.is_hypothesis and words.at(phrases.PAUSE, last.end)
        ranges = quantifies and part.heads & last.letters and not words.at(phrases.PAUSE, last.end)
        is_loose = after_comma or (last.is_dependent and not ranges) or not last.states
        if part.run.anew or (part.act.is_condition and is_loose):
            return None
    if quantifies and last.glosses and part.heads & last.glosses[-1].letters - last.letters:
        return last.glosses[-1]
    return next((each for each in reversed(main) if each.states), last) if part.act.is_condition else last


def _clause(part: Part, words: Words, made: dict[Part, Clause]) -> Clause:
    if part not in made:
        after = max((at + 1 for at in range(part.start) if words.spelled[at] == "$"), default=0)
        opening = " ".join(words.spelled[: words.at(phrases.OPERATION, 0)])
        inline = isinstance(part.content, Formula) and not part.content.displayed
        beside = words.at(phrases.BEFORE_A_PART, part.start - 1) or words.at(phrases.AFTER_A_PART, part.end)
        made[part] = Clause(
            part.act,
            part.content,
            tuple(_clause(each, words, made) for each in part.conditions),
            tuple(_clause(each, words, made) for each in part.glosses),
            words.have(phrases.OPERATION, after, part.start) or opening,
            adjoins=not any(word[-1].isalnum() for word in words.spelled[after : part.start]),
            in_part=inline and bool(beside),
            limited=part.limited,
            unsure=part.unsure,
        )
    return made[part]
