"""Where arrays are, and how to make, describe and copy them there."""

import ctypes
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._library import Strided

Array: TypeAlias = Any  # numpy's, CuPy's or PyTorch's, which agree on the little that is used

LETTERS = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
DLPACK_HOST, DLPACK_CUDA = (1, 3), (2, 13)  # plain or pinned; plain or managed


class Layout(NamedTuple):
    address: int
    steps: tuple[int, ...]  # in bytes

    def strided(self) -> Strided:
        return Strided(self.address, *(0, *self.steps)[-3:])


class Host:
    """numpy's arrays."""

    xp: Any = np
    is_host = True
    stream = 0

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Array:
        return np.empty(shape, dtype)

    def by_columns(self, like: Array) -> Array:
        """An empty array of that shape and type, whose members are column-major and packed."""
        *batch, rows, cols = like.shape
        return self.empty((*batch, cols, rows), like.dtype).swapaxes(-1, -2)

    def layout(self, x: Array) -> Layout:
        return Layout(x.ctypes.data, x.strides)

    def letter(self, x: Array) -> str:
        """LAPACK's for its type, or none."""
        return {"f": "s", "d": "d", "F": "c", "D": "z"}.get(x.dtype.char, "")

    def cast(self, x: Array, dtype: Any) -> Array:
        return x.astype(dtype, copy=not x.flags.aligned)


HOST = Host()


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_uint64),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Device(Host):
    """CuPy's or PyTorch's arrays beside a given one, on that library's current stream."""

    is_host = False

    def __init__(self, first: Array) -> None:
        self.device = first.device
        self.xp = library_of(first)
        self.is_torch = self.xp.__name__ == "torch"
        self.is_gpu = is_on_gpu(first)
        if self.is_gpu:
            cuda = self.xp.cuda
            with self.selected():
                self.stream = (
                    cuda.current_stream().cuda_stream
                    if self.is_torch
                    else cuda.get_current_stream().ptr
                )

    def selected(self) -> AbstractContextManager[Any]:
        """Makes its GPU the current one, which the other methods need."""
        if not self.is_gpu:
            return nullcontext()
        return self.xp.cuda.device(self.device) if self.is_torch else self.device  # type: ignore[no-any-return]

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Array:
        if self.is_torch:
            return self.xp.empty(shape, dtype=dtype, device=self.device)
        return self.xp.empty(shape, dtype)

    def layout(self, x: Array) -> Layout:
        # -1 asks for no wait: luge's work follows on the same stream.
        capsule = x.__dlpack__(stream=-1 if self.is_gpu else None)
        tensor = _open_capsule(capsule, b"dltensor").contents
        size, steps = tensor.bits // 8, []
        packed = size
        for axis in reversed(range(tensor.ndim)):
            steps.append(size * tensor.strides[axis] if tensor.strides else packed)
            packed *= tensor.shape[axis]
        return Layout(tensor.data + tensor.byte_offset, tuple(reversed(steps)))

    def letter(self, x: Array) -> str:
        return LETTERS.get(str(x.dtype).removeprefix("torch."), "")

    def cast(self, x: Array, dtype: Any) -> Array:
        if self.is_torch:
            return x.to(dtype).resolve_conj().resolve_neg()
        return x.astype(dtype, copy=False)


def library_of(x: object) -> Any:
    """CuPy or PyTorch, if it is an array of theirs."""
    for name, kind in (("cupy", "ndarray"), ("torch", "Tensor")):
        if name in sys.modules and isinstance(x, getattr(sys.modules[name], kind)):
            return sys.modules[name]
    return None


def is_on_gpu(x: Array) -> bool:
    """Of CuPy's or PyTorch's arrays."""
    kind = x.__dlpack_device__()[0]
    if kind not in DLPACK_HOST + DLPACK_CUDA:
        raise TypeError(f"luge takes arrays on the CPU or an NVIDIA GPU, and not on {x.device}")
    return kind in DLPACK_CUDA
