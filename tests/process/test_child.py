from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command


def test_a_time_that_has_run_out_is_no_wait_at_all():
    launcher = Launcher()
    child = Child(launcher, Command(["sleep", "999"], "."))
    try:
        assert child.receive(-0.01) == b""
    finally:
        child.end()
        launcher.close()
