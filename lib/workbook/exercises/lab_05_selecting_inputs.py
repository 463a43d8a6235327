"""Lab 5: cross-validation, searching for inputs, and ridge regression."""

from collections.abc import Callable

import numpy as np

from mlcore import stepwise
from mlcore.arrays import Array
from mlcore.least_squares import design_matrix, solve_qr, solve_ridge
from mlcore.metrics import mean_squared_error
from mlcore.resampling import Split, k_fold
from workbook.checking.exercise import Cases, Exercise, Formula, Mistake

SCIKIT_LEARN_CV = tuple(
    f"sklearn.model_selection.{name}" for name in ("cross_val_score", "cross_validate")
)


def with_training_rows(order: Array, hands: list[Array]) -> list[Split]:
    return [(np.setdiff1d(order, hand), np.sort(hand)) for hand in hands]


def k_fold_indices(order: Array, n_folds: int) -> list[Split]:
    return with_training_rows(order, [order[fold::n_folds] for fold in range(n_folds)])


def shuffles(rng: np.random.Generator) -> Cases:
    yield np.array([3, 0, 4, 1, 2]), 2
    yield np.array([2, 0, 1]), 3
    for n_rows, n_folds in [(7, 3), (12, 4), (13, 5)]:
        yield rng.permutation(n_rows), n_folds


def dealt_by_mask(order: Array, n_folds: int) -> list[list[Array]]:
    fold_of = np.argsort(order) % n_folds
    return [[np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)] for f in range(n_folds)]


K_FOLD_INDICES = Exercise(
    "k_fold_indices(order, n_folds)",
    section="Cross-validation",
    reference=k_fold_indices,
    cases=shuffles,
    ruled_out=("mlcore.resampling.k_fold", "sklearn.model_selection.KFold"),
    hints=(
        "With three folds, which positions of `order` go to fold 0? Which go to fold 1?",
        "A slice with a step picks out one fold. The training rows are all the others: "
        "`np.setdiff1d` or a mask will find them. Sort both.",
    ),
    mistakes=(
        Mistake(
            "order_ignored",
            "Your folds are the same however `order` is shuffled. A row's fold should follow from "
            "its position in `order`, and not from its number.",
            lambda order, n: k_fold_indices(np.arange(len(order)), n),
        ),
        Mistake(
            "blocks",
            "Your folds are consecutive blocks of `order`. That is a sound method too, but this "
            "exercise deals the rows out one at a time, like cards.",
            lambda order, n: with_training_rows(order, np.array_split(order, n)),
        ),
        Mistake(
            "pair_swapped",
            "Each pair is the wrong way round. The training rows come first.",
            lambda order, n: [pair[::-1] for pair in k_fold_indices(order, n)],
        ),
        Mistake(
            "deleted_by_position",
            "Your training rows are `order` with the held-out row numbers treated as positions, "
            "so the wrong rows are removed. `np.delete`, for one, takes positions and not values.",
            lambda order, n: [
                (np.sort(np.delete(order, held)), held) for _, held in k_fold_indices(order, n)
            ],
        ),
        Mistake(
            "not_sorted",
            "The right rows are in each fold. Now put each array in increasing order.",
            lambda order, n: [
                (np.delete(order, np.s_[fold::n]), order[fold::n]) for fold in range(n)
            ],
        ),
        Mistake(
            "held_out_not_sorted",
            "Your held-out rows are not in increasing order, as the training rows are. Sort them "
            "too.",
            lambda order, n: [
                (np.setdiff1d(order, order[fold::n]), order[fold::n]) for fold in range(n)
            ],
        ),
        Mistake(
            "positions_returned",
            "These are positions in `order`, chosen by the row numbers found there. Go the other "
            "way: the position decides the fold, and the entry is the row.",
            lambda order, n: k_fold_indices(np.argsort(order), n),
        ),
    ),
    alternatives=(
        dealt_by_mask,
        lambda order, n: [
            (sorted(set(order) - set(order[f::n])), sorted(order[f::n])) for f in range(n)
        ],
    ),
)


def fold_error(design: Array, y: Array, training: Array, scored: Array) -> float:
    return mean_squared_error(y[scored], design[scored] @ solve_qr(design[training], y[training]))


