"""Look for one small edit, or two, after which the answer is right on every example."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from workbook.checking.exercise import Answer
from workbook.diagnosis.bench import Bench, Result
from workbook.diagnosis.candidates import EVERYDAY, candidates
from workbook.diagnosis.departures import departure, telltale_call
from workbook.diagnosis.edits import EXCHANGE, EXTRA, MISSING, MOVED, ORDER, STEP, Edit
from workbook.diagnosis.flow import computed_by
from workbook.diagnosis.leads import Lead
from workbook.diagnosis.program import Changes, Place, Program, only_line
from workbook.diagnosis.ranking import TIE, Ranking
from workbook.diagnosis.repair import Repair
from workbook.diagnosis.stones import Stones
from workbook.diagnosis.target import Example
from workbook.diagnosis.transplants import Transplants
from workbook.diagnosis.values import RightValues

BUDGET = 1_150_000  # steps for the whole search
MOST_NODES = 1_500
MARGIN = 0.5  # a repair on another line is a rival if it is at most this much dearer
NARROW_LEAD = 0.05
PAIR_TIE = 0.8  # for the first of two slips, where the evidence is weaker
ANY_COST = 9
# What one line lacks can often be added to another, so repairs of these kinds have rivals.
MOVABLE = (MISSING, EXTRA, STEP)
WAIT = 0.6  # an edit of a line that seems right is tried as late as one this much dearer
TIERS = (0, 1.3, 1.7, 2.1, 2.7, 3.3)  # of cost, in the search for a second edit


class Search:
    def __init__(self, bench: Bench, raised: Place | None) -> None:
        self.bench, self.right = bench, RightValues(bench)
        self._ranking = Ranking(self.right, bench.target.input_names, raised)
        self._stones = Stones(bench, self.right, self._ranking)
        self._leads = {bench.program: bench.lead}
        self._tried: set[Edit] = set()

    def repairs(self) -> list[Repair]:
        """The likeliest repair first, then those on other lines that are as likely."""
        program = self.bench.program
        if len(program.parents) > MOST_NODES:
            return []
        edits = self._edits(program)
        if found := self._singles(program, edits, EVERYDAY, 0.45 * BUDGET):
            return self._settled(found)
        pair = self._pair_of_stones(0.55 * BUDGET)
        if only_line(program):  # the place is known, and only names were at stake
            return [pair] if pair else []
        # Two everyday edits can add up to one unusual edit, which is then the better account.
        edits = [edit for _, edit in self._in_turn(program, edits)]
        if found := self._singles(program, edits, pair.cost if pair else ANY_COST, 0.65 * BUDGET):
            return self._settled(found)
        if not pair:
            culprits = self._transplants.culprits(self._mends_in_time)
            found = [Repair([(program, culprit)]) for culprit in culprits]
            found = list(filter(self._ranking.is_credible_transplant, found))
            # If the line is known, the only question left is whether it holds two slips.
            limit = min(BUDGET, self.bench.meter.spent + 0.15 * BUDGET) if found else BUDGET
            pair = self._two_slips(found[0].places if found else (), limit)
            if found and pair and pair.places != found[0].places:
                return found
        return self._reconsidered(pair) if pair else found

    def trace_of(self, mistake: Answer) -> Lead | None:
        """Where the answer does what this known mistake does."""
        standing = self._ranking.standing(self.bench.program)
        mistaken = RightValues(self.bench, [mistake])
        if place := departure(standing, self._transplants, self.right, mistaken):
            return Lead("departs", [place])
        place = telltale_call(standing, self.right, mistaken)
        return Lead("calls", [place]) if place else None

    def nearer(self, named: bool) -> Place | None:
        """Unless the answer is known to hold one slip, a line that seems right is left alone."""
        place = self._unless_ill_fed(self._stones.outstanding())
        seems_right = place in self._ranking.standing(self.bench.program).borne_out
        return place if named or not seems_right else None

    def halfway(self) -> Place | None:
        return self._unless_ill_fed(self._stones.halfway())

    def _unless_ill_fed(self, place: Place | None) -> Place | None:
        """An edit that only helps may be making up for an earlier line."""
        return None if place in self._ranking.standing(self.bench.program).ill_fed else place

    @cached_property
    def _transplants(self) -> Transplants:
        return Transplants(self.bench, self.right, self._ranking.standing(self.bench.program).flow)

    def _edits(self, program: Program) -> list[Edit]:
        return candidates(self.bench, program, self._lead(program))

    def _in_turn(self, program: Program, edits: list[Edit]) -> list[tuple[float, Edit]]:
        """When there are too many edits to try, those of lines that seem right can wait."""
        standing = self._ranking.standing(program)
        seem_right = {s for s in standing.flow.statements if program.place(s) in standing.borne_out}

        def turn(edit: Edit) -> float:
            waits = program.statement_of(edit.nodes[0]) in seem_right
            return edit.cost + WAIT * (waits and edit.kind not in (STEP, MOVED))

        return sorted(((turn(edit), edit) for edit in edits), key=lambda each: each[0])

    def _lead(self, program: Program) -> Example:
        """An example that the program fails. One edit may have mended the bench's own lead."""
        if program not in self._leads:
            bench, namespace = self.bench, self.bench.load(program)
            examples = [bench.lead, *bench.results, *bench.target.further]
            failed = (example for example in examples if not bench.run(namespace, example).passed)
            self._leads[program] = next(failed, bench.lead)
        return self._leads[program]

    def _try(self, program: Program, changes: Changes) -> tuple[bool, Result]:
        """Whether the edited program is right, and what it does on the lead example."""
        bench = self.bench
        namespace = bench.load_edited(program, changes)
        result = bench.run(namespace, self._lead(program))
        namespace.clear()  # it and its functions hold each other, so would wait for the collector
        return result.passed and bench.is_right(bench.load(program.edited(changes))), result

    def _mends_in_time(self, edit: Edit) -> bool:
        in_time = self.bench.meter.spent < 0.85 * BUDGET
        return in_time and self._try(self.bench.program, edit.changes)[0]

    def _singles(
        self, program: Program, edits: list[Edit], dearest: float, limit: float, tie: float = TIE
    ) -> list[Repair]:
        found: list[Repair] = []
        cheapest: dict[Place, float] = {}
        keys = set()  # what mends one line may mend another
        for edit in edits:
            if self.bench.meter.spent > limit:
                break
            if edit in self._tried or (edit.cost > dearest and edit.key not in keys):
                continue
            place = program.place(edit.nodes[0])
            if cheapest.get(place, ANY_COST) <= edit.cost:
                continue
            handicap = self._handicap(program, edit) if found else 0
            if edit.cost + handicap > dearest and edit.key not in keys:
                continue
            self._tried.add(edit)
            right, result = self._try(program, edit.changes)
            repair = Repair([(program, edit)])
            if right and only_line(program):  # it can have no rival
                return [repair]
            if not right and program is self.bench.program:
                self._stones.add(edit, result)
            elif right and self._ranking.is_credible(repair):
                found.append(repair)
                keys |= {edit.key} - {None}
                cheapest[place] = repair.cost + max(0, self._ranking.doubt(repair))
                reach = cheapest[place] + self._margin(repair)
                dearest = reach if len(found) == 1 else min(dearest, reach)
        return self._ranking.likeliest(found, tie)

    def _settled(self, tied: list[Repair]) -> list[Repair]:
        """A narrow lead is enough for a line that makes a strange value out of right ones."""
        best, (program, edit) = tied[0], tied[0].steps[0]
        if len(tied) == 1 or len(best.places) > 1 or not self.right.streams:
            return tied
        statement = program.statement_of(edit.nodes[0])
        strange = best.places[0] not in self._ranking.standing(program).confirmed
        ahead = self._ranking.cost(tied[1]) - self._ranking.cost(best) > NARROW_LEAD
        computes = computed_by(statement) and program.functions_around(statement)
        # Two variables that change places could as well exchange their values.
        settled = strange and ahead and computes and edit.kind != ORDER
        if settled and self._transplants.is_fed_well(statement):
            return [best]
        return self._first_astray(tied) or tied

    def _first_astray(self, tied: list[Repair]) -> list[Repair]:
        """Of two lines, the earlier, if nothing that right solutions compute comes of it."""
        first = min(tied, key=lambda repair: repair.places)
        standing = self._ranking.standing(first.steps[0][0])
        plain = len(tied) == 2 and all(len(repair.places) == 1 for repair in tied)
        return [first] if plain and first.places[0] not in standing.borne_out else []

    def _margin(self, repair: Repair) -> float:
        """How much dearer an edit may be and still rival this repair."""
        program, edit = repair.steps[0]
        looked_right = program.place(edit.nodes[0]) in self._ranking.standing(program).confirmed
        return MARGIN * ((1 if edit.kind in MOVABLE else 0.5) + looked_right)

    def _handicap(self, program: Program, rival: Edit) -> float:
        """To change a line whose value is right, a rival has to be cheaper."""
        is_right = program.place(rival.nodes[0]) in self._ranking.standing(program).confirmed
        return MARGIN * (is_right and rival.kind not in (STEP, MOVED, EXCHANGE))

    def _pair_of_stones(self, limit: float) -> Repair | None:
        program = self.bench.program
        pairs = combinations(self._stones.best(14), 2)
        for one, other in sorted(pairs, key=lambda pair: pair[0].cost + pair[1].cost):
            if self.bench.meter.spent > limit:
                break
            apart = not one.changes.keys() & other.changes.keys()
            if apart and self._try(program, one.changes | other.changes)[0]:
                repair = Repair([(program, one), (program, other)])
                if self._ranking.is_credible(repair):
                    return repair
        return None

    def _two_slips(self, within: Sequence[Place], limit: float) -> Repair | None:
        """Search again from each stone: the best stones and the cheapest edits first."""
        program, meter = self.bench.program, self.bench.meter
        stones = self._stones.best(10, within)
        started: dict[Edit, tuple[Program, list[tuple[float, Edit]]]] = {}
        rounds = [(r + 1.2 * t, r, t) for r in range(len(stones)) for t in range(len(TIERS) - 1)]
        for _, rank, tier in sorted(rounds):
            stone = stones[rank]
            if stone not in started and meter.spent < limit:
                halfway = program.edited(stone.changes)
                started[stone] = halfway, self._in_turn(halfway, self._edits(halfway))
            halfway, edits = started.get(stone, (program, []))
            for edit in (e for turn, e in edits if TIERS[tier] < turn <= TIERS[tier + 1]):
                if meter.spent > limit:
                    return None
                if not self._try(halfway, edit.changes)[0]:
                    continue
                alone = edit.applies_to(program) and self._try(program, edit.changes)[0]
                repair = Repair([(program, edit)] if alone else [(program, stone), (halfway, edit)])
                if self._ranking.is_credible(repair):
                    return repair
        return None

    def _reconsidered(self, repair: Repair) -> list[Repair]:
        """Weigh each of two edits against its rivals on other lines, with the other one made."""
        program, as_likely = self.bench.program, []
        for _ in range(2 if len(repair.steps) > 1 else 0):
            doubted, kept = (edit for _, edit in repair.steps)
            if not kept.applies_to(program):
                break
            halfway, found = program.edited(kept.changes), []
            is_shown_first = doubted.nodes[0].lineno < kept.nodes[0].lineno
            if is_shown_first or doubted.kind in MOVABLE or self._ranking.doubt(repair) > 0:
                limit = min(self.bench.meter.spent + 0.12 * BUDGET, 1.1 * BUDGET)
                edits, dearest = self._edits(halfway), doubted.cost + MARGIN
                found = self._singles(
                    halfway, edits, dearest, limit, PAIR_TIE if is_shown_first else TIE
                )
            pairs = (Repair([(program, kept), each.steps[0]]) for each in found)
            rivals = list(filter(self._ranking.is_credible, pairs))
            as_likely += rivals[1:]
            if rivals and (rivals[0].places != repair.places or not doubted.applies_to(program)):
                repair = rivals[0]
            elif doubted.applies_to(program):
                repair = Repair([(program, kept), (program, doubted)])
        return [repair, *as_likely]
