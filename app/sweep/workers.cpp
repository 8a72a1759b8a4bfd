#include "app/sweep/workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <vector>

#include "app/sweep/task_shares.h"
#include "common/error.h"

namespace cimsim {
namespace {

[[noreturn]] void fail(const char* what) {
  throw IoError(fmt::format("{}: {}", what, std::strerror(errno)));
}

void end_this_process_after(Seconds time) {
  const auto microseconds = static_cast<long>(std::ceil(time.value() * 1e6));
  itimerval timer{};
  timer.it_value = {microseconds / 1'000'000, microseconds % 1'000'000};
  std::signal(SIGALRM, SIG_DFL);
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// False if the other end has gone.
bool send_all(int socket, const void* data, std::size_t size) {
  for (std::string_view rest(static_cast<const char*>(data), size); !rest.empty();) {
    const ssize_t sent = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

// A result comes after its length.
std::optional<std::string> whole_result(const std::string& received) {
  std::size_t length = 0;
  if (received.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, received.data(), sizeof length);
  if (received.size() - sizeof length < length) return std::nullopt;
  return received.substr(sizeof length);
}

}  // namespace

struct Workers::Running {
  Batch batch;
  TaskShares tasks;
};

Count available_cores() {
  cpu_set_t allowed{};
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : sysconf(_SC_NPROCESSORS_ONLN);
}

Workers::~Workers() {
  while (!workers_.empty()) dismiss(workers_.begin()->first);
}

void Workers::start(Batch batch) {
  const TaskShares tasks(batch.size);
  const auto running = std::make_shared<Running>(Running{std::move(batch), tasks});
  while (!running->tasks.empty()) {
    if (std::ssize(workers_) < limit_) {
      add_worker(running);
    } else {
      wait_for_any();
    }
  }
}

void Workers::finish() {
  while (!workers_.empty()) wait_for_any();
}

void Workers::add_worker(const std::shared_ptr<Running>& running) {
  std::signal(SIGCHLD, SIG_DFL);  // an inherited SIG_IGN would hide how workers end
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) fail("cannot start a worker");
  const pid_t parent = getpid();
  const pid_t process = fork();
  if (process < 0) fail("cannot start a worker");
  if (process == 0) work(running->batch, ends[1], parent);
  close(ends[1]);
  workers_[ends[0]] = {process, running, running->tasks.join()};
  give_next_task(ends[0]);
}

void Workers::work(const Batch& batch, int socket, pid_t parent) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  try {
    for (Count task = 0; recv(socket, &task, sizeof task, MSG_WAITALL) == ssize_t{sizeof task};) {
      if (timeout_) end_this_process_after(*timeout_);
      const std::string result = batch.run(task);
      end_this_process_after({});
      const std::size_t length = result.size();
      if (!send_all(socket, &length, sizeof length) || !send_all(socket, result.data(), length))
        break;
    }
  } catch (...) {
    _exit(1);  // unwinding further would run the parent's code a second time
  }
  _exit(1);
}

void Workers::give_next_task(int socket) {
  Worker& worker = workers_.at(socket);
  if (worker.running->tasks.empty()) {
    dismiss(socket);
    return;
  }
  worker.task = worker.running->tasks.take(worker.share);
  worker.received.clear();
  // If the worker has died, the next wait finds that out.
  send_all(socket, &worker.task, sizeof worker.task);
}

void Workers::wait_for_any() {
  std::vector<pollfd> sockets;
  sockets.reserve(workers_.size());
  for (const auto& entry : workers_) sockets.push_back({entry.first, POLLIN, 0});
  if (poll(sockets.data(), sockets.size(), -1) < 0 && errno != EINTR)
    fail("cannot wait for workers");
  for (const pollfd& socket : sockets) {
    if (socket.revents == 0) continue;
    std::array<char, 65536> block{};
    const ssize_t got = read(socket.fd, block.data(), block.size());
    // A worker that dies before it has read its task resets the connection.
    if (got < 0 && errno != ECONNRESET) fail("cannot read from a worker");
    if (got > 0) {
      workers_.at(socket.fd).received.append(block.data(), static_cast<std::size_t>(got));
      collect_result(socket.fd);
    } else {
      collect_failure(socket.fd);
    }
  }
}

void Workers::collect_result(int socket) {
  const Worker& worker = workers_.at(socket);
  std::optional<std::string> result = whole_result(worker.received);
  if (!result) return;
  worker.running->batch.receive(worker.task, {.result = std::move(*result)});
  give_next_task(socket);
}

void Workers::collect_failure(int socket) {
  const Worker worker = workers_.at(socket);
  const int status = dismiss(socket);
  Outcome outcome;
  if (!WIFSIGNALED(status)) {
    outcome.failure = fmt::format("the worker ended with status {}", WEXITSTATUS(status));
  } else if (WTERMSIG(status) == SIGALRM && timeout_) {
    outcome.failure = fmt::format("timed out after {} s; raise --timeout", timeout_->value());
  } else {
    outcome.failure = fmt::format("the worker died: {}", strsignal(WTERMSIG(status)));
  }
  worker.running->batch.receive(worker.task, outcome);
}

// A process that is already ending keeps its own status.
int Workers::dismiss(int socket) {
  const Worker worker = std::move(workers_.extract(socket).mapped());
  worker.running->tasks.leave(worker.share);
  kill(worker.process, SIGKILL);
  int status = 0;
  waitpid(worker.process, &status, 0);
  close(socket);
  return status;
}

}  // namespace cimsim
