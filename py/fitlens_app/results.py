"""The results that can be hidden. Each part of a view says which of them it `reveals`.

`web/work/present.ts` takes a part away, or shows "?" for it, while any of those is hidden.
"""

from typing import Literal

# The fitted line and its residuals; the coefficients; every other statistic; and whatever gives
# away the answer to a lesson's question.
Result = Literal["fit", "equation", "statistics", "answer"]
Reveals = tuple[Result, ...]

NOTHING: Reveals = ()
FIT: Reveals = ("fit",)
EQUATION: Reveals = ("equation",)
STATISTICS: Reveals = ("statistics",)
ANSWER: Reveals = ("answer",)
NUMBERS = EQUATION + STATISTICS
ANY_RESULT = FIT + NUMBERS
