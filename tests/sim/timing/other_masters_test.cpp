#include "arch/file/hardware_file.h"
#include "examples/flat_memory.h"
#include "sim/timing/ddr/port.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

using Keys = std::vector<std::string>;

Keys others_with(const Keys& keys, Keys chip = {}) {
  for (const std::string& key : keys) chip.push_back("ddr.other_traffic." + key);
  return chip;
}

/// A link of 4 bytes a cycle.
Arch linked_chip(const Keys& keys) {
  return simple_chip(others_with(keys, {"ddr.preset=port", "ddr.rate=4GB/s", "ddr.latency=50ns"}));
}

constexpr Count kLongLoad = 1'000'000;

Counters long_load(const Arch& arch, const SimulationOptions& options = {}) {
  ListedProgram program;
  program.load(0, kLongLoad);
  return program.run(arch, options);
}

/// The chip computes for so many nanoseconds, and leaves the memory alone.
OtherTally beside_computing(const Arch& arch, Count time) {
  ListedProgram program;
  program.multiply(0, time - kHop);
  return program.run(arch).other_traffic;
}

TEST_CASE("the arbiter divides a link by priority, also that of another memory model") {
  const auto [priority, rate, left] = GENERATE(table<std::string, std::string, double>({
      {"high", "1GB/s", 3},
      {"high", "3GB/s", 1},
      {"high", "9GB/s", 4.0 / 16},
      {"equal", "1GB/s", 3},
      {"equal", "3GB/s", 2},
      {"low", "0.1GB/s", 3.9},
      {"low", "3GB/s", 4.0 * 15 / 16},
  }));
  const bool plugged_in = GENERATE(false, true);
  INFO(priority << " at " << rate << (plugged_in ? ", plugged in" : ""));
  const Arch arch = linked_chip({"priority=" + priority, "rate=" + rate});
  SimulationOptions options;
  if (plugged_in) {
    options.memory = [&arch](Simulation& simulation) {
      return std::make_unique<example::BridgedMemory>("memory", simulation, arch.ddr);
    };
  }
  const Counters counters = long_load(arch, options);
  const double cycles = counters.total.cycles.real();
  const OtherTally& others = counters.other_traffic;
  CHECK_THAT(kLongLoad / cycles, WithinRel(left, 0.01));
  CHECK_THAT(4 * arch.ddr.share_left(), WithinRel(left, 1e-9));
  CHECK_THAT((others.read + others.written).real() / cycles, WithinRel(4 - left, 0.05));
  CHECK(counters.total.ddr_bus_bytes == Bytes(kLongLoad));
  const double denied = arch.ddr.other_traffic.rate.value() / 1e9 - (4 - left);
  CHECK_THAT(others.missed_bytes / cycles, WithinAbs(denied, 0.05));
}

TEST_CASE("other masters read and write in their shares, and wait only for the link") {
  const OtherTally others =
      beside_computing(linked_chip({"rate=1GB/s", "read_share=0.7", "chunk=1000B"}), 100'000);
  CHECK(others.read == Bytes(70'000));
  CHECK(others.written == Bytes(30'000));
  CHECK(others.missed_bytes == 0);
  CHECK_THAT(others.longest_wait.value(), WithinRel((250 + 50) * 1e-9, 1e-6));
}

TEST_CASE("a short queue keeps other masters below their rate") {
  const OtherTally others =
      beside_computing(linked_chip({"rate=3GB/s", "chunk=200B", "queue_depth=1"}), 100'000);
  CHECK_THAT((others.read + others.written).real(), WithinRel(200 * 100'000 / (50.0 + 50), 0.01));
}

TEST_CASE("a trace keeps to its times and repeats, unless a rate paces it") {
  const ScratchFolder folder;
  const std::string trace = "trace=" + folder
                                           .write("isp.csv",
                                                  "op,address,run_bytes,runs,stride_bytes,time_ns\n"
                                                  "R,0,100,3,1000,0\nW,8000,200,1,0,2000\n")
                                           .string();
  // The lines are due at 0 and 2, 4 and 6, and 8 us.
  const OtherTally timed = beside_computing(linked_chip({trace}), 9000);
  CHECK(timed.read == Bytes(900));
  CHECK(timed.written == Bytes(400));
  // At 0 and 2, and 5 and 7 us.
  const OtherTally slower = beside_computing(linked_chip({trace, "period=5us"}), 9000);
  CHECK(slower.read == Bytes(600));
  CHECK(slower.written == Bytes(400));
  const OtherTally paced = beside_computing(linked_chip({trace, "rate=2GB/s"}), 100'000);
  CHECK_THAT(paced.read.real(), WithinRel(0.6 * 200'000, 0.01));
  CHECK_THAT(paced.written.real(), WithinRel(0.4 * 200'000, 0.01));
}

TEST_CASE("the writes of other masters turn the bus round, and their rows close the chip's") {
  const Counters alone = long_load(simple_chip());
  const Counters reads = long_load(simple_chip(others_with({"rate=8GB/s", "read_share=1"})));
  const Counters writes = long_load(simple_chip(others_with({"rate=8GB/s", "read_share=0"})));
  // They take a quarter of the peak.
  CHECK(reads.total.cycles.real() >= alone.total.cycles.real() / 0.75);
  CHECK(writes.total.cycles.real() > 1.03 * reads.total.cycles.real());
  CHECK(reads.total.actions.ddr.activates > alone.total.actions.ddr.activates);
  CHECK(writes.total.actions.ddr.write_bursts == 0);
  CHECK(writes.other_traffic.actions.write_bursts * 64 == writes.other_traffic.written.value());
}

TEST_CASE("the fast-forward agrees with stepping beside other masters") {
  const std::string preset = GENERATE("lpddr4x-4266", "lpddr5-6400");
  const std::string key = GENERATE("read_share=1", "rate=0.5GB/s", "rate=2GB/s", "chunk=16KiB");
  INFO(preset << " with " << key);
  const Arch arch = load_arch("edge", others_with({"rate=6GB/s", "read_share=0.7", key},
                                                  {"ddr.preset=" + preset, "dma.ports=4"}));
  const Counters stepped = long_load(arch, {.memory = [&arch](Simulation& simulation) {
                                       return make_memory(simulation, arch.ddr, FastForward::off);
                                     }});
  CHECK_THAT(long_load(arch).total.cycles.real(), WithinRel(stepped.total.cycles.real(), 0.03));
}

TEST_CASE("a store is posted through the arbiter, and drains although others read flat out") {
  ListedProgram program;
  program.store(0, 64);
  program.multiply(0, 1000).after = {0};
  ListedProgram same = program;
  ListedProgram crowded = program;
  CHECK(program.cycles(simple_chip(others_with({"rate=1kB/s"}))) == same.cycles(simple_chip()));
  const Tally total =
      crowded.run(simple_chip(others_with({"rate=1000GB/s", "read_share=1"}))).total;
  CHECK(total.actions.ddr.write_bursts == 1);
}

}  // namespace
}  // namespace cimsim