def fold_errors(design: Array, y: Array, folds: list[Split]) -> list[float]:
    return [fold_error(design, y, *fold) for fold in folds]


def cross_validated_error(design: Array, y: Array, folds: list[Split]) -> float:
    return float(np.mean(fold_errors(design, y, folds)))


def folded_regressions(rng: np.random.Generator) -> Cases:
    yield (
        design_matrix([0, 1, 2, 3, 4]),
        np.array([0.0, 2, 1, 5, 4]),
        k_fold_indices(np.arange(5), 2),
    )
    for n_rows, n_inputs, n_folds in [(10, 1, 3), (14, 2, 4), (23, 3, 5)]:
        design = design_matrix(rng.normal(size=(n_rows, n_inputs)))
        yield design, rng.normal(2, 3, n_rows), k_fold(n_rows, n_folds, rng)


def error_by_lstsq(design: Array, y: Array, folds: list[Split]) -> float:
    total = 0.0
    for training, held_out in folds:
        residual = y - design @ np.linalg.lstsq(design[training], y[training])[0]
        total += float(residual[held_out] @ residual[held_out]) / len(held_out)
    return total / len(folds)


CROSS_VALIDATED_ERROR = Exercise(
    "cross_validated_error(design, y, folds)",
    section="Cross-validation",
    reference=cross_validated_error,
    cases=folded_regressions,
    ruled_out=SCIKIT_LEARN_CV,
    hints=(
        "Each pair in `folds` needs a fit of its own, and gives one number.",
        "Index both `design` and `y` with the training rows to fit, and with the held-out rows to "
        "score. Collect the scores, and average them after the loop.",
    ),
    mistakes=(
        Mistake(
            "fitted_to_all",
            "This is the error of a fit to every row, which has seen the held-out ones. Fit "
            "afresh in each fold, to the training rows alone.",
            lambda A, y, folds: np.mean([fold_error(A, y, np.arange(len(y)), h) for _, h in folds]),
        ),
        Mistake(
            "scored_on_training",
            "You scored each fit on its own training rows. Score it on the held-out rows.",
            lambda A, y, folds: np.mean([fold_error(A, y, t, t) for t, _ in folds]),
        ),
        Mistake(
            "summed",
            "This is the sum of the folds' errors. Equation (5.3) takes their mean.",
            lambda A, y, folds: sum(fold_errors(A, y, folds)),
        ),
        Mistake(
            "first_fold",
            "This is the first fold's error alone. A likely cause is a `return` inside a loop.",
            lambda A, y, folds: fold_errors(A, y, folds)[0],
        ),
        Mistake(
            "last_fold",
            "This is the last fold's error alone. Keep each fold's error as you go.",
            lambda A, y, folds: fold_errors(A, y, folds)[-1],
        ),
        Mistake(
            "pooled",
            "This is the mean over all the rows at once. That is a fair estimate too, but "
            "equation (5.3) gives each fold an equal say, whatever its size.",
            lambda A, y, f: np.average(fold_errors(A, y, f), weights=[len(h) for _, h in f]),
        ),
        Mistake(
            "squares_summed",
            "Each fold contributes the sum of its squared errors to your result. It should "
            "contribute their mean.",
            lambda A, y, f: np.mean([fold_error(A, y, t, h) * len(h) for t, h in f]),
        ),
        Mistake(
            "mean_then_squared",
            "Each fold contributes the square of its mean residual, in which misses of opposite "
            "sign cancel. Square first.",
            lambda A, y, f: np.mean(
                [np.mean(y[h] - A[h] @ solve_qr(A[t], y[t])) ** 2 for t, h in f]
            ),
        ),
        Mistake(
            "root_taken",
            "This is the mean of the roots of the folds' errors, as in chapter 4. Here they stay "
            "squared.",
            lambda A, y, folds: np.mean(np.sqrt(fold_errors(A, y, folds))),
        ),
    ),
    alternatives=(error_by_lstsq, lambda A, y, f: sum(fold_errors(A, y, f)) / len(f)),
)


