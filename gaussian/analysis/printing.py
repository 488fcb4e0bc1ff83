"""A report, or the totals of a stream, as text or JSON."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from gaussian import GaussianError
from gaussian.analysis import readable
from gaussian.analysis.report import Report
from gaussian.analysis.streaming import Totals
from gaussian.diagnostics import Statistic
from gaussian.fit import Fit

_LEFT_OUT = (
    "The rows were streamed, so the verdict, its tests and the search for odd rows are left out."
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_MOST_PRINTED = 20


def as_json(result: Report | Totals) -> str:
    """A group that cannot be fitted holds only an ``error``, which says why."""
    return json.dumps(_plain(_described(result)), indent=2, allow_nan=False)


def as_text(result: Report | Totals) -> str:
    blocks = list(_blocks(result))
    for label, group in _groups(result).items():
        blocks.append(f"── {label} ──")
        try:
            blocks += list(_blocks(group))
        except GaussianError as reason:
            blocks.append(str(reason))
    return printable("\n\n".join(blocks))


def printable(text: str) -> str:
    """Without the control characters by which a file's text could steer a terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _fit(result: Report | Totals) -> Fit:
    return result.fit if isinstance(result, Report) else result.whole.fit()


def _groups(result: Report | Totals) -> dict[str, Report | Totals]:
    if isinstance(result, Report):
        return dict(result.by_group)
    return {label: Totals(moments) for label, moments in sorted(result.groups.items())}


def _blocks(result: Report | Totals) -> Iterator[str]:
    fitted = _fit(result)
    model = fitted.model
    yield "\n".join([readable.facts(fitted), *fitted.notes])
    yield readable.estimates(fitted).to_string()
    if model.dim > 1:
        yield f"Covariance (divisor n)\n{readable.matrix(model.cov, model.names).to_string()}"
        yield f"Correlation\n{readable.matrix(model.corr, model.names, scale=1).to_string()}"
    if isinstance(result, Totals):
        yield _LEFT_OUT
        return
    verdict = result.verdict
    yield "\n".join([verdict.headline, *(f"- {c.text}" for c in verdict.causes), *verdict.notes])
    yield _odd_rows(result)


def _odd_rows(report: Report) -> str:
    count, listed = len(report.odd.flagged), readable.flagged(report, report.odd)[:_MOST_PRINTED]
    lines = [f"Odd rows, by robust distance: {count:,}", *report.odd.notes]
    lines += [listed.to_string(index=False)] * bool(count)
    return "\n".join(lines + ["--json lists them all."] * (count > len(listed)))


def _described(result: Report | Totals) -> dict[str, Any]:
    fitted = _fit(result)
    model = fitted.model
    described = {
        "columns": model.names,
        "method": fitted.method,
        "n": fitted.n,
        "mean": model.mean,
        "std": model.std,
        "cov": model.cov,
        "corr": model.corr,
        "sample_std": fitted.sample_std,
        "rank": model.rank,
        "dependencies": list(map(str, model.dependencies())),
        "log_likelihood": fitted.log_likelihood,
        "converged": fitted.converged,
        "intervals": asdict(fitted.intervals()),
        "notes": fitted.notes,
    }
    if isinstance(result, Report):
        described |= {"verdict": asdict(result.verdict), "outliers": _outliers(result)}
    else:
        described |= {"verdict": None, "outliers": None, "notes": [*fitted.notes, _LEFT_OUT]}
    groups = {label: _group(group) for label, group in _groups(result).items()}
    return described | ({"groups": groups} if groups else {})


def _outliers(report: Report) -> dict[str, Any]:
    odd = report.odd
    flagged = {
        "row": report.kept[odd.flagged] + 1,
        "line": report.lines(odd.flagged),
        "label": report.labels(odd.flagged),
        "distance": odd.distance[odd.flagged],
        "column": report.columns_of(odd.culprits),
    }
    rows = pd.DataFrame(flagged).to_dict("records")
    return {"cutoff": odd.cutoff, "flagged": rows, "notes": odd.notes}


def _group(result: Report | Totals) -> dict[str, Any]:
    try:
        return _described(result)
    except GaussianError as reason:
        return {"error": str(reason)}


def _plain(value: Any) -> Any:
    """JSON has no arrays, and no infinity."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, Statistic):
        return _plain({"statistic": value.statistic, "pvalue": value.pvalue})
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
