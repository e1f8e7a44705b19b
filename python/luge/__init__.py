"""Runs numpy's and SciPy's dense solves and inverses on GPUs.

Start a script with `python -m luge script.py`, or call `luge.install()` at its top. `luge.linalg`
has the same functions for direct use, also on CuPy and PyTorch arrays.
"""

import atexit
import importlib
import os
import sys
import time
from types import ModuleType

from . import _importing, _library

__all__ = ["install"]

_is_installed = False


def install(*, summary: bool = True) -> None:
    """Has numpy.linalg and scipy.linalg use luge from now on. A second call does nothing.

    Libraries that are imported later also send their LAPACK and BLAS calls through luge. With
    `summary`, a few lines on stderr say at exit where the calls went.
    """
    global _is_installed
    if _is_installed:
        return
    _is_installed = True
    library = _library.load()
    if library is None:
        return
    library.interpose(is_late="numpy" in sys.modules)
    if summary and library.begin_summary():
        atexit.register(_print_summary, library, os.getpid(), time.monotonic())
    _importing.after_import("numpy", lambda: _hooks("._numpy").install())
    _importing.after_import("scipy.linalg", lambda: _hooks("._scipy").install())


def _hooks(name: str) -> ModuleType:
    # They import numpy, which reads its thread limits then. The script may still set those.
    return importlib.import_module(name, __name__)


def _print_summary(library: _library.Library, process: int, started: float) -> None:
    if os.getpid() != process:
        return
    library.print_summary(time.monotonic() - started)
    if not library.sees_lapack_calls:
        print(
            "  numpy was imported before luge, so forwarded calls are not timed.", file=sys.stderr
        )


def load_ipython_extension(ipython: object) -> None:
    """What `%load_ext luge` does."""
    install()
