"""Lab 16: information gain, two ways to split, the bootstrap and the vote."""

import math
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from itertools import combinations, product
from typing import Any

import numpy as np

from mlcore import trees
from mlcore.arrays import Array
from mlcore.trees.splits import total_entropy
from workbook.checking.exercise import Answer, Cases, Exercise, Mistake

ANY_TREE = (
    "mlcore.trees.classifier.DecisionTreeClassifier",
    "sklearn.tree.DecisionTreeClassifier",
)
N_CALLS = 120
# By Hoeffding's and the DKW inequality, a share of N_CALLS strays this far less than once in 10^8.
SLACK = math.sqrt(math.log(2e8) / (2 * N_CALLS))


def impurity(y: Array) -> float:
    return float(total_entropy(np.bincount(y))) / len(y)


def branches(y: Array, branch: Array) -> list[Array]:
    return [y[branch == value] for value in np.unique(branch)]


def entropy_left(y: Array, branch: Array) -> float:
    return sum(len(part) * impurity(part) for part in branches(y, branch)) / len(y)


def gain_with_zeros(y: Array, branch: Array) -> float:
    def total(part: Array) -> float:
        counts = np.array([np.sum(part == label) for label in np.unique(y)])
        return -np.sum(counts * np.log(counts / len(part)))

    return (total(y) - sum(map(total, branches(y, branch)))) / len(y)


def labelled_branches(rng: np.random.Generator) -> Cases:
    yield np.array([0, 0, 0, 1, 1]), np.array([True, True, False, False, False])
    yield np.array([0, 1, 1, 2, 2, 2]), np.array([0, 0, 1, 1, 1, 4])
    yield np.array([0, 1, 1]), np.array([True, True, True])
    yield np.array([2, 2, 2]), np.array([0, 1, 1])
    yield rng.integers(2, size=15), rng.random(15) < 0.3
    for n_rows, n_classes, n_branches in [(12, 4, 3), (20, 3, 5), (40, 2, 4)]:
        yield rng.integers(n_classes, size=n_rows), rng.integers(n_branches, size=n_rows)


INFORMATION_GAIN = Exercise(
    "information_gain(y, branch)",
    section="Information gain",
    reference=trees.information_gain,
    cases=labelled_branches,
    ruled_out=(
        "mlcore.trees.information_gain",
        "mlcore.information.mutual_information",
        "sklearn.metrics.mutual_info_score",
    ),
    hints=(
        "You need the entropy of a group of labels several times, so write that first, as a small "
        "function inside your answer.",
        "`np.unique` can count the labels that are present, which avoids the logarithm of zero. "
        "Loop over the distinct values of `branch`, and weight each as in equation (16.2).",
    ),
    mistakes=(
        Mistake(
            "unweighted",
            "You gave every branch the same weight. Each counts by its share of the rows.",
            lambda y, b: impurity(y) - np.mean([impurity(part) for part in branches(y, b)]),
        ),
        Mistake(
            "entropy_left",
            "This is the entropy that remains after the test. The gain is the amount removed.",
            entropy_left,
        ),
        Mistake(
            "bits",
            "Your gain is in bits. Use the natural logarithm.",
            lambda y, b: trees.information_gain(y, b, base=2),
        ),
        Mistake(
            "sign",
            "Your gain has the wrong sign. Likely places are the minus in the entropy, and the "
            "order of the subtraction.",
            lambda y, b: -trees.information_gain(y, b),
        ),
        Mistake(
            "log_of_zero",
            "Your gain is `nan` when a class is absent from a branch, probably from zero times "
            "its logarithm. Such a class adds nothing to the entropy.",
            gain_with_zeros,
        ),
        Mistake(
            "branches_summed",
            "You added up the branches' entropies. Multiply each by its share of the rows first.",
            lambda y, b: impurity(y) - sum(impurity(part) for part in branches(y, b)),
        ),
        Mistake(
            "weighted_by_counts",
            "You weighted each branch by its number of rows. The weights are shares, and add up "
            "to 1.",
            lambda y, b: impurity(y) - len(y) * entropy_left(y, b),
        ),
        Mistake(
            "two_branches_only",
            "This is the gain if only branches 0 and 1, or `False` and `True`, are counted. Every "
            "value that occurs in `branch` is a branch.",
            lambda y, b: impurity(y) - np.mean(b <= 1) * entropy_left(y[b <= 1], b[b <= 1]),
        ),
    ),
    alternatives=(
        lambda y, b: impurity(y) - entropy_left(y, b),
        lambda y, b: impurity(y) + impurity(1 * b) - impurity(y + (y.max() + 1) * b),
    ),
)


