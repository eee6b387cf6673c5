// The entry points that package gpu launches. Each takes only 8-byte arguments.
//
// A round is five launches for a whole batch of problems:
// pick_set, store_<engine>, <method>_<type>, sum_<engine>, scan_variables,
// where the method is smo, team or descend.
// Prediction is store_<engine>, then combine_<type>.

#include "combine.cuh"
#include "descent.cuh"
#include "engines.cuh"
#include "layouts.cuh"
#include "products.cuh"
#include "select.cuh"
#include "smo.cuh"
#include "split.cuh"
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

#define PRODUCT_KERNELS(name, blocks, ...)                    \
  KERNEL __launch_bounds__(kProductThreads, blocks)           \
      store_##name(const Product* product, const Job* jobs) { \
    store_values<__VA_ARGS__>(*product, jobs);                \
  }                                                           \
  KERNEL __launch_bounds__(kProductThreads, blocks)           \
      sum_##name(const Product* product, const Job* jobs) {   \
    sum_values<__VA_ARGS__>(*product, jobs);                  \
  }

PRODUCT_KERNELS(bytes, kPaired, ByteEngine)
PRODUCT_KERNELS(split, kPaired, SplitEngine)
PRODUCT_KERNELS(float32, kPaired, PlainEngine<float>)
PRODUCT_KERNELS(float64, 1, PlainEngine<double>)
PRODUCT_KERNELS(direct, 1, PlainEngine<double, true>)
PRODUCT_KERNELS(sparse32, 1, SparseEngine<float>)
PRODUCT_KERNELS(sparse64, 1, SparseEngine<double>)
PRODUCT_KERNELS(sparse_direct, 1, SparseEngine<double, true>)
PRODUCT_KERNELS(table, 1, TableEngine)

#define VALUE_KERNELS(name, threads, T)                                                           \
  KERNEL __launch_bounds__(threads) smo_##name(const Task* tasks, const Job* tiles) {             \
    smo<T, threads>(tasks, tiles);                                                                \
  }                                                                                               \
  KERNEL __launch_bounds__(threads) team_##name(const Task* tasks, const Job* tiles, i64 count) { \
    team_smo<T, threads>(tasks, tiles, count);                                                    \
  }                                                                                               \
  KERNEL __launch_bounds__(kDescentThreads) descend_##name(const Task* tasks, const Job* tiles) { \
    descend<T>(tasks, tiles);                                                                     \
  }                                                                                               \
  KERNEL combine_##name(const T* values, i64 stride, i64 count, const i64* start,                 \
                        const int* index, const double* coef, double* out) {                      \
    combine(values, stride, count, start, index, coef, out);                                      \
  }

// The registers of a float64 SMO thread allow only half a full block.
VALUE_KERNELS(float32, kMaxThreads, float)
VALUE_KERNELS(float64, kMaxThreads / 2, double)

KERNEL split_rows(char* rows, Terms<float>* terms, i64 count, i64 pitch) {
  split_rows_in_place(rows, terms, count, pitch);
}

KERNEL scan_variables(const Task* tasks, const Job* updates) { scan(tasks, updates); }

KERNEL __launch_bounds__(kMaxThreads) pick_set(const Task* tasks) { pick(tasks); }

// clang-format off
#define SVM_PRODUCTS(X, name) X(store_##name) X(sum_##name)
#define SVM_KERNELS(X)                                                                 \
  SVM_PRODUCTS(X, bytes) SVM_PRODUCTS(X, split) SVM_PRODUCTS(X, float32)               \
  SVM_PRODUCTS(X, float64) SVM_PRODUCTS(X, direct) SVM_PRODUCTS(X, sparse32)           \
  SVM_PRODUCTS(X, sparse64) SVM_PRODUCTS(X, sparse_direct) SVM_PRODUCTS(X, table)      \
  X(smo_float32) X(smo_float64) X(descend_float32) X(descend_float64)                  \
  X(team_float32) X(team_float64)                                                      \
  X(combine_float32) X(combine_float64) X(split_rows) X(scan_variables) X(pick_set)
// clang-format on
