#include <random>

#include "arch/file/hardware_file.h"
#include "arch/file/traces/trace_file.h"
#include "common/error.h"
#include "common/text_file.h"
#include "driver/pricing.h"
#include "sim/timing/ddr/replay.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tools/ddr_validation/comparison.h"

namespace cimsim {
namespace {

DdrSpec device(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return load_arch("reference/" + name, overrides).ddr;
}

DdrAccess reads(Count address, Count run, Count runs = 1, Count stride = 0) {
  return {false, {address, Bytes(run), runs, stride}};
}
DdrAccess writes(Count address, Count run, Count runs = 1, Count stride = 0) {
  return {true, {address, Bytes(run), runs, stride}};
}

DdrReplay play(const DdrSpec& ddr, const std::vector<DdrAccess>& accesses) {
  return replay(ddr, accesses);
}

double real(Count count) { return static_cast<double>(count); }

// In ddr4_3200, these steps lead to the next group, column, bank and row.
constexpr Count kGroup = 64;
constexpr Count kColumn = 256;
constexpr Count kBank = 32768;
constexpr Count kRow = 131072;
constexpr Count kOneRead = 1 + 22 + 22 + 4;
constexpr Count kOneWrite = 1 + 22 + 16 + 4;

TEST_CASE("commands keep the gaps that the timings demand") {
  const DdrSpec ddr = device("ddr4_3200");
  const auto cycles = [&](const std::vector<DdrAccess>& trace) { return play(ddr, trace).cycles; };
  CHECK(cycles({reads(0, 1)}) == kOneRead);
  CHECK(cycles({writes(0, 1)}) == kOneWrite);
  SECTION("tCCD_L within a group, and the burst's length between groups") {
    CHECK(cycles({reads(0, 64, 10, kColumn)}) == kOneRead + Count{9} * 8);
    CHECK(cycles({reads(0, 64, 4, kGroup)}) == kOneRead + Count{3} * 4);
  }
  SECTION("tRAS and tRP between rows of a bank") {
    CHECK(cycles({reads(0, 64, 10, kRow)}) == kOneRead + Count{9} * (52 + 22));
  }
  SECTION("write recovery before the precharge") {
    CHECK(cycles({writes(0, 64, 2, kRow)}) == kOneWrite + 24 + 22 + 22 + 16 + 4);
  }
  SECTION("tFAW before a fifth activate") {
    const DdrSpec slow = device("ddr4_3200", {"ddr.timing.faw=50"});
    CHECK(play(slow, {reads(0, 256), reads(kBank, 64)}).cycles == kOneRead + 50);
  }
}

TEST_CASE("a write that follows a read on the bus waits for the turnaround") {
  const DdrSpec ddr = device("ddr4_3200", {"ddr.write_queue=1"});
  CHECK(play(ddr, {reads(0, 64), writes(kColumn, 64)}).cycles == kOneWrite + (22 + 4 - 16 + 1));
  CHECK(play(ddr, {writes(0, 64), reads(kGroup, 64)}).cycles == kOneRead + (16 + 4 + 4));
}

TEST_CASE("row hits overtake an older miss") {
  const DdrReplay result =
      play(device("ddr4_3200"), {reads(0, 64), reads(kRow, 64), reads(kColumn, 64)});
  CHECK(result.actions.activates == 2);
  CHECK(result.actions.row_hits == 1);
  CHECK(result.cycles == kOneRead + 52 + 22);
}

TEST_CASE("writes go in batches, so fine-grained turns cost little") {
  std::vector<DdrAccess> trace;
  for (Count i = 0; i < 1024; ++i) {
    trace.push_back(reads(64 * i, 64));
    trace.push_back(writes(2 * kBank + 64 * i, 64));
  }
  // A turn after every burst would take 11 + 24 cycles for each pair; without any, it takes 8.
  CHECK(play(device("ddr4_3200"), trace).cycles < Count{1024} * 9);
}

TEST_CASE("a partial burst costs a whole one") {
  const DdrReplay result = play(device("ddr4_3200"), {reads(60, 8, 3, 1024), writes(4096, 1)});
  CHECK(result.useful_bytes == Bytes(25));
  CHECK(result.bus_bytes == Bytes(Count{7} * 64));
}

TEST_CASE("a long read loses only what refresh takes, on any number of channels") {
  const Count channels = GENERATE(1, 2, 3);
  const DdrSpec ddr = device("ddr4_3200", {"ddr.channels=" + std::to_string(channels)});
  const Count bytes = 24 << 20;
  const DdrReplay result = play(ddr, {reads(0, bytes)});
  const double share_left = 1 - (560.0 + 12 + 22 + 22 - 4) / 12480;
  CHECK_THAT(real(result.cycles), WithinRel(real(bytes / 16 / channels) / share_left, 0.002));
  CHECK(result.actions.refreshes == result.cycles / 12480 * channels);
}

TEST_CASE("a refresh of one bank holds up only that bank") {
  const DdrSpec together = device("ddr4_3200");
  const DdrSpec singly = device("ddr4_3200", {"ddr.timing.rfc_pb=280"});
  // One row, again and again: a burst for each tCCD_L, apart from its own bank's refreshes.
  const std::vector one_bank{reads(0, 64, 200'000, 0)};
  // A refresh that follows another at once has no row to close and open.
  const double cycles = real(play(singly, one_bank).cycles);
  CHECK(cycles > 200'000 * 8 / (1 - 280.0 / 12480));
  CHECK(cycles < 200'000 * 8 / (1 - (280.0 + 12 + 22 + 22 - 8) / 12480));
  CHECK_THAT(real(play(together, one_bank).cycles),
             WithinRel(200'000 * 8 / (1 - (560.0 + 12 + 22 + 22 - 8) / 12480), 0.002));
}

TEST_CASE("LPDDR hides most of its refreshes, unless a file asks for those of all banks") {
  const auto share_of_peak = [](const std::vector<std::string>& settings) {
    const DdrSpec ddr = load_arch("edge", settings).ddr;
    const DdrReplay result = play(ddr, {reads(0, 8 << 20)});
    return result.bus_bytes.real() / result.time.value() / ddr.peak_bytes_per_second();
  };
  const double all_banks = 1 - (812.0 + 17 + 39 + 39 - 8) / 8341;
  CHECK_THAT(share_of_peak({"ddr.timing.rfc_pb=none"}), WithinAbs(all_banks, 0.003));
  CHECK_THAT(share_of_peak({"ddr.timing.rfc=812"}), WithinAbs(all_banks, 0.003));
  const std::string saved = "ddr: {preset: lpddr4x-4266, timing: {rfc: 812, rfc_pb: 406}}";
  CHECK(parse_arch(saved).ddr.timing.rfc_pb == 406);
  CHECK(parse_arch(saved, std::vector<std::string>{"ddr.timing.rfc=900"}).ddr.timing.rfc_pb == 0);
  // It would lose this much if each round's refreshes met the bank at work once.
  CHECK(share_of_peak({}) > 1 - (406.0 + 39 + 39) / 8341);
}

TEST_CASE("the energy of one read is its activate, its burst and the background") {
  const Chip chip(load_arch("reference/ddr4_3200", {"ddr.energy.io_per_bit=2pJ"}));
  const DdrReplayEnergy energy = energy_of(play(chip.arch().ddr, {reads(0, 64)}), chip);
  CHECK_THAT(energy.core.value(), WithinRel((4200 + 2784 + 222 + 48 * 312) * 1e-12, 1e-9));
  CHECK_THAT(energy.io.value(), WithinRel(1024e-12, 1e-9));
}

/// Runs from 8 bytes to 256 KiB, read and written at scattered places.
std::vector<DdrAccess> mixed_trace(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&random](unsigned limit) { return static_cast<Count>(random() % limit); };
  std::vector<DdrAccess> trace;
  for (int i = 0; i < 150; ++i) {
    const Count run = (8 << below(15)) * (1 + below(2)) - below(8);
    const Count runs = run < 4096 ? 1 + below(20) : 1;
    trace.push_back({below(3) == 0, {below(1U << 28), Bytes(run), runs, run + below(5000)}});
  }
  return trace;
}

TEST_CASE("fast-forward gives nearly the result of stepping through every command") {
  const std::string preset =
      GENERATE("ddr4-3200", "ddr5-4800", "lpddr4x-4266", "lpddr5-6400", "hbm2");
  const Chip chip(parse_arch("ddr: {preset: " + preset + "}"));
  const DdrSpec& ddr = chip.arch().ddr;
  for (const auto& trace : {mixed_trace(1), mixed_trace(2), std::vector{reads(0, 8 << 20)}}) {
    CAPTURE(preset, trace.size());
    const DdrReplay quick = replay(ddr, trace, FastForward::on);
    const DdrReplay exact = replay(ddr, trace, FastForward::off);
    CHECK(quick.bus_bytes == exact.bus_bytes);
    CHECK_THAT(real(quick.cycles), WithinRel(real(exact.cycles), trace.size() == 1 ? 0.005 : 0.02));
    CHECK_THAT(energy_of(quick, chip).core.value(),
               WithinRel(energy_of(exact, chip).core.value(), 0.01));
  }
}

TEST_CASE("any organisation serves every burst, and none beats its peak") {
  std::mt19937 random(5);
  const auto pick = [&random](const std::vector<std::string>& values) {
    return values[random() % values.size()];
  };
  for (unsigned round = 0; round < 30; ++round) {
    const std::vector<std::string> settings{
        "ddr.channels=" + pick({"1", "2", "3"}),
        "ddr.bank_groups=" + pick({"1", "3", "8"}),
        "ddr.banks_per_group=" + pick({"1", "2", "8"}),
        "ddr.read_queue=" + pick({"1", "5", "64"}),
        "ddr.write_queue=" + pick({"1", "5", "64"}),
        "ddr.bank_queue=" + pick({"1", "8", "200"}),
        "ddr.dual_command=" + pick({"true", "false"}),
        "ddr.timing.refi=" + pick({"900", "12480"}),
        "ddr.timing.rfc_pb=" + pick({"none", "200"}),
        "ddr.address_mapping=" +
            pick({"[channel, group, column, bank, row]", "[column, group, bank, channel, row]",
                  "[bank, channel, column, row, group]", "[row, column, bank, group, channel]"})};
    CAPTURE(settings);
    const DdrSpec ddr = device("ddr4_3200", settings);
    const DdrReplay result = play(ddr, mixed_trace(round));
    CHECK(result.bus_bytes >= result.useful_bytes);
    CHECK(result.bus_bytes.real() <= ddr.peak_bytes_per_second() * result.time.value());
    CHECK(result.actions.open_time <= result.time * real(ddr.channels));
  }
}

TEST_CASE("the model agrees with DRAMsim3, as the manual says") {
  const auto folder = reference_data("dram");
  if (!folder) return;
  const std::vector<DeviceErrors> devices = compare_with_dramsim3(*folder);
  REQUIRE(devices.size() == 6);
  for (const DeviceErrors& errors : devices) {
    CAPTURE(errors.device);
    const bool sensitive = errors.device == "ddr4_3200_rowlinear" || errors.device == "hbm2_8ch";
    CHECK(errors.worst_simple_time() <= 0.01);
    CHECK(errors.mean(&PatternError::time) <= 0.03);
    CHECK(std::abs(errors.worst_time().time) <= (sensitive ? 0.3 : 0.1));
    CHECK(errors.mean(&PatternError::energy) <= 0.02);
    CHECK(std::ranges::count_if(errors.patterns, &PatternError::same_bus_bytes) == 28);
  }
  INFO("scripts/validate-ddr rewrites the table");
  CHECK_THAT(read_text_file(source_path("docs/validation/ddr.md")), has_text(error_table(devices)));
}

DdrTrace read_trace(const std::string& text) {
  return read_ddr_trace(CsvReader(text, "t.csv"), "t.csv", device("hbm2_1ch"));
}

TEST_CASE("a trace may have comments, and more columns in any order") {
  const auto [trace, notes] = read_trace(
      "Address;op;Stride Bytes;runs;run_bytes;cause;Remarks\n# a tile\n0x40;w;256;3.0;7;x\n\n"
      "1073741823;Read;0;1;1\n");
  REQUIRE(notes.size() == 1);
  CHECK_THAT(notes[0], has_text("'Remarks' is not used"));
  REQUIRE(trace.size() == 2);
  CHECK(trace[0].write);
  CHECK(trace[0].runs == StridedRuns{64, Bytes(7), 3, 256});
  CHECK_FALSE(trace[1].write);
}

TEST_CASE("a bad trace is refused with its line and the cause") {
  const std::string header = "op,address,run_bytes,runs,stride_bytes\n";
  const auto [text, message] = GENERATE_COPY(table<std::string, std::string>({
      {"", "t.csv: the trace has no transfers"},
      {header, "t.csv: the trace has no transfers"},
      {"R,0,64,1,0\n", "the first line must be the header op,address"},
      {"op,adress\n", "the column address is missing; is it 'adress'?"},
      {"op,address,op\n", "t.csv:1: the column op appears twice"},
      {"op,address,run_bytes,runs\n", "the column stride_bytes is missing"},
      {header + "X,0,64,1,0", "use R or W"},
      {header + "R,-64,64,1,0", "t.csv:2: address is"},
      {header + "R,0,0,1,0", "at least 1"},
      {header + "R,0,6.4,1,0", "t.csv:2: run_bytes is"},
      {header + "R,0,1.000,1,0", "plain digits"},
      {header + "R,1.67772E+07,1,1,0", "plain digits"},
      {header + "R,0,64,1", "stride_bytes is missing"},
      {header + "R,1,024,64,1,0", "the row has 6 cells"},
      {header + "R,1073741823,2,1,0", "past the DDR's 1073741824 bytes"},
      {header + "R,0,1,9223372036854775807,9223372036854775807", "past the DDR's"},
      {header + "R,0,64,9223372036854775807,0", "which is the limit"},
  }));
  CHECK_THROWS_AS(read_trace(text), InputError);
  CHECK_THROWS_WITH(read_trace(text), has_text(message));
}

}  // namespace
}  // namespace cimsim
