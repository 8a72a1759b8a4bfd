#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "sim/timing/active_command.h"
#include "sim/timing/agenda.h"
#include "sim/timing/machine.h"
#include "sim/timing/memory_request.h"

namespace cimsim {

/// Moves chunks between the memory and the SRAM or the cores. Weights go in their turn; loads
/// and stores alternate, and loads for later groups come last. A chunk keeps its place in the queue
/// until its last byte has arrived.
class Dma : public Process, public MemoryInitiator, public Engine {
 public:
  using WeightsArrive = std::function<void(ActiveCommand&, Cycles)>;

  Dma(const sc_core::sc_module_name& name, Machine& machine, CommandProgress& progress,
      WeightsArrive weights_arrive);

  void enqueue(ActiveCommand& active) override;
  void retire(ActiveCommand& active) override;
  void dispatch(Cycles now) override;

 private:
  struct Chunk {
    MemoryRequest request;
    ActiveCommand* active =
        nullptr;  ///< a posted write's command may be gone when the memory responds
    int group = 0;
    int holders = 0;  ///< the DMA's queue and the memory
    Bytes bytes;
    Cycles sent;
    Cycles through;  ///< when it has passed the NoC and the SRAM, as far as is known
    Activity held_by = Activity::ddr;
  };

  void run() override;
  void on_taken(MemoryRequest& request, const sc_core::sc_time& time) override;
  void on_response(MemoryRequest& request) override;
  Agenda<ActiveCommand*>* choose_list();
  void send_chunk(Agenda<ActiveCommand*>& list, Cycles now);
  void cross_chip(Chunk& chunk, Cycles now);
  void arrive_at(Chunk& chunk, Cycles time);
  void let_go(Chunk& chunk);
  Chunk& unused_chunk();

  Machine* machine_;
  CommandProgress* progress_;
  WeightsArrive weights_arrive_;
  Agenda<ActiveCommand*> weights_;
  Agenda<ActiveCommand*> loads_;
  Agenda<ActiveCommand*> stores_;
  Agenda<ActiveCommand*> early_loads_;  ///< by the group that needs them
  bool stores_turn_ = false;
  std::deque<Chunk> chunks_;
  std::vector<Chunk*> unused_;
  Count in_flight_ = 0;
  Agenda<Chunk*> arrivals_;
};

}  // namespace cimsim
