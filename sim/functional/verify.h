#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "arch/spec/arch.h"
#include "mapper/graph/storage.h"
#include "mapper/program/command.h"
#include "sim/functional/verification.h"

namespace cimsim {

struct VerifyOptions {
  std::uint64_t seed = 1;  ///< of the values and of the order of execution
  /// Called now and then with the phase and the share of it that is done.
  std::function<void(std::string_view phase, double done)> progress;
  bool warm = false;  ///< volatile memories keep what the program preloads
};

/// Executes the program on numbers, and compares every output with the reference interpreter's
/// for the network as it was written.
Verification verify(const Storage& storage, const Arch& arch, CommandSource& program,
                    const VerifyOptions& options = {});

}  // namespace cimsim
