"""Lab 1: prediction, squared error, R², least squares and a held-out error."""

import numpy as np

from mlcore import least_squares, metrics
from mlcore.arrays import Array
from mlcore.least_squares import design_matrix
from workbook.checking.exercise import Cases, Exercise, Mistake


def lines(rng: np.random.Generator) -> Cases:
    yield 3, 10, 2
    yield np.array([50, 100, 200]), 40, -0.15
    for size in (1, 4, 7):
        yield rng.normal(0, 3, size), rng.normal(), rng.normal()


PREDICT_LINE = Exercise(
    "predict_line(x, intercept, weight)",
    section="The prediction formula",
    reference=lambda x, intercept, weight: intercept + weight * x,
    cases=lines,
    hints=(
        "In equation (1.1), $b$ is the intercept and $w$ is the weight. Use the names in the "
        "function's first line.",
        "Delete `raise NotImplementedError`. In its place, with the same indentation, write "
        "`return` and then the formula. Python needs a `*` for every multiplication.",
    ),
    mistakes=(
        Mistake(
            "no_intercept",
            "You have the trend, but the intercept is missing. Add it, run your cell again, and "
            "then run this check again.",
            lambda x, b, w: w * x,
        ),
        Mistake(
            "swapped",
            "The two parameters have changed places. The weight multiplies the input, and the "
            "intercept stands alone.",
            lambda x, b, w: w + b * x,
        ),
        Mistake(
            "subtracted",
            "Your line slopes the opposite way to its weight. A falling line has a negative "
            "weight already, so the formula always adds.",
            lambda x, b, w: b - w * x,
        ),
        Mistake(
            "intercept_multiplied",
            "The intercept is being multiplied by the input too. Only the weight should be.",
            lambda x, b, w: (b + w) * x,
        ),
        Mistake(
            "example_numbers",
            "Your result follows the example's line, whatever the arguments. Use the names "
            "`intercept` and `weight`, so that your function works for any line.",
            lambda x, b, w: 40 - 0.15 * x,
        ),
    ),
    alternatives=(
        lambda x, b, w: np.polyval([w, b], x),
        lambda x, b, w: [b + w * value for value in x] if np.ndim(x) else b + w * x,
    ),
)


def varied_targets(rng: np.random.Generator) -> Cases:
    yield np.array([1, 2, 6]), np.array([2, 2, 3])
    yield np.array([1.0, 2.0, 6.0]), np.array([7.0, 4.0, 0.5])
    yield np.array([3.0, 5.0]), np.array([3.0, 5.0])
    for size in (4, 7, 12, 30):
        y = rng.normal(5, 3, size)
        yield y, y + rng.normal(0.5, 2, size)
    yield np.array([1, 2, 4]), np.array([2, 2, 3])  # whole numbers, whose mean is not one


def any_targets(rng: np.random.Generator) -> Cases:
    yield from varied_targets(rng)
    yield np.array([2.0]), np.array([5.0])


def rss(y: Array, prediction: Array | float) -> np.floating:
    return np.sum((y - prediction) ** 2, dtype=float)


def mse(y: Array, prediction: Array | float) -> np.floating:
    """Unlike `mlcore`'s, and like a learner's, this accepts one number as the prediction."""
    return np.mean(np.subtract(y, prediction) ** 2)


