"""The calls into libluge.so that one of the user's calls is made of."""

import math

import numpy as np

from ._library import Call, Library
from ._memory import HOST, Array, Host

LUGE_ERROR_NO_MEMORY = -1003
FACTORING = ("getrf", "gesv", "geinv", "potrf")
BYTES = {"s": 4, "d": 8, "c": 8, "z": 16}


class Declined(Exception):
    """luge does not run this. No input has changed."""

    def __init__(self, result: int = 0) -> None:
        self.result = result  # as luge.h has it, or 0


class Steps:
    """The library may decline the first step as too small, and then takes the others.

    Arrays are one matrix or a stack with one leading axis, are aligned, and have one type. In a
    stack in host memory, a pivot that may be mere rounding fails too: LAPACK's might be zero.
    """

    def __init__(self, library: Library, memory: Host = HOST) -> None:
        self.library = library
        self.memory = memory
        self.has_begun = not memory.is_host
        self.has_failed_pivot = False
        self.failures: list[Array] = []  # whether each member's factorisation has one, in turn
        self.is_finite = True  # of every source, in host memory
        self.source_norm = math.nan  # the last A's, as struct python_operand has it
        self.gpu = -1  # that the last step ran on

    def can_use(self, x: Array) -> bool:
        """Whether a routine can work on it where it is."""
        rows, cols = x.shape[-2:]
        *member_step, row_step, col_step = self.memory.layout(x).steps
        size = BYTES[self.memory.letter(x)]
        if member_step:
            is_packed = (rows == 1 or row_step == size) and (cols == 1 or col_step == rows * size)
            return bool(is_packed and member_step[0] == rows * cols * size)
        if rows == 1 or row_step == size:
            return bool(cols == 1 or (col_step >= rows * size and col_step % size == 0))
        has_rows = cols == 1 or col_step == size
        return self.memory.is_host and has_rows and row_step >= cols * size and row_step % size == 0

    def usable(self, x: Array) -> Array:
        """An input that a routine only reads."""
        return x if self.can_use(x) else self.copy(self.memory.by_columns(x), x)

    def copy(self, to: Array, source: Array) -> Array:
        """The members of `to` have contiguous rows or columns."""
        if self.memory.is_host:
            self.call("", to, source)
        else:
            to[...] = source
        return to

    def call(
        self,
        routine: str,
        a: Array,
        a_source: Array = None,
        b: Array = None,
        b_source: Array = None,
        *,
        ipiv: Array = None,
        anorm: float = 0,
        clears_other_triangle: bool = False,
        **letters: str,
    ) -> float:
        """An array with a source is fresh. Returns the result of a norm or of an estimate."""
        memory = self.memory
        call = Call((memory.letter(a) + routine).encode(), anorm=anorm, stream=memory.stream)
        call.m, call.n = a.shape[-2:]
        call.nrhs = 0 if b is None else b.shape[-1]
        call.insists, call.logs_refusal = self.has_begun, not self.library.sees_lapack_calls
        call.clears_other_triangle = clears_other_triangle
        for option, letter in letters.items():
            setattr(call, option, letter.encode() or b"?")
        for operand, array, source in ((call.a, a, a_source), (call.b, b, b_source)):
            if array is not None:
                operand.array = memory.layout(array).strided()
            if source is not None and memory.is_host:
                operand.source = memory.layout(source).strided()
            elif source is not None:
                keep = memory.xp.triu if letters.get("uplo") == "U" else memory.xp.tril
                array[...] = keep(source) if clears_other_triangle else source
        if ipiv is not None:
            call.ipiv = memory.layout(ipiv).address
        call.count = len(a) if a.ndim == 3 else 0
        info = np.zeros(call.count if routine else 0, np.int32)
        call.info = info.ctypes.data
        call.fails_small_pivots = memory.is_host and call.count > 0 and routine in FACTORING

        result = self.library.call(call)
        if result < 0 or (info.size and info.min() < 0):
            raise Declined(result)
        self.has_begun |= bool(routine)
        self.has_failed_pivot |= result > 0 or bool(info.size and info.any())
        if routine in FACTORING:
            self.failures.append(info != 0 if call.count else [result > 0])
        self.is_finite &= math.isfinite(call.a.norm + call.b.norm)
        if a_source is not None:
            self.source_norm = call.a.norm
        self.gpu = call.gpu
        return float(call.result)

    def norm(self, a: Array, which: str) -> float:
        return self.call("lange", self.usable(a), norm=which)
