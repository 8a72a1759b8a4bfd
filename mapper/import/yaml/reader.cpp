#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "common/text.h"
#include "mapper/graph/batch_axis.h"
#include "mapper/graph/operators/types.h"
#include "mapper/import/workload.h"
#include "mapper/import/yaml/blocks.h"
#include "mapper/import/yaml/expansion_limits.h"
#include "mapper/import/yaml/input_shapes.h"
#include "mapper/import/yaml/keys.h"
#include "mapper/import/yaml/values.h"

namespace cimsim {
namespace {

constexpr Count kDefaultBits = 8;

/// The file's top level, or one call of a block.
struct Scope {
  YamlNode body;
  std::string prefix;  ///< of the names inside, such as "layer1.0."
  Params params;
  /// Widths that the calls around it set.
  std::optional<Count> bits;
  std::optional<Count> weight_bits;
};

/// An entry of `ops`, in one of its repetitions.
struct Instance {
  const YamlNode& entry;
  std::string name;
  const Params& params;
  const std::vector<TensorId>& inputs;
};

GraphBuilder start_graph(const YamlNode& document, const std::string& source, const Params& params,
                         const WorkloadOptions& options) {
  const std::optional<YamlNode> name = document.find("name");
  const auto width = [&](const std::optional<Count>& option, std::string_view key) {
    return option.value_or(read_bits(document, key, params).value_or(kDefaultBits));
  };
  ModelSettings settings = options.model;
  if (const auto group = document.find("weight_group"); group && !settings.weight_group)
    settings.weight_group = read_positive(*group, params);
  return GraphBuilder(name ? read_name(*name) : std::filesystem::path(source).stem().string(),
                      width(options.activation_bits, "activation_bits"),
                      width(options.weight_bits, "weight_bits"), settings);
}

bool lists_operator(const YamlNode& body, const std::string& name) {
  return std::ranges::any_of(body.at("ops").items(), [&name](const YamlNode& entry) {
    const std::optional<YamlNode> own = entry.find("name");
    return own && own->is_scalar() && own->text() == name;
  });
}

class Reader {
 public:
  Reader(const YamlNode& document, const std::string& source, const WorkloadOptions& options)
      : definitions_(document, options),
        shapes_(document, definitions_.params(), options),
        builder_(start_graph(document, source, definitions_.params(), options)),
        top_{.body = document, .params = definitions_.params()} {}

  Graph read() && {
    check_expansion(definitions_, top_.body.at("ops"));
    for (const YamlNode& node : top_.body.at("inputs").items()) {
      declare(top_, node, TensorRole::input);
    }
    const TensorId last = read_body(top_, builder_.graph().inputs.front());
    mark_outputs(last);
    builder_.set_batch(shapes_.finish());
    try {
      Graph graph = std::move(builder_).finish(Unused::refuse);
      graph.params.insert(top_.params.own.begin(), top_.params.own.end());
      return graph;
    } catch (const OverflowError& error) {
      throw InputError(top_.body.place(), error.what());
    }
  }

 private:
  void define(const std::string& name, TensorId tensor, const YamlNode& node) {
    if (!tensors_.emplace(name, tensor).second) {
      throw InputError(node.place(),
                       fmt::format("the name {} is used twice; rename one", excerpt(name)));
    }
  }

  TensorId resolve(const Scope& scope, const YamlNode& reference) const {
    const std::string name = read_name(reference);
    if (const auto local = tensors_.find(scope.prefix + name); local != tensors_.end()) {
      return local->second;
    }
    if (lists_operator(scope.body, name)) {
      reference.fail(fmt::format(
          "is {}, which is not computed yet; list operators in order, and without cycles",
          excerpt(name)));
    }
    if (const auto global = tensors_.find(name); global != tensors_.end()) return global->second;
    std::vector<std::string_view> names;
    for (const auto& [known, id] : tensors_) {
      if (known.starts_with(scope.prefix))
        names.push_back(std::string_view(known).substr(scope.prefix.size()));
    }
    std::ranges::sort(names);
    const std::optional<std::string> nearest = nearest_name(name, names);
    reference.fail(
        fmt::format("is {}, which is no input, constant or earlier operator; {}", excerpt(name),
                    nearest ? "did you mean " + excerpt(*nearest) + "?" : "check the name"));
  }

