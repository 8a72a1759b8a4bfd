#include "sim/timing/ddr/replay.h"

#include <cmath>
#include <deque>

#include "sim/timing/ddr/port.h"

namespace cimsim {
namespace {

class TracePlayer : public Process, public MemoryInitiator {
 public:
  TracePlayer(const sc_core::sc_module_name& name, Simulation& simulation,
              std::span<const DdrAccess> accesses)
      : Process(name, simulation), accesses_(accesses) {}

  const DdrActions& actions() const { return actions_; }
  bool finished() const { return accesses_.empty() && unused_.size() == requests_.size(); }

 private:
  Tick next_turn() const {
    return std::max<Tick>(to_tick(taken_at()), std::llround(accesses_[0].arrival / tick_length()));
  }

  void run() override {
    while (!accesses_.empty() && next_turn() <= current_tick()) {
      if (unused_.empty()) unused_.push_back(&requests_.emplace_back());
      MemoryRequest& request = *unused_.back();
      unused_.pop_back();
      request.set_command(accesses_[0].write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
      request.runs.assign(1, accesses_[0].runs);
      accesses_ = accesses_.subspan(1);
      send(request);
    }
    if (!accesses_.empty()) wake_at(next_turn());
  }

  void on_response(MemoryRequest& request) override {
    actions_ += request.actions;
    unused_.push_back(&request);
    if (finished()) Simulation::stop();
  }

  std::span<const DdrAccess> accesses_;
  std::deque<MemoryRequest> requests_;
  std::vector<MemoryRequest*> unused_;
  DdrActions actions_;
};

}  // namespace

DdrReplay replay(const DdrSpec& spec, std::span<const DdrAccess> accesses,
                 FastForward fast_forward) {
  Simulation simulation;
  const std::unique_ptr<MemoryTarget> ddr = make_memory(simulation, spec, fast_forward);
  TracePlayer player("player", simulation, accesses);
  player.socket().bind(ddr->socket());
  simulation.run();
  ensure(player.finished(), "the DDR left a transfer unanswered");

  DdrReplay result;
  for (const DdrAccess& access : accesses) result.useful_bytes += access.runs.bytes();
  result.actions = player.actions();
  result.actions += ddr->background();
  result.bus_bytes = spec.burst * (result.actions.read_bursts + result.actions.write_bursts);
  result.cycles = Clock(spec.clock_period).cycle_at(current_tick());
  result.time = spec.clock_period * static_cast<double>(result.cycles);
  return result;
}

}  // namespace cimsim
