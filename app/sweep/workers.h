#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "common/units.h"

namespace cimsim {

/// Runs each task in a process of its own: SystemC's kernel is a global, and a crash or a leak
/// then costs one task. No worker outlives this object or its process.
class Workers {
 public:
  /// A task's result, or else why there is none.
  struct Outcome {
    std::string result;
    std::string failure;
  };
  using Receiver = std::function<void(const Outcome&)>;

  Workers(Count limit, std::optional<Seconds> timeout) : limit_(limit), timeout_(timeout) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Waits until a worker is free. `receive` is called in this process, by a later call.
  void start(const std::function<std::string()>& task, Receiver receive);
  void finish();

 private:
  struct Worker {
    pid_t process = 0;
    Receiver receive;
    std::string received;
  };

  [[noreturn]] void work(const std::function<std::string()>& task, int pipe, pid_t parent) const;
  void wait_for_any();
  void collect(int pipe);

  Count limit_;
  std::optional<Seconds> timeout_;
  /// By the pipe that each writes to.
  std::map<int, Worker> running_;
};

/// How many processors this process may use.
Count available_cores();

}  // namespace cimsim
