#include "app/report/run_warnings.h"

#include <fmt/core.h>

#include "app/report/other_traffic.h"
#include "app/report/terminal.h"
#include "arch/cost/provenance.h"
#include "driver/deadline.h"

namespace cimsim {

std::vector<std::string> run_warnings(const RunResult& result) {
  std::vector<std::string> warnings = chip_warnings(*result.inputs.chip);
  const Tally& total = result.counters.total;
  if (total.spill_count > 0) {
    warnings.push_back(
        fmt::format("fusion {} overflows the SRAM: {} evictions add {} of DDR traffic",
                    fusion_name(result.inputs.options.planning), total.spill_count,
                    with_prefix(total.eviction_bytes.real(), "B")));
  }
  if (!meets_deadline(result.inputs, total.cycles)) {
    warnings.push_back(fmt::format("the plan takes {}, and misses the deadline of {}",
                                   with_prefix(result.price.total.time.value(), "s"),
                                   with_prefix(result.inputs.options.deadline->value(), "s")));
  }
  const Count replicas = result.plan.assignment.replicas;
  const bool warm_fetches =
      result.plan.assignment.warm && total.traffic[Cause::read_weight] > Bytes(0);
  for (const CoreModel& kind : result.inputs.chip->cores()) {
    const Count each = kind.spec().count / replicas;
    if (each == 0) {
      warnings.push_back(
          fmt::format("the cores of kind {} stay idle, as {} cannot serve {} replicas", kind.name(),
                      kind.spec().count, replicas));
    } else if (each > 1 && warm_fetches && kind.spec().local_sram.size > Bytes(0)) {
      warnings.push_back(fmt::format(
          "cimsim keeps no weights in the local SRAM of kind {}, as a layer may span its {} cores; "
          "a real chip might read fewer from DDR",
          kind.name(), each));
    }
  }
  warn_of_other_traffic(warnings, result.inputs.chip->arch().ddr, result.price.other_traffic);
  warnings.insert(warnings.end(), result.command_warnings.begin(), result.command_warnings.end());
  return warnings;
}

}  // namespace cimsim
