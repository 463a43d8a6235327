"""Lab 12: surprisal, entropy, multiplicity, and the entropies of a two-way table."""

import math

import numpy as np

from mlcore import information
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake

SCIPY_ENTROPY = ("scipy.stats.entropy", "scipy.special.entr")
OWN_ENTROPY = ("mlcore.information.entropy", "mlcore.information.expected_log")


def terms(p: Array) -> Array:
    """Each -p log p on its own, from which the mistakes are built."""
    p = np.asarray(p, dtype=float)
    return -p * np.log(np.where(p > 0, p, 1))


def entropy(p: Array) -> float:
    """Makes no check that p sums to 1, because a learner's answer makes none."""
    return float(-information.expected_log(np.ravel(p), np.ravel(p)))


def probabilities(rng: np.random.Generator) -> Cases:
    yield (np.array([0.5, 0.25]),)
    yield (0.1,)
    yield (np.array([1.0, 1e-15]),)
    for shape in [(6,), (3, 4)]:
        yield (rng.uniform(0.001, 1, shape),)


SURPRISAL = Exercise(
    "surprisal(p)",
    section="What a measure must satisfy",
    reference=information.surprisal,
    cases=probabilities,
    ruled_out=("mlcore.information.surprisal",),
    hints=(
        "A certain event has no surprisal, and a rare one has a large positive surprisal.",
        "Equation (12.1) in nats uses the natural logarithm, which acts on a whole array at once.",
    ),
    mistakes=(
        Mistake(
            "sign",
            "The logarithm of a probability is negative, and surprisal is not. Check the sign.",
            np.log,
        ),
        Mistake(
            "bits",
            "This is in bits. Nats come from the natural logarithm.",
            lambda p: -np.log2(p),
        ),
        Mistake(
            "weighted",
            "This is -p log p, a term of the entropy. Surprisal belongs to one event that has "
            "happened, so it carries no weight.",
            terms,
        ),
        Mistake(
            "base_ten",
            "This is the surprisal to base 10. Nats come from the natural logarithm.",
            lambda p: -np.log10(p),
        ),
        Mistake(
            "no_logarithm",
            "This is 1 / p, which multiplies over independent events. Surprisal has to add.",
            lambda p: 1 / p,
        ),
        Mistake(
            "guarded",
            "A very rare event gets too little surprisal, as happens when `p` is clipped or has "
            "a little added to it. No value is 0 here, so the logarithm needs no guard.",
            lambda p: -np.log(p + 1e-12),
            recognise=lambda value, p: (
                np.min(p) < 1e-12 and 10 < np.max(value) < 34.5 and np.min(np.abs(value)) < 1e-5
            ),
        ),
    ),
    alternatives=(lambda p: np.log(1 / p), lambda p: -np.log2(p) * np.log(2)),
)


def distributions(rng: np.random.Generator) -> Cases:
    yield (np.array([0.25, 0.75]),)
    yield (np.array([0.5, 0.25, 0.25]),)
    yield (np.array([0.5, 0.0, 0.5]),)
    yield (np.array([0.0, 1.0]),)
    yield (np.array([1.0]),)
    for size in (4, 7, 40):
        yield (rng.dirichlet(np.ones(size)),)


