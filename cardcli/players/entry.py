"""A player as it was entered."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cardcli.files.record import RecordedPlayer

HUMAN, BUILT_IN, FILE, COMMAND = "human", "built-in", "file", "command"
FUNCTION = "function"  # from Python; it plays in the caller's process
BROKEN = "broken"  # cannot play, but keeps its name so that nobody else gets it
HINT = "hint"  # answers with the game's advice instead of a move


@dataclass(frozen=True)
class Entry:
    """A person, a built-in, a strategy file or a command. Making one runs none of its code."""

    kind: str
    stem: str  # a built-in's name, or the stem of a file or script
    name: str = ""  # `with_names` fills it in
    label: str = ""  # params as typed after a colon, which show in the default name
    nickname: str = ""  # a default name that is better than the stem, from a folder
    name_v1: str = ""  # the name that a version 1 record may have for it
    path: str = ""  # of the strategy file or the command's script
    folder: str = ""  # where a command runs
    root: str = ""  # the folder, if a whole folder is the entry
    words: tuple[str, ...] = ()
    params: dict[str, object] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)  # by path; edits during a run are not seen
    function: Callable[..., object] | None = None
    ignore: tuple[str, ...] = ()  # patterns of files that the fingerprint leaves out
    fingerprint: str = ""
    fingerprint_v1: str = ""
    filler: bool = False  # fills a seat or is a reference, and takes no rank
    croupier: bool = False
    problem: str = ""  # why it is broken
    where: str = ""  # its line in a match file

    @property
    def complaint(self) -> str:
        return f"{self.where}: {self.problem}" if self.where else self.problem

    def for_record(self) -> RecordedPlayer:
        return RecordedPlayer(
            self.name, self.params, self.fingerprint, self.filler, self.fingerprint_v1
        )
