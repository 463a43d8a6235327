"""Lab 2's extension: combining odds ratios with a bug, and moving a model to another island."""

import numpy as np

from mlcore.activations import logit, odds, sigmoid
from mlcore.arrays import Array
from workbook.checking.exercise import Cases, Exercise, Mistake


def after_evidence(q: float, ratios: Array) -> list[float]:
    """Return the probability after each odds ratio in turn has been applied."""
    start = odds(q)
    current = start
    probabilities = []
    for ratio in ratios:
        current = start * ratio
        probabilities.append(current / (1 + current))
    return probabilities


def accumulated(q: float, ratios: Array) -> Array:
    return sigmoid(logit(q) + np.cumsum(np.log(ratios)))


def evidence(rng: np.random.Generator) -> Cases:
    yield 0.2, np.array([4.0, 3.0])
    yield 0.75, np.array([2.0, 1.0, 0.5])
    for size in (2, 4, 7):
        yield rng.uniform(0.05, 0.95), rng.lognormal(size=size)


def from_odds(the_odds: Array) -> Array:
    return the_odds / (1 + the_odds)


AFTER_EVIDENCE = Exercise(
    "after_evidence(q, ratios)",
    section="Back to the penguins",
    reference=accumulated,
    buggy=after_evidence,
    cases=evidence,
    ruled_out=("scipy.special.expit",),
    hints=(
        "Work the example by hand, as odds. Then print `current` inside the loop, and compare.",
        "The first probability is right and the second is not. What should the second ratio "
        "multiply?",
    ),
    mistakes=(
        Mistake(
            "odds_returned",
            "These are the right odds. Turn each back into a probability.",
            lambda q, ratios: odds(q) * np.cumprod(ratios),
        ),
        Mistake(
            "ratios_added",
            "This is the result when each ratio is added to the odds. An odds ratio multiplies "
            "them; it is its logarithm that is added, to the logit.",
            lambda q, ratios: sigmoid(np.log(odds(q) + np.cumsum(ratios))),
        ),
        Mistake(
            "probability_as_odds",
            "This is the result of starting from odds equal to `q`. That is a probability, so "
            "convert it first.",
            lambda q, ratios: accumulated(q / (1 + q), ratios),
        ),
        Mistake(
            "only_the_last",
            "This is the final probability alone. Return one for each ratio.",
            lambda q, ratios: accumulated(q, ratios)[-1],
        ),
    ),
    alternatives=(
        lambda q, ratios: 1 / (1 + (1 - q) / (q * np.cumprod(ratios))),
        lambda q, ratios: [q * r / (q * r + 1 - q) for r in np.cumprod(ratios)],
        lambda q, ratios: from_odds(odds(q) * np.cumprod(ratios)),
    ),
)


def for_new_share(q: Array, old_share: float, new_share: float) -> Array:
    return sigmoid(logit(q) - logit(old_share) + logit(new_share))


def by_reweighting(q: Array, old_share: float, new_share: float) -> Array:
    positive, negative = q * new_share / old_share, (1 - q) * (1 - new_share) / (1 - old_share)
    return positive / (positive + negative)


def islands(rng: np.random.Generator) -> Cases:
    yield np.array([0.25, 0.5, 0.9]), 0.25, 0.1
    yield np.array([0.5, 0.8]), 0.5, 0.2
    for size in (1, 4, 7):
        yield rng.uniform(0.01, 0.99, size), rng.uniform(0.1, 0.4), rng.uniform(0.55, 0.9)


FOR_NEW_SHARE = Exercise(
    "for_new_share(q, old_share, new_share)",
    section="Back to the penguins",
    reference=for_new_share,
    cases=islands,
    points=2,
    ruled_out=("scipy.special.expit", "scipy.special.logit"),
    hints=(
        "Among birds of one mass, the odds are the number of Gentoos over the number of others. "
        "What happens to that ratio if every Gentoo on the island is doubled?",
        "Whatever multiplies the odds of the whole island multiplies the odds at every mass by "
        "the same factor. Find that factor from the two shares.",
    ),
    mistakes=(
        Mistake(
            "probability_scaled",
            "These are the probabilities multiplied by the ratio of the shares, which could pass "
            "1. It is the odds that are multiplied.",
            lambda q, old, new: q * new / old,
        ),
        Mistake(
            "ratio_of_shares",
            "Your odds are multiplied by the ratio of the two shares. The negative class changes "
            "too, so the factor is the ratio of their odds.",
            lambda q, old, new: sigmoid(logit(q) + np.log(new / old)),
        ),
        Mistake(
            "shares_swapped",
            "Your probabilities move the wrong way. Where the positive class is rarer, every "
            "probability should fall.",
            lambda q, old, new: for_new_share(q, new, old),
        ),
        Mistake(
            "old_share_kept",
            "This is right only when the old share is one half. The model's probabilities already "
            "reflect the old share, and that has to be taken out.",
            lambda q, old, new: for_new_share(q, 0.5, new),
        ),
        Mistake(
            "odds_returned",
            "These are the right odds. Turn them back into probabilities.",
            lambda q, old, new: odds(for_new_share(q, old, new)),
        ),
        Mistake(
            "sigmoid_of_odds",
            "This is the sigmoid of the right odds, so it can never fall below one half. The "
            "sigmoid turns log odds into a probability, not the odds themselves.",
            lambda q, old, new: sigmoid(odds(for_new_share(q, old, new))),
        ),
    ),
    alternatives=(
        by_reweighting,
        lambda q, old, new: 1 / (1 + odds(old) / odds(new) / odds(q)),
        lambda q, old, new: from_odds(odds(q) * (odds(new) / odds(old))),
    ),
)

EXERCISES = (AFTER_EVIDENCE, FOR_NEW_SHARE)
