"""Find the faulty line when no small edit mends it, by giving it a right solution's values.

A value that no right solution computes proves nothing, since there are many ways to be right. So
a line is blamed only if what it reads is confirmed, and a right value there mends the answer.
"""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from workbook.diagnosis import slips
from workbook.diagnosis.bench import Bench
from workbook.diagnosis.edits import TRANSPLANT, Edit
from workbook.diagnosis.flow import Flow, computed_by, hands_back, set_by
from workbook.diagnosis.numbers import SCALARS
from workbook.diagnosis.recording import Recording, record
from workbook.diagnosis.syntax import build, call, called, is_read, variable, variables_read, walk
from workbook.diagnosis.target import copied
from workbook.diagnosis.values import RightValues, Stream


class Transplants:
    def __init__(self, bench: Bench, right: RightValues, flow: Flow) -> None:
        self._bench, self._right, self._program, self._flow = bench, right, bench.program, flow
        self._used: list[Stream] = []
        returns = [statement for statement in flow.statements if isinstance(statement, ast.Return)]
        read = (node for statement in returns for node in walk(statement))
        self._last = {*returns, *(s for node in read for s in _last_to_set(node, flow))}
        plain = (statement.value for statement in returns if variable(statement.value))
        self._handed_back = {source for node in plain for source in flow.sources.get(node, ())}
        bench.hooks["_given_"] = self._given

    def culprits(self, mends: Callable[[Edit], bool]) -> list[Edit]:
        """The transplant at the statement to blame, or at two if the evidence cannot choose."""
        right = self._right
        suspects: list[Edit] = []
        for statement in self._program.parents if right.streams else ():
            node = computed_by(statement)
            if node is None or not self._program.functions_around(statement):
                continue
            if self._is_only_room(statement):
                continue
            edit = next(filter(mends, self._edits(statement, node)), None)
            if not edit or not self._reads_right_values(statement, edit) or hands_back(statement):
                continue
            if not isinstance(statement, ast.Return) and not right.confirms(node, right.as_written):
                if not suspects or not self._feeds(suspects[-1], statement):
                    return [edit]
                # A value that a right solution keeps in a variable may be complete as it is.
                return [suspects[-1], edit] if right.keep(suspects[-1].nodes[0]) else suspects[-1:]
            if isinstance(statement, ast.Return) or self._could_stop_short(statement):
                suspects.append(edit)
        return suspects if len(suspects) == 1 else []

    def _is_only_room(self, statement: Any) -> bool:
        """Right values in a blank array would only show through where a later line stores none."""
        stores = (each for each in self._flow.statements if isinstance(each, ast.Assign))
        filled = {_changed_in_place(each.targets[0]) for each in stores}
        return called(computed_by(statement)) in slips.BLANKS and bool(
            filled & set(set_by(statement))
        )

    def _could_stop_short(self, statement: Any) -> bool:
        """Whether its value, which right solutions only pass through, may lack a last step.

        A line that copies a value cannot, nor one whose value is right for the loop's next turn.
        Where a helper makes the value, or `return` is next, either line could hold the slip.
        """
        node = computed_by(statement)
        works = bool(variables_read(node)) and not variable(node) and called(node) != "copy"
        helped = any(
            isinstance(s, ast.Return)
            for s in self._flow.sources.get(getattr(node, "func", None), ())
        )
        returned = isinstance(statement, ast.Assign) and statement in self._handed_back
        return works and not (helped or returned or statement in self._flow.behind(walk(node)))

    def _feeds(self, suspect: Edit, statement: Any) -> bool:
        targets = getattr(self._program.statement_of(suspect.nodes[0]), "targets", [])
        return bool({variable(t) for t in targets} & set(variables_read(statement)))

    def _edits(self, statement: Any, node: Any) -> Iterator[Edit]:
        own, tried = self._right.as_written[0].get(node, []), set()
        is_result, streams = isinstance(statement, ast.Return), self._right.streams
        # Lines that leave a finished result as it is would let any line before them take the blame.
        finished = streams.get((0, "result", "each")) if statement not in self._last else None
        for stream, marks in streams.items():
            if marks == finished:
                continue
            values = self._right.values(stream, self._bench.lead)
            # Where many results are right, a `return` can be handed one whatever went wrong before.
            whole = is_result and not self._bench.target.verify and stream[1:] == ("result", "each")
            # The last value of a right solution's loop can give the answer away to any line.
            fits = whole or (not is_result and stream[2] != "last" and _same_form(own, values))
            if (
                fits
                and (key := (marks, type(values[0]), getattr(values[0], "shape", 0))) not in tried
            ):
                tried.add(key)
                self._used.append(stream)
                yield Edit(3, TRANSPLANT, (node,), partial(_given, node, len(self._used) - 1))

    def _given(self, number: int) -> Any:
        """The next value of a transplanted stream."""
        values = self._right.values(self._used[number], self._bench.example)
        self._bench.turns[number] += 1
        return copied(values[self._bench.turns[number] - 1])

    def is_fed_well(self, statement: Any) -> bool:
        """Whether right solutions compute every value that the statement reads."""
        return self._all_confirmed(statement, self._right.as_written)

    def _reads_right_values(self, statement: Any, transplant: Edit) -> bool:
        if self.is_fed_well(statement):
            return True
        # In a loop, the line may be what spoils its own input for the next turn.
        node = transplant.nodes[0]
        both = build("(OWN, RIGHT)[1]", node, OWN=node, RIGHT=transplant.changes[node])
        seen = record(self._bench, self._program.edited({node: both}), self._right.examples)
        return self._all_confirmed(statement, seen)

    def _all_confirmed(self, statement: Any, seen: list[Recording]) -> bool:
        program = self._program
        chain = program.ancestry(statement)
        function = program.functions_around(statement)[0]
        roots = [computed_by(statement)]
        if isinstance(statement, ast.Return):  # it may be right, and reached at the wrong time
            roots += [node.test for node in chain if isinstance(node, ast.If | ast.While)]
        counters = {
            variable(name)
            for node in [*chain, *walk(statement)]
            if isinstance(node, ast.For | ast.comprehension)
            for name in walk(node.target)
        }
        assigned = {variable(n) for n in walk(function) if variable(n) and not is_read(n)}
        assigned |= {_changed_in_place(node) for node in walk(function)}
        if function is not program.units[-1] and not isinstance(chain[-1], ast.ClassDef):
            assigned |= {argument.arg for argument in function.args.args}  # a helper's inputs
        helpers = {getattr(node, "name", None) for node in program.parents} - {None}
        return all(
            self._right.confirms(node, seen)
            for root in roots
            for node in walk(root)
            if (isinstance(node, ast.Call) and helpers & {called(node), *map(variable, node.args)})
            or (
                (name := variable(node))
                and not (name in counters and self._is_in_step(node, seen))
                and (name in assigned or "." in name)
            )
        )

    def _is_in_step(self, counter: Any, seen: list[Recording]) -> bool:
        """A loop may count as it likes, but arrays that it goes through must be known ones."""
        first = seen[0].get(counter, [None])[0]
        return not isinstance(first, np.ndarray | list) or self._right.also_compute(counter, seen)


def _given(node: ast.AST, number: int) -> dict[ast.AST, Any]:
    return {node: call("_given_", node, number)}


def _last_to_set(node: Any, flow: Flow) -> list[Any]:
    """A variable's sources, without the line that makes it if others then change it in place."""
    sources = flow.sources.get(node, [])
    return [each for each in sources if not set_by(each).get(variable(node) or "")] or sources


def _changed_in_place(node: Any) -> str | None:
    stored = isinstance(node, ast.Subscript) and not is_read(node)
    return variable(node.value) if stored else None


def _same_form(own: list[Any], values: list[Any]) -> bool:
    if not own or len(own) != len(values):
        return False
    if isinstance(own[0], SCALARS):
        return isinstance(values[0], SCALARS)
    if getattr(own[0], "ndim", 0) == 1 == getattr(values[0], "ndim", 0):
        return len(own[0]) == len(values[0])  # another length could smuggle in a count
    return not isinstance(values[0], SCALARS) and type(own[0]) in (type(values[0]), list)
