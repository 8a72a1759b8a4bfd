#include "sim/reference/interpreter.h"

#include <algorithm>

#include "sim/reference/kernels.h"
#include "sim/reference/seeded.h"
#include "sim/reference/transform_matrices.h"

namespace cimsim {
namespace {

Region all_of(const Tensor& tensor) { return to_region(whole(tensor.shape)); }

/// The row-major positions in the whole tensor of the picked elements.
std::vector<Count> flat_positions(const Shape& shape, Picks picks) {
  Count stride = elements(shape);
  int axis = 0;
  for (std::vector<Count>& indices : picks) {
    stride /= shape[axis];
    for (Count& index : indices) {
      ensure(index >= 0 && index < shape[axis], "a region lies outside its tensor");
      index *= stride;
    }
    ++axis;
  }
  return outer_sums(picks);
}

/// In a weight's row-major positions, from one row of its matrix to the next.
Count stride_of_rows(const Graph& graph, const Tensor& weight) {
  const Operator& op = graph.op(weight.consumers.front());
  const Access& access = op.access[to_index(op.contraction->stationary)];
  const int last = access.rank() - 1;
  return op.type != "matmul" || access[last].source == AxisMap::kReduction ? 1 : weight.shape[last];
}

/// For each tensor that `wanted` depends on, the last operator that needs it.
std::map<TensorId, OpId> last_uses(const Graph& graph, const std::vector<TensorId>& wanted) {
  std::map<TensorId, OpId> last;
  for (const TensorId id : wanted) last.emplace(id, graph.op_count());
  for (OpId id = graph.op_count() - 1; id >= 0; --id) {
    if (!last.contains(graph.op(id).output)) continue;
    for (const TensorId input : graph.op(id).inputs) last.emplace(input, id);
  }
  return last;
}

std::vector<Block> compute(const Graph& graph, const SourceValues& sources,
                           const std::vector<TensorId>& wanted, const ResultObserver& observer,
                           const OperatorHook& hook) {
  const std::map<TensorId, OpId> last = last_uses(graph, wanted);
  std::map<TensorId, Block> live;
  for (OpId id = 0; id < graph.op_count(); ++id) {
    const Operator& op = graph.op(id);
    if (!last.contains(op.output)) continue;
    const OperandGetter operand = [&](int index) -> const Block& {
      const TensorId input = op.inputs[to_index(index)];
      if (!live.contains(input)) live[input] = sources.of(input);
      return live[input];
    };
    std::optional<Block> result = hook ? hook(id, operand) : std::nullopt;
    if (!result) {
      std::vector<const Block*> operands(op.inputs.size());
      for (int index = 0; index < std::ssize(operands); ++index)
        operands[to_index(index)] = &operand(index);
      result = evaluate(graph, op, operands, all_of(graph.tensor(op.output)));
    }
    live[op.output] = std::move(*result);
    if (observer) observer(id, live[op.output]);
    for (const TensorId input : op.inputs) {
      if (last.at(input) == id) live.erase(input);
    }
  }
  std::vector<Block> results;
  results.reserve(wanted.size());
  for (const TensorId id : wanted) results.push_back(std::move(live.at(id)));
  return results;
}

}  // namespace

SourceValues::SourceValues(const Graph& graph, std::uint64_t seed) : graph_(&graph), seed_(seed) {
  if (!graph.original) return;
  original_ = std::make_shared<const SourceValues>(*graph.original, seed);
  for (const Tensor& tensor : graph.original->tensors)
    original_ids_.emplace(tensor.name, static_cast<TensorId>(original_ids_.size()));
}

void SourceValues::give(TensorId tensor, std::vector<double> values) {
  ensure(std::ssize(values) == elements(graph_->tensor(tensor).shape),
         "the given values do not fill their tensor");
  given_[tensor] = std::move(values);
}

Block SourceValues::of(TensorId tensor) const { return of(tensor, all_of(graph_->tensor(tensor))); }

Block SourceValues::of(TensorId tensor, const Region& region) const {
  const Tensor& source = graph_->tensor(tensor);
  ensure(source.producer == kNone, "an operator's result has no source values");
  if (source.lookup) return look_up(source, region);
  return {source.name, region, at(tensor, flat_positions(source.shape, picks_of(region)))};
}

std::vector<double> SourceValues::at(TensorId tensor, const std::vector<Count>& positions) const {
  const Tensor& source = graph_->tensor(tensor);
  if (source.transform_of != kNone) return transformed_at(source, positions);
  if (original_ && !given_.contains(tensor))
    return original_->at(original_ids_.at(source.name), positions);
  return source.sparsity.is_dense() ? dense_at(tensor, positions) : pruned_at(tensor, positions);
}

std::vector<double> SourceValues::pruned_at(TensorId tensor,
                                            const std::vector<Count>& positions) const {
  const auto [kept, among] = graph_->tensor(tensor).sparsity;
  const Count stride = stride_of_rows(*graph_, graph_->tensor(tensor));
  std::vector<double> values = dense_at(tensor, positions);
  std::vector<Count> larger(positions.size());
  for (Count step = 1; step < among; ++step) {
    std::vector<Count> others = positions;
    for (Count& other : others) {
      const Count place = other / stride % among;
      other += ((place + step) % among - place) * stride;
    }
    const std::vector<double> rivals = dense_at(tensor, others);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::pair(std::abs(rivals[i]), others[i]) > std::pair(std::abs(values[i]), positions[i]))
        ++larger[i];
    }
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (larger[i] >= kept) values[i] = 0;
  }
  return values;
}

