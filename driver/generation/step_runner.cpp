#include "driver/generation/step_runner.h"

#include <algorithm>
#include <cmath>

#include "mapper/group/op_order.h"
#include "mapper/lower/ddr_layout.h"
#include "mapper/schedule/mappability.h"

namespace cimsim {
namespace {

// A few odd layers at the start, and then two rounds of a pattern of up to four.
constexpr Count kMostLayersRun = 12;
constexpr Count kLongestPattern = 4;

/// A network's operators in the order in which plans take them.
class OpSequence {
 public:
  explicit OpSequence(const RunInputs& inputs)
      : graph_(inputs.graph),
        storage_(*graph_, inputs.chip->parameter_bits()),
        flow_(storage_),
        order_(mapping_order(flow_)) {}

  const Dataflow& flow() const { return flow_; }
  int size() const { return order_.count(); }

  /// Whether the two do the same work.
  bool is_like(int position, const OpSequence& other, int other_position) const {
    const Operator& own = graph_->op(order_[position]);
    const Operator& twin = other.graph_->op(other.order_[other_position]);
    const auto alike = [&](TensorId a, TensorId b) {
      const Tensor& x = graph_->tensor(a);
      const Tensor& y = other.graph_->tensor(b);
      return x.shape == y.shape && x.bits == y.bits && x.role == y.role;
    };
    return own.type == twin.type && own.attributes == twin.attributes &&
           alike(own.output, twin.output) && std::ranges::equal(own.inputs, twin.inputs, alike);
  }

 private:
  std::shared_ptr<const Graph> graph_;
  Storage storage_;
  Dataflow flow_;
  List<OpId> order_;
};

/// Whether `whole` is `few`, with more copies of the operators in `round`.
bool is_repeated_in(const OpSequence& whole, const OpSequence& few, OpRange round) {
  const int length = round.end - round.begin;
  const int added = whole.size() - few.size();
  if (length <= 0 || round.begin < 0 || round.end > few.size() || added % length != 0) return false;
  for (int position = 0; position < whole.size(); ++position) {
    int twin = position < round.end ? position : position - added;
    if (position >= round.end && twin < round.end)
      twin = round.begin + (position - round.begin) % length;
    if (!whole.is_like(position, few, twin)) return false;
  }
  return true;
}

/// The positions at which a round of this length may begin. Empty unless they span another round,
/// so that some have only repeated layers on both sides.
Interval starts_of_round(const OpSequence& whole, const OpSequence& few, int length) {
  int common = 0;
  while (common < few.size() && whole.is_like(common, few, common)) ++common;
  const int last = common - length;
  const auto fits = [&](int begin) { return is_repeated_in(whole, few, {begin, begin + length}); };
  return fits(last) && fits(last - length) ? Interval{last - length, last + 1} : Interval{};
}

/// The cost of the plan's groups that make up one round, as near to the middle as its cuts allow.
std::optional<StepCost> cost_of_round(const RunResult& result, Interval starts, int length) {
  std::vector<Count> cuts{0};
  for (const GroupPlan& group : result.plan.groups)
    cuts.push_back(cuts.back() + std::ssize(group.ops));
  std::vector<Count> begins;
  std::ranges::copy_if(cuts, std::back_inserter(begins), [&](Count cut) {
    return cut >= starts.begin && cut < starts.end &&
           std::ranges::binary_search(cuts, cut + length);
  });
  if (begins.empty()) return std::nullopt;
  const Count begin = std::ranges::min(
      begins, {}, [&](Count cut) { return std::abs(2 * cut - starts.begin - starts.end); });
  StepCost cost;
  for (std::size_t group = 0; group < result.plan.groups.size(); ++group) {
    if (cuts[group] >= begin && cuts[group] < begin + length)
      cost.add(cost_of_group(result, group));
  }
  return cost;
}

Bytes active_weight_bytes(const Graph& graph) {
  double bits = 0;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.role != TensorRole::weight) continue;
    bits += static_cast<double>(elements(tensor.shape) * tensor.stored_bits()) * tensor.token_share;
  }
  return to_bytes(Bits(std::llround(bits)));
}

std::optional<SimulatedStep> with_round_repeated(const OpSequence& whole, const RunInputs& few,
                                                 int length) {
  const OpSequence sequence(few);
  const Interval starts = starts_of_round(whole, sequence, length);
  // An SRAM that could take a round's weights early would make the few layers look better.
  if (starts.empty() || active_weight_bytes(*few.graph) < few.chip->arch().sram.size * 4)
    return std::nullopt;
  const RunResult result = run(few);
  const std::optional<StepCost> round = cost_of_round(result, starts, length);
  if (!round) return std::nullopt;
  const DdrLayout fits_ddr(*result.network,
                           lasting_size(whole.flow()) - lasting_size(sequence.flow()));
  const StepCost own = cost_of_run(result);
  SimulatedStep step{
      .cost = own, .repeats_layers = true, .commands = result.counters.total.commands};
  const int rounds = (whole.size() - sequence.size()) / length;
  step.cost.add(*round, rounds);
  step.cost.energy_low = own.energy_low * (step.cost.energy / own.energy);
  step.cost.energy_high = own.energy_high * (step.cost.energy / own.energy);
  return step;
}

std::optional<SimulatedStep> from_few_layers(const RunInputs& inputs, const DecoderStep& step,
                                             const RunInputs& all) {
  const auto layers = all.graph->params.find("layers");
  if (layers == all.graph->params.end() || keeps_between_steps(inputs) ||
      inputs.options.generation.exact)
    return std::nullopt;
  const OpSequence whole(all);
  check_mappable(whole.flow(), inputs.chip->share(inputs.options.planning.replicas.value_or(1)));
  std::vector<int> sizes{0};
  for (Count count = 1; count < std::min(layers->second, kMostLayersRun + 1); ++count) {
    const RunInputs few = inputs_for_step(inputs, step, count);
    sizes.push_back(few.graph->op_count());
    for (Count pattern = 1; pattern <= std::min(count / 2, kLongestPattern); ++pattern) {
      if (auto found =
              with_round_repeated(whole, few, sizes.back() - sizes[to_index(count - pattern)]))
        return found;
    }
  }
  return std::nullopt;
}

}  // namespace

RunInputs inputs_for_step(RunInputs inputs, const DecoderStep& step, std::optional<Count> layers) {
  WorkloadOptions& reading = inputs.options.reading;
  reading.step = step;
  reading.rewrites.is_excerpt = true;
  if (layers) reading.params["layers"] = *layers;
  inputs.graph = std::make_shared<const Graph>(inputs.source->build(reading));
  inputs.options.command = RunCommand::run;
  return inputs;
}

bool keeps_between_steps(const RunInputs& inputs) {
  return inputs.options.planning.is_warm() ||
         std::ranges::any_of(inputs.chip->cores(),
                             [](const CoreModel& kind) { return kind.macro().is_non_volatile(); });
}

SimulatedStep simulate_step(const RunInputs& inputs, const DecoderStep& step) {
  const RunInputs all = inputs_for_step(inputs, step);
  std::optional<SimulatedStep> simulated = from_few_layers(inputs, step, all);
  if (!simulated) {
    const RunResult result = run(all);
    simulated = {.cost = cost_of_run(result), .commands = result.counters.total.commands};
  }
  simulated->step = step;
  return *simulated;
}

}  // namespace cimsim
