#include "app/report/verification.h"

#include <fmt/core.h>

#include "app/report/input_tables.h"

namespace cimsim {

void check_against_counters(const Verification& verification, const RunResult& result) {
  const Traffic& counted = result.counters.total.traffic;
  if (verification.ddr_read == counted.read() && verification.ddr_written == counted.written()) {
    return;
  }
  throw VerificationError(fmt::format(
      "the program read {} and wrote {} bytes of DDR, but the simulator counted {} and {}",
      verification.ddr_read.value(), verification.ddr_written.value(), counted.read().value(),
      counted.written().value()));
}

Table verification_table(const Verification& verification, const RunResult& result) {
  Row row = row_of_run(result.id);
  row.add("command_count", verification.commands, "Commands executed on numbers");
  row.add("compared_values", verification.compared_values, "Output elements compared");
  row.add("worst_error", verification.worst_error, "Relative to the largest value of its output");
  row.add("ddr_read_bytes", verification.ddr_read, "Really read; equal to the simulator's count");
  row.add("ddr_write_bytes", verification.ddr_written, "Really written; likewise");
  row.add("sram_peak_bytes", verification.sram_peak, "In this order of execution");
  return single_row("verification", std::move(row));
}

}  // namespace cimsim
