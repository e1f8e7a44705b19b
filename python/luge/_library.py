"""Finds libluge.so, and declares what src/front/python.h has."""

import ctypes
import functools
import os
import shutil
import sys
from collections.abc import Callable
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_int64, c_void_p

ABI = 1
BUNDLED_COMMAND = os.path.join(os.path.dirname(__file__), "native", "luge")  # in the full wheel


class Strided(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("member_step", c_int64),
        ("row_step", c_int64),
        ("col_step", c_int64),
    )


class Operand(ctypes.Structure):
    _fields_ = (("array", Strided), ("source", Strided), ("norm", c_double))


class Call(ctypes.Structure):
    _fields_ = (
        ("routine", c_char_p),
        *((name, c_int64) for name in ("count", "m", "n", "nrhs")),
        *((name, Operand) for name in ("a", "b")),
        *((name, c_void_p) for name in ("ipiv", "info", "stream")),
        ("anorm", c_double),
        *((name, c_char) for name in ("side", "uplo", "trans", "transb", "diag", "norm")),
        *(
            (name, c_bool)
            for name in ("clears_other_triangle", "fails_small_pivots", "insists", "logs_refusal")
        ),
        ("gpu", c_int),
        ("result", c_double),
    )


class Library:
    """Its functions release the GIL."""

    def __init__(self, path: str | None) -> None:
        """Without a path, it is the one that the process has been started with."""
        self.path = path
        self.sees_lapack_calls = path is None
        self.handle = handle = ctypes.CDLL(path)
        if (
            not hasattr(handle, "luge_private_python_abi")
            or handle.luge_private_python_abi() != ABI
        ):
            raise OSError(f"{path or 'the preloaded libluge.so'} is of another version of luge")
        handle.luge_private_python_min_size.restype = c_int64
        handle.luge_private_python_call.argtypes = [ctypes.POINTER(Call)]
        handle.luge_private_python_print_summary.argtypes = [c_double]
        handle.luge_strerror.restype = c_char_p
        self.min_size: int = handle.luge_private_python_min_size()
        self.call: Callable[[Call], int] = handle.luge_private_python_call
        self.strerror: Callable[[int], bytes] = handle.luge_strerror
        self.print_summary: Callable[[float], object] = handle.luge_private_python_print_summary

    def interpose(self, is_late: bool) -> None:
        """Libraries that are loaded from now on find LAPACK's and BLAS's names in luge."""
        if self.path:
            for name in ("libluge.so.0", "libluge-blas.so.0"):
                ctypes.CDLL(os.path.join(os.path.dirname(self.path), name), ctypes.RTLD_GLOBAL)
            self.sees_lapack_calls = not is_late

    def begin_summary(self) -> bool:
        begin = ctypes.PyDLL(self.path).luge_private_python_begin_summary  # it calls setenv
        begin.restype = c_bool
        return bool(begin())


def find_command() -> str | None:
    return shutil.which(BUNDLED_COMMAND) or shutil.which("luge")


def run_command() -> None:
    """The full wheel's `luge`."""
    os.execv(BUNDLED_COMMAND, [BUNDLED_COMMAND, *sys.argv[1:]])


def _find() -> str | None:
    if hasattr(ctypes.CDLL(None), "luge_version"):
        return None
    command = find_command()
    if command is None:
        return "libluge.so.0"
    import subprocess  # slow to import, and `python -m luge` does not get here

    answer = subprocess.run([command, "--library"], capture_output=True, check=False)
    if answer.returncode != 0:
        raise OSError(f"{command} is of another version of luge, or does not run")
    return os.fsdecode(answer.stdout.removesuffix(b"\n"))


@functools.cache
def load() -> Library | None:
    """Says once why there is none."""
    try:
        return Library(_find())
    except OSError as error:
        cure = "Put the package's version of the luge command on PATH, or load its module"
        print(f"luge: numpy and SciPy run without luge: {error}. {cure}.", file=sys.stderr)
        return None
