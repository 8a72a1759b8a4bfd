#pragma once

#include <map>

#include "common/error.h"
#include "driver/inputs.h"

namespace cimsim {

/// So many cores or bytes, or else a fraction of all.
struct Share {
  std::optional<Count> amount;
  double fraction = 0;

  Count of(Count whole) const;
};

/// A network that runs at the rate of its `fps`. One batch of it is a frame.
struct Task {
  std::string name;
  std::string place;   ///< in the scenario's file
  Count priority = 0;  ///< the larger goes first
  /// Those of its own, by the name of their kind; an empty name stands for every kind. Without any,
  /// it takes turns with the other tasks that have none.
  std::map<std::string, Share> cores;
  std::optional<Share> sram;
  RunInputs inputs;  ///< with the whole chip

  Seconds period() const {
    return Seconds(static_cast<double>(inputs.graph->batch) / inputs.options.fps);
  }
  Seconds deadline() const { return inputs.options.deadline.value_or(period()); }
  /// For a message: "camera.yaml:4: task detect".
  std::string where() const { return place + ": task " + name; }

  /// Calls `work`, and puts the task before the message of any refusal.
  template <class Work>
  auto blamed(const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError(where(), error.what());
    } catch (const UnmappableError& error) {
      throw UnmappableError(where() + ": " + error.what());
    }
  }
};

/// Several tasks on one chip.
struct Scenario {
  std::string name;
  RunInputs common;  ///< the chip, the label and all files that were read; it has no graph
  std::optional<Seconds> duration;  ///< default: until the frames' pattern repeats
  List<Task> tasks;

  /// Each reads what the options name, and adds to the files.
  void read_chip();
  void read_networks();
  /// What the readers of the networks assumed.
  std::vector<std::string> notes() const;
};

/// A hash of all that decides its figures. Where a file has not been read, its name stands in.
std::string scenario_id(const Scenario& scenario);

}  // namespace cimsim
