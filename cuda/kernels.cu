// The entry points that package gpu launches. Each takes only 8-byte arguments.
//
// A round is the same few launches for a whole batch of problems: pick_set, store_<engine>,
// <method>_<type>, commit_set, split_weights if the values are float32, sum_<engine> and
// scan_variables. The method is smo, team or descend.
// Prediction is sum_<engine>, or else store_<engine> and then combine_<type>.
// A pass of a linear model is multiply_<the rows' type>.

#include "combine.cuh"
#include "commit.cuh"
#include "descent.cuh"
#include "engines.cuh"
#include "multiply.cuh"
#include "products.cuh"
#include "select.cuh"
#include "smo.cuh"
#include "sparse.cuh"
#include "split.cuh"
#include "tables.cuh"
#include "team.cuh"

#define KERNEL extern "C" __global__ void

// Two blocks to a multiprocessor let one multiply while the other finishes its
// tile. Sums in float64 take too many registers for that, and sm_75 has too little
// shared memory.
#if __CUDA_ARCH__ >= 800
constexpr int kPaired = 2;
#else
constexpr int kPaired = 1;
#endif

#define PRODUCT_KERNELS(name, blocks, ...)                                    \
  KERNEL __launch_bounds__(kProductThreads, blocks)                           \
      store_##name(const Product* product, const Job* jobs, i64 first_tile) { \
    store_values<__VA_ARGS__>(*product, jobs, first_tile);                    \
  }                                                                           \
  KERNEL __launch_bounds__(kProductThreads, blocks)                           \
      sum_##name(const Product* product, const Job* jobs, i64 first_tile) {   \
    sum_values<__VA_ARGS__>(*product, jobs, first_tile);                      \
  }

PRODUCT_KERNELS(bytes, kPaired, ByteEngine)
PRODUCT_KERNELS(split, kPaired, SplitEngine)
PRODUCT_KERNELS(float32, kPaired, PlainEngine<float>)
PRODUCT_KERNELS(float64, 1, PlainEngine<double>)
PRODUCT_KERNELS(direct, 1, PlainEngine<double, true>)
PRODUCT_KERNELS(sparse32, 1, SparseEngine<float>)
PRODUCT_KERNELS(sparse64, 1, SparseEngine<double>)
PRODUCT_KERNELS(sparse_direct, 1, SparseDifferenceEngine)
PRODUCT_KERNELS(table, 1, TableEngine)
PRODUCT_KERNELS(gram32, 1, GramEngine<float>)
PRODUCT_KERNELS(gram64, 1, GramEngine<double>)

#define VALUE_KERNELS(name, T)                                                                  \
  KERNEL __launch_bounds__(kStepThreads, 1)                                                     \
      smo_##name(const Task* tasks, const Job* submatrices) {                                   \
    smo<T>(tasks, submatrices);                                                                 \
  }                                                                                             \
  KERNEL __launch_bounds__(kStepThreads, 1)                                                     \
      team_##name(const Task* tasks, const Job* submatrices, i64 count) {                       \
    team_smo<T>(tasks, submatrices, count);                                                     \
  }                                                                                             \
  KERNEL __launch_bounds__(kDescentThreads, 1)                                                  \
      descend_##name(const Task* tasks, const Job* submatrices) {                               \
    descend<T>(tasks, submatrices);                                                             \
  }                                                                                             \
  KERNEL combine_##name(const Product* product, const Job* jobs, const T* values, i64 stride) { \
    combine(*product, jobs, values, stride);                                                    \
  }

VALUE_KERNELS(float32, float)
VALUE_KERNELS(float64, double)

#define MULTIPLY_KERNEL(name, T)                                                                \
  KERNEL __launch_bounds__(kMultiplyThreads)                                                    \
      multiply_##name(const T* x, const double* scales, i64 width, const int* index, i64 count, \
                      const double* w, i64 functions, double* out) {                            \
    multiply(x, scales, width, index, count, w, functions, out);                                \
  }

MULTIPLY_KERNEL(bytes, unsigned char)
MULTIPLY_KERNEL(float32, float)
MULTIPLY_KERNEL(float64, double)

KERNEL split_weights(Job* jobs) { split_weights_in_place(jobs); }

KERNEL __launch_bounds__(kMaxThreads) commit_set(const Task* tasks) { commit(tasks); }

KERNEL split_rows(char* rows, Terms<float>* terms, i64 count, i64 pitch) {
  split_rows_in_place(rows, terms, count, pitch);
}

KERNEL __launch_bounds__(kScanThreads) scan_variables(const Task* tasks, const Job* updates) {
  scan(tasks, updates);
}

KERNEL __launch_bounds__(kMaxThreads) pick_set(const Task* tasks) { pick(tasks); }

// clang-format off
#define SVM_PRODUCTS(X, name) X(store_##name) X(sum_##name)
#define SVM_KERNELS(X)                                                                 \
  SVM_PRODUCTS(X, bytes) SVM_PRODUCTS(X, split) SVM_PRODUCTS(X, float32)               \
  SVM_PRODUCTS(X, float64) SVM_PRODUCTS(X, direct) SVM_PRODUCTS(X, sparse32)           \
  SVM_PRODUCTS(X, sparse64) SVM_PRODUCTS(X, sparse_direct) SVM_PRODUCTS(X, table)      \
  SVM_PRODUCTS(X, gram32) SVM_PRODUCTS(X, gram64)                                      \
  X(smo_float32) X(smo_float64) X(descend_float32) X(descend_float64)                  \
  X(team_float32) X(team_float64) X(split_weights) X(commit_set)                       \
  X(multiply_bytes) X(multiply_float32) X(multiply_float64)                            \
  X(combine_float32) X(combine_float64) X(split_rows) X(scan_variables) X(pick_set)
// clang-format on
