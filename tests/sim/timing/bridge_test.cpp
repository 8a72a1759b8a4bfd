#include "examples/flat_memory.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// Answers every request on the return path, 100 ns later, in one of the ways that TLM-2.0 allows.
class ScriptedMemory : public TlmBridge {
 public:
  struct Script {
    tlm::tlm_sync_enum status = tlm::TLM_COMPLETED;
    tlm::tlm_response_status response = tlm::TLM_OK_RESPONSE;
  };

  ScriptedMemory(const sc_core::sc_module_name& name, Simulation& simulation, Script script)
      : TlmBridge(name, simulation, Bytes(64)), target_("target"), script_(script) {
    target_.register_nb_transport_fw(this, &ScriptedMemory::take);
    initiator().bind(target_);
  }

 private:
  // NOLINTNEXTLINE(readability-make-member-function-const): the socket takes no const callback
  tlm::tlm_sync_enum take(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                          sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
    if (script_.status == tlm::TLM_ACCEPTED) return script_.status;
    payload.set_response_status(script_.response);
    phase = tlm::BEGIN_RESP;
    delay += sc_core::sc_time(100, sc_core::SC_NS);
    return script_.status;
  }

  tlm_utils::simple_target_socket<ScriptedMemory> target_;
  Script script_;
};

Counters run_scripted(ScriptedMemory::Script script) {
  ListedProgram program;
  program.load(0, 0).transfer->runs = {{60, Bytes(8), 3, 256}};
  program.multiply(0, 7).after = {0};
  return program.run(simple_chip(), {.memory = [script](Simulation& simulation) {
                       return std::make_unique<ScriptedMemory>("memory", simulation, script);
                     }});
}

TEST_CASE("the example's memory takes its latency once, and then its rate") {
  const Arch arch = simple_chip();
  ListedProgram program;
  program.load(0, 32000);
  const Tally total = program
                          .run(arch, {.memory =
                                          [&arch](Simulation& simulation) {
                                            return std::make_unique<example::BridgedMemory>(
                                                "memory", simulation, arch.ddr);
                                          }})
                          .total;
  CHECK(total.cycles == Cycles(50 + 32000 / 32));
  CHECK(total.ddr_bus_bytes == Bytes(32000));
}

TEST_CASE("a target may answer on the return path, and gets one payload for each run") {
  const Tally total =
      run_scripted({.status = GENERATE(tlm::TLM_COMPLETED, tlm::TLM_UPDATED)}).total;
  CHECK(total.cycles == Cycles(3 * 100 + 7 + 3));
  CHECK(total.ddr_bus_bytes == Bytes(Count{6} * 64));
}

TEST_CASE("a memory that never answers is a stall that says who waits for what") {
  CHECK_THROWS_WITH(run_scripted({.status = tlm::TLM_ACCEPTED}),
                    has_text("command 0 (load, group 0) waits for the memory and holds up "
                             "command 1 (multiply, group 0)"));
}

TEST_CASE("a memory's error response ends the run") {
  CHECK_THROWS_WITH(run_scripted({.response = tlm::TLM_ADDRESS_ERROR_RESPONSE}),
                    has_text("TLM_ADDRESS_ERROR_RESPONSE at address 60"));
}

}  // namespace
}  // namespace cimsim
