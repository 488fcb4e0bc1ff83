"""Write the two simulated example tables: `python scripts/simulate_examples.py`."""

from pathlib import Path

import numpy as np
import pandas as pd

from gaussian import Gaussian

FOLDER = Path(__file__).parents[1] / "gaussian" / "examples"


def shafts(rng: np.random.Generator) -> pd.DataFrame:
    """A process that runs a little over its nominal diameter, and one part clamped askew."""
    names = ["diameter_mm", "length_mm", "mass_g"]
    corr = [[1, 0.35, 0.8], [0.35, 1, 0.6], [0.8, 0.6, 1]]
    model = Gaussian.from_correlation([20.004, 120, 296.1], [0.008, 0.06, 0.3], corr, names)
    table = pd.DataFrame(model.sample(200, rng), columns=names)
    table.loc[136, "length_mm"] += 0.45
    table.insert(0, "part", [f"S{i:03}" for i in range(1, 201)])
    return table.round({"diameter_mm": 4, "length_mm": 3, "mass_g": 2})


def weather(rng: np.random.Generator) -> pd.DataFrame:
    """The hygrometer fails on hot days, so dropping rows with gaps biases every mean."""
    names = ["temperature_c", "humidity_pct", "pressure_hpa"]
    corr = [[1, -0.8, 0.4], [-0.8, 1, -0.5], [0.4, -0.5, 1]]
    model = Gaussian.from_correlation([22, 60, 1014], [4, 10, 6], corr, names)
    table = pd.DataFrame(model.sample(150, rng), columns=names).round(1)
    table.loc[(table.temperature_c > 24) & (rng.random(150) < 0.8), "humidity_pct"] = np.nan
    table.loc[rng.random(150) < 0.08, "pressure_hpa"] = np.nan
    table.insert(0, "day", [f"Day {i}" for i in range(1, 151)])
    return table


if __name__ == "__main__":
    for make in shafts, weather:
        make(np.random.default_rng(0)).to_csv(FOLDER / f"{make.__name__}.csv", index=False)
