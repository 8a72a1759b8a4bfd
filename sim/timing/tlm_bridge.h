#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <deque>
#include <memory>
#include <vector>

#include "sim/timing/agenda.h"
#include "sim/timing/memory_request.h"
#include "sim/timing/process.h"

namespace cimsim {

/// Puts any target of the TLM-2.0 base protocol in place of the DDR model. The data of its
/// generic payloads means nothing. The bridge counts bursts; only the target could know of
/// activates and refreshes, so they stay at zero.
class TlmBridge : public Process, public MemoryTarget, private tlm::tlm_mm_interface {
 public:
  /// What one payload holds: a run of consecutive bytes, or exactly one aligned burst.
  enum class Payloads { runs, aligned_bursts };

  TlmBridge(const sc_core::sc_module_name& name, Simulation& simulation, Bytes burst,
            Payloads payloads = Payloads::runs);

  /// Bind this to the target.
  tlm::tlm_initiator_socket<>& initiator() { return initiator_; }
  DdrActions background() override { return {}; }

 private:
  struct Parent {
    MemoryRequest* request = nullptr;
    Count untaken = 0;  ///< payloads
    Count unanswered = 0;
  };
  struct Payload : tlm::tlm_generic_payload {
    std::shared_ptr<Parent> parent;
    std::vector<unsigned char> data;
  };

  bool ends_requests_later() const override { return true; }
  sc_core::sc_time on_request(MemoryRequest& request, const sc_core::sc_time& time) override;
  void run() override;
  void free(tlm::tlm_generic_payload* payload) override;
  tlm::tlm_sync_enum on_backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                 sc_core::sc_time& delay);

  void add_payload(const std::shared_ptr<Parent>& parent, Count address, Count length, Tick time);
  void begin_request(Payload& payload);
  void on_phase(Payload& payload, bool responded, const sc_core::sc_time& delay);
  void finish(Payload& payload);

  tlm_utils::simple_initiator_socket<TlmBridge> initiator_;
  Count burst_;
  bool sends_bursts_;
  std::deque<Payload> payloads_;
  std::vector<Payload*> unused_;
  Agenda<Payload*> unsent_;
  Agenda<Payload*> responses_;
  Payload* awaiting_end_of_request_ = nullptr;
  Tick target_ready_ = 0;
};

}  // namespace cimsim
