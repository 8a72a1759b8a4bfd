#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "arch/spec/arch.h"
#include "sim/timing/active_command.h"
#include "sim/timing/counters.h"
#include "sim/timing/simulation_options.h"

namespace cimsim {

/// Writes a file as the simulation goes. Calls come in order of time.
class Trace {
 public:
  virtual ~Trace() = default;
  virtual void started(const ActiveCommand& /*active*/, Cycles /*now*/) {}
  virtual void ended(const ActiveCommand& /*active*/, Cycles /*now*/) {}
  /// The command's `bytes_sent` does not include this chunk yet.
  virtual void chunk_sent(const ActiveCommand& /*active*/, std::span<const StridedRuns> /*runs*/,
                          Cycles /*now*/) {}
  virtual void chunk_arrived(Cycles /*now*/) {}
  virtual void occupancy_changed(Bytes /*occupancy*/, Cycles /*now*/) {}
  virtual void finish(const Counters& /*counters*/) {}
};

/// Each writes to its stream in `options`, which must outlive it.
std::unique_ptr<Trace> make_dram_trace(const Arch& arch, const SimulationOptions& options);
std::unique_ptr<Trace> make_timeline(const Arch& arch, const SimulationOptions& options);
std::unique_ptr<Trace> make_waveform(const Arch& arch, const SimulationOptions& options);

/// Empty if there is none.
std::string_view name_at(const std::vector<std::string>& names, int index);

}  // namespace cimsim
