#include "mapper/estimate/ddr_pace.h"

#include "arch/file/hardware_file.h"
#include "sim/timing/ddr/replay.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// DDR4-3200 with bursts of 64 bytes in 4 cycles, on a chip with the DDR's own clock. A refresh
/// takes a tenth of the time: 956 + 22 + 22 of every 10,000 cycles.
Chip ddr4(std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"clock=1600MHz", "ddr.clock_period=0.625ns", "noc.width=64B",
                                     "dma.ports=1", "ddr.timing.rfc=956", "ddr.timing.refi=10000"});
  return Chip(load_arch("reference/ddr4_3200", settings));
}

constexpr double kBurstTime = 4 / 0.9;

double cycles_for_run(const DdrPace& pace, Count run, Count stride) {
  return pace.memory_per_byte({.runs = 1000, .run = Bytes(run), .stride = stride}, false).time *
         static_cast<double>(run);
}

TEST_CASE("a long read takes the bus's time, and the refreshes'") {
  const Chip chip = ddr4();
  const DdrPace pace(chip);
  CHECK_THAT(pace.sequential().time, WithinRel(kBurstTime / 64, 1e-9));
  CHECK_THAT(pace.delays({}, {}, 1, Bytes(1 << 30)).refresh_pause, WithinRel(1000.0, 1e-9));
  CHECK_THAT(pace.refresh_period(), WithinRel(10000.0, 1e-9));
  CHECK_THAT(pace.latency(), WithinRel(2 + 22 + 22 + 0.5, 1e-9));
}

TEST_CASE("a long read has the simulated pace on every preset") {
  const std::string preset =
      GENERATE("ddr4-3200", "ddr5-4800", "lpddr4x-4266", "lpddr5-6400", "hbm2");
  INFO(preset);
  const Chip chip(load_arch("edge", {"ddr.preset=" + preset, "noc.width=1KiB"}));
  const DdrAccess read{.runs = {.run = Bytes(16 << 20)}};
  const Seconds time = replay(chip.arch().ddr, std::span(&read, 1)).time;
  CHECK_THAT(DdrPace(chip).sequential().time * read.runs.run.real(),
             WithinRel(time.value() * 500e6, 0.02));
}

TEST_CASE("a run that ends before the first refresh pays for none") {
  const Chip chip = ddr4();
  CHECK_THAT(DdrPace(chip, 0).sequential().time, WithinRel(4.0 / 64, 1e-9));
  CHECK_THAT(DdrPace(chip, 0.5).sequential().time, WithinRel(4 / 0.95 / 64, 1e-9));
}

TEST_CASE("only a tile that opens a row waits for that") {
  const Chip chip = ddr4();
  const auto latency = [pace = DdrPace(chip)](Count rows) {
    return pace.delays(Bytes(rows * 8192), {}, 16, Bytes(1 << 30)).load;
  };
  REQUIRE(chip.arch().ddr.row_size == Bytes(8192));
  CHECK_THAT(latency(4), WithinRel(2 + 22.0 / 4 + 22 + 0.5, 1e-9));
  CHECK_THAT(latency(64), WithinRel(2 + 22.0 + 22 + 0.5, 1e-9));
}

TEST_CASE("a short transfer uses only the channels and bank groups that it reaches") {
  const Chip chip = ddr4({"ddr.channels=4"});
  // Sixteen runs within one burst meet tCCD_L, on one channel.
  const RunShape runs{.runs = 16, .run = Bytes(1), .stride = 1};
  CHECK_THAT(DdrPace(chip).memory_per_byte(runs, false).time, WithinRel(8 / 0.9, 0.25));
}

