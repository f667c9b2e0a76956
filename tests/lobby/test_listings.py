import re

import pytest


def test_t1_t2_the_list_and_the_question(lobby):
    lobby.seat("Ada", 2)
    ben = lobby.connect("Ben")
    ben.expect("1  Koltsina, 4 seats - empty")
    ben.expect(r"2  Koltsina, 2 seats - playing: Ada, greedy \(robot\)")
    ben.expect("3  Schtoss, 9 seats")
    ben.ask("join 9", "from 1 to 3")
    ben.ask("join 2", "sit and play")


@pytest.mark.parametrize(
    ("table", "answer", "has", "lacks"),
    [
        (2, "yes", {"hint", "seen", "level", "watch"}, {"undo", "bank", "sit", "review"}),
        (2, "no", {"sit", "say"}, {"hint", "moves", "level", "watch"}),
        (3, "yes", {"bank", "leave"}, {"level", "wait,", "undo", "seen"}),
    ],
)
def test_help_has_what_works_here_once_on_one_screen(lobby, table, answer, has, lacks):
    ada = lobby.seat("Ada", table, answer)
    ada.so_far()
    ada.heard.clear()
    ada.ask("help", "^ +quit")
    words = [line.split()[0] for line in ada.heard if re.match(r"  \w", line)]
    assert has <= set(words)
    assert not lacks & set(words)
    assert [words.count(word) for word in ("leave", "quit", "rules")] == [1, 1, 1]
    assert len(ada.heard) <= 23
    assert max(map(len, ada.heard)) < 80
