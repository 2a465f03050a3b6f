"""The macros that a web site's settings give to MathJax or KaTeX. No script is run."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from chalkcheck.read.source.files import Project, Source
from chalkcheck.read.source.markdown import FRONT_MATTER

CONFIGURATIONS = frozenset({".yml", ".yaml", ".html", ".js", ".mjs", ".ts", ".json", ".py"})

_SETTINGS = ["_quarto.yml", "_metadata.yml"]
_SETTINGS += ["_config.yml", "conf.py", "myst.yml", "mkdocs.yml", "_output.yml"]
# What else a generator reads, if the first file is there.
_BESIDE = {
    "_config.yml": ["_layouts/default.html", *(f"_includes/{x}.html" for x in ("head", "mathjax", "katex"))],
    "_bookdown.yml": ["index.Rmd"],
    ".obsidian/app.json": ["preamble.sty"],
}
_LAYOUT = re.compile(r"""(?m)^layout: *["']?(?!default\b)([\w-]+)""")  # of a Jekyll page
_INCLUDES = re.compile(r"(include-)?(in[-_]header|before[-_]body)|extra_javascript|metadata-files")
_DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|g?def|let|Declare[A-Za-z]+|usepackage|input)\b")
_HINT = re.compile(rf"(?i:macros)|\bmath:|{_INCLUDES.pattern}|{_DEFINITION.pattern}")
_PIECE = re.compile(
    r"""(?://|\#).* | /\*(?s:.*?)(?:\*/|\Z) | <!--(?s:.*?)(?:-->|\Z)
    | (?P<raw>String\.raw|\b[rR])?
      (?P<quote>\"\"\"|'''|["'`])(?P<string>(?s:\\.|(?!(?P=quote))[^\\])*+)(?:(?P=quote)|\Z)
    | (?P<word>\w+|[][{}:=,])""",
    re.VERBOSE,
)


def site_files(page: Path, text: str, project: Project) -> Iterator[Path]:
    """The settings that a site generator would apply to the page, the outermost first."""
    folder, front = Path(os.path.realpath(page)).parent, FRONT_MATTER.match(text)
    layouts = [f"_layouts/{name}.html" for name in _LAYOUT.findall(front[1] if front else "")]
    for above in reversed([folder, *folder.parents]):
        if above.is_relative_to(project.bound):
            here = page.parent / os.path.relpath(above, folder)
            beside = (names for mark, names in _BESIDE.items() if project.find([mark], [here]))
            for name in (*_SETTINGS, *(name for names in beside for name in names), *layouts):
                if path := project.find([name], [here]):
                    yield path


def configured(source: Source, project: Project) -> tuple[str, list[str]]:
    """The definitions in settings or in a page, as LaTeX, and the files that are named as holding more."""
    suffix, text = source.path.suffix.lower(), source.text
    if suffix in (".yml", ".yaml"):
        return _in_yaml(text, source, project)
    if suffix in CONFIGURATIONS and suffix != ".html":
        return _in_script(text), []
    front = FRONT_MATTER.match(text)
    latex, names = _in_yaml(front[1], source, project) if front else ("", [])
    return latex + _in_page(re.sub(r"(?ms)^```(?!\{=html|\{raw).*?(^```|\Z)", "", text)), names


def _definition(name: str, body: str, count: str = "", default: str | None = None) -> str:
    name, count = name.removeprefix("\\"), count or max(re.findall("#([1-9])", body), default="0")
    optional = "" if default is None else f"[{default}]"
    return f"\\renewcommand{{\\{name}}}[{count}]{optional}{{{body}}}\n"


def _in_page(html: str) -> str:
    parts = re.finditer(r"(?s)<!--.*?(?:-->|\Z)|<script\b(.*?)(?:</script>|\Z)", html)
    return "".join(_in_script(part[1].partition(">")[2]) for part in parts if part[1])


def _in_script(code: str) -> str:
    """Read the literals of JavaScript, JSON or Python: `macros: {RR: "…", norm: ["…", 1]}`."""
    latex: list[str] = ["\\usepackage{physics}"] if "[tex]/physics" in code else []
    entry: list[str] = []
    depth, recent = 0, ""
    for piece in _PIECE.finditer(code):
        word, string = piece["word"], piece["string"]
        if string is not None and not piece["raw"]:
            string = re.sub(r"""\\([\\"'`])""", r"\1", string)
        if not depth:
            depth = int(word == "{" and bool(re.search(r"(?i)macros\]?[:=]$", recent)))
            recent = (recent + (word or string or ""))[-20:]
            latex += [f"{string}\n"] if string and _DEFINITION.search(string) else []
        elif word in ("[", "{", "]"):
            depth += -1 if word == "]" else 1
        elif word == "}" or (word == "," and depth == 1):
            depth -= word == "}"
            latex += [_definition(*entry)] if 2 <= len(entry) <= 4 and depth <= 1 else []
            entry = []
        elif string is not None or (word and word.isalnum() and (not entry or word.isdigit())):
            entry.append(word or string)
        elif word and word not in ":,":
            entry += [""] * 5  # Its value is computed.
    return "".join(latex)


def _in_yaml(text: str, source: Source, project: Project) -> tuple[str, list[str]]:
    if not _HINT.search(text):
        return "", []
    import yaml

    try:
        waiting = [("", yaml.compose(text, yaml.SafeLoader))]
    except (yaml.YAMLError, ValueError, RecursionError):
        project.warn(source.place(0, 0), "these settings are not valid YAML, so their macros are not read")
        return "", []
    latex, names, seen = [], [], set()
    while waiting:
        key, node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            entries = [(name.value, value) for name, value in node.value if name.id == "scalar"]
            for name, value in reversed(entries):
                if key.lower().endswith("macros") or (key == "math" and name.startswith("\\")):
                    parts = value.value if value.id == "sequence" else [value]
                    if value.id == "mapping":
                        parts = [part for field, part in value.value if field.value == "macro"]
                    if 0 < len(parts) <= 3 and all(part.id == "scalar" for part in parts):
                        latex.append(_definition(name, *(part.value for part in parts)))
                else:
                    waiting.append((key if name == "file" else name, value))
        elif isinstance(node, yaml.SequenceNode):
            waiting += ((key, each) for each in node.value[::-1])
        elif node is not None and "<script" in node.value:
            latex.append(_in_page(node.value))
        elif node is not None and _DEFINITION.search(node.value):
            latex.append(f"{node.value}\n")
        elif node is not None and _INCLUDES.fullmatch(key):
            names.append(node.value)
    return "".join(latex), names
