"""The words that open and join clauses. A new phrase is one line here, in the notation of `tables`."""

from enum import Enum, auto

from chalkcheck.read.prose.clauses import Act
from chalkcheck.read.prose.tables import Table, phrase


class Link(Enum):
    """Words whose act depends on the clause that they stand in."""

    FOR = auto()  # a condition, if a range or a value follows at once
    WITH = auto()  # more of a hypothesis, and otherwise like "where"
    SUCH_THAT = auto()  # more of a hypothesis, and otherwise a value that is sought
    SATISFIES = auto()  # more of a hypothesis, and otherwise a claim
    HOLDS = auto()  # the verb of a hypothesis that has yet to say anything, and otherwise a claim
    BY = auto()  # the value of what is being defined, and otherwise a claim
    RULE = auto()  # a definition, if a naming follows
    ELSE = auto()


_SHOW = "(show|prove|check|verify|establish|argue)"
_ASSUME = r"(assum|suppos|requir)\w+( that)?"

OPENERS = Table[Act | Link](
    {
        rf"(we )?(not|cannot|\w+n't|without|never|no longer) (\w+ )?{_ASSUME}": Act.QUOTE,
        rf"(we )?(might|would)( \w+)? {_ASSUME}": Act.QUOTE,
        rf"(rather than|instead of|would be \w+ to) {_ASSUME}": Act.QUOTE,
        rf"(later( on)?|next (section|chapter|lecture|week))( ,)? we (will |shall )?{_ASSUME}": Act.QUOTE,
        r"consider(ing)? (testing|the event)(?= \$)|(suppose|assume)( that)? we observe that": Act.QUOTE,
        rf"((false|wrong|tempting) to|(should|can|could|do) we) {_ASSUME}": Act.QUOTE,
        r"(not|cannot|\w+n't|never|could|might) (set|take|choose|pick|let|define|put)": Act.QUOTE,
        r"(first|last) (time|round|step) (that|when)": Act.QUOTE,
        r"(cases|possibilities)( [:,])?(?= \$ (,|and|or))": Act.QUOTE,
        r"on the event( that)?": Act.CASE,
        r"rather than|instead of|(event|probability|chance|hypothesis) (that|where|in which)": Act.QUOTE,
        r"probability of(?= \$)|condition(al|ally|ed|ing) on|from(?= \$ (to|through))": Act.QUOTE,
        rf"(we )?(\w+ )?(want|wish|need|have|like|remains|suffices|enough|is) to {_SHOW}": Act.GOAL,
        rf"we ((will|shall|now|first|next|also|then) )*(claim|{_SHOW})": Act.GOAL,
        rf"to ({_SHOW}|see) that|^{_SHOW}|proof that": Act.GOAL,
        r"if and only if|iff|only if|(exactly|precisely|only) when|unless|whether|subject to": Act.SEEK,
        r"we (\w+ )?((end|wind) up with|are left with|arrive at)": Act.CLAIM,
        r"(we )?solves?|solutions? (of|to)|roots? of|we (want|need|seek)|(?<!we )find(?! that| :)": Act.SEEK,
        r"(suffices|is enough|is sufficient) (that|if|to (have|ensure))": Act.SEEK,
        r"^there are(?= \$ \w+s )": Act.WHERE,  # "There are K ≥ 2 experts"
        r"there (\w+ )?(exists?|is|are)|for (some|an? suitable)": Act.WITNESS,
        r"since|because|us(e|es|ed|ing)|(by|from|with) the fact that": Act.REASON,
        r"by (the )?(definition|assumption|hypothesis)|(the|this) definition|let us|let's": Act.CLAIM,
        r"(?<!suppose , )(?<!assume , )for (example|instance)": Act.CLAIM,
        r"for (this|that|simplicity)|in (this|that|which) case": Act.CLAIM,
        r"(we )?(defin|denot)(e|es|ing)( by)?": Act.DEFINE,
        r"(defined|denoted)( \w+ly)? (as|by|to be|via|through)": Act.DEFINE,
        r"defined(?= in terms| for| :| \$)|abbreviate|(by )?convention|stands for": Act.DEFINE,
        r"update( rule| step|s)?|recursively|repeat|iterates(?= \$)": Link.RULE,
        r"(we )?(let|letting|fix|fixing|consider(?= any| an arbitrary| another))": Act.LET,
        r"(we )?(\w+ )?(assume|suppose|require)|assumes|assuming|supposing|requiring": Act.ASSUME,
        r"under the (assumption|hypothesis|condition)s?(?= that| \$)": Act.ASSUME,
        r"(we )?(put|take|choose|pick|consider|substitute|insert)|plug(ging)?( in)?": Act.CHOOSE,
        r"(^|(we|and|then|now|to|us|can|,) )set": Act.CHOOSE,
        r"setting|putting|taking|choosing|picking|considering|substituti(ng|on)": Act.CHOOSE,
        r"(we )?(introduce|write)|inserting|introducing|writing|(the|this|our) choice( of)?": Act.CHOOSE,
        r"(that|which) satisf(y|ies)": Link.SUCH_THAT,
        r"(we|one) (\w+ )?(have|has|get|gets)( that)?|(it )?holds( that)?": Link.HOLDS,
        r"(given )?(by|as(?= \$| :))": Link.BY,
        r"then|thus|hence|therefore|so|we|one (obtains|finds)|(it )?follows(?! an? | the )": Act.CLAIM,
        r"gives?|yields?|impl(y|ies)|shows?|becomes?|leads? to|note|notice|observe|recall|i\.e": Act.CLAIM,
        r"that is|equivalently|in particular|which|equals|consequently|get|obtain|(re)?written": Act.CLAIM,
        r"otherwise|else|if not": Link.ELSE,
        r"where|here|^given|(we|you) are given|given(?= (an?|any|two|some) )": Act.WHERE,
        r"(?<!\ba )(?<!any )(?<!some )given( that)?": Act.QUOTE,
        r"(?<!associated )(?<!compared )with(?! probability| respect| equality| high)": Link.WITH,
        r"for (almost )?(all|any|every|each|(an )?arbitrary)|(in|at) (each|every|any)": Act.EVERY,
        r"if|when|whenever|provided( that)?|as long as": Act.CASE,
        r"(for|at)(?! least| most| which| example| instance)|case( \d+)?": Link.FOR,
        r"such that|s\.t|(for|at) which|satisfying": Link.SUCH_THAT,
        r"satisfy|satisfies|obeys?": Link.SATISFIES,
    }
)

