"""How often a typed formula, with no starts, reaches the minimum that SciPy finds from the truth.

PYTHONPATH=py python tests/bench/curves.py [problems of each kind] [seed] [kind]
"""

import sys
import time
import warnings

import numpy as np
from scipy.optimize import least_squares

import fitlens


def spaced(random, n, is_even):
    return np.linspace(0, 1, n) if is_even else np.sort(random.uniform(0, 1, n))


def wave(random, is_even=True):
    cycles = random.uniform(0.7, 6) if random.rand() < 0.5 else random.uniform(6, 40)
    x = spaced(random, max(12, int(cycles * random.uniform(2.5, 8))), is_even)
    truth = [random.uniform(1, 3), 2 * np.pi * cycles, random.rand(), random.uniform(-5, 5)]
    formula, curve = [
        ("a*sin(b*(x-c))+d", lambda x, a, b, c, d: a * np.sin(b * (x - c)) + d),
        ("a*cos(b*x+c)+d", lambda x, a, b, c, d: a * np.cos(b * x + c) + d),
        ("a*sin(2*pi*x/T+c)+d", lambda x, a, b, c, d: a * np.sin(b * x + c) + d),
        ("sine", lambda x, a, b, c, d: a * np.sin(b * (x - c)) + d),
    ][random.randint(4)]
    return formula, curve, x + random.choice([0, 0.1, 2]), truth, random.uniform(0.02, 0.4)


def damped_wave(random):
    cycles = random.uniform(2, 20)
    x = spaced(random, int(cycles * random.uniform(6, 12)) + 20, True)
    truth = [2, random.uniform(0.5, 4), 2 * np.pi * cycles, random.uniform(-3, 3), 1]

    def curve(x, a, k, w, p, c):
        return a * np.exp(-k * x) * np.cos(w * x + p) + c

    return "a*exp(-k*x)*cos(w*x+p)+c", curve, x, truth, random.uniform(0.01, 0.1)


def bell(x, height, centre, width):
    return height * np.exp(-(((x - centre) / width) ** 2))


def peak(random):
    x = spaced(random, random.randint(40, 200), random.rand() < 0.7) + random.choice([0, 5])
    truth = [random.choice([-1, 1]), x[0] + random.uniform(0.15, 0.85), random.uniform(0.04, 0.25)]
    return "gaussian", lambda x, *b: bell(x, *b[:3]) + b[3], x, [*truth, 2], 0.05


def two_peaks(random):
    x = spaced(random, random.randint(60, 200), True)
    centres = random.permutation([random.uniform(0.12, 0.4), random.uniform(0.6, 0.88)])
    small, widths = random.uniform(0.04, 0.4), random.uniform(0.03, 0.1, 2)
    if random.rand() < 0.3:  # The small peak is a shoulder on the large one.
        centres[1] = centres[0] + np.sign(0.5 - centres[0]) * random.uniform(1, 2) * widths.sum()
    truth = [1, centres[0], widths[0], small, centres[1], widths[1]]
    formula = random.choice(
        [
            "a*exp(-((x-b)/c)^2)+d*exp(-((x-f)/g)^2)",
            "a*exp(-(x-m)^2/(2*s^2))+b*exp(-(x-n)^2/(2*t^2))",
        ]
    )
    noise = small * random.uniform(0.05, 0.4)
    return str(formula), lambda x, *b: bell(x, *b[:3]) + bell(x, *b[3:]), x, truth, noise


def kink(random):
    x = spaced(random, random.randint(7, 50), random.rand() < 0.7)
    corner = x[random.randint(2, len(x) - 2)] + random.choice([0, random.uniform(-0.02, 0.02)])
    truth = [1, random.uniform(-1, 1), random.choice([-3, 3]), corner]

    def curve(x, a, b, c, d):
        return a + b * x + c * np.abs(x - d)

    noise, size = random.uniform(0.005, 0.06), ["abs(x-d)", "sqrt((x-d)^2)"][len(x) % 2]
    return f"a+b*x+c*{size}", curve, x, truth, noise


def doses(random):
    x = np.logspace(-2, 2, random.randint(7, 13))
    x = np.repeat(np.append(x, [0] * random.randint(2)), random.randint(1, 4))
    truth = [*random.permutation([5, 100]), 10 ** random.uniform(-1, 1), random.uniform(0.6, 2)]
    formula = str(random.choice(["d+(a-d)/(1+(x/c)^b)", "d+(a-d)*x^b/(c^b+x^b)", "dose-response"]))
    return formula, lambda x, a, d, c, b: d + (a - d) / (1 + (x / c) ** b), x, truth, 2


def two_decays(random):
    x, slow = spaced(random, random.randint(30, 100), True), random.uniform(1, 3)
    truth = [1, slow, random.uniform(0.7, 3), slow * random.uniform(5, 12)]

    def curve(x, a, b, c, d):
        return a * np.exp(-b * x) + c * np.exp(-d * x)

    return "a*exp(-b*x)+c*exp(-d*x)", curve, x, truth, 0.01


KINDS = {
    "even waves": wave,
    "uneven waves": lambda random: wave(random, is_even=False),
    "damped waves": damped_wave,
    "one peak": peak,
    "two peaks": two_peaks,
    "kinks": kink,
    "dose-response": doses,
    "two decays": two_decays,
}


def is_solved(kind, seed):
    """SciPy works in friendly units; we get x and y in any units from 1e-12 to 1e12.

    A wave must also follow SciPy's between the rows, which an alias does not.
    """
    random = np.random.RandomState(seed)
    formula, curve, x, truth, noise = KINDS[kind](random)
    y = curve(x, *truth) + noise * random.normal(size=len(x))
    with warnings.catch_warnings(action="ignore"):
        best = least_squares(lambda b: curve(x, *b) - y, truth, xtol=1e-12, ftol=1e-12)
    x_unit, y_unit = 10.0 ** random.randint(-12, 13, 2)
    try:
        fit = fitlens.fit_curve(formula, x * x_unit, y * y_unit)
    except fitlens.ConvergenceError:
        return False
    between = x[1:] - np.diff(x) * 0.37
    gaps = fit.predict(between * x_unit) / y_unit - curve(between, *best.x)
    is_alias = "waves" in kind and np.abs(gaps).max() > 0.1
    return fit.sse / y_unit**2 <= 2 * best.cost * (1 + 1e-6) and not is_alias


if __name__ == "__main__":
    count, first = (int(word) for word in (*sys.argv[1:3], *("100", "0")[len(sys.argv) - 1 :]))
    for kind in sys.argv[3:] or KINDS:
        began = time.process_time()
        missed = [seed for seed in range(first, first + count) if not is_solved(kind, seed)]
        each = 1000 * (time.process_time() - began) / count
        print(f"{kind}: {count - len(missed)} of {count}, {each:.0f} ms each; missed {missed}")
