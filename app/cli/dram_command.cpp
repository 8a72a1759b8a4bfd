#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/report/dram_table.h"
#include "arch/file/traces/request_trace.h"
#include "common/text_file.h"
#include "sim/timing/ddr/replay.h"

namespace cimsim {
namespace {

int dram(const Arguments& arguments) {
  const std::filesystem::path path = arguments.at("--trace").text();
  RunInputs inputs{read_run_options(arguments)};
  inputs.read_chip();
  inputs.files.add(path);
  const Chip& chip = *inputs.chip;
  const DdrSpec& ddr = chip.arch().ddr;
  const std::optional<YamlNode> timed = arguments.find("--timed");
  const auto [accesses, notes] =
      read_any_trace(read_text_file(path), path.string(), ddr,
                     timed && timed->boolean() ? Arrivals::timed : Arrivals::at_once);
  Output output(arguments, {"summary"}, inputs.files);
  tell("note", notes);
  output.deliver({dram_table(chip, path.filename().string(), accesses, replay(ddr, accesses))});
  return 0;
}

}  // namespace

Subcommand dram_command() {
  const std::vector<Option> trace{
      {"--trace", "FILE",
       "CSV with op,address,run_bytes,runs,stride_bytes; or DRAMsim3's or Ramulator's",
       Names::file},
      {"--timed", "", "Send each line no sooner than its time", Schema::flag()}};
  return {"dram", "Send a trace of transfers through the DDR model alone",
          "cimsim dram --trace transfers.csv --arch reference/ddr4_3200",
          trace + options_of({Step::hardware}) + output_options({"summary"}), dram};
}

}  // namespace cimsim
