#pragma once

#include <map>

#include "app/sweep/space.h"
#include "driver/scenario/scenario.h"

namespace cimsim {

/// A point with its files read.
struct Point {
  /// Names its result: a hash of the resolved inputs and of this very program.
  std::string key;
  /// The graph or the chip is absent if there is a fault.
  RunInputs inputs;
  /// Why values that are each legal do not go together.
  std::string fault;
  /// For that command, whose `inputs` have the chip but no graph.
  std::optional<Scenario> scenario;
};

/// Of this very program. A version number alone would let a rebuilt one answer from old results.
const std::string& program_digest();

/// Reads the inputs of points, and remembers the latest few networks and mapping files.
class PointReader {
 public:
  /// Reads each network and chip that the space names. Throws InputError if one is faulty, or if
  /// every point is.
  explicit PointReader(const Space& space);

  const Space& space() const { return space_; }
  Point read(Count point);
  /// What the readers of the networks assumed.
  const std::vector<std::string>& notes() const { return notes_; }
  /// All that the points so far were read from.
  const InputFiles& files() const { return files_; }

 private:
  void check_files();
  void read_into(Point& point, const std::vector<Count>& coordinates);
  void read_scenario_into(Point& point);

  const Space& space_;
  std::map<std::vector<Count>, RunInputs> graphs_;  ///< each with only its network and data
  std::map<std::filesystem::path, LoadedMapping> mappings_;
  /// By the file, the label and the changes to the tasks; each without its chip.
  std::map<std::vector<std::string>, Scenario> scenarios_;
  InputFiles files_;
  std::vector<std::string> notes_;
};

}  // namespace cimsim
