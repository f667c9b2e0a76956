"""Koltsina's inner loop, on integers. `expert`, the coach and `State.playout` stand on it.

These files are plain Python. Where a `.pxd` file lies beside one, it gives Cython the C types with
which that file is compiled at install. `cardcli/compiling.py` has the rest.
"""

from cardcli.compiling import pass_over_a_stale_build

pass_over_a_stale_build()
