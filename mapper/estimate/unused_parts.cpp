#include "mapper/estimate/unused_parts.h"

#include <set>

#include "mapper/schedule/stage_totals.h"

namespace cimsim {

Joules saved_by_unused_parts(const MappedNetwork& network) {
  const Chip& chip = network.share();
  if (!chip.arch().power.gating) return {};
  List<std::set<Count>> working(chip.cores().size());
  List<std::set<Count>> multiplying(working.size());
  for (const MappedGroup& group : network.groups()) {
    if (!group.schedule) continue;
    StageTotals totals(*group.schedule);
    for (int index = 0; index < group.graph.stages.count(); ++index) {
      const int kind = group.graph.stages[index].core_kind;
      const StageSchedule& how = group.schedule->stage(index);
      for (Count core = 0; core < totals.of(index).longest.cores; ++core) {
        working[kind].insert(how.placement.first_core + core);
        if (how.on_macros()) multiplying[kind].insert(how.placement.first_core + core);
      }
    }
  }
  std::vector<KindWork> kinds(working.size());
  for (int kind = 0; kind < working.count(); ++kind) {
    const CoreSpec& core = chip.core(kind).spec();
    kinds[to_index(kind)].unused = {core.count - std::ssize(working[kind]),
                                    (core.count - std::ssize(multiplying[kind])) * core.macros};
  }
  const Seconds cycle = Cycles(1) / chip.arch().clock;
  Joules saved = chip.energy({}, cycle);
  for (const ComponentEnergy& part : chip.energy_breakdown({}, cycle, kinds)) saved -= part.energy;
  return saved;
}

}  // namespace cimsim
