"""From the repairs that were found to the place that the learner is shown."""

import ast
from dataclasses import dataclass
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.bench import Bench
from workbook.diagnosis.edits import (
    BOOL,
    EXCHANGE,
    MASK,
    MISSING,
    SAME_SLIP,
    STEP,
    TRANSPLANT,
    Edit,
    kind_of,
)
from workbook.diagnosis.flow import Flow, set_by
from workbook.diagnosis.numbers import size_of
from workbook.diagnosis.program import Place, Program, only_line
from workbook.diagnosis.recording import record
from workbook.diagnosis.repair import Repair
from workbook.diagnosis.syntax import variable
from workbook.diagnosis.target import Example
from workbook.diagnosis.telling import EITHER
from workbook.diagnosis.values import RightValues, twin_of
from workbook.diagnosis.watching import brief

LONGEST_QUOTED = 70


@dataclass
class Lead:
    """kind: a key of `telling.SENTENCES`. places: the one to look at comes first."""

    kind: str
    places: list[Place]


def plain_lead(lead: Lead | None, program: Program) -> dict[str, Any] | None:
    if not lead:
        return None
    places = [[program.cells.index(place.file), place.line] for place in lead.places]
    return {"kind": lead.kind, "places": places}


def lead_of(repairs: list[Repair], bench: Bench, example: Example, named: bool) -> Lead | None:
    """`named`: whether the answer behaves as one known mistake, and so may hold only one slip."""
    if not repairs:
        only = only_line(bench.program)
        return Lead("only line", [only]) if only and not bench.results[example].error else None
    if needless := _made_needless(repairs[0], bench):
        return Lead("needless", [needless, *repairs[0].places])
    best, *rivals = (_lead_to(repair, named) for repair in repairs)
    if len(repairs[0].steps) > 1:
        return _from_the_sure_one(best, rivals)
    elsewhere = {rival.places[0] for rival in rivals if best.places[0] not in rival.places}
    program, edit = repairs[0].steps[0]
    elsewhere |= _could_be_made_earlier(edit, program)
    # Exchanging two branches is always the same as turning their test round.
    branches = edit.kind == EXCHANGE and isinstance(program.parents[edit.nodes[0]], ast.If)
    if branches or elsewhere <= set(best.places):
        return best
    return Lead(EITHER, sorted({best.places[0], *elsewhere}))


def _could_be_made_earlier(edit: Edit, program: Program) -> set[Place]:
    """The line that sets a variable, if the edit corrects that variable at its only use.

    Only the variable's name could tell which of the two lines does what was meant.
    """
    node = edit.nodes[0]
    wraps = edit.kind == MISSING and isinstance(node, ast.Name) and isinstance(edit.key, str)
    setter = Flow(program).set_only_for(node) if wraps and edit.key not in slips.FINISHING else None
    # A copy that is made before a loop is not made afresh on each turn.
    beside = setter and program.parents[setter] is program.parents[program.statement_of(node)]
    return {program.place(setter)} if beside else set()


def _made_needless(repair: Repair, bench: Bench) -> Place | None:
    """The one store into an array that the repaired answer can do without.

    The repair then does elsewhere the job that the learner meant that line to do.
    """
    program = repair.program
    if len(repair.steps) > 1 or repair.steps[0][1].kind == TRANSPLANT:
        return None
    stores = (
        node
        for node in program.parents
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)
        if program.place(node) not in repair.places
    )
    needless = [s for s in stores if bench.is_right(bench.load(program.edited({s: []})))]
    return program.place(needless[0]) if len(needless) == 1 else None


def _from_the_sure_one(best: Lead, rivals: list[Lead]) -> Lead:
    """Of two slips the first is shown first, unless it could as well be on another line."""
    sure = [place for place in best.places if all(place in rival.places for rival in rivals)]
    unsure = sorted({place for lead in (best, *rivals) for place in lead.places} - set(sure))
    if len(sure) != 1 or sure == best.places[:1]:
        return best
    return Lead("one sure" if best.kind == "several" else "sure", [*sure, *unsure])


def _lead_to(repair: Repair, named: bool) -> Lead:
    program, edit = repair.steps[0]
    if len(repair.steps) > 1 or edit.kind == SAME_SLIP:
        if len(places := _places_to_show(repair)) == 1:
            return Lead("twice", places)
        return Lead("several" if repair.undoes_two_slips and not named else "both", places)
    places = list(map(program.place, edit.nodes))
    if edit.kind == STEP and len(places) == 1:
        return Lead("last step", places)
    if edit.kind == STEP and finishes_line_before(edit):
        return Lead("step after", places[::-1])
    return Lead(edit.kind, places if edit.kind in (STEP, EXCHANGE) else repair.places)


def _places_to_show(repair: Repair) -> list[Place]:
    """A missing step is put down to the line that it finishes."""
    places: set[Place] = set()
    for program, edit in repair.steps:
        if edit.kind == STEP and finishes_line_before(edit):
            places.add(program.place(edit.nodes[-1]))
        else:
            places.update(Repair([(program, edit)]).places)
    return sorted(places)


def finishes_line_before(step: Edit) -> bool:
    """Whether a missing step goes on with the variable that the line before it sets."""
    before = step.nodes[-1]
    sets_it = isinstance(before, ast.Assign | ast.AugAssign) and step.key in set_by(before)
    return sets_it and not step.protects


def halves(repair: Repair) -> list[Program]:
    """For a repair of two slips, the program that has only the first, and only the second."""
    if not repair.undoes_two_slips:
        return []
    original, edits = repair.steps[0][0], [edit for _, edit in repair.steps]
    pairs = sorted((edits, edits[::-1]), key=lambda pair: pair[0].nodes[0].lineno)
    return [original.edited(mended.changes) for _, mended in pairs if mended.applies_to(original)]


def first_wrong_value(
    repair: Repair, bench: Bench, right: RightValues, example: Example
) -> str | None:
    """Say what a variable should hold, if a right solution computes the same as the repair does."""
    program, edit = repair.steps[0]
    old = program.statement_of(edit.nodes[0])
    if (
        len(repair.steps) > 1
        or edit.kind in (STEP, SAME_SLIP, EXCHANGE)
        or not isinstance(old, ast.Assign)
    ):
        return None
    name, twin = variable(old.targets[0]), twin_of(old, repair.program)
    if not name or not twin or not right.examples or right.vouches_for(old):
        return None
    *on_examples, mended = record(bench, repair.program, [*right.examples, example])
    if edit.kind != TRANSPLANT and not right.confirms(twin.value, on_examples):
        return None
    (written,) = record(bench, program, [example])
    own, given = written.get(old.value, []), mended.get(twin.value, [])
    # A transplant of another form may be a later step's value, which this variable should not hold.
    if edit.kind == TRANSPLANT and not all(map(_same_form, own, given)):
        return None
    pairs = zip(map(brief, own), map(brief, given))
    for turn, (got, wanted) in enumerate(pairs, 1):
        if got != wanted:
            first = f"`{name}` is the first value that goes wrong"
            when = f", the {_ordinal(turn)} time that it is set" if turn > 1 else ""
            if max(len(got), len(wanted)) > LONGEST_QUOTED:
                return f"{first}{when}."
            return f"{first}{when}: it is `{got}` here, and should be `{wanted}`."
    return None


def _same_form(one: Any, other: Any) -> bool:
    is_mask = [kind_of(value) in (BOOL, MASK) for value in (one, other)]
    return size_of(one) == size_of(other) and is_mask[0] == is_mask[1]


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
