"""Every operation of ``gaussian.fit`` but the robust fit, beside its fastest peer."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.r_peer import has_r, run_r
from benchmarks.timing import (
    BUDGET,
    HEADER,
    best_time,
    duration,
    flat,
    line,
    moments,
    print_table,
    size_of,
    working_memory,
)
from gaussian import Gaussian, analysis, fit
from gaussian.analysis import exports


def table(n, d, gaps=0.0):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) + 10 * np.arange(1, d + 1)
    rows[rng.random((n, d)) < gaps] = np.nan
    return rows


def numpy_moments(rows):
    return flat(rows.mean(axis=0), np.cov(rows.T, bias=True))


def complete_fit(rows, work="mle", fitter=fit.mle):
    peers = {"mean and np.cov": partial(numpy_moments, np.asarray(rows))}
    return line(work, size_of(rows), lambda: moments(fitter(rows).model), peers)


def in_chunks(rows):
    return sum(map(fit.Moments.of, np.split(rows, 20))).fit()


def fit_with_gaps(rows):
    """lavaan stops its EM earlier than we do, which limits the agreement."""
    work = 'lavCor(as.data.frame(x), missing = "ml", output = "fit")'
    answer = 'unlist(lavInspect(result, "est")[c("nu", "theta")])'
    peers = {"lavaan": run_r("lavaan", rows, work, answer, BUDGET)}
    return line(
        "mle, 10% gaps", size_of(rows), lambda: moments(fit.mle(rows).model), peers, rtol=1e-4
    )


def fits():
    for n, d in (100, 4), *((10**6, d) for d in (1, 2, 5, 10)), (10**5, 100):
        yield complete_fit(table(n, d))
    for d in 2, 10:
        yield complete_fit(pd.DataFrame(table(10**6, d)), "mle, DataFrame")
    yield complete_fit(table(10**6, 10), "Moments, 20 chunks", in_chunks)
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
    design, size = np.column_stack([np.ones(n), rows[:, :-1]]), size_of(rows)
    mu, sigma = np.linspace(9, 11, 10), np.linspace(1, 2, 10)[:, None]

    def intervals():
        found = fit.mle(rows).intervals()
        return flat(found.mean, found.std, found.corr[np.triu_indices(d, 1)])

    def slopes():
        return fit.mle(rows).regress(names[-1], names[:-1]).coefficients

    def prediction():
        return fit.mle(rows).predict(given).interval(names[-1])

    def surface():
        return fit.log_likelihood_surface(fit.mle(column), mu, sigma)

    yield line("mle and intervals", size, intervals, {"SciPy": partial(scipy_intervals, rows)})
    peers = {"np.linalg.lstsq": lambda: np.linalg.lstsq(design, rows[:, -1])[0][1:]}
    yield line("mle and regress", size, slopes, peers)
    if has_r("stats"):
        work = f'f <- as.data.frame(x); predict(lm(x{d} ~ ., f), f[1, ], interval = "prediction")'
        peers = {"R's lm": run_r("stats", rows, work, "result[2:3]", BUDGET)}
        yield line("mle and predict", size, prediction, peers)
    peers = {"numpy by pattern, without std": partial(numpy_impute, model, gappy)}
    yield line("impute", size, lambda: fitted.impute(gappy)[0], peers)
    peers = {"SciPy": lambda: [[stats.norm.logpdf(column, m, s).sum() for m in mu] for s in sigma]}
    yield line("mle and log_likelihood_surface", size_of(column), surface, peers)
    limits = {name: model.interval(name, 0.999) for name in names[:3]}
    yield line("probability with its interval, 3 limits", size, lambda: fitted.probability(limits))
    yield line("predict", size, lambda: fitted.predict(given))
    yield line("extrapolates", size, lambda: fitted.extrapolates(given))
    yield line("marginal", size, lambda: fitted.marginal(names[:2]))
    yield line("well_observed", size, lambda: fit.well_observed(gappy, 10))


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

    def mean():
        return moments(fit.posterior_mean(rows, prior, known))

    size, posterior = size_of(rows), law.update(rows)
    yield line("posterior_mean", size, mean, {"numpy, unchecked": numpy_mean})
    yield line("update", size, lambda: law.update(rows).scale, {"numpy, unchecked": numpy_scale})
    yield line("log_evidence", size, lambda: law.log_evidence(rows))
    for method in posterior.predictive, posterior.mean_distribution, posterior.std_intervals:
        yield line(method.__name__, size, method)


def reports(n, d):
    """A new report remembers nothing, so its first line holds all the fitting and judging."""
    read, size = analysis.simulated_table(fit.mle(table(100, d)).model, n), f"{n:,} × {d}"
    choices = analysis.Choices(analysis.first_columns(read)[0])
    report, name = analysis.Report(read, choices), choices.columns[0]
    calls = {
        "Report, and its verdict": lambda: analysis.Report(read, choices).verdict,
        "first_columns": partial(analysis.first_columns, read),
        "predict": partial(analysis.predict, report, {name: 10}),
        "probability": partial(analysis.probability, report, {name: (7, 13)}),
        "score": partial(analysis.score, report, read),
        "annotated, as_csv": lambda: exports.as_csv(exports.annotated(report)),
    }
    return (line(work, size, call) for work, call in calls.items())


def cost(rows):
    def work():
        assert fit.mle(rows).converged

    return best_time(work, BUDGET), working_memory(work)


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
    parts = {"Questions to a fit": questions, "Bayesian updates": updates, "Reports": reports}
    for title, lines in parts.items():
        print_table(
            title, HEADER, (row for size in [(100, 4), (10**6, 10)] for row in lines(*size))
        )
    header = ["Ten times the", "Size", "Time", "Ratio", "Working memory"]
    print_table("How a fit grows", header, growth())


if __name__ == "__main__":
    main()
