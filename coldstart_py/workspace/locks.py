"""Locks that the system releases when their holder dies, so that no process id has to be trusted."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep

if sys.platform == "win32":
    import msvcrt

    def try_lock(descriptor: int, shared: bool = False) -> bool:
        os.lseek(descriptor, 1 << 20, os.SEEK_SET)  # locked bytes can't be read, so lock one past the contents
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            return False
        finally:
            os.lseek(descriptor, 0, os.SEEK_SET)
        return True

else:
    import fcntl

    def try_lock(descriptor: int, shared: bool = False) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def acquire(path: str) -> int | None:
    """A descriptor that holds the lock until it is closed; None if another one holds it."""
    descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    if try_lock(descriptor) and is_at(descriptor, path):
        return descriptor
    os.close(descriptor)
    return None


def is_at(descriptor: int, path: str) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except OSError:
        return False


def is_held(path: str) -> bool:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return False
    try:
        return not try_lock(descriptor, shared=True)
    finally:
        os.close(descriptor)


@contextmanager
def held(path: str) -> Iterator[None]:
    while (descriptor := acquire(path)) is None:
        sleep(0.05)
    try:
        yield
    finally:
        os.close(descriptor)
