#include "sim/functional/weight_block.h"

#include <set>
#include "sim/functional/elements.h"
#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

bool is_convolution(const Operator& op) { return op.type.starts_with("conv"); }

bool follows_output(const AxisMap& map) {
  return map.source != AxisMap::kFixed && map.source != AxisMap::kReduction;
}

Interval columns_of(const Operator& op, const Box& outputs) {
  const int axis = op.contraction->column_axis;
  return axis == kNone ? Interval{0, 1} : outputs[axis];
}

/// The block, with the axes that neither select a matrix nor are its columns cut to index 0.
MatrixBlock matrix_part(const Operator& op, const MatrixBlock& block) {
  MatrixBlock part{Box(block.outputs.rank(), {0, 1}), block.rows};
  for (const AxisMap& map : op.access[to_index(op.contraction->stationary)]) {
    if (!follows_output(map)) continue;
    part.outputs[map.source] = block.outputs[map.source];
    if (map.source != op.contraction->column_axis && block.outputs[map.source].size() != 1) {
      throw VerificationError("spans several matrices with outputs " + to_string(block.outputs));
    }
  }
  return part;
}

/// The element of a matmul's operand that meets this output at step k of the reduction.
Index operand_index(const Access& access, const Index& output, Count k) {
  Index index;
  for (const AxisMap& map : access) {
    index.push_back(map.source == AxisMap::kReduction ? k : 0);
    if (follows_output(map)) index[index.rank() - 1] = output[map.source];
  }
  return index;
}

Index weight_index(const Operator& op, const Shape& shape, const Index& output, Count row) {
  if (!is_convolution(op)) {
    return operand_index(op.access[to_index(op.contraction->stationary)], output, row);
  }
  Index index = shape;
  index[0] = output[1];
  for (int axis = shape.rank() - 1; axis > 0; --axis) {
    index[axis] = row % shape[axis];
    row /= shape[axis];
  }
  return index;
}

Count position_in(const Block& block, const Index& index) {
  Count position = 0;
  for (int axis = 0; axis < index.rank(); ++axis) position += block.offset(axis, index[axis]);
  return position;
}

double present_value(const Block& block, Count position) {
  const double value = block.values()[to_index(position)];
  if (is_missing(value)) {
    Index index = extents(block.region());
    for (int axis = index.rank() - 1; axis >= 0; --axis) {
      const Range& range = block.region()[axis];
      index[axis] = range.start + position % range.count * range.step;
      position /= range.count;
    }
    fail_missing(block, index, value);
  }
  return value;
}

/// Makes the vectors that drive a block's rows.
class Gatherer {
 public:
  Gatherer(const Graph& graph, const Operator& op, Interval rows, const Block& moving)
      : op_(op),
        matrix_(*op.contraction),
        rows_(rows),
        moving_(moving),
        shape_(graph.tensor(op.inputs[to_index(matrix_.moving)]).shape),
        kernel_(graph.tensor(op.inputs[to_index(matrix_.stationary)]).shape),
        vector_(to_index(rows.size())) {
    if (!is_convolution(op)) return;
    strides_ = std::get<std::vector<Count>>(op.attributes.at("stride"));
    dilations_ = std::get<std::vector<Count>>(op.attributes.at("dilation"));
    pads_ = std::get<std::vector<Count>>(op.attributes.at("pad"));
    transposed_ = op.type == "conv_transpose";
  }

  /// Turns to the vectors of one position of the output.
  void move_to(const Index& output) {
    if (strides_.empty()) {
      const Access& access = op_.access[to_index(matrix_.moving)];
      taps_ = {position_in(moving_, operand_index(access, output, rows_.begin))};
      if (rows_.size() > 1) {
        step_ = position_in(moving_, operand_index(access, output, rows_.begin + 1)) - taps_[0];
      }
      return;
    }
    taps_.assign(1, 0);
    image_ = output[0];
    for (int axis = 2; axis < shape_.rank(); ++axis) spread_taps(axis, output[axis]);
  }

