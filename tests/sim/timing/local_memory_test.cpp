#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

// Each core has one bank of 64 bytes, so that a link of 32 is the narrower.
Arch local_chip(const std::string& more = "noc.topology=mesh") {
  return simple_chip(
      {"core.local_sram.size=64KiB", "core.local_sram.banks=1", "core.local_sram.width=64B", more});
}

void pass(ListedProgram& program, Count from, Count to, Count bytes) {
  program.multiply(from, 1).local_write = {to, Bytes(bytes)};
}

TEST_CASE("a core's own memory is as fast as its banks, and touches neither the NoC nor the SRAM") {
  ListedProgram program;
  Command& command = program.multiply(0, 1);
  command.local_read = {0, Bytes(1280)};
  command.local_write = {0, Bytes(640)};
  const Tally total = program.run(local_chip()).total;
  CHECK(total.cycles == Cycles(30 + kHop));
  CHECK(total.actions.noc_byte_hops == 0);
  CHECK(total.actions.sram_read + total.actions.sram_written == Bytes(0));
  CHECK(total.actions.core.local_sram_read == Bytes(1280));
  CHECK(total.core_to_core_bytes == Bytes(0));
}

TEST_CASE("a result for another core takes the links of its route") {
  // Core 0 is next to the SRAM in column 0, and core 13 two hops out in column 2, on the other
  // side.
  ListedProgram program;
  pass(program, 0, 13, 1280);
  const Tally total = program.run(local_chip()).total;
  constexpr Count kLinks = 2 + 1 + 2;
  CHECK(total.cycles == Cycles(40 + kLinks * kHop));
  CHECK(total.actions.noc_byte_hops == 1280 * kLinks);
  CHECK(total.core_to_core_bytes == Bytes(1280));
  CHECK(total.actions.sram_written == Bytes(0));
}

TEST_CASE("every core reaches every other, also where the mesh has empty places") {
  const auto [cores, columns] =
      GENERATE(table<Count, Count>({{2, 2}, {3, 2}, {5, 3}, {7, 3}, {10, 4}}));
  const Arch chip = local_chip("core.count=" + std::to_string(cores));
  // The SRAM's row is row 0.
  const Count spokes = 2 * columns;
  const auto column = [spokes](Count core) { return core % spokes / 2; };
  const auto row = [spokes](Count core) { return (1 + core / spokes) * (core % 2 == 0 ? 1 : -1); };
  for (Count from = 0; from < cores; ++from) {
    for (Count to = 0; to < cores; ++to) {
      ListedProgram program;
      pass(program, from, to, 64);
      CHECK(program.run(chip).total.actions.noc_byte_hops ==
            64 * (std::abs(column(from) - column(to)) + std::abs(row(from) - row(to))));
    }
  }
}

TEST_CASE("routes that share a link wait for each other, and others do not") {
  const auto cycles = [](Count from, Count to, const std::string& more = "noc.topology=mesh") {
    ListedProgram program;
    pass(program, 0, 4, 1280);  // across two columns, by way of core 2
    pass(program, from, to, 1280);
    return program.cycles(local_chip(more));
  };
  CHECK(cycles(1, 5) == 40 + 2 * kHop);
  CHECK(cycles(4, 0) == 40 + 2 * kHop);
  CHECK(cycles(2, 6) == 80 + 2 * kHop);
  CHECK(cycles(1, 5, "noc.topology=bus") == 80 + kHop);
}

TEST_CASE("a route shares a spoke's links with the SRAM's traffic") {
  ListedProgram program;
  pass(program, 0, 8, 1280);
  program.multiply(8, 1, 1280);
  CHECK(program.cycles(local_chip()) == 80 + 2 * kHop);
}

TEST_CASE("a local SRAM that is overfull, or absent, stops the simulation") {
  ListedProgram program;
  Command& command = program.add(CommandKind::allocate);
  command.target = SramRegion{.memory = 3};
  command.occupancy_change = to_bits(Bytes(65537));
  ListedProgram again = program;
  CHECK_THROWS_WITH(program.run(local_chip()), has_text("overfull"));
  CHECK_THROWS_WITH(again.run(simple_chip()), has_text("a local SRAM that the chip does not have"));
}

TEST_CASE("each replica launches its groups without waiting for the others") {
  const auto cycles = [](int second_replica) {
    ListedProgram program;
    program.add(CommandKind::launch).busy = Cycles(100);
    Command& second = program.add(CommandKind::launch);
    second.busy = Cycles(100);
    second.replica = second_replica;
    return program.cycles(simple_chip());
  };
  CHECK(cycles(0) == 200);
  CHECK(cycles(1) == 100);
}

TEST_CASE("a port moves both directions at one rate, and adds its latency once") {
  const Arch port = simple_chip({"ddr.preset=port", "ddr.rate=4GB/s", "ddr.latency=50ns"});
  ListedProgram program;
  program.load(3, 8000);
  program.store(100'001, 4000);
  const Tally total = program.run(port).total;
  CHECK(total.cycles == Cycles(3000 + 50));
  CHECK(total.ddr_bus_bytes == Bytes(12'000));
  CHECK(total.actions.ddr.activates + total.actions.ddr.refreshes == 0);
}

}  // namespace
}  // namespace cimsim
