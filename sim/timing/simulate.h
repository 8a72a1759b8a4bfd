#pragma once

#include "arch/spec/arch.h"
#include "mapper/program/command.h"
#include "sim/timing/counters.h"
#include "sim/timing/dispatcher.h"
#include "sim/timing/simulation_options.h"

namespace cimsim {

/// Runs the program on SystemC models of the chip. It can be called again and again, but not from
/// two threads. Exceptions from `program` pass through unchanged. A stall or an overfull SRAM is an
/// InternalError that says who waits for what.
Counters simulate(const Arch& arch, CommandSource& program, const SimulationOptions& options);
/// Likewise for the programs that a dispatcher submits.
Counters simulate(const Arch& arch, Dispatcher& dispatcher, const SimulationOptions& options);

/// What the other masters do at their mean rate while the chip leaves the DDR to them.
OtherTally simulate_others_alone(DdrSpec ddr);

}  // namespace cimsim
