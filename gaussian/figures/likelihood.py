"""Why the fit wins: a Gaussian of the user's choice over the rows, and its log-likelihood."""

import numpy as np

from gaussian import Gaussian
from gaussian.analysis.drawing import Column
from gaussian.core.words import number
from gaussian.figures import layouts, marks
from gaussian.figures.layouts import Panel, Span
from gaussian.figures.picture import Handle, Picture
from gaussian.figures.theme import DATA, JOINT, OBSERVED, escape, strong
from gaussian.fit import log_likelihood_surface


class Surface:
    """What holds still while μ and σ move."""

    def __init__(self, column: Column, means: Span, stds: Span) -> None:
        best, model, bars = column.fit, column.fit.model, column.bars
        self.best, self.peak = best, float(log_likelihood_surface(best, model.mean, model.std)[0])
        mu, sigma = np.linspace(*means, 61), np.linspace(*stds, 61)
        heights = log_likelihood_surface(best, mu, sigma[:, None])
        self.still = [
            marks.histogram(bars.edges, bars.density, DATA, name="Rows"),
            marks.density(model, JOINT, name="Best fit", shade=0, width=1.5),
            {
                "type": "contour",
                "x": mu,
                "y": sigma,
                # The root of the drop from the peak, which spaces the contours evenly.
                "z": -np.sqrt((self.peak - heights).clip(0) / best.n),
                "customdata": heights,
                "xaxis": "x2",
                "yaxis": "y2",
                "contours": {"start": -1.4, "end": -0.05, "size": 0.1},
                "colorscale": [[0, JOINT.tint(0.03)], [1, JOINT.tint(0.07)]],  # the layers add up
                "line": {"color": JOINT.tint(0.35)},
                "showscale": False,
                "hovertemplate": "μ %{x}<br>σ %{y}<br>ln p %{customdata}<extra></extra>",
            },
            marks.points(model.mean, model.std, JOINT, size=11, symbol="x", panel=2, meta="peak"),
        ]
        top = 1.6 * max(bars.density.max(), model.pdf(model.mean))
        rows = layouts.axis(column.name, column.span), layouts.axis("Density", (0, top))
        plane = layouts.axis("Mean μ", means), layouts.axis("Standard deviation σ", stds)
        panels = [Panel(*rows, "The rows and your Gaussian"), Panel(*plane, "Log-likelihood")]
        self.layout = layouts.row(panels, height=360)

    def picture(self, mu: float, sigma: float, mean_key: str, std_key: str) -> Picture:
        yours, best = Gaussian(mu, sigma**2), self.best.model
        height = float(log_likelihood_surface(self.best, mu, sigma))
        data = [
            *self.still,
            marks.density(yours, OBSERVED, name="Yours"),
            marks.points([mu], [sigma], OBSERVED, size=12, panel=2, meta="your place"),
        ]
        handles = [
            Handle(mu, 0, OBSERVED, "Mean", sets_x=mean_key),
            Handle(mu + sigma, yours.pdf(mu + sigma), OBSERVED, "Spread", along=std_key),
        ]
        headline = (
            f"Your Gaussian gives {escape(best.names[0])} a log-likelihood of "
            f"{strong(number(height, 10), OBSERVED)}, which is "
            f"{strong(number(self.peak - height, 10), OBSERVED)} under the peak of "
            f"{strong(number(self.peak, 10), JOINT)} at μ = {number(best.mean[0], best.std[0])} "
            f"and σ = {number(best.std[0])}."
        )
        return Picture(data, self.layout, handles, headline)
