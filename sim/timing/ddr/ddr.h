#pragma once

#include <vector>

#include "sim/timing/agenda.h"
#include "sim/timing/ddr/controller.h"
#include "sim/timing/memory_request.h"
#include "sim/timing/process.h"

namespace cimsim {

/// The DDR as a TLM-2.0 target. It responds when a request's last data has left the bus, and wakes
/// only when a request can have finished.
class Ddr : public Process, public MemoryTarget {
 public:
  Ddr(const sc_core::sc_module_name& name, Simulation& simulation, const DdrSpec& spec,
      FastForward fast_forward = FastForward::on);

  DdrActions background() override;

 private:
  sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) override;
  void run() override;
  void collect_served();
  void sleep();

  Clock clock_;
  DdrController controller_;
  std::vector<MemoryRequest*> unserved_;  ///< by the controller's number
  Agenda<MemoryRequest*> responses_;
};

}  // namespace cimsim
