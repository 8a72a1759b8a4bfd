#include <numeric>

#include "arch/file/hardware_file.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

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

}  // namespace
}  // namespace cimsim
