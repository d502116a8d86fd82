#include "CNumerics.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };
static void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *, int);

#ifdef __APPLE__
static void *open_blas(void) { return dlopen("/System/Library/Frameworks/Accelerate.framework/Accelerate", RTLD_LAZY); }
#else
extern char **environ;

// OpenBLAS knows processors by model. On one that is newer than itself it picks slow kernels, or wrong ones.
static char *core_type(void) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) return "OPENBLAS_CORETYPE=SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "OPENBLAS_CORETYPE=Haswell";
#endif
  return NULL;
}

// OpenBLAS reads its settings from the environment as it loads. setenv could free what another thread is reading, so
// a longer copy stands in meanwhile, and is never freed. The first entry with a name wins.
static void *open_blas(void) {
  char **own = environ;
  size_t count = 0;
  while (own[count]) count++;
  char **longer = calloc(count + 3, sizeof *longer);
  if (!longer) return NULL;
  longer[0] = "OPENBLAS_NUM_THREADS=1";
  memcpy(longer + 1, own, count * sizeof *own);
  longer[count + 1] = core_type();
  environ = longer;
  void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
  environ = own;
  return library;
}
#endif

static void load_blas(void) {
  void *library = open_blas();
  if (library) sgemm = dlsym(library, "cblas_sgemm");
}

bool hn_blas_is_there(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_blas);
  return sgemm != NULL;
}

void hn_add_product(const float *input, const float *weights, float *output, int rows, int columns, int inner) {
  sgemm(ROW_MAJOR, AS_IT_IS, TRANSPOSED, rows, columns, inner, 1, input, inner, weights, inner, 1, output, columns);
}

#ifdef __x86_64__
__attribute__((target("popcnt")))
#endif
size_t hn_cheap_cells(const void *cells, size_t count, size_t stride, const uint64_t query[HN_SIGN_WORDS], int bar,
                      int *places, int *costs) {
  uint64_t own[HN_SIGN_WORDS];
  memcpy(own, query, sizeof own);
  size_t found = 0;
  const unsigned char *cell = cells;
  for (size_t place = 0; place < count; place++, cell += stride) {
    // The processor does not read ahead across pages.
    __builtin_prefetch(cell + 4096);
    uint64_t signs[HN_SIGN_WORDS];
    memcpy(signs, cell, sizeof signs);
    int distance = 0;
    for (int word = 0; word < HN_SIGN_WORDS; word++) distance += __builtin_popcountll(signs[word] ^ own[word]);
    int cost = 2 * distance - cell[sizeof signs];
    if (cost >= bar) continue;
    places[found] = (int)place;
    costs[found++] = cost;
  }
  return found;
}
