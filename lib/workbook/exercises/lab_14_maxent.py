"""Lab 14: the normal's entropy, the exponential family, a solver, and waiting times."""

import math
from collections.abc import Callable

import numpy as np

from mlcore import information, maxent
from mlcore.activations import softmax
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake


def spreads(rng: np.random.Generator) -> Cases:
    yield (np.array([1.0, 2.0]),)
    yield (3.0,)
    yield (np.array([0.01, 1000.0]),)
    for size in (3, 5, 8):
        yield (rng.uniform(0.05, 9, size),)


NORMAL_ENTROPY = Exercise(
    "normal_entropy(sd)",
    section="The normal distribution",
    reference=information.normal_entropy,
    cases=spreads,
    ruled_out=("mlcore.information.normal_entropy",),
    hints=(
        "The entropy depends on the spread alone. At a standard deviation of 1 it is 1.4189.",
        "Equation (14.7) is written in terms of the variance. NumPy has `np.pi` and `np.e`.",
    ),
    mistakes=(
        Mistake(
            "not_squared",
            "This would be right if `sd` were the variance. The variance is its square.",
            lambda sd: 0.5 * np.log(2 * np.pi * np.e * sd),
        ),
        Mistake(
            "no_e",
            "Your result is half a nat short. That half is the mean of the squared term, and it "
            "appears in the formula as the `e`.",
            lambda sd: 0.5 * np.log(2 * np.pi * sd**2),
        ),
        Mistake(
            "no_half",
            "This is twice the entropy. The half comes from the square root in the density.",
            lambda sd: np.log(2 * np.pi * np.e * sd**2),
        ),
        Mistake(
            "sign",
            "This is the mean log-density. Entropy is minus that, and grows with the spread.",
            lambda sd: -information.normal_entropy(sd),
        ),
        Mistake(
            "bits",
            "This is in bits. Use the natural logarithm for nats.",
            lambda sd: information.normal_entropy(sd, base=2),
        ),
    ),
    alternatives=(
        lambda sd: np.log(sd) + (1 + math.log(math.tau)) / 2,
        lambda sd: np.log(sd * math.sqrt(2 * math.pi * math.e)),
    ),
)


def families(rng: np.random.Generator) -> Cases:
    yield np.array([[0], [1], [2]]), np.log([2])
    yield np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]), np.array([1.0, -0.5])
    yield np.array([[999.0], [1000.0], [-1000.0]]), np.array([2.0])
    yield np.array([[999.0], [1000.0]]), np.array([-2.0])
    for shape in [(6, 1), (5, 3), (4, 2), (2, 3), (7, 4)]:
        yield rng.normal(size=shape), rng.normal(size=shape[1])


EXPONENTIAL_FAMILY = Exercise(
    "exponential_family(features, multipliers)",
    section="The exponential family",
    reference=maxent.exponential_family,
    cases=families,
    ruled_out=(
        "mlcore.maxent.exponential_family",
        "mlcore.activations.softmax",
        "mlcore.activations.log_softmax",
        "scipy.special.softmax",
        "scipy.special.log_softmax",
    ),
    hints=(
        "Equation (14.2) has three steps: one weighted sum for each outcome, the exponential, and "
        "a division that makes the total 1.",
        "Adding one number to all the weighted sums changes no probability. Choose that number "
        "so that the largest sum becomes 0.",
    ),
    mistakes=(
        Mistake(
            "sign",
            "Your distribution tilts the wrong way. Many books put a minus sign in the exponent; "
            "ours leaves it inside the multipliers.",
            lambda features, multipliers: softmax(-features @ multipliers),
        ),
        Mistake(
            "no_partition_function",
            "These do not sum to 1. Divide by their total, the partition function.",
            lambda features, multipliers: np.exp(features @ multipliers),
        ),
        Mistake(
            "overflow",
            "Small weighted sums come out right, and extreme ones give `nan`. Most likely the "
            "exponentials overflow, or are all rounded to 0. Neither can happen if the largest "
            "exponent is 0.",
            lambda f, multipliers: np.exp(f @ multipliers) / np.exp(f @ multipliers).sum(),
        ),
        Mistake(
            "clipped",
            "Very large weighted sums that differ get equal probabilities, as happens when they "
            "are clipped. Moving them all by the same amount would change no probability.",
            lambda f, multipliers: softmax(np.clip(f @ multipliers, -700, 700)),
        ),
        Mistake(
            "shifted_on_top_only",
            "These are in the right proportions, but do not sum to 1. Perhaps the weighted sums "
            "are shifted in the numerator and not in the total.",
            lambda f, m: np.exp(f @ m - np.max(f @ m)) / np.exp(f @ m).sum(),
        ),
        Mistake(
            "elementwise_product",
            "Your result has a number for each feature of each outcome, as happens with `*` in "
            "place of `@`. An outcome's weighted features are added up inside the exponential.",
            lambda f, multipliers: softmax((f * multipliers).ravel()).reshape(f.shape),
        ),
    ),
    alternatives=(
        lambda f, multipliers: np.exp(f @ multipliers - np.logaddexp.reduce(f @ multipliers)),
        lambda f, multipliers: [1 / np.exp((f - row) @ multipliers).sum() for row in f],
    ),
)


