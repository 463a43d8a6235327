"""The slips that people make in any numerical code, as tables of the edits that undo them.

In a template, `E` is the expression that is there, and `V` is another variable. Kinds of value
are the letters of `edits.py`. Nothing here belongs to one exercise.
"""

import ast
import math
from typing import Any

SCALAR, ARRAY = "if", "vmx"
NUMERIC, SEQUENCE = SCALAR + ARRAY, ARRAY + "kl"

OPERATORS: dict[Any, dict[Any, float]] = {
    ast.Add: {ast.Sub: 1, ast.Mult: 1.3, ast.Div: 2, ast.BitOr: 2.5},
    ast.Sub: {ast.Add: 1, ast.Div: 1.5, ast.Mult: 1.8},
    ast.Mult: {ast.Div: 1, ast.MatMult: 1.3, ast.Pow: 1.2, ast.Add: 1.3, ast.Sub: 1.8},
    ast.Div: {ast.Mult: 1, ast.FloorDiv: 1.2, ast.Sub: 1.3, ast.Add: 2, ast.Mod: 2.5},
    ast.FloorDiv: {ast.Div: 1, ast.Mod: 1.5, ast.Mult: 2},
    ast.Mod: {ast.FloorDiv: 1.2, ast.Div: 2},
    ast.Pow: {ast.Mult: 1.3, ast.Div: 2.5},
    ast.MatMult: {ast.Mult: 1},
    ast.BitXor: {ast.Pow: 1},
    ast.BitAnd: {ast.BitOr: 1},
    ast.BitOr: {ast.BitAnd: 1},
    ast.And: {ast.Or: 1},
    ast.Or: {ast.And: 1},
    ast.Lt: {ast.LtE: 1, ast.Gt: 1, ast.GtE: 1.3, ast.Eq: 2, ast.NotEq: 2},
    ast.LtE: {ast.Lt: 1, ast.GtE: 1, ast.Gt: 1.3, ast.Eq: 2},
    ast.Gt: {ast.GtE: 1, ast.Lt: 1, ast.LtE: 1.3, ast.Eq: 2, ast.NotEq: 2},
    ast.GtE: {ast.Gt: 1, ast.LtE: 1, ast.Lt: 1.3, ast.Eq: 2},
    ast.Eq: {ast.NotEq: 1, ast.GtE: 1.5, ast.LtE: 1.5, ast.Gt: 2, ast.Lt: 2},
    ast.NotEq: {ast.Eq: 1, ast.Gt: 1.8, ast.Lt: 1.8},
    ast.In: {ast.NotIn: 1},
    ast.NotIn: {ast.In: 1},
    ast.Is: {ast.IsNot: 1},
    ast.IsNot: {ast.Is: 1},
}

# Rounding defeats an exact comparison.
ROUGHLY: dict[Any, str] = {ast.Eq: "abs(A - B) < 1e-12", ast.NotEq: "abs(A - B) > 1e-12"}
ROUGHLY |= {ast.Gt: "A > B + 1e-12"}

NUMBERS = {0: 1.5, 1: 1.5, -1: 1.6, 2: 1.8, math.inf: 1.8, -math.inf: 1.8, 0.5: 2, 60: 2.4, 4: 2.6}
NUMBERS |= {-5: 3, 5: 3, 100: 3}

# Functions and attributes that are taken for one another.
FAMILIES = [
    (1, "sum mean"), (1, "max min"), (1, "argmax argmin"), (1, "maximum minimum"), (1, "any all"),
    (1, "std var"), (1, "log log2 log10"), (1, "zeros ones"), (1, "zeros_like ones_like"),
    (1, "sort argsort"), (1, "floor ceil round"), (1, "append extend"), (1, "nansum nanmean"),
    (1.2, "max maximum"), (1.2, "min minimum"), (1.2, "max argmax"), (1.2, "min argmin"),
    (1.2, "mean nanmean"), (1.2, "sum nansum"), (1.2, "mean median"), (1.2, "nanmean nanmedian"),
    (1.2, "hstack vstack column_stack concatenate"), (1.2, "dot outer multiply"),
    (1.2, "logical_and logical_or"), (1.2, "forward backward"), (1.2, "keys values items"),
    (1.5, "empty zeros"), (1.5, "empty_like zeros_like"), (1.5, "sum prod cumsum"),
    (1.5, "cumsum cumprod"), (1.7, "mean max"),
    (1.1, "sort unique"), (1.5, "sorted list reversed"), (1.5, "tile repeat"),
    (1.5, "log log1p"), (1.5, "tanh tan"), (1.5, "isnan isfinite isinf"), (1.5, "sqrt square abs"),
    (1.5, "exp log"), (1.5, "int float round"), (1.5, "len sum"), (1.5, "pi e"),
    (1.5, "setdiff1d intersect1d union1d"), (1.5, "random standard_normal rand"),
    (1.5, "uniform normal integers"), (1.5, "array asarray"), (1.5, "lgamma gamma"),
    (2, "sum mean max min any all"), (2, "exp exp2 expm1"), (2, "mean std"), (2, "cosh sinh tanh"),
]  # fmt: skip

