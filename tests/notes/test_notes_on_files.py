"""A note on a file: where it shows, when it is stale, and how it follows the file."""

import subprocess
import sys
import time

import pytest
from noted import FILES, RETRY, add, notes, on, stored

FRESH, STALE = [("Capped", False)], [("Capped", True)]


@pytest.fixture
def noted(make_project):
    project = make_project().commit("Start", FILES)
    add(project, "Capped", "--file", "net/retry.py")
    return project


def move(project, old, new, more=""):
    text = (project.root / old).read_text()
    (project.root / old).unlink()
    project.write({new: text + more})


def test_it_shows_in_gs_and_find_and_goes_stale_with_the_text_alone(noted):
    assert "note: Capped" in noted.out("gs", "retry.py")
    assert [note["text"] for note in noted.find("step_3")["ranked"][0]["notes"]] == ["Capped"]
    assert on(noted, "net/clock.py") == []
    noted.write({"net/retry.py": "\ufeff" + RETRY.replace("\n", "\r\n")})
    assert on(noted, "net/retry.py") == FRESH
    noted.write({"net/retry.py": RETRY + "LIMIT = 6\n"})
    assert "note (stale): Capped" in noted.out("find", "step_3")
    noted.write(FILES)
    assert on(noted, "net/retry.py") == FRESH


def test_it_follows_renames_before_and_after_they_are_committed(noted):
    before = stored(noted)
    move(noted, "net/retry.py", "net/again.py")
    assert on(noted, "net/again.py") == FRESH
    noted.commit("Rename")
    move(noted, "net/again.py", "lib/twice.py", "LIMIT = 6\n")
    assert on(noted, "lib/twice.py") == STALE
    noted.commit("Move").commit("Rewrite", {"lib/twice.py": "nothing = 'alike'\n"})
    assert on(noted, "lib/twice.py") == STALE
    assert [note["file"] for note in notes(noted, "list", "--file", "twice.py")["notes"]] == ["lib/twice.py"]
    assert stored(noted) == before


def test_a_file_that_takes_the_old_name_has_only_its_own_notes(noted):
    move(noted, "net/retry.py", "net/again.py")
    noted.commit("Rename").commit("Reuse", {"net/retry.py": "shim = 1\n"})
    add(noted, "A shim", "--file", "net/retry.py")
    noted.write({"net/retry.py": "shim = 2\n"})
    assert (on(noted, "net/again.py"), on(noted, "net/retry.py")) == (FRESH, [("A shim", True)])


def test_it_follows_a_moved_folder_with_no_git(make_project):
    project = make_project(FILES | {"old/copy.py": RETRY})
    add(project, "Capped", "--file", "net/retry.py")
    (project.root / "net").rename(project.root / "network")
    assert (on(project, "network/retry.py"), on(project, "old/copy.py")) == (FRESH, [])


def test_it_follows_a_rename_in_a_root_below_the_work_tree(make_project):
    project = make_project().commit("Start", FILES)
    add(project, "Capped", "--root", "net", "--file", "retry.py")
    move(project, "net/retry.py", "net/again.py")
    project.commit("Rename").commit("Rewrite", {"net/again.py": "nothing = 'alike'\n"})
    assert [note["text"] for note in project.gs("--root", "net", "again.py")["notes"]] == ["Capped"]


def test_a_deleted_files_note_is_kept_and_goes_to_no_older_twin_or_stranger(make_project):
    project = make_project()
    project.env["GIT_COMMITTER_DATE"] = "2020-01-01T00:00:00Z"
    project.commit("Start", FILES | {"net/twin.py": RETRY})
    add(project, "Capped", "--file", "net/retry.py")
    (project.root / "net/retry.py").unlink()
    project.write({"net/new.py": "def step_1(attempt):\n    pass\n"})
    listed = notes(project, "list", "--file", "net/retry.py")["notes"]
    assert [(note["file"], note["stale"]) for note in listed] == [("net/retry.py", True)]
    project.write({"net/new.py": RETRY})
    assert on(project, "net/new.py") == FRESH


def test_an_edit_to_a_note_shows_at_once(noted):
    time.sleep(0.1)  # only a note that has settled is remembered
    assert on(noted, "net/retry.py") == FRESH
    [(name, data)] = stored(noted).items()
    noted.write({f".coldstart/notes/{name}": data.replace(b"retry.py", b"clock.py")})
    time.sleep(0.1)
    assert (on(noted, "net/retry.py"), on(noted, "net/clock.py")) == ([], STALE)
    [memo] = noted.home.glob("roots/*/notes-places")
    memo.write_bytes(memo.read_bytes()[:-3])
    assert on(noted, "net/clock.py") == STALE


def test_a_binary_file_can_have_a_note(make_project):
    project = make_project({"logo.png": b"\x89PNG\0\1"})
    add(project, "Capped", "--file", "logo.png")
    assert on(project, "logo.png") == FRESH
    project.write({"logo.png": b"\x89PNG\0\2"})
    assert on(project, "logo.png") == STALE


def test_without_notes_a_query_loads_none_of_their_code(make_project):
    project = make_project(FILES)

    def imports():
        command = [sys.executable, "-X", "importtime", "-m", "coldstart_py", "gs", "net/retry.py"]
        return subprocess.run(command, cwd=project.root, env=project.env, capture_output=True, text=True).stderr

    assert "coldstart_py.notes" not in imports()
    add(project, "Capped")
    assert "coldstart_py.notes" in imports()
