#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <memory>
#include <vector>

#include "sim/timing/agenda.h"
#include "sim/timing/memory_request.h"
#include "sim/timing/process.h"

namespace cimsim {

/// Puts any target of the TLM-2.0 base protocol in place of the DDR model. Each run of consecutive
/// bytes becomes one generic payload, whose data means nothing. The bridge counts bursts; only the
/// target could know of activates and refreshes, so they stay at zero.
class TlmBridge : public Process, public MemoryTarget, private tlm::tlm_mm_interface {
 public:
  TlmBridge(const sc_core::sc_module_name& name, Simulation& simulation, Bytes burst);

  /// Bind this to the target.
  tlm::tlm_initiator_socket<>& initiator() { return initiator_; }
  DdrActions background() override { return {}; }

 private:
  struct Parent {
    MemoryRequest* request = nullptr;
    Count runs_left = 0;
  };
  struct Payload : tlm::tlm_generic_payload {
    std::shared_ptr<Parent> parent;
    std::vector<unsigned char> data;
  };

  sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) override;
  void run() override;
  void free(tlm::tlm_generic_payload* payload) override;
  tlm::tlm_sync_enum on_backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay);

  Payload& make_payload(Count address, Bytes length);
  void begin_request(Payload& payload);
  void on_phase(Payload& payload, bool responded, const sc_core::sc_time& delay);
  void finish(Payload& payload);

  tlm_utils::simple_initiator_socket<TlmBridge> initiator_;
  Count burst_;
  std::deque<Payload> payloads_;
  std::vector<Payload*> unused_;
  Agenda<Payload*> unsent_;
  Agenda<Payload*> responses_;
  Payload* awaiting_end_of_request_ = nullptr;
  Tick target_ready_ = 0;
};

}  // namespace cimsim