REDUCTIONS = {"sum", "mean", "max", "min", "std", "var", "prod", "any", "all", "argmax", "argmin"}
REDUCTIONS |= {"nansum", "nanmean", "nanstd", "median", "norm", "ptp", "amax", "amin", "average"}
REDUCTIONS |= {"cumsum", "sort", "argsort", "diff", "concatenate", "stack", "count_nonzero"}
REDUCTIONS |= {"logsumexp", "append", "delete", "insert"}
CONVERSIONS = {"asarray", "array", "astype", "copy", "float", "atleast_1d"}
BLANKS = {"zeros", "empty", "zeros_like", "empty_like"}
CREATORS = {"zeros_like", "ones_like", "empty_like", "full_like", "array", "full", "zeros"}

# (functions, options that one of their calls may lack, cost)
OPTIONS = [
    (REDUCTIONS, "axis=0", 1), (REDUCTIONS, "axis=1", 1), (REDUCTIONS, "keepdims=True", 1),
    (REDUCTIONS, "axis=1, keepdims=True", 1.2), ({"std", "var", "cov"}, "ddof=1", 1),
    ({"cov"}, "ddof=0", 1), (CREATORS, "dtype=float", 1), (CREATORS, "dtype=int", 2),
    (CREATORS, "dtype=object", 2), ({"choice"}, "replace=False", 1), ({"diff"}, "prepend=0", 1),
    ({"sorted", "sort"}, "reverse=True", 1), ({"argsort"}, "kind='stable'", 1.5),
    ({"bincount"}, "minlength=V", 1), ({"integers", "choice"}, "size=V", 1.5),
    ({"min", "max", "sorted"}, "key=V", 1.5), ({"min", "max"}, "key=V.get", 1.5),
    ({"enumerate"}, "start=1", 1.5), ({"searchsorted"}, "side='right'", 1.2),
    ({"digitize"}, "right=True", 1.2), ({"svd"}, "full_matrices=False", 1),
]  # fmt: skip

# (what is there, what was meant, the kinds of A or "" for any, cost): one idiom is taken for
# another. A and B are any expressions, and V is a variable that holds a whole number.
REWRITES = [
    ("A // B", "-(-A // B)", "", 1.8),
    ("A ** B", "_np_.linalg.matrix_power(A, int(B))", "m", 1.5),
    ("[A] * B", "[A for _ in range(B)]", "", 1.2), ("A * B", "_np_.repeat(A, B)", "vx", 2),
    ("A * B", "_np_.outer(A, B)", "", 2), ("A @ B", "_np_.outer(A, B)", "", 2),
    ("A @ B.T", "_np_.outer(A, B)", "v", 1), ("A[:]", "A.copy()", ARRAY, 1),
    ("A.size", "A.shape[V]", "m", 1.6), ("A == np.nan", "_np_.isnan(A)", "", 1),
    ("np.linalg.norm(A)", "_np_.abs(A).sum()", "", 1.3),
    ("np.linalg.norm(A)", "_np_.abs(A).max()", "", 1.3),
    ("np.linalg.norm(A)", "_np_.square(A).sum()", "", 1.3),
    ("A.std()", "_np_.sqrt(_np_.mean(A ** 2))", "", 1.6),
    ("np.std(A)", "_np_.sqrt(_np_.mean(A ** 2))", "", 1.6),
    ("range(1, A + 1)", "range(A)", "", 1), ("np.arange(1, A + 1)", "_np_.arange(A)", "", 1),
    ("min(A)", "min(A, key=lambda pair: pair[0])", "l", 1.3),
    ("max(A)", "max(A, key=lambda pair: pair[0])", "l", 1.3),
    ("A.extend(B)", "A.append(_np_.mean(B))", "", 1.8),
    ("A[B[-1]]", "_np_.max(A[B])", "vx", 1.8), ("A[B[0]]", "_np_.min(A[B])", "vx", 1.8),
    ("A[B[0]]", "_np_.max(A[B])", "vx", 1.8), ("A[B[-1]]", "_np_.min(A[B])", "vx", 1.8),
    ("A[-1]", "_np_.sum(A)", "vl", 1.9), ("A[B - 1]", "_np_.sum(A[:B])", "vl", 1.9),
    ("A.sort()", "_np_.sort(A)", "vxl", 1), ("round(A / B)", "A // B", "", 1),
    ("np.setdiff1d(A, B)", "_np_.array([a for a in A if a not in B])", "", 1.6),
]  # fmt: skip

