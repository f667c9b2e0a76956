import signal

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")
from tests.support import work_in  # noqa: E402

pytest_plugins = ["tests.support.browser", "tests.support.lobby", "tests.support.terminal"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# `&` in a script ignores SIGINT, and `nohup` SIGHUP. Every command that we start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)  # unlike ignoring, a handler is not inherited


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    work_in(tmp_path, monkeypatch)
