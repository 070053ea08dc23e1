"""The compiled samplers in unusual hosts, each in a process of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import coalg

SEAT = """
from coalg import CRP
from coalg.sampling import seating
print(seating(CRP(alpha=-1, theta=1), 3).tolist())
"""
posix = pytest.mark.skipif(os.name != "posix", reason="it needs the C library of a POSIX system")


def output(program, **options):
    return subprocess.check_output([sys.executable, "-c", program], text=True, **options).splitlines()


@posix
def test_no_cache_folder_can_be_made(tmp_path):
    shutil.copytree(
        Path(coalg.__file__).parent, tmp_path / "coalg", ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in a folder's place stops even the superuser.
    (blocked := tmp_path / "coalg" / "sampling" / "__pycache__").touch()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert output(SEAT, cwd=tmp_path, env=os.environ | folders) == ["[0, 0, 0]"]
    assert not list(tmp_path.rglob("*.nbi"))


@posix
@pytest.mark.parametrize(
    "start",
    [
        "signal.signal(signal.SIGINT, signal.default_int_handler); install()",
        # Python reads the handlers when this module starts, as it does in a program that embeds it.
        "install(); del sys.modules['_signal'], sys.modules['signal']; import signal\n"
        "assert signal.getsignal(signal.SIGINT) is None",
    ],
    ids=["after Python's", "before Python's"],
)
def test_a_handler_installed_from_c_stays(start):
    program = f"""
import ctypes, signal, sys
handler = ctypes.CFUNCTYPE(None, ctypes.c_int)(lambda number: print("the host's"))
def install():
    ctypes.CDLL(None).signal(signal.SIGINT, handler)
{start}
{SEAT}
signal.raise_signal(signal.SIGINT)
"""
    assert output(program) == ["[0, 0, 0]", "the host's"]