def distance_from(total: int) -> Formula:
    """A score that can be worked out by eye, and in which an input's worth depends on the rest."""
    return Formula(f"lambda inputs: abs({total} - sum(inputs))", lambda s: abs(total - sum(s)))


def forward_searches(rng: np.random.Generator) -> Cases:
    yield (6,), (1, 3, 6, 9), distance_from(10)
    yield (), (2, 7, 4), distance_from(5)
    yield (5,), (1, 5, 8), distance_from(10)
    yield (4,), (7, 5, 4), distance_from(10)
    yield (4,), (5, 7, 4), distance_from(10)  # the same tie, in the other order
    yield (9, 1), (1, 5, 2, 9), distance_from(10)
    for n_selected in (1, 2, 4):
        candidates = tuple(rng.permutation(20)[:7].tolist())
        selected = tuple(rng.permutation(candidates)[:n_selected].tolist())
        yield selected, candidates, distance_from(sum(selected) + int(rng.integers(20)))


additions, removals = stepwise.additions, stepwise.removals

FORWARD_STEP = Exercise(
    "forward_step(selected, candidates, score)",
    section="Forward, backward and stepwise",
    reference=lambda selected, candidates, score: stepwise.forward_step(
        tuple(selected), candidates, score
    ),
    cases=forward_searches,
    ruled_out=(
        "mlcore.stepwise.forward_step",
        "mlcore.stepwise.additions",
        "mlcore.stepwise.best_of",
    ),
    hints=(
        "List the models that are one step away, and then choose among them.",
        "Make a longer tuple for each candidate that is not yet selected. Python's `min` accepts "
        "a `key` function, and returns the first of several equal items.",
    ),
    mistakes=(
        Mistake(
            "highest_score",
            "This is the addition with the highest score. The score is a loss, so lower is better.",
            lambda s, c, score: max(additions(s, c), key=score),
        ),
        Mistake(
            "scored_alone",
            "Your new input is the one that scores best by itself. Score each candidate together "
            "with those already selected.",
            lambda s, c, score: min(additions(s, c), key=lambda model: score(model[-1:])),
        ),
        Mistake(
            "added_twice",
            "You added an input that was already selected. Skip those.",
            lambda s, c, score: min([(*s, new) for new in c], key=score),
        ),
        Mistake(
            "last_of_tie",
            "When scores tie, the one that comes first in `candidates` wins. Here yours does not.",
            lambda s, c, score: min(additions(s, c)[::-1], key=score),
        ),
        Mistake(
            "stops_early",
            "Your selection is unchanged where no addition improves the score. Always take the "
            "step: the choice of where to stop comes later.",
            lambda s, c, score: min([*additions(s, c), s], key=score),
        ),
        Mistake(
            "only_the_newcomer",
            "You returned the new input alone. Return the whole selection, with it at the end.",
            lambda s, c, score: min(additions(s, c), key=score)[-1],
        ),
        Mistake(
            "position_added",
            "The number at the end of your result is the winner's position among the unused "
            "candidates. Add the candidate itself.",
            lambda s, c, score: (*s, np.argmin([score(model) for model in additions(s, c)])),
        ),
        Mistake(
            "order_lost",
            "These are the right inputs, in another order. Leave `selected` as it is, and put the "
            "new input at the end.",
            lambda s, c, score: sorted(min(additions(s, c), key=score)),
        ),
        Mistake(
            "largest_of_tie",
            "When scores tie, yours is the candidate with the larger column number. The one that "
            "comes earlier in `candidates` wins, whatever its number.",
            lambda s, c, score: max(additions(s, c), key=lambda model: (-score(model), model)),
        ),
        Mistake(
            "smallest_of_tie",
            "When scores tie, yours is the candidate with the smaller column number, as happens "
            "when pairs of a score and a candidate are compared whole. The one that comes earlier "
            "in `candidates` wins.",
            lambda s, c, score: min(additions(s, c), key=lambda model: (score(model), model)),
        ),
    ),
    alternatives=(
        lambda s, c, score: sorted(additions(s, c), key=score)[0],
        lambda s, c, score: [*s, c[np.argmin([np.inf if x in s else score([*s, x]) for x in c])]],
    ),
)