  void declare(const Scope& scope, const YamlNode& node, TensorRole role) {
    TensorSpec spec = read_tensor(node, scope.params, role == TensorRole::constant);
    spec.name.insert(0, scope.prefix);
    if (role == TensorRole::constant) {
      define(spec.name, builder_.add_constant(spec), node);
      return;
    }
    shapes_.apply(spec);
    define(spec.name,
           role == TensorRole::state ? builder_.add_state(spec) : builder_.add_input(spec), node);
  }

  /// Returns the last result.
  TensorId read_body(const Scope& scope, TensorId previous) {
    for (const YamlNode& node : optional_list(scope.body, "state"))
      declare(scope, node, TensorRole::state);
    for (const YamlNode& node : optional_list(scope.body, "constants"))
      declare(scope, node, TensorRole::constant);
    Count position = 0;
    for (const YamlNode& entry : optional_list(scope.body, "ops")) {
      previous = read_entry(scope, entry, ++position, previous);
    }
    return previous;
  }

  std::vector<TensorId> inputs_of(const Scope& scope, const YamlNode& entry,
                                  TensorId previous) const {
    const std::optional<YamlNode> list = entry.find(entry.find("input") ? "input" : "inputs");
    if (!list) return {previous};
    std::vector<TensorId> inputs;
    for (const YamlNode& reference : one_or_many(*list))
      inputs.push_back(resolve(scope, reference));
    if (inputs.empty()) list->fail("is empty; name at least one input");
    return inputs;
  }

  /// Each repetition takes the one before as its first input. One that is skipped passes it on.
  TensorId read_entry(const Scope& scope, const YamlNode& entry, Count position,
                      TensorId previous) {
    const std::optional<YamlNode> given = entry.find("name");
    const std::string name =
        scope.prefix +
        (given ? read_name(*given) : fmt::format("{}_{}", entry.at("type").text(), position));
    const YamlNode* block = definitions_.block_of(entry);
    std::vector<TensorId> inputs = inputs_of(scope, entry, previous);
    for_each_instance(entry, scope.params, [&](const std::string& suffix, const Params& params) {
      const Instance instance{entry, name + suffix, params, inputs};
      inputs[0] = block != nullptr ? call(scope, instance, *block) : add_operator(scope, instance);
      if (!suffix.empty()) define(instance.name, inputs[0], entry);
    });
    define(name, inputs[0], entry);
    return inputs[0];
  }

  TensorId call(const Scope& caller, const Instance& instance, const YamlNode& block) {
    const std::optional<Count> bits = read_bits(instance.entry, "bits", instance.params);
    const std::optional<Count> weight_bits =
        read_bits(instance.entry, "weight_bits", instance.params);
    const Scope scope{.body = block,
                      .prefix = instance.name + ".",
                      .params = definitions_.bind(block, instance.entry, instance.params),
                      .bits = bits ? bits : caller.bits,
                      .weight_bits = weight_bits ? weight_bits : caller.weight_bits};
    std::vector<std::string> names;
    for (const YamlNode& node : optional_list(block, "inputs")) names.push_back(read_name(node));
    if (names.empty()) names.emplace_back("x");
    if (names.size() != instance.inputs.size()) {
      instance.entry.fail(fmt::format("has {} inputs, but the block {} takes {}",
                                      instance.inputs.size(),
                                      excerpt(instance.entry.at("type").text()), names.size()));
    }
    for (std::size_t i = 0; i < names.size(); ++i)
      define(scope.prefix + names[i], instance.inputs[i], block);
    const TensorId last = read_body(scope, instance.inputs[0]);
    const std::optional<YamlNode> output = block.find("output");
    return output ? resolve(scope, *output) : last;
  }