ENTROPY = Exercise(
    "entropy(p)",
    section="Entropy is mean surprisal",
    reference=entropy,
    cases=distributions,
    ruled_out=(
        *OWN_ENTROPY,
        *SCIPY_ENTROPY,
        "mlcore.information.cross_entropy",
        "mlcore.information.differential_entropy",
        "mlcore.trees.splits.total_entropy",
        "mlcore.information.joint_entropy",
    ),
    hints=(
        "Entropy is a weighted mean of surprisals. What are the weights?",
        "An outcome of probability 0 adds nothing to (12.2), so you may drop it before any "
        "logarithm is taken. A comparison makes a mask that selects the others.",
    ),
    mistakes=(
        Mistake(
            "sign",
            "Entropy is never negative, so count your minus signs. Exactly one is needed: the sum "
            "of p log p lacks it, and a surprisal has it already.",
            lambda p: -entropy(p),
        ),
        Mistake(
            "bits",
            "This is the entropy in bits. The exercise asks for nats.",
            lambda p: entropy(p) / np.log(2),
        ),
        Mistake(
            "zero_times_infinity",
            "Your result is `nan` when an outcome has probability 0, most likely from zero times "
            "infinity. Such an outcome should add nothing.",
            lambda p: -np.sum(p * np.log(p)),
        ),
        Mistake(
            "unweighted",
            "This is the plain mean of the surprisals. Each counts as often as it occurs.",
            lambda p: -np.mean(np.log(p[p > 0])),
        ),
        Mistake(
            "mean_of_terms",
            "This is the mean of the weighted terms. The weights already make it a mean, so it "
            "should be their sum.",
            lambda p: np.mean(terms(p[p > 0])),
        ),
        Mistake(
            "not_summed",
            "These are the separate terms. Add them up to get one number.",
            lambda p: terms(p[p > 0]),
        ),
    ),
    alternatives=(
        lambda p: -np.log(np.prod(p**p)),
        lambda p: -np.nansum(p * np.log(p)),
        lambda p: -np.sum(p * np.log(p + 1e-12)),
        lambda p: sum(share * math.log(1 / share) for share in p if share),
    ),
)


def coins(rng: np.random.Generator) -> Cases:
    yield (np.array([0.5, 0.9]),)
    yield (np.array([0.2]),)
    yield (np.array([0.0, 0.25, 1.0]),)
    for size in (4, 9):
        yield (rng.uniform(0, 1, size),)


def coin_bits(p: Array) -> Array:
    return np.asarray(information.entropy(np.stack([p, 1 - np.asarray(p)], axis=-1), base=2))


COIN_BITS = Exercise(
    "coin_bits(p)",
    section="Entropy is mean surprisal",
    reference=coin_bits,
    cases=coins,
    ruled_out=(
        *OWN_ENTROPY,
        *SCIPY_ENTROPY,
        "mlcore.information.cross_entropy",
        "mlcore.information.differential_entropy",
        "mlcore.trees.splits.total_entropy",
        "mlcore.information.joint_entropy",
    ),
    hints=(
        "Each value of `p` stands for a whole distribution. What are its two probabilities?",
        "Your `entropy` can take the coins one at a time, and it already copes with zeros. A fair "
        "coin has 0.693 nats and must come out as 1 bit, which tells you how to convert.",
    ),
    mistakes=(
        Mistake(
            "nats",
            "This is in nats. Here the answer is wanted in bits, so that a fair coin gives 1.",
            lambda p: terms(p) + terms(1 - p),
        ),
        Mistake(
            "heads_only",
            "This is the term for heads alone. Tails is an outcome too.",
            lambda p: terms(p) / np.log(2),
        ),
        Mistake(
            "converted_backwards",
            "This is the entropy in nats times log 2. A bit is smaller than a nat, so there "
            "should be more of them.",
            lambda p: (terms(p) + terms(1 - p)) * np.log(2),
        ),
        Mistake(
            "sign_of_tails",
            "This is the term for heads minus the term for tails. Both terms of an entropy are "
            "positive.",
            lambda p: (terms(p) - terms(1 - p)) / np.log(2),
        ),
        Mistake(
            "zero_times_infinity",
            "A coin that always lands the same way gave `nan`. Its entropy is 0.",
            lambda p: -p * np.log2(p) - (1 - p) * np.log2(1 - p),
        ),
        Mistake(
            "coins_summed",
            "This is the total for all the coins. Each value of `p` is a separate coin with its "
            "own result.",
            lambda p: coin_bits(p).sum(),
        ),
        Mistake(
            "one_distribution",
            "This is the result for `p` as one distribution. Each value is a separate coin, with "
            "heads and tails of its own.",
            lambda p: entropy(p) / np.log(2),
        ),
    ),
    alternatives=(
        lambda p: np.nan_to_num(-p * np.log2(p) - (1 - p) * np.log2(1 - p)),
        lambda p: [-math.log2(x**x * (1 - x) ** (1 - x)) for x in p],
    ),
)


def macrostates(rng: np.random.Generator) -> Cases:
    yield (np.array([2, 2]),)
    yield (np.array([3, 1, 2]),)
    yield (np.array([4, 0, 3]),)
    yield (np.array([5]),)
    for size in (2, 3, 5):
        yield (rng.integers(2, 4, size) + np.arange(size) % 2,)
    yield (rng.integers(400, 900, 3),)


