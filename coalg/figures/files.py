"""Writing files: whole or not at all, and keeping the permissions of a file that is replaced."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from coalg.exact.errors import InvalidValueError
from coalg.sampling.inputs import instance

Target: TypeAlias = str | os.PathLike[str]


def checked_target(target: Target, formats: Collection[str]) -> Path:
    """The path, once it is known to name a file of one of these formats in a folder that exists."""
    instance(target, "the file's name", str, os.PathLike)
    path = Path(os.path.expanduser(target))
    if path.suffix[1:].lower() not in formats or "\0" in str(path):
        suffixes = " or ".join(f".{suffix}" for suffix in formats)
        raise InvalidValueError(f"the file's name must end in {suffixes}, but it is {str(path)!r}")
    if path.is_dir():
        raise InvalidValueError(f"{str(path)!r} is a folder; name a file")
    if not path.parent.is_dir():
        raise InvalidValueError(f"there is no folder {str(path.parent)!r} to write in")
    _replaceable(path)
    return path


def _replaceable(file: Path) -> os.stat_result | None:
    """The status of the file that is about to be replaced, or None if there is none."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    # A rename asks only the folder's permission, and would put a file in the place of a pipe or a device.
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(file))
    if not os.access(file, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only", str(file))
    return status


def _inherit(draft: Path, old: Path, status: os.stat_result) -> None:
    """Give the draft the old file's mode and extended attributes, and its owners as far as we may."""
    if hasattr(os, "chown"):
        for owners in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, *owners)
    # Some file systems, such as FAT, have no modes to set.
    with suppress(PermissionError):
        shutil.copystat(old, draft)
        os.utime(draft)


def write_whole(path: Path, content: bytes) -> Path:
    """Write beside the file and then rename, so that a failure leaves what was there.

    A symbolic link stays, and the file that it names is written. A file that is replaced keeps its mode.
    """
    final = Path(os.path.realpath(path))
    draft = final.with_name(f".coalg-{secrets.token_hex(8)}")
    try:
        status = _replaceable(final)
        # The next version of a private file is private from its first byte.
        draft.touch(0o600 if status else 0o666, exist_ok=False)
        draft.write_bytes(content)
        if status:
            _inherit(draft, final, status)
        draft.replace(final)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
    return path


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
    except PermissionError:
        return False


def write_new(path: Path, content: bytes) -> Path:
    """Write without replacing anything: to a.png, or if that holds something else, to a-2.png, and so on."""
    choice, number = path, 1
    while not _holds(choice, content):
        try:
            choice.touch(exist_ok=False)
        except FileExistsError:
            number += 1
            choice = path.with_stem(f"{path.stem}-{number}")
            continue
        try:
            return write_whole(choice, content)
        except BaseException:
            choice.unlink()
            raise
    return choice
