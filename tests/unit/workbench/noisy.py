"""Seeded columns for the tests of the model controls and of the remedies."""

import numpy as np
import pandas as pd

RANDOM = np.random.RandomState(3)
N = 60
X, NOISE = np.linspace(1, 10, N), RANDOM.normal(size=N)
SHUFFLED = RANDOM.permutation(X)
DATA = pd.DataFrame(
    {
        "x": SHUFFLED,
        "y": np.exp(0.2 * SHUFFLED + NOISE / 5) + np.arange(N) % 3,
        "z": RANDOM.uniform(1, 2, N),
        "g": list("abc") * (N // 3),
        "k": [4, 4, 10, 6] * (N // 4),
    }
)
WALKS = RANDOM.normal(size=(2, N)).cumsum(axis=1)
