#pragma once

#include <cstdint>

namespace cimsim {

/// The SplitMix64 generator, which can jump to any step.
constexpr std::uint64_t split_mix(std::uint64_t state, std::uint64_t step) {
  std::uint64_t bits = state + (step + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

}  // namespace cimsim
