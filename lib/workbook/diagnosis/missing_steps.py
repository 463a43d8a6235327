"""Edits that put in a whole line which was left out."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import permutations, product
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.edits import INT, STEP, UNKNOWN, Context, Edit
from workbook.diagnosis.flow import set_by
from workbook.diagnosis.program import Changes
from workbook.diagnosis.syntax import (
    BLOCKS,
    LOOPS,
    build,
    is_idle,
    is_read,
    variable,
    variables_read,
    walk,
)


def missing_steps(owner: Any, block: list[Any], index: int, context: Context) -> Iterator[Edit]:
    """Steps that could go just before this statement or, if it ends its block, just after it."""
    node = block[index]
    previous: Any = block[index - 1] if index and not is_idle(block[index - 1]) else owner
    while previous is not owner and isinstance(previous, BLOCKS):
        previous = (previous.orelse or previous.body)[-1]
    scope = context.scope(node)
    in_loop = any(isinstance(each, LOOPS) for each in context.program.ancestry(owner))

    def before(template: str, **parts: str) -> Changes:
        return {node: [build(template, node, **parts), node]}

    def after(template: str, **parts: str) -> Changes:
        return {node: [node, build(template, node, **parts)]}

    # A step on a variable is tried only after a line that sets it, or before one that reads it.
    read = [name for name in dict.fromkeys(variables_read(node)) if name in scope]
    fresh = [name for name in set_by(previous) if name in scope and previous is not owner]
    for cost, template, parts in _steps(list(dict.fromkeys(read + fresh)), scope, in_loop):
        if isinstance(node, BLOCKS) and parts["E"] not in fresh:
            cost += 0.4  # it could as well go inside, nearer to its use
        make = partial(before, template, **parts)
        yield Edit(cost, STEP, (node, previous), make, parts["E"], step=template)
    for template, kinds, cost in slips.GUARDS if in_loop else []:
        for name in (name for name in read if scope[name] in kinds):
            yield Edit(cost, STEP, (node, previous), partial(before, template, V=name))
    lists = [name for name in read if scope[name] in "lx"] if in_loop else []
    for item, name in product((name for name in read if scope[name] == INT), lists):
        guard = partial(before, "if E in V: continue", E=item, V=name)
        yield Edit(2.3, STEP, (node, previous), guard)
    unit = context.program.ancestry(node)[-1]
    if isinstance(unit, ast.ClassDef) and isinstance(node, ast.Return):
        never_set = [n for n in dict.fromkeys(variables_read(unit)) if "." in n and n not in scope]
        for name, value in product(never_set, scope):
            yield Edit(1.5, STEP, (node, previous), partial(before, "E = V", E=name, V=value))
    if index < len(block) - 1 or isinstance(node, ast.Return | ast.Break | ast.Continue):
        return
    stored = [own for each in walk(node) if (own := variable(each)) and not is_read(each)]
    scope = scope | {name: scope.get(name, UNKNOWN) for name in stored}
    if in_loop:
        for record, rival in _stale_records(owner, context):
            yield Edit(0.8, STEP, (node,), partial(after, "E = V", E=record, V=rival))
        yield Edit(2, STEP, (node,), partial(after, "break"))
        stuck = _stuck(owner) if isinstance(owner, ast.While) else set()
        for cost, template, parts in _steps(list(scope), scope, in_loop):
            cost -= 1.8 * (parts["E"] in stuck)
            yield Edit(cost + 0.1, STEP, (node,), partial(after, template, **parts))
    elif isinstance(owner, ast.FunctionDef):
        for name in scope:
            yield Edit(1.2, STEP, (node,), partial(after, "return V", V=name))


def _stale_records(block: Any, context: Context) -> Iterator[tuple[str, str]]:
    """For `if cost < lowest` in a loop that never sets `lowest`, those two names."""
    test = getattr(block, "test", None)
    if isinstance(block, ast.If) and isinstance(test, ast.Compare):
        loop = next(each for each in context.program.ancestry(block) if isinstance(each, LOOPS))
        stored = {variable(node) for node in walk(loop) if not is_read(node)}
        for record, rival in permutations(map(variable, [test.left, test.comparators[0]])):
            if record and rival and record not in stored and rival in stored:
                yield record, rival


def _stuck(loop: ast.While) -> set[str]:
    """The variables of a loop's condition, if its body sets none of them."""
    tested = set(variables_read(loop.test))
    stored = {variable(node) for node in walk(loop) if not is_read(node)}
    return set() if tested & stored else tested


def _steps(
    names: list[str], scope: dict[str, str], in_loop: bool
) -> Iterator[tuple[float, str, dict[str, str]]]:
    for name in names:
        for template, kinds, other_kinds, cost in slips.STEPS:
            if kinds is None and not in_loop or kinds is not None and scope[name] not in kinds:
                continue
            if other_kinds is None:
                yield cost, template, {"E": name}
                continue
            for other, kind in scope.items():
                alike = (
                    kind == scope[name]
                    or UNKNOWN in (kind, scope[name])
                    or {kind, scope[name]} <= set("if")
                )
                if other != name and (alike if kinds is None else kind in (other_kinds or kind)):
                    yield cost, template, {"E": name, "V": other}
