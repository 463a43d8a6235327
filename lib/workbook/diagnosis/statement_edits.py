"""Small edits of whole statements: one is changed, moved or left out."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations
from typing import Any

from workbook.diagnosis import slips
from workbook.diagnosis.edits import (
    EXCHANGE,
    EXTRA,
    LEFT_OVER,
    MISSING,
    MOVED,
    OPERATOR,
    ORDER,
    PART,
    SURPLUS,
    UNKNOWN,
    WORD,
    Context,
    Edit,
)
from workbook.diagnosis.flow import computed_by, set_by
from workbook.diagnosis.missing_steps import missing_steps
from workbook.diagnosis.program import Changes
from workbook.diagnosis.syntax import (
    BLOCKS,
    LOOPS,
    altered,
    at,
    build,
    called,
    clone,
    is_idle,
    is_read,
    variable,
    variables_read,
    walk,
)

ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def statement_edits(context: Context) -> Iterator[Edit]:
    for owner in context.program.parents:
        if isinstance(owner, ast.FunctionDef):
            yield from _started_afresh(owner)
        for field in ("body", "orelse"):
            block = getattr(owner, field, None)
            if isinstance(block, list) and not isinstance(owner, ast.ClassDef):
                for index, statement in enumerate(block):
                    if not is_idle(statement) and not isinstance(statement, ast.FunctionDef):
                        yield from _rewritten(statement, context)
                        yield from _moved(block, index)
                        yield from _exchanged(block, index)
                        yield from missing_steps(owner, block, index, context)


def _edit(cost: float, kind: str, statement: Any, new: Any, key: Any = None) -> Edit:
    return Edit(cost, kind, (statement,), lambda: {statement: new}, key)


def _guards_one_line(node: Any) -> bool:
    return isinstance(node, ast.If) and len(node.body) == 1 and not node.orelse


def _rewritten(node: Any, context: Context) -> Iterator[Edit]:
    edit = partial(_edit, statement=node)
    owner = context.program.parents[node]
    if not _guards_one_line(owner):  # or the `if` goes
        yield edit(1.9 if isinstance(node, BLOCKS) else 1.7, SURPLUS, new=[])
    match node:
        case ast.Assign(targets=[target], value=value) if isinstance(
            target, ast.Name | ast.Attribute | ast.Subscript
        ):
            for op, cost in [(ast.Add, 1), (ast.Mult, 1.4), (ast.Sub, 1.6)]:
                yield edit(cost, OPERATOR, new=at(node, ast.AugAssign(target, op(), value)), key=op)
            if isinstance(target, ast.Name) and isinstance(
                context.program.ancestry(node)[-1], ast.ClassDef
            ):
                kept = build(f"self.{target.id} = {target.id}", node)
                yield edit(1.5, MISSING, new=[node, kept], key="self")
        case ast.Assign(targets=[_, _, *_], value=value):  # they all name one array
            apart = [at(node, ast.Assign([target], clone(value))) for target in node.targets]
            yield edit(1.2, PART, new=apart)
        case ast.AugAssign(target=target, op=old, value=value):
            for other, cost in slips.OPERATORS.get(type(old), {}).items():
                yield edit(cost, OPERATOR, new=altered(node, op=other()))
            yield edit(1.2, OPERATOR, new=at(node, ast.Assign([target], value)), key="=")
            if name := variable(target):
                anew = at(node, ast.BinOp(build(name, node), old, value))
                yield edit(1, OPERATOR, new=at(node, ast.Assign([target], anew)), key="anew")
            elif isinstance(target, ast.Subscript) and context.kind(target.slice) in "xl":
                parts = {"A": target.value, "B": target.slice, "E": value}
                each = at(node, ast.Expr(build("_np_.add.at(A, B, E)", node, **parts)))
                yield edit(1.4, PART, new=each, key="add.at")
        case ast.Break():
            yield edit(1, WORD, new=at(node, ast.Continue()))
        case ast.Continue():
            yield edit(1, WORD, new=at(node, ast.Break()))
        case ast.If(body=body, orelse=orelse):
            yield edit(1.4 if _guards_one_line(node) else 2, EXTRA, new=body)
            progresses = any(set_by(line).keys() & variables_read(node.test) for line in body)
            yield edit(
                1.1 if progresses else 1.8, WORD, new=at(node, ast.While(node.test, body, []))
            )
            if orelse:
                apart = [altered(node, orelse=[]), *orelse]
                yield Edit(1.3, WORD, (orelse[0],), lambda: {node: apart})
        case ast.For(body=[*before, ast.If(orelse=[first, *_]) as test], orelse=[]):
            body = [*before, altered(test, orelse=[])]  # the `else` was meant for the loop
            yield Edit(
                1.3, MOVED, (first,), lambda: {node: altered(node, body=body, orelse=test.orelse)}
            )
        case ast.Expr(value=ast.Call(args=[*_, shown]) as value) if called(value) == "print":
            yield edit(1, WORD, new=at(node, ast.Return(shown)))
        case ast.Expr(value=value):
            for name in variables_read(value)[1:] if called(value) == "append" else ():
                if context.scope(node).get(name, UNKNOWN) in "lvx":  # it may be empty
                    test = build("len(V)", node, V=name)
                    yield edit(1.4, MISSING, new=at(node, ast.If(test, [node], [])))
            yield edit(1, MISSING, new=at(node, ast.Return(value)))
            for name in sorted(set(variables_read(value)) & set(context.scope(node))):
                yield edit(1.3, MISSING, new=build("V = E", node, V=name, E=value))
    if not isinstance(node, BLOCKS):
        yield from _renamed(node, context)
        yield from _powers(node, context)


def _started_afresh(method: ast.FunctionDef) -> Iterator[Edit]:
    """A loop adds to attributes that still hold the last call's totals."""
    looped = (node for loop in walk(method) if isinstance(loop, LOOPS) for node in walk(loop))
    sums = (node for node in looped if isinstance(node, ast.AugAssign))
    totals = [(name, node) for node in sums for name in set_by(node) if "." in name]
    if totals:
        first = method.body[0]
        resets = [build("E = 0 * E", first, E=name) for name in dict(totals)]
        yield Edit(1.3, LEFT_OVER, (totals[0][1],), lambda: {first: [*resets, first]})


