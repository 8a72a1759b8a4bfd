#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "arch/cost/macro_model.h"
#include "tools/macro_validation/silicon.h"

namespace cimsim {

/// One fitted constant. The fit is drawn towards `prior` with the strength `pull`, and never
/// reaches `floor`.
struct ConstantInfo {
  std::string_view name;
  double FittedConstants::* member;
  double prior;
  double pull;
  double floor = 0;
};

const std::array<ConstantInfo, 10>& fitted_constant_table();

/// The model's TOPS/W over the measured one, with these constants in place of the shipped ones.
double efficiency_ratio(const SiliconPoint& point, const FittedConstants& constants);

FittedConstants fit_constants(const SiliconPoints& points);

/// Each point's efficiency ratio, from a fit without any point of its paper.
std::vector<double> leave_one_paper_out(const SiliconPoints& points);

/// The three energy factors that suit one chip best.
MacroFactors fit_factors(const SiliconPoints& chip);

/// By how many times a ratio is off: 2 for both 2 and 0.5.
double times_off(double ratio);
double median_times_off(const std::vector<double>& ratios);
/// The mean of |ratio - 1|.
double mean_error(const std::vector<double>& ratios);

}  // namespace cimsim