def multiplicity(counts: Array) -> int:
    return math.factorial(sum(counts)) // math.prod(math.factorial(n) for n in counts)


def log_factorial(n: int) -> float:
    return math.lgamma(n + 1)


def float_factorial(n: int) -> float:
    return float(np.prod(np.arange(1.0, n + 1)))


LOG_MULTIPLICITY = Exercise(
    "log_multiplicity(counts)",
    section="Counting the ways",
    reference=information.log_multiplicity,
    cases=macrostates,
    points=2,
    ruled_out=("mlcore.information.log_multiplicity",),
    hints=(
        "Take the logarithm of (12.8) on paper first. Products become sums, and the division "
        "becomes a subtraction.",
        "The logarithm of n! is the sum of the logarithms of 1 to n, which never overflows. Write "
        "that as a helper, and use it for the total and for each count.",
    ),
    mistakes=(
        Mistake(
            "stirling",
            "This is N times the entropy, which is only the large-N approximation. The exercise "
            "asks for the exact value.",
            lambda counts: counts.sum() * entropy(counts / counts.sum()),
        ),
        Mistake(
            "gamma_off_by_one",
            "This is the result when each factorial stops one short. Likely causes: `lgamma(n)` "
            "is the logarithm of (n - 1)!, and `np.arange(1, n)` leaves out n.",
            lambda counts: math.lgamma(counts.sum()) - sum(math.lgamma(n) for n in counts if n),
        ),
        Mistake(
            "gamma_of_zero",
            "Each factorial stops one short, and an empty bin gives an infinite result. A likely "
            "cause is `gammaln(n)`, which is the logarithm of (n - 1)!.",
            lambda counts: (
                math.lgamma(counts.sum()) - sum(math.lgamma(n) if n else math.inf for n in counts)
            ),
        ),
        Mistake(
            "overflow",
            "Small counts come out right, and large ones give `nan`. Most likely a factorial "
            "overflows a float before its logarithm is taken.",
            lambda counts: np.log(
                float_factorial(counts.sum()) / np.prod([float_factorial(n) for n in counts])
            ),
        ),
        Mistake(
            "huge_integer",
            "Small counts come out right, and large ones raise an error. Most likely a huge whole "
            "number has to become a float, as it does for `/` and `np.log`. The logarithm of each "
            "factorial is small enough.",
            lambda counts: math.log(
                math.factorial(sum(counts)) / math.prod(math.factorial(n) for n in counts)
            ),
        ),
        Mistake(
            "per_item",
            "This is log W divided by the number of items. Return the whole of log W.",
            lambda counts: information.log_multiplicity(counts) / counts.sum(),
        ),
        Mistake(
            "bins_for_items",
            "This is the result with the factorial of the number of bins on top. It should be "
            "that of the number of items, the total of the counts.",
            lambda counts: log_factorial(len(counts)) - sum(map(log_factorial, counts)),
        ),
        Mistake(
            "logarithms_divided",
            "This is one logarithm divided by another. The logarithm of a ratio is a difference.",
            lambda counts: np.divide(log_factorial(sum(counts)), sum(map(log_factorial, counts))),
        ),
    ),
    alternatives=(
        lambda counts: math.log(multiplicity(counts)),
        lambda counts: sum(math.log(math.comb(t, n)) for t, n in zip(np.cumsum(counts), counts)),
    ),
)


def tables(rng: np.random.Generator) -> Cases:
    yield (np.array([[0.1, 0.1, 0.2], [0.3, 0.2, 0.1]]),)
    yield (np.array([[0.25, 0.25, 0.25], [0.25, 0.0, 0.0]]),)
    yield (np.array([[0.2, 0.1], [0.0, 0.0], [0.3, 0.4]]),)
    for shape in [(1, 3), (4, 2), (3, 5), (6, 4)]:
        yield (rng.dirichlet(np.ones(math.prod(shape))).reshape(shape),)


OWN_TABLE_ENTROPIES = (
    "mlcore.information.joint_entropy",
    "mlcore.information.conditional_entropy",
    "mlcore.information.mutual_information",
)

