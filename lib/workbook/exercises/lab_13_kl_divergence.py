"""Lab 13: cross-entropy, KL divergence, and fitting by minimising it."""

import math
from collections.abc import Callable

import numpy as np

from mlcore import information
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Formula, Mistake

Family = Callable[[float], Array]

READY_MADE = (
    "mlcore.information.cross_entropy",
    "mlcore.information.kl_divergence",
    "mlcore.information.expected_log",
    "mlcore.losses.kl_loss",
    "scipy.stats.entropy",
    "scipy.special.rel_entr",
    "scipy.special.kl_div",
)


def pairs(rng: np.random.Generator) -> Cases:
    yield np.array([0.75, 0.25]), np.array([0.4, 0.6])
    yield np.array([0.5, 0.25, 0.25]), np.array([0.5, 0.25, 0.25])
    yield np.array([0.5, 0.0, 0.5]), np.array([0.2, 0.5, 0.3])
    yield np.array([0.5, 0.5, 0.0]), np.array([0.25, 0.75, 0.0])
    yield np.array([0.5, 0.5]), np.array([1.0, 0.0])
    yield np.array([0.5, 0.5]), np.array([1.0, 1e-20])  # unlikely is not impossible
    for size in (3, 4, 5, 7, 12, 20):
        yield rng.dirichlet(np.full(size, 2)), rng.dirichlet(np.full(size, 2))


def cross_entropy(p: Array, q: Array) -> float:
    """Makes no check that p and q sum to 1, because a learner's answer makes none."""
    return float(-information.expected_log(np.asarray(p), np.asarray(q)))


def kl_divergence(p: Array, q: Array) -> float:
    return cross_entropy(p, q) - cross_entropy(p, p)


IGNORES_IMPOSSIBLE = (
    "The forecast gives probability 0 to an outcome that can happen, so the result must be "
    "infinite. Yours leaves that outcome out. Only those where `p` is 0 add nothing."
)
CLIPPED = (
    "Your result goes wrong where the forecast gives an outcome that can happen little or "
    "no chance. With no chance it must be infinite. Clipping `q`, adding a little to it "
    "and `np.nan_to_num` all hide that."
)


def is_capped(value: float, p: Array, q: Array) -> bool:
    has_tiny = np.min(q, where=np.greater(p, 0), initial=1) < 1e-12
    return bool(has_tiny and 5 < value < cross_entropy(p, q))


CROSS_ENTROPY = Exercise(
    "cross_entropy(p, q)",
    section="The price of a forecast",
    reference=cross_entropy,
    cases=pairs,
    ruled_out=READY_MADE,
    hints=(
        "One distribution says how surprising each outcome is, and the other how often it comes.",
        "Make a mask of the outcomes that can happen, and apply that one mask to both arrays. "
        "NumPy's logarithm of 0 is minus infinity, which is what the remaining zeros need.",
    ),
    mistakes=(
        Mistake(
            "swapped",
            "The roles are reversed. The truth `p` gives the weights, and the forecast `q` goes "
            "inside the logarithm.",
            lambda p, q: cross_entropy(q, p),
        ),
        Mistake(
            "sign",
            "A mean surprisal is never negative. The sum has a minus sign in front.",
            lambda p, q: -cross_entropy(p, q),
        ),
        Mistake(
            "bits",
            "This is in bits. Use the natural logarithm.",
            lambda p, q: cross_entropy(p, q) / np.log(2),
        ),
        Mistake(
            "zero_times_infinity",
            "An outcome where both are 0 gave `nan`. It never happens, so it should add nothing.",
            lambda p, q: -np.sum(p * np.log(q)),
        ),
        Mistake(
            "ignores_impossible",
            IGNORES_IMPOSSIBLE,
            lambda p, q: cross_entropy(p[q > 0], q[q > 0]),
        ),
        Mistake(
            "clipped",
            CLIPPED,
            lambda p, q: cross_entropy(p, np.maximum(q, 1e-12)),
            recognise=is_capped,
        ),
        Mistake(
            "any_zero_infinite",
            "Your result is infinite even when `q` is 0 only where `p` is 0 too. Such an outcome "
            "never happens, so it should add nothing.",
            lambda p, q: cross_entropy(p, q) if q.all() else np.inf,
        ),
        Mistake(
            "separate_masks",
            "Your code behaves as if the zeros of `p` and of `q` were dropped separately, so that "
            "the outcomes no longer line up. The same outcomes must be dropped from both: those "
            "where `p` is 0.",
            lambda p, q: -np.sum(p[p > 0] * np.log(q[q > 0])),
        ),
    ),
    alternatives=(
        lambda p, q: -np.nansum(p * np.log(q)),
        lambda p, q: sum(a * np.log(1 / b) for a, b in zip(p, q) if a > 0),
    ),
)

