#include "sim/timing/memory_request.h"

#include "common/error.h"

namespace cimsim {

Bytes MemoryRequest::bytes() const {
  Bytes sum;
  for (const StridedRuns& strided : runs) sum += strided.bytes();
  return sum;
}

void MemoryInitiator::send(MemoryRequest& request) {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  sc_core::sc_time delay = std::max(taken_at_, now) - now;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  request.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  if (socket_->nb_transport_fw(request, phase, delay) == tlm::TLM_ACCEPTED) return;
  taken_at_ = now + delay;
  on_taken(request, taken_at_);
}

tlm::tlm_sync_enum MemoryInitiator::nb_transport_bw(MemoryRequest& request, tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  if (phase == tlm::END_REQ) {
    on_taken(request, sc_core::sc_time_stamp() + delay);
    return tlm::TLM_ACCEPTED;
  }
  on_response(request);
  return tlm::TLM_COMPLETED;
}

void MemoryTarget::end_request(MemoryRequest& request, const sc_core::sc_time& time) {
  tlm::tlm_phase phase = tlm::END_REQ;
  sc_core::sc_time delay = time - sc_core::sc_time_stamp();
  socket_->nb_transport_bw(request, phase, delay);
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
  if (ends_requests_later()) return tlm::TLM_ACCEPTED;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void MemoryTarget::b_transport(MemoryRequest& /*request*/, sc_core::sc_time& /*delay*/) {
  throw InternalError("the memory takes only non-blocking transport");
}

}  // namespace cimsim
