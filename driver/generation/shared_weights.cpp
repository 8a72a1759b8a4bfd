#include "driver/generation/shared_weights.h"

#include <algorithm>
#include <exception>

#include "driver/finalists.h"
#include "driver/generation/expert_use.h"
#include "driver/generation/step_runner.h"
#include "driver/planning.h"
#include "mapper/placement/residency.h"
#include "mapper/placement/warm_tensors.h"

namespace cimsim {
namespace {

struct PlannedStep {
  KeptWeights kept;
  GroupCost cost;
};

PlannedStep plan_step(const RunInputs& inputs) {
  const Graph& graph = *inputs.graph;
  const Storage storage(graph, inputs.chip->parameter_bits());
  const Finalist planned(storage, *inputs.chip,
                         make_plan(storage, *inputs.chip, inputs.options.planning));
  const Assignment& assignment = planned.network->plan().assignment;
  PlannedStep step{{.reserved = assignment.residency.reserved, .uses = assignment.uses},
                   sum_of(planned.estimates)};
  for (const auto& [op, placement] : assignment.residency.placements)
    step.kept.resident[graph.op(op).name] = {assignment.kind_of(op), placement};
  for (const auto& [op, memory] : warm_operators(planned.network->flow(), assignment.residency))
    step.kept.warm[graph.op(op).name] = memory;
  for (const auto& [id, memory] : assignment.residency.warm_tensors) {
    const Tensor& tensor = graph.tensor(id);
    if (!tensor.is_constant()) continue;
    step.kept.constant_sizes[tensor.name] = storage.packed_size(id);
    step.kept.warm_constants[memory] += storage.packed_size(id) * (1 + tensor.idle_copies);
  }
  step.kept.resident_size = resident_weight_bytes(storage, assignment.residency);
  return step;
}

/// Enough tokens to wake every expert, if they take them in turn. Zero without experts.
Count tokens_for_all_experts(const Graph& graph) {
  const Count most_idle = idle_experts(graph).value_or(0);
  return most_idle == 0 ? 0 : (most_idle + 1) * graph.batch;
}

}  // namespace

std::shared_ptr<const KeptWeights> choose_kept_weights(const RunInputs& inputs) {
  const GenerationOptions& asked = inputs.options.generation;
  const Count chunk = std::min(*asked.prompt, asked.chunk);
  const Count longest = *asked.prompt + *asked.tokens - 1;
  RunInputs in_turn = inputs;
  in_turn.options.reading.model.routing.in_turn = true;
  const std::array steps{inputs_for_step(in_turn, {chunk, *asked.prompt - chunk}),
                         inputs_for_step(in_turn, {1, longest})};
  const std::array counts{static_cast<double>(*asked.prompt) / static_cast<double>(chunk),
                          static_cast<double>(*asked.tokens)};
  // One token meets few experts, and keeping just those would know the routing beforehand.
  const Count enough = tokens_for_all_experts(*steps[1].graph);
  const std::array tokens_with_experts{std::max(chunk, enough), enough};
  std::shared_ptr<const KeptWeights> best;
  Score least = Score::unreachable();
  std::exception_ptr refusal;
  for (std::size_t chooser = 0; chooser < steps.size(); ++chooser) {
    const PlannedStep own = plan_step(
        enough == 0 ? steps.at(chooser)
                    : inputs_for_step(in_turn, {tokens_with_experts.at(chooser), longest}));
    if (best && *best == own.kept) break;
    const auto kept = std::make_shared<const KeptWeights>(own.kept);
    const auto cost_of = [&](std::size_t phase) {
      if (enough == 0 && phase == chooser) return own.cost;
      RunInputs step = steps.at(phase);
      step.options.planning.kept = kept;
      return plan_step(step).cost;
    };
    try {
      const GroupCost prefill = cost_of(0);
      const GroupCost decode = cost_of(1);
      const auto both = [&](auto part) {
        return prefill.*part * counts[0] + decode.*part * counts[1];
      };
      const Bytes bytes(static_cast<Count>(prefill.ddr_bytes.real() * counts[0] +
                                           decode.ddr_bytes.real() * counts[1]));
      const Score score = Criterion{inputs.options.planning.objective}.score(
          {bytes, both(&GroupCost::time), both(&GroupCost::energy)});
      if (score < least) best = kept;
      least = std::min(least, score);
    } catch (const InputError&) {
      refusal = std::current_exception();  // the other phase has no room beside this choice
    }
  }
  if (!best) std::rethrow_exception(refusal);
  return best;
}

}  // namespace cimsim