MEAN_SQUARED_ERROR = Exercise(
    "mean_squared_error(y, prediction)",
    section="Squared error",
    reference=mse,
    cases=any_targets,
    ruled_out=("mlcore.metrics.mean_squared_error", "sklearn.metrics.mean_squared_error"),
    hints=(
        "Read the name backwards: the error, then its square, then the mean.",
        "Subtracting one array from another gives all the residuals at once. Python writes a "
        "power as `**`, and `np.mean` averages an array.",
    ),
    mistakes=(
        Mistake("sum", "This is the sum of the squares. The exercise wants their mean.", rss),
        Mistake(
            "halved",
            "This is half the mean. Some books include a factor of ½, but equation (1.3) has none.",
            lambda y, p: mse(y, p) / 2,
        ),
        Mistake(
            "spare_rows",
            "This is the sum of squares over N − 2, as when estimating the noise about a line. A "
            "mean divides by N.",
            lambda y, p: rss(y, p) / (len(y) - 2),
        ),
        Mistake(
            "squared_last",
            "This is the square of the mean residual, in which misses of opposite sign cancel. "
            "Square each residual before averaging.",
            lambda y, p: np.mean(y - p) ** 2,
        ),
        Mistake(
            "root",
            "This is the square root of the mean squared error. Leave the root out.",
            lambda y, p: np.sqrt(mse(y, p)),
        ),
        Mistake(
            "all_pairs",
            "This is the mean over every pairing of a target with a prediction. That usually "
            "happens when a column meets a flat array, or one loop is inside another. Each target "
            "has just one prediction.",
            lambda y, p: mse(y[:, np.newaxis], p),
        ),
        Mistake(
            "caret",
            "This is what `^` gives in place of a power. In Python `^` works on the bits of whole "
            "numbers, and a power is written `**`.",
            lambda y, p: np.mean((y - p) ^ 2),
        ),
        Mistake(
            "prediction_squared",
            "In your result only the prediction is squared. Python takes a power before it "
            "subtracts, so check that the whole residual is in brackets.",
            lambda y, p: np.mean(y - p**2),
        ),
        Mistake(
            "squared_first",
            "This is the mean difference of the squares. Subtract first, and square the "
            "difference.",
            lambda y, p: np.mean(y**2 - p**2),
        ),
    ),
    alternatives=(
        lambda y, p: sum((a - b) ** 2 for a, b in zip(y, p)) / len(y),
        lambda y, p: np.linalg.norm(p - y) ** 2 / y.size,
    ),
)

R_SQUARED = Exercise(
    "r_squared(y, prediction)",
    section="Residuals and R²",
    reference=metrics.r_squared,
    cases=varied_targets,
    ruled_out=("mlcore.metrics.r_squared", "sklearn.metrics.r2_score"),
    hints=(
        "There are two contestants: the predictions, and a rival that always says the mean of `y`.",
        "Work out the squared error of each, both as sums or both as means. Their ratio is the "
        "share of the error that remains, and equation (1.9) wants the share that has gone.",
    ),
    mistakes=(
        Mistake(
            "share_remaining",
            "This is the share of the error that remains. R² is the share removed.",
            lambda y, p: mse(y, p) / np.var(y),
        ),
        Mistake(
            "sum_against_mean",
            "Your ratio of errors is N times too large, as when a sum of squares is divided by a "
            "mean of squares. Use two sums or two means.",
            lambda y, p: 1 - rss(y, p) / np.var(y),
        ),
        Mistake(
            "mean_against_sum",
            "Your ratio of errors is N times too small, as when a mean of squares is divided by a "
            "sum of squares. Use two means or two sums.",
            lambda y, p: 1 - mse(y, p) / rss(y, y.mean()),
        ),
        Mistake(
            "swapped",
            "Your denominator measures the spread of the predictions. It should measure the "
            "spread of `y`.",
            lambda y, p: 1 - mse(y, p) / np.var(p),
        ),
        Mistake(
            "squared_correlation",
            "This is the squared correlation, which equals R² for a least-squares fit on its own "
            "training rows. For other predictions, compare the errors as equation (1.9) does.",
            lambda y, p: np.corrcoef(y, p)[0, 1] ** 2,
        ),
        Mistake(
            "explained_spread",
            "This measures how far the predictions spread about the mean, which rewards wild "
            "ones. Measure how far they are from `y`.",
            lambda y, p: rss(p, y.mean()) / rss(y, y.mean()),
        ),
        Mistake(
            "rival_from_predictions",
            "Your rival says the mean of the predictions. It should say the mean of `y`.",
            lambda y, p: 1 - rss(y, p) / rss(y, p.mean()),
        ),
        Mistake(
            "predictions_below",
            "Your denominator compares the predictions with the mean. It is the rival's error, so "
            "it should compare `y` with the mean.",
            lambda y, p: 1 - rss(y, p) / rss(p, y.mean()),
        ),
    ),
    alternatives=(
        lambda y, p: 1 - rss(y, p) / rss(y, y.mean()),
        lambda y, p: (np.var(y) - mse(y, p)) / np.var(y),
    ),
)


def fit(X: Array, y: Array) -> Array:
    return least_squares.solve_qr(design_matrix(X), y)


def points(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1, 2]), np.array([1, 2, 6])
    yield np.array([1.0, 3.0]), np.array([5.0, 1.0])
    for size in (5, 9, 30):
        x = rng.normal(3, 2, size)
        yield x, rng.normal(4, 1, size) + rng.normal() * x


