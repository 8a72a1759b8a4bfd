#include "sim/timing/ddr/ddr.h"

namespace cimsim {

Ddr::Ddr(const sc_core::sc_module_name& name, Simulation& simulation, const DdrSpec& spec,
         FastForward fast_forward)
    : Process(name, simulation), clock_(spec.clock_period), controller_(spec, fast_forward) {}

DdrActions Ddr::background() { return controller_.background(clock_.cycle_at(current_tick())); }

sc_core::sc_time Ddr::on_request(MemoryRequest& request, const sc_core::sc_time& time) {
  const DdrCycle arrival = clock_.cycle_from(to_tick(time));
  const std::size_t number = controller_.accept(request.runs, request.is_write() ? kWrite : kRead,
                                                arrival, request.of_others);
  if (number >= unserved_.size()) unserved_.resize(number + 1);
  unserved_[number] = &request;
  request.posted = request.is_write();
  collect_served();
  sleep();
  return to_sc_time(clock_.tick_of(controller_.feed_time()));
}

void Ddr::run() {
  const DdrCycle now = clock_.cycle_at(current_tick());
  controller_.advance(now);
  collect_served();
  while (responses_.has_due(now)) respond(*responses_.take());
  sleep();
}

void Ddr::collect_served() {
  controller_.requests().take_served([this](unsigned number, const RequestTable::Request& served) {
    ensure(clock_.tick_of(served.finish) >= current_tick(), "the DDR slept past a response");
    unserved_[number]->actions = served.actions;
    responses_.add(served.finish, unserved_[number]);
  });
}

void Ddr::sleep() {
  DdrCycle next = controller_.earliest_finish();
  if (!responses_.empty()) next = std::min(next, responses_.first_key());
  // A channel that has not been advanced yet can give a bound in the past.
  if (next < kNever) wake_at(std::max(clock_.tick_of(next), current_tick()));
}

}  // namespace cimsim
