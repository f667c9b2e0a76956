"""`help`: what one guest can type just now, on one screen."""

from cardcli.lobby.guest import Guest
from cardcli.lobby.table import Table


def help_for(guest: Guest, table: Table | None) -> str:
    rows = _at(table, guest) if table else {"join N": "go to table N, to play or to watch"}
    rows["tables, who"] = "the tables, and who is here"
    if guest.last_game:
        rows["review"] = "your costliest moves in your last game"
    if not guest.token:
        rows["token"] = "keep your seat if the connection is lost; pause after games"
    rows["quit"] = "leave the server"
    lines = [f"  {words:14} {meaning}" for words, meaning in rows.items()]
    return "\n".join([*(_how_to_move(table, guest) if table else []), *lines])


def _how_to_move(table: Table, guest: Guest) -> list[str]:
    if table.bank and guest in table.croupiers():
        return [table.bank.game.how_to_bank()]
    if table.pause or guest not in table.seating.seated:
        return []
    not_here = ("leave", "accept,", *([] if guest.at_terminal else ["Enter"]))
    return [line for line in table.game.typing_help.splitlines() if line.split()[0] not in not_here]


def _at(table: Table, guest: Guest) -> dict[str, str]:
    plays = bool(table.live and guest in table.live.seats)
    seated = guest in table.seating.seated
    sits = guest in table.seating.sitters
    holds_bank = table.bank and table.bank.holder is guest
    rows = [
        ("Enter, ready", "go on to the next game", guest in table.pause.unready),
        ("history", "the moves of your last game", guest.last_game and not table.live),
        ("rules", "how to play", True),
        ("moves", "your choices; `more` goes on when there are many", plays),
        ("hint", "advice on this move; other players are told", plays and table.config.hints),
        ("look, history", "the table again, and the game so far", table.live),
        (
            "level WORD",
            f"the robots' level: {', '.join(table.game.levels)}",
            seated and not table.bank,
        ),
        (
            "wait, deal",
            "stop until your friends have come, and start again",
            seated and not table.bank,
        ),
        ("bank", "give the bank up" if holds_bank else "hold the bank", table.bank),
        ("watch", "give your seat up, and watch", sits),
        ("sit", "ask for a seat", not sits),
        ("say TEXT", "talk to everyone at this table", True),
        ("leave", "leave the table", True),
    ]
    return {words: meaning for words, meaning, works in rows if works}
