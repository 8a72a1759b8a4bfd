#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "arch/cost/chip.h"

namespace cimsim {

/// One figure that the chip's energy, area or timing is built from.
struct CostFigure {
  std::string key;  ///< the hardware key that sets it, such as "energy.adc_conversion"
  double value = 0;
  std::string unit;  ///< "pJ", "mW", "mm2" or "ns"
  std::string meaning;
  std::string source;
};

/// The same figures, in the same order, for every chip; those of a core once for each kind. Those
/// of absent parts are zero.
std::vector<CostFigure> cost_figures(const Chip& chip);

inline constexpr std::array<std::string_view, 3> kCostBasisNames{"blind", "calibrated",
                                                                 "overridden"};

/// Where the energy of the chip's macros comes from.
struct MacroCostBasis {
  std::string name;      ///< one of kCostBasisNames
  std::string sentence;  ///< with how far such costs typically miss silicon
};

/// Among several kinds of core, the name is that of the least certain.
MacroCostBasis macro_cost_basis(const Chip& chip);

/// What a reader of this chip's figures should know, a line each.
std::vector<std::string> chip_warnings(const Chip& chip);

/// The errors that reports quote. Tests hold them to the data in docs/validation/macros.md and
/// docs/why.md.
constexpr double kBlindError = 2.0;
constexpr double kBlindPcmError = 8;
constexpr double kMacArrayShortfall = 3;
constexpr double kCalibratedError = 1.1;
constexpr double kWorstCalibratedError = 1.35;

}  // namespace cimsim
