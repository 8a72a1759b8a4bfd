#include <algorithm>
#include <limits>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

using Kind = ElementType::Kind;

struct Activation {
  std::string op;
  std::vector<std::pair<std::string, double>> parameters;  ///< with ONNX's defaults
};

const std::map<std::string, Activation>& activations() {
  static const std::map<std::string, Activation> kTable = [] {
    std::map<std::string, Activation> table{
        {"LeakyRelu", {"leaky_relu", {{"alpha", 0.01}}}},
        {"Elu", {"elu", {{"alpha", 1}}}},
        {"Celu", {"celu", {{"alpha", 1}}}},
        {"Selu", {"selu", {{"alpha", 1.6732632423543772}, {"gamma", 1.0507009873554805}}}},
        {"ThresholdedRelu", {"thresholded_relu", {{"alpha", 1}}}},
        {"HardSigmoid", {"hardsigmoid", {{"alpha", 0.2}, {"beta", 0.5}}}},
        {"IsNaN", {"is_nan"}},
    };
    for (const char* type :
         {"Relu", "Sigmoid", "Tanh", "HardSwish",  "Mish", "Softplus", "Softsign", "Erf",
          "Exp",  "Log",     "Sqrt", "Reciprocal", "Neg",  "Abs",      "Sign",     "Floor",
          "Ceil", "Round",   "Sin",  "Cos",        "Not",  "Silu"}) {
      table[type] = {lower_case(type)};
    }
    return table;
  }();
  return kTable;
}

Value* activation(const Call& call) {
  std::vector<double> parameters;
  for (const auto& [key, fallback] : activations().at(call.node().type).parameters) {
    parameters.push_back(call.real(key, fallback));
  }
  return named_activation(call.draft(), call.node().type, call.input(0), parameters);
}

/// Before opset 7, the second operand lined up with the first from a given axis.
Value* second_operand(const Call& call) {
  const Value* a = call.input(0);
  Value* b = call.input(1);
  if (!call.flag("broadcast") || !call.has("axis")) return b;
  Dims dims = b->dims;
  dims.resize(std::max(b->rank(), a->rank() - resolve_axis(call.integer("axis"), a->rank())), 1);
  return reshape(call.draft(), b, dims);
}

Value* binary(const Call& call, const std::string& op) {
  return pointwise(call.draft(), op, {call.input(0), second_operand(call)});
}

Value* variadic(const Call& call, const std::string& op) {
  const Values operands = call.inputs();
  return operands.size() == 1 ? operands[0] : pointwise(call.draft(), op, operands);
}

Value* convert(Draft& draft, Value* x, ElementType type) {
  if (type.kind == Kind::boolean && x->type.kind != Kind::boolean) {
    return pointwise(draft, "cast", {x}, {{"to", "boolean"}});
  }
  // A weight of unknown values is the same weight after it is rounded.
  const bool is_opaque = x->is_constant() && x->data.empty();
  if (type.kind == Kind::integer && x->type.kind == Kind::real && !is_opaque) {
    x = pointwise(draft, "cast", {x}, {{"to", "integer"}});
  }
  return retype(draft, x, type);
}

Value* cast(const Call& call) {
  return convert(call.draft(), call.input(0), ElementType::from_code(call.integer("to")));
}

Value* cast_like(const Call& call) {
  return convert(call.draft(), call.input(0), call.input(1)->type);
}

Value* divide(const Call& call) {
  Value* quotient = binary(call, "div");
  if (call.input(0)->type.kind != Kind::integer || call.input(1)->type.kind != Kind::integer) {
    return quotient;
  }
  return pointwise(call.draft(), "cast", {quotient}, {{"to", "integer"}});
}

Value* modulo(const Call& call) { return binary(call, call.flag("fmod") ? "fmod" : "mod"); }

Value* mean(const Call& call) {
  return multiply(call.draft(), variadic(call, "add"),
                  call.draft().number(1 / static_cast<double>(call.input_count())));
}

Value* where(const Call& call) {
  return pointwise(call.draft(), "where", {call.input(0), call.input(1), call.input(2)});
}

Value* is_infinite(const Call& call) {
  Draft& draft = call.draft();
  const bool finds_negative = call.flag("detect_negative", true);
  const bool finds_positive = call.flag("detect_positive", true);
  Value* x = call.input(0);
  if (!finds_negative && !finds_positive) return draft.filled(x->dims, 0, kBoolean);
  if (finds_negative) x = pointwise(draft, finds_positive ? "abs" : "neg", {x});
  return pointwise(draft, "greater", {x, draft.number(std::numeric_limits<double>::max())});
}

Value* clip_to(Draft& draft, Value* x, Attributes bounds) {
  if (bounds == Attributes{{"min", 0.0}, {"max", 6.0}}) return pointwise(draft, "relu6", {x});
  if (bounds.size() == 2 && bounds["min"] > bounds["max"]) bounds["min"] = bounds["max"];
  return bounds.empty() ? x : pointwise(draft, "clip", {x}, bounds);
}

