#include "sim/reference/product.h"

#include <Eigen/Core>
#include <algorithm>
#include <span>

namespace cimsim {
namespace {

// Operands are gathered this many rows and vectors at a time, so that the copies stay in the cache.
constexpr std::size_t kBatch = 256;

template <class T>
std::span<const T> batch_at(const std::vector<T>& all, std::size_t first) {
  return std::span(all).subspan(first, std::min(kBatch, all.size() - first));
}

// Fills the matrix column by column, which is the order in which it lies in memory.
template <class Element>
void gather(Eigen::MatrixXd& matrix, std::size_t rows, std::size_t columns,
            const Element& element) {
  matrix.resize(static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns));
  double* next = matrix.data();
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row) *next++ = element(row, column);
  }
}

}  // namespace

void ScatteredProduct::add(const double* data, const double* weights, double* sums) const {
  Eigen::MatrixXd vectors;
  Eigen::MatrixXd matrix;
  Eigen::MatrixXd product;
  for (std::size_t first_row = 0; first_row < rows.size(); first_row += kBatch) {
    const std::span<const Row> some = batch_at(rows, first_row);
    gather(matrix, some.size(), column_weights.size(), [&](std::size_t row, std::size_t column) {
      return weights[column_weights[column] + some[row].weight];
    });
    for (std::size_t first = 0; first < vector_sums.size(); first += kBatch) {
      const std::span<const Count> places = batch_at(vector_sums, first);
      gather(vectors, places.size(), some.size(), [&](std::size_t vector, std::size_t term) {
        const Count at = some[term].vectors[first + vector] + some[term].data;
        return at < 0 ? 0 : data[at];
      });
      product.noalias() = vectors * matrix;
      const double* next = product.data();
      for (const Count column : column_sums) {
        for (const Count place : places) sums[place + column] += *next++;
      }
    }
  }
}

}  // namespace cimsim
