#include "mapper/rewrite/overrides.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "mapper/graph/builder.h"
#include "mapper/graph/conv_transform.h"
#include "mapper/graph/op_names.h"
#include "mapper/graph/operators/inference.h"
#include "mapper/rewrite/note_list.h"

namespace cimsim {
namespace {

Count read_width(const YamlNode& value, const std::string& text) {
  const Count bits = parse_integer(text).value_or(0);
  if (bits < 1 || bits > kMaxElementBits)
    value.fail(fmt::format("needs a width from 1 to {}, not {}", kMaxElementBits, excerpt(text)));
  return bits;
}

/// Its constant matrix, or the table that it looks rows up in.
TensorId weights_of(const Graph& graph, const Operator& op) {
  for (const TensorId input : op.inputs) {
    const Tensor& tensor = graph.tensor(input);
    if (tensor.lookup) return tensor.lookup->table;
    if (tensor.role == TensorRole::weight) return input;
  }
  return kNone;
}

std::string place_of(const Override& change) { return "--override " + excerpt(change.text); }

std::vector<OpId> those_with_key(const Graph& graph, std::vector<OpId> ops,
                                 const Override& change) {
  std::erase_if(ops, [&](OpId id) {
    const Operator& op = graph.op(id);
    if (change.method) return op.type != "conv";
    if (change.bits) return op.kind == OpKind::layout;
    return weights_of(graph, op) == kNone || (change.sparsity && !op.contraction);
  });
  return ops;
}

/// Those of the glob's operators that the change is for.
std::vector<OpId> targets_of(const Graph& graph, const OpNames& names, const Override& change,
                             bool may_be_none) {
  std::vector<OpId> named = may_be_none
                                ? names.matching(change.glob)
                                : names.read(YamlNode::scalar(change.glob, place_of(change), "it"));
  std::vector<OpId> ops = those_with_key(graph, named, change);
  // A layout operator follows its data, unless it is all that the glob names.
  if (ops.empty() && change.bits) return named;
  // The last part of `experts` has the name of the whole.
  if (ops.empty()) ops = those_with_key(graph, names.matching(change.glob + ".*"), change);
  if (ops.empty() && !may_be_none) {
    throw InputError(place_of(change),
                     fmt::format("none of the operators that it names, such as {}, {}",
                                 excerpt(graph.op(named.front()).name),
                                 change.method ? "is a conv" : "has a matrix of weights"));
  }
  return ops;
}

/// The operators whose results are written to a cache or other state, as they are or through views.
/// A slice is the last of them, since the rest of its source may be the queries.
std::set<OpId> state_writers(const Graph& graph) {
  std::set<OpId> writers;
  for (OpId id = graph.op_count() - 1; id >= 0; --id) {
    const Tensor& result = graph.tensor(graph.op(id).output);
    const auto passes_it_on = [&](OpId reader) {
      const std::optional<View>& view = graph.op(reader).view;
      return writers.contains(reader) && view && view->kind != View::Kind::slice;
    };
    if (result.role == TensorRole::state || std::ranges::any_of(result.consumers, passes_it_on))
      writers.insert(id);
  }
  return writers;
}

/// The result widths that the overrides ask for. State keeps its width, since the next inference
/// reads it at that one.
class AskedWidths {
 public:
  explicit AskedWidths(const Graph& graph) : graph_(graph), writers_(state_writers(graph)) {}

  void add(const Override& change, const std::vector<OpId>& ops) {
    if (!ops.empty() && std::ranges::all_of(ops, [this](OpId id) { return is_fixed(id); })) {
      throw InputError(place_of(change),
                       fmt::format("{} writes state, which is read at the same width; set both "
                                   "with --kv-bits",
                                   excerpt(graph_.op(ops.front()).name)));
    }
    for (const OpId id : ops) widths_[id] = *change.bits;
  }

  std::optional<Count> of(OpId id) const {
    return widths_.contains(id) ? std::optional(widths_.at(id)) : std::nullopt;
  }
  bool is_fixed(OpId id) const { return writers_.contains(id); }
  bool empty() const { return widths_.empty(); }

