"""What the names of environments mean."""

import re
from functools import lru_cache

from chalkcheck.read.source.tree import Kind, Reason

DISPLAYS = frozenset(
    {"equation", "displaymath", "align", "alignat", "xalignat", "flalign", "eqnarray", "gather", "multline"}
    | {"IEEEeqnarray", "dmath", "empheq"}
)
VERBATIM = (
    *("verbatim", "verbatim*", "Verbatim", "BVerbatim", "spverbatim", "lstlisting", "minted"),
    *("filecontents", "filecontents*", "pycode", "sageblock", "Sinput", "Soutput", "Highlighting"),
)
# Those in which no mathematics is looked for, unless the author defines them otherwise.
HIDDEN = {
    **dict.fromkeys([*VERBATIM, "alltt", "semiverbatim"], Reason.CODE),
    **dict.fromkeys(["tikzpicture", "tikzcd", "pspicture", "circuitikz", "forest", "asy"], Reason.PICTURE),
    "comment": Reason.COMMENT,
}

_NAMES = {
    Kind.PROOF: r"(my)?proof\w*|pf|prf|solution|sol|soln|answer",
    Kind.THEOREM: r"(my)?(theorem|thm|theo|lemma|lem|proposition|prop|prp|corollary|coro?|claim|fact"
    r"|conjecture|cnj|observation|property|(solved)?exercise|exr|problem|question)",
    Kind.DEFINITION: r"(my)?(definition|defn?|defi|dfn|notation)",
    Kind.ASSUMPTION: r"assumption|assum|asm|hypothesis|hyp|condition",
    Kind.ASIDE: r"(counter)?example|exm|ex|remark|rem|rmk|algorithm|alg|warning",
}


@lru_cache(maxsize=1024)
def kind_of(name: str) -> Kind | None:
    name = name.lower().rstrip("*")
    return next((kind for kind, names in _NAMES.items() if re.fullmatch(names, name)), None)
