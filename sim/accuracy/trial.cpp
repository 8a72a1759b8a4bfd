#include "sim/accuracy/trial.h"

#include <fmt/core.h>

namespace cimsim {
namespace {

enum ChipDraw : Count { kCellsDraw, kBatchesDraw };

struct OutputTally {
  Count choices = 0;
  Count right = 0;
  Count float_right = 0;
  Count agreed = 0;
  double signal = 0;
  double error = 0;
  std::vector<LayerTally> layers;

  void add(const OutputTally& more) {
    choices += more.choices;
    right += more.right;
    float_right += more.float_right;
    agreed += more.agreed;
    signal += more.signal;
    error += more.error;
    layers.resize(more.layers.size());
    for (std::size_t layer = 0; layer < layers.size(); ++layer) layers[layer] += more.layers[layer];
  }
};

/// Whether chips of different seeds differ.
bool has_random_errors(const Arithmetic& arithmetic) {
  const CellErrors& cells = arithmetic.cells;
  return cells.programming.model != ErrorModel::none || cells.read.model != ErrorModel::none ||
         cells.stuck_low + cells.stuck_high > 0 || cells.age > Seconds(0);
}

double share(Count part, Count whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// The first of the highest scores.
Count chosen_class(const double* scores, const ScoredOutput& axis) {
  Count best = 0;
  for (Count index = 1; index < axis.classes; ++index) {
    if (scores[index * axis.stride] > scores[best * axis.stride]) best = index;
  }
  return best;
}

void compare_outputs(const Batch& batch, const ScoredOutput& axis,
                     const std::vector<double>& floats, const std::vector<double>& found,
                     OutputTally& tally) {
  const Count sample_size = axis.choices * axis.classes;
  for (Count at = 0; at < batch.samples * sample_size; ++at) {
    const double wanted = floats[to_index(at)];
    if (!std::isfinite(wanted)) {
      throw InputError(fmt::format(
          "the float network gives NaN or infinity for sample {}; check the data's scale",
          batch.number * (std::ssize(floats) / sample_size) + at / sample_size));
    }
    tally.signal += wanted * wanted;
    tally.error += (found[to_index(at)] - wanted) * (found[to_index(at)] - wanted);
  }
  tally.choices = batch.samples * axis.choices;
  for (Count choice = 0; choice < tally.choices; ++choice) {
    const std::size_t start =
        to_index(choice / axis.stride * axis.stride * axis.classes + choice % axis.stride);
    const Count on_chip = chosen_class(&found[start], axis);
    const Count in_floats = chosen_class(&floats[start], axis);
    const Count label =
        batch.labels.empty() ? kNone : static_cast<Count>(batch.labels[to_index(choice)]);
    tally.agreed += on_chip == in_floats ? 1 : 0;
    tally.right += on_chip == label ? 1 : 0;
    tally.float_right += in_floats == label ? 1 : 0;
  }
}

LayerScore score_layer(const Layer& layer, const MacroLayer& on_chip, const LayerTally& tally) {
  const auto largest = [](const Grid& grid) {
    return grid.step * static_cast<double>(std::max(-grid.low, grid.high));
  };
  const auto is_kept = [](const std::optional<Grid>& stated, const Grid& used) {
    return stated && stated->step == used.step;
  };
  const ProgrammedWeights* weights = on_chip.weights();
  LayerScore score{.clipped_inputs = share(tally.clipped_inputs, tally.inputs),
                   .input_activity = share(tally.applied_ones, tally.applied_bits),
                   .weight_sparsity = share(tally.zero_weights, tally.weights),
                   .input_max = largest(on_chip.input_grid()),
                   .weight_max = weights != nullptr ? weights->quantised().largest
                                                    : largest(on_chip.held_grid()),
                   .has_stated_input_scale = is_kept(layer.moving_grid, on_chip.input_grid()),
                   .has_stated_weight_scales = weights != nullptr
                                                   ? weights->quantised().has_stated_steps
                                                   : is_kept(layer.held_grid, on_chip.held_grid()),
                   .adc_limits = on_chip.adc_limits()};
  // A layer whose float sums are all zero would be infinitely bad.
  constexpr double kLowestSnr = -100;
  if (tally.error > 0)
    score.snr_db = std::max(10 * std::log10(tally.signal / tally.error), kLowestSnr);
  if (tally.conversions > 0)
    score.clipped_conversions = share(tally.clipped_conversions, tally.conversions);
  return score;
}

/// The mean, and the sample deviation where there are several.
std::pair<std::optional<double>, std::optional<double>> spread_of(
    const std::vector<OutputTally>& chips, double (*figure)(const OutputTally&)) {
  const auto count = static_cast<double>(chips.size());
  double sum = 0;
  for (const OutputTally& chip : chips) sum += figure(chip) - figure(chips[0]);
  const double mean = figure(chips[0]) + sum / count;
  if (!std::isfinite(mean)) return {};
  if (chips.size() == 1) return {mean, std::nullopt};
  double squares = 0;
  for (const OutputTally& chip : chips) squares += (figure(chip) - mean) * (figure(chip) - mean);
  return {mean, std::sqrt(squares / (count - 1))};
}

NetworkScore score_of(const std::vector<OutputTally>& chips, const Trial& trial,
                      std::vector<LayerScore> layers) {
  const ScoredOutput& axis = trial.network.output();
  NetworkScore score{.samples = chips[0].choices / axis.choices, .layers = std::move(layers)};
  std::tie(score.logit_error, score.logit_error_deviation) =
      spread_of(chips, [](const OutputTally& chip) {
        return chip.error == 0 ? 0 : std::sqrt(chip.error / chip.signal);
      });
  if (axis.classes > 1)
    score.agreement = spread_of(chips, [](const OutputTally& chip) {
                        return share(chip.agreed, chip.choices);
                      }).first;
  if (!trial.samples.has_labels()) return score;
  std::tie(score.top1, score.top1_deviation) =
      spread_of(chips, [](const OutputTally& chip) { return share(chip.right, chip.choices); });
  score.float_top1 = share(chips[0].float_right, chips[0].choices);
  return score;
}

std::vector<LayerScore> score_layers(const Network& network, const std::vector<MacroLayer>& chip,
                                     const OutputTally& tally) {
  std::vector<LayerScore> scores(chip.size());
  for (std::size_t layer = 0; layer < chip.size(); ++layer)
    scores[layer] = score_layer(network.layers()[layer], chip[layer], tally.layers[layer]);
  return scores;
}

OutputTally run_batch(const Network& network, const std::vector<MacroLayer>& chip,
                      const Batch& batch, NoiseKey key, bool watches_layers) {
  OutputTally tally{.layers = std::vector<LayerTally>(watches_layers ? chip.size() : 0)};
  const std::vector<double> found =
      network.run(batch, [&](std::size_t layer, LayerOperands operands) {
        return chip[layer].product(operands, key[static_cast<Count>(layer)],
                                   watches_layers ? &tally.layers[layer] : nullptr);
      });
  compare_outputs(batch, network.output(), network.run_in_floats(batch), found, tally);
  return tally;
}

}  // namespace

std::optional<std::size_t> NetworkScore::worst_layer() const {
  std::optional<std::size_t> worst;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    if (layers[layer].snr_db && (!worst || layers[layer].snr_db < layers[*worst].snr_db))
      worst = layer;
  }
  return worst;
}

TrialScores run_trial(const Trial& trial, const Effort& effort, std::string_view what) {
  const Count seeds = trial.seeds.size();
  const Count different = std::ranges::any_of(trial.arithmetics, has_random_errors) ? seeds : 1;
  TrialScores scores;
  std::vector<OutputTally> chips(to_index(different));
  std::vector<LayerScore> layers;
  for (Count number = 0; number < different; ++number) {
    const NoiseKey key = NoiseKey(0)[trial.seeds.begin + number];
    const std::vector<MacroLayer> chip = program_chip(
        trial.network, trial.arithmetics, trial.calibration, key[kCellsDraw], effort.threads);
    const auto work = [&](const Batch& batch) {
      return run_batch(trial.network, chip, batch, key[kBatchesDraw][batch.number], number == 0);
    };
    OutputTally& total = chips[to_index(number)];
    Count batches = 0;
    const auto collect = [&](const OutputTally& tally) {
      total.add(tally);
      if (number == 0 && ++batches == trial.early_batches)
        scores.early = score_of({total}, trial, score_layers(trial.network, chip, total));
    };
    for_each_batch(trial.samples, effort,
                   different > 1 ? fmt::format("{}, seed {} of {}", what, number + 1, seeds)
                                 : std::string(what),
                   work, collect);
    if (number == 0) layers = score_layers(trial.network, chip, total);
  }
  chips.resize(to_index(seeds), OutputTally(chips[0]));
  scores.whole = score_of(chips, trial, std::move(layers));
  return scores;
}

}  // namespace cimsim