# (template, the kinds of E, cost): something is missing from an expression.
WRAPS = [
    ("E + 1", "ix", 1.2), ("E - 1", "ix", 1.2), ("E + 1", "fvm", 2.3), ("E - 1", "fvm", 2.3),
    ("-E", NUMERIC, 1.3), ("1 - E", NUMERIC, 1.6), ("1 / E", NUMERIC, 2),
    ("E / 2", NUMERIC, 1.6), ("2 * E", NUMERIC, 1.6), ("E ** 2", NUMERIC, 1.5),
    ("E / 4", NUMERIC, 2.4), ("4 * E", NUMERIC, 2.5), ("-2 * E", NUMERIC, 2.6),
    ("E - 0.5", "fvm", 2.8),
    ("E / 100", "fv", 3.2), ("2 * E - 1", "ixv", 2.6), ("(E + 1) / 2", "ixv", 3.2),
    ("_np_.abs(E)", NUMERIC, 1.5), ("_np_.sqrt(E)", NUMERIC, 1.5), ("_np_.log(E)", NUMERIC, 1.8),
    ("_np_.exp(E)", NUMERIC, 1.8), ("_np_.tanh(E)", "fvm", 2.4), ("E / _np_.log(2)", "fvm", 2.4),
    ("1 / (1 + _np_.exp(-E))", "fvm", 2.6), ("_np_.maximum(E, 0)", NUMERIC, 2.2),
    ("_np_.minimum(E, 1)", "fvm", 2.6), ("_np_.maximum(E, 1)", NUMERIC, 2.8),
    ("0 * E", "vm", 2.6), ("E * _np_.e", "fv", 2.2), ("E * _np_.pi", "fv", 2.6),
    ("~E", "k", 1.2), ("not E", "b", 1.3), ("E * 1.0", "kx", 1.8), ("E > 0", "vmx", 2.8),
    ("E == 1", "xv", 2.6), ("E == 0", "xv", 2.6), ("E.T", "mk", 1.2), ("int(E)", "fb", 2.2),
    ("_np_.floor(E)", "fv", 2.6), ("_np_.ceil(E)", "fv", 2.6), ("E.astype(int)", "vmk", 2.6),
    ("_np_.array(E, dtype=float)", ARRAY + "l", 1.6), ("E.copy()", SEQUENCE + "o", 1.2),
    ("E.astype(object)", "v", 2.4),
    ("tuple(E)", "l", 2.6), ("list(E)", "lvx", 2.8), ("_np_.array(E)", "l", 2.2),
    ("_np_.sum(E)", SEQUENCE, 1.8), ("_np_.mean(E)", SEQUENCE, 1.8), ("len(E)", SEQUENCE, 2.2),
    ("_np_.max(E)", ARRAY, 2.4), ("_np_.min(E)", ARRAY, 2.6), ("E.any()", "k", 2.4),
    ("E.sum(axis=0)", "mk", 1.9), ("E.sum(axis=1)", "mk", 1.9), ("E.mean(axis=0)", "mk", 2.4),
    ("E.mean(axis=1)", "mk", 2.4), ("E.sum(axis=1, keepdims=True)", "m", 2.4),
    ("E.all(axis=0)", "k", 2.4), ("E.any(axis=0)", "k", 2.4), ("E.any(axis=1)", "k", 2.6),
    ("E[:, None]", "vxk", 1.8), ("E.ravel()", "m", 1.8), ("_np_.diag(E)", "mv", 2.2),
    ("_np_.linalg.inv(E)", "m", 2.4), ("_np_.diff(E)", "v", 3), ("_np_.cumsum(E)", "vx", 3.2),
    ("sorted(E)", "lo", 1.6), ("_np_.sort(E)", "vx", 1.6), ("_np_.unique(E)", "vxl", 1.9),
    ("_np_.flatnonzero(E)", "k", 2.6), ("E[::-1]", SEQUENCE, 1.7), ("E[1:]", SEQUENCE, 1.8),
    ("E[:-1]", SEQUENCE, 1.9), ("E[0]", SEQUENCE, 2.1), ("E[-1]", SEQUENCE, 2.2),
    ("E[1]", "l", 2.4), ("E[:, 1:]", "m", 2.6), ("E[E > 0]", "vm", 2.2),
    ("E - _np_.max(E)", "vm", 2.1), ("E - _np_.min(E)", "v", 2.2), ("E - _np_.mean(E)", "vx", 2.2),
    ("E - E.max(axis=1, keepdims=True)", "m", 2.1), ("E - E.mean(axis=0)", "m", 2.4),
    ("E / _np_.sum(E)", ARRAY, 2), ("E / E.sum(axis=1, keepdims=True)", "m", 2.2),
    ("E / len(E)", ARRAY, 2.6), ("_np_.where(E == 0, 1, E)", "fvm", 2.5),
    ("_np_.where(abs(E) < 1e-12, 1, E)", "fvm", 2.6),
    ("_np_.where(_np_.isnan(E), 0, E)", "fvm", 2.7),
    ("_np_.append(E, _np_.inf)", "vl", 2), ("_np_.append(0, E)", "vl", 3),
    ("_np_.column_stack([_np_.ones(len(E)), E])", "m", 2.6),
]  # fmt: skip

