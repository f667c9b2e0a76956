"""Checking the keys of a match file, and making a Match of them."""

import os
from dataclasses import replace

from cardcli.engine.game import Game
from cardcli.entries.entry import BROKEN, HUMAN, Entry, with_both_names
from cardcli.entries.patterns import MOST_HAND_INS, MOST_PLAYERS, read_entries
from cardcli.entries.robots_used import robots_used
from cardcli.entries.spec import read_entry
from cardcli.errors import BadInput, Problems, at
from cardcli.match.schedule import AGAINST, Match
from cardcli.settings.keys import Given, Settings, read_settings
from cardcli.settings.marks import Mark, read_marks
from cardcli.settings.node import Node
from cardcli.settings.setup import game_of, table_of, warn_of_ignored_rules
from cardcli.settings.yaml import read_yaml
from cardcli.system import terminal


def from_file(path: str, given: Given) -> tuple[Match, Settings]:
    if path != "-" and not os.path.exists(path):
        raise BadInput(
            f"{path}: there is no such match file. Check the path, or get one to start from "
            "with `cardcli new koltsina my-bots`"
        )
    root = read_yaml(path, "`game: koltsina` and `players: [greedy, random]`")
    return from_tree(root, given)


def from_tree(root: Node, given: Given) -> tuple[Match, Settings]:
    """Return the match and its settings. No bot is started, and some entries may be BROKEN."""
    problems = Problems()
    settings = read_settings(given, problems, root)
    game = game_of(settings, problems)
    entries, references, croupier = _players(settings, game, problems)
    duplicate = settings.duplicate
    if duplicate is None:  # A person would remember the cards.
        everyone = filter(None, [*entries, *references, croupier])
        duplicate = all(entry.kind != HUMAN for entry in everyone)
    setup = table_of(settings, game, problems)
    marks: tuple[Mark, ...] = ()
    if settings.marks:
        marks = read_marks(settings.marks, [entry.name for entry in references], problems)
    if settings.practice and not settings.sandbox:
        entries = [replace(entry, practises=bool(entry.root)) for entry in entries]
    match = Match(
        setup,
        entries=tuple(_own_work(entry, game, is_graded=bool(settings.marks)) for entry in entries),
        references=tuple(references),
        croupier=croupier,
        games=settings.games or Match.games,
        seed=settings.seed,
        schedule=AGAINST if references else settings.schedule,
        duplicate=duplicate and not game.has_bank,
        name=settings.name,
        max_faults=settings.max_faults,
        restrictions=settings.restrictions,
        rng=settings.rng,
        marks=marks,
    )
    _check_seats(match, settings, problems)
    if problems:
        Problems(problems + broken_entries(match)).check()
    if match.house_banks:
        warn_of_ignored_rules(settings, game, "to enforce it, set `croupier: {}`")
    with at(settings.where("games")):
        return match.fitted_to_deck(settings.games), settings


def _players(
    settings: Settings, game: Game, problems: Problems
) -> tuple[list[Entry], list[Entry], Entry | None]:
    """Return the entries, the references and the croupier, each with a name of its own."""
    entries = _entries(settings, game, problems)
    references = _references(settings, game, entries, problems)
    croupier = _croupier(settings, game, entries + references, problems)
    if croupier:
        *named, croupier = with_both_names([*entries, *references, croupier])
    else:
        named = list(with_both_names([*entries, *references]))
    return named[: len(entries)], named[len(entries) :], croupier


def _check_seats(match: Match, settings: Settings, problems: Problems) -> None:
    if match.schedule == "gauntlet" and match.setup.entrants == 1 and len(match.entries) > 1:
        with problems.at(settings.where("schedule")):
            raise BadInput("a gauntlet needs room for a second player; raise `seats`")
    if match.references and match.setup.players == 1:
        with problems.at(settings.where("against")):
            raise BadInput("a reference needs a seat too; raise `seats`")


def _own_work(entry: Entry, game: Game, is_graded: bool) -> Entry:
    if is_graded:
        entry = replace(entry, uses=robots_used(entry, game))
    if not entry.borrows:
        return entry
    problem = f"its bot is {entry.borrows}, not code in its own folder"
    if is_graded:
        return replace(entry, kind=BROKEN, problem=f"{entry.name} cannot start: {problem}")
    terminal.warn(f"{entry.name}: {problem}")
    return entry


def broken_entries(match: Match) -> list[str]:
    return [entry.complaint for entry in (*match.entries, *match.references) if entry.problem]


def _entries(settings: Settings, game: Game, problems: Problems) -> list[Entry]:
    with problems.at(settings.where("players")):
        if settings.players is None:
            raise BadInput(f"nobody plays; add a line like `players: [{game.filler}, random]`")
        most = MOST_HAND_INS if settings.against else MOST_PLAYERS
        return read_entries(settings.players, "players", game, most)
    return []


def _references(
    settings: Settings, game: Game, entries: list[Entry], problems: Problems
) -> list[Entry]:
    if settings.against is None:
        return []
    with problems.at(settings.where("against")):
        if "schedule" in settings.nodes:
            raise BadInput("`against` replaces `schedule`; take one of them out")
        found = read_entries(settings.against, "against", game, MOST_PLAYERS)
        both = {each.name for each in found} & {each.name for each in entries if each.name}
        if both:
            raise BadInput(f"two players are called {min(both)}; rename one")
        return [replace(entry, unranked=True) for entry in found]
    return []


def _croupier(
    settings: Settings, game: Game, punters: list[Entry], problems: Problems
) -> Entry | None:
    with problems.at(settings.where("croupier")):
        if game.has_bank:
            croupier = read_entry(settings.croupier or Node(game.house, ""), game, croupier=True)
            if croupier.name and croupier.name in [entry.name for entry in punters]:
                raise BadInput(f"a punter is also called {croupier.name}; rename one")
            return croupier
        if settings.croupier:
            raise BadInput(f"{game.name} has no croupier; take that out")
    return None
