"""Lab 15: deviance, the likelihood ratio, AIC, the gap that it estimates, and choosing by it."""

import math

import numpy as np

from mlcore import criteria
from mlcore.arrays import Array
from mlcore.least_squares import design_matrix, solve_qr
from workbook.checking.exercise import Cases, Exercise, Mistake


def given(q: Array, y: Array) -> Array:
    return q[np.arange(len(y)), y]


def predictions(rng: np.random.Generator) -> Cases:
    yield np.array([[0.5, 0.5], [0.9, 0.1], [0.2, 0.8]]), np.array([1, 0, 0])
    yield np.array([[0.7, 0.3, 0.0], [0.0, 0.4, 0.6]]), np.array([0, 1])
    yield np.array([[1.0, 0.0]]), np.array([1])
    yield np.array([[1.0, 1e-20]]), np.array([1])  # unlikely is not impossible
    for n_rows, n_classes in [(7, 2), (5, 4), (9, 3), (800, 3)]:
        yield rng.dirichlet(np.ones(n_classes), n_rows), rng.integers(n_classes, size=n_rows)


DEVIANCE = Exercise(
    "deviance(q, y)",
    section="Deviance",
    reference=lambda q, y: criteria.deviance(np.log(given(q, y)).sum()),
    cases=predictions,
    ruled_out=(
        "mlcore.criteria.deviance",
        "mlcore.metrics.log_loss",
        "mlcore.losses.binary_cross_entropy",
        "mlcore.logistic.log_likelihood",
        "mlcore.multinomial.log_likelihood",
        "sklearn.metrics.log_loss",
    ),
    hints=(
        "Only one probability in each row matters: the one given to the class that occurred.",
        "Index `q` with two arrays, the row numbers and the classes, to pick those out. Then "
        "apply equation (15.3).",
    ),
    mistakes=(
        Mistake(
            "not_doubled",
            "This is the total surprisal, half the deviance. The factor in front is minus two.",
            lambda q, y: -np.log(given(q, y)).sum(),
        ),
        Mistake(
            "sign",
            "The sign is reversed. Logarithms of probabilities are negative, and deviance is not.",
            lambda q, y: 2 * np.log(given(q, y)).sum(),
        ),
        Mistake(
            "mean",
            "This is the deviance divided by the number of rows. Deviance is a sum, not a mean.",
            lambda q, y: -2 * np.log(given(q, y)).mean(),
        ),
        Mistake(
            "whole_columns",
            "This is the result when every row meets every label, as it does in `q[:, y]`. Each "
            "row counts only with its own label.",
            lambda q, y: -2 * np.log(q[:, y]).sum(),
        ),
        Mistake(
            "predicted_class",
            "This is the result for each row's largest probability. The loss is for the class "
            "that occurred, whether or not it was the favourite.",
            lambda q, y: -2 * np.log(q.max(axis=1)).sum(),
        ),
        Mistake(
            "padded",
            "Your result goes wrong where what occurred was given little or no chance. With no "
            "chance the deviance is infinite. Clipping, padding or skipping that probability would "
            "hide that.",
            lambda q, y: -2 * np.log(given(q, y) + 1e-15).sum(),
            lambda value, q, y: (
                given(q, y).min() < 1e-15 and 0 <= value < -2 * np.log(given(q, y)).sum()
            ),
        ),
        Mistake(
            "zero_times_log_zero",
            "Your result is `nan` when a class that did not occur has probability 0, most likely "
            "from 0 times its logarithm. That class should play no part.",
            lambda q, y: -2 * np.sum(np.eye(q.shape[1])[y] * np.log(q)),
        ),
        Mistake(
            "underflow",
            "Your result is infinite for many rows, most likely because a product of so many "
            "probabilities is rounded to 0. A sum of their logarithms is safe.",
            lambda q, y: -2 * np.log(given(q, y).prod()),
        ),
    ),
    alternatives=(
        lambda q, y: sum(-2 * np.log(row[label]) for row, label in zip(q, y)),
        lambda q, y: 2 * np.log(1 / (q * np.eye(q.shape[1])[y]).sum(axis=1)).sum(),
    ),
)


def deviances(rng: np.random.Generator) -> Cases:
    yield 20.0, 24.0
    yield 9.0, 3.0
    yield 7.5, 7.5
    yield 5000.0, 5003.0
    for _ in range(4):
        yield tuple(rng.uniform(20, 110, 2).tolist())


