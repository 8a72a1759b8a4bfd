#pragma once

#include <memory>

#include "arch/spec/ddr_spec.h"
#include "sim/timing/agenda.h"
#include "sim/timing/ddr/controller.h"
#include "sim/timing/memory_request.h"
#include "sim/timing/process.h"

namespace cimsim {

/// A plain link in the DDR's place. Requests cross it one after the other at its rate, in either
/// direction, and each is answered one latency after its last byte.
class Port : public Process, public MemoryTarget {
 public:
  Port(const sc_core::sc_module_name& name, Simulation& simulation, const DdrSpec& spec);

  DdrActions background() override { return {}; }

 private:
  sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) override;
  void run() override;

  Clock picoseconds_;
  BytesPerSecond rate_;
  Count latency_;
  Count free_ = 0;  ///< when the link will have moved all that it has taken
  Agenda<MemoryRequest*> responses_;
};

/// The DDR or the port that the spec describes.
std::unique_ptr<MemoryTarget> make_memory(Simulation& simulation, const DdrSpec& spec,
                                          FastForward fast_forward = FastForward::on);

}  // namespace cimsim
