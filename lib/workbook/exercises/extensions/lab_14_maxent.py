"""Lab 14's extension: the curvature of the dual, and a table known only by its totals."""

import numpy as np

from mlcore.arrays import Array
from mlcore.maxent import exponential_family, solve_maxent
from workbook.checking.exercise import Cases, Exercise, Mistake


def dual_curvature(features: Array, multipliers: Array) -> Array:
    """Return the matrix of second derivatives of the dual."""
    scores = features @ multipliers
    p = np.exp(scores - np.logaddexp.reduce(scores))  # equation (14.2)
    n_features = features.shape[1]
    centred = features - features.mean(axis=0)
    curvature = np.zeros((n_features, n_features))
    for probability, row in zip(p, centred):
        curvature += probability * np.outer(row, row)
    return curvature


def covariance(features: Array, multipliers: Array) -> Array:
    p = exponential_family(features, multipliers)
    return np.atleast_2d(np.cov(features.T, aweights=p, bias=True))


def mean_products(features: Array, multipliers: Array) -> Array:
    return features.T * exponential_family(features, multipliers) @ features


def by_means(features: Array, multipliers: Array) -> Array:
    means = exponential_family(features, multipliers) @ features
    return mean_products(features, multipliers) - np.outer(means, means)


def by_pairs(features: Array, multipliers: Array) -> Array:
    p, apart = exponential_family(features, multipliers), features[:, None] - features
    return np.einsum("a,b,abj,abm->jm", p, p, apart, apart) / 2


def families(rng: np.random.Generator) -> Cases:
    yield np.array([[0.0], [1.0]]), np.log([3])
    yield np.array([[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]]), np.zeros(2)
    for shape in [(6, 1), (5, 3), (4, 2), (3, 3)]:
        yield rng.normal(size=shape), rng.normal(size=shape[1])


DUAL_CURVATURE = Exercise(
    "dual_curvature(features, multipliers)",
    section="Finding the multipliers",
    reference=covariance,
    buggy=dual_curvature,
    cases=families,
    ruled_out=("numpy.cov",),
    hints=(
        "The code is right when all the multipliers are 0. What is special about that case?",
        "Every mean in (14.4) is taken under the same distribution. Find each mean in the code, "
        "and ask which distribution it uses.",
    ),
    mistakes=(
        Mistake(
            "not_centred",
            "These are the means of the products. A covariance measures each feature from its mean "
            "under the same probabilities.",
            mean_products,
        ),
        Mistake(
            "unweighted",
            "This is the covariance for equally likely outcomes. The multipliers make some "
            "likelier than others.",
            lambda features, multipliers: covariance(features, 0 * multipliers),
        ),
        Mistake(
            "divided_again",
            "Your result is the right one divided by the number of outcomes. The probabilities "
            "already sum to 1, so a weighted sum is a mean.",
            lambda features, multipliers: covariance(features, multipliers) / len(features),
        ),
        Mistake(
            "variances_only",
            "The diagonal is right, and the rest is 0. Different features have a covariance too.",
            lambda features, multipliers: np.diag(np.diag(covariance(features, multipliers))),
        ),
    ),
    alternatives=(by_means, by_pairs),
)


def fill_table(row_totals: Array, column_totals: Array, allowed: Array) -> Array:
    rows, columns = np.nonzero(allowed)
    features = np.hstack([np.eye(len(row_totals))[rows], np.eye(len(column_totals))[columns]])
    table = np.zeros(allowed.shape)
    table[allowed] = solve_maxent(features, np.append(row_totals, column_totals)).p
    return table


def by_scaling(row_totals: Array, column_totals: Array, allowed: Array, rounds: int = 500) -> Array:
    table = allowed.astype(float)
    for _ in range(rounds):
        table *= (row_totals / table.sum(axis=1))[:, np.newaxis]
        table *= column_totals / table.sum(axis=0)
    return table


def by_factors(row_totals: Array, column_totals: Array, allowed: Array) -> Array:
    across = np.ones(len(column_totals))
    for _ in range(200):
        down = row_totals / (allowed @ across)
        across = column_totals / (down @ allowed)
    return np.outer(down, across) * allowed


def masked_product(row_totals: Array, column_totals: Array, allowed: Array) -> Array:
    return np.outer(row_totals, column_totals) * allowed


def totals(rng: np.random.Generator) -> Cases:
    yield np.array([0.3, 0.7]), np.array([0.4, 0.6]), np.full((2, 2), True)
    yield np.array([0.5, 0.5]), np.array([0.6, 0.3, 0.1]), np.array([[1, 1, 1], [1, 1, 0]]) == 1
    for shape in [(3, 3), (4, 3), (3, 5), (5, 5)]:
        allowed = ~np.eye(*shape, dtype=bool)
        table = rng.uniform(1, 4, shape) * allowed
        yield table.sum(axis=1) / table.sum(), table.sum(axis=0) / table.sum(), allowed


def row_factors_on_columns(row_totals: Array, column_totals: Array, allowed: Array) -> Array:
    """Rescaling the columns undoes the misplaced factors, so more rounds would change nothing."""
    table = allowed * (row_totals / allowed.sum(axis=1))
    return table * (column_totals / table.sum(axis=0))


FILL_TABLE = Exercise(
    "fill_table(row_totals, column_totals, allowed)",
    section="The exponential family",
    reference=fill_table,
    cases=totals,
    points=2,
    rtol=0,
    atol=1.1e-6,
    ruled_out=("mlcore.maxent.solve_maxent",),
    hints=(
        "Each total is the mean of a feature that is 1 in one row, or in one column. By (14.2), "
        "an allowed cell is then a factor for its row times a factor for its column.",
        "Start from any table of that form. Rescaling its rows keeps the form and mends the row "
        "totals, and rescaling its columns mends theirs. Each upsets the other, so repeat.",
    ),
    mistakes=(
        Mistake(
            "mask_ignored",
            "This is the product of the totals, which is right only if every cell is allowed.",
            lambda rows, columns, allowed: np.outer(rows, columns),
        ),
        Mistake(
            "zeroed",
            "This is the product of the totals with some cells set to 0, so it sums to less than "
            "1. The other cells must make up the totals.",
            masked_product,
        ),
        Mistake(
            "rescaled_as_a_whole",
            "Your table sums to 1, but its rows and columns miss their totals. They must be fitted "
            "with the forbidden cells already at 0, and one factor for the whole table cannot do "
            "that.",
            lambda *given: masked_product(*given) / masked_product(*given).sum(),
        ),
        Mistake(
            "stopped_early",
            "One set of totals is met, and the other is not yet. If you rescale rows and columns "
            "in turn, go on until both hold.",
            lambda rows, columns, allowed: by_scaling(rows, columns, allowed, rounds=1),
            lambda value, rows, columns, allowed: (
                np.shape(value) == np.shape(allowed)
                and np.allclose(np.sum(value, axis=1), rows, rtol=0, atol=1e-9)
                != np.allclose(np.sum(value, axis=0), columns, rtol=0, atol=1e-9)
            ),
        ),
        Mistake(
            "row_factors_on_columns",
            "The row totals have no effect on a square table, and any other shape raises an error. "
            "That happens when the rows' factors are in a flat array, which NumPy lines up with "
            "the columns.",
            row_factors_on_columns,
        ),
    ),
    alternatives=(by_scaling, by_factors),
)

EXERCISES = (DUAL_CURVATURE, FILL_TABLE)
