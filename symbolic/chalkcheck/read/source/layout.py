"""The blocks of a Markdown text, as markdown-it finds them, also within directives."""

import re
from collections import defaultdict
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from chalkcheck.read.source.environments import kind_of
from chalkcheck.read.source.files import Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

_MOST_DEPTH = 10  # of directives
_MOST_ROWS = 50  # of a display, that are looked through for its opener
_KINDS = {"fence": "fence", "code_block": "code", "heading_open": "heading", "list_item_open": "item"}
_KINDS |= {"bullet_list_open": "list", "ordered_list_open": "list", "table_open": "table"}
_KINDS |= {"blockquote_open": "quote", "admonition_open": "admonition"}
_CODE = re.compile(
    r"code.*|sourcecode|literalinclude|raw|eval-rst|mermaid|graphviz|dot|tikz|toctree|index|bibliography|jupyter-.*"
    r"|ipython.*|doctest|test(code|output)|plot|r|python|julia|bash|sh|sql|ojs|stan|matlab|octave|js|css|html|cpp"
)
_FENCE = re.compile("`{3,}|~{3,}")


class Part(NamedTuple):
    kind: str
    start: int  # of its first line
    end: int  # of the line after it
    info: str = ""  # what follows a fence, or the level of a heading
    inside: tuple[int, int] = (0, 0)  # what stands between the fences
    closed: bool = True


def directive(info: str) -> str:
    """The name in ```{name}, as MyST and knitr write it."""
    name = re.match(r"\{([A-Za-z][\w:-]*)(?:[ ,].*)?\}", info)
    return name[1] if name else ""


def is_code(info: str, chunks: bool) -> bool:
    name = directive(info).lower()
    if chunks:
        return not (kind_of(name) or name in ("block", "block2", "asis", "math"))
    return not name or bool(_CODE.fullmatch(name))


def parts_of(source: Source, start: int, chunks: bool) -> dict[int, list[Part]]:
    """The blocks from `start` on, under the offset of their first line, the outermost first."""
    parts: dict[int, list[Part]] = defaultdict(list)
    lines, starts = source.text.split("\n"), source.starts

    def parse(text: str, above: int, depth: int) -> None:
        blocks = _parser().parse(text) if depth <= _MOST_DEPTH else []
        for index, block in enumerate(blocks):
            if not (block.map and (kind := _KINDS.get(block.type))):
                continue
            first, last = (min(above + line, len(lines)) for line in block.map)
            if kind == "code" and blocks[max(index - 1, 0)].type == "admonition_close":
                parse(block.content, first, depth + 1)  # The plugin ends one at two empty lines.
                continue
            end = lines[last - 1].strip("> \t\xa0") if last > first + 1 else ""
            closed = kind != "fence" or (end.startswith(block.markup) and not end.strip(block.markup))
            inside = min(starts[first + 1], len(source.text)), min(starts[last - closed], len(source.text))
            info = str(int(block.tag[1]) - 1) if kind == "heading" else block.info.strip()
            parts[starts[first]].append(Part(kind, starts[first], starts[last], info, inside, closed))
            if kind == "fence" and not is_code(info, chunks) and directive(info) != "math":
                parse(block.content, first + 1, depth + 1)

    # A content tab of MkDocs is laid out as an admonition is.
    text = re.sub(r'(?m)^( *)===[+!]?(?= +")', r"\1!!!", source.text[start:].replace("\xa0", " "))
    parse(text, source.line(start) - 1, 0)
    return parts


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.admon import admon_plugin
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "html_block", "reference"])
    parser.use(admon_plugin).use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.at("fence", _fence, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def _fence(state: "StateBlock", first: int, end: int, silent: bool) -> bool:
    """A fence that is not closed before the next one opens ends at an empty line, and hides no more."""
    from markdown_it.rules_block import fence

    def text(line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]

    if text(first).startswith("~~~"):  # Within a display these are spaces.
        above = takewhile(bool, map(text, range(first - 1, max(first - _MOST_ROWS, -1), -1)))
        if len(re.findall(r"\$\$|\\begin|\\end|(?<!\\)\\[][]", "\n".join(above))) % 2:
            return False
    if silent or not fence(state, first, end, True) or not (marker := _FENCE.match(text(first))):
        return fence(state, first, end, silent)
    alike = (line for line in range(first + 1, end) if text(line).startswith(marker[0]))
    closing = next((line for line in alike if not state.is_code_block(line)), None)
    if closing is None or text(closing).strip(marker[0][0] + " \t"):
        end = next((line for line in range(first + 1, closing or end) if state.isEmpty(line)), closing or end)
    return fence(state, first, end, silent)
