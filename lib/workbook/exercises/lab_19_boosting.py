"""Lab 19: pruning, boosting with stumps from end to end, and reading the fitted model."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcore.activations import sigmoid
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Formula, Mistake

READY_MADE = (
    "sklearn.tree.DecisionTreeRegressor",
    "sklearn.ensemble.GradientBoostingRegressor",
    "mlcore.trees.binning.histogram_split",
)


def subtrees(rng: np.random.Generator) -> Cases:
    yield np.array([0.75, 0.25, 0.125]), np.array([1, 2, 5]), 0.125
    yield np.array([0.125, 0.25, 0.75]), np.array([4, 2, 1]), 0.0625
    yield np.array([0.75, 0.25, 0.125]), np.array([1, 2, 4]), 0.0625
    yield np.array([0.5, 0.375, 0.0]), np.array([1, 2, 3]), 0.1875
    for alpha in [0.0, 0.004, 0.03, 2.0]:
        n_leaves = rng.permutation(rng.integers(1, 5, 7).cumsum())
        yield rng.uniform(0.6, 1) / n_leaves, n_leaves, alpha


def size_at_lowest(totals: Array, n_leaves: Array, pick: Callable = np.min) -> int:
    return int(pick(n_leaves[totals == totals.min()]))


def until_no_gain(impurities: Array, n_leaves: Array, alpha: float) -> int:
    totals = (impurities + alpha * n_leaves)[n_leaves.argsort()]
    return np.sort(n_leaves)[np.argmax(np.diff(totals, append=np.inf) >= 0)]


def size_by_position(impurities: Array, n_leaves: Array, alpha: float) -> int:
    totals = impurities + alpha * n_leaves
    tied = np.flatnonzero(totals == totals.min())
    return n_leaves[tied[np.argmin(n_leaves[tied])]]


LEAVES_KEPT = Exercise(
    "leaves_kept(impurities, n_leaves, alpha)",
    section="Pruning a tree",
    reference=lambda c, n, alpha: size_at_lowest(c + alpha * n, n),
    cases=subtrees,
    hints=(
        "Work out equation (19.1) for all the subtrees at once.",
        "Select the sizes of all those that reach the lowest value, and take the smallest.",
    ),
    mistakes=(
        Mistake(
            "position",
            "This is the winner's position in the arrays. Return its number of leaves.",
            lambda c, n, alpha: np.argmin(c + alpha * n),
        ),
        Mistake(
            "no_penalty",
            "This is the subtree with the lowest impurity, even where `alpha` should favour a "
            "smaller one. Either its leaves do not add to the objective, or the subtree with the "
            "lowest objective is not the one that is kept.",
            lambda c, n, alpha: size_at_lowest(c, n),
        ),
        Mistake(
            "tie_to_larger",
            "When two subtrees tie, this is the larger. It should be the smaller.",
            lambda c, n, alpha: size_at_lowest(c + alpha * n, n, np.max),
        ),
        Mistake(
            "tie_to_first",
            "A tie goes to whichever subtree is listed first. They can come in any order, and the "
            "one with fewer leaves should win.",
            lambda c, n, alpha: n[np.argmin(c + alpha * n)],
        ),
        Mistake(
            "stops_early",
            "This is where the objective first stops falling. A still larger subtree does better.",
            until_no_gain,
        ),
        Mistake(
            "position_after_tie_break",
            "You find the right subtree, even in a tie, but this is its position in the arrays. "
            "Return its number of leaves.",
            lambda c, n, alpha: np.lexsort((n, c + alpha * n))[0],
        ),
    ),
    alternatives=(
        lambda c, n, alpha: min(zip(c + alpha * n, n))[1],
        lambda c, n, alpha: n[np.lexsort((n, c + alpha * n))[0]],
        size_by_position,
    ),
)

FOUR_X, FOUR_Y = np.array([1.0, 2, 3, 4]), np.array([34.0, 30, 20, 12])


def wavy(rng: np.random.Generator, n_rows: int) -> tuple[Array, Array]:
    x = rng.permutation(np.resize(rng.uniform(-3, 3, n_rows - 3), n_rows))
    return x, 3 + 2 * np.sin(2 * x) + rng.normal(size=n_rows)


def residuals(rng: np.random.Generator) -> Cases:
    yield FOUR_X, np.array([10.0, 6, -4, -12])
    yield np.array([5.0, 1, 2, 2]), np.array([9.0, 1, 0, 8])
    yield np.array([3, 0]), np.array([1, 4])
    yield np.arange(8.0), np.array([0.0, 0, 0, 0, 4, 3, 3, 7])
    for n_rows in [9, 14, 25]:
        yield wavy(rng, n_rows)
    yield np.arange(6.0), np.array([0.0, 0, 0, 0, 3, 6])  # the sides' variances choose another cut


def squares(r: Array) -> float:
    return np.sum((r - r.mean()) ** 2)


def stump(
    x: Array, r: Array, error: Callable = squares, leaf: Callable = np.mean, along: float = 0.5
) -> tuple:
    values = np.unique(x)
    thresholds = values[:-1] + along * np.diff(values)
    t = min(thresholds, key=lambda t: error(r[x <= t]) + error(r[x > t]))
    return t, leaf(r[x <= t]), leaf(r[x > t])


def stump_by_running_sums(x: Array, r: Array, parts_equals: bool = False) -> tuple:
    order = np.argsort(x, kind="stable")
    x, r, n_left = x[order], r[order], np.arange(1, len(x))
    gains = np.cumsum(r - r.mean())[:-1] ** 2 / (n_left * n_left[::-1])
    cut = np.argmax(np.where((np.diff(x) > 0) | parts_equals, gains, -1)) + 1
    return (x[cut - 1] + x[cut]) / 2, r[:cut].mean(), r[cut:].mean()


FIT_STUMP = Exercise(
    "fit_stump(x, r)",
    section="Fitting what is left",
    reference=stump,
    cases=residuals,
    ruled_out=READY_MADE,
    points=2,
    hints=(
        "`np.unique` gives the distinct values in order. The candidates lie between neighbours.",
        "For each candidate, part `r` in two, and add up the squared distances of each part from "
        "its own mean. Remember the candidate with the lowest total.",
    ),
    mistakes=(
        Mistake(
            "threshold_at_a_value",
            "The two groups are right, but the threshold is the last value on the left. It belongs "
            "halfway to the next value.",
            partial(stump, along=0),
        ),
        Mistake(
            "unweighted",
            "This cut has the lowest sum of the two sides' variances, which counts a side of one "
            "row as much as a side of twenty. Add up the squared errors of all the rows.",
            partial(stump, error=np.var),
        ),
        Mistake(
            "sums_in_leaves",
            "Each leaf holds the sum of its rows' values. It should hold their mean.",
            partial(stump, leaf=np.sum),
        ),
        Mistake(
            "parts_equal_values",
            "This cut falls between two rows with the same `x`, which no threshold can do.",
            partial(stump_by_running_sums, parts_equals=True),
        ),
        Mistake(
            "only_x_sorted",
            "This is the stump for `x` in sorted order and `r` in its original order, as happens "
            "when only `x` is sorted. Each value of `r` should stay with its own row's `x`.",
            lambda x, r: stump(np.sort(x), r),
        ),
        Mistake(
            "means_of_last_cut",
            "The threshold is right, but the two means are those for the highest candidate, as "
            "happens when they are left over from the last turn of a loop. They should be the "
            "means on either side of the threshold that you return.",
            lambda x, r: (stump(x, r)[0], r[x < x.max()].mean(), r[x == x.max()].mean()),
        ),
    ),
    alternatives=(
        stump_by_running_sums,
        lambda x, r: list(stump(x, r, error=lambda part: -(part.sum() ** 2) / len(part))),
    ),
)


def fits(rng: np.random.Generator) -> Cases:
    yield FOUR_X, FOUR_Y, 0.5, 2
    for n_rows, n_rounds in [(9, 1), (12, 3), (20, 6)]:
        yield *wavy(rng, n_rows), rng.uniform(0.2, 0.8), n_rounds


def boosted(
    x: Array,
    y: Array,
    rate: float,
    n_rounds: int,
    fit: Callable = stump,
    first: Callable = np.mean,
    moved: float = 1,
) -> tuple[float, Array]:
    z, stumps = np.full(len(y), first(y)), []
    for _ in range(n_rounds):
        t, left, right = fit(x, y - z)
        stumps.append([t, rate * left, rate * right])
        z = z + moved * rate * np.where(x <= t, left, right)
    return first(y), np.array(stumps)


BOOST_STUMPS = Exercise(
    "boost_stumps(x, y, rate, n_rounds)",
    section="Shrinkage and stopping",
    reference=boosted,
    cases=fits,
    ruled_out=READY_MADE,
    points=2,
    hints=(
        "Keep an array of the current predictions for the training rows.",
        "In each round, fit a stump to `y` minus those predictions. Multiply its two values by "
        "`rate`, store it, and add it to the predictions with `np.where`.",
    ),
    mistakes=(
        Mistake(
            "starts_at_zero",
            "The predictions start from 0. They should start from the mean of `y`.",
            partial(boosted, first=lambda y: 0.0),
        ),
        Mistake(
            "same_residuals",
            "Every round gives the same stump, as happens when the residuals are never updated.",
            partial(boosted, moved=0),
        ),
        Mistake(
            "stored_unshrunk",
            "The thresholds are right, but the stored values have not been multiplied by `rate`.",
            lambda x, y, rate, n: (y.mean(), boosted(x, y, rate, n)[1] / [1, rate, rate]),
        ),
        Mistake(
            "full_step_taken",
            "The later stumps fit what a full step would have left. The predictions should move "
            "by the shrunken values, the same ones that are stored.",
            lambda x, y, rate, n: boosted(x, y, rate, n, moved=1 / rate),
        ),
        Mistake(
            "no_shrinkage",
            "This is the result for a rate of 1, whatever `rate` is.",
            lambda x, y, rate, n: boosted(x, y, 1, n),
        ),
    ),
    alternatives=(
        partial(boosted, fit=stump_by_running_sums),
        lambda x, y, rate, n: [sum(y) / len(y), boosted(x, y - y.mean(), rate, n)[1].tolist()],
    ),
)


def ensembles(rng: np.random.Generator) -> Cases:
    yield 24.0, np.array([[2.5, 4, -4], [3.5, 2, -6]]), np.array([1.0, 3, 9])
    yield 0.5, np.array([[2.0, 1.25, -1]]), np.array([2, 3])
    for n_rounds, n_rows in [(4, 4), (3, 7), (6, 1)]:
        yield rng.normal(5), rng.normal(size=(n_rounds, 3)), rng.normal(size=n_rows)


def steps(stumps: Array, x: Array, passes: Callable = np.less_equal) -> Array:
    return np.where(passes(x, stumps[:, [0]]), stumps[:, [1]], stumps[:, [2]])


def staged(start: float, stumps: Array, x: Array, passes: Callable = np.less_equal) -> Array:
    return start + steps(stumps, x, passes).cumsum(axis=0)


STAGED_SUMS = Exercise(
    "staged_sums(start, stumps, x)",
    section="Shrinkage and stopping",
    reference=staged,
    cases=ensembles,
    hints=(
        "Begin with `start` for every row, and go through the stumps in order.",
        "Each stump adds one of its two values to each row. Store a new array after each.",
    ),
    mistakes=(
        Mistake(
            "no_start",
            "Every prediction is out by `start`, which should be the first term of the sum.",
            lambda start, stumps, x: staged(0, stumps, x),
        ),
        Mistake(
            "not_accumulated",
            "Each row of the result has only its own stump. It needs all the earlier ones too.",
            lambda start, stumps, x: start + steps(stumps, x),
        ),
        Mistake(
            "same_array_stored",
            "Every row holds the final predictions. That happens when one array is stored several "
            "times and then changed with `+=`.",
            lambda start, stumps, x: np.tile(staged(start, stumps, x)[-1], (len(stumps), 1)),
        ),
        Mistake(
            "equal_goes_right",
            "A value equal to the threshold goes right. It should go left.",
            partial(staged, passes=np.less),
        ),
        Mistake(
            "sides_swapped",
            "Values at or below the threshold get the right leaf. They should get the left.",
            partial(staged, passes=np.greater),
        ),
    ),
    alternatives=(
        lambda start, stumps, x: start + np.tri(len(stumps)) @ steps(stumps, x),
        lambda b, stumps, x: [b + sum(steps(stumps[: m + 1], x)) for m in range(len(stumps))],
    ),
)


def leaves_of_logits(rng: np.random.Generator) -> Cases:
    yield np.array([1, 1, 0, 1, 1, 0]), np.zeros(6), np.array([0, 0, 1, 0, 0, 1]), 0.5
    for n_rows, n_leaves, l2 in [(7, 2, 0.0), (12, 4, 2.0), (5, 1, rng.uniform(0.2, 0.8))]:
        leaves = rng.permutation(np.arange(n_rows) % n_leaves)
        yield rng.integers(2, size=n_rows), rng.normal(0.5, 1.5, n_rows), leaves, l2


def newton(y: Array, q: Array, leaves: Array, l2: float | Array) -> Array:
    return np.bincount(leaves, y - q) / (np.bincount(leaves, q * (1 - q)) + l2)


def newton_by_matrices(y: Array, z: Array, leaves: Array, l2: float) -> Array:
    A, q = np.eye(leaves.max() + 1)[leaves], sigmoid(z)
    return np.linalg.solve(A.T * (q * (1 - q)) @ A + l2 * np.eye(A.shape[1]), A.T @ (y - q))


NEWTON_LEAVES = Exercise(
    "newton_leaves(y, z, leaves, l2)",
    section="Newton steps for the log loss",
    reference=lambda y, z, leaves, l2: newton(y, sigmoid(z), leaves, l2),
    cases=leaves_of_logits,
    hints=(
        "Differentiate the penalty twice. What does it add to the slope at $v = 0$, and what to "
        "the curvature?",
        "Only the denominator of equation (19.6) changes. `np.bincount(leaves, values)` adds up "
        "`values` leaf by leaf.",
    ),
    mistakes=(
        Mistake(
            "mean_residual",
            "Each leaf holds its mean residual, which is a change in probability. A step in the "
            "logit divides by the curvature.",
            lambda y, z, leaves, l2: np.bincount(leaves, y - sigmoid(z)) / np.bincount(leaves),
        ),
        Mistake(
            "uphill",
            "The signs are reversed. A leaf with more positives than expected should go up.",
            lambda y, z, leaves, l2: -newton(y, sigmoid(z), leaves, l2),
        ),
        Mistake(
            "no_penalty",
            "This is the step without the penalty, whatever `l2` is.",
            lambda y, z, leaves, l2: newton(y, sigmoid(z), leaves, 0),
        ),
        Mistake(
            "penalty_for_each_row",
            "Your steps are those for a penalty of `l2` times the leaf's number of rows. That "
            "happens if `l2` is added for each row, or if the leaf's residuals and curvatures are "
            "averaged and not summed.",
            lambda y, z, leaves, l2: newton(y, sigmoid(z), leaves, l2 * np.bincount(leaves)),
        ),
        Mistake(
            "doubled_penalty",
            "The penalty is twice too strong. Its half cancels the 2 from differentiating.",
            lambda y, z, leaves, l2: newton(y, sigmoid(z), leaves, 2 * l2),
        ),
        Mistake(
            "probability_of_zero",
            "The residuals are measured from the probability of a 0, as when the sign inside the "
            "sigmoid is reversed. They need the probability of a 1, which rises with `z`.",
            lambda y, z, leaves, l2: newton(y, sigmoid(-z), leaves, l2),
        ),
    ),
    alternatives=(
        newton_by_matrices,
        lambda y, z, leaves, l2: list(-newton(1 - y, sigmoid(-z), leaves, l2)),
    ),
)


def histograms(rng: np.random.Generator) -> Cases:
    yield np.array([0, 2, 1, 1]), np.array([1.0, 7, 1, 3]), 3
    yield np.array([1, 3, 3, 1, 1]), np.array([2, -1, 4, 5, 5]), 6
    for n_rows, n_bins in [(12, 4), (30, 7), (6, 2)]:
        yield rng.integers(n_bins, size=n_rows), rng.normal(1, 2, n_rows), n_bins


def drops(bins: Array, r: Array, n_bins: int, error: Callable = squares) -> Array:
    sides = [(r[bins <= cut], r[bins > cut]) for cut in range(n_bins - 1)]
    return np.array([error(r) - error(a) - error(b) if len(a) * len(b) else 0 for a, b in sides])


def drops_by_totals(bins: Array, r: Array, n_bins: int, least: int = 1) -> Array:
    n_left = np.bincount(bins, minlength=n_bins).cumsum()[:-1]
    total = np.bincount(bins, r - r.mean(), n_bins).cumsum()[:-1]
    product = n_left * (len(r) - n_left)
    return (product > 0) * len(r) * total**2 / np.maximum(product, least)


def without_whole_node(bins: Array, r: Array, n_bins: int) -> Array:
    cuts = np.arange(n_bins - 1)
    parted = (bins.min() <= cuts) & (cuts < bins.max())
    return drops(bins, r, n_bins) + parted * r.sum() ** 2 / len(r)


def drops_by_sides(bins: Array, r: Array, n_bins: int) -> Array:
    n_left, left = (np.bincount(bins, each, n_bins).cumsum()[:-1] for each in (None, r))
    n_right, right = len(r) - n_left, r.sum() - left
    explained = left**2 / np.maximum(n_left, 1) + right**2 / np.maximum(n_right, 1)
    return np.where(n_left * n_right > 0, explained - r.sum() ** 2 / len(r), 0)


BINNED_GAINS = Exercise(
    "binned_gains(bins, r, n_bins)",
    section="Binned inputs",
    reference=drops,
    cases=histograms,
    points=2,
    hints=(
        "Equation (19.7) needs only a count and a sum for each side. `np.bincount` gives both for "
        "every bin, and its `minlength` keeps the empty bins at the end.",
        "`np.cumsum` turns those into the left side of every cut, and the right side is the total "
        "minus the left. Leave the cuts with an empty side at 0.",
    ),
    mistakes=(
        Mistake(
            "whole_node_left_out",
            "The results are too large by $S^2/N$, the last term of equation (19.7).",
            lambda b, r, n: drops(b, r, n) + r.sum() ** 2 / len(r),
        ),
        Mistake(
            "mean_for_sum",
            "This is the fall in the mean squared error. The task asks for the fall in the sum.",
            lambda b, r, n: drops(b, r, n) / len(r),
        ),
        Mistake(
            "one_bin_early",
            "Each cut comes one bin early. Cut `k` has bin `k` itself on its left.",
            lambda b, r, n: drops(b + 1, r, n),
        ),
        Mistake(
            "empty_side",
            "A cut with an empty side gives `nan`. It changes nothing, so its gain is 0.",
            partial(drops_by_totals, least=0),
        ),
        Mistake(
            "whole_node_left_out_of_real_cuts",
            "Every cut with rows on both sides has a gain too large by $S^2/N$. That last term of "
            "equation (19.7) should be subtracted, since `r` need not have a mean of zero.",
            without_whole_node,
        ),
        Mistake(
            "last_bins_lost",
            "Your result stops at the highest bin that holds a row, as happens when the number of "
            "bins is taken from the data. There should be `n_bins - 1` gains, even if the last "
            "bins are empty.",
            lambda b, r, n: drops(b, r, b.max() + 1),
        ),
    ),
    alternatives=(
        drops_by_totals,
        lambda b, r, n: list(drops(b, r, n, lambda part: len(part) * part.var())),
        drops_by_sides,
    ),
)


def models(rng: np.random.Generator) -> Cases:
    product = Formula("X[:, 0] * X[:, 1] ** 2", lambda X: X[:, 0] * X[:, 1] ** 2)
    yield product, np.array([[5.0, 1], [7, 3]]), 0, np.array([1.0, 2])
    yield product, np.array([[1, 4], [2, 0], [6, 1]]), 1, np.array([0.5, 1.5])
    bent = Formula("np.abs(X.sum(axis=1))", lambda X: np.abs(X.sum(axis=1)))
    for shape, j, n_values in [((5, 3), 2, 5), ((8, 4), 1, 3)]:
        yield bent, rng.normal(size=shape), j, rng.normal(size=n_values)


def responses(predict: Callable, X: Array, j: int, grid: Array) -> Array:
    return np.array([predict(np.where(np.arange(X.shape[1]) == j, v, X)) for v in grid])


def dependence(predict: Callable, X: Array, j: int, grid: Array) -> Array:
    return responses(predict, X, j, grid).mean(axis=1)


def in_one_call(predict: Callable, X: Array, j: int, grid: Array) -> Array:
    copies = np.tile(X.astype(float), (len(grid), 1))
    copies[:, j] = np.repeat(grid, len(X))
    return predict(copies).reshape(len(grid), -1).mean(axis=1)


AVERAGE_RESPONSE = Exercise(
    "average_response(predict, X, j, grid)",
    section="Partial dependence",
    reference=dependence,
    cases=models,
    ruled_out=("sklearn.inspection.partial_dependence",),
    hints=(
        "For each value in the grid, make a table in which every row has that value for input `j`.",
        "`X.astype(float)` makes a copy that can hold fractions. Overwrite its column, predict, "
        "and only then take the mean.",
    ),
    mistakes=(
        Mistake(
            "average_row",
            "This is the prediction for one average row. Predict for every row, and then average.",
            lambda f, X, j, grid: dependence(f, X.mean(axis=0, keepdims=True), j, grid),
        ),
        Mistake(
            "summed",
            "Each result is the sum of the predictions, where it should be their mean.",
            lambda f, X, j, grid: len(X) * dependence(f, X, j, grid),
        ),
        Mistake(
            "grid_truncated",
            "The grid's values lose their fractions when `X` holds integers. A copy of an integer "
            "array is still an integer array.",
            lambda f, X, j, grid: dependence(f, X, j, grid.astype(X.dtype)),
        ),
        Mistake(
            "added",
            "The grid's value is added to the input. It should take the input's place.",
            lambda f, X, j, grid: np.array([f(X + v * np.eye(len(X.T))[j]).mean() for v in grid]),
        ),
    ),
    alternatives=(in_one_call, lambda *given: [sum(q) / len(q) for q in responses(*given)]),
)

EXERCISES = (
    LEAVES_KEPT,
    FIT_STUMP,
    BOOST_STUMPS,
    STAGED_SUMS,
    NEWTON_LEAVES,
    BINNED_GAINS,
    AVERAGE_RESPONSE,
)