_ASIDE = r"(that|also|further\w*|now|next|moreover|instead|again|the following|, for (example|instance) ,|:)"
_GOES_ON = r"(,|and|, and|;|as well as)"

NOTHING_BETWEEN = phrase(rf"({_ASIDE}( |$))*")  # an opener and its formula, as in "suppose further that"
LIST_GOES_ON = phrase(rf"{_GOES_ON}( {_ASIDE})*")
CLAUSE_GOES_ON = phrase(r".*\b(and|as well as)( [^ ,]+){0,6}", r",( [^ ,]+){0,3}")
AND_ANOTHER = phrase(r".*\band( [^ ,;:]+){0,6}")
FEW_WORDS = phrase(r"([^ ,]+( |$)){0,5}")
BEFORE_A_DISPLAY = phrase(r"([^ ,]+ ){0,12}(that|is|be)( :)?")
ANOTHER_CLAUSE = phrase(r"then|we|it|and|\$")
BEGINS_ANEW = phrase(r"[;(]|that|and|but|while|whereas|then|so|thus|hence|or")
PAUSE = phrase(r"[,;:]")
NEXT_SUBJECT = phrase(r"(, and|and|,)(?= \$)")
MORE_OF_A_LIST = phrase(r"(, )?and \$|, then")
EVENT = phrase(r"event")
OR = phrase(r"(, )?or( if| when| that| else)?(?= \$)")
EACH_OF = phrase(r"(each|all|both) of")
GOVERNS = phrase(
    r"(of|on|in|to|at|by|than|over|from|between|among|under|against|near|(\w+ed|together) with)"
    r"( the| an?)?( \$ and)?"
)
COPULA = phrase(
    r"(is|are) (called|said to be)(?= [^.]* (if|iff|when)( |$))",
    r"to be|be|is|are|being|denotes?|represents?|has|have|follows?(?= an? | the )",
)
VERB_OF_PLACE = phrase(
    r"takes? values|lies?|m(in|ax)imi[sz]es?", r"(independent(ly)?|i\.?i\.?d\.?|fixed)(?= (and|with|[,.])|$)"
)
CALLS = phrase(r"call(?= [^.]* (if|iff|when)( |$))")  # "we call f convex if" has no verb after f
NO_PREDICATE = phrase(
    r"equal|given|defined|called|said|known|used|then|also called|what|as|that",
    r"\$(?! -| independent| i\.?i\.?d|( [-\w]+){0,3} matri)",
)
QUALIFIER = phrase(r"(drawn )?with|having")  # after "a random variable X"
WITHIN_A_PREDICATE = phrase(
    r"with|taking values|given|by|for(?= \$)(?<=(?:tor|ate|sed) for)|conditional\w* on|at"
)
END_OF_PREDICATE = phrase(
    r"[;:.?]|\((?! (not necessarily|possibly) \w+ \))",
    r"(, )?(and|but|while|whereas) (that|let|if|for|we|assume|suppose|the|\$(?! -))",
    r", (?!with|and|not|but|each|\S+ (,|and|random)|possibly|independent\w*)\S+",
)
SELECTS = phrase(  # after these, "such that" picks some things out, and says nothing of the others
    r".*\b(set|number|collection|family|class|fraction|proportion) of( [^ ,]+){1,4}",
    r".*\bthe (first|last|smallest|largest|least|greatest)( \w+){0,2} \$",
    r".*\bthe ((first|last) (time|round|step)|region|set|part|locus)",
    r".*\b(is|are|exists?) no( \w+){0,2}( \$)?",
)
NOT_SURELY = r"with (high )?probability(?! (one|1))|w\.h\.p|w\.p(?! \. 1)"
EXCEPTION = phrase(  # what stands next to these does not always hold
    NOT_SURELY,
    r"unless|except|eventually|infinitely often|^conditional(ly)? on \$ ,",
    r"(at (least|most) )?(?<!each )(?<!every )one of",
    r"(?<=\$ )(conditioned (on|to)|truncated|clipped|censored)",
    r"(?<=\$ )(occurs|happens|(outside|off|away from) (an?|the|some))",
)
IN_A_WEAKER_SENSE = r"in (distribution|law|expectation|probability|the limit)|on average"
_NOT_EXACTLY = rf"{IN_A_WEAKER_SENSE}|approximately|asymptotically|locally"
WEAKER = phrase(  # a relation before these does not hold as it is written
    rf"{_NOT_EXACTLY}|near \$",
    r"for (\S+ )?-?(almost (all|every|any)|a\.e\.?)|almost everywhere",
    r"stochastically|up to (\w+ ){0,2}(constant|factor|term)s?",
    r"(given|conditional(ly)? on) \$(?= [.,]|$)",
)
_INDICES = r"(round|step|time|iteration|arm|action|expert|state|coordinate|point|example)s?|index|indices"
_ANY_AT_ALL = r"the|time|fixed|given|single|possible|positive|\$"
SOME_INDICES = phrase(  # nor, for every index, does what stands next to these
    r"(for|on|in|at) (at (least|most)|exactly|only|all but|half|most|many)",
    rf"(for|on|in|at) (all|every|each|any)( the)? (?!({_ANY_AT_ALL}) )[-\w]+ ({_INDICES})",
    r"(for|on|in|at) (all|every|each|any)( \w+)? \$ (outside|not|except|after|before|other than)",
    r"(?<=\$ )(after|before|during|outside) the",
)
PLAIN_RANGE = phrase(  # nothing else may stand between "for all" and its letters
    rf"(({_ANY_AT_ALL}|{_INDICES}|of|an?|two|three|pairs?|choices?|values?|arbitrary|sequences?|and|[,:]"
    r"|(non-?)?(negative|zero)|(real|integer|natural|number|vector|function|event|constant|scalar)s?"
    r"|random|variables?|matri(x|ces)|parameters?|elements?|inputs?)( |$))*"
)
NARROWS_A_RANGE = phrase(  # after those letters
    r"near|close to|(in|from|on|inside|within|outside) (the|an?|some|its|their)|(\w+ly )?(large|small)",
    r"of the form|even|odd|prime|rational|not|except|other than|\w+(ble|ed|ing) (by|to|in|on|from)",
)
WHICH_VALUES = phrase(
    r"such that|(for |at )?which|that (is|are|\w+s)|with(?! probability (one|1))|satisfying"
)
ONLY_WHEN = phrase(r"if|when(ever)?|until|while|once|(, )?(provided|as long as)")
UNSETTLES_A_WORD = phrase(r"not|no|never|impl(y|ies)|one of|\$ (, )?or")  # in the words that explain it
_LOOSELY = rf"{_NOT_EXACTLY}|(typical|usual|most|occasional|rough|ideal|hopeful|wrong)ly|often|sometimes"
LOOSELY = phrase(_LOOSELY)
GOES_ON_IN_WORDS = phrase(  # the formula before these is not all that is said
    r"plus|minus|times (an?|the|some)|divided|rounded|percent|thousand|[mb]illion|or (more|less|so)|up to",
    r"for \$ (\w+ly )?(small|large|near|close)",
    r"(, )?(and|then|and then) (project|clip|round|truncate|normali[sz]e|rescale|threshold)",
    r"(be|is) the (diagonal|boundary|constraint|equation|curve|circle|surface)(?= [.,]| of|$)",
)
ONE_CASE = phrase(  # "Y = 1" before these only says what that value stands for
    r"(denot|indicat|correspond|represent)\w*|means?|gives|is (allowed|possible)|initially",
    r"for the(?! (rest|remainder|moment|sake|proof))",
)
UNSURE_BEFORE = phrase(  # in its clause, these may take back a hypothesis or weaken it
    _LOOSELY,
    r"no|neither|nor|never|not(?! necessarily)|some( \w+){1,2} (satisf\w+|ha(s|ve))",
    r"(some|most|one)( \w+){0,2} \$ (is|are)",
    r"believes?|thinks?|hopes?|claims?|guesses|goal|aim|authors|people|books|(common|usual|customary) to",
)
_COMPOUND = r"loss|step|learning|random|stochastic|noise|reward|cost|feature|data|gradient|error|weight|mean"
OF_SOME_TERMS = phrase(  # before a formula with an index, these may mean only some of its values
    rf"the (?!({_COMPOUND}|following|same) )[a-z]+ [a-z]+s (satisfy|have|obey)(?= \$)",
    r"(assume|suppose)( that)? the \$ -?th",
    r"(on|in|at) an? [a-z]+ (round|step|iteration)",
)
UNSURE_AFTER = phrase(  # and so may these, right after it
    _LOOSELY,
    r"on (the|an?|some|\$)(?! other)|under|during|initially|at first|most of|up to|modulo|to \w+ order|as \$",
    r"in the(?! (sequel|following|rest|above|proof|definition|sense))|with \w+ probability",
    r"(, (say , )?)?n?or|impl(y|ies)|only if|if and only if|iff|(is|are) (not|never|too)",
    r", (ignoring|neglecting|which (may|might|can|need)|but (we do )?not)|for (large|small|most)",
)
STARTING = phrase(r"initiali[sz]\w+|initially|(start|begin)\w* (with|at|from|by setting)")
AT_THE_START = phrase(r"(be|is|as) the (start\w*|initial)|at the (start|beginning|outset)|initially")
NOT_EVERY = phrase(
    r"for (some|most|(all but )?(in)?finitely many|(all )?(\w+ly )?(large|small)( enough)?)(?= \$)"
)
LOOSE_END = phrase(r"with|for|at|and|,")
DENIAL = phrase(r"fails|does not hold|is (false|violated)")
NAMES_A_WORD = phrase(r"say|said|call|called|termed")
EXPLAINS_A_WORD = phrase(r"if|iff|when|whenever|provided")

OPERATION = phrase(
    r"rearrang\w+|equivalently|equivalent to|rewrit\w+|solving|divid(e|ing)|multiply(ing)?",
    r"simplif\w+|squaring|taking (the )?(log|square root|exponential)\w*|both sides|in other words|that is",
    r"subtracting|adding|i\.e|isolat\w+",
)

# The words around an inline formula that are part of its arithmetic.
BEFORE_A_PART = phrase(r"\d[\d.]*|[+×/]|of|times|plus|minus|twice|over")
AFTER_A_PART = phrase(r"\d[\d.]*|[+×/%]|thousand|[mb]illion|percent|per|times|[kmgt]i?b|k?m|hours?|minutes?")
