from pathlib import Path

import pytest

from tests.support import cardcli
from tests.support.course import zipped


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(b"text", "is no zip file"), (zipped({"notes.txt": ""}), "holds no hand-in")],
)
def test_an_export_that_is_none(data, complaint):
    Path("export.zip").write_bytes(data)
    assert complaint in cardcli("unpack", "export.zip", "class", code=2).stderr
    assert not Path("class").exists()
