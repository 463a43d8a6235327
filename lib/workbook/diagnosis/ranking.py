"""Of repairs on different lines, find the one that undoes the slip.

The others only make up for it: a factor that one line lacks can often be put into the next.
"""

from functools import cache, partial

from workbook.diagnosis import slips
from workbook.diagnosis.candidates import EVERYDAY
from workbook.diagnosis.edits import EXCHANGE, SAME_SLIP, STEP
from workbook.diagnosis.forms import Signs, form_of
from workbook.diagnosis.program import Place
from workbook.diagnosis.repair import Repair
from workbook.diagnosis.standing import Standing
from workbook.diagnosis.values import RightValues

# What each sign adds to a repair's cost. They were set on `benchmarks/answers/development*.json`.
DOUBTS = {
    # What the repair does to the values.
    "gives its line a right value": -0.25,
    "takes a right value from its line": 0.7,
    "right values, gained less lost": -0.22,
    "leaves a line with nothing to decide": 1.4,
    "leaves a value unread": 1.2,
    # What the edit is, and where.
    "is where the error is raised": -0.3,
    "hides a nan": 2.0,
    "undoes a sign or an order": 0.5,
    "tampers with what a loop goes through": 1.5,
    "changes a number": -0.2,
    "corrects a count where it is used": 0.5,
    "miscounts an array": 0.3,
    "corrects a variable at its only use": 0.3,
    "adds to a product": -0.3,
    "adds to each term of a sum": 0.3,
    "computes where an input is only kept": 0.95,
    "computes where results are only listed": 0.5,
    "stops an update in place": 0.6,
    "guards against 0 a second time": 1.3,
    "shifts a second time": 1.3,
    "returns a variable of the loop": 1.2,
    "adds to a right value before it is returned": 0.6,
    "changes a tiny named constant": 0.7,
    "moves a whole loop": 0.7,
    "moves a line that has a twin": 1.0,
    "turns a sign round": 0.25,
    "changes what a name stands for": 0.7,
    "reorders constants": 0.3,
    "is a step on an input": 0.3,
    "is a step that finishes the line before": -0.4,
    "wipes out the line before": 1.5,
    "moves or repeats": 0.4,
    "lateness": -0.15,
}
TIE = 0.3  # repairs whose costs differ by less are equally likely
INCREDIBLE = 1.0  # a repair with this much doubt is not reported
DEAREST_PAIR = 4.6  # of edits on two lines
DEAREST_SPOILER = 2.5  # of an edit that takes a right value from its line


class Ranking:
    def __init__(self, right: RightValues, input_names: list[str], raised: Place | None) -> None:
        self.standing = cache(partial(Standing, right=right))
        self.doubt, self._effects = cache(self._doubt), cache(self._find_effects)
        self._inputs, self._raised = input_names, raised

    def likeliest(self, repairs: list[Repair], tie: float = TIE) -> list[Repair]:
        """The best repair, then one for each other line that is as likely to be at fault."""
        ranked = sorted(repairs, key=self.cost)
        best: dict[Place, Repair] = {}
        for repair in ranked:
            near = self.cost(repair) < self.cost(ranked[0]) + tie
            if near and not self._only_delays(repair, ranked[0]):
                best.setdefault(repair.places[0], repair)
        return list(best.values())

    def _only_delays(self, rival: Repair, best: Repair) -> bool:
        """Whether the rival is the same step elsewhere, or puts right fewer of the same values."""
        (_, one), (_, other) = rival.steps[0], best.steps[0]
        if rival is best or one.key != other.key:
            return False
        if one.step and one.step == other.step:
            return True
        own = self._effects(best)["gives its line a right value"]
        fewer = self.standing(rival.program).confirmed < self.standing(best.program).confirmed
        return bool(own and fewer)

    def cost(self, repair: Repair) -> float:
        return repair.cost + self.doubt(repair)

    def is_credible(self, repair: Repair) -> bool:
        """Among so many edits, some are right by a detour, and pairs of them more often."""
        if len(repair.steps) > 1:
            odd = any(edit.kind == SAME_SLIP and edit.cost > EVERYDAY for _, edit in repair.steps)
            far_fetched = len(repair.places) > 1 and repair.cost > DEAREST_PAIR
            if odd or far_fetched:
                return False
        unusual = len(repair.steps) > 1 or repair.cost > DEAREST_SPOILER
        spoils = unusual and self._effects(repair)["takes a right value from its line"]
        return not (spoils or self._idles(repair)) and self.doubt(repair) < INCREDIBLE

    def is_credible_transplant(self, repair: Repair) -> bool:
        """It leaves unread what its line read, which counts only if that line looked right."""
        looked_right = repair.places[0] in self.standing(repair.steps[0][0]).confirmed
        return not self._idles(repair) and not (looked_right and self.doubt(repair) >= INCREDIBLE)

    def _idles(self, repair: Repair) -> bool:
        return bool(self._effects(repair)["leaves a line with nothing to decide"])

    def _doubt(self, repair: Repair) -> float:
        return sum(DOUBTS[sign] * amount for sign, amount in self._signs(repair).items())

    def _signs(self, repair: Repair) -> Signs:
        found = dict(self._effects(repair))
        for program, edit in repair.steps:
            form = form_of(edit, self.standing(program), self._inputs, self._raised)
            for sign, amount in form.items():
                found[sign] = found.get(sign, 0) + amount
        return found

    def _find_effects(self, repair: Repair) -> Signs:
        before, after = self.standing(repair.steps[0][0]), self.standing(repair.program)
        gained, lost = after.confirmed - before.confirmed, before.confirmed - after.confirmed
        # A step belongs to no line, and a right solution's n + 1 computes n on its way.
        own = {
            program.place(edit.nodes[0])
            for program, edit in repair.steps
            if edit.kind not in (STEP, EXCHANGE) and edit.key not in slips.OFF_BY_ONE
        }
        lost -= set(repair.places) - own
        steps = {
            program.place(edit.nodes[0]) for program, edit in repair.steps if edit.kind == STEP
        }
        return {
            "gives its line a right value": bool(gained & own),
            "takes a right value from its line": bool(lost & own),
            "right values, gained less lost": max(-2, min(len(gained) - len(lost), 3)),
            "leaves a line with nothing to decide": bool(after.fixed - before.fixed - steps),
            "leaves a value unread": bool(after.unread - before.unread),
        }
