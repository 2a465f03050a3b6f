"""Where a formula of Markdown ends. A dollar sign may be a price, and a delimiter may have been lost."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from chalkcheck.read.source.environments import DISPLAYS

OPENER = (
    r"\$\$?|\\\\?[\[(]|\{%\ ?m(?:ath)?\ ?%\}"
    rf"|\\begin\{{(?:(?P<display>{'|'.join(sorted(DISPLAYS))})\*?|aligned|gathered|split|array|cases|[pbv]?matrix)\}}"
)
CLOSER = rf"\\\\?[])]|\\end\{{(?:{'|'.join(sorted(DISPLAYS))})\*?\}}"
_NEAR = 200  # characters beside a lone delimiter, which show whether it belongs to a formula
_SIGNS = re.compile(r"\\.|`r [^`\n]*`|[${}]", re.DOTALL)
_MATHEMATICS = re.compile(r"[=<>^]|\\[A-Za-z]|\w_|[A-Za-z] ?\+")
_WORD = re.compile(r"(?<![^\s,.;(])[A-Za-z]{2,}(?![^\s,.;:])")
_PROSE = re.compile(r"(?m)(?<!\S)[A-Za-z]{2,},? +[A-Za-z]{2,}(?![^\s,.:])|^[> ]*[A-Za-z]{3,}[,.:]? *$")
_OPENS = re.compile(r"[\w\\(|{$-]")
_AMOUNT = re.compile(r"[\d.,]+[kKM]?[\s,.]+[a-z]{2,} +[a-z]{2}")  # with words after it


class Delimiters:
    def __init__(self, text: str, fences: Iterable[int]) -> None:
        self.text = text
        walls = (match.start() for match in re.finditer(r"(?m)^(?:[^\S\n]|>)*+(?::::|#+ )", text))
        self.walls = sorted({*fences, *walls, len(text)})  # No formula crosses these.
        self.gaps = sorted({*self.walls, *(m.start() for m in re.finditer(r"\n(?=(?:[^\S\n]|>)*+\n)", text))})
        self.last = max(map(text.rfind, ("$", "\\[", "\\(", "\\begin", "math")))  # that may open one
        self.found: dict[str, int] = {}

    def wall(self, position: int) -> int:
        return self.walls[bisect_right(self.walls, position - 1, hi=len(self.walls) - 1)]

    def gap(self, position: int) -> int:
        """The end of the paragraph."""
        return self.gaps[bisect_right(self.gaps, position - 1, hi=len(self.gaps) - 1)]

    def find(self, closer: str, position: int) -> int:
        """As `str.find`, for positions that only grow."""
        if 0 <= self.found.get(closer, 0) <= position:
            self.found[closer] = self.text.find(closer, position)
        return self.found[closer]

    def code_end(self, ticks: re.Match[str], limit: int) -> int:
        limit = min(limit, self.gap(ticks.end()), ticks.end() + 10 * _NEAR)
        runs = re.compile("`+").finditer(self.text, ticks.end(), limit)
        return next((run.end() for run in runs if run[0] == ticks[0]), ticks.end())

    def after_mathematics(self, position: int) -> bool:
        """Do signs of mathematics stand before it, since the last word or formula?"""
        before = self.text[max(0, position - _NEAR) : position]
        return bool(_MATHEMATICS.search(re.split(r"\$|\n\s*\n|\\[][()]|\s[A-Za-z]{2,}\s", before)[-1]))

    def definition_end(self, start: int, limit: int) -> int:
        """A definition among the prose runs to the first end of a line outside its braces."""
        depth, limit = 0, min(limit, self.gap(start + 1))
        for sign in re.compile(r"\\[^][()\n]|[{}\n$]|\\.").finditer(self.text, start, limit):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if depth <= 0 and sign[0] in ("\n", "$", "\\[", "\\("):
                return sign.start()
        return limit

    def extent(self, opener: re.Match[str], limit: int) -> tuple[int | None, int]:
        """Where the closer starts and ends: at one point if it is lost, and nowhere if no formula opens."""
        first = opener.end()
        if opener[0] == "$":
            return self._inline(first, min(limit, self.gap(first)))
        limit = min(limit, self.gap(first) if opener[0].endswith("(") else self.wall(first))
        if opener[0] == "$$":
            return self._display(first, limit)
        closer = opener[0].translate(str.maketrans("[(", "])")).replace("begin", "end")
        ending = r"\{% ?(?:endmath|em) ?%\}" if closer[0] == "{" else re.escape(closer)
        again = re.escape(opener[0]) + (r"(?![-.\d]+[a-z]{2}\])" if opener[0] == "\\\\[" else "")
        depth = 0
        signs = re.compile(rf"(?P<end>{ending})|(?P<again>{again})|\\\\")
        for sign in signs.finditer(self.text, first, limit):
            if sign["end"] and not depth:
                if self.gap(first) < sign.start() and _PROSE.search(self._bare(first, sign.start())):
                    break
                return sign.span()
            depth += bool(sign["again"]) - bool(sign["end"])
            if depth > (3 if opener[0].startswith("\\begin") and not opener["display"] else 0):
                break
        end = min(limit, self.gap(first))
        if following := re.compile(OPENER).search(self.text, first, end):
            end = following.start()
        opens = opener[0][-1] == "}" or _MATHEMATICS.search(self.text, first, end)
        return (end, end) if opens else (None, first)

    def _dollar(self, first: int, limit: int) -> int | None:
        """The next dollar sign outside braces or, if those are never closed, the next at all."""
        depth, passed = 0, []
        for sign in _SIGNS.finditer(self.text, first, limit):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if sign[0] == "$":
                if depth <= 0:
                    return sign.start()
                passed.append(sign.start())
                if self.text.startswith("$$", sign.start()) or len(passed) > _NEAR:
                    break
        return passed[0] if passed else None

    def _bare(self, first: int, stop: int) -> str:
        """The text without what stands in braces."""
        text = self.text[first:stop]
        for _ in range(4):
            text = re.sub(r"\{[^{}]*\}", "_", text)
        return re.sub(r"(?<!\\)%.*", "", text)

    def _display(self, first: int, limit: int) -> tuple[int, int]:
        text, stop, gap = self.text, self._dollar(first, limit), min(limit, self.gap(first))
        if stop is not None and text.startswith("$$", stop, limit):
            before, after = text[max(first, stop - _NEAR) : stop], text[stop + 2 : stop + _NEAR]
            opens = before[-1:].isspace() and bool(_OPENS.match(after))
            if gap < stop and text[first:gap].strip():
                opens |= bool(re.search(r"\n[> ]*\n[> ]*\Z", before) and re.match(r" *\n[> ]*[^\s>]", after))
            prose = (opens or gap < stop) and bool(_PROSE.search(self._bare(first, stop)))
            if (gap < stop) + opens + prose < 2:
                return stop, stop + 2
        elif stop is not None and stop < gap:
            # Text may be set between dollar signs inside a display. One alone is half of the closer.
            second = self._dollar(stop + 1, gap)
            end = -1 if second is None or text.startswith("$$", second) else self.find("$$", second)
            if 0 <= end <= gap - 2 and text.count("$", first, end) % 2 == 0:
                if not _OPENS.match(text, end + 2):
                    return end, end + 2
            return stop + 1, stop + 1
        end = gap if stop is None else min(stop, gap)
        return end, end

    def _inline(self, first: int, limit: int) -> tuple[int | None, int]:
        text, stop = self.text, self._dollar(first, limit)
        price = text[first : first + 1].isdigit()
        another = stop is not None and text[stop + 1 : stop + 2].isdigit()
        if stop is not None and not re.match(r"\d\$\s", text[max(first - 2, 0) : first + 1]):
            inside = self._bare(first, stop)
            opens = (inside[-1:].isspace() or inside.endswith("(")) and bool(_OPENS.match(text, stop + 1))
            opens = opens or (text[first - 2 : first - 1].isalpha() and text[stop + 1 : stop + 2].isalpha())
            wordy = _WORD.search(inside) or not inside.strip()
            between = opens and (wordy or (price and text[stop + 1] == "$") or inside[0] in ",.;")
            money = price and ((another and not inside[-1].isalnum()) or _AMOUNT.match(inside))
            in_code = re.sub("`r [^`]*`", "", inside).count("`") % 2
            if not (between or money or in_code):
                return stop, stop + 1
        end = min(limit if stop is None else stop, first + _NEAR)
        if word := re.compile(rf"\s[A-Za-z]{{2,}}\s|[`\n]|{OPENER}").search(text, first, end):
            end = word.start()
        before = text[max(0, first - 2) : first - 1]
        if text[first : first + 1].strip() and not (price and another) and not before.isalnum():
            if _MATHEMATICS.search(text, first, end) or re.match(r"[A-Za-z]\b", text[first : first + 2]):
                return end, end
        if before.strip() and not text[first : first + 1].isalnum() and self.after_mathematics(first - 1):
            return first, first
        return None, first
