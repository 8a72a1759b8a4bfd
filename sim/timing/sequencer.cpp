#include "sim/timing/sequencer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cimsim {
namespace {

constexpr Count kSmallestWindow = 8192;
constexpr Count kLargestWindow = 262144;
constexpr Count kWindowPerCore = 64;
constexpr int kCommandsInStallReport = 4;
// Engines take the lowest id first, so each queue's ids lie above all those of the queue before.
constexpr Count kIdsOfQueue = Count{1} << 48;

/// A long list gives its memory back, or in time every place in the window would hold that much.
template <class T>
void empty_for_reuse(std::vector<T>& list) {
  constexpr std::size_t kMostKept = 32;
  list.clear();
  if (list.capacity() > kMostKept) list.shrink_to_fit();
}

}  // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, Machine& machine, int queues)
    : Process(name, machine.simulation),
      machine_(&machine),
      window_size_(
          std::clamp(kWindowPerCore * machine.kinds.cores(), kSmallestWindow, kLargestWindow)),
      queues_(to_index(queues)) {}

Sequencer::Sequencer(const sc_core::sc_module_name& name, Machine& machine, CommandSource& program)
    : Sequencer(name, machine, 1) {
  submit(0, program);
}

Sequencer::Sequencer(const sc_core::sc_module_name& name, Machine& machine, Dispatcher& dispatcher)
    : Sequencer(name, machine, dispatcher.queue_count()) {
  dispatcher_ = &dispatcher;
  alarm_ = Cycles(0);
  machine.recorder.on_request = [this](int group, int change) {
    Queue& queue = queues_[queue_of_group_.at(group)];
    queue.requests += change;
    if (queue.requests > 0 || queue.under_way > 0) return;
    // A posted write has outlasted its command.
    wake_at(current_tick());
    if (on_flushed) on_flushed();
  };
}

void Sequencer::connect(Engine& cores, Engine& dma) {
  cores_ = &cores;
  dma_ = &dma;
}

void Sequencer::submit(int queue, CommandSource& program) {
  ensure(has_finished(queue), "a queue is given a second program");
  Queue& own = queues_[queue];
  own.window.reserve(to_index(window_size_));
  own.program = &program;
  own.oldest = own.next = own.launches_read = own.launches_begun = 0;
  own.paused = own.at_rest = false;
}

void Sequencer::resume(int queue) {
  Queue& own = queues_[queue];
  own.paused = own.at_rest = false;
  for (ActiveCommand* active : std::exchange(own.held, {})) make_ready(*active);
}

void Sequencer::run() {
  const Cycles now = machine_->now();
  running_ = true;
  while (ends_.has_due(now.value())) end(*ends_.take(), now);
  run_instant_commands(now);
  while (dispatcher_ != nullptr && (any_comes_to_rest() || (alarm_ && *alarm_ <= now))) {
    alarm_ = dispatcher_->dispatch(now, *this);
    run_instant_commands(now);
  }

  launch(now);
  cores_->dispatch(now);
  dma_->dispatch(now);
  running_ = false;
  if (!ends_.empty()) wake_at(machine_->clock.tick_of(ends_.first_key()));
  if (alarm_) wake_at(machine_->tick_of(*alarm_));
  machine_->program_finished = finished();
  machine_->stop_if_finished();
}

bool Sequencer::finished() const {
  return !alarm_ && std::ranges::all_of(queues_, [this](const Queue& queue) {
    return queue.has_ended() && (dispatcher_ == nullptr || queue.at_rest);
  });
}

bool Sequencer::is_flushing() const {
  return std::ranges::any_of(
      queues_, [](const Queue& queue) { return queue.under_way == 0 && queue.requests > 0; });
}

bool Sequencer::any_comes_to_rest() {
  bool any = false;
  for (Queue& queue : queues_) {
    if (queue.at_rest || queue.under_way > 0 || queue.requests > 0) continue;
    any = queue.at_rest = true;
  }
  return any;
}

void Sequencer::run_instant_commands(Cycles now) {
  do {
    // The list grows while it is walked.
    for (std::size_t i = 0; i < instant_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      start(*instant_[i], now);
      end(*instant_[i], now);
    }
    instant_.clear();
    for (int queue = 0; queue < queues_.count(); ++queue) read_commands(queue);
  } while (!instant_.empty());
}

void Sequencer::read_commands(int queue) {
  Queue& own = queues_[queue];
  while (own.oldest < own.next && own.window[slot(own.oldest)].ended) ++own.oldest;
  while (own.program != nullptr && own.next - own.oldest < window_size_) {
    if (!own.program->next(command_)) {
      own.program = nullptr;
      return;
    }
    ensure(command_.id == own.next, "commands are not numbered in order from zero");
    if (slot(own.next) == own.window.size()) own.window.emplace_back();
    admit(queue, own.window[slot(own.next++)]);
  }
}

