"""Compare the learner's intermediate values with those of right solutions."""

import ast
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from workbook.checking.exercise import Answer
from workbook.diagnosis.bench import Bench
from workbook.diagnosis.numbers import fingerprint, flat
from workbook.diagnosis.program import Program
from workbook.diagnosis.recording import Recording, SolutionRecorder, record, record_solution
from workbook.diagnosis.syntax import called, variable, walk
from workbook.diagnosis.target import Example

MOST_EXAMPLES = 6
MOST_STEPS = 4_000  # an answer that takes more on one example is too slow to record
_TRIVIAL = {fingerprint(0), fingerprint(1)}

# A loop takes one at a time what a right solution computes at once, and the other way about.
VIEWS = {
    "each": lambda values: values,
    "last": lambda values: values[-1:],
    "stacked": lambda values: [np.array(values)],
    "rows": lambda values: list(values[-1]),
    "columns": lambda values: list(np.transpose(values[-1])),
    "entries": lambda values: list(np.ravel(values[-1])),
}
Stream = tuple[int, Any, str]  # a solution, one of its expressions, and a view


class RightValues:
    """The values of the target's right solutions, or of the `solutions` given in their place."""

    def __init__(self, bench: Bench, solutions: Sequence[Answer] = ()) -> None:
        self._bench, self._recorder = bench, SolutionRecorder()
        self._solutions = solutions or bench.target.solutions
        self._recordings: dict[Example, list[Recording]] = {}
        self._seen: dict[Program, list[Recording]] = {}
        quick = [e for e, result in bench.results.items() if result.steps < MOST_STEPS]
        ranked = sorted(quick, key=lambda e: (e is not bench.lead, bench.results[e].passed))
        self.examples = ranked[:MOST_EXAMPLES] if bench.lead in quick else []

    def _recorded(self, example: Example) -> list[Recording]:
        if example not in self._recordings:
            self._recordings[example] = [
                record_solution(self._recorder, self._bench.target.apply, solution, example)
                for solution in self._solutions
            ]
        return self._recordings[example]

    def values(self, stream: Stream, example: Example) -> list[Any]:
        solution, node, view = stream
        try:
            return VIEWS[view](self._recorded(example)[solution][node])
        except (KeyError, TypeError, ValueError):
            return []

    @cached_property
    def streams(self) -> dict[Stream, tuple[Any, ...]]:
        """Each stream of numbers in the right solutions, with its fingerprints on the lead."""
        found = {}
        for number, recording in enumerate(
            self._recorded(self._bench.lead) if self.examples else []
        ):
            for node, values in recording.items():
                if fingerprint(values[0]) is None:
                    continue
                views = ["each", *(["last", "stacked"] if len(values) > 1 else [])]
                if isinstance(values[-1], list | np.ndarray):
                    table = getattr(values[-1], "ndim", 1) == 2
                    views += ["rows", *(["columns", "entries"] if table else [])]
                for view in views:
                    stream = number, node, view
                    found[stream] = _prints(self.values(stream, self._bench.lead))
        return found

    @cached_property
    def on_lead(self) -> set[str | None]:
        """The fingerprint of everything that a right solution computes on the lead example."""
        streams = {marks: stream for stream, marks in self.streams.items()}.values()
        values = (value for s in streams for value in self.values(s, self._bench.lead))
        return set(map(fingerprint, values)) - {None}

    @cached_property
    def _signed(self) -> set[str]:
        return set().union(*self.streams.values())

    @cached_property
    def functions(self) -> set[str]:
        """The names of those that the solutions call on the lead example."""
        recordings = self._recorded(self._bench.lead) if self.examples else []
        return {name for recording in recordings for node in recording if (name := called(node))}

    def first_apart_from(self, other: "RightValues") -> list[Any]:
        """The expressions that make a value which `other` lacks, out of variables that it has."""
        shared: dict[Any, bool] = {}
        for (_, node, _), marks in self.streams.items():
            if node != "result" and (telling := set(marks) - _TRIVIAL):
                shared[node] = shared.get(node, False) or telling <= other._signed
        return [
            node
            for node in shared
            if not shared[node] and not variable(node)
            if (read := [shared[n] for n in walk(node) if variable(n) and n in shared])
            if all(read)
        ]

    def seen_in(self, program: Program) -> list[Recording]:
        if program not in self._seen:
            self._seen[program] = record(self._bench, program, self.examples)
        return self._seen[program]

    @property
    def as_written(self) -> list[Recording]:
        return self.seen_in(self._bench.program)

    def also_compute(self, node: Any, seen: list[Recording]) -> bool:
        """Whether right solutions compute this expression's values, in any order."""
        values = seen[0].get(node, []) if self.streams else []
        sample = values[:3] + values[3:][-1:]
        marks = {fingerprint(value, signed=True) for value in sample} - _TRIVIAL
        if not marks or not marks <= self._signed:
            return False
        numbers = flat(sample[-1])
        by_chance = numbers is None or (numbers.size < 4 and np.all(numbers == numbers.round()))
        return not by_chance or self.confirms(node, seen)

    def vouches_for(self, statement: Any) -> bool:
        """Whether an assignment of the learner's computes what a right solution does."""
        computes = isinstance(statement, ast.Assign) and not variable(statement.value)
        return computes and self.also_compute(statement.value, self.as_written)

    def keep(self, node: Any) -> bool:
        """Whether a right solution holds the values of this expression in a variable."""
        marks = _prints(self.as_written[0].get(node, []))
        return any(variable(own) and m == marks for (_, own, _), m in self.streams.items())

    def confirms(self, node: ast.AST, recordings: list[Recording]) -> bool:
        """Whether a right solution computes what this expression does, on every example."""
        marks = [_prints(recording.get(node, [])) for recording in recordings]
        return bool(marks and marks[0]) and any(
            all(_prints(self.values(stream, e)) == m for e, m in zip(self.examples[1:], marks[1:]))
            for stream, on_lead in self.streams.items()
            if on_lead == marks[0]
        )


def twin_of(statement: Any, edited: Program) -> Any:
    """What an assignment has become in an edited program, if it is still one and has changed."""
    if not isinstance(statement, ast.Assign) or statement.targets[0] not in edited.parents:
        return None
    twin = edited.parents[statement.targets[0]]
    return twin if isinstance(twin, ast.Assign) and twin is not statement else None


def _prints(values: list[Any]) -> tuple[Any, ...]:
    """Fingerprints, in which a value that is read again and again counts once."""
    marks = [fingerprint(value, signed=True) for value in values]
    if None in marks:
        return ()
    return tuple(mark for mark, before in zip(marks, [None, *marks]) if mark != before)