Value* clip(const Call& call) {
  if (Value* narrowed = narrowed_quantiser(call)) return narrowed;
  Draft& draft = call.draft();
  Value* x = call.input(0);
  Attributes bounds;
  for (const Count index : {1, 2}) {
    const std::string key = index == 1 ? "min" : "max";
    if (call.has(key)) bounds[key] = call.real(key, 0);
    Value* bound = call.optional_input(index);
    if (bound == nullptr) continue;
    if (bound->scalar()) {
      bounds[key] = *bound->scalar();
    } else if (bound->is_constant() && bound->size() == 1 && !x->is_constant()) {
      // Its value is in absent external data. Any bound costs the same.
      bounds[key] = index == 1 ? 0.0 : 6.0;
    } else {
      x = pointwise(draft, index == 1 ? "max" : "min", {x, bound});
    }
  }
  return clip_to(draft, x, bounds);
}

Value* prelu(const Call& call) {
  Value* x = call.input(0);
  Value* slope = call.input(1);
  // Older exporters give a slope for each channel without the axes that would line it up.
  if (slope->rank() == 1 && x->rank() > 2 && slope->size() == x->dims[1] &&
      (call.opset() < 7 || slope->size() != x->dims.back())) {
    slope = reshape(call.draft(), slope, along_axis(x->rank(), 1, slope->size()));
  }
  return pointwise(call.draft(), "prelu", {x, slope});
}

Value* gelu(const Call& call, bool uses_tanh) {
  Value* bias = call.node().type == "Gelu" ? nullptr : call.optional_input(1);
  Value* x = scale_and_shift(call.draft(), call.input(0), nullptr, bias);
  return pointwise(call.draft(), "gelu", {x},
                   uses_tanh ? Attributes{{"approximate", "tanh"}} : Attributes{});
}

Value* standard_gelu(const Call& call) {
  return gelu(call, call.word("approximate", {"none", "tanh"}) == "tanh");
}

Value* swish(const Call& call, double default_alpha) {
  Draft& draft = call.draft();
  Value* x = call.input(0);
  Value* scaled = multiply(draft, x, draft.number(call.real("alpha", default_alpha)));
  return multiply(draft, x, pointwise(draft, "sigmoid", {scaled}));
}

/// The first step of models that were converted from Core ML and Caffe.
Value* image_scaler(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 2);
  const std::vector<double>& bias = call.get("bias").reals;
  Value* shift =
      bias.empty() ? nullptr : draft.constant(along_axis(x->rank(), 1, std::ssize(bias)), bias);
  return scale_and_shift(draft, x, draft.number(call.real("scale", 1)), shift);
}

}  // namespace

Value* named_activation(Draft& draft, const std::string& name, Value* x,
                        const std::vector<double>& parameters) {
  if (name == "Clip" && parameters.size() == 2) {
    return pointwise(draft, "clip", {x}, {{"min", parameters[0]}, {"max", parameters[1]}});
  }
  const auto found = std::ranges::find_if(activations(), [&](const auto& entry) {
    return lower_case(entry.first) == lower_case(name);
  });
  if (found == activations().end()) {
    throw InputError("activation " + excerpt(name) + " is not supported");
  }
  Attributes attributes;
  for (const auto& [key, fallback] : found->second.parameters) {
    const std::size_t position = attributes.size();
    attributes[key] = position < parameters.size() ? parameters[position] : fallback;
  }
  return pointwise(draft, found->second.op, {x}, attributes);
}

Translators elementwise_translators() {
  Translators table{
      {"Cast", {cast}},
      {"CastLike", {cast_like}},
      {"Div", {divide}},
      {"Mod", {modulo}},
      {"Mean", {mean}},
      {"Where", {where}},
      {"IsInf", {is_infinite}},
      {"Clip", {clip}},
      {"PRelu", {prelu}},
      {"ImageScaler", {image_scaler}},
      {"Gelu", {standard_gelu}},
      {"Swish", {[](const Call& call) { return swish(call, 1); }}},
      {"com.microsoft.QuickGelu", {[](const Call& call) { return swish(call, 1.702); }}},
      {"com.microsoft.Gelu", {standard_gelu}},
      {"com.microsoft.BiasGelu", {standard_gelu}},
      {"com.microsoft.FastGelu", {[](const Call& call) { return gelu(call, true); }}},
  };
  for (const auto& [type, meaning] : activations()) table[type] = {activation};
  const std::map<std::string, std::string> binaries{
      {"Add", "add"},   {"Sub", "sub"},         {"Mul", "mul"},
      {"Pow", "pow"},   {"And", "and"},         {"Or", "or"},
      {"Xor", "xor"},   {"Equal", "equal"},     {"LessOrEqual", "less_equal"},
      {"Less", "less"}, {"Greater", "greater"}, {"GreaterOrEqual", "greater_equal"}};
  for (const auto& entry : binaries) {
    table[entry.first] = {[op = entry.second](const Call& call) { return binary(call, op); }};
  }
  for (const auto& entry : {std::pair{"Sum", "add"}, {"Max", "max"}, {"Min", "min"}}) {
    table[entry.first] = {[op = entry.second](const Call& call) { return variadic(call, op); }};
  }
  return table;
}

}  // namespace cimsim::onnx_import
