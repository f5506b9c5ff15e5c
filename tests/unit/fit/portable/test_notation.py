"""A formula means what a textbook means by it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fitlens
from fitlens.formulas.equation import Text
from fitlens.formulas.latex_text import latex_text
from fitlens.formulas.notation import read_curve

X = np.arange(1.0, 13)


def reading(text, *columns):
    formula = read_curve(text, columns or ["x"])
    return Text(15).write(formula.named()), " ".join(formula.coefficients)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("mx+b", "m·x + b"),
        ("a+bX", "a + b·x"),
        ("ax^2+bx+c", "a·x² + b·x + c"),
        ("ax⁴+bx³+cx²+dx+e", "a·x⁴ + b·x³ + c·x² + d·x + e"),
        ("b0+b1x+b2x^2", "b0 + b1·x + b2·x²"),
        ("ae^x+c", "a·exp(x) + c"),
        ("Ae^(-kx)+C", "A·exp(−k·x) + C"),
        ("Ae^-kx+C", "A·exp(−k·x) + C"),
        ("ae^(-k*x)", "a·exp(−k·x)"),
        ("ae^-2x", "a·exp(−2·x)"),
        ("axe^(-bx)", "a·x·exp(−b·x)"),
        ("N0e^(-λx)", "N0·exp(−λ·x)"),
        ("L/(1+Ce^(-kx))", "L/(1 + C·exp(−k·x))"),
        ("ab^x", "a·b^x"),
        ("ax^b", "a·x^b"),
        ("ax/(b+x)", "a·x/(b + x)"),
        ("Asin(2πfx+φ)", "A·sin(2·π·f·x + φ)"),
        ("Acos(w*x)", "A·cos(w·x)"),
        ("asin(bx+c)+d", "a·sin(b·x + c) + d"),
        ("a+bln(x)", "a + b·ln(x)"),
        ("a + b ln x", "a + b·ln(x)"),
        ("a+blnx", "a + b·ln(x)"),
        ("Vmax x/(Km+x)", "Vmax·x/(Km + x)"),
        ("a*x^2+bx", "a·x² + b·x"),
        ("a*x^3+bx^2+cx+d", "a·x³ + b·x² + c·x + d"),
        ("a*x*exp(-bx)", "a·x·exp(−b·x)"),
        ("½ax²+vx", "0.5·a·x² + v·x"),
        ("Ae^-x/τ+c", "A·exp(−x/τ) + c"),
        ("a(1-e^-x/b)", "a·(1 − exp(−x)/b)"),
        ("e^-a/x", "exp(−a)/x"),
        ("Ae^-E/x", "A·exp(−E/x)"),
        ("abx/(1+bx)", "a·b·x/(1 + b·x)"),
        ("qmaxKx/(1+Kx)", "qmax·K·x/(1 + K·x)"),
        ("ae^-x/x", "a·exp(−x)/x"),
        ("Vmaxx/(Km+x)", "Vmax·x/(Km + x)"),
        ("(a+bx)/(1+dx)", "(a + b·x)/(1 + d·x)"),
        ("a√x+b√(x+c)", "a·sqrt(x) + b·sqrt(x + c)"),
        ("a|x-d|+b|x|", "a·abs(x − d) + b·abs(x)"),
    ],
)
def test_letters_side_by_side_are_a_product(text, meaning):
    assert reading(text)[0] == meaning


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Vmax*x/(Km+x)+m*x+a", "Vmax Km m a"),
        ("Bmax*x^n/(Kd^n+x^n)", "Bmax n Kd"),
        ("top*x^n/(Ke^n+x^n)", "top n Ke"),
        ("a*mu^x", "a mu"),
        ("a*rr^x", "a rr"),
        ("a*exp(-((x-xc)/w)^2)", "a xc w"),
        ("asin(b*x)", "b"),
        ("a*Asin(b*x)", "a b"),
        ("b0+b1x*x", "b0 b1x"),
        ("A*(exp(-ke*x)-exp(-ka*x))", "A ke ka"),
        ("slope*x+max", "slope max"),
        ("A2+(A1-A2)/(1+exp((x-x0)/dx))", "A2 A1 x0 dx"),
        ("b0+bx*x", "b0 bx"),
        ("a*exp(-(x-mx)^2/(2*sx^2))", "a mx sx"),
        ("a*sin(kx*(x-dx))", "a kx dx"),
    ],
)
def test_a_coefficient_with_a_longer_name_stays_whole(text, names):
    assert reading(text)[1] == names


@pytest.mark.parametrize(
    ("column", "text", "names"),
    [
        ("C", "a*exp(-k*x) + c", "a k c"),
        ("C", "Ae^(-kx)+C", "A k C"),
        ("C", "a*exp(-k*C) + c", "a k c"),
        ("C", "a*exp(-k*c)", "a k"),
        ("m", "mx+b", "m b"),
        ("Rate", "a*exp(-rate*x)", "a rate"),
        ("t", "a*x+b*t^2", "a b"),
        ("S", "Vmax*S/(KS+S)", "Vmax KS"),
        ("S", "VmaxS/(Km+S)", "Vmax Km"),
        ("S", "Vmax[S]/(Km+[S])", "Vmax Km"),
        ("[S]", "Vmax[S]/(Km+[S])", "Vmax Km"),
        ("t", "a*exp(-(t-dt)^2/wt)", "a dt wt"),
        ("t", "Ae^(-t/tau)+cost*t", "A tau cost"),
        ("t", "cost+b/t", "cost b"),
        ("t", "v0t+at^2/2", "v0 a"),
        ("Time", "a*x+b*time^2", "a b"),
    ],
)
def test_a_column_s_name_is_a_coefficient_where_x_stands_for_the_column(column, text, names):
    assert reading(text, column)[1] == names


def test_several_predictors_can_be_multiplied():
    assert reading("ax1+bx2+cx1x2", "x1", "x2")[0] == "a·x1 + b·x2 + c·x1·x2"


@pytest.mark.parametrize("left", ["T²", "lnT", "log y", "ln(T)", "1/T", "y^2"])
def test_a_function_of_y_on_the_left_is_not_taken_for_y(left):
    with pytest.raises(fitlens.FormulaError, match="Only T itself"):
        fitlens.fit_curve(f"{left} = kx", X, 2 * X, y_name="T")
    assert_allclose(fitlens.fit_curve(f"{left} = kx", X, 2 * X, y_name=left).coefficients, [2])


def test_a_fit_shows_how_its_formula_was_read():
    fit = fitlens.fit_curve("A = Ae^(-kx)+C", {"C": X}, 5 * np.exp(-X / 4) + 2, y_name="A")
    assert_allclose(fit.coefficients, [5, 0.25, 2])
    assert fit.formula == "A = A·exp(−k·x) + C"
    assert (fit.r_formula, list(fit.r_start)) == ("A. * exp(-k * C) + C.", ["A.", "k", "C."])


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("λ", r"\lambda"),
        ("ΔA", r"\Delta \text{A}"),
        ("CO₂ (µg m⁻³)", r"\text{CO} {}_{2} \text{ (} \mu \text{g m} {}^{-3} \text{)}"),
        ("Größe <5%", r"\text{Gr\"{o}\ss{}e \textless{}5\%}"),
        ("温", r"\text{[U+6E29]}"),
    ],
)
def test_latex_is_written_in_what_pdflatex_knows(text, latex):
    assert latex_text(text) == latex


def test_lny_may_name_a_column_of_logarithms():
    fit = fitlens.fit_curve("lny = a + b*x", X, 2 + 3 * X, y_name="ln(rate)")
    assert_allclose(fit.coefficients, [2, 3])
    with pytest.raises(fitlens.FitlensError, match="Only rate itself"):
        fitlens.fit_curve("lny = a + b*x", X, 2 + 3 * X, y_name="rate")