LIKELIHOOD_RATIO = Exercise(
    "likelihood_ratio(deviance_q, deviance_r)",
    section="The truth cancels",
    # It takes arrays too, as a learner's does: the Akaike weights are such ratios.
    reference=lambda d_q, d_r: np.vectorize(criteria.likelihood_ratio)(-d_q / 2, -d_r / 2)[()],
    cases=deviances,
    atol=0,
    ruled_out=("mlcore.criteria.likelihood_ratio",),
    hints=(
        "Solve equation (15.3) for the log-likelihood. The model of lower deviance is the more "
        "likely one.",
        "A ratio of two exponentials is the exponential of a difference. Subtract first, and "
        "exponentiate once.",
    ),
    mistakes=(
        Mistake(
            "upside_down",
            "This is the ratio of `r` to `q`. When `q` has the lower deviance, the answer is "
            "above 1.",
            lambda d_q, d_r: np.exp((d_q - d_r) / 2),
        ),
        Mistake(
            "not_halved",
            "This is the square of the ratio. A deviance is twice a log-likelihood, so halve it.",
            lambda d_q, d_r: np.exp(d_r - d_q),
        ),
        Mistake(
            "still_a_logarithm",
            "This is the logarithm of the ratio. One step remains.",
            lambda d_q, d_r: (d_r - d_q) / 2,
        ),
        Mistake(
            "ratio_of_deviances",
            "This is a ratio of the deviances. They are on the scale of logarithms, where a ratio "
            "of likelihoods becomes a difference.",
            lambda d_q, d_r: d_q / d_r,
            lambda value, d_q, d_r: d_q != d_r and math.isclose(value, d_r / d_q),
        ),
        Mistake(
            "underflow",
            "Your result is `nan` for large deviances, most likely because each likelihood is "
            "rounded to 0. The difference of the deviances is small enough to use.",
            lambda d_q, d_r: np.exp(-d_q / 2) / np.exp(-d_r / 2),
        ),
    ),
    alternatives=(
        lambda d_q, d_r: math.sqrt(math.exp(d_r - d_q)),
        lambda d_q, d_r: 1 / np.e ** (0.5 * d_q - 0.5 * d_r),
    ),
)


def fits(rng: np.random.Generator) -> Cases:
    yield -10.0, 3
    yield -4.5, 0
    yield 12.5, 4
    for _ in range(4):
        yield rng.uniform(-500, -1), int(rng.integers(3, 30))


AIC = Exercise(
    "aic(log_likelihood, n_parameters)",
    section="Akaike's criterion",
    reference=criteria.aic,
    cases=fits,
    ruled_out=("mlcore.criteria.aic", "statsmodels.tools.eval_measures.aic"),
    hints=(
        "AIC is the training deviance plus the amount by which that flatters the model.",
        "You are given the log-likelihood, so turn it into a deviance first: equation (15.7).",
    ),
    mistakes=(
        Mistake(
            "sign",
            "The log-likelihood has the wrong sign: a better fit must lower the AIC.",
            lambda fit, k: 2 * fit + 2 * k,
        ),
        Mistake(
            "no_penalty",
            "This is the training deviance. AIC adds a penalty for the parameters.",
            lambda fit, k: -2 * fit,
        ),
        Mistake(
            "penalty_not_doubled",
            "Your penalty is 1 for each parameter, and it should be 2: a parameter gains 1 on the "
            "training rows and loses 1 on new ones.",
            lambda fit, k: -2 * fit + k,
        ),
        Mistake(
            "penalty_subtracted",
            "Your parameters lower the AIC. Lower is better, so a penalty must raise it.",
            lambda fit, k: -2 * fit - 2 * k,
        ),
        Mistake(
            "taken_for_deviance",
            "This would be right if the first argument were a deviance. It is a log-likelihood.",
            lambda fit, k: fit + 2 * k,
        ),
        Mistake(
            "logged_again",
            "This would be right if the first argument were a likelihood. It is a logarithm "
            "already.",
            lambda fit, k: -2 * np.log(fit) + 2 * k,
        ),
        Mistake(
            "absolute_value",
            "Your result is wrong when the log-likelihood is positive. A density can exceed 1, so "
            "a deviance can be negative.",
            lambda fit, k: 2 * abs(fit) + 2 * k,
        ),
        Mistake(
            "extra_parameter",
            "Your result is 2 too high, which is one parameter too many. `n_parameters` already "
            "includes everything that is fitted.",
            lambda fit, k: -2 * fit + 2 * (k + 1),
        ),
    ),
    alternatives=(lambda fit, k: 2 * (k - fit), lambda fit, k: np.dot([-2, 2], [fit, k])),
)


def rss(design: Array, y: Array, theta: Array) -> float:
    return np.sum((y - design @ theta) ** 2)


def deviance_gap(design: Array, y: Array, new_design: Array, new_y: Array) -> float:
    theta = solve_qr(design, y)
    return rss(new_design, new_y, theta) - rss(design, y, theta)