KL_DIVERGENCE = Exercise(
    "kl_divergence(p, q)",
    section="The avoidable part",
    reference=kl_divergence,
    cases=pairs,
    ruled_out=READY_MADE,
    hints=(
        "The divergence is the forecast's mean loss, less that of the truth itself.",
        "Entropy is the cross-entropy of a distribution with itself, so (13.2) needs nothing "
        "beyond exercise 1. If you use (13.3) instead, drop the outcomes where `p` is 0 first.",
    ),
    mistakes=(
        Mistake(
            "swapped",
            "This is KL(q || p). The truth `p` gives the weights, and goes on top of the ratio.",
            lambda p, q: kl_divergence(q, p),
        ),
        Mistake(
            "cross_entropy",
            "This is the cross-entropy. Take away the part that no forecast can avoid.",
            cross_entropy,
        ),
        Mistake(
            "sign",
            "This is minus the divergence, and a divergence is never negative. Perhaps a ratio is "
            "upside down, or a subtraction is the wrong way round.",
            lambda p, q: -kl_divergence(p, q),
        ),
        Mistake(
            "entropy_of_forecast",
            "This is the cross-entropy less the entropy of the forecast. It should be less that "
            "of the truth.",
            lambda p, q: cross_entropy(p, q) - cross_entropy(q, q),
        ),
        Mistake(
            "zero_times_infinity",
            "An outcome where `p` is 0 gave `nan`. It never happens, so it should add nothing.",
            lambda p, q: np.sum(p * np.log(p / q)),
        ),
        Mistake(
            "ignores_impossible",
            IGNORES_IMPOSSIBLE,
            lambda p, q: kl_divergence(p[q > 0], q[q > 0]),
        ),
        Mistake(
            "bits",
            "This is the divergence in bits. Use the natural logarithm.",
            lambda p, q: kl_divergence(p, q) / np.log(2),
        ),
        Mistake(
            "clipped",
            CLIPPED,
            lambda p, q: kl_divergence(p, np.maximum(q, 1e-12)),
            recognise=is_capped,
        ),
        Mistake(
            "entropy_added",
            "This is the cross-entropy plus the entropy. It should be their difference; each "
            "already has a minus sign inside.",
            lambda p, q: cross_entropy(p, q) + cross_entropy(p, p),
        ),
        Mistake(
            "logarithms_divided",
            "This is the result with log p divided by log q. The logarithm of a ratio is their "
            "difference.",
            lambda p, q: np.sum(p[p > 0] * np.log(p[p > 0]) / np.log(q[p > 0])),
        ),
    ),
    alternatives=(
        lambda p, q: np.nansum(p * np.log(p / q)),
        lambda p, q: np.where(p > 0, p * (np.log(p) - np.log(q)), 0).sum(),
        lambda p, q: information.kl_divergence(p, q),
    ),
)


def risks(rng: np.random.Generator) -> Cases:
    yield 0.3, np.array([0.05, 0.3, 0.6])
    yield 0.75, np.array([0.5])
    yield 0.0, np.array([0.1, 0.5])
    yield 1.0, np.array([0.1, 0.5])
    for size in (2, 4, 7):
        yield rng.uniform(0.05, 0.45), rng.uniform(0.01, 0.99, size)


def coin(heads: float) -> Array:
    return np.array([1 - heads, heads])


def bernoulli_kl(p: float, q: Array) -> Array:
    return np.array([kl_divergence(coin(p), coin(risk)) for risk in q])


