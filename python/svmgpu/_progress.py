"""What `verbose` prints. It goes through `sys.stdout`, which is where a notebook looks."""

import time

from ._library import Message

SECONDS_BETWEEN_UPDATES = 0.2


class Progress:
    """One line, which is rewritten as a job goes on."""

    def __init__(self, subject: str) -> None:
        self.subject, self.width = subject, 0
        self.started = self.shown = time.monotonic()

    def __call__(self, progress: Message) -> None:
        if time.monotonic() - self.shown >= SECONDS_BETWEEN_UPDATES:
            self.show(
                "{Fraction:.0%}, {Solved} of {Problems} solved, gap {Gap:.2g}".format(**progress)
            )

    def finish(self, backend: str) -> None:
        seconds = time.monotonic() - self.started
        self.show(f"done in {seconds:.3g} s on {backend}", end="\n")

    def show(self, text: str, end: str = "") -> None:
        line = f"[svmgpu] {self.subject}: {text}".ljust(self.width)
        print("\r" + line, end=end, flush=True)
        self.width, self.shown = len(line), time.monotonic()