def mean_at(values: Array, multiplier: float) -> float:
    return float(softmax(multiplier * values) @ values)


def solve_multiplier(values: Array, mean: float) -> float:
    if not np.min(values) < mean < np.max(values):
        # A misnumbered die asks this. End as a learner's search would, so that its slip is named.
        return math.copysign(5, mean - np.mean(values))
    return maxent.solve_maxent(values, mean).multipliers[0]


def by_bisection(
    values: Array, mean: float, n_steps: int = 25, rising: bool = True, low: float = -5.0
) -> float:
    high = 5.0
    for _ in range(n_steps):
        middle = (low + high) / 2
        low, high = (middle, high) if (mean_at(values, middle) < mean) == rising else (low, middle)
    return (low + high) / 2


def by_newton(values: Array, mean: float, n_steps: int = 40, longest: float = 0.25) -> float:
    multiplier = 0.0
    for _ in range(n_steps):
        p = softmax(multiplier * values)
        step = (mean - p @ values) / (p @ (values - p @ values) ** 2)
        multiplier += max(-longest, min(longest, step))
    return multiplier


def targets(rng: np.random.Generator) -> Cases:
    yield np.arange(1, 7), 4.5
    yield np.array([0, 1]), 0.2
    yield np.array([3.0, -1.0, 1.0]), 1.0
    for multiplier in (-4.7, 4.7):
        yield np.array([0.0, 0.5, 1.0]), mean_at(np.array([0.0, 0.5, 1.0]), multiplier)
    lopsided = np.append(np.arange(10) / 10, 20)  # a full Newton step from 0 never comes back
    yield lopsided, 17.0
    for size in (3, 5, 8):
        values = rng.permutation(size) + rng.uniform(-3, -2.5, size)
        yield values, mean_at(values, rng.choice([-1, 1]) * rng.uniform(0.2, 1))


SOLVE_MULTIPLIER = Exercise(
    "solve_multiplier(values, mean)",
    section="Finding the multipliers",
    reference=solve_multiplier,
    cases=targets,
    points=2,
    rtol=0,
    atol=1.1e-6,
    ruled_out=("mlcore.maxent.solve_maxent",),
    hints=(
        "First work out the mean that one trial multiplier gives. `exponential_family` wants the "
        "values as a column, and the multiplier in an array.",
        "Keep an interval that must hold the answer. Try its midpoint, and keep the half on the "
        "side of the target. Repeat until the interval is narrow enough.",
    ),
    mistakes=(
        Mistake(
            "sign",
            "The size is right and the sign is not. A positive multiplier raises the mean.",
            lambda values, mean: -solve_multiplier(values, mean),
        ),
        Mistake(
            "wrong_half",
            "Your result is at or beyond the end of the range from -5 to 5. A search may be "
            "moving the wrong way: when the mean is too low, the multiplier must go up.",
            lambda values, mean: by_bisection(values, mean, rising=False),
            lambda value, values, mean: 4.99 < abs(value) < 1000,
        ),
        Mistake(
            "stopped_early",
            "Your result is close, but not within one millionth. A grid may be too coarse, or a "
            "search may stop too soon: the error of the multiplier can be larger than that of the "
            "mean.",
            lambda values, mean: by_bisection(values, mean, n_steps=10),
            lambda value, values, mean: abs(float(value) - solve_multiplier(values, mean)) < 0.02,
        ),
        Mistake(
            "positive_only",
            "Your result is about 0 where it should be negative. A mean below the plain average "
            "of the values needs a negative multiplier.",
            lambda values, mean: by_bisection(values, mean, low=0),
        ),
        Mistake(
            "overshoot",
            "Your code fails on lopsided values, just as Newton's method does when a step flies "
            "far past the answer, to where the variance is almost 0. A limit on the step avoids "
            "that, and so does halving an interval.",
            lambda values, mean: by_newton(values, mean, longest=np.inf),
        ),
        Mistake(
            "one_newton_step",
            "This is where a single step of Newton's method lands. The mean is not a straight "
            "line in the multiplier, so one step is not enough.",
            lambda values, mean: by_newton(values, mean, 1, np.inf),
        ),
    ),
    alternatives=(by_bisection, by_newton),
)


