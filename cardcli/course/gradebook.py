"""`report --gradebook`: filling a sheet's column of grades, on its scale and where that is ours."""

import re
from collections.abc import Sequence

from cardcli.course.roster import Roster
from cardcli.course.sheet import Row, Sheet
from cardcli.errors import BadInput
from cardcli.stats.grades import Grade, scaled
from cardcli.system import terminal
from cardcli.wording import brief, counted

# A spreadsheet may add `="…"` or `'`.
_NUMBER = re.compile(r"""(?:'|=")?([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)"?""")
_MAXIMUM = r"max(imum|\.)?( grade| points| score| marks?)?"
_CAN_CHANGE = "grade can be changed"
# An upload does not change these columns.
_MOODLE_OWN = rf"identifier|full name|status|group|scale|last modified.*|{_MAXIMUM}|{_CAN_CHANGE}"
_CANVAS_OWN = "student|id|sis user id|sis login id|integration id|section"
# Blackboard has the maximum in the heading. It is `up to` a number where Blackboard adds it up.
_BLACKBOARD = re.compile(r"\[Total Pts: (?P<is_sum>up to )?(?P<maximum>\d+(\.\d+)?)[ \]]")


def _number_in(cell: str) -> float | None:
    found = _NUMBER.fullmatch(cell)
    return float(found[1].replace(",", ".")) if found else None


class Gradebook:
    """A Gradebook is the column of a sheet that takes the grades."""

    def __init__(self, sheet: Sheet, column: str, full_marks: float, out_of: float | None) -> None:
        self.sheet = sheet
        self.place = sheet.place_of(column, "--column")
        self.heading = sheet.quoted(self.place)
        self.full_marks = full_marks
        self.out_of = out_of
        self.is_moodles = sheet.participant_ids() is not None
        self.blackboards = _BLACKBOARD.search(sheet.headings.at(self.place))
        self.maximum_column = self._find_maximum()
        self.can_change = sheet.places_headed(_CAN_CHANGE)
        if self._is_read_only():
            raise BadInput(
                f"--column: {self.heading} is read only in {sheet.path}, so an upload would not "
                "change it; choose the assignment's own column, and see that it is not locked"
            )
        if self.is_moodles and self.place + 1 in sheet.places_headed("scale"):
            raise BadInput(
                f"--column: {self.heading} takes the words of a scale, not numbers; in Moodle, "
                "set the assignment's grade type to Point, and download the worksheet again"
            )

    def _find_maximum(self) -> int | None:
        """Return the column that states the maximum, which Moodle puts after the grade."""
        sheet = self.sheet
        after = self.place + 1
        headed = sheet.places_headed(_MAXIMUM)
        if after in headed:
            return after
        if headed and self.place in sheet.places_headed("grade"):
            return headed[0]
        # In another language, it is known by the same number, with decimals, in every row.
        cells = {row.at(after) for row in sheet.rows if row.at(0)}
        if self.is_moodles and len(cells) == 1 and re.fullmatch(r"[1-9]\d*[.,]\d+", cells.pop()):
            return after
        return None

    def _maximum(self, row: Row) -> float | None:
        if self.sheet.points_possible:
            return _number_in(self.sheet.points_possible.at(self.place))
        if self.blackboards:
            return float(self.blackboards["maximum"])
        if self.maximum_column is None:
            return None
        return _number_in(row.at(self.maximum_column))

    def _is_read_only(self) -> bool:
        sheet = self.sheet
        if sheet.points_possible:  # Canvas writes `(read only)` there, in the user's language.
            is_marked = sheet.points_possible.at(self.place).startswith(("(", "\uff08"))
            return is_marked or self.place in sheet.places_headed(_CANVAS_OWN)
        if self.blackboards:
            return bool(self.blackboards["is_sum"])
        if self.is_moodles and self.place in sheet.places_headed(_MOODLE_OWN):
            return True
        return bool(sheet.rows) and all(self._is_locked(row) for row in sheet.rows)

    def _is_word(self, cell: str) -> bool:
        """Say whether a cell holds neither a grade nor a system's sign for no grade."""
        if self.blackboards and cell == "Needs Grading":
            return False
        return cell not in ("", "-") and _number_in(cell) is None

    def _is_locked(self, row: Row) -> bool:
        return any(row.at(place).casefold() == "no" for place in self.can_change)

    def filled(self, roster: Roster, grades: Sequence[Grade]) -> bytes:
        """Return the file with the grades in it. Name each cell left, changed or with a note."""
        self._check_column([row for rows in roster.rows.values() for row in rows])
        numbers = {}
        warnings = []
        for each in grades:
            for row in roster.rows.get(each.player, []):
                who = each.player
                if roster.by_names:
                    who += f" ({roster.who(row)})"
                old = row.at(self.place)
                if each.grade is None:
                    warnings.append(f"{who} has no grade, so its cell stays as it was")
                    continue
                new = scaled(each.grade, self.full_marks, self.out_of)
                if self._is_word(old):
                    warnings.append(f"{who} keeps `{brief(old)}`, in place of {new:.2f}")
                elif self._is_locked(row):
                    warnings.append(f"{who} is locked in Moodle, so it does not get {new:.2f}")
                else:
                    self._check_maximum(who, new, row)
                    numbers[row] = new
                    if _number_in(old) not in (None, new):
                        warnings.append(f"{who} changes from {brief(old)} to {new:.2f}")
                    if each.note:
                        warnings.append(f"{who} gets {new:.2f}, with a note: {each.note}")
        roster.warn()
        for text in warnings:
            terminal.warn(text)
        self._warn_of_scale(list(numbers))
        keys = "names" if roster.by_names else "ids"
        terminal.say(
            f"Filled {counted(len(numbers), 'cell')}, "
            f"by the {keys} in {self.sheet.quoted(roster.place)}."
        )
        return self.sheet.with_numbers(self.place, numbers)

    def _check_column(self, rows: list[Row]) -> None:
        """Raise BadInput if the column is one of names or comments."""
        old = {row.at(self.place) for row in rows}
        texts = [cell for cell in old if self._is_word(cell) and re.search(r"[^\W\d]{3}", cell)]
        if len(texts) == len(rows) > 1:
            raise BadInput(
                f"--column: {self.heading} holds text, such as `{brief(min(old))}`, which would "
                "be lost; choose the column for grades"
            )

    def _check_maximum(self, who: str, grade: float, row: Row) -> None:
        """Moodle skips a grade above the maximum. The others take it, for those who ask for it."""
        maximum = self._maximum(row)
        allows_more = self.sheet.points_possible or self.blackboards
        if maximum is None or grade <= maximum or (self.out_of and allows_more):
            return
        fix = f"give --out-of {maximum:g} to scale the grades"
        if not maximum:
            fix = "say with --out-of what full marks are worth"
        raise BadInput(
            f"{who} would get {grade:.2f}, but {self.heading} in {self.sheet.path} has a maximum "
            f"of {maximum:g}; {fix}"
        )

    def _warn_of_scale(self, rows: list[Row]) -> None:
        full_marks = self.out_of or self.full_marks
        for maximum in {self._maximum(row) for row in rows}:
            if maximum and round(full_marks, 2) != maximum:
                terminal.warn(
                    f"full marks are {full_marks:g}, but {self.heading} has a maximum of "
                    f"{maximum:g}; --out-of {maximum:g} would make them the same"
                )
