"""Any exception as a message and an exit code. No surface shows a traceback."""

import os

from coldstart_py.errors import ColdstartError
from coldstart_py.render.style import safe_lines


def describe(error: Exception) -> tuple[str, int]:
    if isinstance(error, ColdstartError):
        return safe_lines(str(error)[:3000]), error.exit_code
    if os.environ.get("COLDSTART_DEBUG"):
        raise error
    if isinstance(error, OSError):
        return safe_lines(f"{error}; `coldstart doctor` checks the installation"), 1
    advice = "this is a fault in coldstart: COLDSTART_DEBUG=1 shows where, for a report"
    return safe_lines(f"{type(error).__name__}: {str(error)[:500]}; {advice}"), 1
