"""How a process that works through batch after batch should treat its memory."""

import ctypes
import gc
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # See mallopt(3).


def tune_for_batches() -> None:
    # The job makes millions of small lists and next to no cycles. By default Python would look for
    # cycles after every 700.
    gc.set_threshold(200_000)
    # By default glibc gives each large buffer back to the kernel, which must then clear a new one.
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 128 << 20)
