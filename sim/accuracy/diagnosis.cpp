#include "sim/accuracy/diagnosis.h"

#include <fmt/core.h>

#include <limits>

namespace cimsim {
namespace {

constexpr Count kMostAdcBits = 24;

double squared_error(const NetworkScore& score) {
  return score.logit_error ? *score.logit_error * *score.logit_error
                           : std::numeric_limits<double>::max();
}

/// Errors that are independent add as squares, so quantisation is the most if half is left without
/// the others. `trials` starts with "none" and ends with "all".
std::string costliest_of(const std::vector<SourceTrial>& trials) {
  if (!trials[0].score.logit_error) return "";
  if (trials.size() < 3 || 2 * squared_error(trials.back().score) >= squared_error(trials[0].score))
    return "quantisation";
  return std::ranges::min_element(
             trials.begin() + 1, trials.end() - 1, {},
             [](const SourceTrial& trial) { return squared_error(trial.score); })
      ->switched_off;
}

class Diagnostician {
 public:
  Diagnostician(const Network& network, const Experiment& experiment, const Effort& effort)
      : network_(network),
        experiment_(experiment),
        effort_(effort),
        calibration_(calibrate(network, experiment.arithmetics, experiment.calibration, effort)) {}

  Evaluation evaluate() {
    const Count early = ceil_div(std::min(experiment_.diagnosed_samples, experiment_.data.count()),
                                 network_.graph().batch);
    const TrialScores scores = run_trial({network_, experiment_.arithmetics, calibration_,
                                          experiment_.data, experiment_.seeds, early},
                                         effort_, "running");
    result_.score = scores.whole;
    if (early > 0) switch_sources_off(scores.early);
    if (experiment_.allowed_loss) find_fewest_adc_bits();
    return std::move(result_);
  }

 private:
  Arithmetics with_off(ErrorSources sources) const {
    Arithmetics fewer = experiment_.arithmetics;
    for (Arithmetic& arithmetic : fewer) {
      arithmetic = without(arithmetic, sources);
      // Without any error, slices and steps only take time.
      if (arithmetic == without(arithmetic, ErrorSources().set()))
        arithmetic = exact_arithmetic(arithmetic.precision);
    }
    return fewer;
  }

  void switch_sources_off(const NetworkScore& with_all) {
    const Samples few = experiment_.data.first(with_all.samples);
    const Interval first_seed{experiment_.seeds.begin, experiment_.seeds.begin + 1};
    std::vector<std::pair<Arithmetics, NetworkScore>> known{{with_off({}), with_all}};
    const auto add = [&](std::string_view name, const Arithmetics& arithmetics) {
      auto trial =
          std::ranges::find(known, arithmetics, &std::pair<Arithmetics, NetworkScore>::first);
      if (trial == known.end()) {
        trial = known.emplace(trial, arithmetics,
                              run_trial({network_, arithmetics, calibration_, few, first_seed},
                                        effort_, fmt::format("switching off {}", name))
                                  .whole);
      }
      result_.sources.push_back({std::string(name), trial->second});
    };
    add("none", with_off({}));
    for (std::size_t source = 0; source < kErrorSourceNames.size(); ++source) {
      const Arithmetics fewer = with_off(ErrorSources().set(source));
      if (fewer != with_off({})) add(kErrorSourceNames[source], fewer);
    }
    if (result_.sources.size() > 1) add("all", with_off(ErrorSources().set()));
    result_.costliest = costliest_of(result_.sources);
  }

  bool is_enough(Count bits) {
    Arithmetics changed = experiment_.arithmetics;
    for (Arithmetic& arithmetic : changed) {
      if (arithmetic.adc_bits > 0) arithmetic.adc_bits = bits;
    }
    const NetworkScore score =
        changed == experiment_.arithmetics
            ? result_.score
            : run_trial({network_, changed, calibration_, experiment_.data, experiment_.seeds},
                        effort_, fmt::format("trying {} ADC bits", bits))
                  .whole;
    const double loss = score.top1 ? *score.float_top1 - *score.top1 : 1 - *score.agreement;
    result_.adc_trials.push_back({bits, loss});
    // A loss of exactly the allowed count of samples must pass, however its share is rounded.
    constexpr double kRounding = 1e-12;
    return loss <= *experiment_.allowed_loss + kRounding;
  }

  /// Steps away from the chip's own bits in doubling strides, and then halves the gap.
  void find_fewest_adc_bits() {
    const Arithmetics& own = experiment_.arithmetics;
    Count bits = own.empty() ? 0 : std::ranges::max(own, {}, &Arithmetic::adc_bits).adc_bits;
    if (bits == 0 || !result_.score.agreement) return;
    Count least = 1;
    for (const Arithmetic& arithmetic : own) {
      if (arithmetic.adc_bits > 0) least = std::max(least, arithmetic.fewest_adc_bits());
    }
    bits = std::max(bits, least);
    Count too_few = least - 1;
    Count enough = kMostAdcBits + 1;
    for (Count stride = 1; enough - too_few > 1; stride *= 2) {
      (is_enough(bits) ? enough : too_few) = bits;
      bits = (too_few + enough) / 2;
      if (too_few < least) bits = std::max(enough - stride, least);
      if (enough > kMostAdcBits) bits = std::min(too_few + stride, kMostAdcBits);
    }
    std::ranges::sort(result_.adc_trials, {}, &AdcTrial::bits);
    if (enough <= kMostAdcBits) result_.fewest_adc_bits = enough;
  }

  const Network& network_;
  const Experiment& experiment_;
  const Effort& effort_;
  Calibration calibration_;
  Evaluation result_;
};

}  // namespace

Evaluation evaluate_network(const Network& network, const Experiment& experiment,
                            const Effort& effort) {
  return Diagnostician(network, experiment, effort).evaluate();
}

}  // namespace cimsim
