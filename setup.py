"""Compiles Koltsina's core where there is a C compiler. Everything else is in pyproject.toml.

With CARDCLI_PLAIN=1 nothing is compiled, and a wheel is for every system.
"""

import os
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

from Cython.Build import cythonize
from Cython.Compiler.Errors import CompileError
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError

compiling = runpy.run_path("cardcli/compiling.py")
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # The annotations are for mypy, and the C types in `.pxd` files.
    "infer_types": True,
    "cpow": True,
    "auto_pickle": False,
}


class BuildIfPossible(build_ext):
    """Builds all the modules and stamps them, or else leaves cardcli to run as plain Python."""

    def run(self) -> None:
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            self.warn(f"Koltsina's core will run as plain Python: {error}")
            return
        Path(self.get_ext_fullpath("cardcli.stamp")).with_name(compiling["STAMP"]).write_text(
            compiling["digest"]()
        )

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type != "msvc":
            # A fused multiply and add, as on ARM, would round otherwise than Python does.
            ext.extra_compile_args = ["-O3", "-g0", "-ffp-contract=off"]
        super().build_extension(ext)


class BuildWithProject(build_py):
    """Also installs the files that build cardcli, since a course's kit holds its whole source."""

    def run(self) -> None:
        super().run()
        folder = os.path.join(self.build_lib, "cardcli", "course", "starters", "project")
        self.mkpath(folder)
        for name in "pyproject.toml", "setup.py", "README.md":
            self.copy_file(name, folder)


def extensions(folder: str) -> list[Extension]:
    if os.environ.get("CARDCLI_PLAIN"):
        return []
    modules = [
        Extension(name, [path.as_posix()])
        for name, path in compiling["sources"]().items()
        if path.stem != "card_sets"  # Its `.pxd` is whole, and goes into each of the others.
    ]
    try:
        return cythonize(modules, build_dir=folder, compiler_directives=DIRECTIVES, quiet=True)
    except CompileError:  # Cython has said why. The plain source still works.
        return []


# A folder that is kept would bring files of an earlier build into this one.
with TemporaryDirectory() as folder:
    setup(
        ext_modules=extensions(folder),
        cmdclass={"build_ext": BuildIfPossible, "build_py": BuildWithProject},
        options={"build": {"build_base": folder}, "build_ext": {"parallel": os.cpu_count()}},
    )