def backward_searches(rng: np.random.Generator) -> Cases:
    yield (6, 1, 3, 4), distance_from(11)
    yield (5, 9, 3), distance_from(13)
    yield (3, 9, 5), distance_from(13)  # the same tie, in the other order
    yield (7, 2, 1), distance_from(10)
    yield (4,), distance_from(10)
    for size in (2, 5, 7):
        selected = tuple(rng.permutation(20)[:size].tolist())
        yield selected, distance_from(sum(selected) - int(rng.choice(selected)))


BACKWARD_STEP = Exercise(
    "backward_step(selected, score)",
    section="Forward, backward and stepwise",
    reference=stepwise.backward_step,
    cases=backward_searches,
    ruled_out=(
        "mlcore.stepwise.backward_step",
        "mlcore.stepwise.removals",
        "mlcore.stepwise.best_of",
    ),
    hints=(
        "The input that is missed least is the one whose absence leaves the best model.",
        "For each position, join the part of the tuple before it to the part after it. Then "
        "choose among those models as you did going forward.",
    ),
    mistakes=(
        Mistake(
            "highest_score",
            "You dropped the input that is missed most. Keep the model with the lowest score.",
            lambda s, score: max(removals(s), key=score),
        ),
        Mistake(
            "scored_alone",
            "The input that has gone is the one that scores worst by itself. Score what remains "
            "without each.",
            lambda s, score: removals(s)[int(np.argmax([score((x,)) for x in s]))],
        ),
        Mistake(
            "last_of_tie",
            "When scores tie, drop the earlier input. You dropped the later one.",
            lambda s, score: min(removals(s)[::-1], key=score),
        ),
        Mistake(
            "stops_early",
            "Your selection is unchanged where no removal improves the score. Always take the "
            "step.",
            lambda s, score: min([*removals(s), s], key=score),
        ),
        Mistake(
            "order_lost",
            "These are the right inputs, in another order. Sets and sorting lose the order given.",
            lambda s, score: sorted(min(removals(s), key=score)),
        ),
        Mistake(
            "only_the_leaver",
            "You returned the input to be dropped. Return the selection that remains.",
            lambda s, score: s[np.argmin([score(model) for model in removals(s)])],
        ),
        Mistake(
            "largest_of_tie",
            "When scores tie, you dropped the input with the larger column number. Drop the one "
            "that comes earlier in `selected`, whatever its number.",
            lambda s, score: max(zip([-score(m) for m in removals(s)], s, removals(s)))[2],
        ),
        Mistake(
            "smallest_of_tie",
            "When scores tie, you dropped the input with the smaller column number, as happens "
            "when pairs of a score and an input are compared whole. Drop the one that comes "
            "earlier in `selected`.",
            lambda s, score: min(zip([score(m) for m in removals(s)], s, removals(s)))[2],
        ),
    ),
    alternatives=(
        lambda s, score: min((s[:i] + s[i + 1 :] for i in range(len(s))), key=score),
        lambda s, score: np.delete(s, np.argmin([score(model) for model in removals(s)])),
    ),
)


def sequences(rng: np.random.Generator) -> Cases:
    yield np.array([2, 3, 4, 5]), np.array([55.0, 48, 47, 49]), 2.0
    yield np.array([1, 2, 3, 4]), np.array([9.0, 7, 5, 6]), 2.0
    yield np.array([5, 4, 3, 2]), np.array([49.0, 47, 47, 55]), 0.0
    yield np.array([4, 2, 2, 1]), np.array([5.0, 7, 6, 20]), 3.0
    yield np.array([3, 2, 2]), np.array([7.0, 6, 5]), 1.0  # the best score is second of its size
    for n_models in (5, 8, 11):
        sizes = rng.permutation(n_models) + 3
        yield sizes, 100 / sizes + rng.uniform(0, 2, n_models), rng.uniform(2, 6)
    yield np.array([2, 3, 2]), np.array([9.0, 5, 6]), 1.0  # one size, good enough only once
    yield np.array([1, 2, 3]), np.array([9.0, 7, 5]), 2.0  # the last score sets the limit


def smallest_of(sizes: Array, good: Array) -> int:
    return int(np.argmin(np.where(good, sizes, np.inf)))


