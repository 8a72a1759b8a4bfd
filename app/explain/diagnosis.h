#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "driver/run.h"

namespace cimsim {

/// What makes a group move more bytes than its operands and results have.
enum class Trap {
  none,
  intermediate_spill,
  overflow,
  competing_weights,
  weight_reload,
  halo,
  reread,
  layout_conversion,
};

inline constexpr std::array<std::string_view, 8> kTrapNames{
    "none",   "intermediate_spill", "overflow", "competing_weights", "weight_reload", "halo",
    "reread", "layout_conversion"};

constexpr std::string_view name(Trap trap) { return kTrapNames[static_cast<std::size_t>(trap)]; }

struct Diagnosis {
  Trap trap = Trap::none;
  std::string sentence;
};

Diagnosis diagnose(const RunResult& result, std::size_t group);

/// Bytes that are moved again, spilled, or copied only for their layout.
Bytes excess_bytes(const Traffic& traffic);
/// How often a byte of the inputs, or of the weights, is read; zero if none is.
double reads_per_input_byte(const Traffic& traffic);
double reads_per_weight_byte(const Traffic& traffic);

/// The groups by falling excess, and then by falling traffic.
std::vector<std::size_t> worst_first(const RunResult& result);

/// One sentence on how much of a run's traffic is excess, and through which traps.
std::string run_verdict(const RunResult& result);

}  // namespace cimsim
