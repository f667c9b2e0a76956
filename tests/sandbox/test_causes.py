import pytest

from tests.support import needs, rows, slow, write
from tests.support.bots import compiled_c


@needs("cc")
@pytest.mark.parametrize(
    ("command", "option", "cause"),
    [
        slow("./bot memory", "--sandbox", "memory limit of 64 MB"),
        slow("./bot memory", "--seed=1", "may have reached the memory limit of 64 MB"),
        ("./bot fork", "--sandbox", "no new processes"),
        slow("./bot quiet", "--sandbox", "may need what the sandbox bars: the network"),
        slow("sh -c './bot; true'", "--sandbox", "in a shell script use `exec`"),
    ],
)
def test_check_tells_a_programs_author_what_it_met(command, option, cause):
    compiled_c()
    write("c/bot.yaml", f"command: {command}")
    words = "check", "koltsina", "c/", "--games", 1, "--players", 2
    assert cause in rows(*words, option, "--memory", "64MB", code=3)[0]["detail"]
    assert rows(*words)[0]["result"] == "ok"
