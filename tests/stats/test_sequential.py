import pytest

from tests.support import simulation


@pytest.mark.slow
def test_looking_after_every_deal_keeps_the_error_rate():
    margins = [-4, -2, -1, 0, 0, 1, 2, 4]
    found = simulation.verdicts(margins, runs=40, most_deals=400, alpha=0.2, tolerance=0.5)
    assert sum(verdict in ("stronger", "weaker") for verdict, _ in found) <= 8
    found = simulation.verdicts(margins, runs=10, most_deals=400, shift=1)
    assert {verdict for verdict, _ in found} == {"stronger"}