BERNOULLI_KL = Exercise(
    "bernoulli_kl(p, q)",
    section="The avoidable part",
    reference=bernoulli_kl,
    cases=risks,
    ruled_out=READY_MADE,
    hints=(
        "Each number here stands for a distribution with two outcomes.",
        "Build the truth's two probabilities once. Then, for each forecast, build its two and "
        "call your `kl_divergence`, which already copes with a zero in the truth.",
    ),
    mistakes=(
        Mistake(
            "one_term",
            "This is the term for the event happening, alone. Its not happening has a term too.",
            lambda p, q: p * np.log(p / q),
        ),
        Mistake(
            "swapped",
            "The truth and the forecast have changed places. The weights come from `p`.",
            lambda p, q: [kl_divergence(coin(risk), coin(p)) for risk in q],
        ),
        Mistake(
            "cross_entropy",
            "This is the cross-entropy, which is not zero at `q = p`. Subtract the entropy.",
            lambda p, q: -p * np.log(q) - (1 - p) * np.log(1 - q),
        ),
        Mistake(
            "zero_times_infinity",
            "Your result is `nan` when `p` is 0 or 1, most likely from zero times infinity. That "
            "term should be 0.",
            lambda p, q: p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)),
        ),
        Mistake(
            "forecasts_summed",
            "This is the total of the forecasts' divergences. Return one for each value of `q`.",
            lambda p, q: bernoulli_kl(p, q).sum(),
        ),
        Mistake(
            "whole_sum_zeroed",
            "When `p` is 0 or 1 you return 0 for the whole divergence. Only one of the two terms "
            "vanishes, and the other still counts.",
            lambda p, q: bernoulli_kl(p, q) * (0 < p < 1),
        ),
        Mistake(
            "outcomes_crossed",
            "Each outcome's true probability is compared with the forecast for the other outcome, "
            "so your result is zero at `q = 1 - p`. It should be zero where the forecast equals "
            "the truth.",
            lambda p, q: bernoulli_kl(p, 1 - q),
        ),
    ),
    alternatives=(
        lambda p, q: np.log((p / q) ** p * ((1 - p) / (1 - q)) ** (1 - p)),
        lambda p, q: sum(a * np.log(a / b) for a, b in [(p, q), (1 - p, 1 - q)] if a > 0),
    ),
)


def samples(rng: np.random.Generator) -> Cases:
    yield np.array([1, 0, 1, 1]), 2
    yield np.array([2, 0, 2, 2, 0]), 3
    yield np.array([0, 1, 1]), 5
    yield np.array([2]), 3
    for size, n_outcomes in [(30, 4), (9, 12), (50, 7)]:
        yield rng.integers(n_outcomes, size=size), n_outcomes


def empirical_distribution(sample: Array, n_outcomes: int) -> Array:
    return information.empirical_distribution(sample, range(n_outcomes))


EMPIRICAL_DISTRIBUTION = Exercise(
    "empirical_distribution(sample, n_outcomes)",
    section="When the truth is unknown",
    reference=empirical_distribution,
    cases=samples,
    ruled_out=("mlcore.information.empirical_distribution",),
    hints=(
        "Count each outcome, including those that never occur, and then apply (13.9).",
        "Go through the possible outcomes and compare the sample with each. Or look up "
        "`np.bincount`, and read what it does about outcomes beyond the largest that it sees.",
    ),
    mistakes=(
        Mistake(
            "counts",
            "These are counts. A distribution sums to 1.",
            lambda sample, n: np.bincount(sample, minlength=n),
        ),
        Mistake(
            "only_those_seen",
            "Your result has no place for the outcomes that never occur. Each needs a 0 in its "
            "own place.",
            lambda sample, n: np.unique(sample, return_counts=True)[1] / len(sample),
        ),
        Mistake(
            "stops_at_largest",
            "Your result stops at the largest outcome in the sample. Its length must be "
            "`n_outcomes`.",
            lambda sample, n: np.bincount(sample) / len(sample),
        ),
        Mistake(
            "divided_by_outcomes",
            "These are the counts divided by the number of outcomes. A share is a count divided "
            "by the size of the sample.",
            lambda sample, n: np.bincount(sample, minlength=n) / n,
        ),
        Mistake(
            "repeats_counted_once",
            "An outcome that occurs several times is counted once. Possible causes are setting a "
            "count in place of adding to it, and `+= 1` with an array as the index, which adds "
            "only once to each place.",
            lambda sample, n: np.isin(np.arange(n), sample) / len(sample),
        ),
        Mistake(
            "histogram_range",
            "These are the shares in bins that run from the sample's least value to its greatest, "
            "as `np.histogram`'s do unless told otherwise. Outcome `c` belongs at position `c`.",
            lambda sample, n: np.histogram(sample, bins=n)[0] / len(sample),
        ),
    ),
    alternatives=(
        lambda sample, n: [np.mean(sample == outcome) for outcome in range(n)],
        lambda sample, n: np.eye(n)[sample].mean(axis=0),
    ),
)


def binomial(n: int) -> Formula:
    def probabilities(t: float) -> Array:
        return np.array([math.comb(n, c) * t**c * (1 - t) ** (n - c) for c in range(n + 1)])

    return Formula(f"the binomial probabilities of 0 to {n} heads in {n} tosses", probabilities)


