"""What the names of environments mean."""

import re
from enum import StrEnum, auto

DISPLAYS = frozenset(
    {"equation", "displaymath", "align", "alignat", "xalignat", "flalign", "eqnarray", "gather", "multline"}
    | {"IEEEeqnarray", "dmath", "empheq"}
)


class Kind(StrEnum):
    THEOREM = auto()  # its hypotheses hold in it and in its proof
    PROOF = auto()
    DEFINITION = auto()  # its formulas are stated, and its definitions outlast it
    ASSUMPTION = auto()  # its formulas are hypotheses that outlast it
    ASIDE = auto()  # an example or a remark: what it assumes ends with it


_NAMES = {
    Kind.PROOF: r"(my)?proof\w*|pf|prf|solution|sol|soln|answer",
    Kind.THEOREM: r"(my)?(theorem|thm|theo|lemma|lem|proposition|prop|prp|corollary|coro?|claim|fact"
    r"|conjecture|cnj|observation|property|(solved)?exercise|exr|problem|question)",
    Kind.DEFINITION: r"(my)?(definition|defn?|defi|dfn|notation)",
    Kind.ASSUMPTION: r"assumption|assum|asm|hypothesis|hyp|condition",
    Kind.ASIDE: r"(counter)?example|exm|ex|remark|rem|rmk|algorithm|warning",
}


def kind_of(name: str) -> Kind | None:
    name = name.lower().rstrip("*")
    return next((kind for kind, names in _NAMES.items() if re.fullmatch(names, name)), None)