def gap_by_densities(design: Array, y: Array, new_design: Array, new_y: Array) -> float:
    theta = np.linalg.solve(design.T @ design, design.T @ y)
    errors = np.array([new_y - new_design @ theta, y - design @ theta])
    test, train = -2 * (-(errors**2) / 2 - np.log(2 * np.pi) / 2).sum(axis=1)
    return test - train


def samples(rng: np.random.Generator) -> Cases:
    yield np.ones((2, 1)), np.array([0.0, 2.0]), np.ones((2, 1)), np.array([4.0, 1.0])
    yield design_matrix([0, 1, 2]), np.array([0.0, 3, 0]), design_matrix([1, 2, 3]), np.ones(3)
    for n_rows, n_inputs in [(8, 1), (12, 3), (20, 4), (9, 2)]:
        old, new = (design_matrix(rng.normal(size=(n_rows, n_inputs))) for _ in range(2))
        yield old, rng.normal(size=n_rows), new, rng.normal(size=n_rows)


DEVIANCE_GAP = Exercise(
    "deviance_gap(design, y, new_design, new_y)",
    section="From training to test",
    reference=deviance_gap,
    cases=samples,
    points=2,
    hints=(
        "There is one fit and there are two scores. Write equation (15.4) for each sample, with "
        "σ = 1, and see what cancels.",
        "The first item that `np.linalg.lstsq` returns is the vector of coefficients. Use that "
        "same vector to get the residuals of both samples.",
    ),
    mistakes=(
        Mistake(
            "refitted",
            "This is the result of a second fit to the new rows, which makes them training rows "
            "too. Both scores belong to the first fit.",
            lambda A, y, B, z: rss(B, z, solve_qr(B, z)) - rss(A, y, solve_qr(A, y)),
        ),
        Mistake(
            "reversed",
            "This is training minus test. The gap is how much worse the new rows score.",
            lambda *sample: -deviance_gap(*sample),
        ),
        Mistake(
            "per_row",
            "This is the gap divided by the number of rows. Deviance is a sum, not a mean.",
            lambda A, y, B, z: deviance_gap(A, y, B, z) / len(y),
        ),
        Mistake(
            "doubled_twice",
            "This is twice the gap. The 2 in the deviance has already cancelled the half in the "
            "Gaussian's exponent.",
            lambda *sample: 2 * deviance_gap(*sample),
        ),
        Mistake(
            "not_squared",
            "This is the difference in length of the two vectors of residuals. RSS is the squared "
            "length.",
            lambda A, y, B, z: rss(B, z, solve_qr(A, y)) ** 0.5 - rss(A, y, solve_qr(A, y)) ** 0.5,
        ),
        Mistake(
            "old_inputs",
            "This compares the new targets with predictions for the old inputs. Theirs are in "
            "`new_design`.",
            lambda A, y, B, z: deviance_gap(A, y, A, z),
        ),
    ),
    alternatives=(
        gap_by_densities,
        lambda A, y, B, z: rss(B, z, np.linalg.pinv(A) @ y) - y @ (y - A @ np.linalg.pinv(A) @ y),
    ),
)


def choose_model(log_likelihoods: Array, n_parameters: Array) -> int:
    scores = np.array(list(map(criteria.aic, log_likelihoods, n_parameters)))
    return int(np.lexsort((n_parameters, scores))[0])


def candidates(rng: np.random.Generator) -> Cases:
    yield np.array([-14.0, -10.0, -9.75]), np.array([1, 2, 3])
    yield np.array([-10.0, -9.25]), np.array([2, 3])
    yield np.array([-10.0, -8.75]), np.array([2, 3])
    yield np.array([-9.0, -14.0, -10.0]), np.array([3, 1, 2])
    yield np.array([-9.0, -10.0, -10.0, -8.0]), np.array([3, 2, 2, 4])
    yield np.array([-14.0, -10.0]), np.array([2, 2])  # one count, but only the second is best
    yield np.array([-3.0]), np.array([5])
    yield np.array([-5000.0, -4998.995]), np.array([2, 3])  # close, but no tie
    for n_models in (4, 5, 6, 7, 8, 9):
        counts = rng.permutation(n_models) + 1
        yield counts - rng.uniform(50, 54, n_models), counts


