"""Every operation of the core, beside SciPy, numpy and R's mvtnorm."""

import time
from functools import partial

import numpy as np
from scipy import integrate, stats
from scipy.special import ndtr

from benchmarks.r_peer import has_r, run_r
from benchmarks.timing import BUDGET, HEADER, duration, flat, line, moments, print_table
from gaussian import Gaussian, LinearGaussian, StudentT, share

BOXES = 8


def parameters(d, seed=0):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(d, d + 2))
    return rng.normal(size=d), root @ root.T / d + np.eye(d) / 2


def density(n, d):
    mean, cov = parameters(d)
    rows = np.random.default_rng(1).normal(size=(n, d))
    peers = {"SciPy": partial(stats.multivariate_normal(mean, cov).logpdf, rows)}
    if has_r("mvtnorm"):
        setup = f"rows <- as.matrix(x[-(1:{d + 1}), ]); sigma <- matrix(x[2:{d + 1}, ], {d})"
        work = "dmvnorm(rows, x[1, ], sigma, log = TRUE)"
        table = np.vstack([mean, cov, rows])
        peers["mvtnorm"] = run_r("mvtnorm", table, work, "result", BUDGET, setup)
    return line("logpdf", f"{n:,} × {d}", partial(Gaussian(mean, cov).logpdf, rows), peers)


def sampling(n, d):
    """Draws agree when their means and covariances do, within six standard errors."""
    mean, cov = parameters(d)
    draw = partial(np.random.default_rng(0).multivariate_normal, mean, cov, n)
    ours = partial(Gaussian(mean, cov).sample, n, 0)
    peers = {"numpy": draw, "numpy, Cholesky": partial(draw, method="cholesky")}

    def summary(rows):
        return flat(rows.mean(axis=0), np.cov(rows.T))

    return line("sample", f"{n:,} × {d}", ours, peers, summary, atol=12 * cov.max() / n**0.5)


def bulk():
    for n, d in (1000, 3), *((10**6, d) for d in (1, 2, 5, 10)), (10**5, 30), (10**6, 100):
        yield density(n, d)
    for n, d in (1000, 3), *((10**6, d) for d in (1, 2, 3, 5, 10)), (10**5, 100):
        yield sampling(n, d)
    for n, d in (1000, 3), (10**6, 10):
        (mean, cov), size = parameters(d), f"{n:,} × {d}"
        model, rows = Gaussian(mean, cov), np.random.default_rng(1).normal(size=(n, d))
        peers = {"numpy": partial(numpy_distances, rows, mean, np.linalg.inv(cov))}
        yield line("mahalanobis", size, partial(model.mahalanobis, rows), peers)
        peers = {"SciPy": partial(stats.multivariate_t(mean, cov, 5).logpdf, rows)}
        yield line("StudentT.logpdf", size, partial(StudentT(mean, cov, 5).logpdf, rows), peers)
        yield line("StudentT.sample", size, partial(StudentT(mean, cov, 5).sample, n, 0))
        peers = {"SciPy": partial(stats.multivariate_normal(mean, cov).pdf, rows)}
        yield line("pdf", size, partial(model.pdf, rows), peers, atol=0)
        peers = {"SciPy": partial(whitened, rows, mean, np.linalg.cholesky(cov))}
        yield line("whiten", size, partial(model.whiten, rows), peers)
    for n, d in (10**6, 1), (100, 2), (10, 5):
        (mean, cov), rows = parameters(d), np.random.default_rng(1).normal(size=(n, d))
        peers = {"SciPy": partial(stats.multivariate_normal(mean, cov, seed=0).cdf, rows)}
        yield line("cdf", f"{n:,} × {d}", partial(Gaussian(mean, cov).cdf, rows), peers, atol=1e-4)


def whitened(rows, mean, lower):
    return stats.Covariance.from_cholesky(lower).whiten(rows - mean)


def numpy_distances(rows, mean, precision):
    deviations = rows - mean
    return np.sqrt(np.einsum("ij,ij->i", deviations @ precision, deviations))


