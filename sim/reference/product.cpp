#include "sim/reference/product.h"

#include <algorithm>
#include <array>
#include <span>

namespace cimsim {
namespace {

// Operands are copied into short strips, so that a square of sums stays in registers and the
// strips in the cache.
constexpr std::size_t kSide = 4;
constexpr std::size_t kStripRows = 256;

using Lanes = std::array<double, kSide>;
using Square = std::array<Lanes, kSide>;
using Rows = std::span<const ScatteredProduct::Row>;

Square multiply_strips(const Lanes* vectors, const Lanes* columns, std::size_t rows) {
  Square square{};
  for (std::size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kSide; ++v) {
#pragma GCC unroll 4
      for (std::size_t c = 0; c < kSide; ++c) square[v][c] += vectors[row][v] * columns[row][c];
    }
  }
  return square;
}

std::vector<Lanes> column_strips(const std::vector<Count>& columns, Rows rows,
                                 const double* weights) {
  std::vector<Lanes> strips((columns.size() + kSide - 1) / kSide * rows.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    Lanes* strip = &strips[c / kSide * rows.size()];
    for (const auto& row : rows) (*strip++)[c % kSide] = weights[columns[c] + row.weight];
  }
  return strips;
}

void fill_vector_strip(std::size_t first, std::size_t count, Rows rows, const double* data,
                       Lanes* strip) {
  for (const auto& row : rows) {
    for (std::size_t v = 0; v < count; ++v) {
      const Count at = row.vectors[first + v] + row.data;
      (*strip)[v] = at < 0 ? 0 : data[at];
    }
    ++strip;
  }
}

void add_square(const Square& square, std::span<const Count> vectors,
                std::span<const Count> columns, double* sums) {
  for (std::size_t v = 0; v < vectors.size(); ++v) {
    for (std::size_t c = 0; c < columns.size(); ++c) sums[vectors[v] + columns[c]] += square[v][c];
  }
}

template <class T>
std::span<const T> up_to(std::size_t count, const std::vector<T>& all, std::size_t first) {
  return std::span(all).subspan(first, std::min(count, all.size() - first));
}

}  // namespace

void ScatteredProduct::add(const double* data, const double* weights, double* sums) const {
  std::vector<Lanes> strip(std::min(kStripRows, rows.size()));
  for (std::size_t first_row = 0; first_row < rows.size(); first_row += kStripRows) {
    const Rows some = up_to(kStripRows, rows, first_row);
    const std::vector<Lanes> columns = column_strips(column_weights, some, weights);
    for (std::size_t v = 0; v < vector_sums.size(); v += kSide) {
      const std::span<const Count> vectors = up_to(kSide, vector_sums, v);
      fill_vector_strip(v, vectors.size(), some, data, strip.data());
      for (std::size_t c = 0; c < column_sums.size(); c += kSide) {
        add_square(multiply_strips(strip.data(), &columns[c / kSide * some.size()], some.size()),
                   vectors, up_to(kSide, column_sums, c), sums);
      }
    }
  }
}

}  // namespace cimsim
