#include "sim/accuracy/matrix_layout.h"

#include <map>

#include "sim/reference/conv_window.h"
#include "sim/reference/product.h"

namespace cimsim {
namespace {

Count elements_from(const Shape& shape, int axis) {
  Count total = 1;
  for (; axis < shape.rank(); ++axis) total *= shape[axis];
  return total;
}

void add_conv_vectors(const Call& call, MatrixLayout& layout) {
  const Shape& x = call.input(0).shape;
  const Shape& y = call.result().shape;
  const ConvWindow window(call);
  Region positions = to_region(whole(y));
  positions[1].count = 1;
  for_each_index(positions, [&](const Index& output) {
    Count at = 0;
    for (int axis = 0; axis < y.rank(); ++axis) at = at * y[axis] + output[axis];
    layout.vector_outputs.push_back(at);
    for_each_index(to_region(whole(window.kernel())), [&](const Index& tap) {
      Count source = output[0] * x[1];
      for (int spatial = 0; spatial < tap.rank() && source != kPadding; ++spatial) {
        const Count index = window.source(spatial, output[spatial + 2], tap[spatial]);
        source = index == kPadding ? kPadding : source * x[spatial + 2] + index;
      }
      layout.tap_data.push_back(source);
    });
  });
}

void lay_out_conv(const Call& call, MatrixLayout& layout) {
  const Contraction& matrix = *call.op.contraction;
  const Count input_plane = elements_from(call.input(0).shape, 2);
  const Count output_plane = elements_from(call.result().shape, 2);
  const Count rows = matrix.reduction * matrix.taps;
  const Count columns = call.result().shape[1] / matrix.groups;
  layout.taps = matrix.taps;
  for (Count row = 0; row < rows; ++row)
    layout.rows.push_back({row, row / matrix.taps * input_plane, row % matrix.taps});
  for (Count column = 0; column < columns; ++column)
    layout.columns.push_back({column * rows, column * output_plane});
  for (Count group = 0; group < matrix.groups; ++group) {
    layout.matrices.push_back(
        {group * columns * rows,
         group * columns,
         {{group * matrix.reduction * input_plane, group * columns * output_plane}}});
  }
  add_conv_vectors(call, layout);
}

/// One operand of a matmul.
struct MatmulSide {
  MatmulSide(const Shape& extents, bool summed_last) : shape(extents) {
    if (shape.rank() == 1) return;
    kept = shape[shape.rank() - (summed_last ? 2 : 1)];
    (summed_last ? kept_stride : summed_stride) = shape[shape.rank() - 1];
  }

  /// Where its matrix for this batch of the result starts.
  Count start(const Index& batch) const {
    Count at = 0;
    for (int axis = 0; axis < shape.rank() - 2; ++axis)
      at = at * shape[axis] + batch[axis + batch.rank() - (shape.rank() - 2)] % shape[axis];
    return shape.rank() > 2 ? at * elements_from(shape, shape.rank() - 2) : 0;
  }

  Shape shape;
  Count kept = 1;
  Count kept_stride = 1;
  Count summed_stride = 1;
  Count output_stride = 1;
};

void lay_out_matmul(const Call& call, MatrixLayout& layout) {
  const Contraction& matrix = *call.op.contraction;
  std::array sides{MatmulSide(call.input(0).shape, call.is("linear") || !call.flag("transpose_a")),
                   MatmulSide(call.input(1).shape, call.is("linear") || call.flag("transpose_b"))};
  sides[0].output_stride = sides[1].kept;
  const MatmulSide& moving = sides[to_index(matrix.moving)];
  const MatmulSide& held = sides[to_index(matrix.stationary)];
  for (Count row = 0; row < matrix.reduction; ++row)
    layout.rows.push_back({row * held.summed_stride, row * moving.summed_stride});
  for (Count column = 0; column < held.kept; ++column)
    layout.columns.push_back({column * held.kept_stride, column * held.output_stride});
  for (Count vector = 0; vector < moving.kept; ++vector) {
    layout.vector_outputs.push_back(vector * moving.output_stride);
    layout.tap_data.push_back(vector * moving.kept_stride);
  }
  Region batches;
  for (int axis = 0; axis < std::max(moving.shape.rank(), held.shape.rank()) - 2; ++axis)
    batches.push_back({0, call.result().shape[axis]});
  std::map<Count, std::vector<MatrixLayout::Use>> uses;
  Count output = 0;
  for_each_index(batches, [&](const Index& batch) {
    uses[held.start(batch)].push_back({moving.start(batch), output});
    output += moving.kept * held.kept;
  });
  for (auto& [weights, own] : uses) layout.matrices.push_back({weights, 0, std::move(own)});
}

}  // namespace

MatrixLayout::MatrixLayout(const Graph& graph, const Operator& op) {
  const Call call{graph, op, {}};
  if (call.is("linear") || call.is("matmul")) {
    lay_out_matmul(call, *this);
  } else {
    lay_out_conv(call, *this);
  }
}

std::vector<Count> MatrixLayout::read_counts(Count elements) const {
  std::vector<Count> counts(to_index(elements));
  const auto add_vector = [&](Use use, const Count* starts) {
    for (const Row& row : rows) {
      if (starts[row.tap] >= 0) ++counts[to_index(use.data + starts[row.tap] + row.data)];
    }
  };
  for (const Matrix& matrix : matrices) {
    for (const Use use : matrix.uses) {
      for (Count vector = 0; vector < vector_count(); ++vector)
        add_vector(use, &tap_data[to_index(vector * taps)]);
    }
  }
  return counts;
}

}  // namespace cimsim
