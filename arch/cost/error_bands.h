#pragma once

#include <array>
#include <string>
#include <string_view>

#include "arch/cost/chip.h"

// How far the costs are from silicon. Tests hold these figures to the data in docs/validation/.

namespace cimsim {

/// Four of five measured energies lie between these multiples of the modelled one.
struct Band {
  double low = 1;
  double high = 1;
};

/// Of published macros, each from a fit without its own paper. Papers report good cases, so the
/// band reaches as far up as the data does down.
constexpr Band kMacroBand{0.27, 1 / 0.27};
constexpr double kBlindMacroError = 1.8;  ///< in the median
/// Likewise, of the RRAM and PCM macros among them.
constexpr Band kNonVolatileBand{1 / 8.65, 8.65};
constexpr double kBlindRramError = 2.9;
constexpr double kBlindPcmError = 6;
constexpr double kBlindMacroAreaError = 1.9;
/// Of published whole chips, to which nothing was fitted.
constexpr Band kChipBand{0.41, 3.46};
/// An assumption, since no DRAM was measured: published figures differ about twofold.
constexpr Band kDdrBand{0.7, 1.4};

/// For what such macros spend on computing, unless the hardware file gives the figure.
Band blind_band(const MacroSpec& macro);

/// Of `Chip::macro_peak_tops_per_watt`: the measured figure over the modelled one.
Band macro_peak_band(const Chip& chip, Count activation_bits, Count weight_bits);

inline constexpr std::array<std::string_view, 3> kCostBasisNames{"blind", "calibrated",
                                                                 "overridden"};

/// Where the energy of the chip's macros comes from.
struct MacroCostBasis {
  std::string name;      ///< one of kCostBasisNames
  std::string sentence;  ///< with what is known of such costs against silicon
};

/// Among several kinds of core, the name is that of the least certain.
MacroCostBasis macro_cost_basis(const Chip& chip);

}  // namespace cimsim
