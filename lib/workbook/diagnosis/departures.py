"""Find the line of a known mistake that no edit undoes, from the values that the mistake computes.

A value that right solutions lack may only be another way to be right. It is suspect if the known
mistake, which the answer behaves as, computes it too.
"""

import ast
from collections.abc import Iterable
from typing import Any

import numpy as np

from workbook.diagnosis.flow import computed_by, own_nodes
from workbook.diagnosis.program import Place
from workbook.diagnosis.standing import Standing
from workbook.diagnosis.syntax import called, variable, walk
from workbook.diagnosis.transplants import Transplants
from workbook.diagnosis.values import RightValues

_EVERYWHERE = {"array", "asarray", "enumerate", "float", "int", "len", "list", "range", "zip"}
_EVERYWHERE |= {"mean", "sum"}


def departure(
    standing: Standing, transplants: Transplants, right: RightValues, mistaken: RightValues
) -> Place | None:
    """The first line with a value of the mistake's own, if no other makes one from right values."""
    program, seen = standing.program, right.as_written

    def is_mistaken(node: Any) -> bool:
        if variable(node) or not mistaken.also_compute(node, seen):
            return False
        blank = isinstance(value := seen[0][node][0], np.ndarray) and not value.any()
        return not blank and not right.also_compute(node, seen)

    suspects = [s for s in standing.flow.statements if any(map(is_mistaken, own_nodes(s)))]
    sources = [
        statement
        for statement in suspects
        if computed_by(statement) and program.functions_around(statement)
        if program.place(statement) not in standing.borne_out and transplants.is_fed_well(statement)
    ]
    if not sources or sources != suspects[:1]:
        return None
    # A line before it may have stopped short, at a value that right solutions pass through.
    if standing.flow.feeders(sources[0]):
        return None
    # The mistake may compute that value harmlessly, and go wrong by some other operation.
    astray = (node for each in mistaken.first_apart_from(right) for node in walk(each))
    alike = _operations(astray) & _operations([sources[0], *own_nodes(sources[0])])
    return program.place(sources[0]) if alike else None


def telltale_call(standing: Standing, right: RightValues, mistaken: RightValues) -> Place | None:
    """The only line that calls a function which the mistake calls and no right solution does."""
    program, telltale = standing.program, mistaken.functions - right.functions - _EVERYWHERE
    places = {program.place(node) for node in program.parents if called(node) in telltale}
    return places.pop() if len(places) == 1 else None


def _operations(nodes: Iterable[Any]) -> set[Any]:
    """The functions and operators that they use."""
    found: set[Any] = set()
    for node in nodes:
        operators = [node.op] if hasattr(node, "op") else getattr(node, "ops", [])
        found |= {called(node), *map(type, operators), isinstance(node, ast.Slice)}
    return found - {"", False}
