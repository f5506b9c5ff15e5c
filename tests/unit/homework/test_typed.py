"""Answers as students type them, and how close they must be."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitlens_app.homework.keys import NEARLY_ONE, P_VALUE, SHARE, NumberKey, Precision

R2 = NumberKey(0.82314, precision=SHARE)
SLOPE = NumberKey(-0.92637, unit="$1000")
RENT = NumberKey(926.4, unit="$")
LARGE = NumberKey(1234567.0)
SMALL = NumberKey(0.00123456)
YEAR = NumberKey(2003.42, precision=Precision(0.2, 20))
P = NumberKey(0.00002, precision=P_VALUE)
INTERVAL = NumberKey([-1.2043, -0.6484], precision=Precision(0.03, 0.56))
WIDE = NumberKey([1204.3, 2648.4])


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (
            R2,
            "0.82|0,82|.823|82%|82.3 %|R² = 0.8231|≈0.82|0.82.|０.８２",
            "0.83|0.8|82|0.825|8.2%|-0.82",
        ),
        (NumberKey(0.9987, precision=NEARLY_ONE), "0.999|99.87%", "1|1.00|0.99"),
        (
            SLOPE,
            "-0.93|−0,926|– 0.9264|-$926|falls by $926|$-926|-926 dollars|-$0.93|-0.93 per year|"
            "$926 lower|0.93 decrease|minus 0.93|-0.93 thousand",
            "-0.9|-926|$926|rises by $926|-0.94|-0.93 million|0.93 increase",
        ),
        (RENT, "$926|926.40 $|926|930|$926/month|926 $/m²|$0.926k", "900|92.6|929"),
        (
            LARGE,
            "1,234,567|1.234.567|1 234 567|1'234'567|1.23e6|1.23×10⁶|1.2 x 10^6|1,230,000",
            "1e6|1.234",
        ),
        (SMALL, "0.0012|0,00123|1.23E-03|1.235×10⁻³", "0.001|0|0.0013"),
        (NumberKey(1.234), "1,234|1.234", "1234"),
        (NumberKey(1234), "1,234", "1.234"),
        (YEAR, "2003|2003.4", "2000|2004"),
        (P, "< 0.001|less than 0.001|p<0.0001|0.000|2e-5", "< 0.05|0.002|<0.00001"),
        (
            INTERVAL,
            "-1.20 to -0.65|(-1.204, -0.648)|[-1,20; -0,65]|-0.65 to -1.20|-1.2,-0.65|"
            "-0.926 ± 0.278|-0.93 +/- 0.28|between -1.2 and -0.65|-1.2 -0.65|−1.20 – −0.65",
            "-1.18 to -0.67|-1.2 to 0.65|-0.926 ± 0.25",
        ),
        (
            WIDE,
            "1,204 to 2,648|1204-2648|1,204, 2,648|$1204 - $2648|1 204; 2 648",
            "1,204 to 2,548",
        ),
    ],
)
def test_right_and_wrong(key, right, wrong):
    expected = dict.fromkeys(right.split("|"), "right") | dict.fromkeys(wrong.split("|"), "wrong")
    assert {text: key.judge(text).outcome for text in expected} == expected


@pytest.mark.parametrize(
    "text", ["-", "abc", "0.8 or 0.82", "0.82 0.5", "1e999", "nan", "1+1", "--1"]
)
def test_what_is_not_one_number_is_unread(text):
    assert R2.judge(text).outcome == "unread"


def test_too_few_digits_are_named_as_the_slip():
    assert SLOPE.judge("-0.9").slips == P.judge("< 0.05").slips == ["rounding"]


def test_other_units_are_named_as_the_slip():
    assert SLOPE.judge("-926").slips == R2.judge("82").slips == ["units"]
    assert RENT.judge("926000").slips == []


def test_a_small_slip_is_named_if_the_digits_typed_show_it():
    r2 = NumberKey(0.99012, lambda: {"adjusted": [0.98931]}, SHARE)
    assert r2.judge("0.9893") == ("wrong", ["adjusted"])
    assert {r2.judge(text).outcome for text in ("0.99", "0.989", "0.9895")} == {"right"}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.floats(1e-12, 1e12), st.sampled_from([1, -1]), st.integers(2, 8))
def test_any_rounding_from_two_digits_is_right_and_a_tenth_out_is_wrong(size, sign, digits):
    key = NumberKey(sign * size)
    assert key.judge(f"{sign * size:.{digits}g}").outcome == "right"
    assert key.judge(f"{sign * size * 1.11:.{digits + 2}g}").outcome == "wrong"


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.text("0123456789.,-+e%$ ±<=to(^×²٣", max_size=14) | st.text(max_size=10))
def test_any_text_gets_a_verdict(text):
    assert all(key.judge(text).outcome for key in (R2, SLOPE, INTERVAL))
