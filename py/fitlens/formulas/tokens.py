"""Cut typed text into numbers, names, quoted text and symbols, each with its place."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ..errors import FormulaError

MAX_LENGTH = 500
MAX_WITH_LISTS = 50_000

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_SPELLINGS = {
    "**": "^",
    "−": "-",
    "–": "-",
    "·": "*",
    "⋅": "*",
    "×": "*",
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "<>": "!=",
    "%in%": "in",
    "&": "and",
    "&&": "and",
    "|": "or",
    "||": "or",
    "!": "not",
}
_LETTER = rf"[^\W{_SUPERSCRIPTS}]"
WORD = rf"(?!\d){_LETTER}+(?:\.+{_LETTER}+)*"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TEXT = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[‘’][^‘’]*[‘’]|[“”„][^“”]*[“”]"""
_LIST_ITEM = rf",\s*(?:-?{_NUMBER}|{_TEXT})"  # These do not count towards MAX_LENGTH.
_TOKEN = (
    rf"(?P<number>{_NUMBER}|½)"
    rf"|(?P<power>⁻?[{_SUPERSCRIPTS[:-1]}]+)|(?P<word>{WORD})"
    r"|(?P<name>`(?:\\.|[^`\\])*`)"
    rf"|(?P<text>{_TEXT})"
    r"|(?P<symbol>\*\*|[<>=!]=|<>|&&|\|\||%in%|\S)"
)


class Token(NamedTuple):
    """A piece of the text, from `start` up to `end`.

    A "word" is bare, so it may be a function or a keyword. A "name" can only be a name.
    """

    kind: Literal["number", "word", "name", "text", "symbol", "end"]
    text: str
    start: int
    end: int


def tokenise(text: str, names: Iterable[str] = ()) -> list[Token]:
    """The tokens. The `names` need no backquotes even if they are odd, as "Time (s)" is."""
    if not isinstance(text, str):
        raise FormulaError(f"A formula must be text, such as 'a * x', not {type(text).__name__}.")
    if len(text) > MAX_WITH_LISTS or len(re.sub(_LIST_ITEM, "", text)) > MAX_LENGTH:
        raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH}.")
    odd = [n for n in names if n in text and re.match(r"\[?[^\W\d_]", n) and not is_word(n)]
    return [*_tokens(text, odd), Token("end", "", len(text), len(text))]


def is_word(name: str) -> bool:
    """Whether the name is one word, such as area, x_1 or Sale.Condition."""
    return re.fullmatch(WORD, name) is not None


def quoted(text: str, mark: str) -> str:
    """The text between quotation marks or backquotes, as `tokenise` reads it back."""
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def _tokens(text: str, odd_names: list[str]) -> Iterator[Token]:
    odd = "|".join(map(re.escape, sorted(odd_names, key=len, reverse=True))) or "(?!)"
    for match in re.finditer(rf"(?P<odd>{odd})(?!{_LETTER})|{_TOKEN}", text, re.DOTALL):
        piece, place = match[0], match.span()
        match match.lastgroup:
            case "power":
                yield Token("symbol", "^", *place)
                yield Token("number", piece.translate(_PLAIN_DIGITS), *place)
            case "symbol":
                yield Token("symbol", _SPELLINGS.get(piece, piece), *place)
            case "name" | "text" as kind:
                yield Token(kind, re.sub(r"""\\([\\`'"])""", r"\1", piece[1:-1]), *place)
            case "number":
                yield Token("number", piece.replace("½", "0.5"), *place)
            case "word":
                yield Token("word", piece, *place)
            case _:
                yield Token("name", piece, *place)
