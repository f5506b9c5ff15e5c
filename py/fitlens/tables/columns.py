"""Decide what a column holds and how it is written, from all of its cells."""

import re
import unicodedata
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlens.formatting import counted, listed, shortened
from fitlens.tables import evidence, values
from fitlens.tables.cells import (
    CURRENCY,
    STORED,
    DateForm,
    NumberForm,
    date_form,
    number_form,
    shape_category,
    tidy,
    with_a_year,
    with_usual_clock,
)
from fitlens.tables.options import EDITION, Options
from fitlens.tables.record import Ambiguity, Kind, TableError
from fitlens.tables.table import moment_name
from fitlens.tables.values import JOINER, Cells, Group

_DATE_NAME = re.compile(r"(?i)date|datum|fecha|yyyymmdd")
_RATIO = re.compile(r"\b[1-9]\d?:[1-9]:[1-9]\d?\b")
_SERIAL_OF_1970 = 25569
_LEAP_DAY = 11016  # 29 February 2000
_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹")
_ORDER_WORDS = {"mdy": "month first", "dmy": "day first", "ymd": "year first"}


class Context(NamedTuple):
    """What the rest of the file says about a column."""

    conventions: Options  # the decimal mark and date order that other columns prove
    separator: str = ""
    edition: int = EDITION
    beside_times: bool = False  # the next column holds times


