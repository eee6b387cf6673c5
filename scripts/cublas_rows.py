"""Times RBF kernel rows by cuBLAS SGEMM and one fused element-wise kernel.

This is the peer for BenchmarkKernelRows in package gpu, with the same shape.
"""

import cupy

CHANGED, ROWS, WIDTH = 2048, 60000, 784
REPEATS = 20

finish = cupy.ElementwiseKernel(
    "float32 dot, float32 a, float32 b, float32 gamma",
    "float32 value",
    "value = __expf(gamma * (2 * dot - a - b))",
)


def main() -> None:
    x = cupy.random.default_rng(1).random((ROWS, WIDTH), dtype=cupy.float32)
    norms = (x * x).sum(axis=1)
    out = cupy.empty((CHANGED, ROWS), dtype=cupy.float32)
    gamma = cupy.float32(6 / WIDTH)
    times: list[tuple[float, float]] = []
    for _ in range(REPEATS):
        start, multiplied, end = (cupy.cuda.Event() for _ in range(3))
        start.record()
        cupy.matmul(x[:CHANGED], x.T, out=out)
        multiplied.record()
        finish(out, norms[:CHANGED, None], norms[None, :], gamma, out)
        end.record()
        end.synchronize()
        elapsed = cupy.cuda.get_elapsed_time
        times.append((elapsed(start, end), elapsed(start, multiplied)))
    total, product = sorted(times)[REPEATS // 2]
    rate = 2 * CHANGED * ROWS * WIDTH / total / 1e6
    print(f"cuBLAS rows: {total:.3f} ms ({product:.3f} ms in SGEMM), {rate:.0f} GFLOP/s")


if __name__ == "__main__":
    main()
