"""Lab 4's extension: imputation by level with a bug, and the columns of a broken line."""

from collections.abc import Callable

import numpy as np

from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake


def fill_by_level(training_labels: Array, training_x: Array, labels: Array, x: Array) -> Array:
    """Return x with each gap filled by the training mean of its own level, or of all levels."""
    present = ~np.isnan(training_x)
    fill = np.mean(training_x[present])
    filled = x.copy()
    for row in np.flatnonzero(np.isnan(x)):
        alike = present & (training_labels == labels[row])
        if alike.any():
            fill = np.mean(training_x[alike])
        filled[row] = fill
    return filled


def level_means(labels: Array, x: Array) -> dict[str, float]:
    present = ~np.isnan(x)
    return {level: x[present & (labels == level)].mean() for level in labels[present]}


def falling_back_on(
    fallback: Callable[[Array, Array], float | np.floating],
) -> Callable[..., Array]:
    def fill(training_labels: Array, training_x: Array, labels: Array, x: Array) -> Array:
        means, other = (
            level_means(training_labels, training_x),
            fallback(training_labels, training_x),
        )
        return np.where(np.isnan(x), [float(means.get(label, other)) for label in labels], x)

    return fill


filled_by_level = falling_back_on(lambda labels, x: np.nanmean(x))


def filled_in_turn(training_labels: Array, training_x: Array, labels: Array, x: Array) -> Array:
    fills = np.full(len(x), np.nanmean(training_x))
    for level, mean in level_means(training_labels, training_x).items():
        fills[labels == level] = mean
    return np.where(np.isnan(x), fills, x)


def gaps_in_levels(rng: np.random.Generator) -> Cases:
    nan = np.nan
    training = np.array(list("AABB")), np.array([1, 3, 8, nan])
    yield *training, np.array(list("AZB")), np.array([nan, nan, 5])
    yield np.array(list("AABC")), np.array([1, 3, 8, nan]), np.array(list("BCA")), np.full(3, nan)
    for size in (5, 8, 12):
        training_x = np.append(rng.normal(5, 3, 6), [nan, nan])
        labels = np.append(rng.choice(list("ABCDZ"), size), ["A", "Z", "B"])
        x = np.append(np.where(rng.random(size) < 0.6, nan, rng.normal(size=size)), [nan, nan, 1])
        yield np.array(list("AAABBCAD")), training_x, labels, x


FILL_BY_LEVEL = Exercise(
    "fill_by_level(training_labels, training_x, labels, x)",
    section="Missing values",
    reference=filled_by_level,
    buggy=fill_by_level,
    cases=gaps_in_levels,
    ruled_out=("mlcore.preparation.impute", "sklearn.impute.SimpleImputer"),
    hints=(
        "Which of the example's gaps gets the wrong value? Where have you seen that value before?",
        "Put the example's rows in another order. A row's fill should not depend on which rows "
        "came before it. Follow `fill` from one turn of the loop to the next.",
    ),
    mistakes=(
        Mistake(
            "gap_left",
            "A gap whose level has no training value is still `nan`. Either it is never filled, or "
            "its mean takes in the training gaps. It should get the mean of all the training "
            "values that are present.",
            falling_back_on(lambda labels, x: np.nan),
        ),
        Mistake(
            "zero_for_unseen",
            "A gap whose level has no training value has become 0. It gets the overall mean.",
            falling_back_on(lambda labels, x: 0.0),
        ),
        Mistake(
            "mean_of_means",
            "For a level with no training value, your fill is the mean of the levels' means. It "
            "should be the mean of the values themselves.",
            falling_back_on(lambda labels, x: np.mean([*level_means(labels, x).values()])),
        ),
        Mistake(
            "levels_ignored",
            "Every gap has the overall mean. That is only for levels with no training value.",
            lambda _, known, labels, x: np.where(np.isnan(x), np.nanmean(known), x),
        ),
        Mistake(
            "values_replaced",
            "Values that were present have been replaced by means too. Fill only the gaps.",
            lambda T, known, labels, x: filled_by_level(T, known, labels, x * np.nan),
        ),
    ),
    alternatives=(filled_in_turn, lambda *case: filled_in_turn(*case).tolist()),
)


def hinges(x: Array, knots: Array) -> Array:
    return np.maximum(x[:, np.newaxis] - knots, 0)


def slope_columns(x: Array, knots: Array) -> Array:
    """Each column is the distance past one knot, less the distance past the next."""
    past = np.column_stack([x - knots[0], hinges(x, knots), np.zeros(len(x))])
    return past[:, :-1] - past[:, 1:]


def clipped(x: Array, knots: Array) -> Array:
    return np.clip(x[:, np.newaxis], np.append(-np.inf, knots), np.append(knots, np.inf))


def starts(knots: Array) -> Array:
    return np.append(knots[0], knots)


def broken_lines(rng: np.random.Generator) -> Cases:
    yield np.array([0.0, 3, 4, 9]), np.array([2.0, 5])
    yield np.array([1.0, 4, 6]), np.array([4.0])
    for size, n_knots in [(5, 2), (8, 3), (12, 4)]:
        yield np.append(rng.uniform(-5, 5, size), [-6, 6]), np.sort(rng.uniform(-4, 4, n_knots))


SLOPE_COLUMNS = Exercise(
    "slope_columns(x, knots)",
    section="Polynomials and interactions",
    reference=slope_columns,
    cases=broken_lines,
    points=2,
    ruled_out=("sklearn.preprocessing.SplineTransformer",),
    hints=(
        "Walk from the first knot to `x`. The prediction changes by each piece's slope times the "
        "distance that you cover in that piece, which is negative if you walk to the left.",
        "A middle column is 0 before its piece, rises with `x` inside it, and then stays at the "
        "piece's width. `np.clip` holds a value between two limits, and a limit may be `np.inf`.",
    ),
    mistakes=(
        Mistake(
            "never_levels_off",
            "Your columns go on rising after their piece has ended. That fits the same curves, "
            "but each weight is then a change of slope. A column should level off there.",
            lambda x, knots: np.column_stack([x - knots[0], hinges(x, knots)]),
        ),
        Mistake(
            "not_from_zero",
            "Your columns have the right shapes, but are not 0 at the first knot, so the "
            "intercept would not be the prediction there.",
            clipped,
        ),
        Mistake(
            "drops_to_zero",
            "A middle column drops back to 0 after its piece, which would make the line jump "
            "there. The distance covered in a piece should still count once it has been passed.",
            lambda x, k: slope_columns(x, k) * (clipped(x, k) == x[:, np.newaxis]),
        ),
        Mistake(
            "first_column_positive",
            "Your first column has the wrong sign, so its weight would be minus the slope. It "
            "should rise with `x`, from negative values up to 0.",
            lambda x, knots: np.abs(slope_columns(x, knots)),
        ),
        Mistake(
            "transposed",
            "Your result has a row for each piece. It needs a row for each value of `x`.",
            lambda x, knots: slope_columns(x, knots).T,
        ),
        Mistake(
            "middle_never_levels_off",
            "Your first and last columns are right, but those between them go on rising after "
            "their piece has ended. A middle column should level off at the width of its piece.",
            lambda x, knots: np.column_stack([slope_columns(x, knots)[:, 0], hinges(x, knots)]),
        ),
    ),
    alternatives=(
        lambda x, knots: clipped(x, knots) - starts(knots),
        lambda x, knots: clipped(x, knots) - clipped(knots[:1], knots),
    ),
)

EXERCISES = (FILL_BY_LEVEL, SLOPE_COLUMNS)