def gain_of(X: Array, y: Array, j: int, threshold: float) -> float:
    passes = X[:, j] <= threshold
    totals = [total_entropy(np.bincount(part)) for part in (y, y[passes], y[~passes])]
    return float(totals[0] - totals[1] - totals[2]) / len(y)


def midpoints(x: Array) -> Array:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def candidates(X: Array) -> list[tuple[int, float]]:
    return [(j, threshold) for j, x in enumerate(X.T) for threshold in midpoints(x)]


def best_split(X: Array, y: Array) -> tuple[int, float]:
    split = trees.best_split(X, y)
    if split is None:
        raise ValueError("every input is constant, so there is no split")
    return split.feature, split.threshold


def is_input(j: Any, X: Array) -> bool:
    return isinstance(j, int) and 0 <= j < X.shape[1]


def verify_best_split(value: Any, X: Array, y: Array) -> str | None:
    j, threshold = value
    if not is_input(j, X):
        return "The first item must be a column number of `X`: an integer, counting from 0."
    if not np.isclose(midpoints(X[:, j]), threshold, rtol=1e-6, atol=1e-9).any():
        return f"The threshold is not halfway between two neighbouring values of input {j}."
    yours, best = gain_of(X, y, j, threshold), best_split(X, y)
    if yours < gain_of(X, y, *best) - 1e-9:
        return (
            f"Your split gains {yours:.4f} nats, but input {best[0]} at {best[1]:g} gains "
            f"{gain_of(X, y, *best):.4f}."
        )
    return None


def nodes(rng: np.random.Generator) -> Cases:
    yield (
        np.array([[5.0, 8.0], [6.0, 1.0], [5.0, 4.0], [6.0, 2.0], [6.0, 9.0]]),
        np.array([1, 0, 1, 0, 1]),
    )
    yield np.array([[1.0, 5.0], [2.0, 7.0], [6.0, 6.0]]), np.array([0, 0, 1])
    yield np.array([[3.0], [1.0], [2.0], [7.0]]), np.array([0, 1, 0, 0])
    yield np.array([[4.0, 3.0], [4.0, -1.0], [4.0, 9.0]]), np.array([0, 0, 1])
    yield np.array([[2.0], [2.0], [2.0], [1.0], [1.0]]), np.array([1, 1, 0, 0, 0])
    yield np.array([[7.0, 2.0], [7.0, 2.0], [7.0, 5.0], [7.0, 5.0]]), np.array([0, 1, 0, 1])
    for n_rows, n_inputs, n_classes in [(9, 3, 2), (12, 2, 3), (14, 4, 2)]:
        yield rng.normal(size=(n_rows, n_inputs)).round(1), rng.integers(n_classes, size=n_rows)


def split_at_a_value(X: Array, y: Array) -> tuple[int, float]:
    j, threshold = best_split(X, y)
    return j, X[X[:, j] <= threshold, j].max()


def split_without_sorting(X: Array, y: Array) -> tuple[int, float]:
    tests = [(j, threshold) for j, x in enumerate(X.T) for threshold in (x[:-1] + x[1:]) / 2]
    return max(tests, key=lambda test: gain_of(X, y, *test))


def split_at_half_a_gap(X: Array, y: Array) -> tuple[int, float]:
    tests = [(j, gap / 2) for j, x in enumerate(X.T) for gap in np.diff(np.unique(x))]
    return max(tests, key=lambda test: gain_of(X, y, *test))


