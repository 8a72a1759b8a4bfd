#pragma once

#include "arch/spec/core_kinds.h"
#include "sim/timing/noc.h"
#include "sim/timing/process.h"
#include "sim/timing/record/recorder.h"
#include "sim/timing/sram.h"

namespace cimsim {

/// What the modules of one simulation share.
struct Machine {
  Machine(const Arch& chip, const SimulationOptions& options)
      : simulation(options.memory ? Simulation::Resolution::of_program
                                  : Simulation::Resolution::finest),
        arch(chip),
        clock(Cycles(1) / chip.clock),
        kinds(chip),
        sram(chip.sram.size, chip.sram.banks, chip.sram.width),
        noc(chip),
        recorder(chip, options) {
    for (Count core = 0; core < kinds.cores(); ++core) {
      const LocalSramSpec& local = kinds.at_core(core).core.local_sram;
      local_srams.emplace_back(local.size, local.banks, local.width);
    }
  }

  /// kSharedSram, or a core.
  Sram& memory(Count which) { return which == kSharedSram ? sram : local_srams[to_index(which)]; }

  /// The chip acts at the edges of its clock, so between two this is the later one.
  Cycles now() const { return Cycles(clock.cycle_from(current_tick())); }
  Tick tick_of(Cycles time) const { return clock.tick_of(time.value()); }
  /// The run ends when the program has, and the memory has answered every request.
  void stop_if_finished() const {
    if (program_finished && requests_in_memory == 0) Simulation::stop();
  }

  bool program_finished = false;
  Count requests_in_memory = 0;
  Simulation simulation;
  Arch arch;
  Clock clock;
  CoreKinds kinds;
  Sram sram;
  std::vector<Sram> local_srams;
  Noc noc;
  Recorder recorder;
};

}  // namespace cimsim
