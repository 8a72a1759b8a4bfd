#include "sim/timing/simulate.h"

#include <optional>

#include "sim/timing/cores.h"
#include "sim/timing/ddr/port.h"
#include "sim/timing/dma.h"
#include "sim/timing/other_masters/other_masters.h"
#include "sim/timing/sequencer.h"

namespace cimsim {
namespace {

template <class Work>
Counters simulate_work(const Arch& arch, Work& work, const SimulationOptions& options) {
  Machine machine(arch, options);
  const std::unique_ptr<MemoryTarget> memory = options.memory
                                                   ? options.memory(machine.simulation)
                                                   : make_memory(machine.simulation, arch.ddr);
  Sequencer sequencer("sequencer", machine, work);
  Cores cores("cores", machine, sequencer);
  Dma dma("dma", machine, sequencer,
          [&cores](ActiveCommand& active, Cycles time) { cores.weights_arrive(active, time); });
  sequencer.connect(cores, dma);
  cores.connect(dma);

  // Other masters would keep a stalled simulation going for ever, and might keep the last posted
  // writes from leaving their buffer.
  const auto is_over = [&] {
    return machine.program_finished || sequencer.is_flushing() ||
           (machine.requests_in_memory == 0 && sequencer.is_asleep() && cores.is_asleep() &&
            dma.is_asleep());
  };
  std::optional<OtherMasters> others;
  if (arch.ddr.other_traffic.any()) {
    others.emplace(machine.simulation, arch, dma, *memory, is_over);
    sequencer.on_flushed = [&others] { others->go_on(); };
    sequencer.tally_others = [&others] { return others->tally(); };
  } else {
    dma.socket().bind(memory->socket());
  }

  machine.simulation.run();
  sequencer.check_finished();
  ensure(machine.requests_in_memory == 0, "the memory never finished a posted write");
  Counters counters = machine.recorder.finish(machine.now(), memory->background());
  if (others) counters.other_traffic = others->tally();
  return counters;
}

}  // namespace

Counters simulate(const Arch& arch, CommandSource& program, const SimulationOptions& options) {
  return simulate_work(arch, program, options);
}

Counters simulate(const Arch& arch, Dispatcher& dispatcher, const SimulationOptions& options) {
  return simulate_work(arch, dispatcher, options);
}

}  // namespace cimsim
