"""A job's items are shared out once each, and a rare language goes to one worker."""

import pytest

from coldstart_py.keeper import batches


@pytest.mark.parametrize("count", [0, 1, 5, 97, 3000])
def test_batches_hold_every_item_and_shrink_toward_the_end(count):
    cut = list(batches.tapering(range(count), 96, 2))
    assert [item for batch in cut for item in batch] == list(range(count))
    sizes = list(map(len, cut))
    assert sizes == sorted(sizes, reverse=True)
    assert all(size <= 96 for size in sizes) and all(size <= 4 for size in sizes[-1:])


def test_the_files_of_a_rare_language_stay_together():
    files = [(f"{n}.js" if n % 30 == 0 else f"{n}.rb", None) for n in range(3000)]
    cut = list(batches.by_language(files, 24, 2))
    assert sorted(file for batch in cut for file in batch) == sorted(files)
    assert [len(batch) for batch in cut if any(path.endswith(".js") for path, _ in batch)] == [100]
