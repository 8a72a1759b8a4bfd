#pragma once

#include <span>
#include <vector>

#include "sim/timing/active_command.h"
#include "sim/timing/agenda.h"
#include "sim/timing/machine.h"

namespace cimsim {

/// Every core's compute engine and weight-write port, under one process. It wakes to move the next
/// chunk of a command between the SRAMs and its cores.
class Cores : public Process, public Engine {
 public:
  Cores(const sc_core::sc_module_name& name, Machine& machine, CommandProgress& progress);

  /// Weights from DDR are handed to `dma`, which calls `weights_arrive`.
  void connect(Engine& dma) { dma_ = &dma; }
  void weights_arrive(ActiveCommand& active, Cycles time);

  void enqueue(ActiveCommand& active) override;
  void retire(ActiveCommand& active) override;
  void dispatch(Cycles now) override;

 private:
  struct Core {
    Agenda<ActiveCommand*> ready_to_compute;
    Agenda<ActiveCommand*> ready_to_write;
    bool computing = false;
    int writes = 0;     ///< that the port has admitted
    Cycles written_by;  ///< when the port finishes the writes whose data is on its way
  };
  /// A command's bytes on their way, in equal chunks.
  struct Flow {
    ActiveCommand* active = nullptr;
    Count chunks = 1;
    Count moved = 0;
  };

  std::span<Core> cores_of(const ActiveCommand& active);
  Cycles latency_of(const ActiveCommand& active) const;
  void run() override;
  void start_write(ActiveCommand& active, Cycles now);
  bool ports_admit(const ActiveCommand& active);
  void start_flow(ActiveCommand& active, Cycles now);
  void move_chunk(Flow flow, Cycles now);

  Machine* machine_;
  CommandProgress* progress_;
  Engine* dma_ = nullptr;
  std::vector<Core> cores_;
  std::vector<Core*> changed_engines_;
  std::vector<Core*> changed_ports_;
  Agenda<Flow> flows_;
};

}  // namespace cimsim
