#include "driver/generation/generate.h"

#include <fmt/core.h>

#include "driver/generation/expert_use.h"
#include "driver/generation/sampling.h"
#include "driver/generation/shared_weights.h"

namespace cimsim {
namespace {

constexpr Count kMostTokens = 100'000'000;

class Generator {
 public:
  Generator(RunInputs inputs, const GenerationProgress& progress)
      : inputs_(std::move(inputs)), asked_(inputs_.options.generation), progress_(progress) {
    if (!keeps_between_steps(inputs_)) return;
    tell("choosing what stays on chip", 0);
    inputs_.options.planning.kept = choose_kept_weights(inputs_);
  }

  Phase decode() const {
    Phase phase{.tokens = *asked_.tokens};
    add_series(phase, "decode", phase.tokens,
               [&](Count step) { return DecoderStep{1, *asked_.prompt + step}; });
    return phase;
  }

  // Only the last chunk needs logits, and it may be shorter.
  Phase prefill() const {
    Phase phase{.tokens = *asked_.prompt};
    const Count full = (phase.tokens - 1) / asked_.chunk;
    add_series(phase, "prefill", full,
               [&](Count step) { return DecoderStep{asked_.chunk, step * asked_.chunk, false}; });
    add_series(phase, "the prompt's end", 1, [&](Count) {
      return DecoderStep{phase.tokens - full * asked_.chunk, full * asked_.chunk};
    });
    return phase;
  }

  Bytes resident_weights() const {
    const std::shared_ptr<const KeptWeights>& kept = inputs_.options.planning.kept;
    return kept ? kept->resident_size : Bytes();
  }

 private:
  void tell(std::string_view what, double done) const {
    if (progress_) progress_(what, done);
  }

  // How many experts several tokens choose, and whether those are on chip, follows no line.
  bool varies_by_chance(const DecoderStep& step) const {
    const Graph& graph = *inputs_.graph;
    return idle_experts(graph) && (step.tokens * graph.batch > 1 || keeps_between_steps(inputs_));
  }

  template <class StepOf>
  void add_series(Phase& phase, std::string_view name, Count count, const StepOf& step_of) const {
    const bool runs_all = asked_.exact || (count > 2 && varies_by_chance(step_of(0)));
    const SampledSteps samples = sample_steps(count, runs_all, [&](Count step, double done) {
      tell(name, done);
      return simulate_step(inputs_, step_of(step));
    });
    phase.steps += count;
    phase.cost.add(interpolated_sum(samples));
    for (const auto& [number, step] : samples) phase.simulated.push_back(step);
  }

  RunInputs inputs_;
  GenerationOptions asked_;
  const GenerationProgress& progress_;
};

}  // namespace

void check_generation_options(const RunOptions& options) {
  const GenerationOptions& asked = options.generation;
  if (options.command != RunCommand::generate) {
    if (asked == GenerationOptions{}) return;
    throw InputError(
        "--prompt, --tokens, --chunk and --exact are for generate; add --command generate");
  }
  for (const auto& [name, count] :
       {std::pair("--prompt", asked.prompt), std::pair("--tokens", asked.tokens)}) {
    if (!count)
      throw InputError(fmt::format("{0} is missing; give a number of tokens, as in {0} 256", name));
    if (*count > kMostTokens)
      throw InputError(fmt::format("{} is {}, beyond the limit of {}", name, *count, kMostTokens));
  }
  const PlanOptions& planning = options.planning;
  for (const auto& [name, is_given] :
       {std::pair("--mapping", planning.mapping.has_value()),
        std::pair("--deadline", options.deadline.has_value()),
        std::pair("--inferences", options.inferences > 1),
        std::pair("--replicas auto", planning.replicas == kBestReplicas),
        std::pair("--objective throughput", planning.objective == Objective::throughput)}) {
    if (is_given)
      throw InputError(fmt::format(
          "{} is for single runs, and generate plans each step anew; leave it out", name));
  }
}

Generation generate(const RunInputs& inputs, const GenerationProgress& progress) {
  check_generation_options(inputs.options);
  const GenerationOptions& asked = inputs.options.generation;
  const StateSizes last =
      state_sizes(*inputs_for_step(inputs, {1, *asked.prompt + *asked.tokens - 1}).graph);
  const Generator generator(inputs, progress);
  Generation result{.inputs = inputs,
                    .decode = generator.decode(),
                    .cache = to_bytes(last.read + last.written),
                    .resident = generator.resident_weights()};
  result.prefill = generator.prefill();
  return result;
}

}  // namespace cimsim
