#include "mapper/graph/rewrite.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace cimsim {
namespace {

std::size_t slot(int id) { return static_cast<std::size_t>(id); }

}  // namespace

std::vector<bool> used_tensors(const Graph& graph) {
  std::vector<bool> used(graph.tensors.size());
  for (const TensorId output : graph.outputs) used[slot(output)] = true;
  for (const Operator& op : std::views::reverse(graph.ops)) {
    if (!used[slot(op.output)]) continue;
    for (const TensorId input : op.inputs) {
      used[slot(input)] = true;
      if (const auto& lookup = graph.tensor(input).lookup) used[slot(lookup->table)] = true;
    }
  }
  return used;
}

void renumber(Graph& graph) {
  const auto is_data = [&graph](TensorId id) { return graph.tensor(id).role != TensorRole::state; };
  std::ranges::stable_partition(graph.inputs, is_data);
  std::ranges::stable_partition(graph.outputs, is_data);

  std::vector<TensorId> new_ids(graph.tensors.size(), kNone);
  std::vector<Tensor> kept;
  const auto take = [&](TensorId& id) {
    if (new_ids[slot(id)] == kNone) {
      new_ids[slot(id)] = static_cast<TensorId>(kept.size());
      kept.push_back(std::move(graph.tensors[slot(id)]));
    }
    id = new_ids[slot(id)];
  };
  std::ranges::for_each(graph.inputs, take);
  for (OpId id = 0; id < graph.op_count(); ++id) {
    Operator& op = graph.ops[slot(id)];
    take(op.output);
    kept.back().producer = id;
    std::ranges::for_each(op.inputs, take);
    if (std::optional<Lookup> lookup = kept[slot(op.inputs.back())].lookup) {
      take(lookup->table);
      take(lookup->indices);
      kept[slot(op.inputs.back())].lookup = lookup;
    }
  }
  std::ranges::for_each(graph.outputs, take);
  graph.tensors = std::move(kept);

  const auto written = std::ranges::partition_point(graph.outputs, is_data);
  std::sort(written, graph.outputs.end());
}

void nest_concats(Graph& graph) {
  std::map<std::pair<int, std::vector<TensorId>>, TensorId> earlier;
  for (Operator& op : graph.ops) {
    if (!op.view || op.view->kind != View::Kind::concat) continue;
    std::vector<TensorId> parts;
    std::vector<Access> access;
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
      const auto inner = parts.size() < 2 ? earlier.end() : earlier.find({op.view->axis, parts});
      if (inner != earlier.end()) {
        // It starts where its first part does, so that part's maps serve.
        parts = {inner->second};
        access.resize(1);
      }
      parts.push_back(op.inputs[i]);
      access.push_back(op.access[i]);
    }
    op.inputs = parts;
    op.access = std::move(access);
    earlier.emplace(std::pair(op.view->axis, std::move(parts)), op.output);
  }
}

void link_consumers(Graph& graph) {
  for (Tensor& tensor : graph.tensors) tensor.consumers.clear();
  for (OpId id = 0; id < graph.op_count(); ++id) {
    for (const TensorId input : graph.op(id).inputs) {
      std::vector<OpId>& consumers = graph.tensors[slot(input)].consumers;
      if (consumers.empty() || consumers.back() != id) consumers.push_back(id);
    }
  }
}

}  // namespace cimsim