def best_gain(X: Array, y: Array) -> float:
    return gain_of(X, y, *best_split(X, y))


BEST_SPLIT = Exercise(
    "best_split(X, y)",
    section="Finding the best split",
    reference=best_split,
    cases=nodes,
    verify=verify_best_split,
    points=2,
    ruled_out=(
        "mlcore.trees.best_split",
        "mlcore.trees.threshold_gains",
        "mlcore.trees.splits.sweep",
        *ANY_TREE,
    ),
    hints=(
        "Two loops will do: one over the inputs, and one over that input's thresholds. Comparing "
        "a column with a threshold gives a `branch` for your `information_gain`.",
        "`np.unique` sorts a column and drops its repeats. Average each value with the next, and "
        "remember the best test so far, starting from a gain below zero.",
    ),
    mistakes=(
        Mistake(
            "threshold_at_value",
            "You divide the rows in the right place, but your threshold is one of the values. Put "
            "it halfway to the next distinct value, so that a new case in the gap goes with the "
            "nearer side.",
            split_at_a_value,
            lambda v, X, y: v[1] in X[:, v[0]] and np.isclose(gain_of(X, y, *v), best_gain(X, y)),
        ),
        Mistake(
            "least_gain",
            "This is the split that gains least. The entropy left should be small, so the gain "
            "should be large.",
            lambda X, y: min(candidates(X), key=lambda test: gain_of(X, y, *test)),
        ),
        Mistake(
            "not_sorted",
            "Your threshold lies between two rows that are neighbours in the table. It should lie "
            "between values that are neighbours once sorted.",
            split_without_sorting,
        ),
        Mistake(
            "zero_gain_refused",
            "No test here gains anything, and you returned none. Return one all the same. A "
            "search that starts from a best gain of 0 would cause this.",
            lambda X, y: best_split(X, y) if best_gain(X, y) > 1e-12 else None,
            lambda v, X, y: best_gain(X, y) < 1e-12 and tuple(v) in [(None, None), (0, 0)],
        ),
        Mistake(
            "swapped",
            "Return the input's number first and the threshold second.",
            lambda X, y: best_split(X, y)[::-1],
        ),
        Mistake(
            "gain_for_threshold",
            "Your second item is the gain. Return the threshold that achieves it.",
            lambda X, y: (best_split(X, y)[0], best_gain(X, y)),
        ),
        Mistake(
            "last_input_only",
            "This is the best test on the last input that varies, and another input has a better "
            "one. Perhaps the best gain starts afresh for each input.",
            lambda X, y: max(candidates(X), key=lambda test: (test[0], gain_of(X, y, *test))),
        ),
        Mistake(
            "last_test_kept",
            "This is the last of the possible tests, and not the best. Perhaps the best gain so "
            "far is never updated.",
            lambda X, y: candidates(X)[-1],
        ),
        Mistake(
            "half_the_gap",
            "Your thresholds are half the distance between two values. The point halfway between "
            "them is their mean.",
            split_at_half_a_gap,
        ),
    ),
    alternatives=(
        lambda X, y: max(candidates(X), key=lambda test: gain_of(X, y, *test)),
        lambda X, y: list(min(candidates(X)[::-1], key=lambda test: -gain_of(X, y, *test))),
    ),
)


def with_out_of_bag(rows: Array, n_rows: int) -> tuple[Array, Array]:
    return rows, trees.out_of_bag_indices(rows, n_rows)


