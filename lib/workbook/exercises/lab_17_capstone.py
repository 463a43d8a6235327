"""Lab 17: the steps of an honest study, and a leak to find."""

from collections.abc import Callable

import numpy as np

from mlcore import metrics
from mlcore.arrays import Array
from workbook.checking.exercise import Answer, Cases, Exercise, Formula, Mistake


def first_of_each_class(y: Array, order: Array, how_many: Callable[[int], int]) -> Array:
    by_class = [order[y[order] == label] for label in (0, 1)]
    return np.concatenate([rows[: how_many(len(rows))] for rows in by_class])


def lock_away(y: Array, order: Array, one_in: int) -> Array:
    return np.sort(first_of_each_class(y, order, lambda n: n // one_in))


def lock_away_by_quota(y: Array, order: Array, one_in: int) -> list:
    return sorted(
        row
        for place, row in enumerate(order)
        if np.sum(y[order[:place]] == y[row]) < np.sum(y == y[row]) // one_in
    )


def shuffles(rng: np.random.Generator) -> Cases:
    yield np.array([0, 0, 0, 0, 1, 1, 1]), np.array([3, 1, 0, 6, 2, 4, 5]), 2
    yield np.array([1, 0, 0, 0, 0]), np.array([0, 4, 2, 1, 3]), 3
    yield np.array([1, 1, 1]), np.array([2, 0, 1]), 2
    for n_primary, n_rows, one_in in [(7, 20, 4), (17, 25, 3), (11, 40, 5)]:
        yield rng.permutation(np.arange(n_rows) < n_primary) * 1, rng.permutation(n_rows), one_in


LOCK_AWAY = Exercise(
    "lock_away(y, order, one_in)",
    section="The plan comes first",
    reference=lock_away,
    cases=shuffles,
    ruled_out=("mlcore.resampling.hold_out", "sklearn.model_selection.train_test_split"),
    hints=(
        "Deal with one class at a time, and join the two results at the end.",
        "`y[order]` lists the labels in shuffled order. Use it to pick one class's entries out of "
        "`order`, and slice off as many as that class owes.",
    ),
    mistakes=(
        Mistake(
            "not_stratified",
            "These are the first rows of `order`, whatever their class. Each class gives its "
            "share.",
            lambda y, order, k: np.sort(order[: len(y) // k]),
        ),
        Mistake(
            "order_ignored",
            "These are each class's first rows in the table. Take its first rows in `order`.",
            lambda y, order, k: lock_away(y, np.arange(len(y)), k),
        ),
        Mistake(
            "rounded_up",
            "A class gives one row too many when its count does not divide exactly. Round down.",
            lambda y, order, k: np.sort(first_of_each_class(y, order, lambda n: -(-n // k))),
        ),
        Mistake(
            "not_sorted",
            "These are the right rows. Return them in increasing order.",
            lambda y, order, k: first_of_each_class(y, order, lambda n: n // k),
        ),
        Mistake(
            "labels_not_shuffled",
            "These rows are what `order` gives when it is picked with the labels in the table's "
            "order, so rows and labels do not match. The labels need to be in the same order as "
            "the rows.",
            lambda y, order, k: np.sort(order[lock_away(y, np.arange(len(y)), k)]),
        ),
        Mistake(
            "places_for_rows",
            "These are places in `order`. Return the row numbers that stand in those places.",
            lambda y, order, k: lock_away(y[order], np.arange(len(y)), k),
        ),
        Mistake(
            "share_of_all_rows",
            "Each class gives too many rows. Divide its own count by `one_in`, and not the count "
            "of the whole table.",
            lambda y, order, k: np.sort(first_of_each_class(y, order, lambda n: len(y) // k)),
        ),
    ),
    alternatives=(lock_away_by_quota, lambda y, order, k: lock_away(1 - y, order, k).tolist()),
)


def weighted_by_closeness(X_train: Array, y_train: Array, X_new: Array) -> Array:
    weights = 1 / (1 + np.abs(X_new[:, np.newaxis] - X_train).sum(axis=2))
    return weights @ y_train / weights.sum(axis=1)


TRAINING_SHARE = Formula(
    "the mean of y_train, for each new row",
    lambda X_train, y_train, X_new: np.full(len(X_new), np.mean(y_train)),
)
NEARBY_SHARE = Formula("the mean of y_train, weighted by closeness", weighted_by_closeness)


def estimates_from(trains_on: Callable[[Array, int], Array]) -> Answer:
    def estimates(fit_predict: Answer, X: Array, y: Array, fold: Array) -> Array:
        q = np.zeros(len(y))
        for number in np.unique(fold):
            training = trains_on(fold, number)
            q[fold == number] = fit_predict(X[training], y[training], X[fold == number])
        return q

    return estimates


out_of_fold = estimates_from(lambda fold, number: fold != number)


def fold_by_fold(fit_predict: Answer, X: Array, y: Array, fold: Array) -> Array:
    parts = [fit_predict(X[fold != f], y[fold != f], X[fold == f]) for f in np.unique(fold)]
    return np.concatenate(parts)


def row_by_row(fit_predict: Answer, X: Array, y: Array, fold: Array) -> list:
    return [fit_predict(X[fold != f], y[fold != f], X[[i]])[0] for i, f in enumerate(fold)]


def folded_tables(rng: np.random.Generator) -> Cases:
    X = np.array([[1.0], [2.0], [3.0], [4.0], [5.0]])
    yield TRAINING_SHARE, X, np.array([0, 1, 1, 1, 0]), np.array([1, 0, 1, 0, 1])
    for n_rows, n_inputs, n_folds in [(7, 2, 3), (13, 3, 4), (20, 2, 7)]:
        y, fold = (rng.permutation(n_rows) % k for k in (2, n_folds))
        yield NEARBY_SHARE, rng.normal(size=(n_rows, n_inputs)), y, fold


OUT_OF_FOLD = Exercise(
    "out_of_fold(fit_predict, X, y, fold)",
    section="Estimates for rows that the model never saw",
    reference=out_of_fold,
    cases=folded_tables,
    ruled_out=("sklearn.model_selection.cross_val_predict",),
    hints=(
        "Make room for all the estimates first, and fill in one fold's places at a time.",
        "Comparing `fold` with a fold's number gives a mask of the rows to estimate, and `~` turns "
        "it into a mask of the rows to learn from.",
    ),
    mistakes=(
        Mistake(
            "trained_on_everything",
            "The model learnt from the rows that it then estimated. Leave the fold out.",
            estimates_from(lambda fold, number: fold >= 0),
        ),
        Mistake(
            "trained_on_the_fold",
            "The model learnt from the held-out fold. It should learn from all the other folds.",
            estimates_from(lambda fold, number: fold == number),
        ),
        Mistake(
            "fold_order",
            "The estimates are right but are listed fold by fold, so they no longer line up with "
            "`y`. Put each in its own row's place.",
            fold_by_fold,
        ),
        Mistake(
            "integer_array",
            "Your estimates are cut to whole numbers. A likely cause is an array made to be like "
            "`y`, which holds integers.",
            lambda *case: out_of_fold(*case).astype(int),
        ),
        Mistake(
            "last_fold_missed",
            "Every fold is right but the last. Folds count from 0, so there is one more of them "
            "than the greatest number in `fold`.",
            lambda f, X, y, fold: out_of_fold(f, X, y, fold) * (fold < fold.max()),
            lambda q, f, X, y, fold: np.array_equal(
                np.isclose(q, out_of_fold(f, X, y, fold)), fold < fold.max()
            ),
        ),
    ),
    alternatives=(row_by_row, estimates_from(lambda fold, number: np.flatnonzero(fold - number))),
)


def mended_estimates(names: Array, y: Array, fold: Array) -> Array:
    return shares_by_name(names, y, fold != fold[:, np.newaxis])


def shares_by_name(names: Array, y: Array, allowed: Array, unknown: float | None = None) -> Array:
    """Row i learns from the rows marked in `allowed[i]`."""
    namesakes = allowed & (names == names[:, np.newaxis])
    fallback = allowed @ y / allowed.sum(axis=1) if unknown is None else unknown
    counts = namesakes.sum(axis=1)
    return np.where(counts > 0, namesakes @ y / np.maximum(counts, 1), fallback)


def look_up(names_train: Array, y_train: Array, names_new: Array) -> list:
    shares = {name: y_train[names_train == name].mean() for name in names_train}
    return [shares.get(name, y_train.mean()) for name in names_new]


def named_cars(rng: np.random.Generator) -> Cases:
    names = np.array(["civic", "civic", "pinto", "pinto", "rabbit", "civic"])
    yield names, np.array([1, 0, 0, 0, 1, 1]), np.array([0, 1, 0, 0, 1, 1])
    for n_rows, n_folds in [(11, 2), (19, 3), (31, 4)]:
        names = rng.choice(list("abcdef"), n_rows)
        names[0] = "z"
        y, fold = (rng.permutation(n_rows) % k for k in (2, n_folds))
        yield names, y, fold


def look_up_or_mean_share(names_train: Array, y_train: Array, names_new: Array) -> list:
    shares = {name: y_train[names_train == name].mean() for name in names_train}
    return [shares.get(name, np.mean(list(shares.values()))) for name in names_new]


MENDED_ESTIMATES = Exercise(
    "mended_estimates(names, y, fold)",
    section="Estimates for rows that the model never saw",
    reference=mended_estimates,
    cases=named_cars,
    points=3,
    hints=(
        "Follow one car's label through the colleague's code. Can it reach that same car's "
        "estimate? Can it reach the estimate of another car in its fold?",
        "Find every line that reads `y`, and ask which rows it reads. Each of those lines is "
        "part of fitting the model, so it must be done again for each fold.",
    ),
    mistakes=(
        Mistake(
            "still_leaks",
            "The leak is still there: a car's own label helps to make its estimate. A loop over "
            "folds protects only what is learnt inside it.",
            lambda names, y, fold: shares_by_name(names, y, np.ones((len(y), len(y)), dtype=bool)),
        ),
        Mistake(
            "fallback_leaks",
            "You have stopped the large leak. A small one remains: which rows does the estimate "
            "for an unknown name come from?",
            lambda names, y, fold: shares_by_name(names, y, fold != fold[:, None], y.mean()),
        ),
        Mistake(
            "only_own_row_left_out",
            "Each car's estimate leaves out the car itself, but still learns from the rest of its "
            "fold. The whole fold is held out together.",
            lambda names, y, fold: shares_by_name(names, y, ~np.eye(len(y), dtype=bool)),
        ),
        Mistake(
            "unknown_name_is_nan",
            "A name that is absent from the training rows gets `nan`, probably as the mean of "
            "nothing. It should get the share among all the training rows. If you have a fallback, "
            "check that such a name reaches it.",
            lambda names, y, fold: shares_by_name(names, y, fold != fold[:, None], np.nan),
        ),
        Mistake(
            "learnt_from_the_fold",
            "Your shares come from the held-out fold. They should come from the other folds.",
            lambda names, y, fold: shares_by_name(names, y, fold == fold[:, None]),
        ),
        Mistake(
            "unknown_name_is_half",
            "The leak is gone, but you gave an unknown name 0.5, which is a different model. It "
            "gets the share among all the training rows.",
            lambda names, y, fold: shares_by_name(names, y, fold != fold[:, None], 0.5),
        ),
        Mistake(
            "unknown_name_averages_names",
            "The leak is gone, but an unknown name gets the mean of the names' shares, in which a "
            "rare name counts as much as a common one. It should get the share among all the "
            "training rows.",
            lambda names, y, fold: row_by_row(look_up_or_mean_share, names, y, fold),
        ),
    ),
    alternatives=(
        lambda names, y, fold: out_of_fold(look_up, names, y, fold),
        lambda names, y, fold: row_by_row(look_up, names, y, fold),
    ),
)


def score_repeats(y: Array, Q: Array, floor: float) -> tuple[Array, Array]:
    accuracies = [metrics.accuracy(y, metrics.decide(q)) for q in Q]
    return np.array(accuracies), np.array([metrics.log_loss(y, q, floor) for q in Q])


def with_losses(row_losses: Answer) -> Answer:
    return lambda y, Q, floor: (
        ((Q >= 0.5) == y).mean(axis=1),
        row_losses(y, Q, floor).mean(axis=1),
    )


def happened(y: Array, Q: Array) -> Array:
    return np.where(y == 1, Q, 1 - Q)


def repeated_estimates(rng: np.random.Generator) -> Cases:
    yield np.array([1, 0, 1]), np.array([[0.8, 0.4, 0.3], [0.9, 0.2, 0.6]]), 0.01
    yield np.array([1, 0, 1]), np.array([[0.5, 0.1, 0.7]]), 0.01
    yield np.array([0, 0, 1]), np.array([[0.5, 0.2, 0.9]]), 0.01
    yield np.array([1, 0, 0, 1]), np.array([[0.0, 1.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]]), 0.1
    for shape in [(3, 8), (4, 15), (6, 5)]:
        yield rng.permutation(shape[1]) % 2, rng.random(shape), rng.uniform(0.001, 0.2)


SCORE_REPEATS = Exercise(
    "score_repeats(y, Q, floor)",
    section="Comparing the candidates",
    reference=score_repeats,
    cases=repeated_estimates,
    ruled_out=(
        "mlcore.metrics.log_loss",
        "mlcore.metrics.accuracy",
        "sklearn.metrics.log_loss",
        "sklearn.metrics.accuracy_score",
    ),
    hints=(
        "First make an array, shaped like `Q`, of the probability given to what happened.",
        "`np.where` chooses between an estimate and its complement, and `np.maximum` applies the "
        "floor. A repeat is a row of `Q`, so take the means along each row.",
    ),
    mistakes=(
        Mistake(
            "no_floor",
            "A probability below the floor was left as it was. Raise it before the logarithm.",
            lambda y, Q, floor: score_repeats(y, Q, 0),
        ),
        Mistake(
            "clipped_both_ends",
            "These losses have the probabilities near 1 lowered as well. A certain and correct "
            "estimate has no loss: the floor only raises small probabilities.",
            with_losses(lambda y, Q, floor: -np.log(np.clip(happened(y, Q), floor, 1 - floor))),
        ),
        Mistake(
            "primary_only",
            "These losses are minus the logarithm of the estimate on every row. Where `y` is 0, "
            "what happened had one minus that probability.",
            with_losses(lambda y, Q, floor: -np.log(np.maximum(Q, floor))),
        ),
        Mistake(
            "strict_comparison",
            "An estimate of exactly 0.5 should be decided as positive.",
            lambda y, Q, floor: (((Q > 0.5) == y).mean(axis=1), score_repeats(y, Q, floor)[1]),
        ),
        Mistake(
            "wrong_axis",
            "You averaged over the repeats, which leaves a score for each case. Average over the "
            "cases, to leave one for each repeat.",
            lambda y, Q, floor: (
                ((Q >= 0.5) == y).mean(axis=0),
                -np.log(np.maximum(happened(y, Q), floor)).mean(axis=0),
            ),
        ),
        Mistake(
            "half_always_right",
            "You counted an estimate of exactly 0.5 as right whatever happened. It is decided as "
            "positive, which is wrong where `y` is 0.",
            lambda y, Q, floor: ((happened(y, Q) >= 0.5).mean(1), score_repeats(y, Q, floor)[1]),
        ),
        Mistake(
            "floor_added",
            "These losses have the floor added to every probability. Change only those that are "
            "below it.",
            with_losses(lambda y, Q, floor: -np.log(happened(y, Q) + floor)),
        ),
        Mistake(
            "floor_on_estimate",
            "The floor takes effect only where `Q` is small. Where `y` is 0 the danger is an "
            "estimate near 1, so it belongs on the probability of what happened.",
            with_losses(lambda y, Q, floor: -np.log(happened(y, np.maximum(Q, floor)))),
        ),
        Mistake(
            "sign",
            "Your log losses are negative. The loss is minus the logarithm.",
            with_losses(lambda y, Q, floor: np.log(np.maximum(happened(y, Q), floor))),
        ),
    ),
    alternatives=(
        with_losses(lambda y, Q, floor: -np.log(np.clip(y * Q + (1 - y) * (1 - Q), floor, 1))),
        with_losses(lambda y, Q, floor: np.minimum(-np.log(happened(y, Q)), -np.log(floor))),
    ),
)


def gaps_and_shares(y: Array, q: Array, n_bins: int) -> tuple[Array, Array]:
    mean, share, count = metrics.calibration_curve(y, q, n_bins)
    return share - mean, count / len(y)


def calibration_error(y: Array, q: Array, n_bins: int) -> float:
    gaps, shares = gaps_and_shares(y, q, n_bins)
    return float(np.abs(gaps) @ shares)


def error_in_bins(y: Array, q: Array, bins: Array, kept: range) -> float:
    return sum(abs(np.sum((y - q)[bins == number])) for number in kept) / len(y)


def error_with_empty_bins(y: Array, q: Array, n_bins: int) -> float:
    occupied = len(gaps_and_shares(y, q, n_bins)[0])
    return calibration_error(y, q, n_bins) if occupied == n_bins else np.nan


def binned_estimates(rng: np.random.Generator) -> Cases:
    """No estimate lies on an edge between bins, where rounding would decide its side."""
    yield np.array([0, 1, 0, 1, 0]), np.array([0.1, 0.2, 0.3, 0.7, 0.9]), 2
    yield np.array([0, 1, 1]), np.array([0.1, 0.8, 0.9]), 4
    yield np.array([1, 0, 0, 1, 1]), np.array([0.0, 0.2, 1.0, 1.0, 0.7]), 2
    for n_rows, n_bins in [(9, 1), (25, 3), (40, 5), (60, 7)]:
        q = (rng.permutation(n_rows) % n_bins + rng.uniform(0.01, 0.99, n_rows)) / n_bins
        yield rng.integers(2, size=n_rows), q, n_bins


CALIBRATION_ERROR = Exercise(
    "calibration_error(y, q, n_bins)",
    section="Calibration",
    reference=calibration_error,
    cases=binned_estimates,
    points=2,
    ruled_out=("mlcore.metrics.calibration_curve", "sklearn.calibration.calibration_curve"),
    hints=(
        "Give every estimate a bin number first, and then visit only the numbers that occur.",
        "Multiplying by `n_bins` and rounding down gives the bin, except for an estimate of "
        "exactly 1. Within a bin, take the two means before the absolute value.",
    ),
    mistakes=(
        Mistake(
            "unweighted",
            "You gave every bin the same weight. Each counts by its share of the rows.",
            lambda y, q, n: np.abs(gaps_and_shares(y, q, n)[0]).mean(),
        ),
        Mistake(
            "gaps_cancel",
            "Bins above the diagonal cancel those below it. Take each bin's absolute gap.",
            lambda y, q, n: np.mean(y - q),
            lambda value, y, q, n: np.isclose(abs(value), abs(np.mean(y - q))),
        ),
        Mistake(
            "row_by_row",
            "You compared each estimate with its own 0 or 1. Compare the means within a bin.",
            lambda y, q, n: np.abs(y - q).mean(),
        ),
        Mistake(
            "empty_bin",
            "Your result is `nan` when a bin is empty, probably as the mean of nothing. An empty "
            "bin should add nothing.",
            error_with_empty_bins,
        ),
        Mistake(
            "ones_lost",
            "Estimates of exactly 1 fell beyond the last bin. They belong in it.",
            lambda y, q, n: error_in_bins(y, q, np.floor(q * n), range(n)),
            lambda value, y, q, n: np.isclose(value, error_in_bins(y, q, q * n // 1, range(n + 1))),
        ),
        Mistake(
            "zeros_lost",
            "Estimates of exactly 0 fell before the first bin. They belong in it.",
            lambda y, q, n: error_in_bins(y, q, np.ceil(q * n) - 1, range(n)),
        ),
        Mistake(
            "one_bin_short",
            "This is the result for one bin too few. If you build edges, it takes `n_bins + 1` of "
            "them to make `n_bins` bins.",
            lambda y, q, n: calibration_error(y, q, max(n - 1, 1)),
        ),
    ),
    alternatives=(
        lambda y, q, n: error_in_bins(y, q, np.minimum(np.floor(q * n), n - 1), range(n)),
        lambda y, q, n: np.abs(np.histogram(q, n, (0, 1), weights=y - q)[0]).sum() / len(y),
    ),
)


def cost_at(threshold: float, y: Array, q: Array, fp: float, fn: float) -> tuple[float, float]:
    return threshold, metrics.decision_cost(y, metrics.decide(q, threshold), fp, fn)


def cost_of_acting(y: Array, q: Array, fp: float, fn: float) -> tuple[float, float]:
    return cost_at(metrics.break_even_threshold(fp, fn), y, q, fp, fn)


def priced_errors(rng: np.random.Generator) -> Cases:
    yield np.array([0, 0, 1, 1, 0]), np.array([0.1, 0.3, 0.15, 0.9, 0.6]), 1, 4
    yield np.array([1, 0, 1]), np.array([0.75, 0.5, 0.9]), 3, 1
    for n_rows in (12, 25, 40):
        yield rng.integers(2, size=n_rows), rng.random(n_rows), *rng.uniform(0.5, 9, 2)


def cost_of_rates(y: Array, q: Array, fp: float, fn: float) -> tuple[float, float]:
    threshold = fp / (fp + fn)
    return threshold, fp * np.mean(q[y == 0] >= threshold) + fn * np.mean(q[y == 1] < threshold)


COST_OF_ACTING = Exercise(
    "cost_of_acting(y, q, false_positive_cost, false_negative_cost)",
    section="From estimate to decision",
    reference=cost_of_acting,
    cases=priced_errors,
    points=2,
    ruled_out=("mlcore.metrics.decision_cost", "mlcore.metrics.break_even_threshold"),
    hints=(
        "Redo equation (17.3) with letters in place of 1 and 4. Which error should a high "
        "threshold guard against?",
        "The threshold depends on the costs alone. After deciding, count the two kinds of error "
        "separately, price them, and divide by the number of rows.",
    ),
    mistakes=(
        Mistake(
            "threshold_reversed",
            "Your threshold is one minus the right one. The dearer a false positive is, the surer "
            "we must be before deciding positive.",
            lambda y, q, fp, fn: cost_at(fn / (fp + fn), y, q, fp, fn),
        ),
        Mistake(
            "odds_for_threshold",
            "The ratio of the costs is the break-even odds. Turn it into a probability.",
            lambda y, q, fp, fn: cost_at(fp / fn, y, q, fp, fn),
        ),
        Mistake(
            "errors_swapped",
            "The two errors have each other's price. A false positive is a row with `y` of 0 "
            "that was decided positive.",
            lambda y, q, fp, fn: cost_at(fp / (fp + fn), y, q, fn, fp),
        ),
        Mistake(
            "total_cost",
            "This is the total cost. Return the mean for a row.",
            lambda y, q, fp, fn: (fp / (fp + fn), len(y) * cost_of_acting(y, q, fp, fn)[1]),
        ),
        Mistake(
            "strict_comparison",
            "An estimate exactly at the threshold should be decided as positive.",
            lambda y, q, fp, fn: cost_of_acting(y, q - 1e-12, fp, fn),
        ),
        Mistake(
            "decided_at_half",
            "Your threshold is right, but the cost is that of deciding at 0.5.",
            lambda y, q, fp, fn: (fp / (fp + fn), cost_at(0.5, y, q, fp, fn)[1]),
        ),
        Mistake(
            "expected_cost",
            "This is the cost that the model expects, going by `q`. Price the errors that were "
            "really made, going by `y`.",
            lambda y, q, fp, fn: (fp / (fp + fn), np.minimum(fp * (1 - q), fn * q).mean()),
        ),
        Mistake(
            "costs_swapped",
            "The two costs have changed places, in the threshold and in the cost. A false "
            "positive is a row with `y` of 0 that was decided positive.",
            lambda y, q, fp, fn: cost_of_acting(y, q, fn, fp),
        ),
        Mistake(
            "rates_within_classes",
            "Your threshold is right, but each kind of error is priced by its rate within its own "
            "class, which ignores how common that class is. The mean cost for a row needs each as "
            "a share of all the rows.",
            cost_of_rates,
        ),
    ),
    alternatives=(
        lambda y, q, fp, fn: [
            fp / (fp + fn),
            np.where(q * fn >= (1 - q) * fp, fp * (1 - y), fn * y).mean(),
        ],
        lambda y, q, fp, fn: cost_at(1 - fn / (fp + fn), y, q, fp, fn),
    ),
)

EXERCISES = (
    LOCK_AWAY,
    OUT_OF_FOLD,
    SCORE_REPEATS,
    CALIBRATION_ERROR,
    COST_OF_ACTING,
    MENDED_ESTIMATES,
)
