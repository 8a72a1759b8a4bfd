#include "app/sweep/workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <vector>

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

}  // namespace

Count available_cores() {
  cpu_set_t allowed{};
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                             : sysconf(_SC_NPROCESSORS_ONLN);
}

Workers::~Workers() {
  for (const auto& [pipe, worker] : running_) {
    kill(worker.process, SIGKILL);
    waitpid(worker.process, nullptr, 0);
    close(pipe);
  }
}

void Workers::start(const std::function<std::string()>& task, Receiver receive) {
  while (std::ssize(running_) >= limit_) wait_for_any();
  std::signal(SIGCHLD, SIG_DFL);  // an inherited SIG_IGN would hide how workers end
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail("cannot start a worker");
  const pid_t parent = getpid();
  const pid_t process = fork();
  if (process < 0) fail("cannot start a worker");
  if (process == 0) work(task, ends[1], parent);
  close(ends[1]);
  running_[ends[0]] = {process, std::move(receive)};
}

void Workers::work(const std::function<std::string()>& task, int pipe, pid_t parent) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  if (timeout_) end_this_process_after(*timeout_);
  try {
    const std::string result = task();
    end_this_process_after({});
    for (std::string_view rest = result; !rest.empty();) {
      const ssize_t sent = write(pipe, rest.data(), rest.size());
      if (sent < 0) _exit(1);
      rest.remove_prefix(static_cast<std::size_t>(sent));
    }
  } catch (...) {
    _exit(1);  // unwinding further would run the parent's code a second time
  }
  _exit(0);
}

void Workers::finish() {
  while (!running_.empty()) wait_for_any();
}

void Workers::wait_for_any() {
  std::vector<pollfd> pipes;
  pipes.reserve(running_.size());
  for (const auto& entry : running_) pipes.push_back({entry.first, POLLIN, 0});
  if (poll(pipes.data(), pipes.size(), -1) < 0 && errno != EINTR) fail("cannot wait for workers");
  for (const pollfd& pipe : pipes) {
    if (pipe.revents == 0) continue;
    std::array<char, 65536> block{};
    const ssize_t got = read(pipe.fd, block.data(), block.size());
    if (got < 0) fail("cannot read from a worker");
    running_.at(pipe.fd).received.append(block.data(), static_cast<std::size_t>(got));
    if (got == 0) collect(pipe.fd);
  }
}

void Workers::collect(int pipe) {
  Worker worker = std::move(running_.extract(pipe).mapped());
  close(pipe);
  int status = 0;
  if (waitpid(worker.process, &status, 0) < 0) fail("cannot wait for a worker");
  Outcome outcome;
  if (status == 0) {
    outcome.result = std::move(worker.received);
  } else if (!WIFSIGNALED(status)) {
    outcome.failure = fmt::format("the worker ended with status {}", WEXITSTATUS(status));
  } else if (WTERMSIG(status) == SIGALRM && timeout_) {
    outcome.failure = fmt::format("timed out after {} s; raise --timeout", timeout_->value());
  } else {
    outcome.failure = fmt::format("the worker died: {}", strsignal(WTERMSIG(status)));
  }
  worker.receive(outcome);
}

}  // namespace cimsim
