"""The compiled modules are an option: they answer as their sources do, and only while those are unchanged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from coldstart_py import native

REPOSITORY = Path(__file__).parents[2]
needs_a_build = pytest.mark.skipif(not native.built_files(), reason="nothing is compiled")
WHERE_FROM = "import coldstart_py.graph.linker as linker; print(linker.__file__)"
LINK_OURSELVES = """
import pathlib, sys
sys.path.insert(0, "tests/languages")
from linked import extract_or_raise, link_all
files = sorted([*pathlib.Path("coldstart_py").rglob("*.py"), *pathlib.Path("tests/fixtures").rglob("*.*")])
facts = {file.as_posix(): extract_or_raise(file.as_posix(), file.read_text("utf-8", "replace")) for file in files}
for path, links in link_all(facts).items():
    print(ascii((path, facts[path], links)))
"""


def python(folder, *words, **env):
    environment = os.environ | {"COLDSTART_NATIVE": ""} | env
    done = subprocess.run([sys.executable, *words], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def clone(tmp_path):
    for folder in ("coldstart_py", "tools", "vendor"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(REPOSITORY / file, tmp_path)
    return tmp_path


def wheel_of(folder, **env):
    python(folder, "-m", "hatchling", "build", "-t", "wheel", **env)
    (wheel,) = (folder / "dist").iterdir()
    with ZipFile(wheel) as archive:
        return wheel.name, [name for name in archive.namelist() if "/_native/" in name]


@needs_a_build
def test_compiled_and_plain_modules_find_the_same():
    compiled = python(REPOSITORY, "-c", LINK_OURSELVES).splitlines()
    assert compiled == python(REPOSITORY, "-c", LINK_OURSELVES, COLDSTART_NATIVE="off").splitlines()
    assert len(compiled) > 300


@needs_a_build
@pytest.mark.parametrize("edited", ["graph/linker.py", "expansion.py"])
def test_an_edit_sets_the_build_aside(clone, edited):
    assert "_native" in Path(python(clone, "-c", WHERE_FROM)).parts
    assert python(clone, "-c", WHERE_FROM, COLDSTART_NATIVE="off").endswith("linker.py")
    with open(clone / "coldstart_py" / edited, "a") as source:
        source.write("\n")
    assert python(clone, "-c", WHERE_FROM).endswith("linker.py")


@needs_a_build
def test_a_build_that_lacks_a_module_is_not_used(clone):
    next((clone / "coldstart_py/_native").rglob("scopes.*")).unlink()
    assert python(clone, "-c", WHERE_FROM).endswith("linker.py")


@needs_a_build
def test_a_wheel_has_the_build_and_names_its_platform(clone):
    name, compiled = wheel_of(clone)
    assert len(compiled) == len(native.built_files())
    assert not name.endswith("none-any.whl")


@pytest.mark.skipif(sys.platform == "win32", reason="CC doesn't choose the compiler there")
def test_without_a_compiler_the_wheel_is_plain_python(clone):
    shutil.rmtree(clone / "coldstart_py/_native", ignore_errors=True)
    name, compiled = wheel_of(clone, CC=str(clone / "no-compiler"))
    assert name.endswith("-py3-none-any.whl")
    assert compiled == []
