// What libFuzzer calls. $CIMSIM_FUZZ_TARGET names the reader; see scripts/fuzz.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/onnx_mutator.h"
#include "tests/fuzz/targets.h"

namespace {

const cimsim::FuzzTarget& chosen_target() {
  const char* name = std::getenv("CIMSIM_FUZZ_TARGET");
  for (const cimsim::FuzzTarget& target : cimsim::fuzz_targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("CIMSIM_FUZZ_TARGET names no target");
}

std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen_target().accepts(as_text(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  if (chosen_target().name == "onnx" && seed % 8 != 0) {
    const std::string model = cimsim::mutate_onnx(as_text(data, size), seed);
    if (!model.empty() && model.size() <= room) {
      std::ranges::copy(model, data);
      return model.size();
    }
  }
  return LLVMFuzzerMutate(data, size, room);
}
}
