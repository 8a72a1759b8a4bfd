#include "sim/timing/cores.h"

namespace cimsim {
namespace {

/// A longer command has larger chunks, so that its cost to the host stays bounded.
constexpr Count kMostChunksOfCommand = 32;

CoreSpan span_of(const ActiveCommand& active) { return {active.first_core, active.cores}; }

/// The part of `total` that falls to one of `chunks`.
Count share(Count total, Count chunk, Count chunks) {
  if (chunks == 1 || total == 0) return total;
  return scale(total, chunk + 1, chunks) - scale(total, chunk, chunks);
}

}  // namespace

Cores::Cores(const sc_core::sc_module_name& name, Machine& machine, CommandProgress& progress)
    : Process(name, machine.simulation),
      machine_(&machine),
      progress_(&progress),
      cores_(to_index(machine.kinds.cores())) {}

std::span<Cores::Core> Cores::cores_of(const ActiveCommand& active) {
  return std::span(cores_).subspan(static_cast<std::size_t>(active.first_core),
                                   static_cast<std::size_t>(active.cores));
}

void Cores::enqueue(ActiveCommand& active) {
  const std::span<Core> cores = cores_of(active);
  for (Core& core : cores) {
    (active.computes() ? core.ready_to_compute : core.ready_to_write).add(active.id, &active);
  }
  (active.computes() ? changed_engines_ : changed_ports_).push_back(cores.data());
}

void Cores::retire(ActiveCommand& active) {
  for (Core& core : cores_of(active)) {
    if (active.computes()) {
      core.computing = false;
      changed_engines_.push_back(&core);
    } else {
      --core.writes;
      changed_ports_.push_back(&core);
    }
  }
  Actions& actions = machine_->recorder.actions(active);
  actions.sram_read += active.to_core;
  actions.sram_written += active.from_core;
  actions.noc_byte_hops += (active.to_core + active.from_core + active.ddr_bytes).value() *
                           machine_->noc.links(span_of(active));
  for (const bool write : {false, true}) {
    const LocalAccess& access = write ? active.local_write : active.local_read;
    if (access.bytes == Bytes(0)) continue;
    machine_->recorder.local_access(active, access, write);
    actions.noc_byte_hops +=
        access.bytes.value() * machine_->noc.links_between(active.first_core, access.core);
  }
}

/// To the SRAM, which the sequencer's word comes from too, or to another core if that is farther.
Cycles Cores::latency_of(const ActiveCommand& active) const {
  Cycles latency = machine_->noc.latency(span_of(active));
  for (const LocalAccess& access : {active.local_read, active.local_write}) {
    if (access.bytes == Bytes(0)) continue;
    latency = std::max(latency, machine_->noc.latency_between(active.first_core, access.core));
  }
  return latency;
}

void Cores::dispatch(Cycles now) {
  for (Core* core : changed_engines_) {
    if (core->computing || core->ready_to_compute.empty()) continue;
    core->computing = true;
    start_flow(*core->ready_to_compute.take(), now);
  }
  changed_engines_.clear();

  // Starting a write changes its ports again, so the list grows while it is walked.
  const ActiveCommand* refused = nullptr;
  for (std::size_t i = 0; i < changed_ports_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    const Agenda<ActiveCommand*>& ready = changed_ports_[i]->ready_to_write;
    if (ready.empty() || ready.first() == refused) continue;
    ActiveCommand& active = *ready.first();
    refused = ports_admit(active) ? nullptr : &active;
    if (refused == nullptr) start_write(active, now);
  }
  changed_ports_.clear();
  if (!flows_.empty()) wake_at(machine_->clock.tick_of(flows_.first_key()));
}

/// A write from DDR may be fetched while the port finishes another, which hides the DDR's latency.
bool Cores::ports_admit(const ActiveCommand& active) {
  const int room = active.ddr_bytes > Bytes(0) ? 2 : 1;
  return std::ranges::all_of(cores_of(active), [&](const Core& core) {
    return core.writes < room && core.ready_to_write.first() == &active;
  });
}

void Cores::start_write(ActiveCommand& active, Cycles now) {
  for (Core& core : cores_of(active)) {
    core.ready_to_write.take();
    ++core.writes;
    if (!core.ready_to_write.empty()) changed_ports_.push_back(&core);
  }
  if (active.ddr_bytes > Bytes(0)) {
    dma_->enqueue(active);
  } else {
    start_flow(active, now);
  }
}

void Cores::weights_arrive(ActiveCommand& active, Cycles time) {
  Cycles start = active.start;
  for (const Core& core : cores_of(active)) start = std::max(start, core.written_by);
  const Cycles written = std::max(start + active.busy, time);
  for (Core& core : cores_of(active)) core.written_by = written;
  progress_->end_at(active, written + latency_of(active));
}

void Cores::start_flow(ActiveCommand& active, Cycles now) {
  progress_->start(active, now);
  const Count chunks = transfer_time(std::max({active.to_core, active.from_core,
                                               active.local_read.bytes, active.local_write.bytes}),
                                     machine_->arch.dma.chunk)
                           .value();
  move_chunk({.active = &active, .chunks = std::clamp<Count>(chunks, 1, kMostChunksOfCommand)},
             now);
}

void Cores::run() {
  const Cycles now = machine_->now();
  while (flows_.has_due(now.value())) move_chunk(flows_.take(), now);
  if (!flows_.empty()) wake_at(machine_->clock.tick_of(flows_.first_key()));
}

void Cores::move_chunk(Flow flow, Cycles now) {
  ActiveCommand& active = *flow.active;
  Noc& noc = machine_->noc;
  Sram& sram = machine_->sram;
  const auto part = [&](Count total) { return share(total, flow.moved, flow.chunks); };
  Cycles links = noc.to_cores(now, now, span_of(active), part(noc.flits(active.to_core)));
  links = std::max(links, noc.from_core(now, active.first_core, part(noc.flits(active.from_core))));
  Cycles banks = sram.access(now, part(sram.words(active.to_core) + sram.words(active.from_core)));
  const auto move_local = [&](const LocalAccess& access, Count from, Count to) {
    if (access.bytes == Bytes(0)) return;
    Sram& local = machine_->memory(access.core);
    banks = std::max(banks, local.access(now, part(local.words(access.bytes))));
    links = std::max(links, noc.between(now, from, to, part(noc.flits(access.bytes))));
  };
  move_local(active.local_read, active.local_read.core, active.first_core);
  move_local(active.local_write, active.first_core, active.local_write.core);
  const Cycles through = std::max(links, banks);
  active.held_by_sram = banks > links;

  if (++flow.moved < flow.chunks) {
    // A core asks for data no faster than it uses it.
    const Cycles needed =
        active.start + Cycles(scale(active.busy.value(), flow.moved, flow.chunks));
    flows_.add(std::max(through, needed).value(), flow);
  } else if (active.computes()) {
    progress_->end_at(active, std::max(active.start + active.busy, through) + latency_of(active));
  } else {
    weights_arrive(active, through);
  }
}

}  // namespace cimsim
