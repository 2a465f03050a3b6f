"""Noun phrases: what "a centred random variable X" and "X and Y are independent" say of their symbols."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.notion import Kind
from chalkcheck.notions.registry import WORDED
from chalkcheck.read.formula.evidence.declarations import MONOTONE, OF_FUNCTIONS
from chalkcheck.read.formula.syntax.properties import WORDINGS
from chalkcheck.read.prose.clauses import Description, Mention, Property, Scale, Unknown, Weight
from chalkcheck.read.prose.formulas import Form, Formula
from chalkcheck.read.prose.paraphrases import paraphrases
from chalkcheck.read.prose.phrases import IN_A_WEAKER_SENSE
from chalkcheck.read.prose.tables import Table, phrase
from chalkcheck.read.prose.words import Words

_DETERMINERS = r"an?|the|any|all|every|each|some|two|three|this|these|another|its|their|our"

PROPERTIES = Table({words: name for name, words in WORDINGS.items() if name not in ("true", "false")})

# Words that imply some of those properties, and may say more.
IMPLYING = Table(
    {
        r"(mean|expectation|expected value) (one|1)": ("mean $1$",),
        r"variance (one|1)|unit[- ]variance": ("variance $1$",),
        r"negative binomial|(sub-?)?gaussian(?! (kernel|elimination))|poisson": ("random",),
        r"(bernoulli|indicator)(?= (random )?variables?)": ("random", r"in $\{0, 1\}$"),
        r"bernoulli": ("random",),
        r"strictly convex(?! (sub)?set)": ("convex",),
        r"strictly concave": ("concave",),
    }
)

# What the other words might explain. One that is not here might explain anything.
_EQUATING = (
    r"(normal|gaussian|bernoulli|binomial|poisson|rademacher|uniform|standard|exponential)\w*",
    r"(independen|identical|uncorrelated|disjoint|exclusive|ortho|perpendicular|symmetr)\w*",
    r"unit|idempotent|hat|projection|eigen\w+|roots?|solutions?|martingale|unbiased|conjugate",
    r"complement\w*|even|odd|inverse|stationary|fixed point|linear|affine|measurable|same",
    r"densit(y|ies)|mass function|p[dm]f|cdf|distribut\w+|(?<!or )equal|mean|variance|average",
    r"sum|derivative|ratio|indicator|diagonal|periodic|homogeneous|partition|binary|expect\w+",
)
_BOUNDING = (
    r"\S*(convex|concave|smooth|lipschitz|differentiable|creasing|monoton\w*|definite)",
    r"continuously|twice|strongly|strictly|sufficiently|enough|(bound|small|large|optim)\w*",
    r"(minimi|maximi|iterate|step|updated|initial)\w*|upper|lower|size|rate|objective|loss\w*",
    r"adapted|predictable",
    r"\S*sub-?(gaussian|exponential)|\w+martingale|integrable|greater|less|(sub)?sets?",
)
_EMPTY = (
    rf"{_DETERMINERS}|arbitrary|both|and|also|general|generic|discrete|continuous|finite|index",
    r"(variable|point|value|parameter|element|input|output|column|row|feature|label|sample)s?",
    r"\S*(dimensional|valued|variate)|new|other|corresponding|underlying|(un)?known|[-,()]|\$",
    r"(sequence|collection|family)s?( of)?|numbers?|round|time|arm|such|just|again|now|still",
    r"proper|closed|compact|nonempty|fixed|given|true|common|real",
)
WEIGHTS = Table(
    dict.fromkeys(_EQUATING, Weight.EQUATION)
    | dict.fromkeys(_BOUNDING, Weight.INEQUALITY)
    | dict.fromkeys(_EMPTY, Weight.NOTHING)
)

NOUN = phrase(
    r"(variable|r\.v|vector|function|number|real|integer|constant|scalar|event|sequence|parameter)s?",
    r"(filtration|algebra|weight|prime|root|rate|size|stepsize|sample|point)s?|matri(x|ces)|probabilit(y|ies)",
    r"(?<=stationary )distributions?|(?<=rademacher )signs?|indicators?",
    r"(?<=binary )(treatment|outcome|response|covariate|regressor|instrument)s?",
    r"(?<=independent )(draws|observations|copies|trials)|(?<=i\.i\.d )(draws|observations|copies|data)",
)
DETERMINER = phrase(_DETERMINERS)
FILLER = phrase(r"is|are|be|has|have|having|(each )?with|finite(?= (mean|variance) \$)")
HAVING = phrase(r"with|has|have|having")
PREPOSITION = phrase(
    r"of|on|in|over|for|from|that|at|to|by|under|following|whose|between|than|given|about|around",
    r"conditional\w* on|conditioned|except|onto|into|against|via",
)
DISCLAIMER = phrase(
    r"(\( |, )?(but )?(not necessarily|possibly|perhaps|not assumed to be) \S+( distributed)?"
)
NEGATION = phrase(r"not|no|never|either|neither|respectively|(?<!than )or")
HEDGE = phrase(r"\w+ly|pairwise|piecewise|almost|quasi|more|less|very")  # of the property after it
# After a property, these give it a sense of its own: "a convex set", "convex on S", "independent given Z".
LIMIT = phrase(r"(sub)?sets?|hull|combination|part|increments|on|over|in|by|from|at")
LIMIT_LATER = phrase(r"given|conditional\w*|conditioned|about|around|except|under")
TERM = phrase(r"(\$ (- )?(?=-|\w+ly ))?(-?\w+ly )?[-a-z]{3,}( with (?!mean|respect)([a-z]+ ){0,2}\$)?")
SUPPORT = phrase(
    r"(uniform|uniformly distributed|distributed uniformly|supported|values) (on|over|in)(?= \$)"
)

_ALTERING = phrase(
    r"approximately|asymptotically|nearly|roughly|almost(?! surely)|inverse|log|half|negative|mixture",
    r"discrete(?= uniform)|die|dice|the integers|truncated|restricted|rounded|censored|shifted|(re)?scaled",
    r"plus|minus|times|twice|divided|multiplied|squared",
    r"(number|total|sum|average|maximum|minimum) of(?= .*(\$ (?!with)\w+|s) with)",  # "… of n tosses with"
)
_QUALIFYING = phrase(
    r"local|backwards?|reversed?|approximate|asymptotic|weak|generali[sz]ed|restricted|relative|partial",
    r"pseudo|semi|skew|anti|block|log",
)
_OF_ANOTHER_KIND = phrase(
    r"sample|empirical|prior|posterior|conditional|marginal|asymptotic|limiting|approximate|estimated",
    r"geometric|harmonic|weighted|total|residual|within|between",
)
_RESPECTIVELY = phrase(r"((?!(be|is|are|then) )\S+ )*resp(ectively)?")
_ON_A_SET = phrase(r"(on|over)( (the|an?|its|some)( \w+){1,2})? (\$|domain)")
_SECOND_VALUE = phrase(r"and \$(?= [.,;]|$)")
_IN_PARALLEL = phrase(
    r"an? .* and an?", r"\$ (?P<suffix>-\w+) and \$ (?P=suffix)", r"(?P<law>\w+) \$ and (?P=law) \$"
)
_FOR = phrase(r"for \$")
_AFTERTHOUGHT = phrase(r"\( (in \$|on|near|given|after|up to|possibly|at least)", r"(and )?then \S+creasing")
_ANOTHER_NOUN = phrase(r"whose|of (an?|the|some|two)")
_AFTER_A_VALUE = phrase(
    r"and|,|with|each|almost|a\.s|that|which|independent\w*|(un)?known|say|taking|supported"
)
_STILL_THE_SUBJECT = phrase(
    r"values|entries|(element|component|coordinate)s|and|,|with|has|have|having|each|all|that|which"
)
_BACK_TO_THE_SUBJECT = phrase(r"and (is|are|be)", r"(and|,) (independent of|uncorrelated with)")
_AN_AMOUNT = phrase(r"(most|least|is|exactly|about) \$|\S+ times")  # "at most c larger than y"
# After "with", these may stand before and after a property of the subject itself. "Noise" may not.
_BEFORE_ITS_OWN = phrase(
    r"with|has|have|having|and|,|\(|\$|an?|the|some|each|all|both|is|are|be|that|which|taking|takes?|its|their",
    r"(un)?known|common|same|finite|equal|constant|fixed|given|true|population|identical|individual",
    r"respective|real|integer|positive|nonnegative|\w+ly|i\.i\.d|independent|surely|only",
)
_AFTER_ITS_OWN = phrase(
    r"\W|\$|and|with|each|almost|a\.s|that|which|independent\w*|(un)?known|say|where|for|on|in|respectively",
    r"taking|supported|bounded|lying",
    r"(distribution|law|constant|parameter|value|component|coordinate|element|tail)s?|densit(y|ies)|entries",
)
_OWNING = phrase(r"has|have|having")
_RELATIVE = phrase(r"(with respect|relative) to \$")
_WEAKENING = phrase(IN_A_WEAKER_SENSE, r"up to (?!time|round|step|and|\$)\S+|modulo|minus an?")
_WHAT_IS_DRAWN = phrase(
    r"(error|noise|observation|count|draw|variate|trial|reward)s?( terms?)?|data|entries|(- ?)?distributed"
)
_MOST_ADJECTIVES = 6
_INTERVAL = re.compile(r"\\left|\\mathbb|[\[(]|\\\{")
_EVERYWHERE = re.compile(r"\\mathbb\s*\{?R\}?(\^\S+)?")
_NORM = re.compile(r"\\ell|\||Vert|\\norm")
_OTHER_NORM = re.compile(r"(\\ell|\||Vert)_\{?(1|\\infty)\}?$")
# These hold whatever words stand around them.
_ABSOLUTE = {"random", "integer", "natural", "real", "vector", "matrix", "nonnegative", "function", "event"}
_RANGES = {"in", "at least", "at most", "above", "below"}
_COMPARING = {"mean", "variance", *_RANGES} - {"in"}
_WITH_A_VALUE = {"copy of", "in", *_COMPARING, *WORDED}
_POSSESSED = {"smooth", "lipschitz", "identically distributed", "centred", "integrable", "square integrable"}


@dataclass
class _Findings:
    properties: list[Property] = field(default_factory=list)
    nearly: list[str] = field(default_factory=list)  # the properties that hold on some set, or in some sense
    weight: Weight = Weight.NOTHING
    related: frozenset[str] = frozenset()
    has_a_noun: bool = False  # else a strange word after an adjective qualifies it, as "near" does
    strange_at: int | None = None  # the latest word that is in no table
    altered: bool = False  # a law that is named from here on is not the one that is meant
    of_another: int | None = None  # the properties from this one on may be those of another noun
    having: bool = False  # the words now speak of something that the subject has

    @property
    def strange(self) -> bool:
        return self.strange_at is not None

    def weigh(self, weight: Weight) -> None:
        self.weight = max(self.weight, weight)

    def demote(self, since: int) -> None:
        """The properties from that one on may not be meant as they stand."""
        for each in [x for x in self.properties[since:] if x.name not in _ABSOLUTE]:
            self.properties.remove(each)
            self.nearly.append(each.words)
            self.weigh(each.weight)


def describe(
    words: Words, subjects: tuple[Formula, ...], start: int, end: int, *, attributive: bool
) -> Description:
    """What the words from `start` to `end` say of the subjects."""
    is_negated = _is_negated(words, start, end)
    shared = _end_of_what_is_shared(words, start, end) if sum(len(x.names) for x in subjects) > 1 else end
    found = _parse(words, start, shared, having=not attributive and bool(words.at(HAVING, start - 1)))
    found.weigh(Weight.NOTHING if shared == end else Weight.EQUATION)
    definite = words.spelled[start] == "the"
    if _has_an_afterthought(words, subjects, start, end):
        found.demote(0)
    if found.strange:  # "The regret" only gives a name, and "the negative log-likelihood" is not negative.
        found.weigh(Weight.INEQUALITY if definite or attributive else Weight.EQUATION)
    kept = (
        each
        for each in found.properties
        if each.name in _ABSOLUTE | _WITH_A_VALUE or not (definite and found.strange)
    )
    letters = frozenset().union(*(each.heads for each in subjects))
    said = " and ".join(f"${each.subject or each.bare}$" for each in subjects)
    said += f" {'are' if subjects[1:] else 'is'} {words.quoted(start, end)}"
    nearly = (f"${x.subject or x.bare}$ is {each}" for x in subjects for each in found.nearly)
    return Description(
        subjects,
        tuple(sorted(dict.fromkeys(kept), key=lambda each: each.name not in _ABSOLUTE)),
        Unknown(said, letters, found.weight, found.related - letters)
        if found.weight > Weight.NOTHING
        else None,
        attributive,
        tuple(words.spelled[at] for at in range(start, end) if found.weight and _narrows(words, at, end)),
        () if is_negated else tuple(_terms(words, start, shared)),
        () if is_negated else (*paraphrases(words, subjects, start, shared), *nearly),
    )


def _end_of_what_is_shared(words: Words, start: int, end: int) -> int:
    """Of "functions with means a and b, respectively", only the first word is said of both subjects."""
    is_a_value = words.at(_SECOND_VALUE, end) and not words.formulas(end)[0].states
    is_continued = words.formulas(end - 1, end) and is_a_value
    if not (is_continued or words.at(_RESPECTIVELY, end) or words.have(_IN_PARALLEL, start, end)):
        return end
    parted = next(
        (at for at in range(start, end) if words.at(HAVING, at) or words.at(PREPOSITION, at)), start
    )
    return start if words.formulas(start, parted) or "and" in words.spelled[start:parted] else parted


def _has_an_afterthought(words: Words, subjects: tuple[Formula, ...], start: int, end: int) -> bool:
    """As "f is convex for x > 0" has, and "fₜ is convex for t ≥ 1" has not."""
    letters = frozenset().union(*(each.letters for each in (*subjects, *words.formulas(start, end))))
    is_elsewhere = words.at(_FOR, end) and letters.isdisjoint(words.formulas(end)[0].heads)
    return bool(words.at(_AFTERTHOUGHT, end) or (is_elsewhere and words.look_up(PROPERTIES, end - 1, end)))


def _terms(words: Words, start: int, end: int) -> Iterator[Mention]:
    """What gives a word a sense of its own is part of it: "locally L-smooth" is not "L-smooth"."""
    position = start
    while position < end and not words.at(PREPOSITION, position):
        stop = words.at(DISCLAIMER, position, end) or words.at(NOUN, position, end)
        if not stop and (stop := words.at(TERM, position, end)) and not words.at(FILLER, position):
            word, _, after = " ".join(words.spelled[position:stop]).partition(" with ")
            if (words.look_up(WEIGHTS, position, stop) or (None, 0)) != (Weight.NOTHING, stop):
                parameter = "".join(each.bare for each in words.formulas(position, stop)[:1])
                scale = Scale.UNSAID if after or "^" in parameter else Scale.DEVIATION
                scale = Scale.VARIANCE if "variance" in after else scale
                before = words.spelled[position - 1] * bool(
                    position > start and _qualifies(words, position - 1)
                )
                yield Mention(
                    re.sub(r"[^a-z]", "", before + word), parameter, scale, _is_limited(words, stop, end)
                )
        position = stop or position + 1


def _qualifies(words: Words, position: int) -> bool:
    return bool(words.at(HEDGE, position) or words.at(_QUALIFYING, position) or words.at(_OWNING, position))


def _is_negated(words: Words, start: int, end: int) -> bool:
    said = DISCLAIMER.sub("", " ".join(words.spelled[start:end]))
    return bool(NEGATION.search(said) or _WEAKENING.search(said))


def _narrows(words: Words, position: int, end: int) -> bool:
    known = words.look_up(PROPERTIES, position, end)
    return not known and weight_of(words, position, position + 1) > Weight.NOTHING


def attribute_before(words: Words, subject: int, limit: int) -> int | None:
    """Where the noun phrase starts that ends in the formula at `subject`, if one does."""
    start = subject - 1
    if start < limit or not (words.at(NOUN, start, subject) or words.look_up(PROPERTIES, start, subject)):
        return None
    while start > max(limit, subject - _MOST_ADJECTIVES) and not words.at(DETERMINER, start):
        word = words.spelled[start - 1]
        if not word[-1].isalpha() or word == "and":
            return start - (word == "$" and words.spelled[start].startswith("-"))
        known = any(words.look_up(table, start - 1, subject) for table in (PROPERTIES, WEIGHTS, IMPLYING))
        if not (known or word.startswith("-") or words.at(HEDGE, start - 1)):
            break
        start -= 1
    return start


def weight_of(words: Words, start: int, end: int) -> Weight:
    """The most that any of these words might explain, of those in the table."""
    found = (words.look_up(WEIGHTS, position, end) for position in range(start, end))
    return max((each[0] for each in found if each), default=Weight.NOTHING)


def _parse(words: Words, position: int, end: int, *, having: bool) -> _Findings:
    found = _Findings(having=having, has_a_noun=bool(words.at(DETERMINER, position)))
    if _is_negated(words, position, end):
        return _Findings(weight=Weight.INEQUALITY)
    hedged = False
    while position < end:
        found.having |= bool(words.at(HAVING, position))
        found.having &= not words.at(_BACK_TO_THE_SUBJECT, position)
        found.altered |= bool(words.at(_ALTERING, position, end))
        stop = words.at(DISCLAIMER, position, end) or words.at(FILLER, position, end)
        stop = stop or _known(words, position, end, hedged, found) or _other(words, position, end, found)
        position, hedged = stop, words.are(HEDGE, position, stop) or words.are(_QUALIFYING, position, stop)
    if found.of_another is not None:
        found.demote(found.of_another)
    return found


def _known(words: Words, position: int, end: int, hedged: bool, found: _Findings) -> int:
    """Take in the property that starts there, if one does, and say where it ends."""
    if found.having and (stop := _of_what_it_has(words, position, end)):
        found.weigh(max(weight_of(words, position, stop), Weight.INEQUALITY))
        return stop
    if (known := words.look_up(PROPERTIES, position, end)) and known[0] in WORDED and not hedged:
        if WORDED[known[0]][0] is FOLLOWS:
            is_altered = found.strange or found.altered or _may_alter_a_law(words, known[1], end)
        else:
            is_altered = found.strange_at == position - 1 or _is_limited(words, known[1], end)
        if not (is_altered or words.have(LIMIT_LATER, known[1], end)):
            found.properties.append(Property(known[0], words.quoted(position, known[1]), Weight.EQUATION))
            found.properties += [Property("random", "random")] * (Kind.RANDOM in WORDED[known[0]][0].takes)
            return known[1]
    if (support := words.at(SUPPORT, position, end)) and _INTERVAL.match(words.formulas(support)[0].bare):
        found.properties.append(Property("in", f"in {words.quoted(support, support + 1)}"))
        found.properties += [Property("random", "random")] * (words.spelled[position] != "values")
        found.weigh(weight_of(words, position, support))
        return support + 1
    if implied := words.look_up(IMPLYING, position, end):
        found.properties += (Property(each.split()[0], each) for each in implied[0] if not hedged)
        found.weigh(weight_of(words, position, implied[1] - words.spelled[implied[1] - 1].isdigit()))
        return implied[1]
    if not (known := words.look_up(PROPERTIES, position, end)):
        return 0
    name, stop = known
    if name in WORDED:
        return 0
    if found.having and name not in _WITH_A_VALUE | _POSSESSED:  # "with density function f"
        return 0
    if name in _RANGES and found.having and not words.at(_STILL_THE_SUBJECT, position - 1):
        return 0  # "with variance at most 1"
    if name in ("above", "below") and words.at(_AN_AMOUNT, position - 2):
        return 0
    if name == "in":  # but not "linear in x" or "convex on [0, 1]"
        members = words.formulas(position, stop)[-1].bare
        if words.spelled[stop - 2] == "on" or not _INTERVAL.match(members) or found.strange:
            return 0
    if name in _COMPARING:
        is_qualified = stop < end and not words.at(_AFTER_A_VALUE, stop)
        if name in ("mean", "variance"):
            is_qualified |= found.altered or bool(words.at(_OF_ANOTHER_KIND, position - 1))
    else:
        is_modified = hedged or found.strange_at == position - 1 or words.spelled[position - 1] == "mean"
        is_modified |= (
            name in OF_FUNCTIONS | MONOTONE and not found.has_a_noun and _is_strange(words, stop, end)
        )
        is_qualified = name not in _ABSOLUTE | _WITH_A_VALUE and (
            is_modified or _is_limited(words, stop, end)
        )
    if is_qualified:
        is_on_a_set = words.at(_ON_A_SET, stop, end) or not _is_limited(words, stop, end)
        if name in OF_FUNCTIONS and is_on_a_set and not hedged:
            found.nearly.append(words.quoted(position, stop))
        found.weigh(max(weight_of(words, position, stop), Weight.INEQUALITY))
    else:
        found.properties.append(
            Property(
                name, words.quoted(position, stop), max(weight_of(words, position, stop), Weight.INEQUALITY)
            )
        )
    return stop


def _of_what_it_has(words: Words, position: int, end: int) -> int:
    """Where a property ends that is not the subject's: "with noise variance 1", "with zero-mean noise"."""
    known, implied = (words.look_up(each, position, end) for each in (PROPERTIES, IMPLYING))
    stop = known[1] if known and known[0] not in _ABSOLUTE | _RANGES else 0
    stop = stop or (implied[1] if implied and implied[0] != ("random",) else 0)
    if not (stop := stop or words.at(SUPPORT, position, end)):
        return 0
    is_its_own = words.at(_BEFORE_ITS_OWN, position - 1) and (stop >= end or words.at(_AFTER_ITS_OWN, stop))
    return 0 if is_its_own else stop


