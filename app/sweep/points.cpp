#include "app/sweep/points.h"

#include <algorithm>

#include "arch/file/hardware_file.h"
#include "common/bundled.h"
#include "common/text_file.h"
#include "driver/digest.h"

namespace cimsim {
namespace {

/// A version number alone would let a rebuilt program answer from the old one's results.
std::string program_digest() {
  constexpr Bytes kLargestProgram{Count{2} << 30};
  Digest digest;
  digest << read_bytes(executable_path(), kLargestProgram);
  return digest.text();
}

}  // namespace

PointReader::PointReader(const Space& space) : space_(space), program_(program_digest()) {
  check_files();
  for (Count point = 0; point < space.size(); ++point) {
    if (read(point).fault.empty()) return;
  }
  throw InputError(read(0).fault);
}

void PointReader::check_files() {
  const std::vector<Axis>& axes = space_.axes();
  const auto check = [this](const std::vector<Count>& coordinates) {
    const RunOptions options = space_.options(coordinates);
    load_arch(options.arch);
    if (options.planning.mapping) YamlNode::read_file(*options.planning.mapping);
    for (const std::string& note : graph_at(coordinates)->notes) {
      if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
    }
  };
  check(space_.varying(0, 0));
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!axes[i].key().names_files() && axes[i].key().step() != Step::workload) continue;
    for (Count index = 1; index < space_.checked_values(axes[i]); ++index) {
      check(space_.varying(i, index));
    }
  }
}

std::shared_ptr<const Graph> PointReader::graph_at(const std::vector<Count>& coordinates) {
  constexpr std::size_t kRemembered = 32;
  std::vector<Count> relevant = coordinates;
  for (std::size_t i = 0; i < relevant.size(); ++i) {
    if (space_.axes()[i].key().step() != Step::workload) relevant[i] = 0;
  }
  if (!graphs_.contains(relevant)) {
    if (graphs_.size() == kRemembered) graphs_.erase(std::prev(graphs_.end()));
    graphs_.emplace(relevant, load_graph(space_.options(coordinates)));
  }
  return graphs_.at(relevant);
}

Point PointReader::read(Count point) {
  const std::vector<Count> coordinates = space_.coordinates(point);
  Point result{.inputs = {space_.options(coordinates)}};
  const RunOptions& options = result.inputs.options;
  try {
    result.inputs.graph = graph_at(coordinates);
    result.inputs.chip = load_chip(options);
  } catch (const InputError& error) {
    result.fault = error.what();
  }
  Digest digest;
  digest << program_ << run_id(result.inputs) << result.fault << overrides_text(options)
         << options.max_commands;
  result.key = digest.text();
  return result;
}

}  // namespace cimsim