def fits(rng: np.random.Generator) -> Cases:
    bernoulli = Formula("lambda t: np.array([1 - t, t])", coin)
    yield np.array([0, 1, 0, 0]), bernoulli, np.array([0.1, 0.2, 0.5])
    yield np.array([1, 0, 1]), bernoulli, np.array([0.0, 0.3, 0.9, 0.6])
    squared = Formula("lambda t: np.array([1 - t**2, t**2])", lambda t: coin(t**2))
    yield np.array([0, 1, 0]), squared, np.array([0.9, 0.5, -0.5, 0.1])
    yield np.array([0, 1, 0]), squared, np.array([-0.5, 0.9, 0.5])
    yield np.array([0, 1, 0, 1, 0]), binomial(3), np.array([0.15, 0.4])
    yield np.array([0, 1]), bernoulli, np.array([0.3])
    for n, size in [(2, 30), (4, 25), (6, 40)]:
        sample = rng.binomial(n, rng.uniform(0.3, 0.7), size)
        yield sample, binomial(n), rng.permutation(np.arange(1, 10) / 10 + rng.uniform(0, 0.05))


def search(
    sample: Array,
    family: Family,
    candidates: Array,
    loss: Callable[[Array, Array], float] = kl_divergence,
    choose: Callable[[list[float]], np.intp] = np.argmin,
) -> tuple:
    p_hat = empirical_distribution(sample, len(family(candidates[0])))
    losses = [loss(p_hat, family(candidate)) for candidate in candidates]
    return candidates[choose(losses)], losses[choose(losses)]


def by_position(sample: Array, family: Family, candidates: Array) -> tuple:
    return search(sample, lambda index: family(candidates[int(index)]), np.arange(len(candidates)))


def sized_by_sample(sample: Array, family: Family, candidates: Array) -> tuple:
    p_hat = empirical_distribution(sample, sample.max() + 1)
    return search(sample, family, candidates, lambda _, q: kl_divergence(p_hat, q))


def by_likelihood(sample: Array, family: Family, candidates: Array) -> list:
    best = max(candidates, key=lambda candidate: np.log(family(candidate)[sample]).sum())
    shares = np.bincount(sample) / len(sample)
    return [best, np.mean(np.log(shares[sample] / family(best)[sample]))]


def by_sorting(sample: Array, family: Family, candidates: Array) -> tuple:
    table = np.array([family(candidate) for candidate in candidates])
    p_hat = np.eye(table.shape[1])[sample].mean(axis=0)
    divergences = np.nansum(p_hat * np.log(p_hat / table), axis=1)
    return candidates[np.argsort(divergences, kind="stable")[0]], divergences.min()


FIT_BY_KL = Exercise(
    "fit_by_kl(sample, family, candidates)",
    section="When the truth is unknown",
    reference=search,
    cases=fits,
    points=2,
    hints=(
        "Which distribution plays the truth here, and which the forecast?",
        "Call `family` once to learn how many outcomes there are, and build the empirical "
        "distribution. Then list the candidates' divergences; `np.argmin` gives the position of "
        "the first smallest.",
    ),
    mistakes=(
        Mistake(
            "swapped",
            "This is the result with the model first in the divergence. The data play the part of "
            "the truth.",
            lambda sample, family, candidates: search(
                sample, family, candidates, lambda p, q: kl_divergence(q, p)
            ),
        ),
        Mistake(
            "largest",
            "This is the candidate of largest divergence. The likelihood is maximised, and the "
            "divergence is minimised.",
            lambda sample, family, candidates: search(sample, family, candidates, choose=np.argmax),
        ),
        Mistake(
            "position",
            "You returned the best candidate's position. Return the candidate itself.",
            by_position,
        ),
        Mistake(
            "cross_entropy",
            "The candidate is right, but the second value is its cross-entropy. Return its "
            "divergence.",
            lambda sample, family, candidates: search(sample, family, candidates, cross_entropy),
        ),
        Mistake(
            "last_of_a_tie",
            "Two candidates tie, and you kept the later. Keep the first.",
            lambda sample, family, candidates: search(sample, family, candidates[::-1]),
        ),
        Mistake(
            "smallest_of_a_tie",
            "Two candidates tie, and you kept the smaller, as happens when pairs of a divergence "
            "and a candidate are compared whole. Keep the one that comes first.",
            lambda sample, family, candidates: search(sample, family, np.sort(candidates)),
        ),
        Mistake(
            "pair_reversed",
            "Both numbers are right, but the candidate goes first and its divergence second.",
            lambda sample, family, candidates: search(sample, family, candidates)[::-1],
        ),
        Mistake(
            "sized_by_sample",
            "Your code fails when the model has outcomes beyond the largest in the sample. The "
            "number of outcomes is the length of what `family` returns.",
            sized_by_sample,
        ),
    ),
    alternatives=(by_likelihood, by_sorting),
)