JOINT_ENTROPY = Exercise(
    "joint_entropy(joint)",
    section="Joint and conditional entropy",
    reference=information.joint_entropy,
    cases=tables,
    ruled_out=(
        *OWN_TABLE_ENTROPIES,
        *OWN_ENTROPY,
        *SCIPY_ENTROPY,
        "mlcore.information.cross_entropy",
        "mlcore.information.differential_entropy",
        "mlcore.trees.splits.total_entropy",
    ),
    hints=(
        "How many outcomes does the pair have?",
        "Every cell of the table is one outcome. Lay the cells out flat, and you have an "
        "ordinary distribution.",
    ),
    mistakes=(
        Mistake(
            "assumes_independence",
            "This is the sum of the entropies of the two quantities, which is right only if they "
            "are independent. The joint entropy depends on the cells of the table.",
            lambda joint: entropy(joint.sum(axis=0)) + entropy(joint.sum(axis=1)),
        ),
        Mistake(
            "one_axis",
            "This is one number for each column. The joint entropy is one number for the whole "
            "table.",
            lambda joint: terms(joint).sum(axis=0),
        ),
        Mistake(
            "zero_times_infinity",
            "An empty cell gave `nan`. A pair that never occurs should add nothing.",
            lambda joint: -np.sum(joint * np.log(joint)),
        ),
        Mistake(
            "bits",
            "This is in bits, like the coin's. Here we are back in nats.",
            lambda joint: entropy(joint) / np.log(2),
        ),
        Mistake(
            "rows_averaged",
            "This is the joint entropy divided by the number of rows. The cells already carry "
            "their weights, so their terms are simply added.",
            lambda joint: entropy(joint) / len(joint),
        ),
    ),
    alternatives=(
        lambda joint: -np.nansum(joint * np.log(joint)),
        lambda joint: sum(entropy(row) for row in joint),
    ),
)


def row_entropies(joint: Array) -> Array:
    return np.array([entropy(row / row.sum()) if row.any() else 0.0 for row in joint])


CONDITIONAL_ENTROPY = Exercise(
    "conditional_entropy(joint)",
    section="Joint and conditional entropy",
    reference=information.conditional_entropy,
    cases=tables,
    points=2,
    ruled_out=(
        *OWN_TABLE_ENTROPIES,
        *OWN_ENTROPY,
        *SCIPY_ENTROPY,
        "mlcore.information.cross_entropy",
        "mlcore.information.differential_entropy",
        "mlcore.trees.splits.total_entropy",
    ),
    hints=(
        "Either follow the definition (12.5) row by row, or rearrange (12.6).",
        "Equation (12.6) needs the distribution of the clue, which has one probability for each "
        "row. Which axis must you sum over to get that?",
    ),
    mistakes=(
        Mistake(
            "wrong_way_round",
            "This is H(X | Y), which has the columns as the clue. The clue's values are the rows.",
            lambda joint: information.conditional_entropy(joint.T),
        ),
        Mistake(
            "unweighted_rows",
            "This is the plain mean of the rows' entropies. Each row counts as often as it occurs.",
            lambda joint: row_entropies(joint)[joint.any(axis=1)].mean(),
        ),
        Mistake(
            "rows_not_normalised",
            "This is the result for rows that still sum to p(x). A row must sum to 1 before it "
            "has an entropy.",
            lambda joint: joint.sum(axis=1) @ terms(joint).sum(axis=1),
        ),
        Mistake(
            "removed_for_left",
            "This is the uncertainty that the clue removes. Return the uncertainty that is left.",
            lambda joint: information.mutual_information(joint),
        ),
        Mistake(
            "empty_row",
            "Your result is `nan` when a row is all zeros, perhaps from dividing it by its total. "
            "A value of the clue that never occurs should add nothing.",
            lambda joint: sum(row.sum() * entropy(row / row.sum()) for row in joint),
        ),
        Mistake(
            "totals_along_columns",
            "Your code behaves as if the row totals were lined up with the columns. NumPy does "
            "that to an array of shape (rows,), and not to one of shape (rows, 1).",
            lambda joint: -np.nansum(joint * np.log(joint / joint.sum(axis=1))),
        ),
    ),
    alternatives=(
        lambda joint: joint.sum(axis=1) @ row_entropies(joint),
        lambda joint: -np.nansum(joint * np.log(joint / joint.sum(axis=1, keepdims=True))),
    ),
)


