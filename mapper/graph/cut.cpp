#include "mapper/graph/cut.h"

#include <algorithm>
#include <ranges>

#include "common/text.h"
#include "mapper/graph/finishing.h"

namespace cimsim {
namespace {

TensorId result_named(const Graph& graph, const std::string& name) {
  const auto exact = std::ranges::find(graph.ops, name, &Operator::name);
  if (exact != graph.ops.end()) return exact->output;
  for (const Operator& op : std::views::reverse(graph.ops)) {
    if (op.name.starts_with(name + ".")) return op.output;
  }
  std::vector<std::string> names(graph.ops.size());
  std::ranges::transform(graph.ops, names.begin(), &Operator::name);
  throw InputError("--outputs " + excerpt(name),
                   "the workload has no such operator; " + suggestion_among(name, names));
}

}  // namespace

void cut_after(Graph& graph, const std::vector<std::string>& names) {
  const std::vector<TensorId> former = std::exchange(graph.outputs, {});
  for (const TensorId id : former) graph.tensors[to_index(id)].is_output = false;
  const auto mark = [&graph](TensorId id) {
    if (!std::exchange(graph.tensors[to_index(id)].is_output, true)) graph.outputs.push_back(id);
  };
  for (const std::string& name : names) mark(result_named(graph, name));
  const std::vector<bool> used = used_tensors(graph);
  // The layers that stay still write their caches.
  for (const TensorId id : former) {
    if (used[to_index(id)] && graph.tensor(id).role == TensorRole::state) mark(id);
  }
  std::erase_if(graph.ops, [&used](const Operator& op) { return !used[to_index(op.output)]; });
  std::erase_if(graph.inputs, [&used](TensorId id) { return !used[to_index(id)]; });
  renumber(graph);
  link_consumers(graph);
}

}  // namespace cimsim
