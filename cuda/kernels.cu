// The entry points that package gpu launches. Each takes only 8-byte arguments.
//
// A round of SMO is five launches for a whole batch of problems:
// pick_set, store_<engine>, smo_<type>, sum_<engine>, scan_variables.
// Prediction is store_<engine>, then combine_<type>.

#include "combine.cuh"
#include "products.cuh"
#include "smo.cuh"
#include "split.cuh"

#define KERNEL extern "C" __global__ void

// Two blocks to a multiprocessor let one multiply while the other finishes its
// tile. Sums in float64 take too many registers for that.
#define PRODUCT_KERNELS(name, blocks, ...)                    \
  KERNEL __launch_bounds__(kProductThreads, blocks)           \
      store_##name(const Product* product, const Job* jobs) { \
    store_values<__VA_ARGS__>(*product, jobs);                \
  }                                                           \
  KERNEL __launch_bounds__(kProductThreads, blocks)           \
      sum_##name(const Product* product, const Job* jobs) {   \
    sum_values<__VA_ARGS__>(*product, jobs);                  \
  }

PRODUCT_KERNELS(bytes, 2, ByteEngine)
PRODUCT_KERNELS(split, 2, SplitEngine)
PRODUCT_KERNELS(float32, 2, PlainEngine<float>)
PRODUCT_KERNELS(float64, 1, PlainEngine<double>)
PRODUCT_KERNELS(direct, 1, PlainEngine<double, true>)

#define VALUE_KERNELS(name, threads, T)                                               \
  KERNEL __launch_bounds__(threads) smo_##name(const Task* tasks, const Job* tiles) { \
    optimise<T>(tasks, tiles);                                                        \
  }                                                                                   \
  KERNEL combine_##name(const T* values, i64 stride, i64 count, const i64* start,     \
                        const int* index, const double* coef, double* out) {          \
    combine(values, stride, count, start, index, coef, out);                          \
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
#define SVM_KERNELS(X)                                                                  \
  X(store_bytes) X(store_split) X(store_float32) X(store_float64) X(store_direct)       \
  X(sum_bytes) X(sum_split) X(sum_float32) X(sum_float64) X(sum_direct)                 \
  X(smo_float32) X(smo_float64) X(combine_float32) X(combine_float64)                   \
  X(split_rows) X(scan_variables) X(pick_set)
// clang-format on