def through_means(x: Array, y: Array, weight: float) -> tuple:
    return y.mean() - weight * x.mean(), weight


READY_MADE_FITS = (
    "mlcore.least_squares.solve_qr",
    "mlcore.least_squares.solve_normal_equations",
    "mlcore.linear.LinearRegression",
    "mlcore.least_squares.solve_ridge",
    "mlcore.fitting.fit_linear",
    "numpy.linalg.lstsq",
    "scipy.linalg.lstsq",
    "sklearn.linear_model.LinearRegression",
)


def line_by_deviations(x: Array, y: Array) -> tuple:
    dx, dy = x - x.mean(), y - y.mean()
    return through_means(x, y, np.sum(dx * dy) / np.sum(dx**2))


FIT_LINE = Exercise(
    "fit_line(x, y)",
    section="The best line",
    reference=lambda x, y: tuple(fit(x, y)),
    cases=points,
    ruled_out=(
        *READY_MADE_FITS,
        "mlcore.least_squares.solve_ridge",
        "mlcore.fitting.fit_linear",
        "numpy.polyfit",
        "scipy.stats.linregress",
    ),
    hints=(
        "Equation (1.5) has both formulas. Find the weight first, since the intercept needs it.",
        "Make two new arrays: each input's distance from the mean input, and the same for the "
        "targets. The weight is one `np.sum` of products divided by another.",
    ),
    mistakes=(
        Mistake(
            "weight_first",
            "Your two numbers are in the wrong order. Return the intercept first.",
            lambda x, y: tuple(fit(x, y)[::-1]),
        ),
        Mistake(
            "not_centred",
            "Your weight is what the raw values give. The sums of equation (1.5) use deviations "
            "from the means, in the denominator too.",
            lambda x, y: through_means(x, y, x @ y / (x @ x)),
        ),
        Mistake(
            "spread_of_target",
            "Your weight has the spread of `y` for its denominator. It should have the spread of "
            "the input.",
            lambda x, y: through_means(x, y, fit(x, y)[1] * np.var(x) / np.var(y)),
        ),
        Mistake(
            "mixed_divisors",
            "Your weight is too large by a factor of N / (N − 1). A likely cause is that `np.cov` "
            "divides by N − 1 and `np.var` by N; with plain sums there is nothing to mismatch.",
            lambda x, y: through_means(x, y, np.cov(x, y)[0, 1] / np.var(x)),
        ),
        Mistake(
            "intercept_sign",
            "The weight is right. Your intercept is the mean target plus the weight times the "
            "mean input, where it should be minus.",
            lambda x, y: (y.mean() + fit(x, y)[1] * x.mean(), fit(x, y)[1]),
        ),
        Mistake(
            "intercept_is_mean",
            "The weight is right, but your intercept is the line's height at the mean input. It "
            "should be the height at zero.",
            lambda x, y: (y.mean(), fit(x, y)[1]),
        ),
        Mistake(
            "summed_then_squared",
            "Your weight behaves as if divided by zero. Distances from the mean cancel when they "
            "are added up, so check that the denominator squares inside its sum.",
            lambda x, y: through_means(
                x, y, (x - x.mean()) @ (y - y.mean()) / np.sum(x - x.mean()) ** 2
            ),
        ),
        Mistake(
            "intercept_zero",
            "The weight is right, but your intercept is zero, as it is for data that have been "
            "centred. The line must pass through the means of the original inputs and targets.",
            lambda x, y: (0.0, fit(x, y)[1]),
        ),
    ),
    alternatives=(
        lambda x, y: through_means(x, y, np.corrcoef(x, y)[0, 1] * y.std() / x.std()),
        lambda x, y: least_squares.solve_normal_equations(design_matrix(x), y),
        line_by_deviations,
    ),
)


def predict(X: Array, theta: Array) -> Array:
    return least_squares.predict(design_matrix(X), theta)


def models(rng: np.random.Generator) -> Cases:
    yield np.array([[1, 0], [0, 1], [2, 3], [1, 1]]), np.array([10, 2, -1])
    yield np.array([[1, 0], [2, 3]]), np.array([0.5, 2, -0.25])  # whole inputs, but not results
    for n_rows, n_inputs in [(1, 3), (5, 1), (7, 4), (12, 2)]:
        yield rng.normal(size=(n_rows, n_inputs)), rng.normal(size=n_inputs + 1)


