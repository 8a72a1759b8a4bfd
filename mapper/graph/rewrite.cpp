#include "mapper/graph/rewrite.h"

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

void keep_only(Graph& graph, const std::vector<bool>& used) {
  std::vector<TensorId> new_ids(used.size(), kNone);
  std::vector<Tensor> kept;
  for (std::size_t id = 0; id < used.size(); ++id) {
    if (!used[id]) continue;
    new_ids[id] = static_cast<TensorId>(kept.size());
    kept.push_back(std::move(graph.tensors[id]));
  }
  graph.tensors = std::move(kept);
  const auto renumber = [&new_ids](TensorId& id) { id = new_ids[slot(id)]; };

  std::erase_if(graph.ops, [&](const Operator& op) { return !used[slot(op.output)]; });
  std::erase_if(graph.inputs, [&](TensorId id) { return !used[slot(id)]; });
  std::ranges::for_each(graph.inputs, renumber);
  std::ranges::for_each(graph.outputs, renumber);
  for (OpId id = 0; id < graph.op_count(); ++id) {
    Operator& op = graph.ops[slot(id)];
    std::ranges::for_each(op.inputs, renumber);
    renumber(op.output);
    graph.tensors[slot(op.output)].producer = id;
  }
  for (Tensor& tensor : graph.tensors) {
    if (!tensor.lookup) continue;
    renumber(tensor.lookup->table);
    renumber(tensor.lookup->indices);
  }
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
