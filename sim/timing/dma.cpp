#include "sim/timing/dma.h"

namespace cimsim {

Dma::Dma(const sc_core::sc_module_name& name, Machine& machine, CommandProgress& progress,
         WeightsArrive weights_arrive)
    : Process(name, machine.simulation),
      machine_(&machine),
      progress_(&progress),
      weights_arrive_(std::move(weights_arrive)) {}

void Dma::enqueue(ActiveCommand& active) {
  active.chunker =
      Chunker(active.transfer.runs, machine_->arch.dma.chunk, machine_->arch.ddr.burst);
  active.chunks_in_memory = 0;
  active.bytes_sent = Bytes(0);
  active.through = Cycles(0);
  if (active.kind == CommandKind::write_weights) {
    weights_.add(active.id, &active);
  } else if (active.transfer.early) {
    early_loads_.add(active.group, &active);
  } else {
    (active.kind == CommandKind::load ? loads_ : stores_).add(active.id, &active);
  }
}

void Dma::retire(ActiveCommand& active) {
  Actions& actions = machine_->recorder.actions(active);
  (active.kind == CommandKind::load ? actions.sram_written : actions.sram_read) += active.ddr_bytes;
}

void Dma::run() { dispatch(machine_->now()); }

void Dma::dispatch(Cycles now) {
  while (arrivals_.has_due(now.value())) {
    Chunk* chunk = arrivals_.take();
    machine_->recorder.chunk_arrived(chunk->held_by, now);
    let_go(*chunk);
    --in_flight_;
  }
  while (in_flight_ < machine_->arch.dma.queue_depth) {
    Agenda<ActiveCommand*>* list = choose_list();
    if (list == nullptr) break;
    send_chunk(*list, now);
  }
  if (!arrivals_.empty()) wake_at(machine_->clock.tick_of(arrivals_.first_key()));
}

Agenda<ActiveCommand*>* Dma::choose_list() {
  // Weights run ahead into free slots, and must not hold up what is needed sooner.
  const auto is_earlier = [&](Agenda<ActiveCommand*>& list) {
    if (list.empty()) return false;
    const ActiveCommand& tile = *list.first();
    const ActiveCommand& weights = *weights_.first();
    return tile.id < weights.id && (!tile.transfer.background || tile.group != weights.group);
  };
  if (!weights_.empty() && !is_earlier(loads_) && !is_earlier(stores_)) return &weights_;
  if (loads_.empty() && stores_.empty()) {
    const bool has_place = in_flight_ < machine_->arch.dma.early_chunks();
    return has_place && !early_loads_.empty() ? &early_loads_ : nullptr;
  }
  const bool store = loads_.empty() || (stores_turn_ && !stores_.empty());
  stores_turn_ = !store;
  return store ? &stores_ : &loads_;
}

Dma::Chunk& Dma::unused_chunk() {
  if (unused_.empty()) {
    unused_.push_back(&chunks_.emplace_back());
    chunks_.back().request.tag = static_cast<int>(chunks_.size() - 1);
  }
  Chunk& chunk = *unused_.back();
  unused_.pop_back();
  return chunk;
}

void Dma::send_chunk(Agenda<ActiveCommand*>& list, Cycles now) {
  ActiveCommand& active = *list.first();
  if (!active.started) progress_->start(active, now);
  Chunk& chunk = unused_chunk();
  chunk.active = &active;
  chunk.group = active.group;
  chunk.holders = 2;
  chunk.bytes = active.chunker.next(chunk.request.runs);
  chunk.sent = now;
  if (active.chunker.done()) list.take();

  const bool store = active.kind == CommandKind::store;
  if (store) cross_chip(chunk, now);
  machine_->recorder.chunk_sent(active, chunk.request.runs, now);
  machine_->recorder.actions(active).noc_byte_hops += chunk.bytes.value();
  active.bytes_sent += chunk.bytes;
  ++active.chunks_in_memory;
  ++in_flight_;
  chunk.request.set_command(store ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  ++machine_->requests_in_memory;
  send(chunk.request);
}

void Dma::on_taken(MemoryRequest& request, const sc_core::sc_time& time) {
  if (!request.posted) return;
  Chunk& chunk = chunks_[static_cast<std::size_t>(request.tag)];
  const Cycles now = machine_->now();
  const Cycles taken(machine_->clock.cycle_from(to_tick(time)));
  if (taken > chunk.through) chunk.held_by = Activity::ddr;
  machine_->recorder.chunk_left_memory(chunk.held_by, now);
  arrive_at(chunk, std::max(taken, chunk.through));
}

/// Data flows through the chip while it flows to or from the memory, so only the slower counts.
void Dma::cross_chip(Chunk& chunk, Cycles now) {
  const ActiveCommand& active = *chunk.active;
  Noc& noc = machine_->noc;
  Sram& sram = machine_->sram;
  const Count flits = noc.flits(chunk.bytes);
  Cycles links = now;
  Cycles banks = now;
  if (active.kind == CommandKind::store) {
    links = noc.to_dma(now, flits);
    banks = sram.access(now, sram.words(chunk.bytes));
  } else if (active.kind == CommandKind::load) {
    links = noc.from_dma(chunk.sent, now, flits);
    banks = sram.write_arriving(chunk.sent, now, sram.words(chunk.bytes));
  } else {
    links = std::max(noc.from_dma(chunk.sent, now, flits),
                     noc.to_cores(chunk.sent, now, {active.first_core, active.cores}, flits));
  }
  chunk.through = std::max(links, banks);
  chunk.held_by = banks > links ? Activity::sram : Activity::noc;
}

void Dma::on_response(MemoryRequest& request) {
  const Cycles now = machine_->now();
  Chunk& chunk = chunks_[static_cast<std::size_t>(request.tag)];
  machine_->recorder.request_served(chunk.group, request.is_write(), chunk.bytes, request.actions,
                                    chunk.sent, now);
  if (!request.posted) {
    if (request.is_read()) cross_chip(chunk, now);
    machine_->recorder.chunk_left_memory(chunk.held_by, now);
    arrive_at(chunk, std::max(now, chunk.through));
  }
  let_go(chunk);
  --machine_->requests_in_memory;
  machine_->stop_if_finished();
}

void Dma::arrive_at(Chunk& chunk, Cycles time) {
  ActiveCommand& active = *chunk.active;
  active.through = std::max(active.through, time);
  if (--active.chunks_in_memory == 0 && active.chunker.done()) {
    if (active.kind == CommandKind::write_weights) {
      weights_arrive_(active, active.through);
    } else {
      progress_->end_at(active, active.through);
    }
  }
  arrivals_.add(time.value(), &chunk);
  wake_at(machine_->clock.tick_of(arrivals_.first_key()));
}

void Dma::let_go(Chunk& chunk) {
  if (--chunk.holders == 0) unused_.push_back(&chunk);
}

}  // namespace cimsim