PREDICT = Exercise(
    "predict(X, theta)",
    section="The normal equations",
    reference=predict,
    cases=models,
    ruled_out=("mlcore.least_squares.predict",),
    hints=(
        "`theta` holds two things. NumPy counts from 0, and the slice `[1:]` means everything "
        "after the first element.",
        "The matrix product `@` of an `(N, d)` table with `d` weights gives `N` weighted sums. "
        "Each then needs the intercept.",
    ),
    mistakes=(
        Mistake(
            "no_intercept",
            "Every prediction is off by the same amount: the intercept is missing.",
            lambda X, theta: X @ theta[1:],
        ),
        Mistake(
            "intercept_last",
            "Your predictions treat the last element of `theta` as the intercept. It is the first.",
            lambda X, theta: predict(X, np.roll(theta, 1)),
        ),
        Mistake(
            "whole_theta",
            "`theta` has one more element than `X` has columns. Set the intercept aside before "
            "you multiply, or give `X` a column of ones.",
            lambda X, theta: X @ theta,
        ),
        Mistake(
            "elementwise_product",
            "Each input is multiplied by its weight, but the products in a row are not added up. "
            "`*` only multiplies; the matrix product `@` does both.",
            lambda X, theta: theta[0] + X * theta[1:],
        ),
        Mistake(
            "summed_everything",
            "This is one sum over the whole table. Each row needs its own sum.",
            lambda X, theta: theta[0] + np.sum(X * theta[1:]),
        ),
        Mistake(
            "intercept_repeated",
            "Your predictions hold the intercept once for every input. Add it once, after the sum.",
            lambda X, theta: np.sum(theta[0] + X * theta[1:], axis=1),
        ),
        Mistake(
            "fractions_lost",
            "When `X` holds integers, your predictions lose their fractions, as happens when they "
            "are stored in an array of the same type as `X`. Whole inputs need not give whole "
            "predictions.",
            lambda X, theta: predict(X, theta).astype(X.dtype),
        ),
    ),
    alternatives=(
        lambda X, theta: theta[0] + (X * theta[1:]).sum(axis=1),
        lambda X, theta: [np.dot([1, *row], theta) for row in X],
    ),
)


def random_tables(rng: np.random.Generator) -> Cases:
    for n_rows, n_inputs in [(12, 1), (16, 2), (24, 3), (40, 5)]:
        X = rng.normal(1, 2, (n_rows, n_inputs))
        yield X, X @ rng.normal(size=n_inputs) + rng.normal(4, 1, n_rows)


def tables(rng: np.random.Generator) -> Cases:
    yield np.array([[0], [1], [2]]), np.array([1, 2, 6])
    yield np.array([[0.0, 1.0], [1.0, 0.0], [2.0, 2.0], [3.0, 1.0]]), np.array([1.0, 4.0, 3.0, 8.0])
    yield from random_tables(rng)


def intercept_afterwards(X: Array, y: Array) -> Array:
    weights = least_squares.solve_qr(X, y)
    return np.append(np.mean(y - X @ weights), weights)


FIT_LEAST_SQUARES = Exercise(
    "fit_least_squares(X, y)",
    section="The normal equations",
    reference=fit,
    cases=tables,
    points=2,
    ruled_out=READY_MADE_FITS,
    hints=(
        "There are two steps: build the design matrix, then solve a square system of equations.",
        "`np.column_stack` can put `np.ones` in front of `X`. `np.linalg.solve(M, v)` finds the "
        "vector that `M` turns into `v`; read off `M` and `v` from equation (1.7). A matrix's "
        "transpose is its `.T`.",
    ),
    mistakes=(
        Mistake(
            "no_ones",
            "You have the weights of a fit with no intercept. Put a column of ones in front of "
            "`X` first.",
            lambda X, y: least_squares.solve_qr(X, y),
        ),
        Mistake(
            "ones_last",
            "The numbers are right, but the intercept has come last. The column of ones goes in "
            "front.",
            lambda X, y: np.roll(fit(X, y), -1),
        ),
        Mistake(
            "not_square",
            "`np.linalg.solve` needs as many equations as unknowns, and the design matrix has a "
            "row for every case. Equation (1.7) makes a square system from it.",
            lambda X, y: np.linalg.solve(design_matrix(X), y),
        ),
        Mistake(
            "predictions",
            "These are the fitted predictions. Return the parameters that make them.",
            lambda X, y: predict(X, fit(X, y)),
        ),
        Mistake(
            "never_solved",
            "Your result is the right side of equation (1.7) multiplied by the square matrix, "
            "where that matrix needs undoing. Solve the equations.",
            lambda X, y: design_matrix(X).T @ design_matrix(X) @ design_matrix(X).T @ y,
        ),
        Mistake(
            "elementwise_division",
            "Your result is a table of ratios, as `/` gives. Dividing element by element does not "
            "undo a matrix: use `np.linalg.solve`.",
            lambda X, y: design_matrix(X).T @ y / (design_matrix(X).T @ design_matrix(X)),
        ),
        Mistake(
            "intercept_afterwards",
            "These are the weights of a fit with no intercept, and the intercept that suits them. "
            "Having an intercept changes which weights are best, so they must be found together.",
            intercept_afterwards,
        ),
    ),
    alternatives=(
        lambda X, y: least_squares.solve_normal_equations(design_matrix(X), y),
        lambda X, y: np.linalg.pinv(design_matrix(X)) @ y,
    ),
)