def bootstrap_sample(n_rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
    return with_out_of_bag(trees.bootstrap_indices(n_rows, rng), n_rows)


def sample_sizes(rng: np.random.Generator) -> Cases:
    for n_rows in (4, 1, 9, 25):
        yield n_rows, np.random.default_rng(rng.integers(2**32))


def many_calls(draw: Answer, rng: np.random.Generator) -> list | None:
    """N_CALLS results, and then the first again, from a copy of the generator as it began."""
    rewound = deepcopy(rng)
    results = [draw(generator) for generator in [rng] * N_CALLS + [rewound]]
    return None if results[0] is None else results


def not_repeatable(results: Any, *case: Any) -> bool:
    return results[0] != results[-1]


OTHER_SOURCE = (
    "Two generators in the same state gave different results, so some of your chance comes from "
    "elsewhere, such as `np.random`. Make every draw with `rng`."
)


def many_samples(answer: Answer, n_rows: int, rng: np.random.Generator) -> list | None:
    return many_calls(lambda generator: answer(n_rows, generator), rng)


def ends_are_rare(samples: Any, n_rows: int) -> bool:
    """A fair count has mean 240, and falls to two thirds of that less than once in 10^7."""
    count = sum(rows.count(0) + rows.count(n_rows - 1) for rows, _ in samples[:N_CALLS])
    return count <= 2 / 3 * 2 * N_CALLS


def verify_samples(samples: Any, n_rows: int, rng: np.random.Generator) -> str | None:
    if not_repeatable(samples):
        return OTHER_SOURCE
    samples = samples[:N_CALLS]
    everything = set(range(n_rows))
    for rows, out_of_bag in samples:
        if len(rows) != n_rows or not all(type(row) is int and row in everything for row in rows):
            return f"A sample must be {n_rows} integers from 0 to {n_rows - 1}, but one was {rows}."
        if out_of_bag != (missed := sorted(everything - set(rows))):
            return f"The sample {rows} leaves out {missed}, but you gave {out_of_bag}."
    shares = np.bincount([row for rows, _ in samples for row in rows], minlength=n_rows) / N_CALLS
    if shares.min() == 0 or np.abs(shares - 1).max() > 0.75 or ends_are_rare(samples, n_rows):
        return f"Over {N_CALLS} calls, some rows were drawn far more often than others."
    left_out, expected = (
        np.mean([len(out) for _, out in samples]) / n_rows,
        (1 - 1 / n_rows) ** n_rows,
    )
    if abs(left_out - expected) > SLACK / math.sqrt(n_rows):
        return (
            f"Your samples leave out {left_out:.0%} of the rows, where {expected:.0%} is expected."
        )
    return None


def always_the_same(results: Any, *case: Any) -> bool:
    return all(result == results[0] for result in results)


SAME_EVERY_TIME = (
    "Every call gives the same result. The usual cause is a generator seeded inside the function. "
    "Draw from the `rng` that is passed in."
)

BOOTSTRAP_SAMPLE = Exercise(
    "bootstrap_sample(n_rows, rng)",
    section="Bagging",
    reference=bootstrap_sample,
    cases=sample_sizes,
    probe=many_samples,
    verify=verify_samples,
    ruled_out=(
        "mlcore.trees.bootstrap_indices",
        "mlcore.trees.out_of_bag_indices",
        "sklearn.utils.resample",
    ),
    hints=(
        "Drawing with replacement means that each draw ignores the others.",
        "`rng.integers` draws many whole numbers at once. For the rows left out, look up "
        "`np.setdiff1d` or `np.isin`.",
    ),
    mistakes=(
        Mistake(
            "rng_ignored",
            OTHER_SOURCE,
            lambda n, rng: bootstrap_sample(n, np.random.default_rng()),
            not_repeatable,
        ),
        Mistake(
            "no_replacement",
            "Every row appears exactly once, so this is only a shuffle, and every tree would be "
            "the same. Draw with replacement.",
            lambda n, rng: with_out_of_bag(rng.permutation(n), n),
            lambda samples, n, rng: n > 1 and all(len(set(rows)) == n for rows, _ in samples),
        ),
        Mistake(
            "last_row_never_drawn",
            "The last row is never drawn. If you use `rng.integers`, its upper limit is already "
            "excluded.",
            lambda n, rng: with_out_of_bag(rng.integers(n - 1, size=n), n),
            lambda samples, n, rng: (
                max(max(rows) for rows, _ in samples) == n - 2 and not always_the_same(samples)
            ),
        ),
        Mistake(
            "repeats_removed",
            "Your sample is too short. Keep the repeats: a row drawn twice counts twice.",
            lambda n, rng: with_out_of_bag(np.unique(rng.integers(n, size=n)), n),
            lambda samples, n, rng: all(len(set(rows)) == len(rows) for rows, _ in samples),
        ),
        Mistake(
            "own_generator",
            SAME_EVERY_TIME,
            lambda n, rng: bootstrap_sample(n, np.random.default_rng(0)),
            always_the_same,
        ),
        Mistake(
            "ends_too_rare",
            "The first and last rows are drawn too seldom. Rounding to the nearest whole number "
            "does that, since it gives each end only half an interval.",
            lambda n, rng: with_out_of_bag(rng.uniform(0, n - 1, n).round().astype(int), n),
            lambda samples, n, rng: ends_are_rare(samples, n),
        ),
    ),
    alternatives=(
        lambda n, rng: with_out_of_bag(np.sort(rng.choice(n, n)), n),
        lambda n, rng: with_out_of_bag((n * rng.random(n)).astype(int), n),
    ),
)


def ballots(rng: np.random.Generator) -> Cases:
    yield (np.array([[0, 1], [0, 1], [1, 1]]),)
    yield (np.array([[0, 2, 1, 0], [0, 2, 2, 2], [2, 0, 2, 0]]),)
    yield (np.array([[1, 0, 3], [0, 2, 1]]),)
    yield (np.array([[2, 0, 1]]),)
    for shape, n_classes in [((5, 1), 3), ((6, 9), 2), ((7, 12), 4), ((4, 10), 5)]:
        yield (rng.integers(n_classes, size=shape),)


def vote(predictions: Array) -> Array:
    return trees.majority_vote(predictions)


VOTE = Exercise(
    "vote(predictions)",
    section="Bagging",
    reference=vote,
    cases=ballots,
    ruled_out=("mlcore.trees.majority_vote", "scipy.stats.mode"),
    hints=(
        "One column holds all the votes about one case.",
        "`np.bincount` counts each class in a column, and `argmax` returns the first of equal "
        "counts.",
    ),
    mistakes=(
        Mistake(
            "wrong_axis",
            "You found each tree's commonest answer. Count down the columns, one for each case.",
            lambda predictions: vote(predictions.T),
        ),
        Mistake(
            "rounded_mean",
            "You averaged the class numbers. They are only names: votes for 0 and 2 are no "
            "evidence for 1. Count the votes for each class.",
            lambda predictions: predictions.mean(axis=0).round(),
        ),
        Mistake(
            "tie_to_largest",
            "A tie goes to the smallest of the tied classes, and you chose the largest.",
            lambda predictions: -vote(-predictions),
        ),
        Mistake(
            "tie_to_first",
            "You gave a tie to the class that was voted for first. It goes to the smallest.",
            lambda predictions: [Counter(column).most_common(1)[0][0] for column in predictions.T],
        ),
        Mistake(
            "count_for_class",
            "You returned how many votes the winner had. Return which class it is.",
            lambda predictions: [np.bincount(column).max() for column in predictions.T],
        ),
        Mistake(
            "median",
            "You took the middle vote, which need not be the commonest once there are three "
            "classes or a tie. Count the votes for each class.",
            lambda predictions: np.median(predictions, axis=0).astype(int),
        ),
        Mistake(
            "place_for_class",
            "You returned the winner's place among the classes that received a vote. Look up "
            "which class stands in that place.",
            lambda p: [np.unique(column, return_counts=True)[1].argmax() for column in p.T],
        ),
    ),
    alternatives=(
        lambda predictions: [np.bincount(column).argmax() for column in predictions.T],
        lambda p: np.eye(p.max() + 1)[p].sum(axis=0).argmax(axis=1),
    ),
)


def uniform_threshold(x: Array, rng: np.random.Generator) -> float:
    return rng.uniform(x.min(), x.max())


def split_by(threshold: Callable[..., float] = uniform_threshold, replace: bool = False) -> Answer:
    def split(X: Array, y: Array, n_drawn: int, rng: np.random.Generator) -> tuple[int, float]:
        drawn = rng.choice(X.shape[1], n_drawn, replace=replace)
        tests = [(j, threshold(X[:, j], rng)) for j in drawn]
        return max(tests, key=lambda test: gain_of(X, y, *test))

    return split


def random_split(X: Array, y: Array, n_drawn: int, rng: np.random.Generator) -> tuple[int, float]:
    drawn = rng.permutation(X.shape[1])[:n_drawn]
    split = trees.random_split(X[:, drawn], y, rng)
    if split is None:
        raise ValueError("every input drawn is constant, so there is no split")
    return drawn[split.feature], split.threshold


def random_nodes(rng: np.random.Generator) -> Cases:
    """No two inputs here can tie for the best gain, so each result has one exact probability."""
    y = np.array([0, 0, 0, 1, 1])
    skewed = np.array([[2.0, 30, -9], [3, 10, -8], [2.5, 11, -1], [12, 12, -7], [4, 13, -8.5]])
    two_valued = np.array([[2.0, 10, -3], [6, 10, -3], [6, 30, -3], [2, 30, -1], [6, 30, -1]])
    mixed = np.array([[10.0, 1], [10, 4], [30, 4], [30, 6], [30, 9]])
    for X, n_drawn in [(skewed, 1), (two_valued, 2), (mixed, 2)]:
        yield X, y, n_drawn, np.random.default_rng(rng.integers(2**32))


def many_splits(
    answer: Answer, X: Array, y: Array, n_drawn: int, rng: np.random.Generator
) -> list | None:
    return many_calls(lambda generator: answer(X, y, n_drawn, generator), rng)


def chances(X: Array, y: Array, n_drawn: int) -> dict[tuple[int, int], float]:
    """The probability that each input wins with a threshold in each gap between its values."""
    options = [
        [
            (gain_of(X, y, j, middle), (j, gap), width / np.ptp(x))
            for gap, (middle, width) in enumerate(zip(midpoints(x), np.diff(np.unique(x))))
        ]
        for j, x in enumerate(X.T)
    ]
    found: dict[tuple[int, int], float] = {}
    for drawn in combinations(options, n_drawn):
        for tests in product(*drawn):
            chance = math.prod(test[2] for test in tests) / math.comb(len(options), n_drawn)
            found[max(tests)[1]] = found.get(max(tests)[1], 0) + chance
    return found


def out_of_range(splits: Any, X: Array, *rest: Any) -> bool:
    return any(not X[:, j].min() <= threshold <= X[:, j].max() for j, threshold in splits)


def verify_random_splits(
    splits: Any, X: Array, y: Array, n_drawn: int, rng: np.random.Generator
) -> str | None:
    if not_repeatable(splits):
        return OTHER_SOURCE
    splits = splits[:N_CALLS]
    if not all(is_input(j, X) for j, _ in splits):
        return "The first item must be a column number of `X`: an integer, counting from 0."
    if out_of_range(splits, X):
        return "A threshold lies outside the range of the input that you returned with it."
    expected, values = chances(X, y, n_drawn), [np.unique(x) for x in X.T]
    seen: Counter = Counter()
    within_gap = []
    for j, threshold in splits:
        place = np.interp(threshold, values[j], np.arange(len(values[j])))
        gap = min(int(place), len(values[j]) - 2)
        if (j, gap) not in expected:
            return (
                f"One call returned input {j} at {threshold:.3g}, which cannot be the best of "
                f"tests on {n_drawn} different inputs."
            )
        seen[j, gap] += 1
        within_gap.append(place - gap)
    if np.abs(np.sort(within_gap) - np.linspace(0, 1, N_CALLS)).max() > SLACK + 1 / N_CALLS:
        return f"Over {N_CALLS} calls, the thresholds are not spread evenly over their range."
    for (j, gap), chance in expected.items():
        share = seen[j, gap] / N_CALLS
        if abs(share - chance) > SLACK or (share == 0 and chance > 0.16):
            return (
                f"Input {j} should win with a threshold between {values[j][gap]:g} and "
                f"{values[j][gap + 1]:g} in about {chance:.0%} of calls. It did in {share:.0%}."
            )
    return None


def split_in_column_order(X: Array, y: Array, n_drawn: int, rng: np.random.Generator) -> tuple:
    drawn = sorted(rng.permutation(X.shape[1])[:n_drawn])
    tests = [(j, uniform_threshold(X[:, j], rng)) for j in drawn]
    return max(tests, key=lambda test: gain_of(X, y, *test))


def place_in_the_draw(X: Array, y: Array, n_drawn: int, rng: np.random.Generator) -> tuple:
    return random_split(X[:, rng.permutation(X.shape[1])[:n_drawn]], y, n_drawn, rng)


RANDOM_SPLIT = Exercise(
    "random_split(X, y, n_drawn, rng)",
    section="Random forests and extra trees",
    reference=random_split,
    cases=random_nodes,
    probe=many_splits,
    verify=verify_random_splits,
    points=3,
    ruled_out=("mlcore.trees.random_split", "sklearn.tree.ExtraTreeClassifier"),
    hints=(
        "Chance proposes a few tests, and the gain chooses among them. Keep the two steps apart.",
        "`rng.choice` can draw without replacement, and `rng.uniform` takes a lower and an upper "
        "limit. Store each threshold with its column number in `X`, and score the pairs with "
        "your `information_gain`.",
    ),
    mistakes=(
        Mistake(
            "rng_ignored",
            OTHER_SOURCE,
            lambda X, y, n, rng: random_split(X, y, n, np.random.default_rng()),
            not_repeatable,
        ),
        Mistake(
            "threshold_at_value",
            "Your thresholds are values from the data. Draw from the whole interval between the "
            "input's least and greatest values.",
            split_by(lambda x, rng: rng.choice(x)),
            lambda splits, X, *rest: all(threshold in X[:, j] for j, threshold in splits),
        ),
        Mistake(
            "place_in_the_draw",
            "Your `j` is always below `n_drawn`. Either it is the winner's place in the draw and "
            "not its column in `X`, or only the first `n_drawn` columns are ever drawn.",
            place_in_the_draw,
            lambda splits, X, y, n, rng: out_of_range(splits, X) and max(splits)[0] < n,
        ),
        Mistake(
            "range_of_table",
            "Some thresholds lie outside the range of the column that is returned with them. Check "
            "that the limits are that column's own, that a draw cannot pass them, and that the "
            "threshold is the winner's.",
            lambda X, y, n, rng: split_by(lambda x, rng: uniform_threshold(X, rng))(X, y, n, rng),
            out_of_range,
        ),
        Mistake(
            "own_generator",
            SAME_EVERY_TIME,
            lambda X, y, n, rng: random_split(X, y, n, np.random.default_rng(0)),
            always_the_same,
        ),
        Mistake(
            "too_few_compared",
            "An input sometimes wins although any rival would beat it. Either the same input is "
            "drawn twice, or the test that gains most is not the one kept.",
            split_by(replace=True),
            lambda splits, X, y, n, rng: (
                not {j for j, _ in splits} <= {j for j, _ in chances(X, y, n)}
            ),
        ),
    ),
    alternatives=(
        split_by(),
        split_in_column_order,
        split_by(lambda x, rng: x.max() - rng.random() * np.ptp(x)),
    ),
)


def unseen_by(samples: Array) -> Array:
    return np.array([~np.isin(np.arange(len(rows)), rows) for rows in samples])


def verdicts(predictions: Array, voters: Array, y: Array) -> list[bool]:
    """Whether each row that has a voter is decided correctly."""
    judged = np.flatnonzero(voters.any(axis=0))
    return [np.bincount(predictions[voters[:, i], i]).argmax() == y[i] for i in judged]


def out_of_bag_accuracy(predictions: Array, samples: Array, y: Array) -> float:
    return float(np.mean(verdicts(predictions, unseen_by(samples), y)))


def accuracy_by_tally(predictions: Array, samples: Array, y: Array) -> float:
    tally = (np.eye(predictions.max() + 1)[predictions] * unseen_by(samples)[..., None]).sum(axis=0)
    return np.mean((tally.argmax(axis=1) == y)[tally.any(axis=1)])


def bagged_predictions(rng: np.random.Generator) -> Cases:
    yield (
        np.array([[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]]),
        np.array([[0, 0, 1, 2], [0, 1, 1, 0], [2, 0, 0, 3]]),
        np.array([0, 1, 0, 0]),
    )
    yield np.array([[0, 0, 1], [1, 1, 1]]), np.array([[0, 1, 1], [1, 0, 0]]), np.array([1, 1, 0])
    for n_trees, n_rows, n_classes in [(1, 6, 2), (3, 20, 3), (4, 31, 2), (9, 40, 3), (7, 50, 4)]:
        samples = rng.integers(n_rows, size=(n_trees, n_rows))
        samples[0, 1] = samples[0, 0]  # so that some row is left out
        y = rng.integers(n_classes, size=n_rows)
        guesses = rng.integers(n_classes, size=samples.shape)
        yield np.where(unseen_by(samples), guesses, y), samples, y


def mean_of_trees(predictions: Array, samples: Array, y: Array) -> float:
    pairs = zip(predictions == y, unseen_by(samples))
    return float(np.mean([right[unseen].mean() for right, unseen in pairs if unseen.any()]))


OUT_OF_BAG_ACCURACY = Exercise(
    "out_of_bag_accuracy(predictions, samples, y)",
    section="Bagging",
    reference=out_of_bag_accuracy,
    cases=bagged_predictions,
    points=2,
    hints=(
        "Take one training row at a time. Which trees are allowed a say about it?",
        "Comparing `samples` with a row number, and asking whether there is a match anywhere "
        "along each tree's sample, tells you who saw it. Let the others vote, if there are any.",
    ),
    mistakes=(
        Mistake(
            "all_trees_vote",
            "Every tree voted on every row, so this is the training accuracy. A tree may vote "
            "only on rows that it never saw.",
            lambda p, s, y: np.mean(vote(p) == y),
        ),
        Mistake(
            "in_bag",
            "The wrong trees voted: those that did see the row.",
            lambda p, s, y: np.mean(verdicts(p, ~unseen_by(s), y)),
        ),
        Mistake(
            "unjudged_rows_counted",
            "You divided by the number of all rows. Leave out those that every tree saw.",
            lambda p, s, y: np.sum(verdicts(p, unseen_by(s), y)) / len(y),
        ),
        Mistake(
            "no_vote",
            "You scored the trees' predictions one by one. Take the vote on each row first, and "
            "score the votes.",
            lambda p, s, y: np.mean((p == y)[unseen_by(s)]),
        ),
        Mistake(
            "shares_of_votes",
            "You averaged each row's share of right votes. A row is wholly right or wholly wrong, "
            "according to the class that wins its vote.",
            lambda p, s, y: np.nanmean(((p == y) & unseen_by(s)).sum(0) / unseen_by(s).sum(0)),
        ),
        Mistake(
            "one_place_searched",
            "This is the score if a tree counts as having seen row `i` only when it stands at "
            "place `i` of the sample. It may be anywhere in it.",
            lambda p, s, y: np.mean(verdicts(p, s != np.arange(len(y)), y)),
        ),
        Mistake(
            "mean_of_trees",
            "This is the mean of the trees' own accuracies, each on the rows that it never saw. "
            "The score should be that of their vote, taken row by row.",
            mean_of_trees,
        ),
    ),
    alternatives=(
        accuracy_by_tally,
        lambda p, s, y: 1 - np.mean(np.logical_not(verdicts(p, unseen_by(s), y))),
    ),
)

EXERCISES = (
    INFORMATION_GAIN,
    BOOTSTRAP_SAMPLE,
    VOTE,
    BEST_SPLIT,
    OUT_OF_BAG_ACCURACY,
    RANDOM_SPLIT,
)
