"""The build hook that adds the compiled modules to a wheel. Where they can't be made, the wheel is plain Python."""

import runpy
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        native = runpy.run_path(str(root / "coldstart_py/native.py"))
        if not native["is_wanted"]():
            return
        if subprocess.run([sys.executable, root / "tools/compile.py"]).returncode:
            self.app.display_warning("No modules were compiled. coldstart works the same without, but indexes slower.")
        elif version != "editable":
            files = map(Path, native["built_files"]().values())
            build_data["artifacts"] += [f"/{file.relative_to(root).as_posix()}" for file in files]
            build_data.update(pure_python=False, infer_tag=True)
