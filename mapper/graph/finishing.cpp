#include "mapper/graph/finishing.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

namespace cimsim {
namespace {

/// Keeps the order otherwise, and returns the state's part of the list.
std::span<TensorId> move_state_last(const Graph& graph, std::vector<TensorId>& ids) {
  const auto is_state = [&graph](TensorId id) {
    return graph.tensor(id).role == TensorRole::state;
  };
  std::vector<TensorId> state;
  std::ranges::copy_if(ids, std::back_inserter(state), is_state);
  std::erase_if(ids, is_state);
  std::ranges::copy(state, std::back_inserter(ids));
  return std::span(ids).last(state.size());
}

}  // namespace

std::vector<bool> used_tensors(const Graph& graph) {
  std::vector<bool> used(graph.tensors.size());
  for (const TensorId output : graph.outputs) used[to_index(output)] = true;
  for (const Operator& op : std::views::reverse(graph.ops)) {
    if (!used[to_index(op.output)]) continue;
    for (const TensorId input : op.inputs) {
      used[to_index(input)] = true;
      if (const auto& lookup = graph.tensor(input).lookup) used[to_index(lookup->table)] = true;
    }
  }
  return used;
}

void renumber(Graph& graph) {
  move_state_last(graph, graph.inputs);
  const auto written_state = move_state_last(graph, graph.outputs);

  std::vector<TensorId> new_ids(graph.tensors.size(), kNone);
  std::vector<Tensor> kept;
  const auto take = [&](TensorId& id) {
    if (new_ids[to_index(id)] == kNone) {
      new_ids[to_index(id)] = static_cast<TensorId>(kept.size());
      kept.push_back(std::move(graph.tensors[to_index(id)]));
    }
    id = new_ids[to_index(id)];
  };
  std::ranges::for_each(graph.inputs, take);
  for (OpId id = 0; id < graph.op_count(); ++id) {
    Operator& op = graph.ops[to_index(id)];
    take(op.output);
    kept.back().producer = id;
    std::ranges::for_each(op.inputs, take);
    if (std::optional<Lookup> lookup = kept[to_index(op.inputs.back())].lookup) {
      take(lookup->table);
      take(lookup->indices);
      kept[to_index(op.inputs.back())].lookup = lookup;
    }
  }
  std::ranges::for_each(graph.outputs, take);
  graph.tensors = std::move(kept);
  std::ranges::sort(written_state);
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
      std::vector<OpId>& consumers = graph.tensors[to_index(input)].consumers;
      if (consumers.empty() || consumers.back() != id) consumers.push_back(id);
    }
  }
}

}  // namespace cimsim
