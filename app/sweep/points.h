#pragma once

#include <map>

#include "app/sweep/space.h"
#include "driver/inputs.h"

namespace cimsim {

/// A point with its files read.
struct Point {
  /// Names its result: a hash of the resolved inputs and of this very program.
  std::string key;
  /// The graph or the chip is absent if there is a fault.
  RunInputs inputs;
  /// Why values that are each legal do not go together.
  std::string fault;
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
  void read_into(RunInputs& inputs, const std::vector<Count>& coordinates);

  const Space& space_;
  std::map<std::vector<Count>, RunInputs> graphs_;  ///< each with only its network and data
  std::map<std::filesystem::path, LoadedMapping> mappings_;
  InputFiles files_;
  std::vector<std::string> notes_;
};

}  // namespace cimsim
