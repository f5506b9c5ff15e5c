"""statsmodels' fits to what a step has drawn."""

import numpy as np
import statsmodels.api as sm


def ols(y, *columns):
    return sm.OLS(np.asarray(y), np.column_stack([np.ones(len(y)), *columns])).fit()


def drawn(reader, mark=0):
    """A set of points. Single ones, such as handles, are passed over."""
    points = [each for each in reader.marks("points") if len(each["x"]) > 1][mark]
    return points["x"], points["y"]


def ends(reader, name):
    (interval,) = (stat for stat in reader.scene["stats"] if stat["name"] == name)
    return [interval["value"], interval["upper"]]


def own(x, y):
    """Columns as a lesson holds the reader's data."""
    x, y = ({"name": n, "unit": "", "values": list(map(float, v))} for n, v in (("u", x), ("v", y)))
    return {"title": "Mine", "x": x, "y": y, "sampled_from": None}
