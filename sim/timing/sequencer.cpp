#include "sim/timing/sequencer.h"

#include <fmt/core.h>

namespace cimsim {
namespace {

constexpr Count kSmallestWindow = 8192;
constexpr Count kLargestWindow = 262144;
constexpr Count kWindowPerCore = 64;
constexpr int kJobsInStallReport = 4;

bool uses_cores(const Job& job) { return job.computes() || job.kind == CommandKind::write_weights; }

/// A long list gives its memory back, or in time every place in the window would hold that much.
template <class T>
void empty_for_reuse(std::vector<T>& list) {
  constexpr std::size_t kMostKept = 32;
  list.clear();
  if (list.capacity() > kMostKept) list.shrink_to_fit();
}

/// Reuses the storage of the job that had this place in the window.
void take_over(const Command& command, Job& job) {
  job.id = command.id;
  job.kind = command.preloads ? CommandKind::join : command.kind;
  job.group = command.group;
  job.op = command.kernel && uses_cores(job) ? command.kernel->main : kNone;
  job.started = false;
  job.ended = false;
  job.occupancy_change = command.occupancy_change;
  job.evicts = command.evicts;
  job.first_core = command.slots.first_core;
  job.cores = command.kind == CommandKind::write_weights ? command.slots.cores : 1;
  job.busy = command.busy;
  job.array_busy = command.array_busy;
  job.to_core = command.to_core;
  job.from_core = command.from_core;
  job.macs = command.macs;
  job.recomputed_macs = command.recomputed_macs;
  job.array_write_bytes = command.array_write_bytes;
  job.actions = command.actions;
  job.ddr_bytes = Bytes(0);
  job.held_by_sram = false;
  if (!command.transfer) return;
  job.transfer = *command.transfer;
  for (const StridedRuns& runs : job.transfer.runs) job.ddr_bytes += runs.bytes();
}

/// Why the machine cannot run the job as it is, or nothing.
const char* fault_of(const Job& job, const Arch& arch) {
  const bool moves = job.kind == CommandKind::load || job.kind == CommandKind::store;
  const bool moves_data = job.to_core + job.from_core > Bytes(0);
  if (uses_cores(job) &&
      (job.first_core < 0 || job.cores < 1 || job.first_core + job.cores > arch.core.count)) {
    return "names a core that the chip does not have";
  }
  if (moves_data && !uses_cores(job)) return "has bytes for a core but runs on none";
  if (job.ddr_bytes == Bytes(0)) return nullptr;
  if (!moves && job.kind != CommandKind::write_weights) return "cannot have a transfer";
  if (moves_data) return "takes its weights from both the SRAM and DDR";
  const Transfer& transfer = job.transfer;
  if (transfer.repeated < Bytes(0) || transfer.repeated > job.ddr_bytes) {
    return "repeats more bytes than it moves";
  }
  const bool reads = job.kind != CommandKind::store;
  if ((transfer.repeated < job.ddr_bytes && is_read(transfer.cause) != reads) ||
      (transfer.repeated > Bytes(0) && is_read(transfer.repeat_cause) != reads)) {
    return "has a cause of the other direction";
  }
  return nullptr;
}

}  // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, Machine& machine, CommandSource& program)
    : Process(name, machine.simulation),
      machine_(&machine),
      program_(&program),
      window_size_(
          std::clamp(kWindowPerCore * machine.arch.core.count, kSmallestWindow, kLargestWindow)) {
  window_.reserve(static_cast<std::size_t>(window_size_));
}

void Sequencer::connect(Engine& cores, Engine& dma) {
  cores_ = &cores;
  dma_ = &dma;
}

void Sequencer::run() {
  const Cycles now = machine_->now();
  running_ = true;
  while (ends_.has_due(now.value())) end(*ends_.take(), now);
  do {
    // The list grows while it is walked.
    for (std::size_t i = 0; i < instant_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      start(*instant_[i], now);
      end(*instant_[i], now);
    }
    instant_.clear();
    read_commands();
  } while (!instant_.empty());

  launch(now);
  cores_->dispatch(now);
  dma_->dispatch(now);
  running_ = false;
  if (!ends_.empty()) wake_at(machine_->clock.tick_of(ends_.first_key()));
  machine_->program_finished = finished();
  machine_->stop_if_finished();
}

void Sequencer::read_commands() {
  while (oldest_ < next_ && window_[slot(oldest_)].ended) ++oldest_;
  while (!at_end_ && next_ - oldest_ < window_size_) {
    at_end_ = !program_->next(command_);
    if (at_end_) return;
    ensure(command_.id == next_, "commands are not numbered in order from zero");
    if (next_ < window_size_) window_.emplace_back();
    admit(window_[slot(next_++)]);
  }
}

void Sequencer::admit(Job& job) {
  take_over(command_, job);
  machine_->recorder.admitted(job);
  if (const char* fault = fault_of(job, machine_->arch)) {
    throw InternalError(fmt::format("{} {}", machine_->recorder.describe(job), fault));
  }
  job.waiting_for = 0;
  for (const CommandId earlier : command_.after) {
    if (earlier < 0 || earlier >= job.id) {
      throw InternalError(fmt::format("{} waits for command {}, which does not come before it",
                                      machine_->recorder.describe(job), earlier));
    }
    if (earlier < oldest_ || window_[slot(earlier)].ended) continue;
    window_[slot(earlier)].dependents.push_back(&job);
    ++job.waiting_for;
  }
  if (job.waiting_for == 0) make_ready(job);
}

Engine* Sequencer::engine_of(const Job& job) const {
  if (uses_cores(job)) return cores_;
  return job.ddr_bytes > Bytes(0) ? dma_ : nullptr;
}

void Sequencer::make_ready(Job& job) {
  if (Engine* engine = engine_of(job)) {
    engine->enqueue(job);
  } else if (job.kind == CommandKind::launch) {
    launches_.add(job.id, &job);
  } else {
    instant_.push_back(&job);
  }
}

void Sequencer::launch(Cycles now) {
  if (launching_ || launches_.empty()) return;
  launching_ = true;
  Job& job = *launches_.take();
  start(job, now);
  end_at(job, now + job.busy);
}

void Sequencer::start(Job& job, Cycles now) {
  job.started = true;
  job.start = now;
  if (job.occupancy_change > Bits(0)) change_occupancy(job, now);
  machine_->recorder.started(job, now);
}

void Sequencer::end_at(Job& job, Cycles time) {
  ends_.add(time.value(), &job);
  if (!running_) wake_at(machine_->tick_of(time));
}

void Sequencer::end(Job& job, Cycles now) {
  job.ended = true;
  if (job.kind == CommandKind::launch) launching_ = false;
  if (Engine* engine = engine_of(job)) engine->retire(job);
  machine_->recorder.ended(job, now);
  if (job.occupancy_change < Bits(0)) change_occupancy(job, now);
  for (Job* dependent : job.dependents) {
    if (--dependent->waiting_for == 0) make_ready(*dependent);
  }
  empty_for_reuse(job.dependents);
  empty_for_reuse(job.transfer.runs);
}

void Sequencer::change_occupancy(const Job& job, Cycles now) {
  Sram& sram = machine_->sram;
  if (!sram.change_occupancy(job.occupancy_change)) {
    throw InternalError(fmt::format("in cycle {}, {} leaves the SRAM {}: {} bytes in {}",
                                    now.value(), machine_->recorder.describe(job),
                                    sram.occupancy() < Bits(0) ? "below empty" : "overfull",
                                    ceil_div(sram.occupancy().value(), 8), sram.size().value()));
  }
  machine_->recorder.occupancy_changed(to_bytes(sram.occupancy()), now);
}

void Sequencer::check_finished() const {
  if (finished()) return;
  std::string report = fmt::format("the simulation stalled in cycle {}", machine_->now().value());
  int listed = 0;
  for (CommandId id = oldest_; id < next_ && listed < kJobsInStallReport; ++id) {
    const Job& job = window_[slot(id)];
    if (job.ended || job.waiting_for > 0) continue;
    const char* awaited = job.started && job.ddr_bytes > Bytes(0) ? "the memory" : "its engine";
    report += fmt::format("; {} waits for {}", machine_->recorder.describe(job), awaited);
    if (!job.dependents.empty()) {
      report += fmt::format(" and holds up {}", machine_->recorder.describe(*job.dependents[0]));
    }
    ++listed;
  }
  throw InternalError(report);
}

}  // namespace cimsim
