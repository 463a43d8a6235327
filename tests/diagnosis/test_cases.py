"""Wrong answers that a gap in the cases would let pass, or would offer as repairs."""

import pytest


@pytest.mark.parametrize(("tie", "mistake"), [("c", "smallest_of_a_tie"), ("-c", None)])
def test_a_tie_is_among_the_cases_in_both_orders(check, tie, mistake):
    code = f"""
        def fit_by_kl(sample, family, candidates):
            p = empirical_distribution(sample, len(family(candidates[0])))
            divergence, _, c = min((kl_divergence(p, family(c)), {tie}, c) for c in candidates)
            return c, divergence
    """
    verdict = check("fit_by_kl", code, diagnose=False)
    assert (verdict.status, verdict.mistake) == ("failed", mistake)


@pytest.mark.parametrize(
    ("margin", "status"),
    [("se[best]", "passed"), ("se[best] ** 2", "failed"), ("1", "failed"), ("1 - se", "failed")],
)
def test_a_standard_error_other_than_1_is_among_the_cases(check, margin, status):
    code = f"""
        def one_se_penalty(alphas, losses):
            means = losses.mean(axis=0)
            se, best = losses.std(axis=0, ddof=1) / np.sqrt(len(losses)), means.argmin()
            return alphas[means <= means[best] + {margin}].max()
    """
    assert check("one_se_penalty", code, diagnose=False).status == status


def test_a_step_with_three_inputs_is_among_the_cases(check):
    code = """
        def run_tape(steps, inputs, forwards):
            values = dict(inputs)
            for result, operation, names in steps:
                values[result] = forwards[operation](*[values[name] for name in names[:2]])
            return values
    """
    assert check("run_tape", code).status != "passed"
    assert check("run_tape", code.replace("[:2]", "")).status == "passed"


@pytest.mark.parametrize(
    ("name", "code", "right", "wrong"),
    [
        (
            "sigmoid",
            """
            def sigmoid(z):
                e = np.exp(-np.abs(z))
                if {}:
                    return np.exp(z) / (1 + np.exp(z))
                return np.where(z >= 0, 1, e) / (1 + e)
            """,
            "np.max(z) < 0",
            "np.sum(z) < 0",
        ),
        (
            "decide_or_refer",
            """
            def decide_or_refer(q, false_positive_cost, false_negative_cost, referral_cost):
                act, wait = (1 - q) * false_positive_cost, q * false_negative_cost
                return np.where(referral_cost < np.minimum(act, wait), 2, {})
            """,
            "wait > act",
            "q > 0.25",
        ),
        (
            "simplest_best",
            """
            def simplest_best(sizes, scores, tolerance):
                good = np.flatnonzero(scores <= {}.min() + tolerance)
                return min(good, key=lambda i: sizes[i])
            """,
            "scores",
            "scores[:-1]",
        ),
        (
            "trace_path",
            """
            def trace_path(X, y, alphas, n_sweeps):
                w, rows = np.zeros(X.shape[1]), []
                for alpha in {}:
                    for j in list(range(len(w))) * n_sweeps:
                        w[j] = best_weight(X, y, w, j, alpha)
                    rows.append(w.copy())
                return np.array(rows)
            """,
            "alphas",
            "sorted(alphas, reverse=True)",
        ),
        (
            "cheapest_threshold",
            """
            def cheapest_threshold(y, q, alarm, miss):
                options = sorted([*{}, np.inf], reverse=True)
                return min(options, key=lambda t: total_cost(y, q, t, alarm, miss))
            """,
            "q",
            "np.arange(101) / 100",
        ),
        (
            "r_squared",
            """
            def r_squared(y, prediction):
                return 1 - mean_squared_error(y, prediction) / mean_squared_error(y, {})
            """,
            "np.full(len(y), y.mean())",
            "np.full_like(y, y.mean())",
        ),
    ],
)
def test_an_answer_that_leans_on_a_habit_of_the_inputs_fails(check, name, code, right, wrong):
    assert check(name, code.format(right), diagnose=False).status == "passed"
    assert check(name, code.format(wrong), diagnose=False).status == "failed"
