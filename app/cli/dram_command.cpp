#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/report/dram_table.h"
#include "sim/timing/ddr/trace_file.h"

namespace cimsim {
namespace {

int dram(const Arguments& arguments) {
  const std::filesystem::path path = arguments.at("--trace").text();
  RunInputs inputs{read_run_options(arguments)};
  inputs.read_chip();
  inputs.files.add(path);
  const Chip& chip = *inputs.chip;
  const DdrSpec& ddr = chip.arch().ddr;
  const auto [accesses, notes] = read_ddr_trace(CsvReader::read_file(path), path.string(), ddr);
  Output output(arguments, {"summary"}, inputs.files);
  tell("note", notes);
  output.deliver({dram_table(chip, path.filename().string(), accesses, replay(ddr, accesses))});
  return 0;
}

}  // namespace

Subcommand dram_command() {
  const std::vector<Option> trace{
      {"--trace", "FILE.csv", "Transfers, in the columns op,address,run_bytes,runs,stride_bytes",
       Names::file}};
  return {"dram", "Send a trace of transfers through the DDR model alone",
          "cimsim dram --trace transfers.csv --arch reference/ddr4_3200",
          trace + options_of({Step::hardware}) + output_options({"summary"}), dram};
}

}  // namespace cimsim
