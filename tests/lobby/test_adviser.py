from tests.support import write


def test_the_table_is_told_of_a_hint_against_a_person_but_not_what_it_says(lobby):
    ada = lobby.seat("Ada", 2)
    ada.ask("hint", "chance to win")
    assert "asked for a hint" not in ada.so_far()
    ben = lobby.seat("Ben", 2)
    ada.ask("hint", "chance to win")
    ben.expect("Ada asked for a hint")
    assert "chance" not in ben.so_far()


def test_a_table_without_hints(serve):
    write("t.yaml", "- {game: koltsina, hints: false}")
    ada = serve("--tables", "t.yaml").seat("Ada", 1)
    ada.ask("HINT", "This table has no hints")
    ada.ask("help", "^ +quit")
    assert not any(line.startswith("  hint") for line in ada.heard)
