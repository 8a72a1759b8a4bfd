#include <numeric>

#include "arch/hardware_file.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// What a core next to the SRAM adds to each command.
constexpr Count kHop = 3;
/// From asking for one burst of a closed bank until it has left the bus: 1 + tRCD + CL + 2.
constexpr Count kFirstRead = 31;
constexpr Count kFirstWrite = 21;
constexpr Count kBurst = 2;

/// The end of a group's last command.
Count end_of(const Counters& counters, std::size_t group) {
  Cycles end;
  for (std::size_t i = 0; i <= group; ++i) end += counters.groups[i].cycles;
  return end.value();
}

double share_of_peak(const Arch& arch, const Tally& total) {
  return total.traffic.total().real() / (total.cycles / arch.clock).value() /
         arch.ddr.peak_bytes_per_second();
}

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
  SECTION("a lane carries 32 bytes a cycle each way") {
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

TEST_CASE("cores that share a lane take turns on it") {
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

TEST_CASE("cores on lanes of their own share the banks") {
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

TEST_CASE("a transfer ends when its last byte has arrived") {
  ListedProgram program;
  SECTION("a load at the DDR's pace") {
    program.load(0, 2048);
    const Tally total = program.run(simple_chip()).total;
    CHECK(total.cycles == Cycles(kFirstRead + 31 * kBurst));
    CHECK(time_in(total, Activity::ddr) == total.cycles.value());
    CHECK(total.actions.sram_written == Bytes(2048));
    CHECK(total.actions.noc_byte_hops == 2048);
    CHECK(total.actions.ddr.activates == 1);
    CHECK(total.actions.ddr.row_hits == 31);
  }
  SECTION("a store at the DDR's pace") {
    program.store(0, 2048);
    CHECK(program.cycles(simple_chip()) == kFirstWrite + 31 * kBurst);
  }
  SECTION("a store through a narrow port") {
    program.store(0, 2048);
    const Tally total = program.run(simple_chip({"noc.width=4B"})).total;
    CHECK(total.cycles == Cycles(512));
    CHECK(time_in(total, Activity::noc) == 512);
    CHECK(program.cycles(simple_chip({"noc.width=4B", "dma.ports=2"})) == 256);
  }
  SECTION("a load into one narrow bank") {
    program.load(0, 2048);
    CHECK(program.cycles(simple_chip({"sram.banks=1", "sram.width=2B"})) == 1024);
  }
  SECTION("with one chunk in flight, each pays the latency") {
    program.load(0, 2048);
    const Count second_chunk = 1 + 14 + 16 * 2;
    CHECK(program.cycles(simple_chip({"dma.queue_depth=1"})) ==
          kFirstRead + 15 * kBurst + second_chunk);
  }
  SECTION("weights from DDR pass the banks by") {
    program.write_from_ddr(8, 1, 10, 0, 2048);
    const Tally total = program.run(simple_chip({"sram.banks=1", "sram.width=2B"})).total;
    CHECK(total.cycles == Cycles(kFirstRead + 31 * kBurst + 2 * kHop));
    CHECK(total.actions.sram_read + total.actions.sram_written == Bytes(0));
    CHECK(total.actions.noc_byte_hops == Count{3} * 2048);
  }
  SECTION("slow writes from DDR into one core follow each other") {
    for (Count i = 0; i < 3; ++i) program.write_from_ddr(0, 1, 1000, 64 * i, 64);
    CHECK(program.cycles(simple_chip()) == 3000 + kHop);
  }
}

TEST_CASE("a store ends when the controller has taken it, and the run when it is written") {
  // The buffer holds 4 bursts and the bank's queue 8, so the 20th gets in after the 8th write.
  const Count eighth_write = 1 + 14 + 7 * kBurst;
  const auto [bursts, taken] = GENERATE_COPY(table<Count, Count>({{1, 1}, {20, eighth_write + 1}}));
  ListedProgram program;
  program.store(0, 64 * bursts);
  program.add(CommandKind::join, {0}).group = 1;
  const Counters counters = program.run(
      simple_chip({"dma.ports=64", "sram.banks=64", "dma.chunk=4KiB", "ddr.write_queue=4"}));
  CHECK(end_of(counters, 0) == taken);
  CHECK(end_of(counters, 1) == kFirstWrite + (bursts - 1) * kBurst);
  CHECK(time_in(counters.groups[1], Activity::ddr) == counters.groups[1].cycles.value());
  CHECK(counters.groups[0].actions.ddr.write_bursts == bursts);
}

TEST_CASE("a row hit that overtakes a waiting miss is not served before it arrives") {
  ListedProgram program;
  program.load(0, 64);
  program.load(32768, 64).group = 1;
  program.add(CommandKind::launch).busy = Cycles(100);
  program.load(64, 64).after = {2};
  CHECK(end_of(program.run(simple_chip({"ddr.timing.ras=200"})), 0) == 100 + 14 + 2);
}

TEST_CASE("cutting a transfer into chunks fetches no burst twice") {
  ListedProgram program;
  program.load(0, 0).transfer->runs = {{1, Bytes(5000)}, {8190, Bytes(7), 300, 256}};
  const Tally total = program.run(simple_chip()).total;
  CHECK(total.traffic[Cause::read_input] == Bytes(7100));
  CHECK(total.ddr_bus_bytes == Bytes(Count{64} * (79 + 2 * 300)));
}

TEST_CASE("weights go in their turn, and loads and stores alternate") {
  const Arch arch = simple_chip({"dma.queue_depth=1"});
  ListedProgram program;
  SECTION("weights before a later load") {
    program.write_from_ddr(0, 1, 1, 65536, 64);
    program.load(0, 32768).group = 1;
    CHECK(end_of(program.run(arch), 0) == kFirstRead + kHop);
  }
  SECTION("a load before later weights") {
    program.load(0, 64);
    program.write_from_ddr(0, 1, 1, 65536, 32768).group = 1;
    CHECK(end_of(program.run(arch), 0) == kFirstRead);
  }
  SECTION("stores") {
    program.load(0, 32768).group = 1;
    program.store(32768 + 4096, 64);
    const Count through_the_port = 64 / 32;
    CHECK(end_of(program.run(arch), 0) == kFirstRead + 15 * kBurst + through_the_port);
  }
}

TEST_CASE("back-to-back weights keep the DDR near its peak") {
  const Arch arch = load_arch(GENERATE("edge", "server"));
  const Count consecutive = GENERATE(1, 4);
  const Count block = arch.macro.rows * arch.macro.cols / 8;
  ListedProgram program;
  for (Count i = 0; i < 1000; ++i) {
    program.write_from_ddr(i / consecutive % arch.core.count, 1,
                           block / arch.macro.write_width.value(), i * block, block);
  }
  const DdrTiming& t = arch.ddr.timing;
  const double without_refresh =
      1 - static_cast<double>(t.rfc + t.rtp + t.rp + t.rcd) / static_cast<double>(t.refi);
  CHECK_THAT(share_of_peak(arch, program.run(arch).total), WithinRel(without_refresh, 0.02));
}

TEST_CASE("bytes and work are counted for the group and the operator that caused them") {
  ListedProgram program;
  Command& load = program.load(0, 1000);
  load.transfer->repeated = Bytes(300);
  load.transfer->eviction_bytes = Bytes(200);
  load.occupancy_change = Bits(8001);
  Command& multiply = program.multiply(0, 10000, 64, 32);
  multiply.group = 2;
  multiply.after = {0};
  multiply.kernel = std::make_shared<Kernel>(Kernel{.main = 1});
  multiply.macs = 77;
  multiply.recomputed_macs = 7;
  multiply.array_busy = Cycles(9000);
  multiply.actions.accumulations = 5;
  const Counters counters = program.run(simple_chip(), {.op_count = 2});

  const Tally& first = counters.groups[0];
  CHECK(first.traffic[Cause::read_input] == Bytes(700));
  CHECK(first.traffic[Cause::read_halo] == Bytes(300));
  CHECK(first.eviction_bytes == Bytes(200));
  CHECK(first.ddr_bus_bytes == Bytes(1024));
  CHECK(first.sram_peak == Bytes(1001));
  CHECK(first.cycles == Cycles(kFirstRead + 15 * kBurst));
  CHECK(counters.groups[1].cycles == Cycles(0));
  const Tally& last = counters.groups[2];
  CHECK(time_in(last, Activity::compute) == 9000);
  CHECK(time_in(last, Activity::vector) == 1000);
  CHECK(time_in(last, Activity::noc) == kHop);
  CHECK(last.actions.core.accumulations == 5);
  CHECK(last.actions.sram_written == Bytes(32));
  CHECK(counters.ops[1].busy == Cycles(10000));
  CHECK(counters.ops[1].executed_macs == 77);
  CHECK(counters.total.recomputed_macs == 7);
  // The row stays open from cycle 1 until the first of two refreshes.
  CHECK(counters.total.actions.ddr.refreshes == 2);
  CHECK_THAT(counters.total.actions.ddr.open_time.value(), WithinRel(3899e-9, 1e-9));
}

TEST_CASE("idle cores count as waiting only if the group uses them") {
  ListedProgram program;
  program.load(0, 2048);
  const Count load_time = kFirstRead + 31 * kBurst;
  program.multiply(0, load_time);
  const Arch arch = simple_chip({"noc.hop_latency=0"});
  CHECK(time_in(program.run(arch).total, Activity::compute) == load_time);
  program.multiply(2, 0).after = {0};
  CHECK(time_in(program.run(arch).total, Activity::compute) == load_time / 3);
  CHECK(time_in(program.run(arch).total, Activity::ddr) == 2 * load_time / 3);
}

TEST_CASE("samples hold every byte, and no window beats the DDR's peak") {
  const Arch arch = load_arch(GENERATE("edge", "server"));
  ListedProgram program;
  const Count bytes = GENERATE(100'000, 40'000'000);
  program.load(0, bytes).occupancy_change = Bits(800);
  program.store(1 << 28, bytes / 2);
  const Counters counters = program.run(arch);
  CHECK(counters.samples.size() <= 1024);
  const double most =
      arch.ddr.peak_bytes_per_second() * (counters.sample_period / arch.clock).value();
  Sample sum;
  Bytes busiest;
  for (const Sample& sample : counters.samples) {
    sum.ddr_read += sample.ddr_read;
    sum.ddr_written += sample.ddr_written;
    busiest = std::max(busiest, sample.ddr_read + sample.ddr_written);
  }
  CHECK(sum.ddr_read == Bytes(bytes));
  CHECK(sum.ddr_written == Bytes(bytes / 2));
  CHECK(busiest.real() <= most);
  CHECK(counters.samples.back().sram_peak == Bytes(100));
  const auto& time = counters.total.time;
  CHECK(std::accumulate(time.begin(), time.end(), Cycles(0)) == counters.total.cycles);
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
