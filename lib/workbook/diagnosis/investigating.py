"""The half of diagnosis that runs beside the learner's code. Its findings are plain data."""

import ast
import linecache
from typing import Any

import numpy as np

from workbook.checking.exercise import Exercise, Mistake
from workbook.checking.running import Fault
from workbook.checking.wording import state_fault
from workbook.diagnosis.bench import Bench, Namespace
from workbook.diagnosis.containment import contained
from workbook.diagnosis.edits import MOVED
from workbook.diagnosis.handed_over import only_new_line
from workbook.diagnosis.leads import Lead, first_wrong_value, lead_of, plain_lead
from workbook.diagnosis.metering import OutOfSteps
from workbook.diagnosis.pitfalls import pitfall
from workbook.diagnosis.program import Place, Program, find_program
from workbook.diagnosis.restating import Restatement
from workbook.diagnosis.search import Search
from workbook.diagnosis.spelling import misspelling
from workbook.diagnosis.symptoms import NOT_FINITE, stops_at_once, symptom
from workbook.diagnosis.syntax import called, walk
from workbook.diagnosis.target import Example, target_of
from workbook.diagnosis.telling import EITHER
from workbook.diagnosis.watching import watch

UNREPEATABLE = {"random", "default_rng", "empty", "empty_like"}  # these vary, and keep nothing
SECOND_CALL = (
    "A second call on the same input gives another result: something is kept between calls."
)


def investigate(
    exercise: Exercise, namespace: Namespace, request: dict[str, Any]
) -> dict[str, Any]:
    """What can be found out about the wrong answer in `namespace`, which is left as it is.

    The request has the `seed`, the verdict's `mistake`, and `failing`: each failed case's number
    and kind of exception. With `wanted`, the exercise's own answers are not used. With `search`
    false, nothing is edited.
    """
    found = find_program(exercise.name, namespace)
    if found is None:
        return {}
    program, outside = found
    findings: dict[str, Any] = {"code": [_code(program, file) for file in program.cells]}
    if request["mistake"] == "library_call":
        return findings | {"lead": plain_lead(_ready_made(exercise, program), program)}
    with contained():
        return findings | _on_the_bench(exercise, program, outside, namespace, request)


def _on_the_bench(
    exercise: Exercise,
    program: Program,
    outside: set[str],
    namespace: Namespace,
    request: dict[str, Any],
) -> dict[str, Any]:
    target = target_of(exercise, request["seed"], request.get("wanted"))
    bench = Bench(target, program, {name: namespace[name] for name in outside})
    if not _is_faithful(bench, request):
        seen = pitfall(program, target.examples[0].case) if request["search"] else None
        return {"lead": plain_lead(seen, program)}
    lead, findings = _pursue(exercise, bench, request, list(namespace))
    return findings | {"lead": plain_lead(lead, program)}


def _code(program: Program, file: str) -> dict[str, Any]:
    """The lines of one cell that hold the program, and the answer's line that calls them."""
    units = [unit for unit, home in zip(program.units, program.files) if home == file]
    numbers = sorted({n for unit in units for n in range(unit.lineno, (unit.end_lineno or 0) + 1)})
    names = [getattr(unit, "name", None) for unit in units]
    calls = [n for n in walk(program.units[-1]) if isinstance(n, ast.Name) and n.id in names]
    return {
        "lines": [[n, linecache.getline(file, n).rstrip()] for n in numbers],
        "name": names[-1],
        "called_at": calls[0].lineno if calls else None,
    }


def _ready_made(exercise: Exercise, program: Program) -> Lead | None:
    words = {name.rpartition(".")[2] for name in exercise.ruled_out}
    words -= {getattr(unit, "name", None) for unit in program.units}
    places = {program.place(node) for node in program.parents if called(node) in words}
    return Lead("shown", list(places)) if len(places) == 1 else None


def _is_faithful(bench: Bench, request: dict[str, Any]) -> bool:
    """Whether the private copy fails just as the answer did. If not, it is no evidence."""
    results = list(bench.results.values())
    kinds = [type(result.error).__name__ if result.error else None for result in results]
    if request["failing"] is None:  # the answer never finished
        return OutOfSteps.__name__ in kinds
    if not request["search"]:
        return all(kinds[number] == kind for number, kind in request["failing"])
    failing = [[number, kinds[number]] for number, r in enumerate(results) if not r.passed]
    return failing == request["failing"]


def _pursue(
    exercise: Exercise, bench: Bench, request: dict[str, Any], names: list[str]
) -> tuple[Lead | None, dict[str, Any]]:
    failing = request["failing"]
    endless = (e for e in bench.failing if isinstance(bench.results[e].error, OutOfSteps))
    shown = bench.target.examples[failing[0][0]] if failing else next(endless)
    error = bench.results[shown].error
    raised = bench.raised_at(error) if error else None
    lead = Lead("shown", [raised]) if raised else None
    findings: dict[str, Any] = {"notes": []}
    if error and (spelt := misspelling(error, raised, bench.program, names)):
        stopped = state_fault(Fault.of(error, bench.namespace))
        findings["verdict"] = {"advice": f"{stopped} {spelt[1]}", "mistakes": []}
        lead = Lead("shown", [spelt[0]])
    elif request["search"]:
        search = Search(bench, raised)
        repairs = search.repairs()
        known = next((m for m in exercise.mistakes if m.id == request["mistake"]), None)
        new = only_new_line(bench.program, exercise.buggy if bench.target.solutions else None)
        repairs = [each for each in repairs if each.places == [new]] or repairs
        lead = lead_of(repairs, bench, shown, bool(known)) or lead
        # A loop that always stops at once goes on if a line is moved from before its test.
        if lead and lead.kind == MOVED:
            lead = stops_at_once(bench) or lead
        lead = lead or _clue(search, shown, known, new)
        repair = repairs[0] if repairs else None
        if failing and bench.target.solutions:
            shown, restated = Restatement(exercise, bench, repair).of(shown, request["mistake"])
            findings |= restated
        if repair and lead and lead.kind not in (EITHER, "needless"):
            findings["notes"] += filter(
                None, [first_wrong_value(repair, bench, search.right, shown)]
            )
    if not error and _keeps_something(bench, shown):
        findings["notes"].append(SECOND_CALL)
    findings["variables"], findings["printed"] = watch(bench, shown)
    return lead, findings


def _clue(search: Search, shown: Example, known: Mistake | None, new: Place | None) -> Lead | None:
    """Where to look in an answer that no edit mends, the surest evidence first."""
    sign = symptom(search.bench, shown)
    if sign and sign.kind != NOT_FINITE:
        return sign
    if new:
        return Lead("new", [new])
    if not sign and (place := search.nearer(bool(known))):
        return Lead("nearer", [place])
    if not sign and not known and (place := search.halfway()):
        return Lead("halfway", [place])
    if known and search.bench.target.solutions and (lead := search.trace_of(known.code)):
        return lead
    return sign


def _keeps_something(bench: Bench, example: Example) -> bool:
    nodes = bench.program.parents
    if UNREPEATABLE & {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}:
        return False
    namespace = bench.load(bench.program)
    first, second = (bench.run(namespace, example).numbers for _ in range(2))
    if first is None or second is None:
        return False
    return first.shape != second.shape or not np.allclose(first, second, equal_nan=True)