def splits(rng: np.random.Generator) -> Cases:
    X = np.array([[0], [1], [2], [3], [4]])
    yield X, np.array([1, 2, 6, 5, 9]), np.array([False, False, False, True, True])
    yield X, np.array([1, 2, 6, 5, 9]), np.array([False, False, True, False, False])
    for X, y in random_tables(rng):
        yield X, y, rng.permutation(len(y)) < len(y) // 3


def error_of(X: Array, y: Array, fitted_to: Array | slice, marked_on: Array | slice) -> float:
    # lstsq copes when a mistaken answer fits to fewer rows than it has parameters.
    theta = np.linalg.lstsq(design_matrix(X[fitted_to]), y[fitted_to])[0]
    return metrics.mean_squared_error(y[marked_on], predict(X[marked_on], theta))


HELD_OUT_ERROR = Exercise(
    "held_out_error(X, y, held_out)",
    section="Holding rows out",
    reference=lambda X, y, held_out: error_of(X, y, ~held_out, held_out),
    cases=splits,
    points=2,
    hints=(
        "Three of your earlier functions do the work: fit, predict, measure. Decide which rows "
        "each of them may see.",
        "Indexing an array with `held_out` keeps the rows marked `True`, and `~held_out` marks "
        "the others. Select the same rows of `X` and of `y`.",
    ),
    mistakes=(
        Mistake(
            "fitted_to_all",
            "This is the error of a fit to every row, which has already seen the held-out "
            "targets. Fit to the training rows alone.",
            lambda X, y, held: error_of(X, y, slice(None), held),
        ),
        Mistake(
            "training_error",
            "This is the error on the training rows. Keep the fit, and mark it on the others.",
            lambda X, y, held: error_of(X, y, ~held, ~held),
        ),
        Mistake(
            "marked_on_all",
            "This is the error over every row. Leave the training rows out of it.",
            lambda X, y, held: error_of(X, y, ~held, slice(None)),
        ),
        Mistake(
            "swapped",
            "The two sets have changed places. `True` marks a row that the fit must not see.",
            lambda X, y, held: error_of(X, y, held, ~held),
        ),
        Mistake(
            "fitted_to_held_out",
            "This is the error of a fit to the held-out rows themselves. The fit needs the rows "
            "marked `False`.",
            lambda X, y, held: error_of(X, y, held, held),
        ),
        Mistake(
            "mask_as_numbers",
            "This is the error of a fit to the first two rows only. A likely cause is indexing "
            "with `1 - held_out`, whose zeros and ones NumPy reads as row numbers. `~` swaps "
            "`True` and `False`.",
            lambda X, y, held: error_of(X, y, 1 - held, held),
            recognise=lambda value, X, y, held: np.isclose(value, error_of(X, y, 1 - held, held)),
        ),
    ),
    alternatives=(
        lambda X, y, held: mse(y[held], predict(X, fit(X[~held], y[~held]))[held]),
        lambda X, y, held: (y - predict(X, fit(X[~held], y[~held]))) ** 2 @ held / held.sum(),
    ),
)

EXERCISES = (
    PREDICT_LINE,
    MEAN_SQUARED_ERROR,
    R_SQUARED,
    FIT_LINE,
    PREDICT,
    FIT_LEAST_SQUARES,
    HELD_OUT_ERROR,
)
