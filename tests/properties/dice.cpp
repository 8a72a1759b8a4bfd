#include "tests/properties/dice.h"

#include <cstdlib>
#include <numeric>
#include <string>

namespace cimsim {
namespace {

std::uint64_t from_environment(const char* name, Count fallback) {
  const char* text = std::getenv(name);
  return text == nullptr ? static_cast<std::uint64_t>(fallback) : std::stoull(text);
}

}  // namespace

std::vector<std::uint64_t> case_seeds(Count usual_count) {
  std::vector<std::uint64_t> seeds(from_environment("CIMSIM_CASES", usual_count));
  std::iota(seeds.begin(), seeds.end(), from_environment("CIMSIM_FIRST_SEED", 0));
  return seeds;
}

}  // namespace cimsim
