#pragma once

#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_target_socket.h>

#include "arch/spec/ddr_spec.h"
#include "sim/timing/tlm_bridge.h"

namespace example {

/// An ordinary TLM-2.0 target, which knows nothing of cimsim: one rate and one latency, no rows.
class FlatMemory : public sc_core::sc_module {
 public:
  FlatMemory(const sc_core::sc_module_name& name, double bytes_per_second,
             const sc_core::sc_time& latency)
      : sc_module(name),
        socket("socket"),
        responses_(this, &FlatMemory::respond),
        bytes_per_second_(bytes_per_second),
        latency_(latency) {
    socket.register_nb_transport_fw(this, &FlatMemory::take);
  }

  tlm_utils::simple_target_socket<FlatMemory> socket;

 private:
  /// The next request may come when this one's bytes have passed.
  tlm::tlm_sync_enum take(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                          sc_core::sc_time& delay) {
    delay += sc_core::sc_time(payload.get_data_length() / bytes_per_second_, sc_core::SC_SEC);
    responses_.notify(payload, tlm::BEGIN_RESP, delay + latency_);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  void respond(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& due) {
    tlm::tlm_phase phase = due;
    sc_core::sc_time delay;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    socket->nb_transport_bw(payload, phase, delay);
  }

  tlm_utils::peq_with_cb_and_phase<FlatMemory> responses_;
  double bytes_per_second_;
  sc_core::sc_time latency_;
};

/// What `SimulationOptions::memory` builds: the bridge, with the target bound to it.
class BridgedMemory : public cimsim::TlmBridge {
 public:
  BridgedMemory(const sc_core::sc_module_name& name, cimsim::Simulation& simulation,
                const cimsim::DdrSpec& ddr)
      : TlmBridge(name, simulation, ddr.burst),
        memory_("flat", ddr.peak_bytes_per_second(), sc_core::sc_time(50, sc_core::SC_NS)) {
    initiator().bind(memory_.socket);
  }

 private:
  FlatMemory memory_;
};

}  // namespace example
