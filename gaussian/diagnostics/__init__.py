"""Is a Gaussian right for these rows, and which rows are odd?"""

from gaussian.diagnostics.causes import Cause
from gaussian.diagnostics.judgement import Grade, Verdict, verdict
from gaussian.diagnostics.odd_rows import Outliers, outliers, score
from gaussian.diagnostics.quantiles import Quantiles, distance_qq, qq
from gaussian.diagnostics.statistics import Statistic
from gaussian.diagnostics.textbook import Normality, normality

__all__ = [
    "Cause",
    "Grade",
    "Normality",
    "Outliers",
    "Quantiles",
    "Statistic",
    "Verdict",
    "distance_qq",
    "normality",
    "outliers",
    "qq",
    "score",
    "verdict",
]
