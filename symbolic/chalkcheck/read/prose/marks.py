"""What a sentence does as a whole: it may open a theorem, cite one, end a case or disown its formulas."""

import re

from chalkcheck.read.prose.clauses import Mark, Title
from chalkcheck.read.prose.phrases import NOT_SURELY
from chalkcheck.read.prose.tables import phrase
from chalkcheck.read.prose.words import Words
from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.tree import Kind, Ref

_FALSE = "(false|wrong|incorrect|erroneous|flawed|bogus|fallacious|invalid|untrue|absurd|impossible)"
_BY = r"(by|from|since|because|as|us(e|es|ed|ing)|under|due to|thanks to)( [^ ,.;]+){0,5}"
_TURNING = r"^((now|next|but|however|finally|in contrast|by contrast) (, )?)?"
_UNLIKE = (
    r"(non-?(?!negative|positive|zero|empty|random|singular|increasing|decreasing)\w+"
    r"|signed|unbounded|dependent|correlated|asymmetric|singular|discontinuous|heavy-tailed)"
)

MARKS = {
    Mark.INFERS: phrase(r"^(note|notice|observe|thus|hence|therefore|so|in particular|it follows|clearly)"),
    Mark.GOES_ON: phrase(
        r"^(thus|hence|therefore|so|then|consequently|this|it follows|moreover|and|\w+ing|\$)"
    ),
    Mark.LIKEWISE: phrase(
        r"^(similarly|likewise|analogously|in (the same|a similar) (way|manner|setting))",
        r"(the same|a similar|this) (argument|proof|reasoning|calculation)|the same (assumptions|hypotheses)",
    ),
    Mark.APPEALS: phrase(
        rf"{_BY} (assum|hypothes|induct|construct|choice|optimal|minimi|maximi|monoton|definition)\w*",
        rf"{_BY} \S*(convex|concav|lipschitz|smooth|independen|symmetr|orthogonal|unbiased|martingale)\w*",
        r"(convex|concav|smooth)\w* (of \$ )?(gives|yields|implies)|in (this|that|which|the \w+) case",
        r"(small|large) enough|sufficiently|eventually|for (small|large)|with equality|attain\w*|tight",
        rf"{_BY} (projections?|pythagor\w+ \w+ for)",
        r"(one|we) can (\w+ )?(show|prove)|can (\w+ )?be (shown|proved|improved)|it turns out|in fact",
    ),
    Mark.NEW_CASE: phrase(
        r"^(\( )?(case|conversely|for the converse|otherwise|on the other hand|in the (\w+ )?case)",
        r"(now|next|instead|finally)( ,)? (we |let us )?(assume|suppose)",
        r"(assume|suppose) (now|instead|next|otherwise|not(?= [.,:;]))|^in general",
        r"(both|either|all( \w+)?|each|the (two|three)|these( \w+)?) cases?(?! where| when| that)",
        r"(for|now|to|consider) the (other|remaining|opposite) case",
        r"the general case|^(if|when) (this|that|it)( \w+)? (fails|does not hold|is (not|false|violated))",
    ),
    Mark.GENERALISES: phrase(r"^(in general|more generally)|(the|for) general case"),
    Mark.INDUCTS: phrase(
        r"induct\w*",
        r"(assum|suppos)\w+( that)? (it|this|the \w+) (holds|is true) (for|at|up to)(?! all| every)",
    ),
    Mark.STANDING: phrase(r"throughout|from (now|here) on|in the sequel|in what follows|henceforth"),
    Mark.DROPS: phrase(
        r"(drop|remov|relax|lift|no longer)\w*( \S+){0,3} (assum|hypothes|restrict|condition)\w*",
        r"^without (this|that|these|such an?)( \S+)? (assum|hypothes|restrict|condition)\w*",
        r"^(in|for) the (dependent|correlated|non-?\w+|unbounded|signed) case",
        rf"{_TURNING}for (an? )?{_UNLIKE}( \w+){{1,2}} ,",
    ),
    Mark.AFRESH: phrase(
        r"^now (, )?(we )?let(?= \$ be )",
        rf"{_TURNING}(for|consider) (an? )?(general|arbitrary|{_UNLIKE})( \w+){{0,2}}(?= \$)",
        rf"{_TURNING}(if|when)(?= \$ (is|are) (not|no longer|{_UNLIKE}))",
        rf"{_TURNING}(we )?(replace|redefine)(?= \$ (by|with|as|to))",
    ),
    Mark.ANOTHER_LAW: phrase(
        r"^(\w+ (, )?)?(condition(al|ally|ed) on|given that|under) \$ ,",
        r"^(\w+ (, )?)?under (the (null|alternative)|(the|an?) (new|tilted|other|different)|another)",
        r"^(\w+ (, )?)?after (truncat|clipp|censor|condition|standardi|normali|cent|(re)?scal|tilt)\w*",
    ),
    Mark.OF_ONE_KIND: phrase(rf"{_TURNING}for (?!all |any |every |each |this )([-a-z]+ ){{2,4}},"),
    Mark.RECALLS: phrase(
        r"(suppose|assume|assuming|under)( that)?"
        r"( (\w+ )?(\( )?(§|\d+)( \))?( ,)?( and)?)+( holds?)?(?= [.,])"
    ),
    Mark.SPECIALISES: phrase(r"^(in particular|for (example|instance))"),
    Mark.INTRODUCES: phrase(r":$", r"the following( \w+){0,3} \.$"),
    Mark.DISOWNS: phrase(
        rf"(is|are|be|was|being|seems?)( \w+ly| of course| also| just)? {_FALSE}(?! (pos|neg|disc|alarm))",
        rf"{_FALSE} (formula|claim|identity|statement|equation|inequality|result|answer|step|rule)",
        r"contradict\w*|absurd|fallacy|tempt\w+|naively|(wrong|mistaken|incorrect|erroneous|false)ly",
        r"mistake (is|to|of)|(common|the|this) mistake(?! bound)|(this|it|which|§) (\w+ )?fails",
        r"(not|\w+n't|never)( always| \w+ly| in general)? (true|hold|the case|valid|correct)",
        r"(not|\w+n't)( always| necessarily)? have \$|(might|may|could) (think|expect|hope|guess|believe)",
        r"would (\w+ )?(give|get|have|be|imply|mean|yield|need|require|expect|read|lead|follow)",
        r"(intersects?|meets?) (when|where|at)|equating|equilibrium|balancing|\?$",
        r"\$ (, )?(so|hence|thus|therefore|which)( [^ $]+){0,8} (not|no|cannot|never)",
        r"in (binary|base \S+)|indeterminate|heuristic\w*|roughly|approximately|first[- ]order in",
        r"up to (\w+ ){0,3}(constant|factor|term|order|sign|scal|normali|log)\w*",
        r"(neglect|ignor|omitt|dropp)ing (\S+ ){0,4}(term|constant|factor|error)s?",
    ),
    Mark.DISOWNS_THE_LAST: phrase(
        rf"^(but |however (, )?|of course (, )?)?(this|that|which|it|a)( \S+){{0,7}} ({_FALSE}|not true)",
        r"^(\S+ ){0,8}contradict\w*|^absurd",
    ),
    Mark.DISOWNS_THE_NEXT: phrase(
        r"true or false|prove or disprove|which of the following|what is wrong",
        r"from (line|place) to (line|place)|from one line to|absorb\w+ (\w+ ){0,2}constants?",
        r"(find|spot|identify|where is) the (error|mistake|flaw)",
        rf"(following|below)( \S+){{0,6}} {_FALSE}|{_FALSE} (proof|argument|derivation|calculation)",
    ),
    Mark.REFUTING: phrase(r"(by|for|of|towards?) (a )?contradiction|the contrary|(suppose|assume) not"),
    Mark.CONTRADICTS: phrase(r"contradict\w*|this is (impossible|absurd)"),
    Mark.ON_AN_EVENT: phrase(NOT_SURELY, r"^on \$ ,|on (the|this|that)( \w+)? event"),
    Mark.DEPENDENCE: phrase(
        r"(not|\w+n't|no|without)( \S+){0,3} independen\w+|dependent|correlated",
        r"without replacement|exchangeable|\$ (be|is|forms?) a markov chain",
    ),
    Mark.FOREIGN: phrase(
        r"complex[- ](number|valued|plane|conjugate|variable|analysis|exponential|vector|matri)\w*",
        r"imaginary (unit|part)|boolean (algebra|ring)|modular arithmetic|(finite|galois) fields?",
        r"quaternions?|characteristic \d+|cycle notation",
        r"(be|is) an? (\w+ )?(group|ring|monoid|semiring)(?! of)",
        r"(cardinal|ordinal) arithmetic|floating[- ]point (arithmetic|number)s?",
    ),
    Mark.FOREIGN_NEARBY: phrase(
        r"(be|is|are) complex(?= [.,])|\$ (be|is|are)( an?)?( binary| bit)? (string|word)s?",
        r"elements? of (an?|the) (\w+ )?(group|ring|monoid)|(possibly|may be) infinite(?= [.,)])",
    ),
    Mark.FOREIGN_HERE: phrase(r"mod|modulo"),
}
# These are looked for in the formulas.
NOTATIONS = {
    Mark.FOREIGN_NEARBY: re.compile(
        r"\\mathbb\s*\{?(C|F)\b(?!\}?\s*(\\\w+\{)?ov)\}?|\\mathbb\s*\{?Z\}?\s*(_\s*\{?[2-9mnpq]|/)"
        r"|\\cup\s*\\\{\s*\+?\\infty"
    ),
    Mark.FOREIGN_HERE: re.compile(r"\\p?mod\b|[({]\s*mod\b"),
}
# Each name is part of the titles of its theorems in the library.
THEOREMS = {
    "Markov": r"markov\S*(?! (chain|property|process|decision|kernel))",
    "Chebyshev": r"t?ch?eby[sc]\S+",
    "Chernoff": r"\S*chernoff\S*",
    "union bound": r"union[- ]bound\w*|boole\S*|(sub-?)additivity",
    "Jensen": r"jensen\S*|convexity|concavity",
    "Cauchy": r"cauchy\S*|\S*schwart?z\S*",
    "Hölder": r"h(ö|oe?|\S+o)lder\S*",
    "Young": r"young\S*",
    "AM–GM": r"am\W{0,3}gm|arithmetic\W+(mean\W+)?geometric",
    "triangle": r"triangle|triangular inequality",
    "total": r"total (probability|expectation|variance)|tower|iterated expectations?",
    "Bayes": r"bayes'?s? (rule|theorem|formula)",
    "Hoeffding": r"\S*hoeffding\S*",
    "Azuma": r"\S*azuma\S*",
    "Bernstein": r"bernstein\S*",
    "Bennett": r"bennett\S*",
    "Pinsker": r"pinsker\S*",
    "log-sum": r"log[- ]sum(?![- ]?exp)",
    "maximal": r"maximal inequality|massart\S*",
    "independent": r"independen(ce|t)|i\.?i\.?d\.?",
    "disjoint": r"disjoint\w*|additivity",
}
_THEOREMS = {name: phrase(words) for name, words in THEOREMS.items()}
FOREIGN_TOPIC = phrase(r"groups|rings|group theory|congruences?|cardinals|ordinals")
WORD = "the word "  # with its first letters, the label of a formula that explains it
BASES = {
    "2": r"base[- ](is )?(2|two)|binary|(?<=(for|ans|tes) \\)log_\{?2",
    "10": "base[- ](is )?(10|ten)",
    "e": "base[- ](is )?e|natural",
}
_IN_BITS = phrase(r"(entrop|information)\w*( \w+){0,2} (measured|expressed) in bits")

