#include "driver/accuracy/accuracy.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "driver/accuracy/measured_energy.h"
#include "driver/digest.h"
#include "sim/accuracy/diagnosis.h"

namespace cimsim {
namespace {

Precision precision_of(const Graph& graph, const Operator& op, const AccuracyOptions& options) {
  const Contraction& matrix = *op.contraction;
  const Precision precision{graph.tensor(op.inputs[to_index(matrix.moving)]).bits,
                            graph.tensor(op.inputs[to_index(matrix.stationary)]).bits,
                            matrix.scale_rows, options.scales_columns};
  if (std::max(precision.input_bits, precision.weight_bits) > kWidestOperand) {
    throw InputError(
        fmt::format("{} has operands of {} and {} bits, and accuracy takes at most {}; lower "
                    "--activation-bits or --weight-bits",
                    excerpt(op.name), precision.input_bits, precision.weight_bits, kWidestOperand));
  }
  return precision;
}

MappedLayer mapped_layer(const RunResult& run, OpId id) {
  const AccuracyOptions& options = run.inputs.options.accuracy;
  const Precision precision = precision_of(*run.inputs.graph, run.inputs.graph->op(id), options);
  if (run.counters.ops[to_index(id)].actions.macro.cycles == 0)
    return {id, false, exact_arithmetic(precision)};
  const Assignment& assignment = run.plan.assignment;
  // Weights that are written for each inference have no time to drift.
  const Seconds age = assignment.residency.placements.contains(id) ? options.age : Seconds(0);
  const MacroSpec& macro = run.inputs.chip->core(assignment.kind_of(id)).macro();
  const Arithmetic arithmetic = without(arithmetic_of(macro, precision, age), options.ideal);
  if (arithmetic.adc_bits > 0 && arithmetic.adc_bits < arithmetic.fewest_adc_bits())
    throw InputError(
        "macro.adc_bits is 1, but signed sums need codes below and above zero; use at least 2");
  return {id, true, arithmetic};
}

std::vector<MappedLayer> mapped_layers(const RunResult& run, const Network& network) {
  std::map<std::string_view, OpId> timed;
  for (OpId id = 0; id < run.inputs.graph->op_count(); ++id) {
    if (run.inputs.graph->op(id).contraction) timed[run.inputs.graph->op(id).name] = id;
  }
  std::vector<MappedLayer> layers;
  for (const Layer& layer : network.layers()) {
    const std::string& name = network.graph().op(layer.op).name;
    if (!timed.contains(name))
      throw InputError(fmt::format(
          "{} is timed as other operators, so accuracy cannot tell which cores compute it",
          excerpt(name)));
    layers.push_back(mapped_layer(run, timed.at(name)));
  }
  return layers;
}

Experiment experiment_of(const AccuracySubject& subject, const std::vector<MappedLayer>& layers,
                         const AccuracyOptions& options) {
  Experiment experiment{Arithmetics(layers.size()),
                        subject.data(),
                        subject.calibration(),
                        {options.first_seed, options.first_seed + options.seeds},
                        options.diagnosed_samples};
  std::ranges::transform(layers, experiment.arithmetics.begin(), &MappedLayer::arithmetic);
  if (options.allowed_loss && subject.origin() == ValueOrigin::real)
    experiment.allowed_loss = *options.allowed_loss / 100;
  return experiment;
}

// The binding stops compiling when a member is added, so that none can be forgotten.
std::string experiment_key(const AccuracySubject& subject, const Experiment& experiment) {
  const auto& [arithmetics, data, calibration, seeds, diagnosed_samples, allowed_loss] = experiment;
  Digest digest;
  digest << subject.digest() << data.digest() << calibration.digest() << seeds.begin << seeds.end
         << diagnosed_samples << allowed_loss.value_or(-1);
  for (const Arithmetic& arithmetic : arithmetics) digest << arithmetic_key(arithmetic);
  return digest.text();
}

std::string drift_warning(const AccuracyResult& result) {
  const AccuracyOptions& options = result.run.inputs.options.accuracy;
  if (options.age == Seconds(0) || options.ideal[static_cast<std::size_t>(ErrorSource::drift)])
    return "";
  Count in_pcm = 0;
  Count aged = 0;
  for (const MappedLayer& layer : result.layers) {
    const CoreModel& core =
        result.run.inputs.chip->core(result.run.plan.assignment.kind_of(layer.op));
    in_pcm += layer.is_in_macros && core.macro().kind == MacroKind::pcm ? 1 : 0;
    aged += layer.arithmetic.cells.age > Seconds(0) ? 1 : 0;
  }
  if (aged == 0)
    return "--age has no effect: drift is modelled only for weights that stay in pcm macros";
  return aged == in_pcm ? ""
                        : fmt::format(
                              "--age applies to only {} of the {} layers in pcm macros, as the "
                              "others are written for each inference",
                              aged, in_pcm);
}

/// Errors of earlier layers clip inputs too, so only the first such layer is named.
std::string range_warning(const AccuracyResult& result) {
  constexpr double kUsualClipping = 0.01;
  for (std::size_t layer = 0; layer < result.layers.size(); ++layer) {
    const double clipped = result.evaluation.score.layers[layer].clipped_inputs;
    if (clipped <= kUsualClipping) continue;
    return fmt::format(
        "{:.0f}% of the inputs of {} lie beyond their calibrated range; check that the calibration "
        "data is like the data",
        100 * clipped, excerpt(result.run.inputs.graph->op(result.layers[layer].op).name));
  }
  return "";
}

/// Those two, and others of settings that were given in vain.
std::vector<std::string> accuracy_warnings(const AccuracyResult& result) {
  const AccuracyOptions& options = result.run.inputs.options.accuracy;
  std::vector<std::string> warnings{range_warning(result), drift_warning(result)};
  std::erase(warnings, "");

  if (options.allowed_loss && result.evaluation.adc_trials.empty())
    warnings.emplace_back(
        "--max-loss has no effect: it needs an ADC, trained weights, data, and an output with "
        "classes");
  if (options.labels && result.origin != ValueOrigin::real)
    warnings.emplace_back("--labels has no effect, as the weights are seeded");
  for (const CoreModel& kind : result.run.inputs.chip->cores()) {
    const AnalogErrors& errors = kind.macro().errors;
    for (const auto& [key, error] : {std::pair("programming_error", errors.programming),
                                     std::pair("read_noise", errors.read)}) {
      if (!error.sigma || error.takes_sigma() || error.model == ErrorModel::by_kind) continue;
      warnings.push_back(fmt::format("macro.{}.sigma has no effect on the model {}", key,
                                     kErrorModelNames[static_cast<std::size_t>(error.model)]));
    }
  }
  return warnings;
}

/// Seeded values say nothing of real activity or of real choices.
void use_measurements(AccuracyResult& result) {
  StatisticsOfOps measured;
  if (result.origin == ValueOrigin::real) {
    for (std::size_t layer = 0; layer < result.layers.size(); ++layer) {
      const LayerScore& score = result.evaluation.score.layers[layer];
      measured[result.layers[layer].op] = {score.input_activity, score.weight_sparsity};
    }
    price_with_data(result.run, measured);
  } else {
    result.evaluation.score.agreement.reset();
    for (SourceTrial& trial : result.evaluation.sources) trial.score.agreement.reset();
  }
  for (MappedLayer& layer : result.layers)
    layer.macro_energy = macro_compute_energy(result.run, layer.op, measured);
}

}  // namespace

AccuracyResult measure_accuracy(const RunResult& timed, const Effort& effort,
                                const EvaluationCache& cache) {
  const AccuracySubject& subject = *timed.inputs.subject;
  AccuracyResult result{timed, subject.origin()};
  result.layers = mapped_layers(result.run, subject.network());
  const Experiment experiment =
      experiment_of(subject, result.layers, timed.inputs.options.accuracy);
  const auto evaluate = [&] { return evaluate_network(subject.network(), experiment, effort); };
  result.evaluation = cache ? cache(experiment_key(subject, experiment), evaluate) : evaluate();
  use_measurements(result);
  result.run.command_warnings = accuracy_warnings(result);
  return result;
}

void check_accuracy_options(const RunOptions& options) {
  const AccuracyOptions& asked = options.accuracy;
  if (options.command != RunCommand::accuracy && asked != AccuracyOptions{})
    throw InputError(
        "--data, --seeds, --ideal and the like are for accuracy; add --command accuracy");
  if (!asked.data && (asked.labels || asked.calibration))
    throw InputError(fmt::format("{} needs --data", asked.labels ? "--labels" : "--calibration"));
}

}  // namespace cimsim
