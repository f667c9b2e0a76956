import pytest

from cardcli.course.blanking import without_classmates

CLASS = ["bot", "py", "max", "name", "3", "data", "ada", "Ann Lee", "Mary Ann Lee", "hw_2", "it"]


@pytest.mark.parametrize(
    "error",
    [
        "IndexError at bot.py:3",
        "hw_2.py:3: NameError: name 'ada' is not defined",
        "bot.py:3: ValueError: max() arg is an empty sequence",
        "bot.py:3: ValueError: expected 3 values; install it, or put it beside the bot",
        "bot.py:3: FileNotFoundError: [Errno 2] No such file or directory: './data/w.json'",
        "it took more than 3 s over a move",
        "Mary Ann Lee/ has no bot: no bot.yaml",
    ],
)
def test_a_students_own_error_stays_whole(error):
    assert without_classmates(error, "Mary Ann Lee", CLASS) == error


@pytest.mark.parametrize(
    "error",
    [
        "bot.py leads to another entry, {}, which the sandbox forbids",
        "bot.py:3: PermissionError: [Errno 13] Permission denied: '../{}/bot.py'",
        "bot.py:3: PermissionError: [Errno 13] Permission denied: '/home/class/{}'",
        "bot.py:3: ValueError: {} has this",
    ],
)
@pytest.mark.parametrize("name", ["bot", "ada", "Ann Lee", "hw_2"])
def test_a_classmate_is_blanked(error, name):
    blanked = without_classmates(error.format(name), "Mary Ann Lee", CLASS)
    assert blanked == error.format("[a classmate]")


def test_a_name_that_holds_the_students_own_is_blanked_whole():
    error = "KeyError: 'Mary Ann Lee'"
    assert without_classmates(error, "Ann Lee", CLASS) == "KeyError: '[a classmate]'"
