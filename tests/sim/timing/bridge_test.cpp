#include "examples/flat_memory.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

// A model's global constant, which is made before any simulation.
const sc_core::sc_time kScriptedLatency(100, sc_core::SC_NS);

/// What the target has seen.
struct Witness {
  std::vector<std::pair<Count, Count>> payloads;  ///< address and length
  std::vector<double> ends;                       ///< of the simulation, in seconds
};

/// Answers every request on the return path, 100 ns later, in one of the ways that TLM-2.0 allows.
class ScriptedMemory : public TlmBridge {
 public:
  struct Script {
    tlm::tlm_sync_enum status = tlm::TLM_COMPLETED;
    tlm::tlm_response_status response = tlm::TLM_OK_RESPONSE;
    Payloads payloads = Payloads::runs;
    Witness* witness = nullptr;
  };

  ScriptedMemory(const sc_core::sc_module_name& name, Simulation& simulation, Script script)
      : TlmBridge(name, simulation, Bytes(64), script.payloads),
        target_("target"),
        script_(script) {
    target_.register_nb_transport_fw(this, &ScriptedMemory::take);
    initiator().bind(target_);
  }

 private:
  void end_of_simulation() override {
    if (script_.witness != nullptr)
      script_.witness->ends.push_back(sc_core::sc_time_stamp().to_seconds());
  }

  // NOLINTNEXTLINE(readability-make-member-function-const): the socket takes no const callback
  tlm::tlm_sync_enum take(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                          sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) return tlm::TLM_COMPLETED;
    if (script_.status == tlm::TLM_ACCEPTED) return script_.status;
    if (script_.witness != nullptr)
      script_.witness->payloads.emplace_back(payload.get_address(), payload.get_data_length());
    payload.set_response_status(script_.response);
    phase = tlm::BEGIN_RESP;
    delay += kScriptedLatency;
    return script_.status;
  }

  tlm_utils::simple_target_socket<ScriptedMemory> target_;
  Script script_;
};

Counters run_scripted(ScriptedMemory::Script script, const Arch& arch = simple_chip()) {
  ListedProgram program;
  program.load(0, 0).transfer->runs = {{60, Bytes(8), 3, 256}};
  program.multiply(0, 7).after = {0};
  return program.run(arch, {.memory = [script](Simulation& simulation) {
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

TEST_CASE("a model's times keep their length, whenever they were made") {
  ListedProgram between;
  between.load(0, 64);
  between.run(simple_chip());
  CHECK_THAT(kScriptedLatency.to_seconds(), WithinRel(100e-9, 1e-9));
  CHECK(sc_core::sc_time(100, sc_core::SC_NS) == kScriptedLatency);
  CHECK(run_scripted({}).total.cycles == Cycles(3 * 100 + 7 + 3));
}

TEST_CASE("a clock that the program's resolution cannot hold is refused") {
  CHECK_THROWS_WITH(run_scripted({}, simple_chip({"clock=80GHz"})),
                    has_text("resolution of 1000 fs is too coarse for a clock period of 12.5 ps"));
}

TEST_CASE("a target can ask for aligned bursts") {
  Witness seen;
  const Tally total =
      run_scripted({.payloads = TlmBridge::Payloads::aligned_bursts, .witness = &seen}).total;
  CHECK(seen.payloads ==
        decltype(seen.payloads){{0, 64}, {64, 64}, {256, 64}, {320, 64}, {512, 64}, {576, 64}});
  CHECK(total.cycles == Cycles(6 * 100 + 7 + 3));
  CHECK(total.ddr_bus_bytes == Bytes(Count{6} * 64));
}

TEST_CASE("a model is told once that the simulation has ended") {
  Witness seen;
  run_scripted({.witness = &seen});
  REQUIRE(seen.ends.size() == 1);
  CHECK_THAT(seen.ends[0], WithinRel(310e-9, 1e-9));
}

TEST_CASE("a memory that never answers is a stall that says who waits for what") {
  const std::string others = GENERATE("none", "1GB/s");
  CHECK_THROWS_WITH(run_scripted({.status = tlm::TLM_ACCEPTED},
                                 simple_chip({"ddr.other_traffic.rate=" + others})),
                    has_text("command 0 (load, group 0) waits for the memory and holds up "
                             "command 1 (multiply, group 0)"));
}

TEST_CASE("a memory's error response ends the run") {
  CHECK_THROWS_WITH(run_scripted({.response = tlm::TLM_ADDRESS_ERROR_RESPONSE}),
                    has_text("TLM_ADDRESS_ERROR_RESPONSE at address 60"));
}

}  // namespace
}  // namespace cimsim
