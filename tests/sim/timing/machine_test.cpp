#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

TEST_CASE("an empty program takes no time") {
  const Counters counters = ListedProgram().run(simple_chip(), {.group_count = 2});
  CHECK(counters.total.cycles == Cycles(0));
  CHECK(counters.groups.size() == 2);
}

TEST_CASE("launches run one at a time, and bookkeeping takes no time") {
  ListedProgram program;
  program.add(CommandKind::launch).busy = Cycles(100);
  program.add(CommandKind::launch).busy = Cycles(20);
  program.add(CommandKind::allocate, {1});
  program.add(CommandKind::join, {2});
  program.add(CommandKind::release, {3}).evicts = true;
  const Tally total = program.run(simple_chip()).total;
  CHECK(total.cycles == Cycles(120));
  CHECK(time_in(total, Activity::launch) == 120);
  CHECK(total.commands == 5);
  CHECK(total.spill_count == 1);
}

TEST_CASE("only dependencies and engines order commands") {
  ListedProgram program;
  program.multiply(0, 100);
  SECTION("cores work side by side") {
    program.multiply(1, 100);
    CHECK(program.cycles(simple_chip()) == 100 + kHop);
  }
  SECTION("a core runs one command at a time, on its macros or its vector unit") {
    program.multiply(0, 50).kind = CommandKind::vector;
    CHECK(program.cycles(simple_chip()) == 150 + 2 * kHop);
  }
  SECTION("a dependency crosses cores, and the second row of cores is two hops away") {
    program.multiply(8, 50).after = {0};
    CHECK(program.cycles(simple_chip()) == 150 + 3 * kHop);
  }
  SECTION("weights are written while the core computes") {
    program.write_from_sram(0, 1, 80, 64);
    CHECK(program.cycles(simple_chip()) == 100 + kHop);
  }
}

TEST_CASE("an engine serves the lowest ready id, not the one that was ready first") {
  ListedProgram program;
  program.multiply(0, 100);
  program.multiply(1, 10);
  program.multiply(0, 1).after = {1};
  program.multiply(0, 1000).group = 1;
  CHECK(end_of(program.run(simple_chip()), 0) == 101 + 2 * kHop);
}

TEST_CASE("a program longer than the window runs, and a command beyond it waits to be read") {
  ListedProgram program;
  program.multiply(0, 100);
  const Count fillers = GENERATE(8190, 8191);
  for (Count i = 0; i < fillers; ++i) program.add(CommandKind::join);
  program.multiply(1, 100);
  CHECK(program.cycles(simple_chip()) == (fillers == 8190 ? 1 : 2) * (100 + kHop));
}

TEST_CASE("a compute command lasts as long as the slower of its work and its bytes") {
  ListedProgram program;
  SECTION("work") {
    program.multiply(0, 321, 10240, 10240);
    CHECK(program.cycles(simple_chip()) == 321 + kHop);
  }
  SECTION("a spoke carries 32 bytes a cycle each way") {
    program.multiply(0, 319, 10240, 10240);
    CHECK(program.cycles(simple_chip()) == 320 + kHop);
  }
  SECTION("a bus shares them between the directions") {
    program.multiply(0, 1, 10240, 5120);
    CHECK(program.cycles(simple_chip({"noc.topology=bus"})) == 480 + kHop);
  }
  SECTION("a bank has one port for reading and writing") {
    program.multiply(0, 100, 10240, 10240);
    const Tally total = program.run(simple_chip({"sram.banks=1"})).total;
    CHECK(total.cycles == Cycles(640 + kHop));
    CHECK(time_in(total, Activity::compute) == 100);
    CHECK(time_in(total, Activity::sram) == 540 + kHop);
  }
}

