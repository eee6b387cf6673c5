"""Record LIBSVM's models and answers on small generated problems, in libsvm/.

svm-train and svm-predict must be on the PATH.
"""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("libsvm")
# Each is a name, a data file and svm-train's flags. libsvm_test.go has their options.
CASES = [
    ("c-svc", "classes", "-s 0 -c 4 -w7 2"),
    ("nu-svc", "classes", "-s 1 -n 0.5 -t 1 -d 2 -r 1"),
    ("one-class", "classes", "-s 2 -n 0.3"),
    ("epsilon-svr", "targets", "-s 3 -c 2 -p 0.2 -t 3 -g 0.05"),
    ("nu-svr", "targets", "-s 4 -c 2 -n 0.4 -t 0"),
]


def write(name: str, x: NDArray[np.float64], y: NDArray[np.float64]) -> None:
    """Write rows as LIBSVM text."""
    lines = (
        " ".join([f"{label:g}", *(f"{j + 1}:{value:g}" for j, value in enumerate(row))]) + "\n"
        for row, label in zip(x, y, strict=True)
    )
    (FOLDER / name).write_text("".join(lines))


def run(command: str) -> None:
    """Run one of LIBSVM's programs in the folder."""
    subprocess.run(command.split(), cwd=FOLDER, check=True)


def main() -> None:
    """Write the data, and for each case a model, its answers and its probabilities."""
    random = np.random.default_rng(1)
    centres = random.normal(0, 1.5, (3, 3))
    for suffix, rows in (("train", 45), ("test", 12)):
        classes = np.arange(rows) % 3
        x = (centres[classes] + random.normal(size=(rows, 3))).round(2)
        write(f"classes.{suffix}", x, np.array([7.0, -2.0, 3.0])[classes])  # not in order
        write(f"targets.{suffix}", x, (np.sin(x[:, 0]) + x[:, 1] / 2).round(2))
    for name, data, flags in CASES:
        run(f"svm-train -q -b 1 -e 1e-6 {flags} {data}.train {name}.libsvm")
        run(f"svm-predict -q {data}.test {name}.libsvm {name}.answers")
        if data == "classes":
            run(f"svm-predict -q -b 1 {data}.test {name}.libsvm {name}.probabilities")


if __name__ == "__main__":
    main()
