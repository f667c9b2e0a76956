"""`report --feedback-zip`: the feedback pages in one zip, named as Moodle's upload reads them."""

import io
import os
import re
import zipfile
from collections import Counter
from contextlib import suppress

from cardcli.course.roster import Roster, split_id
from cardcli.course.sheet import Row
from cardcli.errors import BadInput
from cardcli.system import terminal, writing
from cardcli.wording import counted

# Moodle cuts a folder's name at each `_`, and takes the second part as the participant's id.
# Versions before 4.1 need the last `_`.
_END = "_assignsubmission_file_/feedback.html"


class FeedbackZip:
    """A FeedbackZip has a page for each row with a hand-in. It refuses before pages are made."""

    def __init__(self, path: str, roster: Roster) -> None:
        writing.require_folder_of(path, "--feedback-zip")
        if path == "-":
            raise BadInput("--feedback-zip takes a file's name, such as feedback.zip")
        if os.path.exists(path) and not _holds_only_pages(path):
            raise BadInput(
                f"--feedback-zip: {path} is there, and is not a zip of feedback pages; "
                "choose another name"
            )
        self.path = path
        sheet = roster.sheet
        place = sheet.participant_ids()
        if place is None:
            raise BadInput(
                f"--feedback-zip needs Moodle's ids, such as `Participant 41`, and {sheet.path} "
                "has no column of them; give Moodle's grading worksheet, or use --feedback DIR"
            )
        ids: dict[Row, str] = {row: split_id(row.at(place))[1] for row in sheet.rows}
        uses = Counter(ids.values())
        self.owners = {}  # by the page's name in the zip
        for folder, rows in roster.rows.items():
            name = " ".join(re.findall(r"[^\W_]+", re.sub(r"_\d+$", "", folder)))[:50]
            for row in rows:
                if not ids[row] or uses[ids[row]] > 1:
                    raise BadInput(
                        f"--feedback-zip: {roster.who(row)} has no id of its own in "
                        f"{sheet.quoted(place)}; download {sheet.path} again"
                    )
                self.owners[f"{name or 'Participant'}_{ids[row]}{_END}"] = folder

    def save(self, pages: dict[str, bytes]) -> None:
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, folder in self.owners.items():
                archive.writestr(name, pages[folder])
        writing.save(self.path, data.getvalue())
        terminal.say(f"Wrote {counted(len(self.owners), 'page')} in {self.path}")


def _holds_only_pages(path: str) -> bool:
    """The export of the hand-ins is a zip too, and so is a spreadsheet's own file."""
    unreadable = OSError, ValueError, NotImplementedError, zipfile.BadZipFile
    if os.path.isfile(path):
        with suppress(*unreadable), zipfile.ZipFile(path) as archive:
            return all(name.endswith(_END) for name in archive.namelist())
    return False
