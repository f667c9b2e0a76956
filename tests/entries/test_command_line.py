import os
import sys

from tests.support import ENV, cardcli, program, write


def test_a_commands_paths_follow_the_rules_of_a_strategys():
    program("bot", "answer()")
    write("engine", f'#!/bin/sh\nexec {sys.executable} "${{1:-bot.py}}"\n').chmod(0o755)
    env = {"HOME": os.getcwd(), "PATH": f".:{ENV['PATH']}"}
    write("far/home.yaml", "game: koltsina\nplayers: [{command: ~/engine ~/bot.py}]\n")
    assert "bot" in cardcli("match", "far/home.yaml", "--strict", env=env).stdout
    write("far/here.yaml", "game: koltsina\nplayers: [{command: engine}]\n")
    assert "not found" in cardcli("match", "far/here.yaml", env=env, code=2).stderr
    cardcli("play", "koltsina", "--humans", 0, "--robot", "cmd:engine", env=env)