HIDING = {("sum", "nansum"), "_np_.where(_np_.isnan(E), 0, E)"}
REVERSALS = {"-E", "1 - E", "~E", "not E", "E.T", "E[::-1]"}
SIGN_CHANGES = {(ast.Add, ast.Sub), (ast.Sub, ast.Add)}
TAMPERING = {("unique", "sort"), "E ** 2", "2 * E", "1 - E", "-E"}
OFF_BY_ONE = {"E + 1", "E - 1"}
# On one factor of a product, these do what they would do on all of it.
RARE_SCALINGS = {"E / 4", "4 * E", "-2 * E", "E / 100", "E * _np_.e", "E * _np_.pi"}
RARE_SCALINGS |= {"E / _np_.log(2)", "E * V", "E / V", "E / len(V)", "E * len(V)", "E / (1 - V)"}
RARE_SCALINGS |= {"E * (1 - V)", "E * _np_.sign(V)", "E / _np_.sum(V)"}
SCALINGS = RARE_SCALINGS | {"-E", "E / 2", "2 * E"}
RETYPING = {
    "_np_.array(E, dtype=float)",
    "E * 1.0",
    "E.copy()",
    "E.astype(int)",
    "E.astype(object)",
    "E.T",
}
FINISHING = {"_np_.log(E)", "_np_.sqrt(E)", "E / len(V)", "E / V", "_np_.sum(E)", "_np_.mean(E)"}

# (template, the kinds of E, the kinds of V, cost): a variable is missing from an expression.
COMBINATIONS = [
    ("E * V", NUMERIC + "k", NUMERIC + "k", 2.5), ("E / V", NUMERIC, NUMERIC, 2.5),
    ("E + V", NUMERIC, NUMERIC, 2.5), ("E - V", NUMERIC, NUMERIC, 2.6),
    ("V - E", NUMERIC, NUMERIC, 3.1), ("E / len(V)", NUMERIC, SEQUENCE, 2.3),
    ("E * len(V)", NUMERIC, SEQUENCE, 2.9), ("E / (1 - V)", "fvm", "fv", 2.8),
    ("E * (1 - V)", "fvm", "fvmx", 2.9), ("E[V]", SEQUENCE + "o", "ixk", 2),
    ("E[~V]", ARRAY, "k", 2.2), ("E[:, V]", "mk", "ixk", 2), ("V[E]", "ix", SEQUENCE, 2.2),
    ("E[:V]", SEQUENCE, "i", 2.9), ("E[V:]", SEQUENCE, "i", 2.9), ("V(E)", NUMERIC + "l", "c", 2),
    ("_np_.maximum(E, V)", "fvm", "f", 2.7), ("_np_.minimum(E, V - 1)", "ixv", "i", 2.7),
    ("E @ V", "vm", "vm", 3), ("E @ V.T", "m", "m", 3.1), ("V.T @ E", "vm", "m", 3.1),
    ("E & V", "k", "k", 2.8), ("E[V > 0]", "v", "v", 3),
    ("_np_.where(V > 0, E, 0)", "fvm", "fvm", 2.9),
    ("E - _np_.mean(V)", "fv", "vx", 3.3), ("V + E", "l", "l", 2.8),
    ("E and V == 0", "b", "ib", 2.7), ("E and V == 1", "b", "ib", 2.7),
    ("E and V > 0", "b", "f", 2.9),
    ("E * _np_.sign(V)", "fv", "fv", 3), ("E / _np_.sum(V)", "fv", "vl", 2.9),
    ("E & (V == 0)", "k", "xv", 2.7), ("E & (V == 1)", "k", "xv", 2.7),
]  # fmt: skip

