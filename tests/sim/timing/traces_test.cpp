#include <map>
#include <sstream>

#include "arch/file/traces/trace_file.h"
#include "common/csv.h"
#include "common/text.h"
#include "sim/timing/ddr/replay.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// A launch until cycle 10, a load until 41, and a multiply on core 1 until 144.
ListedProgram three_steps() {
  ListedProgram program;
  program.add(CommandKind::launch).busy = Cycles(10);
  Command& load = program.load(0, 64);
  load.after = {0};
  load.transfer->tensor = 0;
  load.occupancy_change = Bits(512);
  program.multiply(1, 100).after = {1};
  return program;
}

TEST_CASE("the DDR trace holds the report's bytes, cause by cause, and can be replayed") {
  ListedProgram program;
  Transfer& halo = *program.load(0, 0).transfer;
  halo.tensor = 0;
  halo.runs = {{100, Bytes(300), 9, 1000}, {20000, Bytes(5000)}};
  halo.repeated = Bytes(GENERATE(0, 1, 300, 1450, 3000, 7700));
  program.write_from_ddr(0, 2, 10, 65536, 3000);
  program.store(1 << 20, 2500);
  std::ostringstream trace;
  const Arch arch = simple_chip();
  const Tally total = program.run(arch, {.tensor_names = {"=a,b"}, .dram_trace = &trace}).total;

  std::map<std::string, Count> bytes;
  CsvReader csv(trace.str(), "trace");
  CHECK(csv.next()->cells ==
        split("op,address,run_bytes,runs,stride_bytes,time_ns,cause,tensor", ','));
  while (const auto row = csv.next()) {
    bytes[row->cells[6]] += *parse_integer(row->cells[2]) * *parse_integer(row->cells[3]);
    CHECK(row->cells[0] == (row->cells[6].starts_with("read") ? "R" : "W"));
    if (row->cells[6] == "read_halo") CHECK(row->cell(7) == "'=a,b");
  }
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    CHECK(Bytes(bytes[std::string(kCauseNames[cause])]) ==
          total.traffic[static_cast<Cause>(cause)]);
  }
  const auto accesses = read_ddr_trace(CsvReader(trace.str(), "trace"), "trace", arch.ddr).accesses;
  CHECK(replay(arch.ddr, accesses).useful_bytes == Bytes(7700 + 3000 + 2500));
}

TEST_CASE("the timeline has a slice for each command on its engine's track, and counters") {
  std::ostringstream timeline;
  three_steps().run(
      simple_chip(),
      {.tensor_names = {"x\"\n\xFF"}, .group_names = {"conv"}, .timeline = &timeline});
  const std::string text = timeline.str();
  CHECK_THAT(text, has_text(R"("tid":4,"name":"thread_name","args":{"name":"dma loads"})"));
  CHECK_THAT(text, has_text(R"("tid":4,"name":"load","ts":0.01,"dur":0.031)"));
  CHECK_THAT(text, has_text(R"("tensor":"x\"\n)" + std::string("\xEF\xBF\xBD\"")));
  CHECK_THAT(text, has_text(R"("tid":8,"name":"thread_name","args":{"name":"core 1 compute"})"));
  CHECK_THAT(text, has_text(R"("tid":8,"name":"multiply","ts":0.041,"dur":0.103)"));
  CHECK_THAT(text, has_text(R"("tid":1,"name":"conv","ts":0.0,"dur":0.144)"));
  CHECK_THAT(text, has_text(R"("name":"SRAM occupancy","ts":0.01,"args":{"bytes":64})"));
  CHECK_THAT(text, has_text(R"("name":"DDR GB/s","ts":0.0,"args":{"read":0.444444)"));
  CHECK_THAT(text, has_text(R"(,"write":0.0}})"));
  CHECK(text.ends_with("}\n]}\n"));
}

TEST_CASE("the waveform has each change once, in picoseconds") {
  std::ostringstream vcd;
  three_steps().run(simple_chip(), {.vcd = &vcd});
  const std::string text = vcd.str();
  CHECK_THAT(text, has_text("$var integer 64 s2 sram_bytes $end"));
  CHECK_THAT(text, has_text("$var wire 1 s11 core1_busy $end"));
  CHECK_THAT(text, has_text("#10000\nb0 s1\nb1000000 s2\n"));
  CHECK(text.ends_with("#144000\nb0 s7\n0s11\n"));
}

TEST_CASE("the waveform lasts until the last posted write has reached the DDR") {
  ListedProgram program;
  program.store(0, 64);
  std::ostringstream vcd;
  program.run(simple_chip(), {.vcd = &vcd});
  CHECK(vcd.str().ends_with("\n#21000\n"));  // 1 + tRCD + CWL + 2 cycles of 1 ns
}

}  // namespace
}  // namespace cimsim
