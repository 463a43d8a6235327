"""Lab 1's extension: a standard error with a bug, and a line fitted to averages."""

import numpy as np

from mlcore.arrays import Array
from mlcore.least_squares import design_matrix, solve_qr, standard_errors
from workbook.checking.exercise import Cases, Exercise, Mistake


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    intercept, weight = solve_qr(design_matrix(x), y)
    return intercept, weight


def predict_line(x: Array, intercept: float, weight: float) -> Array:
    return intercept + weight * x


def weight_standard_error(x: Array, y: Array) -> float:
    """Return the standard error of the least-squares line's weight."""
    weight, intercept = fit_line(x, y)
    prediction = predict_line(x, intercept, weight)
    residual = y - prediction
    noise_variance = np.sum(residual**2) / (len(y) - 2)
    spread = np.sum((x - np.mean(x)) ** 2)
    return np.sqrt(noise_variance / spread)


def error(x: Array, y: Array) -> float:
    return standard_errors(design_matrix(x), y, fit_line(x, y))[1]


def points(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1, 2]), np.array([1, 2, 6])
    yield np.array([50, 100, 150]), np.array([34, 20, 18])
    for size in (4, 9, 30):
        x = rng.normal(3, 2, size)
        yield x, rng.normal(4, 1, size) + rng.normal() * x


WEIGHT_STANDARD_ERROR = Exercise(
    "weight_standard_error(x, y)",
    section="Standard errors",
    reference=error,
    buggy=weight_standard_error,
    cases=points,
    ruled_out=("mlcore.least_squares.standard_errors", "scipy.stats.linregress"),
    hints=(
        "Put `print(prediction)` after the line that makes it, and run the function on the "
        "example. Are those the predictions of the best line?",
        "Work back from the first value that is wrong. Compare each call of one of your functions "
        "with what its exercise says that it takes and returns.",
    ),
    mistakes=(
        Mistake(
            "every_row_counted",
            "This is the result when RSS is divided by N. The line's two parameters use up two "
            "rows, so N − 2 was right.",
            lambda x, y: error(x, y) * np.sqrt((len(y) - 2) / len(y)),
        ),
        Mistake(
            "one_parameter_counted",
            "This is the result when RSS is divided by N − 1. The intercept and the weight use up "
            "a row each.",
            lambda x, y: error(x, y) * np.sqrt((len(y) - 2) / (len(y) - 1)),
        ),
        Mistake(
            "variance",
            "This is the variance of the weight. The standard error is its square root.",
            lambda x, y: error(x, y) ** 2,
        ),
        Mistake(
            "mean_spread",
            "Your result is too large by the root of N. The spread in equation (1.11) is a sum "
            "of squared deviations, not their mean.",
            lambda x, y: error(x, y) * np.sqrt(len(y)),
        ),
    ),
    alternatives=(
        lambda x, y: np.sqrt(np.polyfit(x, y, 1, cov=True)[1][0, 0]),
        lambda x, y: y.std() / x.std() * np.sqrt((1 - np.corrcoef(x, y)[0, 1] ** 2) / (len(y) - 2)),
    ),
)


def fit_to_averages(x: Array, mean_y: Array, counts: Array) -> tuple[float, float]:
    root = np.sqrt(counts)
    intercept, weight = solve_qr(design_matrix(x) * root[:, np.newaxis], mean_y * root)
    return intercept, weight


def averages(rng: np.random.Generator) -> Cases:
    yield np.array([0, 1, 2]), np.array([1.0, 2, 6]), np.array([1, 2, 5])
    yield np.array([1, 3]), np.array([5.0, 1]), np.array([4, 1])
    for size in (3, 6, 10):
        yield rng.normal(3, 2, size), rng.normal(4, 3, size), rng.permutation(size) + 1


def about(x: Array, y: Array, counts: Array, x_bar: float, y_bar: float) -> tuple[float, float]:
    weight = float(counts * (x - x_bar) @ (y - y_bar) / (counts @ (x - x_bar) ** 2))
    return y_bar - weight * x_bar, weight


FIT_TO_AVERAGES = Exercise(
    "fit_to_averages(x, mean_y, counts)",
    section="The best line",
    reference=fit_to_averages,
    cases=averages,
    points=2,
    ruled_out=("numpy.polyfit", "numpy.linalg.lstsq", "sklearn.linear_model.LinearRegression"),
    hints=(
        "Equation (1.5) needs only sums over the cars. Would any of them change if every car in "
        "a group had exactly the group's mean economy?",
        "A group of five cars contributes to each sum five times. That goes for the two means as "
        "well as for the top and the bottom of the fraction.",
    ),
    mistakes=(
        Mistake(
            "counts_ignored",
            "This line gives every group an equal say. A group of five cars should count five "
            "times as much as a group of one.",
            lambda x, y, n: fit_line(x, y),
        ),
        Mistake(
            "plain_means",
            "This line passes through the plain means of the groups. The mean of all the cars "
            "depends on the counts too.",
            lambda x, y, n: about(x, y, n, x.mean(), y.mean()),
        ),
        Mistake(
            "counts_squared",
            "In this line each group counts as the square of its size. That happens when a count "
            "multiplies a deviation before the deviation is squared.",
            lambda x, y, n: fit_to_averages(x, y, n**2),
        ),
        Mistake(
            "only_means_counted",
            "This line passes through the right means, but its weight gives every group an equal "
            "say. The counts belong in both sums of the fraction too.",
            lambda x, y, n: about(x, y, np.ones(len(n)), n @ x / n.sum(), n @ y / n.sum()),
        ),
        Mistake(
            "weight_first",
            "Your two numbers are in the wrong order. Return the intercept first.",
            lambda x, y, n: fit_to_averages(x, y, n)[::-1],
        ),
        Mistake(
            "scaled_by_counts",
            "This is the line through points whose two values have been multiplied by the group's "
            "count, as happens when a number is multiplied where a list was to be repeated. A "
            "group should stay where it is, and count once for each of its cars.",
            lambda x, y, n: fit_line(x * n, y * n),
        ),
        Mistake(
            "counts_squared_in_weight",
            "This line passes through the right means, but in its weight each group counts as the "
            "square of its size. A count should enter each term of the two sums once, not once for "
            "each deviation.",
            lambda x, y, n: about(x, y, n**2, n @ x / n.sum(), n @ y / n.sum()),
        ),
    ),
    alternatives=(
        lambda x, y, n: fit_line(np.repeat(x, n), np.repeat(y, n)),
        lambda x, y, n: about(x, y, n, np.average(x, weights=n), np.average(y, weights=n)),
    ),
)

EXERCISES = (WEIGHT_STANDARD_ERROR, FIT_TO_AVERAGES)
