#include "sim/timing/other_masters/arbiter.h"

namespace cimsim {

Arbiter::Arbiter(const sc_core::sc_module_name& name, Simulation& simulation, Priority priority)
    : Process(name, simulation),
      chip_("chip", *this),
      others_("others", *this),
      favoured_(priority == Priority::low ? &chip_ : &others_),
      patient_(priority == Priority::low ? &others_ : &chip_),
      patience_(priority == Priority::equal ? 1 : OtherTraffic::kPatience) {}

sc_core::sc_time Arbiter::Inlet::on_request(MemoryRequest& request, const sc_core::sc_time& time) {
  request.of_others = this == &arbiter_->others_;
  request.posted = false;
  waiting.push_back(&request);
  if (arbiter_->can_send()) arbiter_->wake_at(std::max(arbiter_->memory_free_, to_tick(time)));
  return time;
}

bool Arbiter::can_send() const {
  return !awaits_memory_ && !(chip_.waiting.empty() && others_.waiting.empty());
}

void Arbiter::run() {
  while (can_send() && memory_free_ <= current_tick()) {
    std::deque<MemoryRequest*>& waiting = choose().waiting;
    MemoryRequest& request = *waiting.front();
    waiting.pop_front();
    awaits_memory_ = true;
    send(request);
  }
  if (can_send()) wake_at(memory_free_);
}

Arbiter::Inlet& Arbiter::choose() {
  if (favoured_->waiting.empty()) {
    passed_over_ = Bytes(0);
    return *patient_;
  }
  if (patient_->waiting.empty()) {
    // A request that comes now has to wait for this one.
    passed_over_ = favoured_->waiting.front()->bytes();
    return *favoured_;
  }
  const Bytes enough = patient_->waiting.front()->bytes() * patience_;
  if (passed_over_ >= enough) {
    passed_over_ -= enough;
    return *patient_;
  }
  passed_over_ += favoured_->waiting.front()->bytes();
  return *favoured_;
}

void Arbiter::on_taken(MemoryRequest& request, const sc_core::sc_time& time) {
  awaits_memory_ = false;
  memory_free_ = to_tick(time);
  inlet_of(request).end_request(request, time);
  if (can_send()) wake_at(memory_free_);
}

}  // namespace cimsim