class Column:
    """One column, read.

    `options` are the user's. Where neither they nor the cells settle a question, the `context`
    does. Failing that there is a guess, and an ambiguity.
    """

    def __init__(self, name: str, joined: str, options: Options, context: Context) -> None:
        self.name, self.unit = name, ""
        self.used: Options = {}  # the value of each option that mattered
        self.shown: Options = {}  # those that the cells themselves prove
        self.notes: list[str] = []
        self.ambiguities: list[Ambiguity] = []
        self.unread: list[tuple[int, str, str]] = []  # row, text and reason
        self._options, self._context = options, context
        self.kind: Kind = options.get("kind", "text")
        self.values: NDArray[Any]
        plain = with_usual_clock(joined) if context.edition > 1 else joined
        may_lack_year = context.edition > 1 and options.get("kind", "time") == "time"
        if dated := may_lack_year and JOINER in plain and with_a_year(plain):
            plain, self._options = dated, {k: v for k, v in options.items() if k != "kind"}
        is_text = (
            options["kind"] == "text" if "kind" in options else evidence.is_plainly_text(plain)
        )
        if is_text or not self._read_values(Cells(plain)):
            self.kind, self.unit, self.values = "text", "", _texts(joined)
            self.used, self.shown, self.notes, self.ambiguities, self.unread = {}, {}, [], [], []
        if dated and self.kind == "date":
            self._forget_year()
        if self.kind == "time" and (ratio := _RATIO.search(joined, 0, 5000)):
            self.notes.append(f"In “{self.name}”, “{ratio[0]}” was read as a time, not a ratio.")
        self.used["kind"] = self.kind

    def run_past_midnight(self, is_log: bool) -> None:
        """Add a day each time that a logger's clock starts again, or once to any times in order."""
        known = np.flatnonzero(~np.isnan(self.values))
        times = self.values[known]
        times += (days := np.cumsum(np.diff(times, prepend=0) < -0.75))
        if days.any() and (is_log or ((np.diff(times) >= 0).all() and np.ptp(times) < 1)):
            self.values[known] = times
            self.notes.append(f"“{self.name}” passes midnight, so later times run on from 24:00.")

    def at(self, time: "Column") -> "Column":
        """A column of these dates at those times of day."""
        joined = Column(moment_name(self.name, time.name), "", {"kind": "date"}, self._context)
        joined.values, joined.used = self.values + time.values, {"kind": "date"}
        joined.notes = [f"The column “{joined.name}” was added, to give each date its time."]
        return joined

    def _read_values(self, cells: Cells) -> bool:
        """Read numbers, dates or times, unless the column is mostly something else."""
        self.kind = self._options.get("kind") or evidence.commonest_kind(cells)
        if self.kind == "text":
            return False
        self.values = np.full(len(cells), np.nan)
        groups = cells.groups
        blanks = [g for g in groups if shape_category(g.shape) in ("empty", "missing")]
        filled = [g for g in groups if shape_category(g.shape) not in ("empty", "missing")]
        if "kind" not in self._options and self._is_compact_date(cells, filled):
            self.kind = "date"
        if self._options.get("kind", "number") == "number" and evidence.are_seasons(cells, filled):
            self._read_seasons(cells, filled)
        elif self._are_serial_dates(cells, filled):
            self._read_numbers(cells, filled, [])
            self.kind, self.values = "date", self.values - _SERIAL_OF_1970
            self.notes.append(f"The numbers in “{self.name}” were read as a spreadsheet’s dates.")
        elif self.kind == "number":
            blanks = self._read_numbers(cells, filled, blanks)
        else:
            self._read_dates(cells, filled)
        failed = [(group, group.rows[np.isnan(self.values[group.rows])]) for group in filled]
        words = sum(len(rows) for group, rows in failed if shape_category(group.shape) != "error")
        if "kind" not in self._options and words and words >= np.isfinite(self.values).sum():
            return False
        no_months = sum(len(rows) for group, rows in failed if tidy(group.shape) == "0000-00")
        if "kind" not in self._options and self.kind == "date" and no_months > 1:
            return False  # Beside 2020-13 and 2020-14, 2020-03 is a week and not March.
        for group, rows in failed:
            reason = self._why_unread(group.shape)
            self.unread += [(row, cells[row], reason) for row in rows.tolist()]
        if codes := [group for group in blanks if shape_category(group.shape) == "missing"]:
            count = counted(sum(len(group.rows) for group in codes), "cell")
            written = listed(sorted({f"“{shortened(tidy(group.shape))}”" for group in codes}))
            self.notes.append(f"In “{self.name}”, {written} means missing ({count}).")
        if self.kind == "number":
            self._drop_missing_codes()
        return True

    def _why_unread(self, shape: str) -> str:
        if shape_category(shape) == "error":
            return "a spreadsheet error or an infinite value"
        if self.kind == "number" and (form := number_form(shape)):
            if form.unit not in ("", self.unit):
                return (
                    f"in {'another unit than ' + self.unit if self.unit else 'a unit of its own'}"
                )
            return "too large a number"
        if shape_category(shape) == self.kind:
            order = _ORDER_WORDS.get(self.used.get("date_order", ""))
            return f"not a possible {self.kind}" + (f", read {order}" if order else "")
        return f"not a {self.kind}"

    def _choose(self, option: str, guess: Any, others: list[Any], doubt: str | None) -> Any:
        """Settle what the cells leave open. `doubt` says what was guessed, if worth saying."""
        chosen = self._options.get(option, self._context.conventions.get(option))
        if chosen is None:
            chosen = guess
            if doubt:
                message = f"In “{self.name}”, {doubt}"
                self.ambiguities.append(Ambiguity(message, option, guess, (*others,), self.name))
        self.used[option] = chosen
        return chosen

    # Numbers

    def _read_numbers(self, cells: Cells, filled: list[Group], blanks: list[Group]) -> list[Group]:
        """Fill in the numbers, and return the blanks that stay missing."""
        forms = [(group, form) for group in filled if (form := number_form(group.shape))]
        unit = evidence.shared_unit(forms)
        forms = [(group, form) for group, form in forms if form.unit in ("", unit)]
        mark = self._decimal_mark(cells, forms)
        for group, form in forms:
            if form.unit and not self.unit:  # from the cell, as the shape of "m2" is "m0"
                written = tidy(cells[group.rows[0]]).rstrip(")")
                self.unit = written[-len(unit) :] if "0" in unit else unit
            digits = cells.digits(group)
            self.values[group.rows] = values.numbers(digits, form, mark)
            # 0,125 is no thousand, whichever mark the rest of its column has.
            is_grouped = form.places.get(mark) == 0 and form.places[form.mark] > 0
            if is_grouped and self._context.edition > 1 and (small := digits[0] == 0).any():
                self.values[group.rows[small]] = values.numbers(digits[:, small], form, form.mark)

        if any(form.spread for _, form in forms):
            self.notes.append(f"In “{self.name}”, what follows ± was left out.")
        if marked := [group for group, form in forms if form.footnote]:
            example = cells[marked[0].rows[0]]
            self.notes.append(f"In “{self.name}”, footnote marks as in “{example}” were left out.")
        dashes = [group for group, form in forms if not form.digits]
        bare = [group for group in blanks if tidy(group.shape) == "-"]
        accounts = bool(dashes) or any(form.bracketed for _, form in forms)
        if not (dashes or bare):
            return blanks
        guess, other = ("zero", "missing") if accounts else ("missing", "zero")
        doubtful = bare and not dashes and (accounts or CURRENCY.fullmatch(unit))
        doubt = f"a dash may mean zero or missing. It was read as {guess}." if doubtful else None
        zero = self._choose("dash", guess, [other], doubt) == "zero"
        rows = np.concatenate([group.rows for group in dashes + bare])
        self.values[rows] = 0.0 if zero else np.nan
        filled[:] = [group for group in filled if group.shape not in {g.shape for g in dashes}]
        meaning = "zero, as in accounts" if zero else "missing"
        self.notes.append(
            f"In “{self.name}”, a dash means {meaning} ({counted(len(rows), 'cell')})."
        )
        return [group for group in blanks if tidy(group.shape) != "-"]

    def _decimal_mark(self, cells: Cells, forms: list[tuple[Group, NumberForm]]) -> str:
        votes: Counter[str] = Counter()
        open_cases: dict[str, str] = {}  # for each mark, a cell such as 1,234
        for group, form in forms:
            mark = form.mark
            if len(form.places) == 1:
                votes[mark] += len(group.rows) * (group.shape[0] != STORED)
            elif form.places[mark] and not (first := cells.digits(group, 1)[0]).all():
                votes[mark] += len(group.rows)  # 0,125 is no thousand
                if first.any() and self._context.edition > 1:
                    open_cases.setdefault(mark, cells[group.rows[first.argmax()]])
            elif mark == "," and form.unit in _POINT_CURRENCIES:
                votes["."] += len(group.rows)
            elif form.places[mark]:
                open_cases.setdefault(mark, cells[group.rows[0]])
        if votes := +votes:
            self.shown["decimal"] = proven = votes.most_common(1)[0][0]
            if len(votes) > 1:
                self.notes.append(f"“{self.name}” has both decimal points and decimal commas.")
            if len(votes) == 1 or not open_cases:
                self.used["decimal"] = self._options.get("decimal", proven)
                return str(self.used["decimal"])
        if not open_cases:
            return "."
        written, example = min(open_cases.items())
        # 1.234 is nearly always what it seems, but not beside semicolons or whole hundreds.
        hundreds = any(form.digits == 3 and not any(form.places.values()) for _, form in forms)
        euros = any(form.unit == "€" for _, form in forms) and written == "."
        suspect = written == "," or euros or self._context.separator == ";"
        suspect |= len(votes) > 1 and self._context.edition > 1
        suspect |= hundreds and self._context.separator != ","
        continental = euros or (self._context.separator == ";" and (written == "," or hundreds))
        guess = self.shown.get("decimal", "," if continental else ".")
        role = "the decimal mark" if guess == written else "a thousands mark"
        doubt = (
            f"the {'comma' if written == ',' else 'point'} in “{example}” may be a decimal mark "
            f"or a thousands mark. It was read as {role}."
        )
        other = "," if guess == "." else "."
        return str(self._choose("decimal", guess, [other], doubt if suspect else None))

    def _drop_missing_codes(self) -> None:
        """A value such as −999, far from all the others, is a code for missing."""
        codes = self._options.get("missing")
        if codes is None:
            find = evidence.codes if self._context.edition > 1 else evidence.first_edition_codes
            found = find(self.values)
            codes = [code for code, is_missing in found.items() if is_missing]
            for code, is_missing in found.items():
                other = [one for one in found if found[one] != (one == code)]
                fate = "read as missing" if is_missing else "kept as a number"
                doubt = f"{code:.15g} may be a code for missing. It was {fate}."
                self._choose("missing", codes, [other], doubt)
        for code in codes:
            self.used["missing"] = codes
            rows = np.flatnonzero(self.values == code)
            self.unread += [(row, f"{code:.15g}", "a code for missing") for row in rows.tolist()]
            self.values[rows] = np.nan

    # Dates and times

    def _is_compact_date(self, cells: Cells, filled: list[Group]) -> bool:
        """Whether the numbers are like 20200304, under a name that says they are dates."""
        if not _DATE_NAME.search(self.name) or {g.shape.strip() for g in filled} != {"0" * 8}:
            return False
        dates = [(group, form) for group in filled if (form := date_form(group.shape))]
        return all((abs(values.days(cells.digits(g), f, "", "")) < 1e5).all() for g, f in dates)

    def _are_serial_dates(self, cells: Cells, filled: list[Group]) -> bool:
        """Whether they are like 45365, as a spreadsheet writes a date that has lost its format."""
        is_named = _DATE_NAME.fullmatch(self.name) and self._options.get("kind", "date") == "date"
        return bool(is_named and filled and self._context.edition > 1) and all(
            re.fullmatch(r"0{5}([.,]0+)?", tidy(group.shape))
            and np.isin(cells.digits(group, 1), (3, 4)).all()  # from 1982 to 2036
            for group in filled
        )

    def _read_seasons(self, cells: Cells, filled: list[Group]) -> None:
        self.kind = "number"
        for group in filled:
            self.values[group.rows] = values.whole(cells.digits(group, 4))
        example = cells[filled[0].rows[0]]
        self.notes.append(f"In “{self.name}”, a span such as {example} was read as its first year.")

    def _read_dates(self, cells: Cells, filled: list[Group]) -> None:
        forms = [(g, f) for g in filled if (f := date_form(g.shape)) and f.kind == self.kind]
        order = self._date_order(cells, [(g, f) for g, f in forms if "first" in f.parts])
        clock = "h:m"
        if short := [group for group, form in forms if values.has_two_readings(form)]:
            past_a_day = any(
                (values.days(cells.digits(g), f, "", clock) > 1).any() for g, f in forms
            )
            clock, other = ("m:s", clock) if past_a_day else (clock, "m:s")
            doubt = (
                f"“{cells[short[0].rows[0]]}” may be hours and minutes, or minutes and seconds. "
                f"It was read as {'minutes and seconds' if past_a_day else 'hours and minutes'}."
            )
            clock = self._choose("clock", clock, [other], doubt)
        for group, form in forms:
            self.values[group.rows] = values.days(cells.digits(group), form, order, clock)
        if any("side" in form.parts for _, form in forms):
            self.notes.append(f"Times in “{self.name}” were converted to UTC.")
        if any(form.parts.get("year") == "00" for _, form in forms):
            first = 1900 + values.CENTURY_TURNS
            self.notes.append(f"Two-digit years in “{self.name}” were put in {first}–{first + 99}.")

    def _forget_year(self) -> None:
        """Turn stamps that were lent the leap year 2000 into the time since their first day."""
        known = np.flatnonzero(~np.isnan(self.values))
        days = self.values[known]
        has_leap_day = bool((np.floor(days) == _LEAP_DAY).any())
        days -= (days > _LEAP_DAY) * (not has_leap_day)
        days += (365 + has_leap_day) * np.cumsum(np.diff(days, prepend=0) < -300)
        self.kind, self.values[known] = "time", days - np.floor(days.min())
        self.notes.append(f"“{self.name}” has no year, so it runs on from its first day’s 0:00.")
        self.ambiguities = [
            doubt._replace(message=re.sub("[-/.]2000 ", " ", doubt.message))
            for doubt in self.ambiguities
        ]

    def _date_order(self, cells: Cells, forms: list[tuple[Group, DateForm]]) -> str:
        if not forms:
            return "ymd"
        rows = np.concatenate([group.rows for group, _ in forms])
        readings = {
            order: np.concatenate([values.days(cells.digits(g), f, order, "") for g, f in forms])
            for order in _ORDER_WORDS
        }
        possible = {order: np.isfinite(dates).sum() for order, dates in readings.items()}
        best = [order for order in readings if possible[order] == max(possible.values())]
        is_open = best[:2] == ["mdy", "dmy"]
        european = forms[0][1].parts["mark"] == "." or self._context.separator == ";"
        monthly = [order for order in best[:2] if is_open and evidence.is_monthly(readings[order])]
        guess = monthly[0] if monthly else "dmy" if european and is_open else best[0]
        rivals = ["dmy", "mdy"] * is_open
        if not monthly and self._context.edition > 1 and len(best) > 1:
            in_order = np.argsort(rows)
            dates = {order: readings[order][in_order] for order in best}
            steps = np.diff(dates[guess])
            is_log = self._context.beside_times or bool((abs(steps - steps.round()) > 1e-6).any())
            if [order for order in best if evidence.are_daily(dates[order])] == ["ymd"]:
                # 31/12/14 and 31/12/15 may be a year apart, but a log has several rows in a day.
                rivals = [guess, "ymd"]
                is_log &= bool((np.diff(np.floor(dates["ymd"])) == 0).any())
            guess = min([guess, *rivals], key=lambda order: evidence.breaks(dates[order], is_log))
        if not rivals:
            self.shown["date_order"] = guess
            self.used["date_order"] = self._options.get("date_order", guess)
            return str(self.used["date_order"])
        doubt = None
        for at in np.flatnonzero(abs(readings[rivals[0]] - readings[rivals[1]]) > 0)[:1]:
            either = " or ".join(_ORDER_WORDS[order] for order in rivals)
            doubt = f"“{cells[rows[at]]}” may be {either}. It was read {_ORDER_WORDS[guess]}."
        return str(self._choose("date_order", guess, [o for o in best if o != guess], doubt))