def loaded_die(n_faces: int, mean: float) -> Array:
    return maxent.solve_maxent(np.arange(1, n_faces + 1), mean).p


def die_by_polynomial(n_faces: int, mean: float) -> Array:
    faces = np.arange(1, n_faces + 1)
    roots = np.roots((faces - mean)[::-1])
    ratio = roots[np.argmin(np.abs(np.angle(roots)))].real
    return ratio**faces / np.sum(ratio**faces)


def die_with(solver: Callable[[Array, float], float], faces: Array, mean: float) -> Array:
    return softmax(solver(faces, mean) * faces)


def dice(rng: np.random.Generator) -> Cases:
    yield 3, 17 / 7
    yield 6, 4.5
    yield 6, 3.5
    yield 2, 1.1
    yield 20, 19.9
    for n_faces in (4, 8, 12):
        yield n_faces, rng.uniform(1.1, n_faces - 0.1)


LOADED_DIE = Exercise(
    "loaded_die(n_faces, mean)",
    section="Finding the multipliers",
    reference=loaded_die,
    cases=dice,
    rtol=0,
    atol=1e-4,
    ruled_out=("mlcore.maxent.solve_maxent",),
    hints=(
        "The die has one feature, the number on the face. You have written both steps already.",
        "Make the array of faces, solve for its multiplier, and turn that into probabilities.",
    ),
    mistakes=(
        Mistake(
            "faces_from_zero",
            "This is the die for faces numbered from 0, so it is tilted too far towards its top. "
            "They should start at 1.",
            lambda n, mean: die_with(by_bisection, np.arange(n), mean),
        ),
        Mistake(
            "last_face_missing",
            "The last face is missing. A likely cause is that a range stops just before its "
            "second argument.",
            lambda n, mean: die_with(by_bisection, np.arange(1, n), mean),
        ),
        Mistake(
            "mean_as_multiplier",
            "This is the die whose multiplier equals `mean`. The multiplier has to be solved for.",
            lambda n, mean: softmax(mean * np.arange(1, n + 1)),
        ),
        Mistake(
            "not_normalised",
            "These do not sum to 1. Divide by their total, as your `exponential_family` does.",
            lambda n, mean: np.exp(
                solve_multiplier(np.arange(1, n + 1), mean) * np.arange(1, n + 1)
            ),
        ),
        Mistake(
            "multiplier_returned",
            "This is the multiplier. Go on to turn it into a probability for each face.",
            lambda n, mean: solve_multiplier(np.arange(1, n + 1), mean),
        ),
    ),
    alternatives=(die_by_polynomial, lambda n, mean: die_with(by_newton, np.arange(n), mean - 1)),
)


def exponential_fit(gaps: Array) -> tuple[float, float]:
    return 1 / np.mean(gaps), 1 + np.log(np.mean(gaps))


def waiting_times(rng: np.random.Generator) -> Cases:
    yield (np.array([1.0, 2.0, 9.0]),)
    yield (np.array([1, 0, 11]),)
    yield (np.array([0.05, 0.1, 0.45]),)
    for size in (6, 15, 40):
        yield (rng.exponential(rng.uniform(3, 300), size),)


EXPONENTIAL_FIT = Exercise(
    "exponential_fit(gaps)",
    section="Waiting times",
    reference=exponential_fit,
    cases=waiting_times,
    hints=(
        "Only one summary of the sample matters: the one that MAXENT was told.",
        "Equation (14.9) gives the entropy from the mean gap. Long gaps mean a low rate.",
    ),
    mistakes=(
        Mistake(
            "mean_for_rate",
            "Your first number is the mean gap, in time per event. A rate is events per time.",
            lambda gaps: (gaps.mean(), exponential_fit(gaps)[1]),
        ),
        Mistake(
            "rate_in_entropy",
            "Your entropy is 1 plus the logarithm of the rate. Longer gaps are more uncertain, so "
            "it should grow with the mean.",
            lambda gaps: (1 / gaps.mean(), 1 - np.log(gaps.mean())),
        ),
        Mistake(
            "swapped",
            "Your two numbers are in the wrong order. Return the rate first.",
            lambda gaps: exponential_fit(gaps)[::-1],
        ),
        Mistake(
            "mean_of_logarithms",
            "Your entropy is 1 plus the mean of the logarithms of the gaps. It needs the "
            "logarithm of their mean.",
            lambda gaps: (1 / gaps.mean(), 1 + np.log(gaps).mean()),
        ),
        Mistake(
            "one_missing",
            "The entropy is 1 too small. That 1 is the mean of the exponent.",
            lambda gaps: (1 / gaps.mean(), np.log(gaps.mean())),
        ),
        Mistake(
            "zeros_dropped",
            "This is the result without the gap of 0, which counts like any other. Only the gamma "
            "needs the logarithm of each gap.",
            lambda gaps: exponential_fit(gaps[gaps > 0]),
        ),
        Mistake(
            "mean_of_rates",
            "Your rate is the mean of one over each gap. It should be one over the mean gap.",
            lambda gaps: (np.mean(1 / gaps), exponential_fit(gaps)[1]),
        ),
    ),
    alternatives=(
        lambda gaps: [len(gaps) / sum(gaps), 1 - math.log(len(gaps) / sum(gaps))],
        lambda gaps: np.array([gaps.mean() ** -1, np.log(np.e * gaps.mean())]),
    ),
)


