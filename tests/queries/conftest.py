import shutil
from pathlib import Path

import pytest

SHOP = Path(__file__).parent.parent / "fixtures" / "shop"


@pytest.fixture(scope="module")
def shop(make_shared_project):
    """A small project with a history, which tests only read."""
    project = make_shared_project()
    shutil.copytree(SHOP, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    project.commit("Open the shop")
    for subject in ("Spread the thundering herd", "Keep the thundering herd away for longer"):
        for path in ("shop/net/retry.py", "docs/retries.md"):
            project.write({path: (project.root / path).read_text() + "\n"})
        project.commit(subject)
    project.out("index")
    return project
