"""Turns of phrase that the grammar knows in another order.

A $ stands for the next of their formulas. Between two, a new formula is made of the first and the second.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from chalkcheck.read.prose.formulas import Form, Formula, of_text
from chalkcheck.read.prose.tables import Table, phrase
from chalkcheck.read.prose.words import Token, Words
from chalkcheck.remarks import Place

_MOMENT = r"(mean|expectation|expected value)"
_IS = r"(is|be|equals|are)( known( and| to be)?)?( equal to| given by)? \$(?! -)"
_OF = r"of( each| every| all)?( of)?( the)?"
_KNOWN = r"( (common|known|unknown))?"
_WITH = rf"(with|having|(, )?(each|all) (having|with|of)|(?<=variable )of)( an?| the same)?{_KNOWN}"
_NO_MEAN = r"(normal(ly)?|gaussian)( distribut\w+| random variables?)? with (zero mean|mean (zero|0)) and"
_DEVIATION = r"(standard deviation|s\.?d\.?) \$"
_NORMAL = r"(gaussian|normal)s?( random variables?)?"
_IID = r"(independent( ,| and)? identically[- ]distributed|i\.?i\.?d( \.(?= \)))?)"
_WE = r"(^|(?<=we )|(?<=now )|(?<=, ))"
_DRAW = rf"{_WE}(draw|sample|pick|choose) \$"
_THAT_IS_ALL = r"(?=( [a-z]+)? \$( [.,;]| and (let|set|define)|$))"
_CENTRED = r"(zero[- ]mean|mean[- ]zero|cent(e?red))"
_LAWS = ("normal", "gaussian", "poisson", "bernoulli", "binomial", "exponential", "uniform", "geometric")
_A_LAW = (
    rf"( an?| the)?(?= (standard )?({'|'.join(_LAWS)}|gamma|beta) (\$|distribution|population|law|random))"
)
_TAKEN = r"( ,)?( (that|which) (is|are))?( (drawn|sampled|taken|generated))?"
_SUCCESS = r"(success probability|probability( of success)?) \$"

_PLAINER = Table(
    {
        rf"the( common)? {_MOMENT} {_OF} \$ {_IS}": "$ has mean $",
        rf"the( common)? variances? {_OF} \$ {_IS}": "$ has variance $",
        rf"(and )?(its|their|whose) {_MOMENT} {_IS}": "with mean $",
        rf"(and )?(its|their|whose) variances? {_IS}": "with variance $",
        rf"{_CENTRED} {_NORMAL} with variance \$": "normal with mean $0$ with variance $",
        rf"{_NO_MEAN} variance \$": "normal with mean $0$ with variance $",
        rf"{_NO_MEAN} (unit variance|variance (one|1))": "standard normal",
        rf"{_WITH} mean \$ (,|and){_KNOWN} variance \$": "with mean $ with variance $",
        rf"{_WITH} mean \$ and{_KNOWN} {_DEVIATION}": "with mean $ with variance $#2^2$",
        rf"{_WITH} mean \$ and{_KNOWN} precision \$": "with mean $ with variance $1/#2$",
        rf"{_WITH} {_DEVIATION}": "with variance $#1^2$",
        rf"{_WITH} mean( equal to)? \$": "with mean $",
        rf"{_WITH} variance( equal to)? \$": "with variance $",
        rf"with (parameters \$ and \$|\$ trials and {_SUCCESS})": "with parameter $ with parameter $",
        r"with shape( parameter)? \$ and rate( parameter)? \$": "with parameter $ with parameter $",
        rf"the number of successes in \$ independent( bernoulli)? trials( , each)? with {_SUCCESS}": (
            "binomial with parameter $ with parameter $"
        ),
        rf"(samples|observations|draws|data( points)?|random variables) \${_TAKEN} from{_A_LAW}": (
            "random variables $ are"
        ),
        rf"(sample|observation) \${_TAKEN} from{_A_LAW}": "sample $ is",
        rf"\${_TAKEN} (independently|i\.?i\.?d( \.)?) from{_A_LAW}": "$ are i.i.d",
        rf"(?<=\$ )comes? from{_A_LAW}": "is",
        rf"(?<=variable )((that|which) follows|following){_A_LAW}": "",
        rf"(?<=we )model \$ as(?= (independent |i\.?i\.?d )?(an?|draws from){_A_LAW})": "suppose $ is",
        r"(?<=\$ )(that|which) are(?= i\.?i\.?d)": "are",
        r"(?<=normal )population|(?<=gaussian )population": "distribution",
        **{
            rf"{each}( random variables?| trials) \$(?= with (parameter|success|rate|mean))": (
                f"random variables $ are {each}"
            )
            for each in _LAWS
        },
        r"means \$ and \$(( ,)? respectively)?": "means $ $",
        r"variances \$ and \$(( ,)? respectively)?": "variances $ $",
        r"\$ -valued random variables?(?! \$)": "random variables in $",
        r"(and )?(that )?its (sub)?gradients are bounded( in norm)? by \$": "with gradients bounded by $",
        rf"{_IID}( \( {_IID} \))?": "i.i.d",
        r"(?<=random sample )of size \$": "",
        r"(?<=\$ )(form|constitute)(?= an? random sample)": "are",
        rf"distributed (according to|as){_A_LAW}": "",
        r"with (range|support( in)?)(?= \$)": "with values in",
        r"(?<=is )(, in addition ,|assumed( to be)?)|(?<=are )(, in addition ,|assumed( to be)?)": "",
        r"(?<=\$ )will( always)? (be|denote)(?= an? )": "is",
        r"(?<=function )(that|which) is": "and",
        r"(?<=\$ )((drawn|sampled|taken) )?from (an?|some) (population|distribution)(?= with mean)": "drawn",
        r"(?<=be )an? (list|collection|family|set) of(?= (independent|i\.?i\.?d))": "some",
        r"(and )?takes( only)? integer values": "is an integer",
        r"(, )?uncorrelated (errors|noises|random variables)": "uncorrelated random variables",
        r"(?<=distributed )between \$ and \$|(?<=uniform )between \$ and \$": "on $[#1,#2]$",
        r"(?<=bounded )between \$ and \$|(?<=values )between \$ and \$": "in $[#1,#2]$",
        r"(?<=[io]n )the unit interval": "$[0,1]$",
        r"(?<=\$ )(' )?s(?= (are|be|have))": "",
        r"(write|denote by) \$( for)?(?= the | its | their )": "let $ be",
        rf"{_WE}(treat|regard|view) \$ as(?= (an? )?(fixed|constant|non-?random))": "suppose $ is",
        r"(?<=is )not random|(?<=are )not random": "nonrandom",
        r"(?<=variables ),(?= \$ and \$ [.,])": "",
        r"(that|which) (is|are)(?= independent of)": "",
        r"(?<=, and )\$(?= independent of \$ [.,;])": "$ is",
        r"(?<=and )\$ (, )?independent of \$( ,)?(?= (has|is|be) )": "$ is independent of $ and $#1$",
        r"(?<=variable )(that|which) has|(?<=variables )(that|which) have": "with",
        r"(?<=variable )(that|which) takes(?= values)": "taking",
        rf"{_DRAW} (independently|i\.?i\.?d( \.)?) from{_THAT_IS_ALL}": "let $ be drawn i.i.d from",
        rf"{_DRAW} uniformly( at random)? (from|in|on){_THAT_IS_ALL}": "let $ be uniform on",
        rf"(?<=be |is )(drawn|sampled|chosen) uniformly( at random)? (from|in){_THAT_IS_ALL}": "uniform on",
        r"(no (larger|greater|bigger|more) than|(less|smaller) than or equal to)(?= \$)": "at most",
        r"(no (smaller|less) than|(greater|larger) than or equal to)(?= \$)": "at least",
        r"(?<=\$ )does not exceed(?= \$)": "is at most",
        r"(?<=\$ )exceeds(?= \$)": "is greater than",
        r"(?<=\$ )(both|all)(?= (lie|be|have) )": "",
        r"(uniform(ly)? random|(?<=independent )(uniform|random)) signs?": "rademacher random variables",
        r"(?<=\$ )-lipschitz -?smooth|(?<=\$ )-lipschitz-smooth": "-smooth",
        r"the gradient of \$ (is|be) \$ -lipschitz( continuous)?": "$ is $ -smooth",
    }
)
_ADJECTIVE = (
    r"(\$ )?(-?\w+ly )?-?(convex|concave|smooth|lipschitz|differentiable|continuous|symmetric|real|bounded"
    rf"|(non-?)?negative|positive|(semi-?)?definite|\S*creasing|closed|proper|invertible|independent"
    rf"|{_CENTRED})"
)
_ADJECTIVES = phrase(rf"an?(( {_ADJECTIVE}){{1,2}} ,)+")
_QUALITY = rf"(?!-|\$|smooth|lipschitz|strongly)({_ADJECTIVE}|orthogonal|integrable|standard normal)"
_CLAUSE_OF = {"with": "where", "given": "where", "for": "if", "take": "suppose"}  # that has lost its verb
_WITHOUT_A_VERB = phrase(
    rf"({'|'.join(_CLAUSE_OF)}|let|suppose|assume|if) \$"
    rf"(?= ({_QUALITY}|an? {_QUALITY}( \w+)?|independent of \$)( {_ADJECTIVE})*( [.,;]| and| then|$))"
)
_WITH_AN_EQUATION = phrase(rf"(with|where) \$(?= and \$ {_QUALITY} [.,;])")
_PARAMETER = phrase(
    r"(with|have|has|and|,)( an?| the| some)?( finite| common| known| unknown)?( \w+)?"
    r" (mean|variance|deviation|constant|parameter|modulus|rate|proxy)s? \$( and \$)?"
    r"(?= ([.,;]|and|with|where)( |$)|$)"
)
_ASSUMES = phrase(r"^(\S+ )?(let|suppose|assume|if|consider)(?!.* then )")
_VERB = phrase(r"(?<=\$ )(be|is|are|denotes?)")
_GAP = phrase(  # "and L smooth" may be short for "and L-smooth"
    r"(?<!between \$ )(,|and) \$(?= (an?|the|its|their|some|any|another) )",
    rf"(?<!between \$ )(?<!of \$ )(,|and) \$(?= ({_QUALITY}|constants?|fixed|deterministic)( |$))",
    r"(,|and) \$(?= (independent|i\.?i\.?d) (copies|samples))",
)
_NO_GAP_AFTER = phrase(r"then|we|so|thus|hence|gives?|ha(s|ve)|calls?|makes?")
_INTERVAL = re.compile(r"(\\left)?[\[(][^,]+,[^,]+[\])]")
_OF_ONE_LETTER = re.compile(r"[^=()]+\(\s*(\\?[A-Za-z]+)\s*\)\s*:?=")
_INDICES = re.compile(r"(?P<i>[a-z])\s*=\s*1\s*,(\s*2\s*,)?\s*\\[lc]?dots\s*,?\s*(?P<last>[A-Za-z])")


def reworded(words: Words) -> Words:
    words = _with_ranges_apart(_with_verbs(words))
    words = _with_domains(_with_families_listed(_without_commas_between_adjectives(words)))
    if not words.have(_PLAINER.pattern):
        return words
    tokens: list[Token] = []
    position = 0
    while position < len(words):
        plainer, end = words.look_up(_PLAINER, position) or (None, position + 1)
        formulas = words.formulas(position, end)
        if plainer is not None and not any(each.states or each.displayed for each in formulas):
            tokens += _filled(plainer, formulas, words.place)
        else:
            tokens += words.tokens[position:end]
        position = end
    return replace(words, tokens=tokens)


def _filled(plainer: str, formulas: tuple[Formula, ...], place: Place) -> Iterator[Token]:
    following = iter(formulas)
    texts = [each.bare if each.form is Form.NAME else f"({each.bare})" for each in formulas]
    for word in plainer.split():
        if word.startswith("$") and word != "$":
            text = re.sub(r"#(\d)", lambda hole: texts[int(hole[1]) - 1], word.strip("$"))
            yield of_text(text, formulas[-1].place if formulas else place)
        else:
            yield next(following) if word == "$" else word


def _without_commas_between_adjectives(words: Words) -> Words:
    """After "a convex" the noun is still to come, so a comma there ends nothing."""
    commas = set[int]()
    for found in _ADJECTIVES.finditer(words.text):
        start = words.text.count(" ", 0, found.start())
        commas |= {at for at, each in enumerate(found[0].split(), start) if each == ","}
    kept = [each for at, each in enumerate(words.tokens) if at not in commas]
    return replace(words, tokens=kept) if commas else words


def _with_verbs(words: Words) -> Words:
    """ "with A symmetric" is "where A is symmetric", and "let f be convex and g concave" has two verbs."""
    tokens: list[Token] = []
    verb = ""
    for position, token in enumerate(words.tokens):
        if words.at(_VERB, position) or words.at(_NO_GAP_AFTER, position):
            verb = words.spelled[position] if words.at(_VERB, position) else ""
        if isinstance(token, Formula) and not token.bounds and words.at(_WITHOUT_A_VERB, position - 1):
            opener, verb = words.spelled[position - 1], "is"
            tokens[-1:] = [_CLAUSE_OF.get(opener, opener), token, verb]
        elif isinstance(token, Formula) and verb and not token.displayed and words.at(_GAP, position - 1):
            tokens += [token, verb]
        elif isinstance(token, Formula) and token.states and words.at(_WITH_AN_EQUATION, position - 1):
            tokens, verb = [*tokens, token], "is"
        else:
            tokens.append(token)
    return words if len(tokens) == len(words) else replace(words, tokens=tokens)


def _with_ranges_apart(words: Words) -> Words:
    """ "with mean μ ∈ ℝ and variance σ² > 0" is "with mean μ and variance σ² with μ ∈ ℝ and σ² > 0"."""
    tokens: list[Token] = []
    ranges: list[Token] = []
    end = 0
    for position, token in enumerate(words.tokens):
        if (stop := words.at(_PARAMETER, position)) and (token == "with" or words.have(_ASSUMES, 0, stop)):
            end = stop if position <= end or words.spelled[position] not in ("and", ",") else end
        if position < end and isinstance(token, Formula) and _is_a_range_of_one(token):
            ranges += ["and" if ranges else "with", token]
            token = of_text(token.subject, token.place)
        if position >= end:
            tokens, ranges = tokens + ranges, []
        tokens.append(token)
    tokens += ranges
    return words if len(tokens) == len(words) else replace(words, tokens=tokens)


def _is_a_range_of_one(formula: Formula) -> bool:
    return formula.form in (Form.RANGE, Form.NAMING) and len(formula.names) == 1 and not formula.displayed


def _with_domains(words: Words) -> Words:
    """ "f(x) = 2x on [0, 1]" is "f(x) = 2x for x ∈ [0, 1]"."""
    tokens = list(words.tokens)
    for position in range(len(tokens) - 2):
        match tokens[position : position + 3]:
            case [Formula() as rule, "on", Formula() as domain] if _INTERVAL.fullmatch(domain.bare):
                if named := _OF_ONE_LETTER.match(rule.bare):
                    within = of_text(rf"{named[1]} \in {domain.bare}", domain.place)
                    tokens[position + 1 : position + 3] = ["for", within]
    return words if tokens == list(words.tokens) else replace(words, tokens=tokens)


def _with_families_listed(words: Words) -> Words:
    """ "Xᵢ, i = 1, …, n, are" is "X₁, …, Xₙ are"."""
    for position in range(len(words) - 4):
        match words.tokens[position : position + 5]:
            case [Formula() as name, "," | "(", Formula() as indices, "," | ")", "be" | "are"]:
                listed = _INDICES.fullmatch(indices.bare)
                if listed and (letter := re.fullmatch(rf"(\\?[A-Za-z]+)_\{{?{listed['i']}\}}?", name.bare)):
                    family = of_text(rf"{letter[1]}_1, \dots, {letter[1]}_{listed['last']}", name.place)
                    return replace(
                        words, tokens=[*words.tokens[:position], family, *words.tokens[position + 4 :]]
                    )
    return words
