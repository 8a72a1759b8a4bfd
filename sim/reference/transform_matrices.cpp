#include <complex>
#include <list>
#include <numbers>
#include <numeric>

#include "sim/reference/transform_matrices.h"

namespace cimsim {
namespace {

using Complex = std::complex<double>;
using ComplexMatrix = std::vector<std::vector<Complex>>;

struct AxisMatrices {
  ComplexMatrix input{{1}};
  ComplexMatrix weights{{1}};
  ComplexMatrix output{{1}};
};

// Interpolation at 0, 1, -1 and infinity; for four outputs also at 2 and -2.
AxisMatrices winograd_axis(Count outputs) {
  if (outputs == 2) {
    return {{{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, 0, 1}},
            {{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}},
            {{1, 1, 1, 0}, {0, 1, -1, 1}}};
  }
  return {{{4, 0, -5, 0, 1, 0},
           {0, -4, -4, 1, 1, 0},
           {0, 4, -4, -1, 1, 0},
           {0, -2, -1, 2, 1, 0},
           {0, 2, -1, -2, 1, 0},
           {0, 4, 0, -5, 0, 1}},
          {{1.0 / 4, 0, 0},
           {-1.0 / 6, -1.0 / 6, -1.0 / 6},
           {-1.0 / 6, 1.0 / 6, -1.0 / 6},
           {1.0 / 24, 1.0 / 12, 1.0 / 6},
           {1.0 / 24, -1.0 / 12, 1.0 / 6},
           {0, 0, 1}},
          {{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};
}

/// e^(2πi × row × column / period)
ComplexMatrix turns(Count rows, Count columns, Count period) {
  ComplexMatrix matrix(to_index(rows));
  for (Count row = 0; row < rows; ++row) {
    for (Count column = 0; column < columns; ++column) {
      matrix[to_index(row)].push_back(
          std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(row * column % period) /
                              static_cast<double>(period)));
    }
  }
  return matrix;
}

// A conv correlates, so its filter turns the other way than its input.
AxisMatrices fourier_axis(Count size, Count points, Count taps, Count outputs) {
  AxisMatrices axis{turns(points, size, -size), turns(points, taps, size),
                    turns(outputs, points, size)};
  for (std::vector<Complex>& row : axis.output) {
    for (Count point = 0; point < points; ++point) {
      const bool stands_for_mirror = point > 0 && size - point >= points;
      row[to_index(point)] *= (stands_for_mirror ? 2 : 1) / static_cast<double>(size);
    }
  }
  return axis;
}

ComplexMatrix kronecker(const ComplexMatrix& outer, const ComplexMatrix& inner) {
  ComplexMatrix product;
  for (const std::vector<Complex>& outer_row : outer) {
    for (const std::vector<Complex>& inner_row : inner) {
      std::vector<Complex>& row = product.emplace_back();
      for (const Complex a : outer_row) {
        for (const Complex b : inner_row) row.push_back(a * b);
      }
    }
  }
  return product;
}

TransformMatrices::Matrix rows_by_part(const ComplexMatrix& matrix, Count parts) {
  TransformMatrices::Matrix rows;
  for (const std::vector<Complex>& row : matrix) {
    for (Count part = 0; part < parts; ++part) {
      std::vector<double>& real = rows.emplace_back();
      for (const Complex each : row) real.push_back(part == 0 ? each.real() : each.imag());
    }
  }
  return rows;
}

// The real part of factor × (a + bi) × (c + di), in terms of ac, ad, bc and bd.
TransformMatrices::Matrix columns_by_product(const ComplexMatrix& matrix, Count parts) {
  TransformMatrices::Matrix rows;
  for (const std::vector<Complex>& row : matrix) {
    std::vector<double>& real = rows.emplace_back();
    for (const Complex factor : row) {
      real.push_back(factor.real());
      if (parts > 1) real.insert(real.end(), {-factor.imag(), -factor.imag(), -factor.real()});
    }
  }
  return rows;
}

TransformMatrices work_out(const ConvTransform& transform) {
  AxisMatrices all;
  for (int index = 0; index < transform.tile.rank(); ++index) {
    const AxisMatrices axis =
        transform.is_fft() ? fourier_axis(transform.patch()[index], transform.points()[index],
                                          transform.kernel[index], transform.tile[index])
                           : winograd_axis(transform.tile[index]);
    all = {kronecker(all.input, axis.input), kronecker(all.weights, axis.weights),
           kronecker(all.output, axis.output)};
  }
  const Count parts = transform.parts();
  return {rows_by_part(all.input, parts), rows_by_part(all.weights, parts),
          columns_by_product(all.output, parts)};
}

}  // namespace

const TransformMatrices& matrices_of(const ConvTransform& transform) {
  thread_local std::list<std::pair<ConvTransform, TransformMatrices>> known;
  for (const auto& [key, matrices] : known) {
    if (key == transform) return matrices;
  }
  return known.emplace_back(transform, work_out(transform)).second;
}

double dot(const std::vector<double>& row, std::span<const double> values) {
  return std::inner_product(row.begin(), row.end(), values.begin(), 0.0);
}

}  // namespace cimsim
