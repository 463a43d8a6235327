"""Lab 13's extension: a symmetric divergence, and the divergence between two Markov chains."""

import numpy as np

from mlcore.arrays import Array
from mlcore.information import cross_entropy, entropy, kl_divergence
from workbook.checking.exercise import Cases, Exercise, Mistake


def jensen_shannon(p: Array, q: Array) -> float:
    """Return the Jensen-Shannon divergence of p and q, in nats."""
    middle = (p + q) / 2
    possible = (p > 0) & (q > 0)
    total = 0.0
    for truth in (p, q):
        ratio = truth[possible] / middle[possible]
        total += np.sum(truth[possible] * np.log(ratio))
    return total / 2


def from_middle(p: Array, q: Array) -> float:
    return float(np.mean(kl_divergence(np.array([p, q]), (p + q) / 2)))


def pairs(rng: np.random.Generator) -> Cases:
    yield np.array([1.0, 0.0]), np.array([0.5, 0.5])
    yield np.array([0.5, 0.5]), np.array([1.0, 0.0])
    yield np.array([0.75, 0.25]), np.array([0.4, 0.6])
    yield np.array([1.0, 0.0, 0.0]), np.array([0.0, 1.0, 0.0])
    for size in (3, 5, 9):
        yield rng.dirichlet(np.ones(size)), rng.dirichlet(np.ones(size))
    # With one outcome left, arrays of different lengths would broadcast and hide a slip.
    yield np.append(0, rng.dirichlet(np.ones(3))), np.append(rng.dirichlet(np.ones(3)), 0)


JENSEN_SHANNON = Exercise(
    "jensen_shannon(p, q)",
    section="The avoidable part",
    reference=from_middle,
    buggy=jensen_shannon,
    cases=pairs,
    ruled_out=("scipy.spatial.distance.jensenshannon", "mlcore.information.kl_divergence"),
    hints=(
        "Try a pair with no zeros, and then the example. Write out the example's terms by hand.",
        "A divergence may skip an outcome only if its own truth rules it out. There are two "
        "divergences here, and they have different truths.",
    ),
    mistakes=(
        Mistake(
            "mask_of_p",
            "Your result leaves out the outcomes where `p` is 0. They still count in the "
            "divergence whose truth is `q`.",
            lambda p, q: sum(np.nansum((t * np.log(2 * t / (p + q)))[p > 0]) for t in (p, q)) / 2,
        ),
        Mistake(
            "zero_times_infinity",
            "Your result is `nan` when a probability is 0. That term should add nothing.",
            lambda p, q: sum(np.sum(t * np.log(2 * t / (p + q))) for t in (p, q)) / 2,
        ),
        Mistake(
            "not_halved",
            "This is the sum of the two divergences. Return their mean.",
            lambda p, q: 2 * from_middle(p, q),
        ),
        Mistake(
            "middle_first",
            "This has the middle distribution as the truth. It should be the forecast both times.",
            lambda p, q: np.mean(kl_divergence((p + q) / 2, np.array([p, q]))),
        ),
    ),
    alternatives=(
        lambda p, q: entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2,
        lambda p, q: sum(np.nansum(t * np.log(2 * t / (p + q))) for t in (p, q)) / 2,
    ),
)


def visits(start: Array, moves: Array, n_steps: int) -> Array:
    """How many of the steps set out from each state, on average."""
    return np.sum([start @ np.linalg.matrix_power(moves, step) for step in range(n_steps)], axis=0)


def sequence_kl(start: Array, p: Array, q: Array, n_steps: int) -> float:
    return float(visits(start, p, n_steps) @ kl_divergence(p, q))


def by_working_back(start: Array, p: Array, q: Array, n_steps: int) -> float:
    to_come = np.zeros(len(start))
    for _ in range(n_steps):
        to_come = np.nansum(p * (np.log(p / q) + to_come), axis=1)
    return float(start @ to_come)


def by_pairs(start: Array, p: Array, q: Array, n_steps: int) -> float:
    total = 0.0
    for _ in range(n_steps):
        truth, forecast = start[:, None] * p, start[:, None] * q
        total += float(kl_divergence(truth.ravel(), forecast.ravel()))
        start = truth.sum(axis=0)
    return total


def chains(rng: np.random.Generator) -> Cases:
    sticky, fair = np.array([[0.9, 0.1], [0.5, 0.5]]), np.full((2, 2), 0.5)
    yield np.array([1.0, 0.0]), sticky, fair, 2
    yield np.array([0.25, 0.75]), fair, sticky, 1
    yield np.array([0.5, 0.5]), np.array([[0.0, 1.0], [0.3, 0.7]]), sticky, 3
    for size, n_steps in [(3, 4), (4, 9), (2, 200)]:
        p, q = rng.dirichlet(np.full(size, 2), (2, size))
        yield rng.dirichlet(np.ones(size)), p, q, n_steps


SEQUENCE_KL = Exercise(
    "sequence_kl(start, p, q, n_steps)",
    section="The avoidable part",
    reference=sequence_kl,
    cases=chains,
    points=2,
    ruled_out=("mlcore.information.kl_divergence", "scipy.stats.entropy", "scipy.special.rel_entr"),
    hints=(
        "The probability of a sequence is a product, so the logarithm of the ratio is a sum with "
        "one term for each step. The mean of a sum is the sum of the means.",
        "If today's state is known, one step adds the divergence between two rows. Today's state "
        "is not known, so keep its true distribution, and move that on a day at a time.",
    ),
    mistakes=(
        Mistake(
            "never_moves",
            "This is the first step's divergence, times the number of steps. The distribution of "
            "the state changes from day to day.",
            lambda start, p, q, n: n * start @ kl_divergence(p, q),
        ),
        Mistake(
            "moved_by_the_model",
            "This weights the states by how often the model expects them. How often a state "
            "comes is decided by the truth.",
            lambda start, p, q, n: visits(start, q, n) @ kl_divergence(p, q),
        ),
        Mistake(
            "moved_too_soon",
            "This is the result for a sequence that begins a day later. The first step sets out "
            "from `start` itself.",
            lambda start, p, q, n: sequence_kl(start @ p, p, q, n),
        ),
        Mistake(
            "last_day_only",
            "This compares the two forecasts of the last day alone. Compare whole sequences.",
            lambda start, p, q, n: kl_divergence(
                *(start @ np.linalg.matrix_power(moves, n) for moves in (p, q))
            ),
        ),
        Mistake(
            "cross_entropy",
            "This is the cross-entropy of the sequences. Take away what the truth itself loses.",
            lambda start, p, q, n: visits(start, p, n) @ cross_entropy(p, q),
        ),
    ),
    alternatives=(by_working_back, by_pairs),
)

EXERCISES = (JENSEN_SHANNON, SEQUENCE_KL)