TEST_CASE("a short run opens a row in every channel") {
  // Each channel has one burst of a run, and two runs in a row of 2 KiB. It takes tRRD, 22 cycles,
  // to open the next row. With runs twice as long, the row's four bursts of 8 cycles set the pace.
  const Chip chip(load_arch("edge", {"ddr.preset=lpddr4x-4266", "ddr.channels=4"}));
  const DdrPace pace(chip);
  CHECK_THAT(cycles_for_run(pace, 128, 4096) / cycles_for_run(pace, 256, 4096),
             WithinRel(22.0 / 32, 1e-9));
}

TEST_CASE("a whole tensor starts with a burst") {
  const Chip chip = ddr4();
  const DdrPace pace(chip);
  CHECK_THAT(pace.aligned_per_byte(Bytes(260), false).time * 260, WithinRel(5 * kBurstTime, 1e-9));
}

TEST_CASE("channels share a long read, until the DMA's ports are the limit") {
  const Chip two = ddr4({"ddr.channels=2"});
  CHECK_THAT(DdrPace(two).sequential().time, WithinRel(kBurstTime / 128, 1e-9));
  const Chip narrow = ddr4({"ddr.channels=2", "noc.width=8B"});
  CHECK(DdrPace(narrow).sequential().time == 1.0 / 8);
}

TEST_CASE("a port's latency sets the pace once the DMA's queue cannot cover it") {
  const auto pace = [](const std::string& latency) {
    const Chip chip(
        load_arch("edge", {"clock=1GHz", "noc.hop_latency=0", "ddr.preset=port", "ddr.rate=1GB/s",
                           "dma.chunk=256B", "dma.queue_depth=4", "ddr.latency=" + latency}));
    return DdrPace(chip).sequential().time;
  };
  CHECK_THAT(pace("700ns"), WithinRel(1.0, 1e-9));
  CHECK_THAT(pace("1792ns"), WithinRel((1792.5 + 256) / (4 * 256), 1e-9));
}

TEST_CASE("a short run pays for whole bursts") {
  const Chip chip = ddr4();
  const DdrPace pace(chip);
  CHECK_THAT(cycles_for_run(pace, 8, 64), WithinRel(kBurstTime, 1e-9));
  // Runs of 64 bytes that lie 96 apart straddle two bursts every second time.
  CHECK_THAT(cycles_for_run(pace, 64, 96), WithinRel(1.5 * kBurstTime, 1e-9));
}

TEST_CASE("runs that all fall into one bank wait for its rows") {
  const Chip chip = ddr4();
  const DdrTiming& timing = chip.arch().ddr.timing;
  CHECK_THAT(cycles_for_run(DdrPace(chip), 64, Count{1} << 20U),
             WithinRel(static_cast<double>(timing.ras + timing.rp) / 0.9, 1e-9));
}

TEST_CASE("a long read's energy is that of its bursts, its rows and its way onto the chip") {
  const Chip chip = ddr4({"ddr.energy.read_burst=640pJ", "ddr.energy.activate=8192pJ",
                          "ddr.energy.io_per_bit=2pJ", "energy.noc_hop=3pJ", "energy.ddr_phy=0.5pJ",
                          "energy.dma=6pJ"});
  REQUIRE(chip.arch().ddr.row_size == Bytes(8192));
  CHECK_THAT(DdrPace(chip).sequential().energy.value(),
             WithinRel((10 + 1 + 8 * 2.5 + 3 + 6) * 1e-12, 1e-6));
}

TEST_CASE("the pace agrees with the simulated DDR") {
  const auto [run, stride] = GENERATE(table<Count, Count>(
      {{Count{1} << 16U, Count{1} << 16U}, {1920, 7168}, {64, 96}, {64, Count{1} << 20U}}));
  const Chip chip = ddr4();
  const DdrAccess read{.runs = {.run = Bytes(run), .runs = 4000, .stride = stride}};
  const auto simulated = static_cast<double>(replay(chip.arch().ddr, std::span(&read, 1)).cycles);
  CHECK_THAT(4000 * cycles_for_run(DdrPace(chip), run, stride), WithinRel(simulated, 0.1));
}

}  // namespace
}  // namespace cimsim
