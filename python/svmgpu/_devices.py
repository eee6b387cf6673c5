"""Lists the processors that the engine can use."""

from typing import NamedTuple

from ._estimator import logger
from ._library import call


class Device(NamedTuple):
    """A processor. `faults` tells why it cannot be used, or which self-checks it failed."""

    backend: str
    name: str
    faults: list[str]


def devices() -> list[Device]:
    """Returns the CPU and then each GPU, after checking the arithmetic of each."""
    found = call("devices", {})
    for note in found["notes"]:
        logger.info("no GPU: %s", note)
    return [Device(**device) for device in found["devices"]]
