#pragma once

#include <deque>

#include "arch/spec/other_traffic.h"
#include "sim/timing/memory_request.h"
#include "sim/timing/process.h"

namespace cimsim {

/// Lets the chip's DMA and the other masters share one memory. Whenever the memory has taken a
/// request, the arbiter chooses the next. Each master's requests keep their order.
class Arbiter : public Process, public MemoryInitiator {
 public:
  /// `priority` is that of the other masters.
  Arbiter(const sc_core::sc_module_name& name, Simulation& simulation, Priority priority);

  MemoryTargetSocket& for_chip() { return chip_.socket(); }
  MemoryTargetSocket& for_others() { return others_.socket(); }

 private:
  /// Where one master's requests wait.
  class Inlet : public sc_core::sc_module, public MemoryTarget {
   public:
    Inlet(const sc_core::sc_module_name& name, Arbiter& arbiter)
        : sc_module(name), arbiter_(&arbiter) {}

    DdrActions background() override { return {}; }
    using MemoryTarget::end_request;
    using MemoryTarget::respond;

    std::deque<MemoryRequest*> waiting;

   private:
    bool ends_requests_later() const override { return true; }
    sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) override;

    Arbiter* arbiter_;
  };

  void run() override;
  void on_taken(MemoryRequest& request, const sc_core::sc_time& time) override;
  void on_response(MemoryRequest& request) override { inlet_of(request).respond(request); }

  Inlet& inlet_of(const MemoryRequest& request) { return request.of_others ? others_ : chip_; }
  bool can_send() const;
  Inlet& choose();

  Inlet chip_;
  Inlet others_;
  Inlet* favoured_;
  Inlet* patient_;
  Count patience_;
  Bytes passed_over_;  ///< what the favoured master has sent while the other waited
  bool awaits_memory_ = false;
  Tick memory_free_ = 0;
};

}  // namespace cimsim
