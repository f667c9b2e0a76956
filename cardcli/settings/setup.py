"""The game and the table that some settings describe. What is wrong goes into `problems`."""

from dataclasses import replace

from cardcli import games
from cardcli.engine.game import Game
from cardcli.engine.house_rules import Value
from cardcli.engine.table_setup import TableSetup
from cardcli.errors import BadInput, Problems
from cardcli.settings.deck import read_deck
from cardcli.settings.keys import Settings
from cardcli.system import terminal


def game_of(settings: Settings, problems: Problems) -> Game:
    """Return the game with its house rules. With none, raise at once: no more can be checked."""
    if "game" not in settings.nodes:
        lines = " or ".join(f"`game: {name}`" for name in games.names())
        problems.append(f"{settings.file}: no game is named; add {lines}")
    if settings.game is None:
        raise BadInput("\n".join(problems))
    rules_type = settings.game.rules_type
    chosen: dict[str, Value] = {}
    with problems.at(settings.where("rules")):
        pairs = settings.rules.pairs("`rules`") if settings.rules else {}
        for typed, node in pairs.items():
            with problems.at(node.where):
                key, value = rules_type.read(typed, node.text(f"`{typed}`"))
                if key in chosen:
                    raise BadInput(f"`{key}` is given twice; keep one")
                chosen[key] = value
        return settings.game(rules_type(**chosen))
    return settings.game()


def warn_of_ignored_rules(settings: Settings, game: Game, fix: str) -> None:
    """Warn of each rule that was set in vain, since the house holds the bank.

    In the `fix`, `{}` stands for a croupier who obeys the rule.
    """
    pairs = settings.rules.pairs("`rules`") if settings.rules else {}
    for typed, node in pairs.items():
        key, _ = game.rules_type.read(typed, node.text(f"`{typed}`"))
        if key in game.house_ignores:
            terminal.warn_once(
                f"`{key}` stops no stake, since the croupier `{game.house}` accepts them all; "
                + fix.format(game.house_ignores[key])
            )


def table_of(
    settings: Settings, game: Game, problems: Problems, seats: int | None = None
) -> TableSetup:
    """Return the table's seats, deck and clock. `seats` is a default other than the fewest."""
    setup = TableSetup.of(game)
    with problems.at(settings.where("seats")):
        setup = TableSetup.of(game, settings.seats or seats)
    if settings.deck:
        with problems.at(settings.where("deck")):
            setup = replace(setup, deck=read_deck(settings.deck, game))
    return setup.timed(settings.move_time)
