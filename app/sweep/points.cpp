#include "app/sweep/points.h"

#include <algorithm>

#include "app/options/scenario/scenario_file.h"
#include "app/report/other_options.h"
#include "common/bundled.h"
#include "common/text_file.h"
#include "driver/digest.h"

namespace cimsim {
namespace {

bool changes_network(const SweepKey& key) {
  return key.step() == Step::workload || key.step() == Step::data || key.step() == Step::scenario;
}

template <class Key, class File>
void remember(std::map<Key, File>& files, const Key& key, const File& file) {
  constexpr std::size_t kRemembered = 32;
  if (files.size() == kRemembered) files.erase(std::prev(files.end()));
  files.emplace(key, file);
}

}  // namespace

const std::string& program_digest() {
  constexpr Bytes kLargestProgram{Count{2} << 30};
  static const std::string digest =
      (Digest() << read_bytes(executable_path(), kLargestProgram)).text();
  return digest;
}

PointReader::PointReader(const Space& space) : space_(space) {
  check_files();
  for (Count point = 0; point < space.size(); ++point) {
    if (read(point).fault.empty()) return;
  }
  throw InputError(read(0).fault);
}

void PointReader::check_files() {
  const std::vector<Axis>& axes = space_.axes();
  const auto check = [this](const std::vector<Count>& coordinates) {
    Point point{.inputs = {space_.options(coordinates)}};
    point.inputs.options.settings.clear();  // they can be at fault in single points
    read_into(point, coordinates);
    for (const std::string& note :
         point.scenario ? point.scenario->notes() : point.inputs.notes()) {
      if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
    }
  };
  check(space_.varying(0, 0));
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!axes[i].key().names_files() && !changes_network(axes[i].key())) continue;
    for (Count index = 1; index < space_.checked_values(axes[i]); ++index) {
      check(space_.varying(i, index));
    }
  }
}

void PointReader::read_scenario_into(Point& point) {
  const RunOptions options = point.inputs.options;
  point.scenario = Scenario{options.scenario, point.inputs};  // until it has been read
  std::vector<std::string> relevant = options.task_settings;
  relevant.insert(relevant.end(), {options.scenario, options.label});
  if (!scenarios_.contains(relevant)) {
    Scenario scenario = read_scenario(options);
    scenario.read_networks();
    remember(scenarios_, relevant, scenario);
  }
  Scenario& scenario = point.scenario.emplace(scenarios_.at(relevant));
  override_chip(scenario, options);
  files_.add(scenario.common.files);
  scenario.read_chip();
  files_.add(scenario.common.files);
  point.inputs = scenario.common;
}

void PointReader::read_into(Point& point, const std::vector<Count>& coordinates) {
  if (space_.command() == RunCommand::scenario) {
    read_scenario_into(point);
    return;
  }
  RunInputs& inputs = point.inputs;
  std::vector<Count> relevant = coordinates;
  for (std::size_t i = 0; i < relevant.size(); ++i) {
    const SweepKey& key = space_.axes()[i].key();
    if (!changes_network(key) && key.name() != "mapping") relevant[i] = 0;
  }
  if (const auto& path = inputs.options.planning.mapping) {
    if (!mappings_.contains(*path)) {
      inputs.read_mapping();
      remember(mappings_, *path, *inputs.mapping);
    }
    inputs.mapping = mappings_.at(*path);
  }
  if (!graphs_.contains(relevant)) {
    inputs.read_graph();
    remember(graphs_, relevant,
             RunInputs{.graph = inputs.graph, .source = inputs.source, .subject = inputs.subject});
  }
  const RunInputs& known = graphs_.at(relevant);
  inputs.graph = known.graph;
  inputs.source = known.source;
  inputs.subject = known.subject;
  files_.add(inputs.files);
  inputs.read_chip();
  files_.add(inputs.files);
}

Point PointReader::read(Count point) {
  const std::vector<Count> coordinates = space_.coordinates(point);
  Point result{.inputs = {space_.options(coordinates)}};
  const RunOptions& options = result.inputs.options;
  try {
    read_into(result, coordinates);
  } catch (const InputError& error) {
    result.fault = error.what();
  }
  Digest digest;
  digest << program_digest() << run_id(result.inputs) << result.fault << overrides_text(options)
         << other_options_text(options) << options.max_commands;
  if (result.scenario) digest << scenario_id(*result.scenario);
  for (const std::string& change : options.task_settings) digest << change;
  result.key = digest.text();
  return result;
}

}  // namespace cimsim
