#include "sim/timing/cores.h"

namespace cimsim {
namespace {

/// A longer command has larger chunks, so that its cost to the host stays bounded.
constexpr Count kMostChunksOfCommand = 32;

CoreSpan span_of(const Job& job) { return {job.first_core, job.cores}; }

/// The part of `total` that falls to one of `chunks`.
Count share(Count total, Count chunk, Count chunks) {
  return chunks == 1 ? total : scale(total, chunk + 1, chunks) - scale(total, chunk, chunks);
}

}  // namespace

Cores::Cores(const sc_core::sc_module_name& name, Machine& machine, JobProgress& progress)
    : Process(name, machine.simulation),
      machine_(&machine),
      progress_(&progress),
      cores_(static_cast<std::size_t>(machine.arch.core.count)) {}

std::span<Cores::Core> Cores::cores_of(const Job& job) {
  return std::span(cores_).subspan(static_cast<std::size_t>(job.first_core),
                                   static_cast<std::size_t>(job.cores));
}

void Cores::enqueue(Job& job) {
  const std::span<Core> cores = cores_of(job);
  for (Core& core : cores) {
    (job.computes() ? core.ready_to_compute : core.ready_to_write).add(job.id, &job);
  }
  (job.computes() ? changed_engines_ : changed_ports_).push_back(cores.data());
}

void Cores::retire(Job& job) {
  for (Core& core : cores_of(job)) {
    if (job.computes()) {
      core.computing = false;
      changed_engines_.push_back(&core);
    } else {
      --core.writes;
      changed_ports_.push_back(&core);
    }
  }
  Actions& actions = machine_->recorder.actions(job);
  actions.sram_read += job.to_core;
  actions.sram_written += job.from_core;
  actions.noc_byte_hops +=
      (job.to_core + job.from_core + job.ddr_bytes).value() * machine_->noc.links(span_of(job));
}

void Cores::dispatch(Cycles now) {
  for (Core* core : changed_engines_) {
    if (core->computing || core->ready_to_compute.empty()) continue;
    core->computing = true;
    start_flow(*core->ready_to_compute.take(), now);
  }
  changed_engines_.clear();

  // Starting a write changes its ports again, so the list grows while it is walked.
  const Job* refused = nullptr;
  for (std::size_t i = 0; i < changed_ports_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const Agenda<Job*>& ready = changed_ports_[i]->ready_to_write;
    if (ready.empty() || ready.first() == refused) continue;
    Job& job = *ready.first();
    refused = ports_admit(job) ? nullptr : &job;
    if (refused == nullptr) start_write(job, now);
  }
  changed_ports_.clear();
  if (!flows_.empty()) wake_at(machine_->clock.tick_of(flows_.first_key()));
}

/// A write from DDR may be fetched while the port finishes another, which hides the DDR's latency.
bool Cores::ports_admit(const Job& job) {
  const int room = job.ddr_bytes > Bytes(0) ? 2 : 1;
  return std::ranges::all_of(cores_of(job), [&](const Core& core) {
    return core.writes < room && core.ready_to_write.first() == &job;
  });
}

void Cores::start_write(Job& job, Cycles now) {
  for (Core& core : cores_of(job)) {
    core.ready_to_write.take();
    ++core.writes;
    if (!core.ready_to_write.empty()) changed_ports_.push_back(&core);
  }
  if (job.ddr_bytes > Bytes(0)) {
    dma_->enqueue(job);
  } else {
    start_flow(job, now);
  }
}

void Cores::weights_arrive(Job& job, Cycles time) {
  Cycles start = job.start;
  for (const Core& core : cores_of(job)) start = std::max(start, core.written_by);
  const Cycles written = std::max(start + job.busy, time);
  for (Core& core : cores_of(job)) core.written_by = written;
  progress_->end_at(job, written + machine_->noc.latency(span_of(job)));
}

void Cores::start_flow(Job& job, Cycles now) {
  progress_->start(job, now);
  const Count chunks =
      transfer_time(std::max(job.to_core, job.from_core), machine_->arch.dma.chunk).value();
  move_chunk({.job = &job, .chunks = std::clamp<Count>(chunks, 1, kMostChunksOfCommand)}, now);
}

void Cores::run() {
  const Cycles now = machine_->now();
  while (flows_.has_due(now.value())) move_chunk(flows_.take(), now);
  if (!flows_.empty()) wake_at(machine_->clock.tick_of(flows_.first_key()));
}

void Cores::move_chunk(Flow flow, Cycles now) {
  Job& job = *flow.job;
  Noc& noc = machine_->noc;
  Sram& sram = machine_->sram;
  const auto part = [&](Count total) { return share(total, flow.moved, flow.chunks); };
  const Cycles outward = noc.to_cores(now, now, span_of(job), part(noc.flits(job.to_core)));
  const Cycles inward = noc.from_core(now, job.first_core, part(noc.flits(job.from_core)));
  const Cycles banks = sram.access(now, part(sram.words(job.to_core) + sram.words(job.from_core)));
  const Cycles through = std::max({outward, inward, banks});
  job.held_by_sram = banks > std::max(outward, inward);

  if (++flow.moved < flow.chunks) {
    // A core asks for data no faster than it uses it.
    const Cycles needed = job.start + Cycles(scale(job.busy.value(), flow.moved, flow.chunks));
    flows_.add(std::max(through, needed).value(), flow);
  } else if (job.computes()) {
    progress_->end_at(job, std::max(job.start + job.busy, through) + noc.latency(span_of(job)));
  } else {
    weights_arrive(job, through);
  }
}

}  // namespace cimsim
