"""A table and the user's choices in, a report and its exports out."""

from gaussian.analysis.choices import Choices, simulated_table
from gaussian.analysis.first_fit import first_columns
from gaussian.analysis.questions import predict, probability, score
from gaussian.analysis.report import Report

__all__ = [
    "Choices",
    "Report",
    "first_columns",
    "predict",
    "probability",
    "score",
    "simulated_table",
]
