#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "arch/arch.h"
#include "mapper/graph/storage.h"
#include "mapper/program/command.h"

namespace cimsim {

/// The program does not compute the network (exit status 1).
class VerificationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct VerifyOptions {
  std::uint64_t seed = 1;  ///< of the values and of the order of execution
  /// Called now and then with the phase and the share of it that is done.
  std::function<void(std::string_view phase, double done)> progress;
};

struct Verification {
  Count commands = 0;
  Count compared_values = 0;
  double worst_error = 0;  ///< relative to the largest value of its output
  /// From the elements that were really moved, to hold against the simulator's counters.
  Bytes ddr_read;
  Bytes ddr_written;
  Bytes sram_peak;
};

/// Executes the program on numbers, and compares every output with the reference interpreter's.
Verification verify(const Storage& storage, const Arch& arch, CommandSource& program,
                    const VerifyOptions& options = {});

}  // namespace cimsim
