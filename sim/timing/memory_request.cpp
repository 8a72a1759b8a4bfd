#include "sim/timing/memory_request.h"

#include "common/error.h"

namespace cimsim {

void MemoryInitiator::send(MemoryRequest& request) {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  sc_core::sc_time delay = std::max(taken_at_, now) - now;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  request.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  socket_->nb_transport_fw(request, phase, delay);
  taken_at_ = now + delay;
}

tlm::tlm_sync_enum MemoryInitiator::nb_transport_bw(MemoryRequest& request,
                                                    tlm::tlm_phase& /*phase*/,
                                                    sc_core::sc_time& /*delay*/) {
  on_response(request);
  return tlm::TLM_COMPLETED;
}

void MemoryTarget::respond(MemoryRequest& request) {
  tlm::tlm_phase phase = tlm::BEGIN_RESP;
  sc_core::sc_time delay;
  request.set_response_status(tlm::TLM_OK_RESPONSE);
  socket_->nb_transport_bw(request, phase, delay);
}

tlm::tlm_sync_enum MemoryTarget::nb_transport_fw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                 sc_core::sc_time& delay) {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  delay = on_request(request, now + delay) - now;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void MemoryTarget::b_transport(MemoryRequest& /*request*/, sc_core::sc_time& /*delay*/) {
  throw InternalError("the memory takes only non-blocking transport");
}

}  // namespace cimsim
