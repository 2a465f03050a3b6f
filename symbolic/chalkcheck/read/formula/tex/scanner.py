"""Tokens to atoms: commands take their arguments, and scripts go to their nucleus."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from chalkcheck.read.formula import limits
from chalkcheck.read.formula.limits import Unread
from chalkcheck.read.formula.tex import spellings
from chalkcheck.read.formula.tex.atoms import ROUND, Atom, Atoms, Sort, find, has, split
from chalkcheck.read.formula.tex.brackets import paired
from chalkcheck.read.formula.tex.fonts import accented, in_font, is_word, named
from chalkcheck.read.formula.tex.spellings import ACCENTS, FONTS, OPERATOR_NAMES, RELATIONS
from chalkcheck.read.formula.tex.tokens import Token, phrases, plain_text, tokens

_LETTERS = re.compile(r"(?<![A-Za-z\\])[A-Za-z]{2,}")
_NUMERAL = re.compile(r"[0-9]*(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:(?:\.|\{,\})[0-9]+)?")
_RECURRING = re.compile(r"\.?\s*\\(?:overline|bar|dot)\s*\{?[0-9]+\}?")
_TAG = re.compile(r"\\(?:text|math)\w*\s*\{\s*\((I{1,3}|IV)\)\s*\}|\((?:(II|III|IV)|\\star|\\ast|\*)\)")
_SLIDES = re.compile(r"\s*<([^<>]*)>")
_SCIENTIFIC = re.compile(r"(1|[0-9]*\.[0-9]+)e[-+]?[0-9]+")
_WORDS = re.compile(r"(?:[A-Za-z.\-\s~]|\\[,;! ])+")
_COMMENT = re.compile(
    r"(?:\s|\\parbox\s*\{[^{}]*\}\s*\{|\\(?:small|footnotesize|scriptsize|tiny|raggedright))*(\(.*\)|\[.*\]|by\b.*\$.*)[\s.,}]*",
    re.IGNORECASE | re.DOTALL,
)
_TAKES_LIMITS = re.compile(r"\\(sum|prod|bigcup|bigcap)|E|\\math[a-z]+\{[EP]\}")
_CLAIMING = spellings.EXACT | spellings.DEFINING
LABELLING = "label"  # the note on the = that a brace with a bare label stands for
_NEGATED = {"=": r"\ne", r"\in": r"\notin", r"\equiv": r"\ne"}
_COMMANDS = spellings.GREEK - {r"\mu", r"\nu", r"\xi", r"\Xi", r"\Pi"} | {r"\sqrt", r"\frac", r"\infty"}
_WIDEST_SPACE = 5  # in thin spaces: any more parts two formulas, as \quad does
_ROW_SKIP = re.compile(r"\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")
_ANCHOR = re.compile(r"\s*\[[tbc]\]")
_NOT_PLAINLY = re.compile(r"[dDLpP?!]|\+ ?[cC]?|(in )?(law|dist\w*\.?)|set|want|approx\w*\.?")
_DEFINING = re.compile(r"\\(Delta|triangle|vartriangle)\s*$")


def scan(source: str) -> Atoms:
    """The atoms of a formula. What cannot be read becomes an error atom, and costs only its own side."""
    return _scanned(source)[0]


def braced_claims(source: str) -> tuple[Atoms, ...]:
    r"""What its braces say of their parts, as \underbrace{a}_{\le 0} says that a ≤ 0."""
    return _scanned(source)[1]


@lru_cache(maxsize=4096)
def _scanned(source: str) -> tuple[Atoms, tuple[Atoms, ...]]:
    if len(source) > limits.LONGEST_FORMULA:
        raise Unread(f"the formula is longer than {limits.LONGEST_FORMULA:,} characters")
    limits.make_room()
    scanner = _Scanner(source)
    return paired(scanner.until(""), outermost=True), tuple(scanner.claims)


def _is_a_name(label: Atoms) -> bool:
    """As A, T₁, (II) and v(r) are."""
    if len(label) == 1 and label[0].is_bracket(ROUND):
        return [each.text for each in label[0].inside] == ["I"]
    return label[0].kind in ("letter", "word") and all(each.is_bracket(ROUND) for each in label[1:])


class _Scanner:
    def __init__(self, source: str) -> None:
        self.source, self.tokens = source, tokens(source)
        self.position = self.depth = 0
        self.claims: list[Atoms] = []
        self.doubled = 0  # how many scripts came on top of another, each of which nests what it stands on

    def peek(self, ahead: int = 0) -> str:
        position = self.position + ahead
        return self.tokens[position].text if 0 <= position < len(self.tokens) else ""

    @property
    def last(self) -> Token:
        return self.tokens[self.position - 1]

    def take(self) -> Token:
        if not self.peek():
            raise Unread(f"an argument is missing after '{self.tokens[-1].text}'")
        self.position += 1
        return self.last

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        self.position += found
        return found

    def skip_to(self, offset: int) -> None:
        while self.peek() and self.tokens[self.position].start < offset:
            self.position += 1

    def skip_option(self) -> None:
        if self.accept("["):
            self.nested(lambda: self.until("]"))

    def atom(self, kind: Sort, text: str, first: Token, *parts: Atoms) -> Atom:
        return Atom(kind, text, first.start, self.last.end, parts)

    def until(self, closer: str, *, consume: bool = True) -> list[Atom]:
        """The atoms up to a closing token."""
        atoms: list[Atom] = []
        spaced = 0
        while (text := self.peek()) != closer and (consume or text not in ("", "}", "$", r"\end")):
            if not text:
                raise Unread(f"a '{closer}' is missing")
            if text in spellings.THIN_SPACES:
                spaced += 1 if self.take().text == r"\," else 2
                if spaced > _WIDEST_SPACE and closer != "}" and atoms and atoms[-1].sign != r"\quad":
                    atoms.append(self.atom("sign", r"\quad", self.last))
            elif text in ("^", "_", "'") or (text == r"\prime" and atoms and atoms[-1].kind == "letter"):
                self.attach(atoms)
            elif new := self.placed_nucleus():
                if spaced and new[0].kind == "word" and self.peek() not in ("(", "[", "_", "^", r"\left"):
                    new[0] = replace(new[0], kind="text") if text in spellings.TEXTS else new[0]
                new = self.unbraced(atoms, new)
                atoms += [replace(new[0], spaced=True), *new[1:]] if spaced else new
                spaced = 0
        if consume and closer:
            self.take()
        return atoms

    def unbraced(self, atoms: list[Atom], new: list[Atom]) -> list[Atom]:
        """In `a {- b}`, as colours leave it, the sign joins the two on the page."""
        if new[0].kind != "group" or self.peek() in ("^", "_") or (atoms and atoms[-1].kind == "operator"):
            return new
        inside = new[0].inside
        return list(inside) if {inside[0].sign, inside[-1].sign} & spellings.BINARY else new

    def attach(self, atoms: list[Atom]) -> None:
        mark = self.take()
        is_prime = mark.text not in ("^", "_")
        script = (self.atom("sign", r"\prime", mark),) if is_prime else self.argument()
        glued = not is_prime and self.last.text.isdigit() and self.peek().isdigit()
        misplaced = (
            not atoms
            or atoms[-1].kind in ("text", "label", "remark")
            or (atoms[-1].kind == "sign" and atoms[-1].text not in spellings.SCRIPTABLE)
        )
        if misplaced or (glued and self.tokens[self.position].start == self.last.end):
            atoms.append(self.atom("error", f"cannot tell what '{mark.text}' applies to; use braces", mark))
            return
        base = replace(atoms.pop(), end=self.last.end)
        taken = base.sub if mark.text == "_" else [atom for atom in base.sup if atom.sign != r"\prime"]
        if taken:
            self.doubled += 1
            if self.doubled > limits.DEEPEST_NESTING:
                raise Unread(limits.TOO_DEEP)
            base = Atom("group", "", base.start, base.end, ((base,),))
        atoms.append(replace(base, sub=script) if mark.text == "_" else replace(base, sup=base.sup + script))

    def argument(self) -> Atoms:
        return paired(self.loose_argument())

    def loose_argument(self) -> list[Atom]:
        while self.peek() in spellings.THIN_SPACES:
            self.take()
        return self.nested(lambda: self.braced() if self.accept("{") else self.command(self.take()))

    def nested(self, read: Callable[[], list[Atom]]) -> list[Atom]:
        self.depth += 1
        if self.depth > limits.DEEPEST_NESTING + 2:  # the innermost letter may have a font and a script
            raise Unread(limits.TOO_DEEP)
        atoms = read()
        self.depth -= 1
        return atoms

    def braced(self) -> list[Atom]:
        atoms = self.until("}")
        if (cut := find(atoms, (r"\over", r"\choose"))) is None:
            return atoms
        kind: Sort = "frac" if atoms[cut].text == r"\over" else "binom"
        parts = (paired(atoms[:cut]), paired(atoms[cut + 1 :]))
        return [Atom(kind, "\\" + kind, atoms[0].start, atoms[-1].end, parts)]

    def verbatim(self) -> str:
        """An argument as it was typed."""
        first = last = self.take()
        depth = int(first.text == "{")
        while depth:
            if not self.peek():
                raise Unread("a '}' is missing")
            last = self.take()
            depth += (last.text == "{") - (last.text == "}")
        return self.source[first.end : last.start] if first.text == "{" else first.text

    def placed_nucleus(self) -> list[Atom]:
        """A lone atom takes up all that was typed for it, its font and braces included."""
        start = self.tokens[self.position].start
        atoms = self.nucleus()
        if len(atoms) == 1 and atoms[0].start != start:
            return [replace(atoms[0], start=start, end=self.last.end)]
        return atoms

    def nucleus(self) -> list[Atom]:
        first = self.take()
        numeral = _NUMERAL.match(self.source, first.start) if first.text in "0123456789." else None
        if numeral and (typed := _SCIENTIFIC.match(self.source, first.start)):
            self.skip_to(typed.end())
            return [self.atom("error", rf"write '{typed[0]}' with '\cdot 10^{{…}}'", first)]
        if numeral and numeral[0]:
            return self.numeral(numeral, first)
        if (tag := _TAG.match(self.source, first.start)) and self.is_at_an_operand():
            self.skip_to(tag.end())
            return [self.atom("word", f"({tag[1] or tag[2] or '*'})", first)]
        if run := _LETTERS.match(self.source, first.start):
            called = self.source[run.end() : run.end() + 6].startswith(("(", "[", r"\left"))
            if run[0] in OPERATOR_NAMES and (called or len(run[0]) > 2):
                self.skip_to(run.end())
                return [self.atom("operator", OPERATOR_NAMES[run[0]], first)]
            if "\\" + run[0] in _COMMANDS:
                self.skip_to(run.end())
                return [self.atom("error", f"'{run[0]}' lacks its backslash", first)]
            if is_word(run[0], called) and not self.source.startswith("e^", run.end() - 1):
                self.skip_to(run.end())
                return [self.atom("word", run[0], first)]
        if first.text == "{":
            return self.grouped(self.nested(self.braced), first)
        return self.command(first)

    def is_at_an_operand(self) -> bool:
        """Did a side or a term begin with the last token? After one, a (II) numbers the line."""
        before = self.peek(-3 if self.peek(-2) == "&" else -2)
        is_a_label = before == "{" and self.peek(-3) == "_" and self.peek(-4) == "}"
        return is_a_label or before in ("", r"\\", "+", "-") or before in RELATIONS

    def numeral(self, typed: re.Match[str], first: Token) -> list[Atom]:
        r"""`1{,}000` is a thousand, and `0{,}5` a half."""
        recurring = _RECURRING.match(self.source, typed.end())
        if recurring and "." in typed[0] + recurring[0]:
            self.skip_to(recurring.end())
            return [self.atom("error", "cannot read a recurring decimal; write it as a fraction", first)]
        self.skip_to(typed.end())
        digits = re.sub(r"(?<=^0)\{,\}|\{,\}(?![0-9]{3}(?![0-9]))", ".", typed[0], count=1)
        digits = re.sub(r"[^0-9.]", "", digits)
        if digits.count(".") > 1:
            return [self.atom("error", f"cannot read the number '{typed[0][:40]}'", first)]
        return [self.atom("number", digits, first)]

    def grouped(self, atoms: list[Atom], first: Token) -> list[Atom]:
        """Braces are kept only where they may say what a function or a script applies to."""
        scripted = self.peek() in ("^", "_")
        if len(atoms) <= 1 or (not scripted and atoms[-1].kind in ("text", "remark", "label")):
            return atoms
        inner = paired(atoms)
        if any(atom.kind == "error" for atom in inner) or has(inner, RELATIONS | {"&", r"\\"}):
            return atoms
        return list(inner) if len(inner) == 1 else [self.atom("group", "", first, inner)]

    def command(self, first: Token) -> list[Atom]:
        text = first.text
        if text in spellings.LETTERS or (text.isascii() and text.isalpha() and len(text) == 1):
            return [self.atom("letter", text, first)]
        if text.isascii() and text.isdigit():
            return [self.atom("number", text, first)]
        if text in spellings.BUILT_IN or text.lstrip("\\") in ("Var", "Cov", "Pr"):
            return [self.atom("operator", text.lstrip("\\"), first)]
        if text in spellings.INVISIBLE or text in spellings.TRANSPARENT:
            for _ in range((spellings.INVISIBLE | spellings.TRANSPARENT)[text]):
                self.verbatim()
            return self.grouped(self.loose_argument(), first) if text in spellings.TRANSPARENT else []
        if text in spellings.OVERLAYS:
            return self.overlay(first)
        if text in spellings.FRACTIONS or text in spellings.BINOMIALS:
            kind: Sort = "frac" if text in spellings.FRACTIONS else "binom"
            return [self.atom(kind, "\\" + kind, first, self.argument(), self.argument())]
        if text in spellings.SIZES or text in spellings.SIDED_BARS:
            return self.delimiter(first)
        if text in ACCENTS:
            return accented(ACCENTS[text], self.argument(), self.atom("sign", text, first))
        if text in FONTS or text == r"\mathop":
            return self.font(first)
        if text in spellings.TEXTS:
            return self.text(first)
        return self.special(first)

    def overlay(self, first: Token) -> list[Atom]:
        """What the last slide shows. What shows for a while only may stand in the place of something else."""
        slides = _SLIDES.match(self.source, first.end)
        self.skip_to(slides.end() if slides else 0)
        atoms = self.loose_argument() if self.peek() == "{" else []
        if slides and first.text == r"\only" and not slides[1].strip().endswith("-"):
            return [self.atom("error", rf"'\only<{slides[1][:20]}>' shows on some slides only", first)]
        return self.grouped(atoms, first)

    def annotated(self, first: Token) -> list[Atom]:
        """A label that begins with a relation sign is a claim. A name may stand for the part."""
        atoms = self.loose_argument()
        while self.accept("_") or self.accept("^"):
            start, depth = self.position, self.depth
            self.verbatim() if self.peek() == "{" else self.loose_argument()
            end, self.position = self.position, start
            with suppress(Unread):
                label, part = self.argument(), paired(atoms)
                if not (label and part) or has(part, RELATIONS):
                    pass
                elif label[1:] and label[0].sign in _CLAIMING:
                    self.claims.append((*part, *label))
                elif _is_a_name(label) and not has(part, {r"\dots"}):  # Under a run, it is a count.
                    sign = replace(self.atom("sign", "=", self.last), note=LABELLING)
                    self.claims.append((*label, sign, *part))
            self.position, self.depth = end, depth
        return self.grouped(atoms, first)

    def special(self, first: Token) -> list[Atom]:
        match first.text:
            case r"\sqrt":
                degree = paired(self.nested(lambda: self.until("]"))) if self.accept("[") else ()
                unbraced = first.end - first.start == 1 and self.peek() != "{"  # √ typed as a character
                if unbraced and not self.peek().isalpha():
                    return [self.atom("operator", "sqrt", first)]
                return [self.atom("sqrt", first.text, first, self.argument(), degree)]
            case r"\label" | r"\tag" | r"\intertext" | r"\shortintertext":
                self.accept("*")
                return [self.atom("label" if first.text == r"\label" else "remark", self.verbatim(), first)]
            case r"\marginpar" | r"\marginnote" | r"\sidenote" | r"\footnote":
                self.skip_option()
                note = self.atom("remark", self.verbatim(), first)
                if first.text == r"\marginnote":  # its offset comes last
                    self.skip_option()
                return [note]
            case r"\eqref" | r"\ref" | r"\cref" | r"\Cref" | r"\autoref":
                return [self.atom("remark", f"{first.text}{{{self.verbatim()}}}", first)]
            case r"\hspace":
                self.accept("*")
                return [] if self.verbatim().startswith("-") else [self.atom("sign", r"\quad", first)]
            case r"\overset" | r"\underset" | r"\stackrel":
                return self.stacked(first)
            case r"\underbrace" | r"\overbrace" | r"\underbracket" | r"\overbracket":
                return self.annotated(first)
            case r"\xrightarrow":
                self.skip_option()
                self.verbatim()
                return [self.atom("sign", r"\to", first)]
            case r"\substack":
                return [replace(a, text=",") if a.sign == r"\\" else a for a in self.loose_argument()]
            case r"\not" if self.peek() in _NEGATED:
                return [self.atom("sign", _NEGATED[self.take().text], first)]
            case r"\not" if self.peek():
                return [self.atom("error", rf"cannot read '\not{self.take().text}'", first)]
            case r"\pmod":
                return [self.atom("sign", r"\mod", first), *self.argument()]
            case r"\$":
                return []
            case r"\&" | r"\because" | "∵":
                return [self.atom("text", "and" if first.text == r"\&" else "where", first)]
            case r"\begin":
                return self.nested(lambda: self.environment(first))
            case r"\\":
                if skip := _ROW_SKIP.match(self.source, first.end):
                    self.skip_to(skip.end())
            case "}":
                raise Unread("a '}' has no '{'")
            case name if name[1:].isalpha() and name not in spellings.KNOWN_COMMANDS and self.peek() == "{":
                self.verbatim()  # a relation in the argument of an unknown command is no link
        return [self.atom("sign", first.text, first)]

    def delimiter(self, first: Token) -> list[Atom]:
        side = spellings.SIZES.get(first.text, "")
        text = self.take().text if first.text in spellings.SIZES else first.text
        text, side = spellings.SIDED_BARS.get(text, (text, side))
        text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        if text == "{" and self.peek(1) == "}":
            text, _ = self.take().text, self.take()
        return [] if text == "." else [replace(self.atom("sign", text, first), side=side)]

    def stacked(self, first: Token) -> list[Atom]:
        start = self.position
        note, base = self.verbatim(), self.loose_argument()
        if len(base) == 1 and (base[0].kind == "operator" or _TAKES_LIMITS.fullmatch(base[0].text)):
            end, self.position = self.position, start
            script, self.position = self.argument(), end
            below = first.text == r"\underset"
            return [replace(base[0], sub=script) if below else replace(base[0], sup=script)]
        if len(base) == 1 and base[0].kind == "letter" and r"\times" not in note:  # n × p is only its size.
            return [self.atom("error", f"cannot read '{first.text}' on a letter", first)]
        if len(base) != 1 or base[0].kind != "sign":
            return self.grouped(base, first)
        defining = re.fullmatch(r"def(n|inition)?\.?", plain_text(note).strip()) or _DEFINING.search(note)
        text = ":=" if defining and base[0].text == "=" else base[0].text
        if text == "=" and _NOT_PLAINLY.fullmatch(plain_text(note).strip()):
            text = r"\approx"  # equal in distribution or up to a constant, or asked rather than claimed
        return [replace(self.atom("sign", text, first), note=note)]

    def font(self, first: Token) -> list[Atom]:
        font = FONTS.get(first.text, first.text)
        if font == r"\operatorname":
            self.accept("*")
        start = self.position
        if first.text in spellings.FONT_SWITCHES:
            atoms = self.nested(lambda: self.until("", consume=False))
        else:
            atoms = self.loose_argument()
        whole = self.atom("sign", font, first)
        raw = self.source[self.tokens[start - 1].end : whole.end].strip().removeprefix("{").removesuffix("}")
        if _WORDS.fullmatch(raw) and (name := named(font, plain_text(raw), whole)):
            return name
        return in_font(font, atoms, first.text in spellings.FONT_SWITCHES)

    def text(self, first: Token) -> list[Atom]:
        start = self.position
        raw = self.verbatim()
        whole, end = self.atom("sign", first.text, first), self.position
        if _COMMENT.fullmatch(raw) or re.search(r"\\(eq|c|C|auto)?ref\b", raw):
            return [replace(whole, kind="remark", text=raw)]
        if "$" not in raw:
            font = r"\mathbf" if first.text == r"\textbf" or r"\bf" in raw else r"\text"
            prose = plain_text(re.sub(r"\\[a-z]+\s*|[{}]", "", raw.replace(r"\&", "&")))
            return named(font, prose, whole) or _prose(prose, whole)
        atoms: list[Atom] = []
        self.position, offset = start + 1, self.tokens[start].end
        while self.position < end:
            token = self.take()
            if token.text == "$" or self.position == end:
                atoms += _prose(plain_text(self.source[offset : token.start]), whole)
                if token.text == "$":
                    atoms += self.nested(lambda: self.until("$"))
                    offset = self.last.end
        return in_font(r"\mathbf", atoms) if r"\boldmath" in raw else atoms

    def environment(self, first: Token) -> list[Atom]:
        before = self.peek(-2)
        braced, name = before == r"\{", self.verbatim().rstrip("*")
        if self.peek() == "[" and _ANCHOR.match(self.source, self.tokens[self.position].start):
            self.position += 3
        if name in spellings.WITH_COLUMNS:
            self.verbatim()
        atoms = self.until(r"\end")
        self.verbatim()
        if name == "array" and before in ("(", "[", "|") and not has(atoms, RELATIONS):
            name = "matrix"
        if braced or name.endswith(("cases", "matrix")):
            kind: Sort = "matrix" if name.endswith("matrix") and not braced else "cases"
            rows = (paired(row) for row in split(tuple(atoms), {r"\\"}) if row)
            return [self.atom(kind, name if kind == "matrix" else kind, first, *rows)]
        if name not in spellings.ALIGNMENTS:
            return [self.atom("error", f"cannot read the environment '{name}'", first)]
        return atoms


def _prose(prose: str, place: Atom) -> list[Atom]:
    return [replace(place, kind="sign" if each in ",;:." else "text", text=each) for each in phrases(prose)]