std::vector<double> SourceValues::transformed_at(const Tensor& matrices,
                                                 const std::vector<Count>& positions) const {
  const TensorId points = graph_->op(matrices.consumers.front()).inputs.front();
  const auto transform = ConvTransform::of_operator(graph_->op(graph_->tensor(points).producer));
  const TransformMatrices::Matrix& rows = matrices_of(transform).weights;
  const Block filters = original_->of(matrices.transform_of);
  const Count parts = transform.parts();
  const Count channels = matrices.shape[matrices.shape.rank() - 2];
  const Count columns = matrices.shape[matrices.shape.rank() - 1];
  std::vector<double> values(positions.size());
  std::ranges::transform(positions, values.begin(), [&](Count position) {
    const Count column = position % columns;
    const Count filter = column / parts * channels + position / columns % channels;
    return dot(rows[to_index(position / columns / channels * parts + column % parts)],
               filters.values().subspan(to_index(filter * elements(transform.kernel))));
  });
  return values;
}

std::vector<double> SourceValues::dense_at(TensorId tensor,
                                           const std::vector<Count>& positions) const {
  const auto given = given_.find(tensor);
  const std::vector<double>& known =
      given == given_.end() ? graph_->tensor(tensor).values : given->second;
  const SeededValues seeded(*graph_, tensor, seed_);
  std::vector<double> values(positions.size());
  std::ranges::transform(positions, values.begin(), [&](Count position) {
    if (known.empty()) return seeded.at(position);
    return known[known.size() == 1 ? 0 : static_cast<std::size_t>(position)];
  });
  return values;
}

Block SourceValues::look_up(const Tensor& rows, const Region& region) const {
  const TensorId source = rows.lookup->indices;
  const Shape& table = graph_->tensor(rows.lookup->table).shape;
  const Block indices = graph_->tensor(source).producer == kNone
                            ? of(source)
                            : compute(*graph_, *this, {source}, {}, {}).front();
  const Picks picks = picks_of(region);
  const auto features = picks.begin() + indices.region().rank();
  Picks selected(1);
  for (const double value : values_of(indices, {picks.begin(), features})) {
    selected[0].push_back(as_index(value, table[0]));
  }
  std::copy(features, picks.end(), std::back_inserter(selected));
  return {rows.name, region, at(rows.lookup->table, flat_positions(table, selected))};
}

std::vector<Block> interpret(const Graph& graph, const SourceValues& sources,
                             const ResultObserver& observer, const OperatorHook& hook) {
  return compute(graph, sources, graph.outputs, observer, hook);
}

}  // namespace cimsim
