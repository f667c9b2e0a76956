"""Which rows of a sheet belong to each hand-in: by ids and names together, or by groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cardcli.course import names
from cardcli.course.sheet import Row, Sheet
from cardcli.errors import BadInput
from cardcli.stats.grades import id_of
from cardcli.system import terminal
from cardcli.wording import brief, listed

# Moodle puts a word before an id. A spreadsheet may add `="…"`, `'` or `.0`.
_ID = re.compile(r"""(?P<word>[^\d@]{0,80}?)(?P<id>\d{1,80})(?:[.,]0+)?"?""")
_NAME = (
    r"((full|first|last|given|family|sur|student|vor|nach|vollständiger)[ _]?)?name|student"
    r"|nom( complet)?|prénom|(nombre|nome)( completo)?|apellidos?|cognome|ονοματεπώνυμο"
)
_TRUST = " If it is one student under two names, give --trust-ids."

Matches = dict[str, list[Row]]  # by hand-in


class _HandIn(NamedTuple):
    """A _HandIn holds a folder's name, and the two parts that `unpack` made it of."""

    folder: str
    name: str
    id: str  # without zeros before it; empty if there is none

    @classmethod
    def of(cls, folder: str) -> "_HandIn":
        if folder.isdecimal():
            return cls(folder, "", folder.lstrip("0"))
        number = id_of(folder)
        if number is None:
            return cls(folder, folder, "")
        return cls(folder, folder.removesuffix(f"_{number}"), number.lstrip("0") or "0")


def split_id(cell: str) -> tuple[str, str]:
    """Return the word before the id in a cell, and that id. Both are empty if it has none."""
    found = _ID.fullmatch(cell)
    if not found:
        return "", ""
    return names.flat(found["word"]), found["id"].lstrip("0") or "0"