def normals(rng: np.random.Generator) -> Cases:
    yield 0.0, 1.0, 0.0, 3.0
    yield 1.0, 2.0, 4.0, 2.0
    yield 5.0, 0.5, 5.0, 0.5
    for _ in range(5):
        yield rng.normal(0, 2), rng.uniform(0.3, 3), rng.normal(0, 2), rng.uniform(0.3, 3)


def normal_cross_entropy(mean_p: float, sd_p: float, mean_q: float, sd_q: float) -> float:
    mean_square = sd_p**2 + (mean_p - mean_q) ** 2
    return math.log(2 * math.pi * sd_q**2) / 2 + mean_square / (2 * sd_q**2)


def normal_kl(mean_p: float, sd_p: float, mean_q: float, sd_q: float) -> float:
    entropy = float(information.normal_entropy(sd_p))
    return normal_cross_entropy(mean_p, sd_p, mean_q, sd_q) - entropy


def by_integration(mean_p: float, sd_p: float, mean_q: float, sd_q: float) -> float:
    u, width = np.linspace(-10, 10, 201, retstep=True)
    log_ratio = np.log(sd_q / sd_p) - u**2 / 2 + ((mean_p + sd_p * u - mean_q) / sd_q) ** 2 / 2
    return float(np.exp(-(u**2) / 2) @ log_ratio * width / np.sqrt(2 * np.pi))


NORMAL_KL = Exercise(
    "normal_kl(mean_p, sd_p, mean_q, sd_q)",
    section="The order matters",
    reference=normal_kl,
    cases=normals,
    points=2,
    hints=(
        "Equation (13.7) is the mean, under p, of log p(x) - log q(x). Write that difference out: "
        "it is a constant and two squares.",
        "You need no integrals. Under p, the mean squared distance of x from any point is the "
        "variance of p plus the squared distance of its mean from that point. A problem in "
        "the chapter does the case of equal spreads.",
    ),
    mistakes=(
        Mistake(
            "swapped",
            "This is KL(q || p). Take the mean under the truth, p.",
            lambda mp, sp, mq, sq: normal_kl(mq, sq, mp, sp),
        ),
        Mistake(
            "half_missing",
            "Your result is a half too high, even for equal normals. The square in log p(x) has a "
            "mean too.",
            lambda mp, sp, mq, sq: normal_kl(mp, sp, mq, sq) + 0.5,
        ),
        Mistake(
            "log_upside_down",
            "The logarithm of the ratio of the standard deviations enters your result with the "
            "wrong sign. A density has its standard deviation in the denominator.",
            lambda mp, sp, mq, sq: normal_kl(mp, sp, mq, sq) - 2 * math.log(sq / sp),
        ),
        Mistake(
            "variance_for_sd",
            "This would be right if `sd_p` and `sd_q` were variances. They are standard "
            "deviations.",
            lambda mp, sp, mq, sq: normal_kl(mp, math.sqrt(sp), mq, math.sqrt(sq)),
        ),
        Mistake(
            "cross_entropy",
            "This is the mean of -log q(x) alone, the cross-entropy. Include log p(x) as well.",
            normal_cross_entropy,
        ),
        Mistake(
            "denominator_unbracketed",
            "In your result, the term that should be divided by the variance of q is multiplied "
            "by it. A likely cause: Python reads `a / 2 * b` as `(a / 2) * b`.",
            lambda mp, sp, mq, sq: math.log(sq / sp) + (sp**2 + (mp - mq) ** 2) / 2 * sq**2 - 0.5,
        ),
        Mistake(
            "spreads_not_squared",
            "Your logarithm is right, but the other term has standard deviations where it needs "
            "variances.",
            lambda mp, sp, mq, sq: math.log(sq / sp) + (sp + (mp - mq) ** 2) / (2 * sq) - 0.5,
        ),
        Mistake(
            "mean_put_for_x",
            "This is the log-ratio at the mean of p, not its mean under p. The mean of a square "
            "also includes the variance of x.",
            lambda mp, sp, mq, sq: math.log(sq / sp) + (mp - mq) ** 2 / (2 * sq**2),
        ),
    ),
    alternatives=(
        by_integration,
        lambda mp, sp, mq, sq: (
            ((sp / sq) ** 2 + ((mp - mq) / sq) ** 2 - 1 - np.log((sp / sq) ** 2)) / 2
        ),
    ),
)

EXERCISES = (
    CROSS_ENTROPY,
    KL_DIVERGENCE,
    BERNOULLI_KL,
    EMPIRICAL_DISTRIBUTION,
    FIT_BY_KL,
    NORMAL_KL,
)
