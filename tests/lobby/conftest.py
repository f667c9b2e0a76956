import pytest

from tests.lobby.support import Lobby


@pytest.fixture
def serve():
    lobbies = []
    yield lambda *words, **more: lobbies.append(Lobby(*words, **more)) or lobbies[-1]
    for lobby in lobbies:
        lobby.close()


@pytest.fixture
def lobby(serve):
    return serve("--robot", "greedy", "--record", "games")