  TensorId add_operator(const Scope& scope, const Instance& instance) {
    const YamlNode& entry = instance.entry;
    const OperatorType& type = *find_operator_type(entry.at("type").text());
    OperatorSpec spec{.name = instance.name,
                      .type = std::string(type.name),
                      .inputs = instance.inputs,
                      .bits = read_bits(entry, "bits", instance.params),
                      .weight_bits = read_bits(entry, "weight_bits", instance.params),
                      .layout = read_layout(entry),
                      .place = entry.place()};
    const bool creates_weights =
        (type.kind == OpKind::contraction || type.name == "embedding") && spec.inputs.size() == 1;
    if (spec.weight_bits && !creates_weights) {
      entry.at("weight_bits")
          .fail("has no effect: the operator creates no weights; set bits on the tensor instead");
    }
    if (!spec.bits && type.kind != OpKind::layout) spec.bits = scope.bits;
    if (!spec.weight_bits) spec.weight_bits = scope.weight_bits;
    for (const std::string_view name : type.attributes) {
      if (const auto value = entry.find(name)) {
        spec.attributes.emplace(name, read_attribute(name, *value, instance.params));
      }
    }
    const TensorId result = builder_.add(std::move(spec));
    const std::optional<YamlNode> state = entry.find("state");
    if (state && evaluate_condition(*state, instance.params)) written_state_.push_back(result);
    return result;
  }

  void mark_outputs(TensorId last) {
    const std::optional<YamlNode> outputs = top_.body.find("outputs");
    if (outputs) {
      for (const YamlNode& reference : one_or_many(*outputs))
        mark_output(resolve(top_, reference), reference);
      if (builder_.graph().outputs.empty()) outputs->fail("is empty; name at least one result");
    } else {
      mark_output(last, top_.body.at("ops"));
    }
    for (const TensorId tensor : written_state_) builder_.mark_state(tensor);
  }

  void mark_output(TensorId id, const YamlNode& node) {
    const Tensor& tensor = builder_.tensor(id);
    if (tensor.is_output) node.fail(fmt::format("names {} twice", excerpt(tensor.name)));
    if (tensor.producer == kNone) {
      node.fail(
          fmt::format("gives {} as an output, but no operator computes it", excerpt(tensor.name)));
    }
    builder_.mark_output(id);
  }

  Definitions definitions_;
  InputShapes shapes_;
  GraphBuilder builder_;
  Scope top_;
  std::unordered_map<std::string, TensorId> tensors_;
  std::vector<TensorId> written_state_;
};

/// A reshape to [1, -1] turns a larger batch into more features, which would still run.
void check_batch_spares_weights(const Graph& graph, const YamlNode& document,
                                const std::string& source, WorkloadOptions options) {
  options.batch.reset();
  const Count as_written = weight_elements(Reader(document, source, options).read());
  if (weight_elements(graph) == as_written) return;
  throw InputError(source, fmt::format("--batch {} changes the number of weights from {} to {}; "
                                       "start each reshape's shape with 0, which keeps the batch",
                                       graph.batch, as_written, weight_elements(graph)));
}

}  // namespace

Graph parse_workload_yaml(std::string_view text, const std::string& source,
                          const WorkloadOptions& options) {
  check_written_operators(text, source);
  const YamlNode document = YamlNode::parse(text, source);
  check_version(document, kWorkloadVersion);
  document.allow_keys(key_names(workload_keys()));
  Graph graph = Reader(document, source, options).read();
  if (options.batch) check_batch_spares_weights(graph, document, source, options);
  if (!document.find("batch") && !graph.params.contains("batch")) disown_mixed_batch(graph);
  return graph;
}

}  // namespace cimsim
