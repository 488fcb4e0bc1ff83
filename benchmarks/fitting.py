"""Every operation of ``gaussian.fit`` but the robust fit, beside its fastest peer."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.r_peer import has_r, run_r
from benchmarks.timing import best_time, duration, print_table
from gaussian import Gaussian, fit

BUDGET = 0.3
HEADER = ["Work", "Size", "Ours", "Peer", "Its time", "Times faster"]


def table(n, d, gaps=0.0):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) + 10 * np.arange(1, d + 1)
    rows[rng.random((n, d)) < gaps] = np.nan
    return rows


def flat(*parts):
    return np.concatenate([np.ravel(part) for part in parts])


def parameters(model):
    return flat(model.mean, model.cov)


def line(work, rows, ours, peer=None, seconds=None, answer=None, rtol=1e-8):
    """One row of a table. Our answer must agree with the peer's before the times are compared."""
    if peer:
        np.testing.assert_allclose(ours(), answer, rtol=rtol, atol=1e-12)
    own = best_time(ours, BUDGET)
    against = [peer, duration(seconds), f"{seconds / own:.3g}"] if peer else ["none", "", ""]
    return [work, f"{len(rows):,} × {rows.shape[1]}", duration(own), *against]


def versus(work, rows, ours, peer, theirs, rtol=1e-8):
    return line(work, rows, ours, peer, best_time(theirs, BUDGET), theirs(), rtol)


def complete_fit(rows, work="mle"):
    values = np.asarray(rows)
    return versus(
        work,
        rows,
        lambda: parameters(fit.mle(rows).model),
        "mean and np.cov",
        lambda: flat(values.mean(axis=0), np.cov(values.T, bias=True)),
    )


def fit_with_gaps(rows):
    """lavaan stops its EM earlier than we do, which limits the agreement."""
    work = 'lavCor(as.data.frame(x), missing = "ml", output = "fit")'
    answer = 'unlist(lavInspect(result, "est")[c("nu", "theta")])'
    seconds, theirs = run_r("lavaan", rows, work, answer, BUDGET)
    return line(
        "mle, 10% gaps",
        rows,
        lambda: parameters(fit.mle(rows).model),
        "lavaan",
        seconds,
        theirs,
        1e-4,
    )


def fits():
    for n, d in (100, 4), *((10**6, d) for d in (1, 2, 5, 10)), (10**5, 100):
        yield complete_fit(table(n, d))
    for d in 2, 10:
        yield complete_fit(pd.DataFrame(table(10**6, d)), "mle, DataFrame")
    rows = table(10**6, 10)
    yield versus(
        "Moments, 20 chunks",
        rows,
        lambda: parameters(sum(map(fit.Moments.of, np.split(rows, 20))).fit().model),
        "mean and np.cov",
        lambda: flat(rows.mean(axis=0), np.cov(rows.T, bias=True)),
    )
    if has_r("lavaan"):
        for n, d in (200, 4), (10**5, 10):
            yield fit_with_gaps(table(n, d, 0.1))
    else:
        print("R or lavaan is not installed, so the fit with gaps has no peer.")


def scipy_intervals(rows):
    n, d = rows.shape
    i, j = np.triu_indices(d, 1)
    mean = stats.ttest_1samp(rows, 0).confidence_interval()
    std = np.sqrt(n * rows.var(axis=0)[:, None] / stats.chi2.ppf([0.975, 0.025], n - 1))
    corr = stats.pearsonr(rows[:, i], rows[:, j]).confidence_interval()
    return flat(np.transpose(mean), std, np.transpose(corr))


def numpy_impute(model, rows):
    """One solve for each pattern of gaps."""
    values, missing = rows.copy(), np.isnan(rows)
    keys = missing @ 2 ** np.arange(model.dim)
    order = np.argsort(keys)
    for index in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        gaps = missing[index[0]]
        gain = np.linalg.solve(model.cov[~gaps][:, ~gaps], model.cov[~gaps][:, gaps])
        seen = rows[index][:, ~gaps] - model.mean[~gaps]
        values[np.ix_(index, gaps)] = model.mean[gaps] + seen @ gain
    return values