def _powers(statement: Any, context: Context) -> Iterator[Edit]:
    """`^` binds more loosely than the `**` that was meant, so the line must be read afresh."""
    has_caret = any(isinstance(getattr(node, "op", None), ast.BitXor) for node in walk(statement))
    if has_caret and isinstance(statement, ast.Assign | ast.AugAssign | ast.Return):
        cell = "".join(linecache.getlines(context.program.place(statement).file))
        if text := ast.get_source_segment(cell, statement):
            yield _edit(0.9, OPERATOR, statement, build(text.replace("^", "**"), statement))


def _renamed(statement: Any, context: Context) -> Iterator[Edit]:
    """One variable is taken for another all through a line."""
    scope, uses = context.scope(statement), defaultdict(list)
    for node in walk(statement):
        if (name := variable(node)) in scope and is_read(node):
            uses[name].append(node)

    def renaming(pairs: dict[str, str]) -> Changes:
        return {node: build(new, node) for old, new in pairs.items() for node in uses[old]}

    for one, other in combinations(list(uses), 2):
        swap = partial(renaming, {one: other, other: one})
        yield Edit(
            1.4 if scope[one] == scope[other] else 2.2,
            ORDER,
            (uses[one][0],),
            swap,
            (one, other, ORDER),
        )
    # A line that is copied from its twin may still have `y` and `y_mean` for `x` and `x_mean`.
    for old, new in permutations(context.inputs, 2):
        twins = {n: n.replace(old, new) for n in uses if old in n and n.replace(old, new) in scope}
        if len(twins) > 1:
            yield Edit(1.3, PART, (uses[min(twins)][0],), partial(renaming, twins))
    for name in [name for name in uses if len(uses[name]) > 1]:
        for other in scope:
            if other != name and scope[other] == scope[name]:
                yield Edit(
                    1.6,
                    PART,
                    (uses[name][0],),
                    partial(renaming, {name: other}),
                    (name, other, PART),
                )


def _moved(block: list[Any], index: int) -> Iterator[Edit]:
    node = block[index]

    def move(cost: float, what: Any, changes: Changes) -> Edit:
        return Edit(cost, MOVED, (what,), lambda: changes)

    for distance, other in enumerate(block[index + 1 :]):  # down, past it or into it
        yield move(1.7 + 0.2 * distance, node, {node: [], other: [other, node]})
        if isinstance(other, BLOCKS):
            yield move(1.4, node, {node: [], other: altered(other, body=[node, *other.body])})
    for distance, other in enumerate(reversed(block[:index])):  # up
        if distance:
            yield move(1.7 + 0.2 * distance, node, {node: [], other: [node, other]})
        elif isinstance(other, BLOCKS):
            if isinstance(other.body[-1], ast.Break | ast.Return):  # it is skipped on the last turn
                yield move(0.8, node, {node: [], other: [node, other]})
            for count in range(1, min(3, len(block) - index) + 1):
                lines = block[index : index + count]
                gone: Changes = {line: [] for line in lines}
                yield move(1.2, node, gone | {other: altered(other, body=other.body + lines)})
    # To move out all that an `if` holds is to take the `if` away, which is an edit of its own.
    if isinstance(node, BLOCKS) and not _guards_one_line(node):
        for place, inner in enumerate(node.body):  # out of it
            rest = altered(
                node, body=node.body[:place] + node.body[place + 1 :] or [at(node, ast.Pass())]
            )
            yield move(1.3 if place == 0 else 1.8, inner, {node: [inner, rest]})
            yield move(1.1 if inner is node.body[-1] else 1.9, inner, {node: [rest, inner]})
            if 0 < place < len(node.body) - 1:
                yield move(
                    1.6, inner, {node: [altered(node, body=node.body[:place]), *node.body[place:]]}
                )


def _exchanged(block: list[Any], index: int) -> Iterator[Edit]:
    """Two neighbouring lines, or the two branches of a test, have each other's values."""
    one: Any = block[index]
    cost = 1.35  # giving two variables each other's names can undo a slip in any later line
    other: list[Any] = block[index + 1 : index + 2]
    if isinstance(one, ast.If) and len(one.body) == len(one.orelse) == 1:
        # An inequality is easily turned round, but `==` is seldom written for `!=`.
        cost = 1.4 if any(isinstance(op, ORDERINGS) for op in getattr(one.test, "ops", [])) else 0.9
        one, other = one.body[0], one.orelse
        other = other[0].body if isinstance(other[0], ast.If) else other
    elif other and set_by(one) == set_by(other[0]):  # that would only change their order
        return
    if other and type(one) is type(other[0]) and computed_by(one) and computed_by(other[0]):
        values = computed_by(one), computed_by(other[0])
        yield Edit(cost, EXCHANGE, (one, other[0]), lambda: dict(permutations(values)))
