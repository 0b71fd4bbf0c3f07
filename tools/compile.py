"""Builds the modules that `coldstart_py/native.py` lists with mypyc, unless that build is there already.

Run as `python tools/compile.py`, with mypy, setuptools and a C compiler at hand. Installing the project runs it.
"""

import os
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from coldstart_py import native

# The build sees the same types wherever it runs, whichever libraries are installed there.
MYPY_OPTIONS = ["--config-file=", "--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
DIRECT_CALLS = ["-fno-semantic-interposition", "-fno-plt"]


def compile_into(folder: Path) -> None:
    from mypyc.build import mypycify
    from setuptools import setup

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, chdir(scratch):
        shutil.copytree(native.PACKAGE, "coldstart_py", ignore=shutil.ignore_patterns("_native", "__pycache__"))
        sources = [module.replace(".", "/") + ".py" for module in native.MODULES]
        modules = mypycify([*MYPY_OPTIONS, *sources], opt_level="2", debug_level="0", group_name=native.GROUP)
        for module in modules if sys.platform == "linux" else ():
            module.extra_compile_args = [*module.extra_compile_args, *DIRECT_CALLS]
        setup(ext_modules=modules, packages=[], script_args=["--quiet", "build_ext", "--build-lib", "built"])
        shutil.rmtree(native.BUILDS, ignore_errors=True)
        draft = shutil.move("built/coldstart_py", folder.with_suffix(".draft"))
    os.replace(draft, folder)


if __name__ == "__main__" and not native.built_files():
    compile_into(Path(native.build_folder()))
