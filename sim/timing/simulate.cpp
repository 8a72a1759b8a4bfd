#include "sim/timing/simulate.h"

#include "sim/timing/cores.h"
#include "sim/timing/ddr/port.h"
#include "sim/timing/dma.h"
#include "sim/timing/sequencer.h"

namespace cimsim {

Counters simulate(const Arch& arch, CommandSource& program, const SimulationOptions& options) {
  Machine machine(arch, options);
  const std::unique_ptr<MemoryTarget> memory = options.memory
                                                   ? options.memory(machine.simulation)
                                                   : make_memory(machine.simulation, arch.ddr);
  Sequencer sequencer("sequencer", machine, program);
  Cores cores("cores", machine, sequencer);
  Dma dma("dma", machine, sequencer,
          [&cores](ActiveCommand& active, Cycles time) { cores.weights_arrive(active, time); });
  sequencer.connect(cores, dma);
  cores.connect(dma);
  dma.socket().bind(memory->socket());

  machine.simulation.run();
  sequencer.check_finished();
  ensure(machine.requests_in_memory == 0, "the memory never finished a posted write");
  return machine.recorder.finish(machine.now(), memory->background());
}

}  // namespace cimsim
