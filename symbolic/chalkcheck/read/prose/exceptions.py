"""The words that keep a formula from holding always. Such a hypothesis is not put in force.

One that is `limited` is of no use. One that is `unsure` may be used, and is then listed as a proviso.
"""

import re

from chalkcheck.read.prose import phrases
from chalkcheck.read.prose.clauses import Act, Description
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.parts import Part
from chalkcheck.read.prose.words import Words

_FEW_WORDS = 7
_SUPPOSING = (Act.LET, Act.ASSUME, Act.DEFINE, Act.CHOOSE, Act.WHERE)


def find_exceptions(parts: list[Part], words: Words) -> None:
    """A hypothesis that holds "with probability p", or "for some n", cannot be put in force."""
    said = [each for each in parts if each.states or isinstance(each.content, Description)]
    for part in (each for each in said if each.states):
        part.limited |= bool(words.at(phrases.WEAKER, part.end))
        if _is_assumed(part) and not part.is_dependent:
            part.limited |= _is_in_words(words.at(phrases.ONLY_WHEN, part.end), words)
            part.limited |= _has_a_rival(part, words) or bool(words.at(phrases.OR, part.start - 1))
    for part in (each for each in said if each.act in _SUPPOSING):
        part.unsure = _is_unsure(part, words)
        part.limited |= _is_a_first_value(part, words)
    for at in range(len(words)) if said else ():
        if words.at(phrases.SOME_INDICES, at):
            stated = [each for each in said if each.states]
            for part in [x for x in stated if x.end == at] or [x for x in stated if x.start > at][:1]:
                part.limited |= part.act.is_hypothesis and not part.act.is_condition and _is_indexed(part)
        end = words.at(phrases.NOT_EVERY, at)
        if not (end or words.at(phrases.EXCEPTION, at)):
            continue
        beside = [each for each in said if each.start <= at <= each.end + 1][-1:]
        if not end and words.spelled[at - 1 : at + 1] == [",", "with"]:  # "for δ ∈ (0, 1), with probability"
            beside = [each for each in beside if not each.act.is_condition]
        for part in beside or [each for each in said if each.start > at][:1]:
            formula = part.content if isinstance(part.content, Formula) else None
            if end:
                part.limited |= bool(formula and any(map(formula.has_index, words.formulas(end)[0].heads)))
            else:
                part.limited |= _is_assumed(part) or bool(formula and formula.gives_a_number)


def _is_unsure(part: Part, words: Words) -> bool:
    content, after = part.content, words.at(phrases.UNSURE_AFTER, part.end)
    start = max(part.start - _FEW_WORDS, 0)
    before = part.act in (Act.LET, Act.ASSUME) and words.have(phrases.UNSURE_BEFORE, start, part.start)
    if isinstance(content, Description):
        is_unsure = before or after or _is_in_words(words.at(phrases.ONLY_WHEN, part.end), words)
        return not content.attributive and bool(is_unsure)
    assert isinstance(content, Formula)
    if words.at(phrases.GOES_ON_IN_WORDS, part.end) or words.at(phrases.LOOSELY, part.start - 1):
        return True
    if part.act is Act.ASSUME and "_" in content.text and words.have(phrases.OF_SOME_TERMS, start, part.end):
        return True
    if content.gives_a_number and not part.run.participle and words.at(phrases.ONE_CASE, part.end):
        return part.act is Act.WHERE or words.spelled[part.end] != "gives"
    next_words = words.spelled[part.end : after]
    if content.form is Form.NAMING and (part.act in (Act.DEFINE, Act.CHOOSE) or next_words == ["on", "$"]):
        return False
    if next_words == ["as", "$"] and r"\to" not in words.formulas(part.end)[0].text:
        return bool(before)
    return bool(before or (after and not part.run.participle))


def _is_a_first_value(part: Part, words: Words) -> bool:
    """After "initialise w = 0" the w changes, unless an index such as that of w₁ tells its values apart."""
    formula = part.content
    if not isinstance(formula, Formula) or not formula.gives_a_number or re.search(r"[01]", formula.subject):
        return False
    start = max(part.start - _FEW_WORDS, 0)
    return bool(words.have(phrases.STARTING, start, part.start) or words.at(phrases.AT_THE_START, part.end))


def _is_assumed(part: Part) -> bool:
    return part.act.is_hypothesis or part.act is Act.TERM


def limits(condition: Part, host: Part, words: Words) -> bool:
    """Do the words around a condition keep a hypothesis from holding wherever the condition does?"""
    if not (_is_assumed(host) and host.states):
        return False
    if not condition.states and _has_a_rival(condition, words):
        return True
    return (
        condition.act is Act.EVERY and bool(condition.heads & host.letters) and _is_narrowed(condition, words)
    )


def _is_narrowed(quantifier: Part, words: Words) -> bool:
    """Words leave out some values, as in "for all rational x" and "for all x near 0"."""
    if not isinstance(quantifier.content, Formula):
        return False
    first = (words.look_up(phrases.OPENERS, quantifier.run.opened) or (None, quantifier.start))[1]
    if first < quantifier.start and not words.are(phrases.PLAIN_RANGE, first, quantifier.start):
        return True
    said = words.at(phrases.WHICH_VALUES, quantifier.end) or words.at(phrases.ONLY_WHEN, quantifier.end)
    return bool(words.at(phrases.NARROWS_A_RANGE, quantifier.end)) or _is_in_words(said, words)


def _is_in_words(start: int, words: Words) -> bool:
    """Does a condition begin there that no formula states?"""
    end = next((at for at in range(start, len(words)) if words.at(phrases.PAUSE, at)), len(words))
    return bool(start) and not any(each.states for each in words.formulas(start, end))


def _has_a_rival(part: Part, words: Words) -> bool:
    """Does "or" lead from it to another statement, as in "A for all x, or B"?"""
    following = words.at(phrases.OR, part.end)
    return bool(following) and words.formulas(following)[0].states


def _is_indexed(part: Part) -> bool:
    return isinstance(part.content, Formula) and any(mark in part.content.text for mark in "_(")