  const std::vector<double>& vector(Count group) {
    if (std::ranges::all_of(taps_, [](Count tap) { return tap == kPadding; })) {
      std::ranges::fill(vector_, 0);
      return vector_;
    }
    Count channel = 0;
    if (!strides_.empty()) {
      const Interval channels{rows_.begin / matrix_.taps, ceil_div(rows_.end, matrix_.taps)};
      const auto offset = [&](Count i) { return moving_.offset(1, group * matrix_.reduction + i); };
      channel = moving_.offset(0, image_) + offset(channels.begin);
      step_ = (offset(channels.end - 1) - offset(channels.begin)) /
              std::max<Count>(channels.size() - 1, 1);
    }
    std::size_t tap = to_index(rows_.begin % matrix_.taps);
    for (double& value : vector_) {
      value = taps_[tap] == kPadding ? 0 : present_value(moving_, channel + taps_[tap]);
      if (++tap == taps_.size()) {
        tap = 0;
        channel += step_;
      }
    }
    return vector_;
  }

 private:
  static constexpr Count kPadding = -1;

  /// Where a tap of an output position lies on the input's axis.
  Count tap_offset(int axis, Count position, Count tap) const {
    if (moving_.values().empty()) return kPadding;  // another axis lies wholly in the padding
    const std::size_t spatial = to_index(axis - 2);
    const Count reach = tap * dilations_[spatial] - pads_[spatial];
    Count index = position * strides_[spatial] + reach;
    if (transposed_) {
      if ((position - reach) % strides_[spatial] != 0) return kPadding;
      index = (position - reach) / strides_[spatial];
    }
    return index < 0 || index >= shape_[axis] ? kPadding : moving_.offset(axis, index);
  }

  void spread_taps(int axis, Count position) {
    const std::size_t outer = taps_.size();
    const std::size_t width = to_index(kernel_[axis]);
    taps_.resize(outer * width);
    for (std::size_t i = taps_.size(); i-- > 0;) {
      const Count before = taps_[i / width];
      const Count own = tap_offset(axis, position, static_cast<Count>(i % width));
      taps_[i] = before == kPadding || own == kPadding ? kPadding : before + own;
    }
  }

  const Operator& op_;
  const Contraction& matrix_;
  Interval rows_;
  const Block& moving_;
  Shape shape_;
  Shape kernel_;
  std::vector<Count> strides_, dilations_, pads_;  ///< empty unless it is a convolution
  bool transposed_ = false;
  Count image_ = 0;
  std::vector<Count> taps_;  ///< positions in `moving_`
  Count step_ = 0;           ///< from one channel's position to the next one's
  std::vector<double> vector_;
};

/// Adds `vector` × some neighbouring columns of a matrix that is `width` wide to `sums`.
void add_product(const std::vector<double>& vector, const double* weights, Count width,
                 std::span<double> sums) {
  for (std::size_t row = 0; row < vector.size(); ++row) {
    const double input = vector[row];
    if (input == 0) continue;
    const double* cells = weights + row * to_index(width);
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += input * cells[i];
  }
}

}  // namespace

Box needed_part(const Graph& graph, const Operator& op, int input, const Box& outputs,
                Interval reduction) {
  const Shape& shape = graph.tensor(op.inputs[to_index(input)]).shape;
  Box box;
  for (const AxisMap& map : op.access[to_index(input)])
    box.push_back(map.needs(outputs, reduction, shape[box.rank()]));
  return box;
}

Interval reduction_of_rows(const Operator& op, Interval rows) {
  if (op.reduction_extent == 1) return {0, 1};
  return {rows.begin / op.contraction->taps, ceil_div(rows.end, op.contraction->taps)};
}

Box WeightBlock::source(const Graph& graph, const Operator& op, const MatrixBlock& block) {
  const Interval all{0, op.contraction->reduction * op.contraction->taps};
  if (block.rows.empty() || intersect(block.rows, all) != block.rows ||
      block.outputs.rank() != graph.tensor(op.output).shape.rank()) {
    throw VerificationError("names rows or outputs that its matrix does not have");
  }
  return needed_part(graph, op, op.contraction->stationary, matrix_part(op, block).outputs,
                     reduction_of_rows(op, block.rows));
}

WeightBlock::WeightBlock(const Storage& storage, OpId op, const MatrixBlock& block,
                         const Block& stationary)
    : graph_(&storage.graph()), op_(op) {
  const Operator& main = graph_->op(op);
  const Contraction& matrix = *main.contraction;
  const TensorId tensor = main.inputs[to_index(matrix.stationary)];
  block_ = matrix_part(main, block);
  columns_ = columns_of(main, block_.outputs);
  group_columns_ = columns_of(main, whole(graph_->tensor(main.output).shape)).end / matrix.groups;
  bits_ = graph_->tensor(tensor).bits;

  // An element's position is a term for its row plus one for its column.
  const auto position = [&](const Index& output, Count row) {
    return position_in(stationary, weight_index(main, graph_->tensor(tensor).shape, output, row));
  };
  Index first;
  for (const Interval& interval : block_.outputs) first.push_back(interval.begin);
  std::vector<Count> columns;
  for_each_index(to_region(block_.outputs), [&](const Index& output) {
    columns.push_back(position(output, block.rows.begin) - position(first, block.rows.begin));
  });
  weights_.reserve(to_index(block.rows.size()) * columns.size());
  for (Count row = block.rows.begin; row < block.rows.end; ++row) {
    const Count start = position(first, row);
    for (const Count column : columns) {
      weights_.push_back(present_value(stationary, start + column));
    }
  }
}

