#include "sim/reference/seeded.h"

#include <cmath>
#include <optional>

#include "common/split_mix.h"

namespace cimsim {
namespace {

using Spread = SeededValues::Spread;

constexpr Spread kAboutOne{0.75, 1.25};
constexpr Spread kSmall{-0.1, 0.1};
/// Seven in eight are true, so that a mask leaves most of what it masks.
constexpr Spread kMask{0.875, 1.875, true};
/// How many layout operators and casts may lie between indices and their use.
constexpr int kSearchDepth = 6;

Spread indices_below(Count extent) { return {0, static_cast<double>(extent), true}; }

/// The whole numbers that the tensor must hold if it serves as indices or as a mask.
std::optional<Spread> discrete_use(const Graph& graph, TensorId id, int depth) {
  for (const OpId consumer : graph.tensor(id).consumers) {
    const Operator& op = graph.op(consumer);
    if (op.type == "embedding" && op.inputs[0] == id) {
      return indices_below(std::get<Count>(op.attributes.at("rows")));
    }
    if (op.type == "gather" && op.inputs[1] == id) {
      const auto axis = static_cast<int>(std::get<Count>(op.attributes.at("axis")));
      return indices_below(graph.tensor(op.inputs[0]).shape[axis]);
    }
    const bool passes_on = op.kind == OpKind::layout || op.type == "expand" || op.type == "cast";
    if (passes_on && depth > 0) {
      if (const auto later = discrete_use(graph, op.output, depth - 1)) return later;
    }
    const bool is_logic =
        op.type == "not" || op.type == "and" || op.type == "or" || op.type == "xor";
    if (is_logic || op.type == "cast" || (op.type == "where" && op.inputs[0] == id)) return kMask;
  }
  return std::nullopt;
}

/// A variance of 2 / fan-in keeps the size of activations through a layer and a rectifier.
Spread weight_spread(const Contraction& matrix) {
  const double bound = std::sqrt(6 / static_cast<double>(matrix.reduction * matrix.taps));
  return {-bound, bound};
}

Spread spread_of(const Graph& graph, TensorId id) {
  const Tensor& tensor = graph.tensor(id);
  if (const auto discrete = discrete_use(graph, id, kSearchDepth)) return *discrete;
  if (!tensor.is_constant() || tensor.consumers.empty()) return {};
  const Operator& op = graph.op(tensor.consumers.front());
  const bool is_second = op.inputs.size() > 1 && op.inputs[1] == id;
  if (tensor.role == TensorRole::weight) return weight_spread(*op.contraction);
  if (tensor.role == TensorRole::parameter) {
    return is_second && op.type != "bias_add" && op.type != "prelu" ? kAboutOne : kSmall;
  }
  if (op.type == "pow" && is_second) return {2, 2};
  // A lone number may well be a variance's epsilon, and so is positive.
  return op.type == "mul" || op.type == "div" || elements(tensor.shape) == 1 ? kAboutOne : Spread{};
}

}  // namespace

SeededValues::SeededValues(const Graph& graph, TensorId tensor, std::uint64_t seed)
    : spread_(spread_of(graph, tensor)), state_(split_mix(seed, 0)) {
  for (const char c : graph.tensor(tensor).name) {
    state_ = split_mix(state_, static_cast<unsigned char>(c));
  }
}

double SeededValues::at(Count position) const {
  const std::uint64_t bits = split_mix(state_, static_cast<std::uint64_t>(position)) >> 12U;
  const double unit = static_cast<double>(static_cast<Count>(bits)) * 0x1p-52;
  const double value = spread_.low + (spread_.high - spread_.low) * unit;
  return spread_.whole ? std::floor(value) : value;
}

}  // namespace cimsim
