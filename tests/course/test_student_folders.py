import json
import os
from hashlib import sha256
from pathlib import Path

import pytest

from cardcli.system.player_files import file_name
from tests.support import cardcli, write
from tests.support.course import on_disk, unpacked, zipped

LONG = "Ω" * 100


def moodle(name, code="1"):
    return {f"{name}_assignsubmission_file/bot.py": code}


def said_by_unpack(files):
    Path("export.zip").write_bytes(zipped(files))
    return cardcli("unpack", "export.zip", "class").stderr


def as_released(key, folder, file):
    write(f"class/{folder}/{file}", "1")
    known = {"folder": folder, "files": {file: sha256(b"1").hexdigest()}, "sample": False}
    index = {"format": "cardcli-unpacked", "version": 1, "students": {key: known}}
    write("class/.cardcli-unpacked.json", json.dumps(index))


@pytest.mark.parametrize(
    ("first", "second", "folder"),
    [
        (moodle(f"{LONG}ΩΩ_41"), moodle(f"{LONG}ΩΩ_41", "2"), f"{LONG}_41"),
        ({f"{LONG}Ω_41/bot.py": "1"}, {f"{LONG}Ω_41/bot.py": "2"}, f"{LONG}_41"),
        ({"Ann_41/bot.py": "1"}, moodle("Ann_41", "2"), "Ann_41"),
        ({"Ada/bot.py": "1"}, {"ada/bot.py": "2"}, "Ada"),
    ],
)
def test_a_student_keeps_one_folder(first, second, folder):
    unpacked(first)
    unpacked(second)
    assert on_disk() == {f"{folder}/bot.py": "2"}


def test_a_new_name_is_told_and_a_renamed_folder_is_followed():
    unpacked(moodle("Ann Lee_41"))
    assert "Ann Lee_41 is Jo Wu_41 in this export" in said_by_unpack(moodle("Jo Wu_41"))
    os.rename("class/Ann Lee_41", "class/Jo Wu_41")
    assert said_by_unpack(moodle("Jo Wu_41", "2")) == ""
    assert on_disk() == {"Jo Wu_41/bot.py": "2"}


def test_without_the_index_the_id_needs_a_part_of_the_name_too():
    write("class/Ann Lee_41/bot.py", "1")
    write("class/example_42/bot.py", "0")
    said = said_by_unpack(moodle("Ann Wu_41") | moodle("Bo_42"))
    assert sorted(on_disk()) == ["Ann Lee_41/bot.py", "Bo_42/bot.py", "example_42/bot.py"]
    assert "example_42 and Bo_42 have the same id" in said


def test_a_group_under_another_members_id_is_named():
    unpacked({"aces_41_900_bot.py": "1"})
    assert "aces_41 and aces_42 have the same name" in said_by_unpack({"aces_42_901_bot.py": "2"})


def test_a_file_with_a_students_name_stops_nobody():
    write("class/ada", "notes")
    assert list(unpacked({"ada/bot.py": "1", "ben/bot.py": "1"})) == ["ada-2", "ben"]


def test_two_names_with_one_id_are_not_mixed():
    unpacked(moodle("Ann_7", "0"))
    assert "shares the id 7" in said_by_unpack(moodle("Ann_7") | moodle("Aces_7", "2"))
    assert on_disk() == {"Ann_7/bot.py": "1", "Aces_7/bot.py": "2"}


BLACKBOARD = "hw_ada_attempt_2026-01-30-20-30-10_bot"


@pytest.mark.parametrize(
    ("key", "old", "name", "new"),
    [
        ("1", "team_1", "team_1_482_9000_bot.py", "team_1_482"),
        ("team_1_482_900_bot", "team_1_482_900_bot", "team_1_482_9000_bot.py", "team_1_482"),
        (BLACKBOARD, BLACKBOARD, f"{BLACKBOARD}.py", "ada"),
    ],
)
def test_a_folder_that_the_release_misread_is_set_aside(key, old, name, new):
    as_released(key, old, "x.py")
    unpacked({name: "2"})
    assert on_disk() == {f"{new}/bot.py": "2", f".set-aside/{old}/x.py": "1"}


def test_a_long_name_that_the_release_doubled_is_one_again():
    write(f"class/{LONG}_41/bot.py", "0")
    as_released("41", file_name(f"{LONG}_41"), "bot.py")
    unpacked(moodle(f"{LONG}_41", "2"))
    assert on_disk() == {f"{LONG}_41/bot.py": "2", f".set-aside/{LONG}_41/bot.py": "0"}


def test_a_student_with_a_samples_id_gets_a_folder_of_their_own():
    cardcli("new", "koltsina", ".", "--course")
    unpacked(moodle("Ann_9000003"))
    unpacked(moodle("Bo_2"))
    assert sorted(on_disk()) == ["Ann_9000003/bot.py", "Bo_2/bot.py"]
