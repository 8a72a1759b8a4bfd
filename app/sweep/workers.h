#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/units.h"

namespace cimsim {

/// Runs tasks in other processes: SystemC's kernel is a global, and a crash then costs one task. A
/// worker takes neighbouring tasks of a batch one after the other, so that each can use what those
/// before it have left in its process. No worker outlives this object or its process.
class Workers {
 public:
  /// A task's result, or else why there is none.
  struct Outcome {
    std::string result;
    std::string failure;
  };
  /// Tasks that are numbered from zero.
  struct Batch {
    Count size = 0;
    std::function<std::string(Count)> run;               ///< in a worker
    std::function<void(Count, const Outcome&)> receive;  ///< in this process
  };

  /// `timeout` is for each task.
  Workers(Count limit, std::optional<Seconds> timeout) : limit_(limit), timeout_(timeout) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Returns when each task has begun. The last outcomes are received by a later call.
  void start(Batch batch);
  void finish();

 private:
  struct Running;
  struct Worker {
    pid_t process = 0;
    std::shared_ptr<Running> running;
    std::size_t share = 0;  ///< of the batch's tasks
    Count task = 0;
    std::string received;
  };

  void add_worker(const std::shared_ptr<Running>& running);
  [[noreturn]] void work(const Batch& batch, int socket, pid_t parent) const;
  void give_next_task(int socket);
  void wait_for_any();
  void collect_result(int socket);
  void collect_failure(int socket);
  /// Returns its status.
  int dismiss(int socket);

  Count limit_;
  std::optional<Seconds> timeout_;
  /// By the socket to each.
  std::map<int, Worker> workers_;
};

/// How many processors this process may use.
Count available_cores();

}  // namespace cimsim