void Sequencer::admit(int queue, ActiveCommand& active) {
  Queue& own = queues_[queue];
  take_over(command_, active);
  active.id = queue * kIdsOfQueue + command_.id;
  active.queue = queue;
  active.launches = own.launches_read += active.kind == CommandKind::launch ? 1 : 0;
  if (dispatcher_ != nullptr && active.ddr_bytes > Bytes(0)) queue_of_group_[active.group] = queue;
  if (const char* fault = fault_of(active, machine_->kinds)) {
    throw InternalError(fmt::format("{} {}", machine_->recorder.describe(active), fault));
  }
  machine_->recorder.admitted(active);
  active.waiting_for = 0;
  for (const CommandId earlier : command_.after) {
    if (earlier < 0 || earlier >= command_.id) {
      throw InternalError(fmt::format("{} waits for command {}, which does not come before it",
                                      machine_->recorder.describe(active), earlier));
    }
    if (earlier < own.oldest || own.window[slot(earlier)].ended) continue;
    own.window[slot(earlier)].dependents.push_back(&active);
    ++active.waiting_for;
  }
  if (active.waiting_for == 0) make_ready(active);
}

Engine* Sequencer::engine_of(const ActiveCommand& active) const {
  if (active.uses_cores()) return cores_;
  return active.ddr_bytes > Bytes(0) ? dma_ : nullptr;
}

void Sequencer::make_ready(ActiveCommand& active) {
  Queue& queue = queues_[active.queue];
  if (queue.paused && active.launches > queue.launches_begun) {
    queue.held.push_back(&active);
    return;
  }
  ++queue.under_way;
  if (Engine* engine = engine_of(active)) {
    engine->enqueue(active);
  } else if (active.kind == CommandKind::launch) {
    queue.launches_begun = active.launches;
    launchers_[{active.queue, active.replica}].ready.add(active.id, &active);
  } else {
    instant_.push_back(&active);
  }
}

void Sequencer::launch(Cycles now) {
  for (auto& [owner, launcher] : launchers_) {
    if (launcher.busy || launcher.ready.empty()) continue;
    launcher.busy = true;
    ActiveCommand& active = *launcher.ready.take();
    start(active, now);
    end_at(active, now + active.busy);
  }
}

void Sequencer::start(ActiveCommand& active, Cycles now) {
  active.started = true;
  active.start = now;
  if (active.occupancy_change > Bits(0)) change_occupancy(active, now);
  machine_->recorder.started(active, now);
}

void Sequencer::end_at(ActiveCommand& active, Cycles time) {
  ends_.add(time.value(), &active);
  if (!running_) wake_at(machine_->tick_of(time));
}

void Sequencer::end(ActiveCommand& active, Cycles now) {
  active.ended = true;
  if (active.kind == CommandKind::launch) launchers_[{active.queue, active.replica}].busy = false;
  --queues_[active.queue].under_way;
  if (dispatcher_ != nullptr) dispatcher_->ended(active.queue, active.id % kIdsOfQueue);
  if (Engine* engine = engine_of(active)) engine->retire(active);
  machine_->recorder.ended(active, now);
  if (active.occupancy_change < Bits(0)) change_occupancy(active, now);
  for (ActiveCommand* dependent : active.dependents) {
    if (--dependent->waiting_for == 0) make_ready(*dependent);
  }
  empty_for_reuse(active.dependents);
  empty_for_reuse(active.transfer.runs);
}

void Sequencer::change_occupancy(const ActiveCommand& active, Cycles now) {
  Sram& sram = machine_->memory(active.memory);
  if (!sram.change_occupancy(active.occupancy_change)) {
    throw InternalError(fmt::format("in cycle {}, {} leaves the SRAM {}: {} bytes in {}",
                                    now.value(), machine_->recorder.describe(active),
                                    sram.occupancy() < Bits(0) ? "below empty" : "overfull",
                                    ceil_div(sram.occupancy().value(), 8), sram.size().value()));
  }
  if (active.memory == kSharedSram) {
    machine_->recorder.occupancy_changed(to_bytes(sram.occupancy()), now);
  } else {
    machine_->recorder.local_occupancy_changed(active, to_bytes(sram.occupancy()));
  }
}

std::string Sequencer::describe_stall(const Queue& queue) const {
  std::string report;
  int listed = 0;
  for (CommandId id = queue.oldest; id < queue.next && listed < kCommandsInStallReport; ++id) {
    const ActiveCommand& active = queue.window[slot(id)];
    if (active.ended || active.waiting_for > 0) continue;
    const char* awaited =
        active.started && active.ddr_bytes > Bytes(0) ? "the memory" : "its engine";
    report += fmt::format("; {} waits for {}", machine_->recorder.describe(active), awaited);
    if (!active.dependents.empty()) {
      report += fmt::format(" and holds up {}", machine_->recorder.describe(*active.dependents[0]));
    }
    ++listed;
  }
  return report;
}

void Sequencer::check_finished() const {
  if (finished()) return;
  std::string report = fmt::format("the simulation stalled in cycle {}", machine_->now().value());
  for (const Queue& queue : queues_) report += describe_stall(queue);
  throw InternalError(report);
}

}  // namespace cimsim
