#pragma once

#include <array>
#include <cstddef>

namespace cimsim {

/// One run of CACTI 7: a single-port scratch memory of one bank, without ECC, at 330 K.
struct SramRun {
  double read_pj = 0;
  double write_pj = 0;
  double leakage_mw = 0;  ///< subthreshold and gate
  double area_mm2 = 0;
};

/// Capacities double from 32 KiB to 32 MiB.
constexpr std::size_t kSramCapacities = 11;
constexpr double kSmallestSramRun = 32 * 1024;
constexpr std::array<double, 3> kSramNodes{22, 32, 45};
constexpr std::array<double, 2> kSramWordBytes{32, 64};

/// By SramDevice and node. Those of 22 nm and 45 nm are from CACTI's technology files; the supply
/// at 32 nm is assumed to lie between them.
constexpr std::array<std::array<double, 3>, 2> kSramVdd{{{0.8, 1.0, 1.1}, {0.8, 0.9, 1.0}}};

const SramRun& sram_run(std::size_t device, std::size_t node, std::size_t word,
                        std::size_t capacity);

}  // namespace cimsim
