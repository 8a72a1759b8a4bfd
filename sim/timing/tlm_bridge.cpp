#include "sim/timing/tlm_bridge.h"

#include <fmt/core.h>

namespace cimsim {

TlmBridge::TlmBridge(const sc_core::sc_module_name& name, Simulation& simulation, Bytes burst,
                     Payloads payloads)
    : Process(name, simulation),
      initiator_("initiator"),
      burst_(burst.value()),
      sends_bursts_(payloads == Payloads::aligned_bursts) {
  initiator_.register_nb_transport_bw(this, &TlmBridge::on_backward);
}

sc_core::sc_time TlmBridge::on_request(MemoryRequest& request, const sc_core::sc_time& time) {
  const auto parent = std::make_shared<Parent>(Parent{.request = &request});
  Count bursts = 0;
  for (const StridedRuns& strided : request.runs) {
    for (Count run = 0; run < strided.runs; ++run) {
      const Count address = strided.address + run * strided.stride;
      const Count first = address / burst_;
      const Count end = ceil_div(address + strided.run.value(), burst_);
      bursts += end - first;
      if (sends_bursts_) {
        for (Count burst = first; burst < end; ++burst)
          add_payload(parent, burst * burst_, burst_, to_tick(time));
      } else {
        add_payload(parent, address, strided.run.value(), to_tick(time));
      }
    }
  }
  request.actions = {};
  (request.is_write() ? request.actions.write_bursts : request.actions.read_bursts) = bursts;
  wake_at(to_tick(time));
  return time;
}

void TlmBridge::add_payload(const std::shared_ptr<Parent>& parent, Count address, Count length,
                            Tick time) {
  if (unused_.empty()) unused_.push_back(&payloads_.emplace_back());
  Payload& payload = *unused_.back();
  unused_.pop_back();
  payload.set_mm(this);
  payload.acquire();
  payload.data.resize(static_cast<std::size_t>(length));
  payload.set_address(static_cast<sc_dt::uint64>(address));
  payload.set_data_ptr(payload.data.data());
  payload.set_data_length(static_cast<unsigned>(length));
  payload.set_streaming_width(payload.get_data_length());
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  payload.set_command(parent->request->get_command());
  payload.parent = parent;
  ++parent->untaken;
  ++parent->unanswered;
  unsent_.add(time, &payload);
}

void TlmBridge::free(tlm::tlm_generic_payload* payload) {
  payload->reset();
  unused_.push_back(static_cast<Payload*>(payload));
}

void TlmBridge::run() {
  const Tick now = current_tick();
  while (awaiting_end_of_request_ == nullptr && target_ready_ <= now && unsent_.has_due(now)) {
    begin_request(*unsent_.take());
  }
  while (responses_.has_due(now)) finish(*responses_.take());
  if (!responses_.empty()) wake_at(responses_.first_key());
  if (awaiting_end_of_request_ == nullptr && !unsent_.empty()) {
    wake_at(std::max(target_ready_, unsent_.first_key()));
  }
}

void TlmBridge::begin_request(Payload& payload) {
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  awaiting_end_of_request_ = &payload;
  const tlm::tlm_sync_enum status = initiator_->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  on_phase(payload, status == tlm::TLM_COMPLETED || phase == tlm::BEGIN_RESP, delay);
  if (status == tlm::TLM_UPDATED && phase == tlm::BEGIN_RESP) {
    phase = tlm::END_RESP;
    initiator_->nb_transport_fw(payload, phase, delay);
  }
}

tlm::tlm_sync_enum TlmBridge::on_backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  on_phase(static_cast<Payload&>(payload), phase == tlm::BEGIN_RESP, delay);
  return phase == tlm::BEGIN_RESP ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
}

/// A response implies the end of its request.
void TlmBridge::on_phase(Payload& payload, bool responded, const sc_core::sc_time& delay) {
  const Tick time = current_tick() + to_tick(delay);
  if (awaiting_end_of_request_ == &payload) {
    awaiting_end_of_request_ = nullptr;
    target_ready_ = time;
    if (--payload.parent->untaken == 0) end_request(*payload.parent->request, to_sc_time(time));
  }
  if (responded) responses_.add(time, &payload);
  wake_at(time);
}

void TlmBridge::finish(Payload& payload) {
  if (!payload.is_response_ok()) {
    throw InternalError(fmt::format("the memory answered {} at address {}",
                                    payload.get_response_string(), payload.get_address()));
  }
  if (--payload.parent->unanswered == 0) respond(*payload.parent->request);
  payload.release();
}

}  // namespace cimsim
