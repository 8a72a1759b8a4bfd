#include "sim/accuracy/layer.h"

namespace cimsim {
namespace {

constexpr Count kFloatVectorsAtOnce = 32;

void multiply_floats(const MatrixLayout& layout, const PanelMatrix<float>& matrix,
                     const std::vector<float>& padded, MatrixLayout::Use use,
                     std::vector<double>& outputs) {
  thread_local std::vector<float> gathered;
  thread_local Drives drives;
  thread_local std::vector<float> sums(to_index(kFloatVectorsAtOnce * kPanelColumns));
  for (const Interval vectors : cut_into({0, layout.vector_count()}, kFloatVectorsAtOnce)) {
    layout.gather(padded, use, vectors, {0, layout.row_count()}, gathered);
    drives.reset(std::ssize(gathered));
    for (std::size_t start = 0; start < gathered.size(); start += layout.rows.size()) {
      const float* levels = &gathered[start];
      drives.add_list(
          layout.rows.size(), [=](std::size_t row) { return levels[row] != 0; },
          [](std::size_t row) { return static_cast<std::uint32_t>(row); },
          [=](std::size_t row) { return levels[row]; });
    }
    std::span<const MatrixLayout::Column> columns = layout.columns;
    for (const ColumnPanel<float>& panel : matrix.panels()) {
      sum_rows(panel, drives, sums.data());
      const std::size_t used = std::min(columns.size(), to_index(panel.width));
      for (Count vector = 0; vector < vectors.size(); ++vector) {
        const Count start = use.output + layout.vector_outputs[to_index(vectors.begin + vector)];
        for (std::size_t column = 0; column < used; ++column)
          outputs[to_index(start + columns[column].output)] =
              sums[to_index(vector * panel.width) + column];
      }
      columns = columns.subspan(used);
    }
  }
}

}  // namespace

std::vector<Interval> cut_into(Interval all, Count size) {
  std::vector<Interval> parts;
  for (Count begin = all.begin; begin < all.end; begin += size)
    parts.push_back({begin, std::min(begin + size, all.end)});
  return parts;
}

RealWeights Layer::matrices_of(std::span<const double> values, std::vector<double> factors) const {
  RealWeights real{.column_factors = std::move(factors)};
  for (const MatrixLayout::Matrix& place : layout.matrices) {
    PanelMatrix<float> matrix(layout.row_count(), layout.column_count());
    for (Count column = 0; column < layout.column_count(); ++column) {
      const double factor = real.column_factors.empty()
                                ? 1
                                : real.column_factors[to_index(place.first_column + column)];
      const Count start = place.weights + layout.columns[to_index(column)].weight;
      for (Count row = 0; row < layout.row_count(); ++row)
        matrix.at(row, column) = static_cast<float>(
            factor * values[to_index(start + layout.rows[to_index(row)].weight)]);
    }
    real.matrices.push_back({std::move(matrix), place.first_column});
  }
  return real;
}

std::vector<double> Layer::float_product(LayerOperands operands) const {
  const RealWeights activations = weights ? RealWeights{} : matrices_of(operands.held);
  const RealWeights& factor = weights ? *weights : activations;
  std::vector<float> padded{0};
  padded.insert(padded.end(), operands.moving.begin(), operands.moving.end());
  std::vector<double> outputs(to_index(output_count));
  for (std::size_t matrix = 0; matrix < layout.matrices.size(); ++matrix) {
    for (const MatrixLayout::Use use : layout.matrices[matrix].uses)
      multiply_floats(layout, factor.matrices[matrix].values, padded, use, outputs);
  }
  return outputs;
}

void Layer::add_bias(std::span<double> sums) const {
  if (bias.empty()) return;
  for (const MatrixLayout::Matrix& matrix : layout.matrices) {
    for (const MatrixLayout::Use use : matrix.uses) {
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        const double added = bias[to_index(matrix.first_column) + column];
        for (const Count vector : layout.vector_outputs)
          sums[to_index(use.output + layout.columns[column].output + vector)] += added;
      }
    }
  }
}

}  // namespace cimsim