class Roster:
    """A Roster gives each hand-in its rows. It raises BadInput where it would have to guess."""

    def __init__(
        self,
        sheet: Sheet,
        folders: Iterable[str],
        id_column: str | None,
        grades: int | None,
        trusts_ids: bool,
    ) -> None:
        """The column of `grades` is no evidence of who is who."""
        self.sheet = sheet
        self.trusts_ids = trusts_ids
        self.hand_ins = [_HandIn.of(folder) for folder in folders]
        self.common_name = _common_name(self.hand_ins)
        self.places = [each for each in sheet.places if each != grades and sheet.filled_cells(each)]
        self.headed_names = [each for each in sheet.places_headed(_NAME) if each in self.places]
        self.named = {place: self._by_name(place) for place in self.places}
        self.groups = [place for place in self.places if self._holds_groups(place)]
        self.warnings: list[str] = []
        self.taken_on_trust: set[str] = set()  # hand-ins whose row has another login
        self.is_chosen = id_column is not None
        if id_column is None:
            self.place = self._find_ids()
        else:
            self.place = sheet.place_of(id_column, "--id-column")
        if self.place == grades:
            raise BadInput("--column and --id-column name the same column; the ids would be lost")
        self.holds_participants = self.place == sheet.participant_ids()
        by_id = self._by_id(self.place)
        named = self.named.get(self.place, {})
        self.by_names = self.is_chosen and (self.place in self.groups or len(named) >= len(by_id))
        if self.by_names:
            self.rows = self._unshared(named)
            self._check_members()
        else:
            self.rows = self._with_agreeing_names(self._unshared(self._without_other_logins(by_id)))

    def _by_name(self, place: int) -> Matches:
        """Return the rows whose cell is each hand-in's name, less its id or else with it."""
        by_flat = defaultdict(list)
        for row in self.sheet.rows:
            cell = row.at(place)
            if cell:
                by_flat[names.flat(cell)].append(row)
        matches = {}
        for folder, name, _ in self.hand_ins:
            rows = by_flat.get(names.flat(name), [])
            exact = [row for row in rows if names.folded(row.at(place)) == names.folded(name)]
            # A flat name, as Canvas makes it, may have come from any of these cells.
            if not names.flat(name) or (exact and name != names.flat(name)):
                rows = exact
            if not rows:  # `Team_1` is `Team 1`, but `Team 1_1` is not `Team 11`.
                rows = by_flat.get(names.flat(folder), [])
                words = names.words_of(folder)
                rows = [row for row in rows if words and names.words_of(row.at(place)) == words]
            if rows:
                matches[folder] = rows
        return matches

    def _by_id(self, place: int) -> Matches:
        """Return the rows whose cell holds each hand-in's id. One with no id goes by its name."""
        by_id = defaultdict(list)
        by_text = defaultdict(list)
        for row in self.sheet.rows:
            cell = row.at(place)
            if cell:
                by_id[split_id(cell)[1]].append(row)
                by_text[names.folded(cell)].append(row)
        matches = {}
        for each in self.hand_ins:
            rows = by_id[each.id] if each.id else by_text[names.folded(each.folder)]
            if rows:
                matches[each.folder] = rows
        return matches

    def _holds_groups(self, place: int) -> bool:
        """Say whether the column has hand-ins' names, and they are not those of people."""
        named = self.named[place]
        if names.speaks_of_a_group(self.sheet.headings.at(place)):
            return bool(named)
        shared = {rows[0] for rows in named.values() if len(rows) > 1}
        is_number = all(row.at(place).isdecimal() for row in shared)
        return 2 * len(shared) > len(named) and not is_number and place not in self.headed_names

    def _find_ids(self) -> int:
        """Return the column of ids. Another, such as an earlier grade, can hold a few by chance."""
        sheet = self.sheet
        matches = {place: self._by_id(place) for place in self.places}
        for place in self.groups:
            named = self.named[place]
            # A sheet may have one row for each group, with the group's own id.
            is_settled = (
                all(len(rows) == 1 for rows in named.values()) and named in matches.values()
            )
            if 2 * len(named) >= len(self.hand_ins) and not is_settled:
                raise BadInput(
                    f"the hand-ins are named after the groups in {sheet.quoted(place)} of "
                    f"{sheet.path}; to give each member the group's grade, name that column "
                    "with --id-column"
                )
        most = max(map(len, matches.values()), default=0)
        if 2 * most < min(len(self.hand_ins), len(sheet.rows)) or not most:
            raise BadInput(
                f"no column of {sheet.path} holds the ids of most hand-ins; check that it is of "
                "this assignment, or name the column of ids or of groups with --id-column"
            )
        best, *rivals = [place for place in self.places if 2 * len(matches[place]) > most]
        if any(matches[place] != matches[best] for place in rivals):
            headings = listed([sheet.quoted(place) for place in (best, *rivals)])
            raise BadInput(
                f"{headings} in {sheet.path} may each hold the ids; choose with --id-column"
            )
        return best

    def _unshared(self, found: Matches) -> Matches:
        """Leave out the hand-ins whose rows are in doubt, and note everybody who has no match."""
        if not found:
            raise BadInput(
                f"{self.sheet.quoted(self.place)} holds no hand-in's id or name; change --id-column"
            )
        claims = Counter(row for rows in found.values() for row in rows)
        matches = {}
        for folder, _, _ in self.hand_ins:
            rows = found.get(folder)
            if not rows:
                self.warnings.append(f"{folder} has no row in {self.sheet.path}")
            elif any(claims[row] > 1 for row in rows) or not self._are_one_entry(rows):
                key = "a name" if self.by_names else "an id"
                self.warnings.append(
                    f"{folder} shares {key} with another row or hand-in; fill it in yourself"
                )
            else:
                matches[folder] = rows
        for row in self.sheet.rows:
            if row not in claims and (row.at(self.place) or (self.by_names and row.at(0))):
                self.warnings.append(
                    f"{self.sheet.path} has a row with no hand-in: {self.who(row)}"
                )
        return matches

    def _are_one_entry(self, rows: list[Row]) -> bool:
        """Say whether these are the rows of one student, or of one group."""
        if self.by_names and self.place not in self.headed_names:
            return len({names.folded(row.at(self.place)) for row in rows}) == 1
        return len(rows) == 1

    def _check_members(self) -> None:
        """Canvas gives a group's hand-in the id of one member, so that student must be in it."""
        if not self.sheet.points_possible:
            return
        for place in self.sheet.places_headed("id"):
            for folder, owners in self._by_id(place).items():
                if folder in self.rows and owners[0] not in self.rows[folder]:
                    raise BadInput(
                        f"{folder} has the id of {self.who(owners[0])}, who is not under its name "
                        f"in {self.sheet.quoted(self.place)}; correct that cell"
                    )

    def _without_other_logins(self, matches: Matches) -> Matches:
        """Leave out the rows where the id is only the end of a login, as in `anna7` for john_7."""
        words = Counter(split_id(cell)[0] for cell in self.sheet.filled_cells(self.place))
        labels = {"", "participant"}  # A label, unlike a login, stands before nearly every id.
        for word, count in words.items():
            is_usual = count > 1 and 3 * count > 2 * words.total()
            if (is_usual or len(word) == 1) and not names.speaks_of_a_group(word):
                labels.add(word)
        places = self._find_names(matches)
        kept: Matches = {}
        doubts = []
        for each in self.hand_ins:
            rows = matches.get(each.folder, [])
            for row in rows:
                word = split_id(row.at(self.place))[0]
                is_named = names.agree(each.name, word) or _has_name(each, row, places)
                if word in labels or is_named or not each.id:
                    kept.setdefault(each.folder, []).append(row)
            if not rows or each.folder in kept:
                continue
            if self.trusts_ids:
                kept[each.folder] = rows
                self.taken_on_trust.add(each.folder)
            else:
                doubts.append(
                    f"the id of {each.folder} is only the end of `{brief(rows[0].at(self.place))}`;"
                    " if that is the same student, give --trust-ids"
                )
        if doubts and not kept:
            raise BadInput(f"{self.sheet.quoted(self.place)} holds no hand-in's id, as {doubts[0]}")
        self.warnings += doubts
        return kept

    def _find_names(self, matches: Matches) -> list[int]:
        """Return the columns of the students' names: by their headings, or else by their cells."""
        places = [place for place in self.headed_names if place != self.place]
        if places:
            return places
        for place in self.places:
            if place == self.place or place in self.groups:
                continue
            cells = self.sheet.filled_cells(place)
            full_names = {cell for cell in cells if _is_like_a_full_name(cell)}
            agreeing = [
                each
                for each in self.hand_ins
                if each.folder in matches and _has_name(each, matches[each.folder][0], [place])
            ]
            if 2 * len(full_names) > len(self.sheet.rows) or 2 * len(agreeing) >= len(matches):
                places.append(place)
        return places

    def _with_agreeing_names(self, matches: Matches) -> Matches:
        """Leave out each hand-in whose id is in someone else's row."""
        places = self._find_names(matches)
        others = {}
        for each in self.hand_ins:
            if each.folder not in matches:
                continue
            [row] = matches[each.folder]
            has_other_name = self._has_other_name(each, row, places)
            if self._is_not_its_group(each, row, places) or (
                has_other_name and not self.trusts_ids
            ):
                others[each.folder] = self.who(row)
            elif has_other_name or each.folder in self.taken_on_trust:
                self.warnings.append(f"{each.folder} is taken by its id alone for {self.who(row)}")
        if others and (not self.is_chosen or len(others) == len(matches)):
            raise BadInput(self._complaint(others))
        for folder, who in others.items():
            text = f"{folder} has the id of someone else, whose cell stays: {who}."
            self.warnings.append(text if self.trusts_ids else text + _TRUST)
        return {folder: rows for folder, rows in matches.items() if folder not in others}

    def _members(self, hand_in: _HandIn) -> list[Row]:
        """Return the rows of the group that the hand-in is named after, if there is one."""
        for place in self.groups:
            if hand_in.folder in self.named[place]:
                return self.named[place][hand_in.folder]
        return []

    def _is_not_its_group(self, hand_in: _HandIn, row: Row, places: list[int]) -> bool:
        """Say whether the hand-in is a group's, and the row is not known to be in that group."""
        if not hand_in.id:
            return False
        members = self._members(hand_in)
        if members:
            return row not in members
        is_group = names.speaks_of_a_group(hand_in.name) and not _has_name(hand_in, row, places)
        return is_group and self.holds_participants

    def _has_other_name(self, hand_in: _HandIn, row: Row, places: list[int]) -> bool:
        if not hand_in.id or self._members(hand_in) or _has_name(hand_in, row, places):
            return False
        if hand_in.name == self.common_name or not _has_letter(hand_in.name):
            return False
        # Its folder may be named after a login, or `Participant` where marking is blind.
        logins = {split_id(row.at(self.place))[0]}
        logins |= {names.folded(cell.partition("@")[0]) for cell in row.cells}
        if names.folded(hand_in.name) in logins:
            return False
        return any(_may_be_a_name(row.at(place)) for place in places)

    def _complaint(self, others: dict[str, str]) -> str:
        folder, who = next(iter(others.items()))
        text = f"{folder} has the id of someone else in {self.sheet.path}: {who}."
        if len(others) > 1:
            text += f" So it is with {len(others):,} hand-ins."
        text += " For groups, name a column of their names with --id-column."
        if not self.trusts_ids:
            text += _TRUST
        if self.is_chosen:
            return f"{text} Otherwise check that the sheet is of this assignment."
        option = f'--id-column "{brief(self.sheet.headings.at(self.place))}"'
        return f"{text} Otherwise give {option} to fill only the rest."

    def who(self, row: Row) -> str:
        """Return the cells that tell a person whose row this is."""
        places = sorted({0, 1, self.place, *self.headed_names}.intersection(self.places))
        return brief(", ".join(row.at(place) for place in places if row.at(place)), 100)

    def warn(self) -> None:
        """Name everybody who is on one side only, or is not sure."""
        for text in self.warnings:
            terminal.warn(text)


def _common_name(hand_ins: list[_HandIn]) -> str | None:
    """Return the word that all the folders have in place of a name, as in `student_41`."""
    found = [each.name for each in hand_ins if each.id]
    if len(found) < 2 or len(set(found)) > 1:
        return None
    return None if " " in found[0] or names.speaks_of_a_group(found[0]) else found[0]


def _has_letter(text: str) -> bool:
    return any(each.isalpha() for each in text)


def _may_be_a_name(cell: str) -> bool:
    """A login or an address is no name."""
    return _has_letter(cell) and (" " in cell or not re.search(r"[\d@]", cell))


def _has_name(hand_in: _HandIn, row: Row, places: list[int]) -> bool:
    return names.agree(hand_in.name, " ".join(row.at(place) for place in places))


def _is_like_a_full_name(cell: str) -> bool:
    return cell.istitle() and " " in cell and not re.search(r"\d", cell)
