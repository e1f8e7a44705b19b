"""A matrix in a GPU's memory, for a program that has no CUDA library of its own."""

import ctypes
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from ._memory import Array, Host, Layout


def _check(status: int) -> None:
    if status != 0:
        raise OSError(f"the CUDA driver gave error {status}")


@contextmanager
def _driver_on(gpu: int) -> Iterator[ctypes.CDLL]:
    """With that GPU's primary context current, which luge has started and keeps."""
    driver, device, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(), ctypes.c_void_p()
    _check(driver.cuDeviceGet(ctypes.byref(device), gpu))
    _check(driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), device))
    try:
        _check(driver.cuCtxPushCurrent_v2(context))
        try:
            yield driver
        finally:
            driver.cuCtxPopCurrent_v2(ctypes.byref(context))
    finally:
        driver.cuDevicePrimaryCtxRelease_v2(device)


def _free(gpu: int, address: ctypes.c_uint64, process: int) -> None:
    if os.getpid() == process:
        with _driver_on(gpu) as driver:
            driver.cuMemFree_v2(address)


class Resident:
    """The copy of a contiguous matrix. Raises OSError if the GPU has no room for it."""

    def __init__(self, a: Array, gpu: int) -> None:
        self.shape, self.ndim, self.dtype, self.process = a.shape, a.ndim, a.dtype, os.getpid()
        address, size = ctypes.c_uint64(), ctypes.c_size_t(a.nbytes)
        with _driver_on(gpu) as driver:
            _check(driver.cuMemAlloc_v2(ctypes.byref(address), size))
            weakref.finalize(self, _free, gpu, address, self.process).atexit = False
            _check(driver.cuMemcpyHtoD_v2(address, ctypes.c_void_p(a.ctypes.data), size))
        self.layout = Layout(address.value, a.strides)


class HostBesideResident(Host):
    def layout(self, x: Array) -> Layout:
        return x.layout if isinstance(x, Resident) else super().layout(x)
