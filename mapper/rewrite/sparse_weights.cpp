#include "mapper/rewrite/sparse_weights.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "mapper/rewrite/note_list.h"

namespace cimsim {
namespace {

Sparsity asked_sparsity(const Operator& op) {
  const auto found = op.attributes.find("sparsity");
  return found == op.attributes.end()
             ? Sparsity{}
             : parse_sparsity(std::get<std::string>(found->second)).value();
}

std::optional<std::string> obstacle(const Graph& graph, const Operator& op,
                                    const std::set<TensorId>& tables) {
  const Sparsity pattern = asked_sparsity(op);
  const TensorId id = op.inputs[to_index(op.contraction->stationary)];
  const Tensor& matrix = graph.tensor(id);
  if (matrix.role != TensorRole::weight || matrix.lookup) return "needs constant weights";
  if (op.contraction->reduction % pattern.among != 0)
    return fmt::format("needs a multiple of {} input channels in each group", pattern.among);
  const auto agrees = [&](OpId other) {
    const Operator& user = graph.op(other);
    const std::size_t input = to_index(op.contraction->stationary);
    return asked_sparsity(user) == pattern && user.access[input] == op.access[input];
  };
  if (tables.contains(id) || !std::ranges::all_of(matrix.consumers, agrees))
    return "needs every use of shared weights to have the same pattern";
  return std::nullopt;
}

}  // namespace

void make_weights_sparse(Graph& graph) {
  std::set<TensorId> tables;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.lookup) tables.insert(tensor.lookup->table);
  }
  NoteList notes;
  for (Operator& op : graph.ops) {
    const Sparsity pattern = asked_sparsity(op);
    if (pattern.is_dense()) continue;
    if (const auto reason = obstacle(graph, op, tables)) {
      notes.add(fmt::format("sparsity {} {}, so these stay dense", pattern.text(), *reason), op);
      continue;
    }
    op.contraction->sparsity = pattern;
    graph.tensors[to_index(op.inputs[to_index(op.contraction->stationary)])].sparsity = pattern;
  }
  notes.append_to(graph);
}

}  // namespace cimsim