def read_cell(text: str, unit: str | None, options: Options) -> float | str:
    """One typed cell, which must have only one meaning."""
    text = text.replace(JOINER, "").encode(errors="replace").decode().strip()
    column = Column("", text, {"missing": [], **options}, Context({}))
    problem = next((reason for *_, reason in column.unread if reason != "a code for missing"), "")
    if problem:
        example = {"number": "3.5", "date": "2020-03-04", "time": "13:05:00"}[column.kind]
        raise TableError(
            f"“{shortened(text)}” is {problem}. Type a {column.kind} such as {example}."
        )
    if unit is not None and column.unit not in ("", unit):
        expected = f"in {unit}" if unit else "with no unit"
        raise TableError(f"“{shortened(text)}” is in {column.unit}. Type a number {expected}.")
    for doubt in column.ambiguities:
        if doubt.option == "decimal":
            whole, decimal = text.replace(",", ""), text.replace(",", ".")
            raise TableError(f"“{text}” has two meanings. Type {whole} or {decimal}.")
        if doubt.option == "date_order":
            raise TableError(
                f"“{text}” may be day first or month first. Type it as year-month-day."
            )
    return str(column.values[0]) if column.kind == "text" else float(column.values[0])


def _texts(joined: str) -> NDArray[np.object_]:
    cells = unicodedata.normalize("NFC", joined).split(JOINER)
    shared = {cell: cell.strip() for cell in set(cells)}
    return np.fromiter(map(shared.__getitem__, cells), object, len(cells))
