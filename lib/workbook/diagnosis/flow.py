"""Which statements a value can have come from, as far as the text of a program shows."""

import ast
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.program import Program
from workbook.diagnosis.syntax import (
    LOOPS,
    called,
    children,
    is_idle,
    is_read,
    variable,
    variables_read,
    walk,
)

IN_PLACE = {"append", "extend", "insert", "add", "update", "sort", "reverse", "pop", "remove"}


def own_nodes(statement: Any) -> list[Any]:
    """A statement's nodes, without those of the statements in its body."""
    parts = (child for child in children(statement) if not isinstance(child, ast.stmt))
    return [node for part in parts for node in walk(part)]


def computed_by(statement: Any) -> Any:
    """The expression whose value a statement stores or returns."""
    match statement:
        case ast.Assign(value=value) | ast.AugAssign(value=value) | ast.Return(value=value):
            return value
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr="append" | "extend"), args=[value])):
            return value
    return None


def decided_by(statement: Any) -> Any:
    """As `computed_by`, or else a condition, or what a loop goes through."""
    header = getattr(statement, "test", None) or getattr(statement, "iter", None)
    return computed_by(statement) or header


def hands_back(statement: Any) -> bool:
    """`return total`, `return a, b` and `return np.array(rows)` do too little to hold a slip."""
    value: Any = statement.value if isinstance(statement, ast.Return) else None
    if isinstance(value, ast.Tuple):
        return all(map(variable, value.elts))
    return bool(variable(value.args[0] if called(value) == "array" and value.args else value))


class Flow:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.statements = [
            node
            for node in program.parents
            if isinstance(node, ast.stmt) and not is_idle(node)
            if not isinstance(node, ast.FunctionDef | ast.ClassDef)
        ]
        self.order = {node: number for number, node in enumerate(program.parents)}
        self._sets = {statement: set_by(statement) for statement in self.statements}

    @cached_property
    def sources(self) -> dict[Any, list[Any]]:
        """For each reading of a variable or a helper, the statements that may supply it."""
        return {
            node: self._sources(name, statement)
            for statement in self.statements
            for node in own_nodes(statement)
            if (name := variable(node)) and (is_read(node) or isinstance(statement, ast.AugAssign))
        }

    def _sources(self, name: str, reader: Any) -> list[Any]:
        program, chain = self._program, self._program.ancestry(reader)
        found: list[Any] = [
            statement
            for statement in self.statements
            if isinstance(statement, ast.Return)
            if program.functions_around(statement)[0].name == name
        ]
        setters = [statement for statement in self.statements if name in self._sets[statement]]
        if "." in name:
            return setters
        setters = [s for s in setters if set(program.functions_around(s)) <= set(chain)]
        loops = [node for node in chain if isinstance(node, LOOPS)]
        earlier = [s for s in setters if self.order[s] < self.order[reader]]
        for setter in reversed(earlier):
            found.append(setter)
            if self._sets[setter][name] and program.parents[setter] in chain:
                loops = [loop for loop in loops if self.order[loop] > self.order[setter]]
                break
        later = setters[len(earlier) :]
        return found + [s for s in later if set(loops) & set(program.ancestry(s))]

    def behind(self, nodes: Iterable[Any]) -> set[Any]:
        """Every statement that has a hand in these expressions' values."""
        found: set[Any] = set()
        waiting = [source for node in nodes for source in self.sources.get(node, ())]
        while waiting:
            if (statement := waiting.pop()) not in found and statement in self._sets:
                found.add(statement)
                waiting.append(self._program.parents[statement])
                waiting += (s for node in own_nodes(statement) for s in self.sources.get(node, ()))
        return found

    def only_setter(self, reading: Any) -> Any:
        """The assignment that alone supplies this reading of a variable, if there is one."""
        sources = self.sources.get(reading, [])
        return sources[0] if len(sources) == 1 and isinstance(sources[0], ast.Assign) else None

    def set_only_for(self, reading: Any) -> Any:
        """That assignment, if it alone supplies no other reading."""
        setter = self.only_setter(reading)
        return setter if list(self.sources.values()).count([setter]) == 1 else None

    def feeders(self, statement: Any) -> list[Any]:
        """The earlier statements that work out, from variables, the local ones that it reads."""
        return [
            source
            for node in own_nodes(statement)
            if isinstance(node, ast.Name)
            for source in self.sources.get(node, ())
            if self.order[source] < self.order[statement] and (value := computed_by(source))
            if set(variables_read(value)) - {"np"} and called(value) not in slips.BLANKS
        ]

    def guards_of(self, statement: Any) -> list[Any]:
        """The earlier statements that test this one's values against 0, in order."""
        guards = (
            each
            for each in self.behind(own_nodes(statement)) - {statement}
            for node in own_nodes(each)
            if isinstance(node, ast.Compare) and getattr(node.comparators[0], "value", None) == 0
        )
        return sorted(guards, key=self.order.__getitem__)

    @property
    def wasted(self) -> list[Any]:
        """The assignments that nothing reads."""
        used = {source for sources in self.sources.values() for source in sources}
        plain = (
            s for s in self.statements if isinstance(s, ast.Assign) and all(self._sets[s].values())
        )
        return [statement for statement in plain if statement not in used]


def set_by(statement: Any) -> dict[str, bool]:
    """The variables that a statement changes, and whether it replaces each outright."""
    found: dict[str | None, bool] = {}
    for node in own_nodes(statement):
        if isinstance(node, ast.Subscript) and not is_read(node):
            found[_base(node)] = False
        elif isinstance(node, ast.Attribute) and node.attr in IN_PLACE:
            found[_base(node.value)] = False
        elif variable(node) and not is_read(node):
            found[variable(node)] = not isinstance(statement, ast.AugAssign)
    return {name: outright for name, outright in found.items() if name}


def _base(node: Any) -> str | None:
    return _base(node.value) if isinstance(node, ast.Subscript) else variable(node)
