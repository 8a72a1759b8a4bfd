#pragma once

#include "driver/run_options.h"
#include "sim/accuracy/network.h"

namespace cimsim {

/// Which values are real.
enum class ValueOrigin { real, seeded_inputs, seeded_weights, seeded };

inline constexpr std::array<std::string_view, 4> kValueOriginNames{"real", "seeded-inputs",
                                                                   "seeded-weights", "seeded"};

/// A network with its values, and the data that it is to run on. No chip has a say in it.
class AccuracySubject {
 public:
  /// `timed` is the graph that `path` gives a run. Throws InputError.
  AccuracySubject(const std::filesystem::path& path, std::shared_ptr<const Graph> timed,
                  const RunOptions& options);

  const Network& network() const { return network_; }
  const Samples& data() const { return data_; }
  const Samples& calibration() const { return calibration_; }
  ValueOrigin origin() const { return origin_; }
  /// Of all those values.
  const std::string& digest() const { return digest_; }
  /// What was assumed.
  const std::vector<std::string>& notes() const { return notes_; }
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void note_output();

  std::shared_ptr<const Graph> graph_;
  ValueOrigin origin_;
  Network network_;
  Samples data_;
  Samples calibration_;
  std::string digest_;
  std::vector<std::string> notes_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace cimsim