def _may_alter_a_law(words: Words, position: int, end: int) -> bool:
    """Any strange word after it may, as "capped" does, but for a noun for what is drawn."""
    rest = range(words.at(_WHAT_IS_DRAWN, position, end) or position, end)
    plain = takewhile(lambda at: not (words.at(PREPOSITION, at) or words.at(HAVING, at)), rest)
    return bool(words.have(_ALTERING, position, end)) or any(_is_strange(words, at, end) for at in plain)


def _is_strange(words: Words, position: int, end: int) -> bool:
    is_known = any(words.look_up(each, position, end) for each in (PROPERTIES, WEIGHTS))
    return position < end and not (is_known or words.at(FILLER, position))


def _is_limited(words: Words, position: int, end: int) -> bool:
    where = words.formulas(position + 1, position + 2)
    pattern = _INTERVAL.match if words.spelled[position : position + 1] == ["in"] else _EVERYWHERE.fullmatch
    near = words.at(LIMIT, position, end) and not (where and pattern(where[0].bare))
    in_another_norm = any(_OTHER_NORM.search(each.bare) for each in words.formulas(position, end))
    relative = (stop := words.at(_RELATIVE, position, end)) and not _NORM.search(
        words.formulas(stop - 1)[0].bare
    )
    return bool(near or relative or in_another_norm or words.have(LIMIT_LATER, position, end))


def _other(words: Words, position: int, end: int, found: _Findings) -> int:
    """Weigh the words that start there, and say where they end."""
    if weighed := words.look_up(WEIGHTS, position, end):
        found.weigh(weighed[0])
        named = words.formulas(position, end) if position + 1 == end else ()  # "with density p" tells of p
        found.related = found.related.union(*(each.heads for each in named if each.form is Form.NAME))
        return weighed[1]
    if not words.at(PREPOSITION, position, end):
        found.strange_at = found.strange_at if words.at(HEDGE, position) else position
        return position + 1
    stop = next((at for at in range(position, end) if words.spelled[at] == "with"), end)
    if found.of_another is None and words.have(_ANOTHER_NOUN, position, stop):
        found.of_another = len(found.properties)
    if named := words.formulas(position, stop):
        found.weigh(Weight.INEQUALITY)
        if words.spelled[position] == "of":
            found.related = found.related.union(*(each.letters for each in named))
    return stop