def algebra(d):
    """Where no library has the operation, the peer is its formula in numpy, with no checks."""
    (mean, cov), (other_mean, other_cov), half = parameters(d), parameters(d, seed=1), d // 2
    model, other, point = Gaussian(mean, cov), Gaussian(other_mean, other_cov), other_mean
    frozen, names, size = stats.multivariate_normal, model.names, f"{d} variables"
    sensor, text = LinearGaussian(other_cov, other), share.dumps(model)

    def conditional():
        gain = np.linalg.solve(cov[:half, :half], cov[:half, half:]).T
        centre = mean[half:] + gain @ (point - mean)[:half]
        return frozen(centre, cov[half:, half:] - gain @ cov[:half, half:])

    def posterior():
        gain = np.linalg.solve(other_cov @ cov @ other_cov + other_cov, other_cov @ cov).T
        centre = mean + gain @ (point - other_cov @ mean - other_mean)
        return frozen(centre, cov - gain @ other_cov @ cov)

    def divergence():
        gap, ratio = other_mean - mean, np.linalg.solve(other_cov, cov)
        spread = ratio.trace() - d - np.linalg.slogdet(ratio)[1]
        return (spread + gap @ np.linalg.solve(other_cov, gap)) / 2

    built = {"SciPy": lambda: frozen(mean, cov).logpdf(point)}
    yield line("Build, and one logpdf", size, lambda: Gaussian(mean, cov).logpdf(point), built)
    built = {"SciPy": lambda: frozen(mean, cov).entropy()}
    yield line("Build, and entropy", size, lambda: Gaussian(mean, cov).entropy(), built)
    formula = "numpy, then SciPy"
    models = {
        "marginal": (
            partial(model.marginal, names[:half]),
            lambda: frozen(mean[:half], cov[:half, :half]),
        ),
        "condition": (
            partial(model.condition, dict(zip(names[:half], point, strict=False))),
            conditional,
        ),
        "affine": (
            partial(model.affine, other_cov),
            lambda: frozen(other_cov @ mean, other_cov @ cov @ other_cov),
        ),
        "evidence": (
            partial(sensor.evidence, model),
            lambda: frozen(other_cov @ mean + other_mean, other_cov @ cov @ other_cov + other_cov),
        ),
        "posterior": (partial(sensor.posterior, model, point), posterior),
    }
    for work, (ours, theirs) in models.items():
        yield line(work, size, ours, {formula: theirs}, moments, atol=1e-10)
    yield line("kl", size, partial(model.kl, other), {"numpy": divergence})
    axes = {"numpy": lambda: np.linalg.eigh(cov)[0][::-1] ** 0.5}
    yield line("principal_axes", size, lambda: model.principal_axes().std, axes)
    central = {"SciPy": partial(stats.norm.interval, 0.95, mean[0], cov[0, 0] ** 0.5)}
    yield line("interval", size, partial(model.interval, names[0]), central)
    yield line("share.dumps and loads", size, lambda: share.dumps(share.loads(text)))


