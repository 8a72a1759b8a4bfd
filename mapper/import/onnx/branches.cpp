// If. Exporters leave one wherever the source code tested a shape, and those are constant here.

#include <fmt/core.h>

#include <array>
#include <map>
#include <tuple>

#include "common/arithmetic.h"
#include "common/text.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/refusal.h"
#include "mapper/import/onnx/subgraph.h"

namespace cimsim::onnx_import {
namespace {

struct BranchCost {
  Count macs = 0;
  Count elements = 0;  ///< of all results, which decides between branches of equal MACs

  friend auto operator<=>(const BranchCost&, const BranchCost&) = default;
};

Count macs_of(const Value& value) {
  if (!is_contraction(value)) return 0;
  const Value& x = *value.operands[0];
  const Value& weight = *value.operands[1];
  if (value.op == "conv") return checked_mul(value.size(), weight.size() / weight.dims[0]);
  if (value.op == "conv_transpose") return checked_mul(x.size() / x.dims[1], weight.size());
  return checked_mul(value.size(), x.dims.back());
}

/// For each branch, of the work that only its outputs need, also where that is done before the If.
std::array<BranchCost, 2> own_costs(const std::array<std::vector<Named>, 2>& outputs) {
  constexpr unsigned kBoth = 3;
  std::map<Count, std::pair<const Value*, unsigned>>
      pending;  // by serial, with a bit for each user
  Count unshared = 0;
  const auto need = [&](const Value* value, unsigned users) {
    unsigned& known = pending.try_emplace(value->serial, value, 0).first->second.second;
    unshared -= known != 0 && known != kBoth ? 1 : 0;
    known |= users;
    unshared += known != kBoth ? 1 : 0;
  };
  for (unsigned side = 0; side < 2; ++side) {
    for (const Named& output : outputs.at(side)) {
      if (output.tensor != nullptr) need(output.tensor, 1U << side);
      for (const Value* element : output.sequence) need(element, 1U << side);
    }
  }
  std::array<BranchCost, 2> costs;
  while (unshared > 0) {
    const auto [value, users] = pending.extract(std::prev(pending.end())).mapped();
    for (const Value* operand : value->operands) need(operand, users);
    if (users == kBoth) continue;
    --unshared;
    BranchCost& cost = costs.at(users - 1);
    cost.macs = checked_add(cost.macs, macs_of(*value));
    if (value->kind == Value::Kind::result && !is_view(*value))
      cost.elements = checked_add(cost.elements, value->size());
  }
  return costs;
}

/// What translating a branch leaves behind, besides values that nothing else uses.
struct SideEffects {
  std::vector<std::string> notes;
  Values conditions;
  std::vector<std::pair<Value*, std::optional<Count>>> widths;  ///< of the tensors that it reads

  static SideEffects of(const Call& call) {
    const Scope& scope = call.scope();
    SideEffects effects{scope.draft.notes(), scope.conditions};
    for (const std::string& name : tensors_read(call.node())) {
      if (const auto found = scope.tensors.find(name); found != scope.tensors.end())
        effects.widths.emplace_back(found->second, found->second->bits);
    }
    return effects;
  }

  void restore(Scope& scope) const {
    scope.draft.replace_notes(notes);
    scope.conditions = conditions;
    for (const auto& [value, bits] : widths) value->bits = bits;
  }
};

struct Attempt {
  std::string side;
  std::vector<Named> outputs;
  std::optional<BranchCost> cost;  ///< none if it failed
  std::string failure;
  SideEffects effects;
};

/// Inputs of one size often suit only one branch, as those of one sample rate do.
Attempt attempt(const Call& call, const std::string& side) {
  const SideEffects before = SideEffects::of(call);

  Attempt result{.side = side};
  try {
    result.outputs = Subgraph(call, side).run({});
    result.cost.emplace();
  } catch (const InputError& error) {
    // A branch that is too large, or has unknown operators or loops, may well be the costlier one.
    if (is_past_limit(error) || is_unsupported(error) || needs_fixed_input(error)) throw;
    result.failure = error.what();
  }
  result.effects = SideEffects::of(call);
  before.restore(call.scope());
  return result;
}

std::vector<Named> take_costlier_branch(const Call& call) {
  call.scope().conditions.push_back(call.input(0));
  Attempt taken = attempt(call, "then_branch");
  Attempt other = attempt(call, "else_branch");
  if (taken.cost && other.cost)
    std::tie(taken.cost, other.cost) = std::tuple_cat(own_costs({taken.outputs, other.outputs}));
  if (other.cost > taken.cost) std::swap(taken, other);
  if (!taken.cost) throw InputError(taken.failure);
  taken.effects.restore(call.scope());
  const std::string reason =
      other.cost
          ? fmt::format("is the costlier, with {} MACs against {}", taken.cost->macs,
                        other.cost->macs)
          : fmt::format("is the only one that can be read with these inputs ({})", other.failure);
  call.assume(fmt::format(
      "{} tests {}, which depends on the inputs; it takes its {}, which {}; --value NAME=NUMBER "
      "fixes a scalar input",
      describe(call.node()), excerpt(call.node().inputs[0]), taken.side, reason));
  return std::move(taken.outputs);
}

}  // namespace

std::vector<Named> take_branch(const Call& call) {
  if (!call.input(0)->is_constant()) return take_costlier_branch(call);
  return Subgraph(call, call.known_integer(0) != 0 ? "then_branch" : "else_branch").run({});
}

}  // namespace cimsim::onnx_import
