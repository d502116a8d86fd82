// What search by meaning needs of the processor and of BLAS, which is opened on first use.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool hn_blas_is_there(void);

/// Adds input (rows × inner) times the transpose of weights (columns × inner) to output (rows × columns), on the
/// calling thread. BLAS must be there.
void hn_add_product(const float *input, const float *weights, float *output, int rows, int columns, int inner);

enum { HN_SIGN_WORDS = 6 };

/// Looks at cells that start with 384 sign bits and a byte of popularity. A cell's cost is twice its Hamming distance
/// from the query, less its popularity. Writes the places and costs of those that cost less than `bar`, and returns
/// how many they are.
size_t hn_cheap_cells(const void *cells, size_t count, size_t stride, const uint64_t query[HN_SIGN_WORDS], int bar,
                      int *places, int *costs);
