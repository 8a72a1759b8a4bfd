#pragma once

#include <string>
#include <vector>

#include "arch/spec/arch.h"
#include "sim/timing/simulate.h"

namespace cimsim {

/// A chip whose figures are easy to work out. The chip and the DDR share a 1 ns clock. The DDR is
/// one channel of hbm2_1ch: 64 bytes in 2 cycles, rows of 2 KiB, tRCD = CL = 14, CWL = 4. There are
/// 16 cores on 8 spokes of 32 bytes, with 3 cycles a hop, and 4 banks of 32 bytes.
Arch simple_chip(const std::vector<std::string>& overrides = {});

/// On that chip, what a core next to the SRAM adds to each command.
constexpr Count kHop = 3;
/// From asking for one burst of a closed bank until it has left the bus: 1 + tRCD + CL + 2.
constexpr Count kFirstRead = 31;
constexpr Count kFirstWrite = 21;
constexpr Count kBurst = 2;

/// A program written out by hand. Each method adds a command and returns it.
class ListedProgram : public CommandSource {
 public:
  Command& add(CommandKind kind, std::vector<CommandId> after = {});
  Command& multiply(Count core, Count busy, Count to_core = 0, Count from_core = 0);
  Command& load(Count address, Count bytes);
  Command& store(Count address, Count bytes);
  Command& write_from_sram(Count first_core, Count cores, Count busy, Count bytes);
  Command& write_from_ddr(Count first_core, Count cores, Count busy, Count address, Count bytes);

  bool next(Command& command) override;
  Counters run(const Arch& arch, SimulationOptions options = {});
  Count cycles(const Arch& arch) { return run(arch).total.cycles.value(); }

 private:
  std::vector<Command> commands_;
  std::size_t position_ = 0;
};

/// The end of a group's last command.
inline Count end_of(const Counters& counters, std::size_t group) {
  Cycles end;
  for (std::size_t i = 0; i <= group; ++i) end += counters.groups[i].cycles;
  return end.value();
}

inline Count time_in(const Tally& tally, Activity activity) {
  return tally.time[static_cast<std::size_t>(activity)].value();
}

}  // namespace cimsim
