"""Which lines of a program right solutions bear out, and which do nothing."""

import ast
from functools import cached_property
from typing import Any

from workbook.diagnosis.flow import Flow, decided_by, own_nodes
from workbook.diagnosis.numbers import fingerprint
from workbook.diagnosis.program import Place, Program
from workbook.diagnosis.syntax import variable, variables_read, walk
from workbook.diagnosis.values import RightValues


class Standing:
    def __init__(self, program: Program, right: RightValues) -> None:
        self.program, self.flow, self._right = program, Flow(program), right
        self._seen = right.seen_in(program)

    @cached_property
    def confirmed(self) -> set[Place]:
        """The lines whose own values a right solution computes."""
        return {
            self.program.place(statement)
            for statement in self.flow.statements
            if not self.gives_result(statement)
            if self._right.also_compute(decided_by(statement), self._seen)
        }

    def gives_result(self, statement: Any) -> bool:
        """Whether it is a `return` of the answer itself, and not of a helper."""
        if not isinstance(statement, ast.Return):
            return False
        answer, function = self.program.units[-1], self.program.functions_around(statement)[0]
        return answer in (function, self.program.parents.get(function)) and (
            function is answer or isinstance(answer, ast.ClassDef)
        )

    @cached_property
    def borne_out(self) -> set[Place]:
        """Those, and the lines that have a hand in any value which a right solution computes."""
        nodes = (node for statement in self.flow.statements for node in own_nodes(statement))
        known = (node for node in nodes if self._right.also_compute(node, self._seen))
        behind = self.flow.behind(part for node in known for part in walk(node))
        return self.confirmed | set(map(self.program.place, behind))

    @cached_property
    def ill_fed(self) -> set[Place]:
        """The lines that read the work of a line which right solutions do not bear out."""
        place = self.program.place
        return {
            place(statement)
            for statement in (self.flow.statements if self._right.streams else ())
            if set(map(place, self.flow.feeders(statement))) - self.borne_out
        }

    @cached_property
    def fixed(self) -> set[Place]:
        """The lines that never run, do the same whatever the input, or add a term of nothing."""
        return {
            self.program.place(statement)
            for statement in self.flow.statements
            if (node := decided_by(statement))
            if not self._varies(node) or any(map(self._vanishes, _terms(node)))
        }

    @cached_property
    def unread(self) -> set[Place | str | None]:
        """The assignments that nothing reads, and the variables and arguments that nothing does."""
        nodes = self.program.parents
        named = {node.arg if isinstance(node, ast.arg) else variable(node) for node in nodes}
        read = {name for unit in self.program.units for name in variables_read(unit)}
        return {*map(self.program.place, self.flow.wasted), *(named - read - {None})}

    def _varies(self, node: Any) -> bool:
        first = None
        for value in (value for seen in self._seen for value in seen.get(node, [])):
            mark = fingerprint(value, signed=True)
            if mark is None or mark != (first := first or mark):
                return True
        return False

    def _vanishes(self, node: Any) -> bool:
        values = [value for seen in self._seen for value in seen.get(node, [])]
        return bool(values) and all(isinstance(v, float) and abs(v) < 1e-12 for v in values)


def _terms(node: Any) -> list[Any]:
    is_sum = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
    return [node.left, node.right] if is_sum else []
