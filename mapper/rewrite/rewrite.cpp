#include "mapper/rewrite/rewrite.h"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/graph/conv_transform.h"
#include "mapper/rewrite/note_list.h"
#include "mapper/rewrite/overrides.h"
#include "mapper/rewrite/sparse_weights.h"

namespace cimsim {
namespace {

bool is_transform(std::optional<ConvMethod> method) {
  return method && std::ranges::count(kTransformMethods, *method) > 0;
}

ConvMethod method_in_mapping(const Operator& conv, const std::set<std::string>& named) {
  for (const ConvMethod method : kTransformMethods) {
    if (named.contains(products_name(conv, method))) return method;
  }
  return ConvMethod::direct;
}

void state_methods(Graph& graph, ConvMethod usual, const std::set<std::string>& named) {
  NoteList notes;
  for (Operator& op : graph.ops) {
    if (op.type == "conv_transpose" && is_transform(usual))
      notes.add(method_name(usual) + " fits no transposed conv, so these stay direct", op);
    if (op.type != "conv") continue;
    ConvMethod method = method_of(op).value_or(usual);
    if (!named.empty() &&
        (method == ConvMethod::automatic || (!method_of(op) && !is_transform(usual))))
      method = method_in_mapping(op, named);
    if (method_of(op) || method != ConvMethod::direct)
      op.attributes["method"] = method_name(method);
    if (!is_transform(method)) continue;
    if (const auto reason = misfit(graph, op, method))
      notes.add(fmt::format("{} {}, so these stay direct", method_name(method), *reason), op);
  }
  notes.append_to(graph);
}

}  // namespace

ConvMethods stated_methods(const Graph& written) {
  ConvMethods methods;
  for (OpId id = 0; id < written.op_count(); ++id) {
    const std::optional<ConvMethod> method = method_of(written.op(id));
    if (is_transform(method) && !misfit(written, written.op(id), *method)) methods[id] = *method;
  }
  return methods;
}

Graph rewritten(Graph graph, const RewriteOptions& options,
                const std::set<std::string>& named_operators) {
  apply_overrides(graph, options);
  make_weights_sparse(graph);
  state_methods(graph, options.conv, named_operators);
  const bool is_open = std::ranges::any_of(
      graph.ops, [](const Operator& op) { return method_of(op) == ConvMethod::automatic; });
  if (const ConvMethods methods = stated_methods(graph); !methods.empty())
    graph = with_methods(std::make_shared<const Graph>(std::move(graph)), methods);
  graph.has_open_methods = is_open;
  return graph;
}

}  // namespace cimsim
