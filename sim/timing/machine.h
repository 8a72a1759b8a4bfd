#pragma once

#include "arch/spec/arch.h"
#include "sim/timing/noc.h"
#include "sim/timing/process.h"
#include "sim/timing/record/recorder.h"
#include "sim/timing/sram.h"

namespace cimsim {

/// What the modules of one simulation share.
struct Machine {
  Machine(const Arch& chip, const SimulationOptions& options)
      : arch(chip),
        clock(Cycles(1) / chip.clock),
        sram(chip.sram),
        noc(chip),
        recorder(chip, options) {}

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
  Sram sram;
  Noc noc;
  Recorder recorder;
};

}  // namespace cimsim
