"""What the names of environments mean."""

import re

from chalkcheck.read.source.tree import Kind

DISPLAYS = frozenset(
    {"equation", "displaymath", "align", "alignat", "xalignat", "flalign", "eqnarray", "gather", "multline"}
    | {"IEEEeqnarray", "dmath", "empheq"}
)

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
