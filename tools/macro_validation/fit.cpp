#include "tools/macro_validation/fit.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "arch/cost/core_model.h"
#include "common/error.h"

namespace cimsim {
namespace {

using Vector = std::vector<double>;

/// Compass search from the origin. It needs no derivatives, and the problems here are small.
Vector minimise(std::size_t size, const std::function<double(const Vector&)>& loss) {
  Vector best(size);
  double lowest = loss(best);
  for (int halvings = 1; halvings <= 9; ++halvings) {
    const double step = std::ldexp(1.0, -halvings);
    for (bool improved = true; improved;) {
      improved = false;
      for (std::size_t move = 0; move < 2 * size; ++move) {
        Vector trial = best;
        trial[move / 2] += move % 2 == 0 ? step : -step;
        if (const double value = loss(trial); value < lowest) {
          best = trial;
          lowest = value;
          improved = true;
        }
      }
    }
  }
  return best;
}

/// Grows only linearly far from zero, so that an outlier does not drag the fit.
double robust_loss(double ratio, double softness) { return std::hypot(std::log(ratio), softness); }

double ratio_of(const SiliconPoint& point, const MacroSpec& macro,
                const FittedConstants& constants) {
  Costs costs;
  model_macro_energy(macro, point.arch.technology, constants, costs);
  return peak_tops_per_watt(macro, costs, point.activation_bits, point.weight_bits) /
         point.tops_per_w.value();
}

FittedConstants constants_at(const Vector& logs) {
  FittedConstants constants;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    const ConstantInfo& info = fitted_constant_table()[i];
    constants.*info.member = info.floor + (info.prior - info.floor) * std::exp(logs[i]);
  }
  return constants;
}

MacroFactors factors_at(const Vector& logs) {
  return {.drivers = std::exp(logs[0]), .cells = std::exp(logs[1]), .readout = std::exp(logs[2])};
}

}  // namespace

const std::array<ConstantInfo, 10>& fitted_constant_table() {
  // The priors are first estimates from the circuit. That of an ADC level is near the measured
  // column ADCs of Jia et al. and pulls harder, since many surveyed figures flatter their ADCs.
  using C = FittedConstants;
  static constexpr std::array<ConstantInfo, 10> kTable{{
      {"array_gate", &C::array_gate, 0.35, 0.25},
      {"readout_gate", &C::readout_gate, 0.35, 0.25},
      {"dac", &C::dac, 10, 0.25},
      {"analog_cell", &C::analog_cell, 2, 0.25},
      {"resistive_cell", &C::resistive_cell, 10, 0.25},
      {"bit_line", &C::bit_line, 0.02, 0.25},
      {"adc_decision", &C::adc_decision, 10, 0.25},
      {"adc_level", &C::adc_level, 4, 1},
      {"input_exponent", &C::input_exponent, 0.5, 1},
      {"node_exponent", &C::node_exponent, 0.9, 1, 0.7},
  }};
  return kTable;
}

double efficiency_ratio(const SiliconPoint& point, const FittedConstants& constants) {
  return ratio_of(point, point.arch.macro, constants);
}

FittedConstants fit_constants(const SiliconPoints& points) {
  const auto& table = fitted_constant_table();
  return constants_at(minimise(table.size(), [&](const Vector& logs) {
    const FittedConstants constants = constants_at(logs);
    double loss = 0;
    for (const SiliconPoint& point : points) {
      loss += robust_loss(efficiency_ratio(point, constants), 0.3);
    }
    for (std::size_t i = 0; i < logs.size(); ++i) loss += table[i].pull * logs[i] * logs[i] / 2;
    return loss;
  }));
}

std::vector<double> leave_one_paper_out(const SiliconPoints& points) {
  std::map<std::string, FittedConstants> fits;
  std::vector<double> ratios;
  for (const SiliconPoint& point : points) {
    if (!fits.contains(point.paper)) {
      SiliconPoints others = points;
      std::erase_if(others, [&](const SiliconPoint& other) { return other.paper == point.paper; });
      fits[point.paper] = fit_constants(others);
    }
    ratios.push_back(efficiency_ratio(point, fits[point.paper]));
  }
  return ratios;
}

MacroFactors fit_factors(const SiliconPoints& chip) {
  return factors_at(minimise(3, [&](const Vector& logs) {
    double loss = 0;
    for (const SiliconPoint& point : chip) {
      if (!point.tops_per_w) continue;
      MacroSpec macro = point.arch.macro;
      macro.factors = factors_at(logs);
      loss += robust_loss(ratio_of(point, macro, kFittedConstants), 0.05);
    }
    // Where the points cannot tell the factors apart, this keeps them alike.
    const double mean = (logs[0] + logs[1] + logs[2]) / 3;
    for (const double value : logs) loss += 0.02 * (value - mean) * (value - mean);
    return loss;
  }));
}

double times_off(double ratio) { return std::max(ratio, 1 / ratio); }

double median_times_off(const std::vector<double>& ratios) {
  ensure(!ratios.empty(), "a median has values");
  Vector sorted(ratios.size());
  std::ranges::transform(ratios, sorted.begin(), times_off);
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double mean_error(const std::vector<double>& ratios) {
  ensure(!ratios.empty(), "a mean has values");
  double sum = 0;
  for (const double ratio : ratios) sum += std::abs(ratio - 1);
  return sum / static_cast<double>(ratios.size());
}

}  // namespace cimsim
