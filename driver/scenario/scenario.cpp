#include "driver/scenario/scenario.h"

#include "driver/digest.h"

namespace cimsim {

Count Share::of(Count whole) const {
  // 29% of 100 is just under 29 in floating point.
  constexpr double kSlack = 1e-9;
  return amount.value_or(static_cast<Count>(fraction * static_cast<double>(whole) + kSlack));
}

void Scenario::read_chip() {
  common.read_chip();
  for (Task& task : tasks) task.inputs.chip = common.chip;
}

void Scenario::read_networks() {
  for (Task& task : tasks) {
    task.blamed([&task] {
      task.inputs.read_mapping();
      task.inputs.read_graph();
    });
    common.files.add(task.inputs.files);
  }
}

std::vector<std::string> Scenario::notes() const {
  std::vector<std::string> all = common.notes();
  for (const Task& task : tasks) {
    for (const std::string& note : task.inputs.graph->notes)
      all.push_back("task " + task.name + ": " + note);
  }
  return all;
}

std::string scenario_id(const Scenario& scenario) {
  Digest digest;
  const auto add = [&digest](const Share& share) {
    digest << share.amount.value_or(kNone) << share.fraction;
  };
  digest << scenario.name << run_id(scenario.common)
         << scenario.duration.value_or(Seconds()).value();
  for (const Task& task : scenario.tasks) {
    digest << task.name << task.priority << run_id(task.inputs) << task.inputs.options.max_commands;
    add(task.sram.value_or(Share{}));
    for (const auto& [kind, share] : task.cores) {
      digest << kind;
      add(share);
    }
  }
  return "r" + digest.text();
}

}  // namespace cimsim
