"""Running the rules of form on notes that have been read. No solver and no worker takes part."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from chalkcheck.hints import Reading
from chalkcheck.read.notes import Notes
from chalkcheck.read.prose.clauses import Mark
from chalkcheck.read.source.tree import Comment
from chalkcheck.remarks import Alarm, Fix, Place
from chalkcheck.rules.acceptance import objection
from chalkcheck.rules.catalogue import require_known, rules
from chalkcheck.rules.fixes import fix_of, place_of
from chalkcheck.rules.mending import rewriting
from chalkcheck.rules.page import Flaw, Page, Passage
from chalkcheck.steps import Origin, Result, Role, Step
from chalkcheck.terms.printing import latex

Flaws = list[tuple[str, Flaw]]  # each with the name of its rule


def alarms_of_form(notes: Notes, ignore: Collection[str] = ()) -> list[Alarm]:
    """A full check drops one only if it proves the step, or finds it false."""
    return [step.alarm for step in linted(notes, ignore) if step.alarm]


def linted(
    notes: Notes, ignore: Collection[str] = (), find: Callable[[Passage], Flaws] | None = None
) -> list[Step]:
    """The steps of the notes, with their alarms of form and with the rules that are turned off for them.

    A formula that has an alarm and no step is given one. `find` may know the flaws of a formula already.
    """
    page = Page(notes)
    homes, comments = _steps_by_passage(page, notes.steps), _comments_by_passage(page, notes)
    changed: dict[str, Step] = {}
    mentions: dict[str, list[Step]] = defaultdict(list)  # by the key of the step before them
    waiting: set[str] = set()
    latest = ""
    for passage in page.passages:
        steps, flaws = homes[passage], (find or flaws_in)(passage)
        waiting.update(*map(_rules_named, comments[passage]))
        ignored = tuple(sorted({*ignore, *waiting}))
        if steps or passage.formula.displayed or any(rule in waiting for rule, _ in flaws):
            waiting = set()
        own = [_ignoring(ignored, step) for step in steps or [_mention(passage)] * bool(flaws)]
        own = _with_alarms(own, flaws, passage)
        if steps:
            changed |= {step.key: step for step in own}
            latest = steps[-1].key
        else:
            mentions[latest] += (step for step in own if step.alarm)
    kept = (changed.get(step.key) or _ignoring(tuple(sorted(ignore)), step) for step in notes.steps)
    return [*mentions[""], *(each for step in kept for each in (step, *mentions[step.key]))]


def fix_for(notes: Notes, result: Result) -> Fix | None:
    """The edit of the source that would make a step into the correction that its alarm suggests."""
    step, suggestion = result.step, result.outcome.suggestion
    if not (result.outcome.rule and suggestion and step.claim is not None):
        return None
    (passage,) = _not_over_at(Page(notes), [step.place])
    found = passage and rewriting(passage, latex(step.claim), suggestion)
    return fix_of(passage.formula, *found[0], found[1]) if passage and found else None


def flaws_in(passage: Passage) -> Flaws:
    return [(name, flaw) for name, rule in rules("form").items() for flaw in rule.check(passage)]


def _with_alarms(steps: Sequence[Step], flaws: Flaws, passage: Passage) -> list[Step]:
    """A flaw goes to the link whose sign comes last before it. Each link reports one."""
    steps = list(steps)
    for rule, flaw in flaws:
        place = place_of(passage.formula, *flaw.span)
        earlier = (at for at, step in enumerate(steps) if _start(step.place) <= _start(place))
        at = max(earlier, key=lambda at: _start(steps[at].place), default=0)
        if steps[at].alarm is None and objection(rule, flaw, steps[at]) is None:
            fix = None if flaw.replacement is None else fix_of(passage.formula, *flaw.span, flaw.replacement)
            steps[at] = replace(steps[at], alarm=Alarm(rule, flaw.message, place, fix))
    return steps


def _mention(passage: Passage) -> Step:
    place, disowned = passage.formula.place, passage.sentence.marks.get(Mark.DISOWNS, "")
    return Step(
        f"{place.file}:{place.line}:formula {passage.position}",
        place,
        Origin.NOTES,
        Role.MENTION,
        None,
        complete=False,
        written=passage.formula.bare,
        reading=Reading(hedge=disowned, disowned=bool(disowned)),
    )


def _ignoring(ignored: tuple[str, ...], step: Step) -> Step:
    return replace(step, reading=replace(step.reading, ignored=ignored)) if ignored else step


def _rules_named(comment: Comment) -> list[str]:
    named = comment.text.replace(",", " ").split()
    require_known(named, comment.place.file, comment.place.line)
    return named


def _start(place: Place) -> tuple[int, int]:
    return place.line, place.column


def _end(passage: Passage) -> tuple[int, int]:
    place = passage.formula.parts[-1].place
    return place.end_line, place.end_column


def _not_over_at(page: Page, places: Sequence[Place]) -> Iterator[Passage | None]:
    """For each place, the first formula of its file that does not end before it."""
    by_file: dict[str, list[Passage]] = defaultdict(list)
    for passage in sorted(page.passages, key=lambda each: _start(each.formula.place)):
        by_file[passage.formula.place.file].append(passage)
    ends = {file: list(accumulate(map(_end, passages), max)) for file, passages in by_file.items()}
    for place in places:
        at = bisect_right(ends.get(place.file, []), _start(place))
        yield next(iter(by_file[place.file][at : at + 1]), None)


def _steps_by_passage(page: Page, steps: Sequence[Step]) -> dict[Passage | None, list[Step]]:
    found = defaultdict(list)
    for step, passage in zip(steps, _not_over_at(page, [step.place for step in steps]), strict=True):
        found[passage].append(step)
    return found


def _comments_by_passage(page: Page, notes: Notes) -> dict[Passage | None, list[Comment]]:
    comments = [each for each in notes.walk.events if isinstance(each, Comment) and each.verb == "ignore"]
    found = defaultdict(list)
    for comment, passage in zip(comments, _not_over_at(page, [each.place for each in comments]), strict=True):
        _rules_named(comment)
        found[passage].append(comment)
    return found
