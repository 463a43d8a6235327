"""What an edit is, and where it is made, as signs for `ranking` to weigh."""

import ast
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.edits import (
    EXTRA,
    MISSING,
    MOVED,
    NAME,
    NUMBER,
    ORDER,
    PART,
    SAME_SLIP,
    STEP,
    Edit,
)
from workbook.diagnosis.flow import Flow, own_nodes, set_by
from workbook.diagnosis.leads import finishes_line_before
from workbook.diagnosis.program import Place, Program
from workbook.diagnosis.standing import Standing
from workbook.diagnosis.syntax import LOOPS, called, variable, variables_read, walk

Signs = dict[str, float]


def form_of(edit: Edit, standing: Standing, inputs: list[str], raised: Place | None) -> Signs:
    program, flow, node = standing.program, standing.flow, edit.nodes[0]
    statement = program.statement_of(node)
    guards = edit.guards and not raised  # an error shows that the first guard was not enough
    shifts = (edit.step or edit.template) in slips.SHIFTING
    signs = {
        "is where the error is raised": program.place(statement) == raised,
        "hides a nan": edit.key in slips.HIDING,
        "undoes a sign or an order": edit.key in slips.REVERSALS,
        "tampers with what a loop goes through": _tampers(edit, program),
        "changes a number": edit.kind == NUMBER,
        "stops an update in place": edit.key == "anew" and variable(statement.target) not in inputs,
        "guards against 0 a second time": guards and bool(flow.guards_of(statement)),
        "shifts a second time": shifts and _is_shifted(statement, flow),
        "returns a variable of the loop": edit.kind == NAME and _leaks(edit, statement, flow),
        "changes a tiny named constant": edit.kind == NUMBER and _is_tiny(statement),
        "moves a whole loop": edit.kind == MOVED and isinstance(node, LOOPS),
        "moves a line that has a twin": edit.kind == MOVED and _has_twin(statement, flow),
        "reorders constants": edit.kind == ORDER and not variables_read(statement),
        "turns a sign round": edit.key in slips.SIGN_CHANGES,
        "moves or repeats": edit.kind in (MOVED, SAME_SLIP),
        "changes what a name stands for": _redefines(edit, statement),
        "lateness": flow.order[statement] / len(flow.order),
    }
    if edit.kind == STEP and edit.key:
        signs["is a step on an input"] = edit.key in inputs
        signs["is a step that finishes the line before"] = finishes_line_before(edit)
        signs["wipes out the line before"] = edit.step == "E = 0" and finishes_line_before(edit)
    if edit.kind == MISSING:
        signs |= _addition(edit, statement, flow)
        right_so_far = program.place(statement) in standing.confirmed
        signs["adds to a right value before it is returned"] = right_so_far and any(
            flow.sources.get(each.value) == [statement]
            for each in flow.statements
            if isinstance(each, ast.Return)
        )
    return signs


def _addition(edit: Edit, statement: Any, flow: Flow) -> Signs:
    """Where people leave things out."""
    node, value = edit.nodes[0], getattr(statement, "value", None)
    template, sources = edit.template, flow.sources.get(node, [])
    setter = flow.only_setter(node)
    finishes, counts = template in slips.FINISHING, template in slips.OFF_BY_ONE
    in_product = isinstance(getattr(node, "op", None), ast.Mult)
    converts = called(value) in slips.CONVERSIONS and not any(
        isinstance(part, ast.List | ast.BinOp | ast.Compare) for part in walk(statement)
    )
    listed = getattr(value, "elts", []) if isinstance(statement, ast.Return) else []
    only_listed = node in listed and bool(variable(node))
    stores = isinstance(node, ast.Name) and node is value and not sources
    return {
        "corrects a count where it is used": counts and bool(setter) and not _is_size(setter.value),
        "miscounts an array": counts and node is value and _is_size(node),
        "corrects a variable at its only use": bool(flow.set_only_for(node)) and not finishes,
        "computes where results are only listed": only_listed and template != "V[E]",
        "adds to a product": in_product and str(template).startswith("E * "),
        "adds to each term of a sum": isinstance(statement, ast.AugAssign),
        "computes where an input is only kept": (converts or stores)
        and template not in slips.RETYPING,
    }


def _redefines(edit: Edit, statement: Any) -> bool:
    """`zero = y == 0` and `low, high = a, b` are seldom wrong, though their use may be."""
    if not isinstance(statement, ast.Assign):
        return False
    node, target = edit.nodes[0], statement.targets[0]
    lists = isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple)
    negates = edit.key == (ast.Eq, ast.NotEq) and node is statement.value
    return negates or (lists and edit.kind == ORDER and node in (target, statement.value))


def _leaks(edit: Edit, statement: Any, flow: Flow) -> bool:
    """Whether `return` is made to hand back a variable that only the body of a loop sets."""
    if not isinstance(statement, ast.Return) or statement.value is not edit.nodes[0]:
        return False
    loops = (each for each in flow.statements if isinstance(each, LOOPS))
    inside = {node for loop in loops for node in walk(loop)}
    setters = {each for each in flow.statements if edit.key[-1] in set_by(each)}
    return bool(setters) and statement not in inside and setters <= inside


def _tampers(edit: Edit, program: Program) -> bool:
    """Going through repeats can stand in for weights, and going backwards for a rule on ties."""
    node = edit.nodes[0]
    loops = (
        up for n in program.ancestry(node) if getattr(up := program.parents[n], "iter", 0) is n
    )
    if (loop := next(loops, None)) is None:
        return False
    if edit.key == "E[::-1]":
        return any(isinstance(part, ast.Compare) for part in walk(loop))
    repeats = called(node) in ("unique", "set") and edit.kind in (EXTRA, PART)
    return repeats or edit.key in slips.TAMPERING


def _is_shifted(statement: Any, flow: Flow) -> bool:
    """Whether this line or an earlier one finds something to subtract from every score."""
    earlier = (each for each in flow.statements if flow.order[each] <= flow.order[statement])
    return any(called(node) in ("max", "mean") for each in earlier for node in own_nodes(each))


def _has_twin(statement: Any, flow: Flow) -> bool:
    """Whether another line computes the same from the same variables, under another name."""
    values = [each.value for each in flow.statements if isinstance(each, ast.Assign)]
    own: Any = getattr(statement, "value", None)
    is_work = own in values and isinstance(own, ast.BinOp) and bool(variables_read(own))
    return is_work and list(map(ast.dump, values)).count(ast.dump(own)) > 1


def _is_tiny(statement: Any) -> bool:
    """`eps = 1e-12` is harmless, and the slip is to use it."""
    value = getattr(getattr(statement, "value", None), "value", None)
    return isinstance(value, float) and 0 < value < 1e-6


def _is_size(node: Any) -> bool:
    """`len(x)`, `x.size` or `x.shape[0]`."""
    whole = node.value if isinstance(node, ast.Subscript) else node
    return called(node) == "len" or getattr(whole, "attr", "") in ("shape", "size")