CHOOSE_MODEL = Exercise(
    "choose_model(log_likelihoods, n_parameters)",
    section="Choosing a model",
    reference=choose_model,
    cases=candidates,
    points=2,
    hints=(
        "Work out every model's AIC first. Then deal with ties as a separate step.",
        "Find the indices whose AIC equals the minimum, and pick among those by their counts. "
        "`np.argmin` returns the first of equal values.",
    ),
    mistakes=(
        Mistake(
            "highest",
            "This is the model of highest AIC. AIC estimates a deviance, so lower is better.",
            lambda fits, counts: np.argmax(counts - fits),
        ),
        Mistake(
            "best_fit",
            "This is the model that fits the training rows best, with no penalty for parameters.",
            lambda fits, counts: np.argmax(fits),
        ),
        Mistake(
            "first_of_tie",
            "Several models share the lowest AIC, and this is the first of them. The simplest "
            "should win.",
            lambda fits, counts: np.argmin(counts - fits),
        ),
        Mistake(
            "position_among_the_best",
            "This is a position among the models of lowest AIC. Turn it back into a position "
            "among all the models.",
            lambda fits, counts: np.argmin(counts[counts - fits == np.min(counts - fits)]),
        ),
        Mistake(
            "score_for_index",
            "This is the lowest AIC itself. Return the position of the model that has it.",
            lambda fits, counts: np.min(2 * counts - 2 * fits),
        ),
        Mistake(
            "count_for_index",
            "This is the winner's number of parameters. Return its position in the arrays.",
            lambda fits, counts: counts[choose_model(fits, counts)],
        ),
        Mistake(
            "count_found_among_all",
            "This model has as many parameters as the winner, but a higher AIC, as happens when "
            "the count is looked up among all the models. Two models can share a count.",
            lambda fits, counts: np.argmax(counts == counts[choose_model(fits, counts)]),
        ),
    ),
    alternatives=(
        lambda fits, k: min(range(len(k)), key=lambda m: (k[m] - fits[m], k[m])),
        lambda fits, k: np.argmin(np.where(k - fits == np.min(k - fits), k, np.inf)),
    ),
)


def averaged_prediction(aics: Array, predictions: Array) -> Array:
    return criteria.akaike_weights(aics) @ predictions


def forecasts(rng: np.random.Generator) -> Cases:
    yield np.array([10.0, 12.0]), np.array([[0.9, 0.5, 0.2], [0.1, 0.5, 0.4]])
    yield np.array([4791.0, 4788.0, 7000.0]), np.array([[0.2, 0.4], [0.6, 0.8], [0.5, 0.5]])
    for n_models, n_cases in [(1, 3), (3, 5), (4, 2), (5, 7), (2, 6), (6, 4)]:
        yield rng.uniform(50, 58, n_models), rng.uniform(size=(n_models, n_cases))


def averaged_by_differences(aics: Array, predictions: Array) -> Array:
    differences = aics - aics.min()
    weights = np.exp(-differences / 2)
    return weights / weights.sum() @ predictions


AVERAGED_PREDICTION = Exercise(
    "averaged_prediction(aics, predictions)",
    section="Choosing a model",
    reference=averaged_prediction,
    cases=forecasts,
    points=2,
    ruled_out=("mlcore.criteria.akaike_weights",),
    hints=(
        "Get the weights first, from equation (15.10), and check that they sum to 1.",
        "Measure each AIC from the lowest before you exponentiate. The weighted sum over the "
        "models is then one matrix product.",
    ),
    mistakes=(
        Mistake(
            "favours_the_worst",
            "Your weights grow with the AIC, so the worst model has most say. Check the sign.",
            lambda aics, q: averaged_prediction(-aics, q),
        ),
        Mistake(
            "not_halved",
            "The best model has too much say. AIC is on the scale of deviance, so halve the "
            "differences before you exponentiate.",
            lambda aics, q: averaged_prediction(2 * aics, q),
        ),
        Mistake(
            "not_normalised",
            "Your weights do not sum to 1. Divide them by their total.",
            lambda aics, q: np.exp((aics.min() - aics) / 2) @ q,
        ),
        Mistake(
            "underflow",
            "Your result is `nan` for some AICs. Most likely the exponentials overflow, or are all "
            "rounded to 0. Neither can happen if the largest exponent is 0.",
            lambda aics, q: np.exp(-aics / 2) @ q / np.exp(-aics / 2).sum(),
        ),
        Mistake(
            "divided_twice",
            "Your result is the right one divided by the number of models. The weights sum to 1 "
            "already, so a weighted sum is a mean.",
            lambda aics, q: averaged_prediction(aics, q) / len(aics),
        ),
    ),
    alternatives=(
        lambda aics, q: np.average(q, axis=0, weights=np.exp((aics.min() - aics) / 2)),
        lambda aics, q: q.T @ np.exp(-aics / 2 - np.logaddexp.reduce(-aics / 2)),
        averaged_by_differences,
    ),
)

EXERCISES = (DEVIANCE, LIKELIHOOD_RATIO, AIC, DEVIANCE_GAP, CHOOSE_MODEL, AVERAGED_PREDICTION)
