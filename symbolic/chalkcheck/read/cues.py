"""The words of a sentence that say how each of its formulas is meant."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

FORMULA = re.compile(r"⟦(\d+)⟧")


class Mood(Enum):
    ASSERTED = auto()  # "then", "we have", or no cue at all
    ASSUMED = auto()  # "suppose", "let": it holds from here on
    DEFINED = auto()  # "define", "denote"
    CONDITION = auto()  # "if", "for all": it holds in this sentence
    TERMED = auto()  # "we call f convex if": it explains a word, and says nothing of the symbols
    SOUGHT = auto()  # "we want to show", "solve", "there is a c such that": the author does not vouch for it


@dataclass(frozen=True)
class Cue:
    mood: Mood = Mood.ASSERTED
    firm: bool = (
        True  # else, as after "with", it reaches only to ranges and namings; a goal is one to be proved
    )
    names: bool = False  # "f(x) = ..." defines f, rather than saying something of one x
    introduces: bool = False  # the symbol is taken afresh, and what was said of its letter is void
    universal: bool = False
    dependent: bool = False  # it opens a clause that may hang on the statement before it, as "where" does
    start: int = 0  # where its words stand in the sentence
    end: int = 0

    @property
    def hypothetical(self) -> bool:
        return self.mood in (Mood.ASSUMED, Mood.DEFINED, Mood.CONDITION)


GOAL = re.compile(
    r"(?:want|wish|need|have|like|remains|suffices|enough|goal is|aim is|is) to (?:show|prove|check|verify)"
    r"|we (?:will |shall |now |first |next )*(?:claim|show|prove)|to (?:show|prove|see) that|^(?:show|prove)",
    re.IGNORECASE,
)
TERMS = re.compile(r"(?i)\b(say|said|call|called|termed)\b.*\b(if|iff|when|whenever|provided)\b")
REMARKS = re.compile(
    r"\W*(Note|Notice|Observe|Then|Thus|Hence|Therefore|So|In particular|It follows|Clearly)\b"
)

_CUES = {
    r"(?:not|\w+n't|without|never|no longer) (?:\w+ )?(?:assum|suppos|requir)\w+"
    r"|rather than|instead of": Cue(Mood.TERMED),
    r"(?<!on the )(?:event|probability|chance|null hypothesis) (?:that|where|in which)"
    r"|(?<!on the )event(?= ⟦)|probability of(?= ⟦)": Cue(Mood.TERMED),
    GOAL.pattern: Cue(Mood.SOUGHT, firm=False),
    r"if and only if|iff|only if|(?:exactly|precisely|only) when|unless|whether|solve|solutions? (?:of|to)"
    r"|we (?:want|need)(?! to (?:show|prove))|(?<!we )find|roots? of"
    r"|there (?:\w+ )?(?:exists?|is|are)"
    r"|(?:suffices|is enough|is sufficient) (?:that|if|to (?:have|ensure))"
    r"|for (?:some|an? suitable)|subject to": Cue(Mood.SOUGHT),
    r"since|because|as(?! long)(?= ⟦)|us(?:e|es|ed|ing)": Cue(dependent=True),
    r"by (?:the )?(?:definition|assumption|hypothesis)|(?:the|this) definition|given (?:by|as|in)"
    r"|let(?: u|')s"
    r"|then|thus|hence|therefore|so|we|one (?:has|gets|obtains|finds)|it (?:follows|holds)|gives?|yields?"
    r"|impl(?:y|ies)|shows?|becomes?|leads to|note|notice|observe|recall"
    r"|by(?! ⟦)|follows|holds|i\.e\.|that is|equivalently|in particular|which|equals"
    r"|for (?:example|instance)|otherwise|else|consequently|get|obtain|(?:re)?written|rewrite": Cue(),
    r"(?:defin(?:e|es|ing)|denot(?:e|es|ing))(?: by)?"
    r"|(?:defined|denoted)(?: \w+ly)? (?:as|by|to be|via|through)"
    r"|defined(?= in terms| for|:| ⟦)|abbreviate|by convention|convention"
    r"|update(?: rule| step|s)?|recursively|repeat": Cue(Mood.DEFINED, names=True, introduces=True),
    r"let(?:ting)?|fix": Cue(Mood.ASSUMED, names=True, introduces=True),
    r"assum(?:e|es|ing)|suppos(?:e|ing)|requir(?:e|ing)": Cue(Mood.ASSUMED),
    r"(?<!the )(?<!a )set(?:ting)?|put(?:ting)?|tak(?:e|ing)|choos(?:e|ing)|pick(?:ing)?|consider(?:ing)?"
    r"|substitut(?:e|ing|ion)|plug(?:ging)?(?: in)?|inserting|introduc(?:e|ing)|writ(?:e|ing)": Cue(
        Mood.ASSUMED, firm=False, names=True, introduces=True
    ),
    r"where|here": Cue(Mood.ASSUMED, firm=False, names=True, dependent=True),
    r"with(?! probability| respect| equality)|given": Cue(
        Mood.ASSUMED, firm=False, names=True, dependent=True
    ),
    r"for (?:all|any|every|each|arbitrary)": Cue(
        Mood.CONDITION, introduces=True, universal=True, dependent=True
    ),
    r"if|when(?:ever)?|provided|as long as|on the event": Cue(Mood.CONDITION, dependent=True),
    r"for|at|case": Cue(Mood.CONDITION, firm=False, dependent=True),
}
_RESTRICTS = r"such that|s\.t\.?|satisf(?:y|ies|ying)|for which"
_ENDS_CLAUSE = r"[,;:](?= (?!and\b|or\b|⟦)\w)"
_WORDS = re.compile(
    "|".join([rf"\b({words})(?![\w-])" for words in (_RESTRICTS, *_CUES)] + [_ENDS_CLAUSE]), re.IGNORECASE
)

# Around these, a formula may be false on purpose or true in another arithmetic.
_DISOWNS = re.compile(
    r"(?i)contradict|absurd|impossible"
    r"|\b(false(?! (pos|neg|disc|alarm))|wrong|incorrect|erroneous|fallac|tempt)"
    r"|\b(naive(?! bayes)|fail(?!ure|s? with)|mistake (is|to|of)"
    r"|(common|the|this) mistake(?! bound)|mistaken)"
    r"|\b(intersect(s|ion point)?|meets?|equating|equilibrium|balancing)\b"
    r"|\b(not|n't) (always |necessarily |generally |in general )?(true|hold|the case|valid|correct|have)"
    r"|\bwould\b|\bmod(ulo)?\b|\bbinary\b|characteristic \d|finite field|imaginary|complex number|\?\s*$"
    r"|⟧\W*(so|hence|thus|therefore|which)\b[^⟧]{0,40}\b(not|no|cannot|never)\b"
    r"|indeterminate|heuristic|roughly|approximately"
    r"|(?<!sum )(?<!add )(?<!ing )\bup to\b(?! [⟦\d])|first[- ]order in|neglect|ignoring"
)
_LOOKS_BACK = re.compile(
    r"(?i)^\W*(but |however,? |of course,? )?(this|that|which|it|a|contradiction|absurd)\b.{0,40}"
    r"(contradict|absurd|impossible|false|wrong|incorrect|not true)|^\W*(a )?contradiction"
)
# After these, 1 + 1 = 0 may be true and xy = yx false.
ARITHMETIC = re.compile(
    r"(?i:complex[- ](number|valued|plane|conjugate|variable|analysis|exponential)s?|imaginary (unit|part)"
    r"|boolean (algebra|ring)|modular arithmetic|(finite|galois) fields?|quaternions?|cycle notation"
    r"|(be|is) an? (\w+ )?(group|ring|monoid|semiring)\b(?! of)|(cardinal|ordinal) arithmetic"
    r"|floating[- ]point (arithmetic|number)s?)"
    r"|(?P<passing>\\mathbb\s*\{?(C|F)\b(?!\}?\s*(\\\w+\{)?ov)\}?|\\mathbb\s*\{?Z\}?\s*(_\s*\{?[2-9mnpq]|/)"
    r")|(?P<here>modulo|\\p?mod\b|[({]\s*mod\b)"
)
ARITHMETIC_TITLE = re.compile(
    rf"{ARITHMETIC.pattern}|(?i:\b(groups|rings|group theory|congruences?|cardinals|ordinals)\b)"
)
SUPPOSES_A_FORMULA = re.compile(
    r"(?i:suppose|assume)( that)? \(?REF\)?((,| and|, and) \(?REF\)?)*( holds?)?\s*\."
)
_LOOKS_AHEAD = re.compile(
    r"(?i)\b(true or false|prove or disprove|which of the"
    r"|(find|spot|identify|where is) the (error|mistake|flaw)"
    r"|what is wrong|(?:following|below)\b.{0,40}\b(wrong|incorrect|false|flawed|bogus)"
    r"|(wrong|incorrect|false|flawed|bogus|fallacious) (proof|argument|derivation|calculation))"
)
DROPS = re.compile(r"(?i)\b(drop|remov|relax|lift|no longer)\w* .{0,25}(assum|hypothes|restrict|condition)")
_LOGARITHMS = re.compile(r"(?i:\b(logarithms|logs)\b)|\\log\s*(\(\\cdot\)|x)?\s*\$")
_BASE = re.compile(r"(?i)\bbase[- ](?:is )?\$?(2|10|e|two|ten)\b|\b(natural|binary)\b")
RESTATES = re.compile(
    r"(?i)rearrang|equivalently|equivalent to|rewrit|solving|dividing|multiplying|subtracting|adding|simplif"
    r"|squaring|taking (the )?(log|square root|exponential)|both sides|in other words|that is\b|i\.e\.|isolat"
)
APPEALS = re.compile(
    r"(?i)\b(assum|hypothes|convex|concav|lipschitz|smooth|monoton|optimal|minimi|maximi|induction|choice|choos"
    r"|construction|small|large|enough|sufficiently|eventually|equality|attain|tight|case)"
)
NEW_CASE = re.compile(
    r"(?i)^\W*(case\b|conversely|for the converse|otherwise|on the other hand|in the (\w+ )?case)"
    r"|\b(now|next|instead|finally),? (we |let us )?(assume|suppose)|(assume|suppose) (now|instead|next)"
)


def cues(text: str, opening: Cue) -> list[Cue]:
    """The cues of a sentence, in order, after the one that is in force at its start."""
    found = [opening]
    main = opening  # the cue of the clause that "with" and "for" hang on
    for match in _WORDS.finditer(text):
        latest = found[-1]
        if match.lastindex is None:
            lasting = main.firm and main.mood is Mood.ASSUMED and text[main.end - 3 : main.end] != "ing"
            cue = main = main if lasting or main.mood is Mood.SOUGHT else Cue()
        elif match.lastindex == 1:
            cue = _restriction(match[0].lower(), main, latest)
        else:
            cue = list(_CUES.values())[match.lastindex - 2]
            if match[0].lower() == "with" and main.hypothetical:
                cue = replace(main, names=False, introduces=False)
            elif match[0].lower() == "as" and main.mood is Mood.DEFINED:
                cue = main
            elif not (cue.dependent and cue.hypothetical) or (
                match[0].lower() == "if" and not main.hypothetical
            ):
                main = replace(cue, end=match.end())
        found.append(replace(cue, start=match.start(), end=match.end()))
    return found


def _restriction(words: str, main: Cue, latest: Cue) -> Cue:
    """ "Such that" goes on with a hypothesis. Elsewhere it singles out a value that we do not know."""
    governing = main if words == "satisfies" or not latest.hypothetical else latest
    if governing.hypothetical:
        return Cue(
            Mood.CONDITION if governing.mood is Mood.CONDITION else Mood.ASSUMED,
            dependent=governing.dependent,
        )
    return Cue() if words == "satisfies" and main.mood is Mood.ASSERTED else Cue(Mood.SOUGHT)


def cue_at(found: list[Cue], position: int) -> Cue:
    return next(cue for cue in reversed(found) if cue.end <= position)


def governs_display(between: str, cue: Cue) -> bool:
    """Is the display after these words what the cue assumes or defines, and not what follows from that?

    It is in "suppose that ⟦0⟧" and "define the regret as ⟦0⟧", and it is not in "for ⟦0⟧, ⟦1⟧".
    """
    if re.fullmatch(r"(?i)[\s:]*(that|also|further|now|\s)*[\s:]*|.*⟧,? and\s*(that\s*)?", between):
        return True
    return cue.mood is Mood.DEFINED and len(between) < 120 and not re.search(r"⟧\s*,\s*$", between)


def base_of_log(sentence: str) -> str:
    """ "2", "10" or "e", if the sentence says what \\log means. Its formulas are between $ signs."""
    names = {"two": "2", "binary": "2", "ten": "10", "natural": "e"}
    words = ((match[1] or match[2]).lower() for match in _BASE.finditer(sentence))
    bases = {names.get(word, word) for word in words}
    passing = re.search(r"(?i)\\ln|\b(take|taking|if|when|could|chang\w+|numbers)\b", sentence)
    return bases.pop() if len(bases) == 1 and _LOGARITHMS.search(sentence) and not passing else ""


def is_fragment(text: str, position: int) -> bool:
    """Does the arithmetic begin or end in the prose, as in "half of ⟦10 = 5⟧" and "⟦10⁶ = 1⟧ million"?"""
    before, after = text[max(position - 20, 0) : position], text[position:].partition("⟧")[2]
    return bool(
        re.search(r"(?i)([\d+×/]|\b(of|times|plus|minus|twice|over))\s*$", before)
        or re.match(
            r"\s*([\d+×/%]|(thousand|[mb]illion|per ?cent|times|[kKMGT]i?B|k?m|hours?|minutes?)\b)", after
        )
    )


def announces_errors(text: str) -> str:
    """The words that say that what follows may be false."""
    return match[0] if (match := _LOOKS_AHEAD.search(text)) else ""


def disowned(text: str, following: str) -> str:
    """The word, in the sentence or the next, that says that its formulas are not meant as true."""
    if match := _DISOWNS.search(text):
        return match[0].strip()
    match = _LOOKS_BACK.search(following)
    return (match[3] or "contradiction") if match else ""