_NUMBERED = phrase(
    r"(?P<word>theorem|lemma|proposition|corollary|claim|fact|definition|assumption) (?P<number>[\d.]*\d)"
)
_PROPERTY = phrase(r"\S+(ness|ity|ence)|\S*(lipschitz|smooth|convex|concave)")
_TITLE = re.compile(
    r"(\S+'s (?=[a-z]+ :))?(?P<word>[a-z]+)( (?P<number>[\d.]*\d))?(?P<of> (of|sketch)\b[^:.$]*)?"
    r"(?P<note> [(\[] [^)\]]* [)\]])?(?P<stop> [.:?]|$)?"
)
# "Proof of (ii)" proves a part of the theorem above. "Proof of 3" may be that of Theorem 3.
_OF_ANOTHER = re.compile(
    r" of\b(?! ((part|item) )?\(? ?([a-h]|[iv]{1,3}) ?\)? ?[.:]?$| (part|item) \d ?[.:]?$)"
)


def marks_of(words: Words) -> dict[Mark, str]:
    found = {mark: match[0] for mark, pattern in MARKS.items() if (match := pattern.search(words.text))}
    for formula in words.formulas():
        found |= {
            mark: match[0] for mark, pattern in NOTATIONS.items() if (match := pattern.search(formula.text))
        }
    if Mark.REFUTING in found:
        found.pop(Mark.DISOWNS_THE_LAST, None)
        found.pop(Mark.CONTRADICTS, None)
    return found


