"""Any text as LaTeX that plain pdflatex compiles, with only amsmath."""

import re

_MATHS = {
    "α": r"\alpha",
    "β": r"\beta",
    "γ": r"\gamma",
    "δ": r"\delta",
    "ε": r"\varepsilon",
    "ζ": r"\zeta",
    "η": r"\eta",
    "θ": r"\theta",
    "ι": r"\iota",
    "κ": r"\kappa",
    "ο": "o",
    "λ": r"\lambda",
    "μ": r"\mu",
    "ν": r"\nu",
    "ξ": r"\xi",
    "π": r"\pi",
    "ρ": r"\rho",
    "ς": r"\varsigma",
    "σ": r"\sigma",
    "τ": r"\tau",
    "υ": r"\upsilon",
    "φ": r"\varphi",
    "χ": r"\chi",
    "ψ": r"\psi",
    "ω": r"\omega",
    "ϕ": r"\phi",
    "ϵ": r"\epsilon",
    "Γ": r"\Gamma",
    "Δ": r"\Delta",
    "Θ": r"\Theta",
    "Λ": r"\Lambda",
    "Ξ": r"\Xi",
    "Π": r"\Pi",
    "Σ": r"\Sigma",
    "Υ": r"\Upsilon",
    "Φ": r"\Phi",
    "Ψ": r"\Psi",
    "Ω": r"\Omega",
    "\u00b5": r"\mu",
    "\u2126": r"\Omega",
    "\u2206": r"\Delta",
    "×": r"\times",
    "÷": r"\div",
    "±": r"\pm",
    "·": r"\cdot",
    "⋅": r"\cdot",
    "−": "-",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "∞": r"\infty",
    "→": r"\to",
    "∂": r"\partial",
    "√": r"\surd",
    "°": r"{}^{\circ}",
    "′": "{}'",
    "ℓ": r"\ell",
    "℃": r"{}^{\circ}\text{C}",
}
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
_LEVEL = str.maketrans(_RAISED + _LOWERED, "0123456789+-" * 2)
_COMMANDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "|": "textbar",
    "<": "textless",
    ">": "textgreater",
    "€": "texteuro",
    "£": "pounds",
    "¥": "textyen",
    "‰": "textperthousand",
    "ß": "ss",
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ø": "o",
    "Ø": "O",
    "ł": "l",
    "Ł": "L",
    "ı": "i",
}
_PROSE = (
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: rf"\{name}{{}}" for character, name in _COMMANDS.items()}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ⁄‘’", "ABEZHIKMNOPTX/`'", strict=True))
    | {"–": "--", "—": "---", "“": "``", "”": "''"}
)
# Unicode's combining accents, and TeX's command for each
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def latex_text(text: str) -> str:
    r"""Text for use in mathematics: ΔA is \Delta\text{A}.

    A character that pdflatex has no font for, such as Cyrillic or Chinese, is written as its code.
    """
    pieces = re.split(f"([{''.join(_MATHS)}]|[{_RAISED}]+|[{_LOWERED}]+)", text)
    written = [
        _maths(piece) if k % 2 else rf"\text{{{_prose(piece)}}}"
        for k, piece in enumerate(pieces)
        if piece
    ]
    return " ".join(written) or r"\text{}"


def _maths(piece: str) -> str:
    if piece in _MATHS:
        return _MATHS[piece]
    return f"{{}}{'^' if piece[0] in _RAISED else '_'}{{{piece.translate(_LEVEL)}}}"


def _prose(text: str) -> str:
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKD", text)  # é becomes e and an accent.
    written = [""]
    for character in re.sub(r"\s", " ", text):
        if character in _ACCENTS:
            written[-1] = rf"\{_ACCENTS[character]}{{{written[-1]}}}"
        elif character in _PROSE or " " <= character <= "~":
            written.append(_PROSE.get(character, character))
        else:
            written.append(f"[U+{ord(character):04X}]")
    return "".join(written)
