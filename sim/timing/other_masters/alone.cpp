#include <cmath>

#include "sim/timing/ddr/port.h"
#include "sim/timing/other_masters/traffic_source.h"
#include "sim/timing/simulate.h"

namespace cimsim {
namespace {

// Enough to go round the banks several times, and to meet dozens of refreshes.
constexpr double kChunksAlone = 1000;
constexpr Seconds kShortestAlone{100e-6};
constexpr Seconds kLongestAlone{1000};

/// Stops the simulation at a given time.
class Timer : public Process {
 public:
  Timer(const sc_core::sc_module_name& name, Simulation& simulation, Seconds time)
      : Process(name, simulation), end_(std::llround(time / tick_length())) {}

 private:
  void run() override { current_tick() < end_ ? wake_at(end_) : Simulation::stop(); }

  Tick end_;
};

}  // namespace

OtherTally simulate_others_alone(DdrSpec ddr) {
  OtherTraffic& others = ddr.other_traffic;
  others.rate = others.mean_rate();
  const Seconds time(kChunksAlone * others.chunk.real() /
                     std::min(others.rate.value(), ddr.peak_bytes_per_second()));
  Simulation simulation;
  const std::unique_ptr<MemoryTarget> memory = make_memory(simulation, ddr);
  TrafficSource source("others", simulation, ddr, [] { return false; });
  source.socket().bind(memory->socket());
  const Timer timer("timer", simulation, std::clamp(time, kShortestAlone, kLongestAlone));
  simulation.run();
  return source.tally(others.chunk);
}

}  // namespace cimsim