def cost(part: Array) -> float:
    return len(part) * exponential_fit(part)[1]


def change_point(
    gaps: Array, shortest: int, score: Callable[[Array], float] = cost, end: int = 1
) -> int:
    cuts = range(shortest, len(gaps) - shortest + end)
    return min(cuts, key=lambda n: score(gaps[:n]) + score(gaps[n:]))


def change_point_by_sums(gaps: Array, shortest: int) -> int:
    n = np.arange(shortest, len(gaps) - shortest + 1)
    before, later = np.cumsum(gaps)[n - 1], len(gaps) - n
    return n[np.argmin(n * np.log(before / n) + later * np.log((gaps.sum() - before) / later))]


def records(rng: np.random.Generator) -> Cases:
    yield np.array([1.0, 2.0, 1.0, 30.0, 50.0]), 1
    yield np.array([1.0, 20.0, 30.0, 20.0, 90.0, 200.0, 150.0, 300.0]), 2
    yield np.array([5.0, 9.0, 8.0, 9.0, 30.0, 25.0, 35.0, 30.0, 4.0]), 1
    yield np.array([900.0, 2.0, 3.0, 1.0, 2.0, 3.0]), 2
    yield np.array([3.0, 2.0, 1.0, 3.0, 2.0, 900.0]), 2
    for n_before, n_after in [(4, 9), (10, 5), (7, 7), (12, 3), (3, 8), (6, 11), (9, 9)]:
        before = rng.exponential(rng.choice([3, 30]), n_before)
        yield np.append(before, rng.exponential(10, n_after)), int(rng.integers(1, 4))


def change_point_by_entropies(gaps: Array, shortest: int) -> int:
    def total(n: int) -> float:
        before, after = (1 + np.log(part.mean()) for part in (gaps[:n], gaps[n:]))
        return n * before + (len(gaps) - n) * after

    return min(range(shortest, len(gaps) - shortest + 1), key=total)


CHANGE_POINT = Exercise(
    "change_point(gaps, shortest)",
    section="Waiting times",
    reference=change_point,
    cases=records,
    points=2,
    hints=(
        "Write down the total loss of one cut first, using `exponential_fit` on each side.",
        "Try every allowed size of the earlier period, from `shortest` up to and including the "
        "size that leaves `shortest` gaps for the later one. Keep the best.",
    ),
    mistakes=(
        Mistake(
            "unweighted",
            "This is the cut with the least plain sum of the two entropies. Each is a loss per "
            "gap, so it counts once for every gap in its period.",
            lambda gaps, shortest: change_point(
                gaps, shortest, lambda part: cost(part) / len(part)
            ),
        ),
        Mistake(
            "greatest_cost",
            "This is the cut with the greatest total loss, and the best one has the least. "
            "Perhaps a sign is reversed, or a maximum is taken.",
            lambda gaps, shortest: change_point(gaps, shortest, lambda part: -cost(part)),
        ),
        Mistake(
            "position_in_list",
            "Your result is too small by `shortest`, as a position in a list of the allowed cuts "
            "would be. Return the number of gaps in the earlier period.",
            lambda gaps, shortest: change_point(gaps, shortest) - shortest,
        ),
        Mistake(
            "last_cut_missed",
            "Your result is wrong when the best cut is the last allowed one, which leaves exactly "
            "`shortest` gaps after it. A range may be stopping one short.",
            lambda gaps, shortest: change_point(gaps, shortest, end=0),
        ),
        Mistake(
            "shortest_ignored",
            "One of your periods holds fewer than `shortest` gaps.",
            lambda gaps, shortest: change_point(gaps, 1),
        ),
    ),
    alternatives=(
        change_point_by_sums,
        lambda gaps, shortest: len(gaps) - change_point(gaps[::-1], shortest),
        change_point_by_entropies,
    ),
)

EXERCISES = (
    NORMAL_ENTROPY,
    EXPONENTIAL_FAMILY,
    SOLVE_MULTIPLIER,
    LOADED_DIE,
    EXPONENTIAL_FIT,
    CHANGE_POINT,
)
