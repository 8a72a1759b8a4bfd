#include "app/report/run_warnings.h"

#include <fmt/core.h>

#include "app/report/terminal.h"
#include "arch/cost/provenance.h"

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
  const Count replicas = result.plan.assignment.replicas;
  for (const CoreModel& kind : result.inputs.chip->cores()) {
    if (kind.spec().count >= replicas) continue;
    warnings.push_back(fmt::format("the cores of kind {} stay idle, as {} cannot serve {} replicas",
                                   kind.name(), kind.spec().count, replicas));
  }
  return warnings;
}

}  // namespace cimsim
