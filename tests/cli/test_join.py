import os

from tests.support import in_terminal, started
from tests.support.terminal import ends_with


def test_the_prompts_of_join():
    with started("serve", "--port", 0, env=os.environ | {"CARDCLI_PASSWORD": "word"}) as server:
        try:
            address = next(word for word in server.stderr.readline().split() if "0.1:" in word)
            words = "join", address.rstrip(".,;"), "--name", "Ada"
            codes = [ends_with(in_terminal(*words), "Password: ", key) for key in "cd"]
        finally:
            server.terminate()
    assert codes == [130, 2]