def best_unless_smaller(sizes: Array, scores: Array, tolerance: float) -> int:
    best, simplest = int(np.argmin(scores)), stepwise.simplest_best(sizes, scores, tolerance)
    return simplest if sizes[simplest] < sizes[best] else best


SIMPLEST_BEST = Exercise(
    "simplest_best(sizes, scores, tolerance)",
    section="The simplest model of best fit",
    reference=stepwise.simplest_best,
    cases=sequences,
    ruled_out=("mlcore.stepwise.simplest_best",),
    hints=(
        "There are two stages: which models are good enough, and which of those is smallest?",
        "`np.flatnonzero` gives the positions of the models that are good enough. The position of "
        "the smallest among them must then be turned back into a position in the whole list.",
    ),
    mistakes=(
        Mistake(
            "lowest_score",
            "This is the model with the lowest score. A smaller one is within the tolerance.",
            lambda sizes, scores, t: np.argmin(scores),
        ),
        Mistake(
            "size_returned",
            "You returned the model's size. Return its position in the arrays.",
            lambda sizes, scores, t: sizes[stepwise.simplest_best(sizes, scores, t)],
        ),
        Mistake(
            "first_good",
            "This is the first model that is good enough, not the smallest. The sizes may come in "
            "any order, as they do in a backward search.",
            lambda sizes, scores, t: np.argmax(scores <= scores.min() + t),
        ),
        Mistake(
            "strict_comparison",
            "A score exactly at the limit should count. Otherwise a tolerance of zero would "
            "let no model through.",
            lambda sizes, scores, t: smallest_of(sizes, scores < scores.min() + t),
        ),
        Mistake(
            "position_in_shortlist",
            "This is a position among the good models only. Return the position in the full list.",
            lambda sizes, scores, t: np.argmin(sizes[scores <= scores.min() + t]),
        ),
        Mistake(
            "tolerance_as_share",
            "This is the choice when `tolerance` is a share of the lowest score. Here it is an "
            "amount to add.",
            lambda sizes, scores, t: smallest_of(sizes, scores <= scores.min() * (1 + t)),
        ),
        Mistake(
            "size_found_among_all",
            "This model has the right size, but its score is not good enough, as happens when the "
            "size is looked up among all the models. Two models can share a size, and the one "
            "chosen should itself be within the tolerance.",
            lambda n, scores, t: np.argmax(n == n[stepwise.simplest_best(n, scores, t)]),
        ),
        Mistake(
            "best_wins_tie",
            "This model has the lowest score, but an earlier one of the same size is good enough "
            "too. Among those of the smallest size, the first wins, whatever its score.",
            best_unless_smaller,
        ),
    ),
    alternatives=(
        lambda sizes, scores, t: smallest_of(sizes, scores - min(scores) <= t),
        lambda n, scores, t: min((n[i], i) for i in range(len(n)) if scores[i] <= min(scores) + t)[
            1
        ],
    ),
)


def penalised_regressions(rng: np.random.Generator) -> Cases:
    yield design_matrix([0, 1, 2]), np.array([1.0, 2, 6]), 3.0
    yield design_matrix([0, 1, 2]), np.array([1.0, 2, 6]), 0.0
    for n_rows, n_inputs in [(8, 2), (12, 4), (4, 6)]:
        design = design_matrix(rng.normal(1, 2, (n_rows, n_inputs)))
        yield design, rng.normal(5, 2, n_rows), rng.uniform(2, 9)


def with_added(design: Array, y: Array, extra: Array | float) -> Array:
    return np.linalg.solve(design.T @ design + extra, design.T @ y)


def ridge_by_centring(design: Array, y: Array, l2: float) -> Array:
    mean = design[:, 1:].mean(axis=0)
    weights = with_added(design[:, 1:] - mean, y, l2 * np.eye(len(mean)))
    return np.append(y.mean() - mean @ weights, weights)


