// What the host and the kernels share. gpu/abi.go mirrors every name here, and
// every field is 8 bytes wide so that the two layouts cannot differ in padding.
#pragma once

using i64 = long long;
using u64 = unsigned long long;

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffffu;

// A block of a product computes kTile x kTile kernel values.
constexpr int kTile = 128;
constexpr int kProductThreads = 256;
// Encoded rows are zero-padded to whole slabs, the bytes multiplied at a time.
constexpr int kSlab = 64;
// A gradient update is shared among this many blocks for each tile of rows.
constexpr int kUpdateLanes = 4;
// A problem's variables are dealt into at most this many buckets for selection.
constexpr int kMaxBuckets = 4096;
// Each thread of the SMO and selection kernels owns this many neighbouring items.
constexpr int kOwned = 4;
constexpr int kMaxThreads = 1024;
// A team cuts a working set into parts of this many variables.
constexpr int kPart = 64;
// The bytes before a Board's arrays, which keep them on cache lines.
constexpr int kBoardHead = 128;

// Ends a sparse row, with the value zero.
constexpr int kNoColumn = 0x7fffffff;
constexpr double kMinCurvature = 1e-12;

enum KernelKind { kRbf, kLinear, kPoly, kSigmoid, kPrecomputed };
enum Method { kPairs, kSpectral, kBatches };

// What one or two 16-byte accesses move.
template <class T, int N>
struct alignas(16) Pack {
  T at[N];
};

// Row a and row b give t = dot * a.scale * b.scale + a.offset + b.offset, and the
// kernel value is a function of t. internal/operand derives the terms.
template <class T>
struct alignas(2 * sizeof(T)) Terms {
  T scale, offset;
};

struct Matrix {
  const char* rows;   // [count][pitch], or sparse entries
  const void* terms;  // Terms<T>[count]
  const i64* starts;  // where each row's entries begin, if it is sparse
};

// The two sides of K(A, B).
struct Product {
  Matrix a, b;
  i64 pitch;
  i64 kind, degree;
};

// Some rows of a matrix. An earlier kernel may have written the count.
struct Selection {
  const int* index;  // null for the first rows, in order
  const i64* count;
};

// One product of a batch.
struct Job {
  Selection a, b;
  void* out;
  i64 stride;             // of out's rows, in elements
  i64 symmetric;          // store_values: a and b are the same rows
  const double* weights;  // sum_values: one for each row of b
};

// What the host reads after a round.
struct Status {
  // order_key of the greatest -g among up variables, and of the greatest g among
  // down ones, by side. Zero means none, and all ones a gradient not finite.
  u64 up[2], down[2];
  i64 size;  // of the working set
  i64 kept, changed, steps;
};

// A dual problem, as package solver states it. Variable v belongs to row v % rows.
struct Problem {
  i64 rows, variables, sides;
  i64 buckets;     // a power of two
  const int* row;  // [rows], into the matrix
  const double* bound;
  double* beta;
  double* gradient;
  unsigned char* taken;  // [variables]: is in the working set, or kept for the next
  int* candidates;       // [2 * sides][buckets]: each bucket's best variable, or -1
  int* set;              // the working set's variables, oldest first
  int* set_row;
  int* changed_row;  // the rows whose beta the last round changed
  double* change;    // and by how much
  Status* status;
};

// beta lies between zero and the bound, whichever is the greater.
__device__ __forceinline__ bool can_rise(double beta, double bound) {
  return beta < bound || beta < 0;
}
__device__ __forceinline__ bool can_fall(double beta, double bound) {
  return beta > bound || beta > 0;
}

// One round on one problem, as solver.Task describes it.
struct Task {
  const Problem* problem;
  i64 method, fresh, keep, max_steps, batch_size;
  double tolerance, rate;
  const int* members;  // for kBatches, with fresh as their number
};