def foreign_topic(title: Words) -> str:
    """The words by which a heading leaves the real numbers."""
    topic, marks = title.have(FOREIGN_TOPIC), marks_of(title)
    return topic or marks.get(Mark.FOREIGN) or marks.get(Mark.FOREIGN_NEARBY, "")


def references_of(words: Words, start: int = 0) -> tuple[str, ...]:
    labels = (label for each in words.tokens if isinstance(each, Ref) for label in each.labels)
    return (*labels, *(match[0] for match in _NUMBERED.finditer(words.text, words.offsets[start])))


def theorems_cited(words: Words) -> tuple[str, ...]:
    return tuple(name for name, pattern in _THEOREMS.items() if pattern.search(words.text))


def properties_cited(words: Words) -> tuple[str, ...]:
    """ "By smoothness" cites the formula that explains "smooth"."""
    return tuple(WORD + match[0].rpartition("-")[2][:6] for match in _PROPERTY.finditer(words.text))


def title_of(words: Words) -> tuple[Title | None, int]:
    """The title that opens a paragraph, and how many tokens it takes."""
    match = _TITLE.match(words.text) if words.opens_paragraph else None
    kind = match and kind_of(match["word"])
    if not (match and kind and str(words.tokens[0])[0].isupper()) or (match["of"] and kind is not Kind.PROOF):
        return None, 0
    length = len(match[0].split())
    following = words.tokens[length : length + 1]
    capital = bool(following) and isinstance(following[0], str) and following[0].istitle()
    if match["stop"] is None and not (capital or match["note"] or match["of"]):
        return None, 0
    if kind is Kind.PROOF:
        proved = references_of(Words(words.place, True, words.tokens[:length]))
        return Title(kind, "".join(proved[:1]), elsewhere=bool(_OF_ANOTHER.match(match["of"] or ""))), length
    return Title(kind, f"{match['word']} {match['number']}" if match["number"] else ""), length


def title_of_block(kind: Kind, heading: Words) -> Title:
    proved = references_of(heading) if kind is Kind.PROOF else ()
    return Title(kind, "".join(proved[:1]), elsewhere=bool(_OF_ANOTHER.search(f" {heading.text}")))


def base_of_log(words: Words) -> str:
    if words.have(_IN_BITS) and not {"nats", "if", "when", "or"} & {*words.spelled}:
        return "2"
    if "log" not in words.text and not any(r"\log" in each.text for each in words.formulas()):
        return ""
    text = words.quoted().lower()
    spoken_of = re.search(r"\b(logarithms|logs)\b|\\log\s*(\(\\cdot\)|x)?\s*\$", text)
    in_passing = re.search(r"\\ln|\b(take|taking|if|when|could|chang\w+|numbers)\b", text)
    bases = {base for base, name in BASES.items() if re.search(rf"\b({name})\b", text.replace("$", ""))}
    return bases.pop() if len(bases) == 1 and spoken_of and not in_passing else ""