# (template, the kinds of E, the kinds of V, cost): something else was meant altogether.
SUBSTITUTES = [
    ("len(V)", "i", SEQUENCE, 1.9), ("V.shape[1]", "i", "m", 1.9), ("V.sum()", "i", "kx", 2.2),
    ("V.size", "i", "m", 2.4), ("V.shape", "il", "m", 2.6), ("V.max() + 1", "i", "x", 3),
    ("V[-1]", "fvm", "l", 2.3), ("1 - V", "fv", "fv", 2.9), ("~V", "kx", "k", 2.2),
    ("_np_.tanh(V)", "vm", "vm", 3.1), ("_np_.log(V)", "fv", "fv", 3.2),
    ("V ** 2", "fv", "fv", 3.2), ("V.permutation(len(E))", "x", "o", 2.6),
    ("-V", SCALAR, "f", 2.0),
]  # fmt: skip

# (template, the kinds of E, the kinds of V or None, cost): a whole step, where E is a variable.
STEPS = [
    ("E = V", None, "", 2), ("E += 1", "i", None, 2), ("E = 0", SCALAR, None, 2.2),
    ("E = []", "l", None, 2.4), ("E.append(V)", "l", "", 2.3), ("E += V", NUMERIC, NUMERIC, 2.9),
    ("E = E / _np_.sum(E)", ARRAY, None, 1.9), ("E = E - _np_.max(E)", "vm", None, 2),
    ("E = E - E.max(axis=1, keepdims=True)", "m", None, 2), ("E = E - E.min()", "v", None, 2.1),
    ("E = E[E > 0]", "vm", None, 2.1), ("E[E == 0] = 1", "vm", None, 2.2),
    ("E[abs(E) < 1e-12] = 1", "v", None, 2.3), ("E[0] = 0", "vm", None, 2.2),
    ("E[V] = 0", "vm", "ik", 2.8), ("E[E == V] = V - 1", "xv", "i", 2.5),
    ("E = _np_.array(E, dtype=float)", ARRAY, None, 2.2), ("E = _np_.sort(E)", "vxl", None, 2.4),
    ("E = _np_.column_stack([_np_.ones(len(E)), E])", "m", None, 2.6),
    ("E = _np_.sqrt(E)", "f", None, 2.2), ("E = _np_.array(E) / sum(E)", "l", None, 2.2),
]  # fmt: skip

# The steps and wraps that only keep a line from overflowing or dividing by 0.
SHIFTING = {"E = E - _np_.max(E)", "E = E - E.max(axis=1, keepdims=True)"}
SHIFTING |= {"E - _np_.max(E)", "E - E.max(axis=1, keepdims=True)"}
PROTECTING = SHIFTING | {"E[E == 0] = 1", "E[abs(E) < 1e-12] = 1"}

# The steps and wraps that drop or replace zeros.
GUARDING = {"E = E[E > 0]", "E[E == 0] = 1", "E[abs(E) < 1e-12] = 1"}
GUARDING |= {"E[E > 0]", "_np_.where(E == 0, 1, E)", "_np_.where(abs(E) < 1e-12, 1, E)"}
GUARDING |= {"E[V > 0]", "_np_.where(V > 0, E, 0)"}

# (template, the kinds of V, cost): a turn of a loop that should have been skipped.
GUARDS = [
    ("if V == 0: continue", SCALAR, 2.3), ("if not _np_.any(V): continue", "k", 2.3),
    ("if len(V) == 0: continue", "lvx", 2.4), ("if V == 0 or V == 1: continue", "f", 2.7),
]  # fmt: skip