def questions(n, d):
    rows, gappy = table(n, d), table(n, d, 0.1)
    fitted, column = fit.mle(rows), rows[:, :1]
    model, names = fitted.model, fitted.model.names
    given = dict(zip(names[:-1], rows[0], strict=False))
    design = np.column_stack([np.ones(n), rows[:, :-1]])

    def intervals():
        found = fit.mle(rows).intervals()
        return flat(found.mean, found.std, found.corr[np.triu_indices(d, 1)])

    yield versus("mle and intervals", rows, intervals, "SciPy", partial(scipy_intervals, rows))
    yield versus(
        "mle and regress",
        rows,
        lambda: fit.mle(rows).regress(names[-1], names[:-1]).coefficients,
        "np.linalg.lstsq",
        lambda: np.linalg.lstsq(design, rows[:, -1])[0][1:],
    )
    if has_r("stats"):
        work = f'f <- as.data.frame(x); predict(lm(x{d} ~ ., f), f[1, ], interval = "prediction")'
        yield line(
            "mle and predict",
            rows,
            lambda: fit.mle(rows).predict(given).interval(names[-1]),
            "R's lm",
            *run_r("stats", rows, work, "result[2:3]", BUDGET),
        )
    yield versus(
        "impute",
        gappy,
        lambda: fitted.impute(gappy)[0],
        "numpy by pattern, without std",
        lambda: numpy_impute(model, gappy),
    )
    mu, sigma = np.linspace(9, 11, 10), np.linspace(1, 2, 10)[:, None]
    yield versus(
        "mle and log_likelihood_surface",
        column,
        lambda: fit.log_likelihood_surface(fit.mle(column), mu, sigma),
        "SciPy",
        lambda: [[stats.norm.logpdf(column, m, s).sum() for m in mu] for s in sigma],
    )
    limits = {name: model.interval(name, 0.999) for name in names[:3]}
    yield line("probability with its interval, 3 limits", rows, lambda: fitted.probability(limits))
    yield line("predict", rows, lambda: fitted.predict(given))
    yield line("extrapolates", rows, lambda: fitted.extrapolates(given))
    yield line("marginal", rows, lambda: fitted.marginal(names[:2]))
    yield line("well_observed", gappy, lambda: fit.well_observed(gappy, 10))


def updates(n, d):
    rows, identity = table(n, d), np.eye(d)
    prior, known = Gaussian(np.zeros(d), 100 * identity), identity + 1
    law = fit.NormalInverseWishart(np.zeros(d), 1, identity, d + 2)

    def numpy_mean():
        precision = n * np.linalg.inv(known)
        cov = np.linalg.inv(np.linalg.inv(prior.cov) + precision)
        return flat(cov @ precision @ rows.mean(axis=0), cov)

    def numpy_scale():
        mean = rows.mean(axis=0)
        return identity + n * np.cov(rows.T, bias=True) + n / (n + 1) * np.outer(mean, mean)

    yield versus(
        "posterior_mean",
        rows,
        lambda: parameters(fit.posterior_mean(rows, prior, known)),
        "numpy, unchecked",
        numpy_mean,
    )
    yield versus("update", rows, lambda: law.update(rows).scale, "numpy, unchecked", numpy_scale)
    yield line("log_evidence", rows, lambda: law.log_evidence(rows))
    posterior = law.update(rows)
    for method in posterior.predictive, posterior.mean_distribution, posterior.std_intervals:
        yield line(method.__name__, rows, method)


def cost(rows):
    tracemalloc.start()
    assert fit.mle(rows).converged
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best_time(lambda: fit.mle(rows), BUDGET), peak


def growth():
    """The job itself grows with the rows, and with the square of the columns."""
    for what, gaps, small, large in [
        ("Rows", 0, (10**5, 10), (10**6, 10)),
        ("Columns", 0, (10**5, 10), (10**5, 100)),
        ("Rows, 10% gaps", 0.1, (10**5, 10), (10**6, 10)),
        ("Columns, 10% gaps", 0.1, (10**4, 10), (10**4, 100)),
        ("Rows, nearly all with their own pattern", 0.15, (10**4, 50), (10**5, 50)),
        ("Columns, all rows with their own pattern", 0.3, (5000, 20), (5000, 200)),
    ]:
        (time, peak), (longer, higher) = cost(table(*small, gaps)), cost(table(*large, gaps))
        yield [
            what,
            "{:,} × {} to {:,} × {}".format(*small, *large),
            f"{duration(time)} to {duration(longer)}",
            f"{longer / time:.3g}",
            f"{peak / 1e6:.3g} to {higher / 1e6:.3g} MB",
        ]


def main():
    print_table("Fitting", HEADER, fits())
    for title, lines in ("Questions to a fit", questions), ("Bayesian updates", updates):
        print_table(
            title, HEADER, (row for size in [(100, 4), (10**6, 10)] for row in lines(*size))
        )
    header = ["Ten times the", "Size", "Time", "Ratio", "Working memory"]
    print_table("How a fit grows", header, growth())


if __name__ == "__main__":
    main()