Count WeightBlock::cell_rows(Count pixels) const {
  if (pixels == 1) return rows().size();
  const Operator& op = graph_->op(op_);
  if (!is_convolution(op) ||
      rows() != Interval{0, op.contraction->reduction * op.contraction->taps})
    throw VerificationError("shifts weights that are not the whole filters of a conv");
  const Shape& filters = graph_->tensor(op.inputs[to_index(op.contraction->stationary)]).shape;
  const Count taps = filters[filters.rank() - 1];
  const Count stride = std::get<std::vector<Count>>(op.attributes.at("stride")).back();
  const Count dilation = std::get<std::vector<Count>>(op.attributes.at("dilation")).back();
  if (op.type == "conv_transpose" && stride > 1)
    throw VerificationError("shifts the filters of a transposed conv that has a stride");
  std::set<Count> inputs;
  for (Count pixel = 0; pixel < pixels; ++pixel) {
    for (Count tap = 0; tap < taps; ++tap) inputs.insert(pixel * stride + tap * dilation);
  }
  return rows().size() / taps * std::ssize(inputs);
}

Count WeightBlock::rows_without_zeros(Sparsity skipped) const {
  const Count all = rows().size();
  if (skipped.is_dense()) return all;
  Count needed = 0;
  for (Count first = 0; first < all; first += skipped.among) {
    Count most = 0;
    for (Count column = 0; column < columns_.size(); ++column) {
      Count kept = 0;
      for (Count row = first; row < std::min(first + skipped.among, all); ++row)
        kept += weights_[to_index(row * columns_.size() + column)] == 0 ? 0 : 1;
      most = std::max(most, kept);
    }
    if (most > skipped.kept) return all;
    needed += first + skipped.among <= all ? skipped.kept : std::max<Count>(most, 1);
  }
  return needed;
}

void WeightBlock::require_match(OpId op, const MatrixBlock& block) const {
  const MatrixBlock wanted = matrix_part(graph_->op(op), block);
  if (uses_matrix_alike(graph_->op(op), graph_->op(op_)) && wanted.rows == block_.rows &&
      wanted.outputs == block_.outputs)
    return;
  const auto describe = [&](OpId id, const MatrixBlock& part) {
    return graph_->op(id).name + to_string(part.outputs) + ", rows " +
           std::to_string(part.rows.begin) + ":" + std::to_string(part.rows.end);
  };
  throw VerificationError("needs the weights of " + describe(op, wanted) +
                          ", but its slots hold those of " + describe(op_, block_));
}

Block WeightBlock::multiply(OpId op, const MatrixBlock& block, const Block& moving) const {
  require_match(op, block);
  const Operator& main = graph_->op(op);
  const int column_axis = main.contraction->column_axis;
  Block result(graph_->tensor(main.output).name, to_region(block.outputs));
  Box positions = block.outputs;
  Count column_step = 0;
  if (columns_.size() > 1) {
    positions[column_axis].end = columns_.begin + 1;
    column_step = result.offset(column_axis, columns_.begin + 1);
  }

  Gatherer gatherer(*graph_, main, block.rows, moving);
  std::vector<double> sums;
  for_each_index(to_region(positions), [&](const Index& output) {
    gatherer.move_to(output);
    sums.assign(to_index(columns_.size()), 0);
    for (Count column = columns_.begin; column < columns_.end;) {
      const Count group = column / group_columns_;
      const Count end = std::min((group + 1) * group_columns_, columns_.end);
      const std::size_t first = to_index(column - columns_.begin);
      add_product(gatherer.vector(group), &weights_[first], columns_.size(),
                  std::span(sums).subspan(first, to_index(end - column)));
      column = end;
    }
    Count position = position_in(result, output);
    for (const double sum : sums) {
      result.values()[to_index(position)] = sum;
      position += column_step;
    }
  });
  return result;
}

}  // namespace cimsim::functional
