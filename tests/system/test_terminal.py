import pytest

from cardcli.system.terminal import quoted_for_cmd
from tests.support import cardcli


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\bots\a.py", r"C:\bots\a.py"),
        ("R&D^2", '"R&D^2"'),
        ("%HOME%", '""%"HOME"%""'),
        ("my bots\\", '"my bots\\\\"'),
        ('a"b', '"a""b"'),
    ],
)
def test_a_word_is_quoted_for_windows(word, quoted):
    assert quoted_for_cmd(word) == quoted


def test_an_accent_depends_on_the_stream_that_it_goes_to():
    assert "plié" in cardcli("rules", "schtoss", env={"PYTHONIOENCODING": "cp437"}).stdout
