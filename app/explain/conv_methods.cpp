#include "app/explain/conv_methods.h"

#include <fmt/core.h>

#include "app/explain/wording.h"
#include "driver/conv_choice.h"
#include "driver/run.h"

namespace cimsim {
namespace {

Bytes weight_traffic(const Tally& tally) {
  return tally.traffic[Cause::read_weight] + tally.traffic[Cause::read_weight_reload];
}

std::string from_to(Bytes before, Bytes after) {
  return fmt::format("from {} to {}", amount(before), amount(after));
}

}  // namespace

std::string explain_methods(const RunResult& result) {
  if (!result.inputs.graph->original) return "";
  const RunResult direct = run(with_direct_convs(result.inputs));
  const Tally& before = direct.counters.total;
  const Tally& after = result.counters.total;
  std::string text = fmt::format(
      "\nAgainst direct convs: executed MACs {}, DDR {}, time {}, energy {}.\n",
      signed_change(static_cast<double>(after.executed_macs),
                    static_cast<double>(before.executed_macs)),
      signed_change(after.traffic.total().real(), before.traffic.total().real()),
      signed_change(after.cycles.real(), before.cycles.real()),
      signed_change(result.price.total.energy.value(), direct.price.total.energy.value()));
  if (after.traffic.total() <= before.traffic.total()) return text;
  return text + fmt::format(
                    "  {}: transformed weights and tiles are larger and wider.\n"
                    "  Weights and parameters went {}, and all other bytes {}.\n",
                    after.executed_macs < before.executed_macs
                        ? "Fewer multiplications bought more traffic"
                        : "The traffic rose, and no multiplications were saved",
                    from_to(weight_traffic(before), weight_traffic(after)),
                    from_to(before.traffic.total() - weight_traffic(before),
                            after.traffic.total() - weight_traffic(after)));
}

}  // namespace cimsim
