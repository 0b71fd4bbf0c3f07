"""Imports the busiest modules of indexing from their mypyc build, if there is one of exactly these sources.

The build lies apart from the sources, in a folder named for their digest. So after an edit or a pull Python runs the
new sources, never old machine code. `tools/compile.py` makes it.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

PACKAGE = os.path.dirname(os.path.abspath(__file__))
BUILDS = os.path.join(PACKAGE, "_native")
GROUP = "coldstart_py.all"  # mypyc puts their code in one library, which it names for this
_MODULES = {
    "embeddings": "passages",
    "graph": "calls evaluation linker members names reads references results",
    "keeper": "profiling terms",
    "languages": "assembly declarations draft expressions forms headers matches outline parts patterns scopes values",
    "languages.java": "imports",
    "languages.ruby": "constants declarations loading methods names",
    "store": "rows shelf",
}
MODULES = [f"coldstart_py.{package}.{name}" for package, names in _MODULES.items() for name in names.split()]
# All that decides what is indexed of a file. That is also all whose types and constants compiled code relies on.
_INDEXING = (
    "embeddings expansion.py graph keeper/profiling.py keeper/terms.py languages native.py quick_zlib.py runs.py store "
    "templates.py typed.py words.py workspace"
)


def digest() -> str:
    """Of the sources of indexing."""
    import zlib

    total = 0
    for start in (os.path.join(PACKAGE, part) for part in _INDEXING.split()):
        files = [os.path.join(folder, name) for folder, _, names in os.walk(start) for name in names] or [start]
        for file in sorted(file for file in files if file.endswith((".py", ".scm"))):
            with open(file, "rb") as source:
                total = zlib.crc32(source.read(), total)
    return f"{total:08x}"


def build_folder() -> str:
    return os.path.join(BUILDS, f"{sys.implementation.cache_tag}-{digest()}")


def is_wanted() -> bool:
    return os.environ.get("COLDSTART_NATIVE") != "off"


class _Finder:
    """Decides once, for all of them together: a compiled module takes no object of an interpreted one's classes."""

    def __init__(self) -> None:
        self._files: dict[str, str] | None = None

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in MODULES and name != f"{GROUP}__mypyc":
            return None
        from importlib.util import spec_from_file_location

        if self._files is None:
            self._files = built_files() if is_wanted() else {}
        return spec_from_file_location(name, self._files[name]) if self._files else None


def built_files() -> dict[str, str]:
    """By module; none unless all are there."""
    from importlib.machinery import EXTENSION_SUFFIXES

    folder, names = build_folder(), (*MODULES, f"{GROUP}__mypyc")
    files = {name: os.path.join(folder, *name.split(".")[1:]) + EXTENSION_SUFFIXES[0] for name in names}
    return files if all(map(os.path.exists, files.values())) else {}


def install() -> None:
    sys.meta_path.insert(0, _Finder())