def without_peers(d):
    (mean, cov), (point, matrix) = parameters(d), parameters(d, seed=1)
    model, student = Gaussian(mean, cov), StudentT(mean, cov, 5)
    (a, b, *_), given = model.names, model.names[: d // 2]
    sensor = LinearGaussian(matrix, model)
    singular = model.affine(np.vstack([np.eye(d), np.ones(d)]))
    calls = {
        "from_correlation": partial(Gaussian.from_correlation, mean, model.std, model.corr),
        "from_precision": partial(Gaussian.from_precision, mean, cov),
        "from_factor": partial(Gaussian.from_factor, mean, matrix),
        "Build, precision and partial_corr": lambda: Gaussian(mean, cov).partial_corr,
        "renamed, and dependencies": lambda: singular.renamed(singular.names).dependencies(),
        "widened": partial(model.widened, 2),
        "with_mean": partial(model.with_mean, a, 1),
        "with_variance": partial(model.with_variance, a, 2),
        "with_correlation": partial(model.with_correlation, a, b, model.corr[0, 1] / 2),
        "correlation_range": partial(model.correlation_range, a, b),
        "slopes": partial(model.slopes, given),
        "explained": partial(model.explained, given),
        "marginal, and ellipse": lambda: model.marginal([a, b]).ellipse(0.95),
        "marginal, and curve": lambda: model.marginal([a]).curve(),
        "to_scipy": model.to_scipy,
        "joint": partial(sensor.joint, model),
        "posteriors": partial(sensor.posteriors, model, point),
        "surprise": partial(sensor.surprise, model, point),
        "likelihood": partial(sensor.likelihood, point, mean, model.std),
        "only": partial(sensor.only, ["y1"]),
        "LinearGaussian.marginal": partial(sensor.marginal, model, given),
        "StudentT.condition": partial(student.condition, dict(zip(given, point, strict=False))),
        "StudentT.interval": partial(student.interval, a),
        "StudentT.marginal, and curve": lambda: student.marginal([a]).curve(),
    }
    return (line(work, f"{d} variables", call) for work, call in calls.items())


def one_factor_box(d, reach, seed):
    """With one common factor, the probability of a box is an integral in one dimension."""
    rng = np.random.default_rng(seed)
    loads = rng.uniform(0.3, 0.9, d) * rng.choice([-1, 1], d)
    lower, upper = reach * rng.uniform(0.7, 1.3, (2, d)) * [[-1], [1]]
    own = np.sqrt(1 - loads**2)

    def given(z):
        between = ndtr((upper - loads * z) / own) - ndtr((lower - loads * z) / own)
        return stats.norm.pdf(z) * between.prod()

    exact = integrate.quad(given, -9, 9, epsabs=1e-13, epsrel=1e-13, limit=200)[0]
    return np.outer(loads, loads) + np.diag(own**2), lower, upper, exact


def our_box(cov, lower, upper, exact, tolerance):
    model = Gaussian(np.zeros(len(cov)), cov)
    limits = dict(zip(model.names, zip(lower, upper, strict=True), strict=True))
    return model.probability(limits, tolerance / min(exact, 1 - exact)).inside


def scipy_box(cov, lower, upper, exact, tolerance):
    return stats.multivariate_normal.cdf(
        upper, cov=cov, lower_limit=lower, abseps=tolerance, rng=np.random.default_rng(0)
    )


def r_box(cov, lower, upper, exact, tolerance):
    rule = f"GenzBretz(maxpts = 1e8, abseps = {tolerance})"
    work = f"set.seed(0); pmvnorm(x[1, ], x[2, ], sigma = unname(x[-(1:2), ]), algorithm = {rule})"
    seconds, (found,) = run_r("mvtnorm", np.vstack([lower, upper, cov]), work, "result", 0)
    return seconds, found


def timed(box, *case):
    started = time.perf_counter()
    found = box(*case)
    return time.perf_counter() - started, found


def time_for(error, program, cases):
    """Programs keep different margins under the error that they are asked for. So ask for a
    range, and read the time for this true RMS error off a line through the results, in logs."""
    exact, points = np.array([case[-1] for case in cases]), []
    for tolerance in error * np.array([16, 8, 4, 2, 1]):
        seconds, found = np.transpose([program(*case, tolerance) for case in cases])
        np.testing.assert_allclose(found, exact, rtol=0, atol=5 * tolerance)
        points.append((np.mean((found - exact) ** 2) ** 0.5, seconds.mean()))
    errors, times = np.log(points).T
    if errors.max() < np.log(error):  # better than asked, however little is asked
        return np.exp(times.min())
    return np.exp(np.polyval(np.polyfit(errors, times, 1), np.log(error)))


def boxes():
    programs = [partial(timed, our_box), partial(timed, scipy_box)]
    programs += [r_box] * has_r("mvtnorm")
    our_box(*one_factor_box(4, 1, 0), 1e-3)  # loads scipy.stats.qmc
    for d, reach, error in (3, 2, 1e-7), (10, 1, 5e-7), (10, 2, 5e-6), (10, 3, 2e-6):
        cases = [one_factor_box(d, reach, seed) for seed in range(BOXES)]
        ours, *theirs = (time_for(error, program, cases) for program in programs)
        peers = [f"{duration(seconds)}, {seconds / ours:.2f}×" for seconds in theirs]
        inside = np.mean([case[-1] for case in cases])
        yield d, f"{inside:.3f}", f"{error:.0e}", duration(ours), *[*peers, ""][:2]


def main():
    print_table("Densities and draws", HEADER, bulk())
    for title, lines in ("Algebra", algebra), ("Algebra without peers", without_peers):
        print_table(title, HEADER, (row for d in (2, 200) for row in lines(d)))
    header = ["Variables", "Inside", "True RMS error", "Ours", "SciPy", "mvtnorm"]
    print_table(f"Box probability at equal error, over {BOXES} boxes", header, boxes())


if __name__ == "__main__":
    main()
