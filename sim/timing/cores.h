#pragma once

#include <span>
#include <vector>

#include "sim/timing/agenda.h"
#include "sim/timing/job.h"
#include "sim/timing/machine.h"

namespace cimsim {

/// Every core's compute engine and weight-write port, under one process. It wakes to move the next
/// chunk of a command between the SRAM and its cores.
class Cores : public Process, public Engine {
 public:
  Cores(const sc_core::sc_module_name& name, Machine& machine, JobProgress& progress);

  /// Weights from DDR are handed to `dma`, which calls `weights_arrive`.
  void connect(Engine& dma) { dma_ = &dma; }
  void weights_arrive(Job& job, Cycles time);

  void enqueue(Job& job) override;
  void retire(Job& job) override;
  void dispatch(Cycles now) override;

 private:
  struct Core {
    Agenda<Job*> ready_to_compute;
    Agenda<Job*> ready_to_write;
    bool computing = false;
    int writes = 0;     ///< that the port has admitted
    Cycles written_by;  ///< when the port finishes the writes whose data is on its way
  };
  /// A command's bytes on their way, in equal chunks.
  struct Flow {
    Job* job = nullptr;
    Count chunks = 1;
    Count moved = 0;
  };

  std::span<Core> cores_of(const Job& job);
  void run() override;
  void start_write(Job& job, Cycles now);
  bool ports_admit(const Job& job);
  void start_flow(Job& job, Cycles now);
  void move_chunk(Flow flow, Cycles now);

  Machine* machine_;
  JobProgress* progress_;
  Engine* dma_ = nullptr;
  std::vector<Core> cores_;
  std::vector<Core*> changed_engines_;
  std::vector<Core*> changed_ports_;
  Agenda<Flow> flows_;
};

}  // namespace cimsim