def misplaced_penalty(id: str, message: str, places: Callable[[Array], Array]) -> Mistake:
    """The strength added at `places(diagonal of J)`, where J itself belongs.

    With more inputs than rows that system is singular, and rounding picks one of its solutions.
    So any of them is recognised.
    """

    def extra(design: Array, l2: float) -> Array:
        return l2 * places(np.arange(design.shape[1]) > 0)

    def recognise(value: list[float], design: Array, y: Array, l2: float) -> bool:
        left = (design.T @ design + extra(design, l2)) @ np.array(value)
        return left.ndim == 1 and np.allclose(left, design.T @ y)

    return Mistake(id, message, lambda A, y, l2: with_added(A, y, extra(A, l2)), recognise)


def ridge_by_mask(design: Array, y: Array, l2: float) -> Array:
    is_penalised = np.ones(design.shape[1])
    is_penalised[0] = 0
    return with_added(design, y, np.diag(l2 * is_penalised))


FIT_RIDGE = Exercise(
    "fit_ridge(design, y, l2)",
    section="Ridge regression",
    reference=solve_ridge,
    cases=penalised_regressions,
    points=2,
    ruled_out=(
        "mlcore.least_squares.solve_ridge",
        "mlcore.linear.LinearRegression",
        "mlcore.fitting.fit_linear",
        "sklearn.linear_model.Ridge",
        "sklearn.linear_model.ridge_regression",
    ),
    hints=(
        "Equation (5.6) is a square system of linear equations, with one unknown a parameter.",
        "Start from an identity matrix and change the intercept's entry. Then build the two sides "
        "of the equation and hand them to `np.linalg.solve`.",
    ),
    mistakes=(
        Mistake(
            "intercept_penalised",
            "In this fit the intercept is penalised with the weights. Its entry in the matrix J "
            "of equation (5.6) is zero.",
            lambda A, y, l2: with_added(A, y, l2 * np.eye(A.shape[1])),
        ),
        Mistake(
            "added_everywhere",
            "This is the fit when the strength is added to every entry of the matrix, as happens "
            "if a number is added to it. The penalty belongs on the diagonal only.",
            lambda A, y, l2: np.linalg.lstsq(A.T @ A + l2, A.T @ y)[0],
        ),
        Mistake(
            "strength_squared",
            "This is the fit for a strength of `l2` squared. Equation (5.6) takes `l2` as it is. "
            "If you append rows instead, their entries get squared, so they need its root.",
            lambda A, y, l2: solve_ridge(A, y, l2**2),
        ),
        Mistake(
            "mean_for_sum",
            "Your penalty is N times too strong, as when it is added to the mean of the squared "
            "errors. Equation (5.5) adds it to their sum.",
            lambda A, y, l2: solve_ridge(A, y, l2 * len(y)),
        ),
        Mistake(
            "norm_not_squared",
            "Your penalty has the square root of the strength. The weights are squared in (5.5), "
            "and no root appears in (5.6).",
            lambda A, y, l2: solve_ridge(A, y, l2**0.5),
        ),
        Mistake(
            "penalty_subtracted",
            "This is the fit with the penalty subtracted, which rewards large weights. Equation "
            "(5.6) adds it.",
            lambda A, y, l2: with_added(A, y, -np.diag([0] + [l2] * (A.shape[1] - 1))),
        ),
        Mistake(
            "strength_doubled",
            "Your penalty is twice too strong. Both gradients have a factor of 2, and it cancels.",
            lambda A, y, l2: solve_ridge(A, y, 2 * l2),
        ),
        misplaced_penalty(
            "added_to_block",
            "This fit spares the intercept, but has the strength added to every entry that pairs "
            "two weights. That penalises the square of the weights' sum, so large weights can "
            "cancel. The penalty belongs on the diagonal only.",
            lambda diagonal: np.outer(diagonal, diagonal),
        ),
        misplaced_penalty(
            "added_to_every_row",
            "This is the fit when the strength is added all the way down each weight's column, as "
            "happens if a vector is added to a matrix: NumPy repeats it for every row. The penalty "
            "belongs on the diagonal only.",
            lambda diagonal: diagonal,
        ),
    ),
    alternatives=(
        ridge_by_centring,
        lambda A, y, l2: with_added(A, y, np.diag([0] + [l2] * (A.shape[1] - 1))),
        ridge_by_mask,
    ),
)