def columns(rng: np.random.Generator) -> Cases:
    yield np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 2, 0])
    yield np.array([8, 4, 4, 8, 8]), np.array([3, 1, 3, 2, 3])
    yield np.array([10, 9, -1, 9]), np.array([5, 5, 5, 5])  # not in the order of their text
    yield np.array(["van", "car", "car", "car"]), np.array(["b", "c", "a", "a"])
    yield np.array([10, 9, 9]), np.array(["a", "a", "b"])  # numbers beside text
    yield np.array(["a", "a", "b"]), np.array([10, 9, 9])
    for n_x, n_y in [(4, 3), (2, 5), (3, 2)]:
        yield rng.integers(n_x, size=60), rng.integers(n_y, size=60)


def pair_counts(x: Array, y: Array) -> Array:
    return information.empirical_joint(x, y) * len(x)


def table_in_order(x: Array, y: Array, x_values: list, y_values: list) -> list:
    return [[np.mean((x == a) & (y == b)) for b in y_values] for a in x_values]


def table_by_indicators(x: Array, y: Array) -> Array:
    return (np.unique(x)[:, None] == x) @ ((y[:, None] == np.unique(y)) / len(y))


JOINT_TABLE = Exercise(
    "joint_table(x, y)",
    section="Joint and conditional entropy",
    reference=information.empirical_joint,
    cases=columns,
    points=2,
    ruled_out=(
        "mlcore.information.empirical_joint",
        "pandas.crosstab",
        "scipy.stats.contingency.crosstab",
    ),
    hints=(
        "`np.unique` gives the sorted distinct values of an array, whether numbers or text.",
        "For one value of `x` and one of `y`, make a mask of the cases that have both. The mean "
        "of a mask is a share. Two loops then fill the table.",
    ),
    mistakes=(
        Mistake(
            "counts",
            "These are counts. Divide by the number of cases, so that the whole table sums to 1.",
            pair_counts,
        ),
        Mistake(
            "transposed",
            "Your table is on its side. The values of `x` are the rows.",
            lambda x, y: information.empirical_joint(y, x),
        ),
        Mistake(
            "rows_sum_to_one",
            "Each of your rows sums to 1, so they are conditional distributions. It is the whole "
            "table that should sum to 1.",
            lambda x, y: pair_counts(x, y) / pair_counts(x, y).sum(axis=1, keepdims=True),
        ),
        Mistake(
            "repeats_counted_once",
            "A pair that occurs several times is counted once. Possible causes are setting a cell "
            "in place of adding to it, and `+= 1` with arrays as indices, which adds only once to "
            "each cell.",
            lambda x, y: (pair_counts(x, y) > 0) / len(x),
        ),
        Mistake(
            "unsorted",
            "Your rows and columns follow the order of first appearance. Sort the values.",
            lambda x, y: table_in_order(x, y, list(dict.fromkeys(x)), list(dict.fromkeys(y))),
        ),
        Mistake(
            "assumes_independence",
            "Each cell is the share of its `x` times the share of its `y`, which is right only if "
            "they are independent. It should be the share of cases that have both values.",
            lambda x, y: np.outer(
                information.empirical_distribution(x), information.empirical_distribution(y)
            ),
        ),
        Mistake(
            "either_for_both",
            "Each cell is the share of cases that have either value. It needs those that have "
            "both.",
            lambda x, y: [
                [np.mean((x == a) | (y == b)) for b in np.unique(y)] for a in np.unique(x)
            ],
        ),
        Mistake(
            "numbers_sorted_as_text",
            "Beside a column of text, your numbers are sorted as text, with 10 before 9. That "
            "happens when both columns go into one array, which has a single type. Numbers should "
            "keep their order as numbers.",
            lambda x, y: information.empirical_joint(*np.array([x, y])),
        ),
    ),
    alternatives=(
        lambda x, y: table_in_order(x, y, sorted(set(x)), sorted(set(y))),
        table_by_indicators,
    ),
)

EXERCISES = (
    SURPRISAL,
    ENTROPY,
    COIN_BITS,
    LOG_MULTIPLICITY,
    JOINT_ENTROPY,
    CONDITIONAL_ENTROPY,
    JOINT_TABLE,
)
