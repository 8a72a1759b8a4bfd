#include "mapper/graph/composites/experts.h"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

Count whole_number(const Inference& in, const char* name) {
  return std::get<Count>(in.op.attributes.at(name));
}

void infer_experts(Inference& in) {
  in.expect_operands(1, 1);
  const Count experts = in.integer("experts", 1);
  const Count active = in.integer("active", 1);
  if (experts > kMostExperts)
    in.fail(fmt::format("experts is {}, beyond the limit of {}", experts, kMostExperts));
  if (active > experts)
    in.fail(fmt::format("active is {}, but there are {} experts", active, experts));
  const Shape x = in.shape(0);
  if (elements(x) / x[x.rank() - 1] > kMostChoices / active)
    in.fail(fmt::format("its tokens choose more than {} experts in all; take fewer at once",
                        kMostChoices));
  in.integer("hidden", 1);
  in.integer("past", 0, 0);
  in.flag("bias", false);
  in.word("activation", {"silu", "gelu", "relu"});
  if (in.has("group")) in.integer("group", 0);
  if (in.has("scale_bits")) in.integer("scale_bits", 1);
  in.sparsity();
}

TensorId add_gated_layers(Parts& parts, const Inference& in, const std::string& name, TensorId rows,
                          Attributes attributes) {
  for (const char* key : {"bias", "group", "scale_bits", "sparsity"}) {
    if (in.op.attributes.contains(key)) attributes[key] = in.op.attributes.at(key);
  }
  attributes["out_features"] = whole_number(in, "hidden");
  const TensorId gate =
      parts.add(name + ".activation", std::get<std::string>(in.op.attributes.at("activation")),
                {parts.add(name + ".gate", "linear", {rows}, attributes)});
  const TensorId up = parts.add(name + ".up", "linear", {rows}, attributes);
  attributes["out_features"] = parts.shape(rows)[1];
  return parts.add(name + ".down", "linear", {parts.add(name + ".gated", "mul", {up, gate})},
                   attributes);
}

// The routing is given, so the router's first scores stand for its largest.
TensorId add_gates(GraphBuilder& builder, OperatorSpec spec, const Inference& in, TensorId rows) {
  spec.weight_bits.reset();
  Parts parts(builder, spec);
  const Count active = whole_number(in, "active");
  const TensorId router = parts.add(
      "router", "linear", {rows},
      {{"out_features", whole_number(in, "experts")}, {"bias", whole_number(in, "bias")}});
  const TensorId best = parts.slice("best", parts.add("odds", "softmax", {router}), 1, {0, active});
  return parts.reshape("gates", best, {parts.shape(rows)[0], active, 1});
}

TensorId expand_experts(GraphBuilder& builder, const OperatorSpec& spec, const Inference& in) {
  Parts parts(builder, spec);
  const Shape shape = in.shape(0);
  const Count features = shape[shape.rank() - 1];
  const Count count = elements(shape) / features;
  const Count length = shape.rank() > 1 ? shape[shape.rank() - 2] : 1;
  const RoutedTokens tokens{.experts = whole_number(in, "experts"),
                            .active = whole_number(in, "active"),
                            .samples = count / length,
                            .length = length,
                            .position = whole_number(in, "past")};
  ExpertChoices asked{tokens.experts, count, builder.route_next_layer(tokens)};
  for (Count token = 0; token < count; ++token)
    asked.sources.insert(asked.sources.end(), to_index(tokens.active), token);

  const TensorId rows = parts.reshape("tokens", spec.inputs[0], {count, features});
  const TensorId gates = add_gates(builder, spec, in, rows);
  const TensorId results = add_routed(
      parts, rows, asked, [&](const std::string& name, TensorId own, const Attributes& attributes) {
        return add_gated_layers(parts, in, name, own, attributes);
      });
  const TensorId weighed =
      parts.add("weighed", "mul",
                {parts.reshape("results", results, {count, tokens.active, features}), gates});
  return parts.reshape("", parts.add("sum", "reduce_sum", {weighed}, {{"axes", Count{1}}}), shape);
}

std::vector<Count> picked(const std::vector<Count>& values, const std::vector<Count>& indices) {
  std::vector<Count> result(indices.size());
  std::ranges::transform(indices, result.begin(),
                         [&](Count index) { return values[to_index(index)]; });
  return result;
}

}  // namespace

TensorId add_routed(Parts& parts, TensorId x, const ExpertChoices& asked,
                    const AddExpert& add_expert) {
  const std::vector<Count>& chosen = asked.chosen;
  std::map<Count, std::vector<Count>> choices_of;
  for (Count choice = 0; choice < std::ssize(chosen); ++choice)
    choices_of[chosen[to_index(choice)]].push_back(choice);
  std::vector<Count> order;
  for (const auto& [expert, choices] : choices_of)
    order.insert(order.end(), choices.begin(), choices.end());

  // A lone token needs no sorting, and its results can stay in the order of its choices.
  const bool is_lone = parts.shape(x)[0] == 1 && choices_of.size() == chosen.size();
  const TensorId sorted = is_lone ? x : parts.gather("dispatch", x, picked(asked.sources, order));
  const Count used = std::ssize(choices_of);
  const Count idle = asked.experts - used;
  const Count rows_in_token =
      elements(parts.shape(x)) / parts.shape(x)[0] / parts.shape(x)[parts.shape(x).rank() - 1];
  std::vector<TensorId> results(choices_of.size());
  Count done = 0;
  Count first = 0;
  for (const auto& [expert, choices] : choices_of) {
    const std::string name = std::to_string(expert);
    const Interval own{first, first + std::ssize(choices)};
    const Attributes attributes{{"routed_from", asked.tokens * rows_in_token},
                                {"idle_experts", idle / used + (done < idle % used ? 1 : 0)}};
    results[to_index(is_lone ? choices[0] : done)] =
        add_expert(name, is_lone ? x : parts.slice(name + ".tokens", sorted, 0, own), attributes);
    first = own.end;
    ++done;
  }
  const TensorId joined =
      used == 1 ? results[0] : parts.add("joined", "concat", results, {{"axis", Count{0}}});
  if (is_lone) return joined;
  std::vector<Count> places(order.size());
  for (Count place = 0; place < std::ssize(order); ++place)
    places[to_index(order[to_index(place)])] = place;
  return parts.gather("combine", joined, places);
}

OperatorType experts_type() {
  return {"experts",
          OpKind::contraction,
          infer_experts,
          {"experts", "active", "hidden", "activation", "bias", "past", "group", "scale_bits",
           "sparsity"},
          0,
          true,
          expand_experts};
}

}  // namespace cimsim
