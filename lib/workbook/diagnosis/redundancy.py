"""Edits that need not be tried, since they change nothing or another edit does the same."""

import ast
from typing import Any

import numpy as np

from workbook.diagnosis import slips
from workbook.diagnosis.edits import Context
from workbook.diagnosis.recording import MOST_VALUES
from workbook.diagnosis.syntax import variable

_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Compare)


def needless_templates(node: Any, context: Context) -> set[str]:
    """Those of `slips` that are not worth filling with this expression."""
    parent, values = context.program.parents[node], context.recording.get(node, [])
    found: set[str] = set()
    if _is_factor(node, parent) and context.kind(parent) in slips.NUMERIC:
        # The whole product is scaled instead, unless a slip could be repeated at each use.
        found |= slips.SCALINGS if context.reads[variable(node) or ""] < 2 else slips.RARE_SCALINGS
    arrays = [np.asarray(v) for v in values if isinstance(v, float | np.ndarray)]
    are_floats = len(arrays) == len(values) > 0 and all(a.dtype == float for a in arrays)
    if isinstance(node, _ARITHMETIC) or isinstance(parent, _ARITHMETIC):  # nothing shares it
        found |= {"E.copy()", *(["_np_.array(E, dtype=float)"] * are_floats)}
    if are_floats and len(values) < MOST_VALUES and all((a >= 0).all() for a in arrays):
        found |= {"_np_.abs(E)", "_np_.maximum(E, 0)"}
    return found


def _is_factor(node: Any, parent: Any) -> bool:
    op = getattr(parent, "op", None) if isinstance(parent, ast.BinOp | ast.UnaryOp) else None
    return isinstance(op, ast.Mult | ast.USub) or (isinstance(op, ast.Div) and parent.left is node)