 private:
  const Graph& graph_;
  std::set<OpId> writers_;
  std::map<OpId, Count> widths_;
};

bool changes_width(const Graph& graph, const Operator& op) {
  return std::ranges::any_of(op.inputs, [&](TensorId input) {
    return graph.tensor(input).bits != graph.tensor(op.output).bits;
  });
}

void set_result_widths(Graph& graph, const AskedWidths& widths, NoteList& notes) {
  if (widths.empty()) return;
  const Graph before = graph;
  for (OpId id = 0; id < graph.op_count(); ++id) {
    Operator& op = graph.ops[to_index(id)];
    Count& bits = graph.tensors[to_index(op.output)].bits;
    if (widths.is_fixed(id)) {
      if (widths.of(id).value_or(bits) != bits)
        notes.add("--kv-bits sets the width of state, so --override leaves these as they are", op);
    } else if (const std::optional<Count> asked = widths.of(id)) {
      bits = *asked;
    } else if (op.kind == OpKind::layout && bits == default_result_bits(before, op)) {
      bits = default_result_bits(graph, op);
    }
    if (op.kind != OpKind::layout || changes_width(graph, op) == changes_width(before, op))
      continue;
    if (changes_width(before, op)) {
      op.view = Inference(graph, {op.name, op.type, op.inputs, op.attributes}).op.view;
    } else if (op.view) {
      op.view.reset();
      notes.add("--override makes these change the width of their data, which takes a copy", op);
    }
  }
}

/// The element-wise operator that takes this one's result as it is made, if there is one.
const Operator* next_in_chain(const Graph& graph, const Operator& op) {
  const Tensor& result = graph.tensor(op.output);
  if (op.kind == OpKind::layout || result.is_output || result.consumers.size() != 1) return nullptr;
  const Operator& next = graph.op(result.consumers.front());
  const bool follows = next.kind == OpKind::elementwise && next.type != "cast" &&
                       graph.tensor(next.output).shape == result.shape;
  return follows ? &next : nullptr;
}

// Imported models often widen a result on its way, so a file's own widths count only for the
// contractions that it has narrowed.
void note_undone_widths(const Graph& graph, const AskedWidths& widths, NoteList& notes) {
  for (OpId id = 0; id < graph.op_count(); ++id) {
    const Operator& op = graph.op(id);
    const Count bits = graph.tensor(op.output).bits;
    const Operator* next = next_in_chain(graph, op);
    if (next == nullptr || widths.is_fixed(graph.tensor(next->output).producer)) continue;
    const Count later = graph.tensor(next->output).bits;
    const bool is_narrowed = op.contraction && bits < std::min(later, graph.activation_bits);
    if (!is_narrowed && (!widths.of(id) || later == bits)) continue;
    notes.add(fmt::format("a width of {} bits is undone by the {} after it, which gives {}; once "
                          "fused, only a chain's last result is stored, so set that one too",
                          bits, next->type, later),
              op);
  }
}

}  // namespace

Override read_override(const YamlNode& value) {
  const std::string& text = value.text();
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.rfind(':', equals);
  if (equals == std::string::npos || colon == std::string::npos || colon == 0) {
    value.fail(fmt::format("must have the form GLOB:KEY=VALUE, such as 'stage1.*:bits=4', not {}",
                           excerpt(text)));
  }
  Override change{text, std::string(trim(text.substr(0, colon)))};
  std::string key = lower_case(trim(text.substr(colon + 1, equals - colon - 1)));
  std::ranges::replace(key, '-', '_');
  const std::string given(trim(text.substr(equals + 1)));
  if (key == "bits" || key == "weight_bits") {
    (key == "bits" ? change.bits : change.weight_bits) = read_width(value, given);
  } else if (key == "sparsity") {
    change.sparsity = parse_sparsity(given);
    if (!change.sparsity)
      value.fail(fmt::format("needs a sparsity of {}, not {}", kSparsityForm, excerpt(given)));
  } else if (key == "method") {
    change.method =
        static_cast<ConvMethod>(YamlNode::scalar(given, value.place(), "its method")
                                    .choice({kConvMethodNames.begin(), kConvMethodNames.end()}));
  } else {
    value.fail(fmt::format("cannot set {}; {}", excerpt(key),
                           suggestion(key, {"bits", "weight_bits", "sparsity", "method"})));
  }
  return change;
}

void apply_overrides(Graph& graph, const RewriteOptions& options) {
  AskedWidths widths(graph);
  for (const Override& change : options.overrides) {
    const std::vector<OpId> ops = targets_of(graph, OpNames(graph), change, options.is_excerpt);
    if (change.bits) widths.add(change, ops);
    for (const OpId id : ops) {
      Operator& op = graph.ops[to_index(id)];
      if (change.weight_bits)
        graph.tensors[to_index(weights_of(graph, op))].bits = *change.weight_bits;
      if (change.sparsity) op.attributes["sparsity"] = change.sparsity->text();
      if (change.method) op.attributes["method"] = method_name(*change.method);
    }
  }
  for (Tensor& tensor : graph.tensors) {
    if (tensor.lookup) tensor.bits = graph.tensor(tensor.lookup->table).bits;
  }
  NoteList notes;
  set_result_widths(graph, widths, notes);
  note_undone_widths(graph, widths, notes);
  notes.append_to(graph);
}

}  // namespace cimsim