def correlations(X: Array, y: Array) -> Array:
    return np.corrcoef(X.T, y)[-1, :-1]


def screened_by(
    merit: Callable[[Array, Array, Array], Array],
    to_design: Callable[[Array], Array] = design_matrix,
) -> Callable[..., float]:
    """Cross-validation that keeps, in each fold, the columns of highest merit(X, y, training)."""

    def error(X: Array, y: Array, folds: list[Split], n_kept: int) -> float:
        errors = []
        for training, held_out in folds:
            kept = np.argsort(merit(X, y, training))[-n_kept:]
            errors.append(fold_error(to_design(X[:, kept]), y, training, held_out))
        return float(np.mean(errors))

    return error


def screenings(rng: np.random.Generator) -> Cases:
    X = np.array([[0.0, 1], [1, 3], [1, 0], [3, 2], [2, 2], [2, 0]])
    yield X, np.array([0.0, 0, 1, 1, 2, 3]), k_fold_indices(np.arange(6), 2), 1
    for n_rows, n_inputs, n_folds, n_kept in [(14, 9, 3, 1), (18, 12, 4, 2), (23, 30, 5, 3)]:
        X = rng.normal(2, 1, (n_rows, n_inputs)) * rng.lognormal(size=n_inputs)
        yield X, rng.normal(5, 2, n_rows), k_fold(n_rows, n_folds, rng), n_kept


SCREENED_ERROR = Exercise(
    "screened_error(X, y, folds, n_kept)",
    section="Why p-values mislead after selection",
    reference=screened_by(lambda X, y, rows: abs(correlations(X[rows], y[rows]))),
    cases=screenings,
    points=3,
    ruled_out=SCIKIT_LEARN_CV,
    hints=(
        "Choosing the columns is part of fitting, so it belongs inside the loop over folds.",
        "A correlation is the mean product of two standardised columns. Compute them from the "
        "training rows, and use `np.argsort` on their absolute values.",
        "Once a fold has its columns, put the ones in front, and fit and score as in exercise 2.",
    ),
    mistakes=(
        Mistake(
            "leak",
            "This is the error when the columns are chosen from all the rows, so that the held-out "
            "targets help to choose them. Each fold's correlations should use only its training "
            "rows.",
            screened_by(lambda X, y, rows: abs(correlations(X, y))),
        ),
        Mistake(
            "signed",
            "You passed over strong negative correlations, which predict as well as positive "
            "ones. Rank by absolute value.",
            screened_by(lambda X, y, rows: correlations(X[rows], y[rows])),
        ),
        Mistake(
            "weakest",
            "This is the error with the weakest columns. Check which end of your ranking you "
            "keep: `np.argsort` puts the smallest values first.",
            screened_by(lambda X, y, rows: -abs(correlations(X[rows], y[rows]))),
        ),
        Mistake(
            "covariance",
            "This is the error when columns are ranked by covariance, which favours those with a "
            "large spread. Each column should be divided by its own standard deviation; one "
            "divisor for all changes nothing.",
            screened_by(lambda X, y, rows: abs(np.cov(X[rows].T, y[rows])[-1, :-1])),
        ),
        Mistake(
            "raw_products",
            "This is the error when raw columns are ranked by their product with the target, "
            "which favours columns of large numbers. A correlation standardises the column first.",
            screened_by(lambda X, y, rows: abs(y[rows] @ X[rows])),
        ),
        Mistake(
            "no_intercept",
            "You kept the right columns, but fitted them without an intercept. `X` has no column "
            "of ones.",
            screened_by(lambda X, y, rows: abs(correlations(X[rows], y[rows])), np.asarray),
        ),
    ),
    alternatives=(
        screened_by(lambda X, y, rows: correlations(X[rows], y[rows]) ** 2),
        screened_by(
            lambda X, y, rows: -np.array([fold_error(design_matrix(x), y, rows, rows) for x in X.T])
        ),
    ),
)

EXERCISES = (
    K_FOLD_INDICES,
    CROSS_VALIDATED_ERROR,
    FORWARD_STEP,
    BACKWARD_STEP,
    SIMPLEST_BEST,
    FIT_RIDGE,
    SCREENED_ERROR,
)
