"""Lab 18: bias and variance, and the lasso from its one-line rule to the choice of its penalty."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlcore import lasso
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake

soft = lasso.soft_threshold
READY_MADE = ("mlcore.lasso.coordinate_sweep", "mlcore.lasso.solve_lasso")


def studies(rng: np.random.Generator) -> Cases:
    yield np.array([[1.0, 4.0], [3.0, 10.0], [8.0, 4.0]]), np.array([6.0, 3.0]), 2.0
    for n_sets, n_places in [(5, 3), (4, 4), (2, 6), (7, 1)]:
        predictions = rng.normal(1, 2, (n_sets, n_places))
        yield predictions, rng.normal(-1, 1, n_places), rng.uniform(1.3, 3)


def parts(squared_bias: Array, variance: Array, noise: float) -> tuple:
    return squared_bias, variance, squared_bias + variance + noise


ERROR_PARTS = Exercise(
    "error_parts(predictions, truth, noise_sd)",
    section="Bias and variance",
    reference=lambda p, f, sd: parts((p.mean(axis=0) - f) ** 2, p.var(axis=0), sd**2),
    cases=studies,
    ruled_out=("mlcore.bias_variance.bias_and_variance",),
    hints=(
        "Start with the average prediction at each place. Which axis runs over training sets?",
        "The bias compares that average with the truth. The variance compares each prediction "
        "with that average. Equation (18.2) adds a third term.",
    ),
    mistakes=(
        Mistake(
            "bias_not_squared",
            "The first result is the bias itself. Equation (18.2) needs its square.",
            lambda p, f, sd: parts(p.mean(axis=0) - f, p.var(axis=0), sd**2),
        ),
        Mistake(
            "squared_before_averaging",
            "The first result is the mean squared distance from the truth, which includes the "
            "variance. The bias belongs to the average prediction: average first, then square.",
            lambda p, f, sd: parts(((p - f) ** 2).mean(axis=0), p.var(axis=0), sd**2),
        ),
        Mistake(
            "sample_variance",
            "The variance is divided by one less than the number of training sets. Here it is a "
            "plain mean.",
            lambda p, f, sd: parts((p.mean(axis=0) - f) ** 2, p.var(axis=0, ddof=1), sd**2),
        ),
        Mistake(
            "variance_about_truth",
            "The variance is measured from the truth. It should be measured from the average "
            "prediction, or the bias is counted twice.",
            lambda p, f, sd: parts((p.mean(axis=0) - f) ** 2, ((p - f) ** 2).mean(axis=0), sd**2),
        ),
        Mistake(
            "noise_not_squared",
            "The total holds the noise's standard deviation, where it needs its variance.",
            lambda p, f, sd: parts((p.mean(axis=0) - f) ** 2, p.var(axis=0), sd),
        ),
        Mistake(
            "no_noise",
            "The total leaves out the noise, which a new observation has too.",
            lambda p, f, sd: parts((p.mean(axis=0) - f) ** 2, p.var(axis=0), 0),
        ),
    ),
    alternatives=(
        lambda p, f, sd: parts((f - sum(p) / len(p)) ** 2, np.std(p, axis=0) ** 2, sd * sd),
        lambda p, f, sd: [(p - f).mean(0) ** 2, p.var(0), ((p - f) ** 2).mean(0) + sd**2],
    ),
)


def values(rng: np.random.Generator) -> Cases:
    yield np.array([3.0, 0.5, -2.0]), 1.0
    yield np.array([-0.25, 2.0, -2.0, 0.0, 5.0]), 2.0
    yield -1.5, 0.25
    yield np.array([4, -1, -3]), 1.5
    for shape in [(7,), (3, 4)]:
        yield rng.normal(0, 2, shape), rng.uniform(0.3, 0.9)


SOFT_THRESHOLD = Exercise(
    "soft_threshold(c, alpha)",
    section="Why the lasso gives zeros",
    reference=soft,
    cases=values,
    ruled_out=("mlcore.lasso.soft_threshold",),
    hints=(
        "Deal with the size of each value and its sign separately.",
        "The size falls by `alpha`, but not below zero. `np.maximum` compares element by element.",
    ),
    mistakes=(
        Mistake(
            "hard_threshold",
            "Small values become zero, but large ones are unchanged. They should move towards "
            "zero by `alpha` as well.",
            lambda c, a: np.where(np.abs(c) > a, c, 0),
        ),
        Mistake(
            "passes_zero",
            "A small value moves past zero and changes its sign. It should stop at zero.",
            lambda c, a: c - a * np.sign(c),
        ),
        Mistake(
            "sign_lost",
            "The sizes are right, but negative values come out positive.",
            lambda c, a: np.maximum(np.abs(c) - a, 0),
        ),
        Mistake(
            "positive_only",
            "Every negative value becomes zero. One below `-alpha` should stay negative.",
            lambda c, a: np.maximum(c - a, 0),
        ),
        Mistake(
            "negatives_grow",
            "A value below `-alpha` moves further from zero. It should move towards zero, as a "
            "positive one does.",
            lambda c, a: np.where(np.abs(c) > a, c - a, 0),
        ),
    ),
    alternatives=(
        lambda c, a: np.sign(c) * np.maximum(np.abs(c) - a, 0),
        lambda c, a: np.where(c > a, c - a, np.where(c < -a, c + a, 0)),
    ),
)

SMALL_X, SMALL_Y = np.array([[2.0, 1.0], [0.0, -2.0], [-2.0, 1.0], [0.0, 0.0]]), [5.0, 3, -7, -1]
LINKED_X = np.array([[2.0, 1.0], [1.0, 2.0], [-1.0, -1.0], [-2.0, -2.0]])


def regression(rng: np.random.Generator, n_rows: int, n_inputs: int) -> tuple[Array, Array]:
    """Centred inputs that are correlated and not standardised, and a centred target."""
    X = rng.normal(size=(n_rows, n_inputs)) + rng.normal(size=(n_rows, 1))
    X = (X - X.mean(axis=0)) * rng.uniform(0.7, 2, n_inputs)
    y = X @ np.resize([3, -4, 0], n_inputs) + rng.normal(size=n_rows)
    return X, y - y.mean()


def models(rng: np.random.Generator) -> Cases:
    yield SMALL_X, np.array(SMALL_Y), np.array([2.0, -0.5]), 0.5
    for shape in [(7, 3), (5, 5), (4, 6)]:
        yield *regression(rng, *shape), rng.normal(size=shape[1]) - 0.5, rng.uniform(0.2, 0.8)


def half_mse(X: Array, y: Array, w: Array) -> float:
    return np.mean((y - X @ w) ** 2) / 2


LASSO_OBJECTIVE = Exercise(
    "lasso_objective(X, y, w, alpha)",
    section="Penalties are priors",
    reference=lambda X, y, w, a: half_mse(X, y, w) + a * np.abs(w).sum(),
    cases=models,
    hints=(
        "There are two terms. One runs over the rows, and the other over the weights.",
        "In equation (18.4), only the squared errors are divided by $2N$.",
    ),
    mistakes=(
        Mistake(
            "no_half",
            "The first term is the whole mean squared error. Equation (18.4) has half of it.",
            lambda X, y, w, a: 2 * half_mse(X, y, w) + a * np.abs(w).sum(),
        ),
        Mistake(
            "summed_errors",
            "The squared errors are halved, but not divided by the number of rows.",
            lambda X, y, w, a: len(y) * half_mse(X, y, w) + a * np.abs(w).sum(),
        ),
        Mistake(
            "signed_weights",
            "The penalty adds the weights with their signs, so a negative weight earns a reward.",
            lambda X, y, w, a: half_mse(X, y, w) + a * w.sum(),
        ),
        Mistake(
            "ridge_penalty",
            "This penalty is the sum of the squared weights, which is ridge regression's.",
            lambda X, y, w, a: half_mse(X, y, w) + a * w @ w,
        ),
        Mistake(
            "mean_penalty",
            "The penalty is the mean size of the weights, where it should be the sum.",
            lambda X, y, w, a: half_mse(X, y, w) + a * np.abs(w).mean(),
        ),
    ),
    alternatives=(
        lambda X, y, w, a: np.linalg.norm(y - X @ w) ** 2 / len(y) / 2 + a * np.linalg.norm(w, 1),
        lambda X, y, w, a: sum((y - X.dot(w)) ** 2) / (2 * len(X)) + sum(a * abs(w)),
    ),
)


def turns(rng: np.random.Generator) -> Cases:
    yield LINKED_X, np.array([6.0, 2, -3, -5]), np.array([1.0, 0.5]), 0, 0.5
    yield LINKED_X, np.array([6.0, 2, -3, -5]), np.array([2.5, 1.0]), 1, 2.0
    for shape, j in [((9, 3), 1), ((6, 6), 3), ((5, 7), 4), ((8, 2), 0)]:
        yield *regression(rng, *shape), rng.normal(size=shape[1]), j, rng.uniform(0.2, 0.8)


def pull(X: Array, y: Array, w: Array, j: int) -> float:
    return np.mean(X[:, j] * (y - np.delete(X, j, axis=1) @ np.delete(w, j)))


def best_weight(X: Array, y: Array, w: Array, j: int, alpha: float) -> float:
    return float(soft(pull(X, y, w, j), alpha) / np.mean(X[:, j] ** 2))


def from_the_residual(X: Array, y: Array, w: Array, j: int, alpha: float) -> Array:
    square = X[:, j] @ X[:, j]
    return soft(w[j] + X[:, j] @ (y - X @ w) / square, alpha * len(y) / square)


BEST_WEIGHT = Exercise(
    "best_weight(X, y, w, j, alpha)",
    section="Coordinate descent",
    reference=best_weight,
    cases=turns,
    ruled_out=READY_MADE,
    points=2,
    hints=(
        "First find what is left of `y` when every input except `j` has had its say.",
        "As a function of this one weight $v$, the objective is $s v^2/2 - c v + \\alpha |v|$ "
        "plus a constant, where $s$ is the mean square of the column. Set its slope to zero "
        "for a positive $v$, and see where $s$ ends up.",
    ),
    mistakes=(
        Mistake(
            "assumes_standardised",
            "This would be right for a standardised input. The column's mean square is not 1 "
            "here, and the result has to allow for it.",
            lambda X, y, w, j, a: soft(pull(X, y, w, j), a),
        ),
        Mistake(
            "divides_first",
            "This is the least-squares weight moved by `alpha`. The threshold applies before the "
            "division by the column's mean square.",
            lambda X, y, w, j, a: soft(pull(X, y, w, j) / np.mean(X[:, j] ** 2), a),
        ),
        Mistake(
            "whole_residual",
            "This fits the whole residual, from which input `j`'s own part has been taken. The "
            "partial residual takes off the other inputs only.",
            lambda X, y, w, j, a: best_weight(X, y - X @ w, 0 * w, j, a),
        ),
        Mistake(
            "ignores_others",
            "This is the best weight when all the others are zero. Allow for what they predict.",
            lambda X, y, w, j, a: best_weight(X, y, 0 * w, j, a),
        ),
        Mistake(
            "sums_for_means",
            "The penalty comes out `N` times too weak. `alpha` is compared with a mean over the "
            "rows, not with a sum.",
            lambda X, y, w, j, a: best_weight(X, y, w, j, a / len(y)),
        ),
    ),
    alternatives=(
        from_the_residual,
        lambda X, y, w, j, a: from_the_residual(-X, -y, w, j, a).item(),
    ),
)


def descents(rng: np.random.Generator) -> Cases:
    yield LINKED_X, np.array([6.0, 2, -3, -5]), np.array([0.5, 0.25]), 2
    for shape, n_sweeps in [((9, 3), 1), ((8, 4), 3), ((5, 7), 2)]:
        yield *regression(rng, *shape), np.sort(rng.uniform(0.1, 1.5, 3))[::-1], n_sweeps
    yield LINKED_X, np.array([6.0, 2, -3, -5]), np.array([0.25, 1.0, 0.5]), 1  # in no order


def path(
    X: Array, y: Array, alphas: Array, n_sweeps: int, sweep: Callable = lasso.coordinate_sweep
) -> Array:
    found = [np.zeros(X.shape[1])]
    for alpha in alphas:
        w = found[-1]
        for _ in range(n_sweeps):
            w = sweep(X, y, w, alpha)
        found.append(w)
    return np.array(found[1:])


def in_turn(X: Array, y: Array, w: Array, alpha: float) -> Array:
    for j in range(len(w)):
        w = np.where(np.arange(len(w)) == j, from_the_residual(X, y, w, j, alpha), w)
    return w


def all_at_once(X: Array, y: Array, w: Array, alpha: float) -> Array:
    return np.array([best_weight(X, y, w, j, alpha) for j in range(len(w))])


TRACE_PATH = Exercise(
    "trace_path(X, y, alphas, n_sweeps)",
    section="Following the path",
    reference=path,
    cases=descents,
    ruled_out=(*READY_MADE, "mlcore.lasso.lasso_path"),
    points=2,
    hints=(
        "There are three loops: over the penalties, the sweeps and the weights.",
        "Keep one array of weights, and change it in place with `best_weight`. What you store "
        "after each penalty must be a copy, or later changes will reach it.",
    ),
    mistakes=(
        Mistake(
            "cold_start",
            "Each penalty starts again from zero. It should start from the last one's weights.",
            lambda X, y, alphas, n: np.vstack([path(X, y, np.array([a]), n) for a in alphas]),
        ),
        Mistake(
            "same_array_stored",
            "Every row holds the final weights. That happens when one array is stored several "
            "times and then changed: store a copy.",
            lambda X, y, alphas, n: np.tile(path(X, y, alphas, n)[-1], (len(alphas), 1)),
        ),
        Mistake(
            "all_at_once",
            "Each weight is updated from the values at the start of the sweep. It should see the "
            "updates that have just been made to those before it.",
            partial(path, sweep=all_at_once),
        ),
        Mistake(
            "one_sweep_short",
            "Each penalty gets one sweep too few.",
            lambda X, y, alphas, n: path(X, y, alphas, n - 1),
        ),
    ),
    alternatives=(
        partial(path, sweep=in_turn),
        lambda X, y, alphas, n: list(path(X, y, np.repeat(alphas, n), 1)[n - 1 :: n]),
    ),
)


def scores(rng: np.random.Generator) -> Cases:
    # The best mean is 4, with a standard error of 1; the others lie to either side of each slip.
    means = np.array([7.0, 5.5, 4.9, 4.5, 4.0, 4.2])
    spread = np.outer([-1, 1], [0, 0, 0, 0, 1, 0])
    yield np.array([32.0, 16, 8, 4, 2, 1]), np.array([7.0, 5.25, 4.875, 4.5, 4, 4.25]) + spread
    yield np.array([1.0, 2, 4]), np.array([[3.0, 5, 8], [5, 5, 8]])
    yield np.array([1.0, 2, 4]), np.array([[3.0, 8, 4.5], [5, 8, 4.5]])  # over the limit, and back
    for n_folds, unit in [(3, 1), (5, 0.1), (4, 20)]:  # 1 is its own square and its own root
        order, noise = rng.permutation(len(means)), rng.normal(size=(n_folds, 1))
        noise = (noise - noise.mean()) / noise.std(ddof=1) * np.sqrt(n_folds)
        losses = means - [0, 0.2, 0, 0, 0, 0] + noise * [0.1, 0.1, 0.1, 0.1, 1, 0.1]
        yield np.sort(rng.uniform(0.1, 9, len(means)))[::-1][order], unit * (losses[:, order] + 10)
    yield np.array([1.0, 2, 4]), np.array([[3.0, 4.5, 2], [5, 4.5, 12]])  # a poor, unsteady last


def within(alphas: Array, losses: Array, errors: Array, pick: Callable = np.max) -> float:
    means = losses.mean(axis=0)
    return pick(alphas[means <= means.min() + errors[means.argmin()]])


def standard_errors(losses: Array, ddof: int = 1) -> Array:
    return losses.std(axis=0, ddof=ddof) / np.sqrt(len(losses))


def until_over_the_limit(alphas: Array, losses: Array) -> float:
    means = losses.mean(axis=0)
    best = means.argmin()
    over = (means > means[best] + standard_errors(losses)[best]) & (alphas > alphas[best])
    return alphas[alphas < alphas[over].min(initial=np.inf)].max()


ONE_SE_PENALTY = Exercise(
    "one_se_penalty(alphas, losses)",
    section="Choosing the penalty",
    reference=lambda alphas, losses: within(alphas, losses, standard_errors(losses)),
    cases=scores,
    hints=(
        "Find the column with the lowest mean. Only that column's standard error is needed.",
        "Its mean plus its standard error is the limit. Select the penalties whose means do not "
        "exceed it, and take the largest. `np.std` needs `ddof=1` to divide by one less.",
    ),
    mistakes=(
        Mistake(
            "lowest_mean",
            "This is the penalty with the lowest mean loss. A larger one is within one standard "
            "error of it.",
            lambda alphas, losses: alphas[losses.mean(axis=0).argmin()],
        ),
        Mistake(
            "own_standard_error",
            "This is the choice when each penalty is allowed its own standard error, which favours "
            "the unsteady ones. Only that of the penalty with the lowest mean should count.",
            lambda a, losses: np.max(
                a[losses.mean(axis=0) - standard_errors(losses) <= losses.mean(axis=0).min()]
            ),
        ),
        Mistake(
            "weakest_penalty",
            "This is the smallest penalty within the limit. The simplest model has the largest.",
            lambda alphas, losses: within(alphas, losses, standard_errors(losses), np.min),
        ),
        Mistake(
            "deviation_for_error",
            "The limit is too generous, as it is when the folds' standard deviation is used. The "
            "standard error divides that by the root of the number of folds.",
            lambda alphas, losses: within(alphas, losses, losses.std(axis=0, ddof=1)),
        ),
        Mistake(
            "population_deviation",
            "The limit is a little too tight, as it is when the standard deviation divides by the "
            "number of folds. It should divide by one less.",
            lambda alphas, losses: within(alphas, losses, standard_errors(losses, 0)),
        ),
        Mistake(
            "stops_at_first_excess",
            "This is the last penalty before the mean loss first rises above the limit. The curve "
            "can come down again, and here a still larger penalty is within it.",
            until_over_the_limit,
        ),
    ),
    alternatives=(
        lambda alphas, losses: -within(-alphas, losses, standard_errors(losses), min),
        lambda a, losses: within(a, losses, np.sqrt(losses.var(axis=0) / (len(losses) - 1)), max),
    ),
)

EXERCISES = (
    ERROR_PARTS,
    SOFT_THRESHOLD,
    LASSO_OBJECTIVE,
    BEST_WEIGHT,
    TRACE_PATH,
    ONE_SE_PENALTY,
)