TEST_CASE("cores that share a spoke take turns on it") {
  ListedProgram program;
  program.multiply(0, 1, 10240);
  program.multiply(8, 1, 10240).group = 1;
  const Counters counters = program.run(simple_chip());
  CHECK(end_of(counters, 0) == 640 - 32 + kHop);
  CHECK(end_of(counters, 1) == 640 + 2 * kHop);
  CHECK(counters.total.actions.noc_byte_hops == Count{3} * 10240);
  CHECK(counters.total.actions.sram_read == Bytes(20480));
  CHECK(time_in(counters.total, Activity::noc) > 640);
}

TEST_CASE("cores on spokes of their own share the banks") {
  ListedProgram program;
  for (Count core = 0; core < 8; ++core) program.multiply(core, 1, 10240);
  CHECK(program.cycles(simple_chip()) == 8 * 10240 / (4 * 32) + kHop);
  CHECK(program.cycles(simple_chip({"sram.banks=64"})) < 320 + 4 + kHop + 1);
}

TEST_CASE("a multicast is read once, crosses each link once and holds all its ports") {
  ListedProgram program;
  program.write_from_sram(0, 12, 10, 3200);
  const Tally total = program.run(simple_chip()).total;
  CHECK(total.cycles == Cycles(100 + 2 * kHop));
  CHECK(total.actions.sram_read == Bytes(3200));
  CHECK(total.actions.noc_byte_hops == Count{12} * 3200);
  CHECK(time_in(total, Activity::weight_write) == total.cycles.value());

  program.write_from_sram(12, 1, 50, 0);
  CHECK(program.cycles(simple_chip()) == 100 + 2 * kHop);
  program.write_from_sram(11, 1, 50, 0);
  CHECK(program.cycles(simple_chip()) == 150 + 4 * kHop);
}

TEST_CASE("a later write does not overtake a multicast that waits for another port") {
  ListedProgram program;
  program.write_from_sram(0, 1, 100, 0);
  program.write_from_sram(0, 2, 10, 0);
  program.write_from_sram(1, 1, 1, 0);
  CHECK(program.cycles(simple_chip()) == 111 + 3 * kHop);
}

TEST_CASE("a chip of 65,536 cores runs") {
  ListedProgram program;
  program.write_from_sram(0, 65536, 10, 32);
  program.multiply(65535, 10).after = {0};
  CHECK(program.cycles(simple_chip({"core.count=65536"})) == 2 * (10 + 128 * kHop));
}

TEST_CASE("a faulty program is an internal error that names the command") {
  ListedProgram program;
  program.add(CommandKind::allocate).occupancy_change = Bits(Count{8} * 65536);
  CHECK_NOTHROW(program.run(simple_chip()));
  std::string expected;
  SECTION("an overfull SRAM") {
    program.add(CommandKind::allocate).occupancy_change = Bits(1);
    expected = "command 1 (allocate, group 0 first) leaves the SRAM overfull: 65537 bytes in 65536";
  }
  SECTION("waiting for itself") {
    program.add(CommandKind::join, {1});
    expected = "command 1 (join, group 0 first) waits for command 1";
  }
  SECTION("a missing core") {
    program.multiply(16, 1);
    expected = "names a core";
  }
  SECTION("an address beyond the DDR") {
    program.load((1 << 30) - 1, 2);
    expected = "leaves the DDR";
  }
  CHECK_THROWS_AS(program.run(simple_chip()), InternalError);
  CHECK_THROWS_WITH(program.run(simple_chip(), {.group_names = {"first"}}), has_text(expected));
}

TEST_CASE("an exception from the program keeps its type, and the next simulation works") {
  struct Failing : CommandSource {
    bool next(Command& /*command*/) override { throw UnmappableError("no room"); }
  } failing;
  CHECK_THROWS_AS(simulate(simple_chip(), failing, {}), UnmappableError);
  ListedProgram program;
  program.multiply(0, 10);
  CHECK(program.cycles(simple_chip()) == 10 + kHop);
}

TEST_CASE("a run too long for the kernel's clock is refused") {
  ListedProgram program;
  program.multiply(0, Count{1} << 50);
  CHECK_THROWS_WITH(program.run(simple_chip()), has_text("simulated seconds"));
}

}  // namespace
}  // namespace cimsim
