"""Pickled messages between two processes that both run cardcli's own code."""

import pickle
from collections.abc import Iterator
from typing import IO, Any


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(8) + data


def has_message(data: bytes | bytearray) -> bool:
    return len(data) >= 8 + int.from_bytes(data[:8])


def take_message(data: bytearray) -> Any:
    end = 8 + int.from_bytes(data[:8])
    message = pickle.loads(data[8:end])
    del data[:end]
    return message


def read_messages(requests: IO[bytes]) -> Iterator[Any]:
    while data := requests.read(int.from_bytes(requests.read(8))):
        yield pickle.loads(data)


def write_message(replies: IO[bytes], message: object) -> None:
    data = framed(message)
    while data:
        data = data[replies.write(data) :]
