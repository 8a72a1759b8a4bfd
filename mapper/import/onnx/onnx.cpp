#include "mapper/import/onnx/onnx.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "common/arithmetic.h"
#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/onnx/edits.h"
#include "mapper/import/onnx/emit.h"
#include "mapper/import/onnx/inputs.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/rules/simplify.h"
#include "mapper/import/onnx/translate.h"
#include "mapper/import/onnx/ways_out.h"

namespace cimsim {
namespace onnx_import {
namespace {

constexpr Bytes kLargestModel{Count{2} << 30};
constexpr Count kNewestOpset = 26;

/// Declared shapes are often stale, so they decide nothing, but a difference is worth a look.
void note_other_shapes(Scope& scope, const Body& graph, const Values& outputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::string& name = graph.outputs[index].name;
    const Dims& declared = scope.declared[name];
    if (declared.empty() || contains(declared, -1) || declared == outputs[index]->dims) continue;
    scope.draft.note(fmt::format("output {} is {}, although the file declares {}", excerpt(name),
                                 describe(outputs[index]->dims), describe(declared)));
  }
}

/// Those that take more than arithmetic on single numbers, each once.
Values costly_conditions(const Values& conditions) {
  const std::unordered_set<const Value*> wanted(conditions.begin(), conditions.end());
  std::unordered_set<const Value*> costly;
  const auto is_costly = [&](const Value* value) { return costly.contains(value); };
  Values found;
  for (Value* value : live_values(conditions)) {
    if (value->is_constant() ||
        (value->size() == 1 && std::ranges::none_of(value->operands, is_costly)))
      continue;
    costly.insert(value);
    if (wanted.contains(value) && value->kind == Value::Kind::result) found.push_back(value);
  }
  return found;
}

Graph build(const Model& model, const BoundInputs& bound, const std::string& name,
            const WorkloadOptions& options) {
  Scope scope{.draft = Draft(options.values),
              .opset = model.opset,
              .keep_layout_ops = options.keep_layout_ops,
              .has_declared_sizes = options.input_shapes.empty() && !options.batch,
              .stored_batch = bound.stored_batch,
              .batch = bound.batch};
  for (const std::string& note : model.notes) scope.draft.note(note);
  if (model.opset > kNewestOpset) {
    scope.draft.note(fmt::format("opset {} is read as opset {}", model.opset, kNewestOpset));
  }
  if (!bound.assumption.empty()) scope.draft.note(bound.assumption);
  for (const BoundInput& input : bound.inputs) {
    scope.tensors[input.name] = scope.draft.input(input.name, input.dims, input.type);
  }
  Values outputs = translate(scope, model.graph);
  if (scope.has_declared_sizes) note_other_shapes(scope, model.graph, outputs);
  std::vector<Declaration> declared = model.graph.outputs;
  for (Value* condition : costly_conditions(scope.conditions)) {
    outputs.push_back(condition);
    declared.push_back({.name = "condition"});
  }
  simplify(scope.draft, outputs);
  Graph graph = emit_graph(scope.draft, outputs, declared, name, options, bound.named_batch);
  if (graph.batch > 1 && !bound.named_batch && !options.batch) {
    graph.notes.push_back(fmt::format("{} is taken as the batch, so a run counts as {} samples",
                                      graph.tensor(graph.inputs.front()).shape[0] == graph.batch
                                          ? "the input's first axis"
                                          : "an inner axis of the input",
                                      graph.batch));
  }
  return graph;
}

/// A file that fixes its batch spells it out in its reshapes, where it cannot always be found. The
/// work must grow with the batch, or else it went onto the wrong axis.
void check_replaced_batch(const Graph& graph, const Model& model, BoundInputs bound,
                          const WorkloadOptions& options) {
  if (std::ranges::count(model.graph.nodes, "Reshape", &Node::type) == 0) return;
  const Count batch = std::exchange(bound.batch, bound.stored_batch);
  for (BoundInput& input : bound.inputs) {
    if (input.dims.size() > 1 && input.dims[0] == batch) input.dims[0] = bound.stored_batch;
  }
  const Graph stored = build(model, bound, graph.name, options);
  if (checked_mul(macs(graph), bound.stored_batch) != checked_mul(macs(stored), batch)) {
    throw InputError("its work does not grow in proportion to the batch");
  }
}

std::string advice(const BoundInputs& bound) {
  if (bound.batch != bound.stored_batch) {
    return fmt::format(
        " (the model fixes its batch at {}; export it with a dynamic batch to run {})",
        bound.stored_batch, bound.batch);
  }
  return bound.assumption.empty() ? "" : " (" + bound.assumption + ")";
}

Graph import_sorted(const Model& model, const std::string& name, const WorkloadOptions& options) {
  refuse_unsupported(model.graph);
  if (model.graph.outputs.empty()) throw InputError("the model has no outputs");
  const BoundInputs bound = bind_inputs(model.graph, options);
  try {
    Graph graph = build(model, bound, name, options);
    if (bound.batch != bound.stored_batch) check_replaced_batch(graph, model, bound, options);
    graph.side_files.insert(graph.side_files.end(), model.side_files.begin(),
                            model.side_files.end());
    return graph;
  } catch (const RefusedNodes& error) {
    if (bound.batch != bound.stored_batch) throw InputError(error.what() + advice(bound));
    throw RefusedNodes(error.what() + advice(bound), error.positions);
  } catch (const InputError& error) {
    throw InputError(error.what() + advice(bound));
  }
}

}  // namespace
}  // namespace onnx_import

Graph import_onnx(onnx_import::Model model, const std::string& name,
                  const WorkloadOptions& options) {
  using namespace onnx_import;
  read_operators_as(model, options.known_types);
  inline_functions(model, [](const Node& node) { return find_translator(node) != nullptr; });
  fix_values(model.graph, options.fixed_inputs);
  if (!options.outputs.empty()) end_at(model.graph, options.outputs);
  WorkloadOptions sizes = options;
  if (!model.graph.outputs.empty()) {
    sort_nodes(model.graph);
    cut_off_codecs(model, sizes);
  }
  if (!options.outputs.empty()) drop_unread_inputs(model.graph, sizes);
  try {
    return import_sorted(model, name, sizes);
  } catch (const RefusedNodes& refusal) {
    const auto import = [&](Model changed) {
      drop_unread_inputs(changed.graph, sizes);
      return import_sorted(changed, name, sizes);
    };
    throw InputError(refusal.what() + ways_out(model, refusal, import));
  }
}

WorkloadSource open_model(const std::filesystem::path& path, const ModelParser& parse) {
  const auto in_file = [path](const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError(path.string(), error.what());
    }
  };
  std::string bytes = read_bytes(path, onnx_import::kLargestModel);
  const std::size_t hash = std::hash<std::string>()(bytes);
  const auto model = std::make_shared<const onnx_import::Model>(
      in_file([&] { return parse(std::exchange(bytes, {})); }));
  return {[=](const WorkloadOptions& options) {
            return in_file(
                [&] { return import_onnx(*model, valid_utf8(path.stem().string()), options); });
          },
          hash};
}

}  // namespace cimsim
