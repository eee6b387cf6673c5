// Kernels for the emulator's own tests: sound ones, and one for each mistake that it must catch.

constexpr unsigned kAll = 0xffffffff;

struct alignas(16) Row {
  unsigned words[4];
};

#define KERNEL extern "C" __global__ void

KERNEL store(int* out, long long index) { out[index] = 7; }
KERNEL add_one(float* out, long long index) { out[index] += 1; }
KERNEL load(int* out, const int* in, long long index) { *out = in[index]; }
KERNEL store_through(int** pointer) { **pointer = 7; }
KERNEL divide(int* out, long long divisor) { *out /= divisor; }
KERNEL store_row(char* out, long long offset) { *reinterpret_cast<Row*>(out + offset) = {}; }
KERNEL __launch_bounds__(64, 2) bounded() {}

// Lists the threads of the grid in the order that they run, after the count in out[0].
KERNEL record_turns(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  out[1 + atomicAdd(out, 1)] = block * blockDim.x + threadIdx.x;
}

template <typename T>
__device__ T mirror(T value, bool barrier) {
  __shared__ T values[64];
  values[threadIdx.x] = value;
  if (barrier) __syncthreads();
  return values[63 - threadIdx.x];
}

KERNEL mirror_blocks(float* out, long long barrier) {
  out[blockIdx.x * 64 + threadIdx.x] = mirror<float>(threadIdx.x, barrier);
}

// Each block reads what the next one posted, and adds what it kept in shared memory.
KERNEL pass_on(int* out, int* posts, long long waiting) {
  __shared__ int kept;
  kept = 100 * blockIdx.x;
  posts[blockIdx.x] = blockIdx.x;
  if (blockIdx.x < waiting) ptx::sync_grid();
  out[blockIdx.x] = kept + posts[(blockIdx.x + 1) % gridDim.x];
}

KERNEL divergent_barriers(long long split) {
  if (threadIdx.x < split) {
    __syncthreads();
  } else {
    __syncthreads();
  }
}

KERNEL barrier_after_exit(long long split) {
  if (threadIdx.x < split) __syncthreads();
}

KERNEL shuffle_in_branch(long long split) {
  if (threadIdx.x < split) __shfl_sync(kAll, 0, 0);
}

// Writes four results for each thread.
KERNEL warp_operations(double* out) {
  const int i = threadIdx.x;
  out[4 * i] = __shfl_sync(kAll, i + 0.5, i + 3);
  out[4 * i + 1] = __shfl_xor_sync(kAll, -i, 5);
  out[4 * i + 2] = __ballot_sync(kAll, i < 35 ? i & 2 : 0);
  out[4 * i + 3] = ptx::warp_max(i ^ 9);
}

// Copies rows 0 and 1 in a group each and row 2 in none, and shows the three after each wait.
KERNEL staged_copies(Row* out, const char* in) {
  __shared__ Row rows[3];
  for (int i = 0; i < 3; i++) {
    rows[i] = {};
    ptx::copy16_async(&rows[i], in + 16 * i);
    if (i < 2) ptx::commit_copies();
  }
  ptx::wait_copies<1>();
  for (const Row& row : rows) *out++ = row;
  ptx::wait_copies<0>();
  for (const Row& row : rows) *out++ = row;
}

// One warp computes d += a * bᵀ. All are row-major: a and b have 16 rows of 32 bytes, d is 16
// by 16.
template <typename T, typename Multiply>
__device__ void multiply_tile(T* d, const Row* a, const Row* b, Multiply multiply) {
  __shared__ Row tiles[2][32];
  const int lane = threadIdx.x;
  tiles[0][lane] = a[lane];
  tiles[1][lane] = b[lane];
  __syncthreads();
  unsigned left[4], right[4];
  ptx::load_matrices(left, &tiles[0][lane % 16 * 2 + lane / 16]);
  ptx::load_matrices(right, &tiles[1][lane % 16 * 2 + lane / 16]);
  for (int half = 0; half < 2; half++) {
    T* top = d + lane / 4 * 16 + half * 8 + lane % 4 * 2;
    T* bottom = top + 8 * 16;
    T c[4] = {top[0], top[1], bottom[0], bottom[1]};
    multiply(c, left, right[half], right[half + 2]);
    top[0] = c[0], top[1] = c[1], bottom[0] = c[2], bottom[1] = c[3];
  }
}

KERNEL multiply_bytes(int* d, const Row* a, const Row* b) {
  multiply_tile(d, a, b, [](auto&&... operands) { ptx::mma_u8(operands...); });
}

KERNEL multiply_halves(float* d, const Row* a, const Row* b) {
  multiply_tile(d, a, b, [](auto&&... operands) { ptx::mma_f16(operands...); });
}

KERNEL to_halves(unsigned short* out, const float* in) {
  out[threadIdx.x] = ptx::to_half(in[threadIdx.x]);
}

KERNEL round_to_half(float* x) { x[threadIdx.x] = ptx::from_half(ptx::to_half(x[threadIdx.x])); }
KERNEL power_of_two(float* x) { x[threadIdx.x] = ptx::exp2_approx(x[threadIdx.x]); }

// clang-format off
#define SVM_KERNELS(X) \
  X(store) X(add_one) X(load) X(store_through) X(divide) X(store_row) X(bounded) X(record_turns) \
  X(mirror_blocks) X(divergent_barriers) X(barrier_after_exit) X(shuffle_in_branch) \
  X(warp_operations) X(staged_copies) X(multiply_bytes) X(multiply_halves) X(to_halves) \
  X(round_to_half) X(power_of_two) X(pass_on)
// clang-format on
