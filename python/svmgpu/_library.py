"""Calls into the Go engine, whose C interface is described in cmd/libsvmgpu."""

import ctypes
import itertools
import json
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Message = dict[str, Any]

PATH = Path(__file__).with_name("libsvmgpu.so")

# Python attends to Ctrl-C only between foreign calls, so none waits for longer than this.
WAIT_MILLISECONDS = 50

# NumPy works a dtype's name out anew each time, which is slow beside predicting one row.
TYPE_NAMES = {np.dtype(name): name for name in ("float64", "float32", "int64", "int32", "uint8")}

# Jobs and open models are numbered on this side, so that an interrupted call cannot lose one.
numbers = itertools.count(1)


class Refusal(ValueError):
    """The engine cannot use some parameters or data."""


class Loader:
    """Loads the library at its first use in each process.

    Go's threads do not survive a fork, and a library cannot be unloaded. So a forked child
    leaves its ancestor's copy alone, and loads one of its own.
    """

    def __init__(self) -> None:
        self.path_is_taken = False
        self.forget()
        os.register_at_fork(after_in_child=self.forget)

    def forget(self) -> None:
        self.lock = threading.Lock()
        self.library: ctypes.CDLL | None = None

    def get(self) -> ctypes.CDLL:
        if self.library is None:
            with self.lock:
                self.library = self.library or self.load()
        return self.library

    def load(self) -> ctypes.CDLL:
        path = str(PATH)
        if self.path_is_taken:
            # The copy stays open, so that a grandchild's gets another name.
            copy = memory_file()
            with open(copy, "wb", closefd=False) as file:
                file.write(PATH.read_bytes())
            path = f"/proc/self/fd/{copy}"
        self.path_is_taken = True
        library = ctypes.CDLL(path)
        library.svmgpu_start.argtypes = [ctypes.c_int64, ctypes.c_char_p, ctypes.c_char_p]
        library.svmgpu_wait.argtypes = [ctypes.c_int64, ctypes.c_int64]
        library.svmgpu_wait.restype = ctypes.c_char_p
        library.svmgpu_release.argtypes = [ctypes.c_int64]
        return library


def memory_file() -> int:
    """Returns the descriptor of a new file that has no name on any disk."""
    # conda's builds of Python lack os.memfd_create.
    close_on_exec = 1
    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"svmgpu", close_on_exec)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), "cannot copy svmgpu's library for a forked process")
    return descriptor


loader = Loader()


def lend(value: object) -> object:
    """Describes an array for the engine to read in place."""
    if isinstance(value, np.ndarray) and value.flags.c_contiguous:
        return {"address": value.ctypes.data, "type": TYPE_NAMES[value.dtype], "shape": value.shape}
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"cannot pass {value!r} to the engine")


def copy_arrays(message: Message) -> Message | NDArray[Any]:
    """Copies an array that the engine lends, and leaves any other object as it is."""
    if "address" not in message:
        return message
    array = np.empty(message["shape"], message["type"])
    ctypes.memmove(array.ctypes.data, message["address"], array.nbytes)
    return array


encode = json.JSONEncoder(default=lend, check_circular=False).encode
decode = json.JSONDecoder(object_hook=copy_arrays).decode


def call(operation: str, request: Message, watch: Callable[[Message], None] | None = None) -> Any:
    """Runs a job without the GIL, passing its progress to `watch`, and returns its result."""
    library, job, text = loader.get(), next(numbers), encode(request).encode()
    try:
        library.svmgpu_start(job, operation.encode(), text)
        while not (status := decode(library.svmgpu_wait(job, WAIT_MILLISECONDS).decode()))["done"]:
            if watch and "progress" in status:
                watch(status["progress"])
    finally:
        library.svmgpu_release(job)
    if error := status.get("error"):
        if error["kind"] == "system":
            raise OSError(error["errno"], error["message"])
        kinds = {"refusal": Refusal, "memory": MemoryError, "fault": RuntimeError}
        raise kinds[error["kind"]](error["message"])
    return status.get("result")
