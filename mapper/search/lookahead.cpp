#include "mapper/search/lookahead.h"

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>
#include <system_error>
#include <thread>

namespace cimsim {

class Lookahead::Team {
 public:
  Team(SearchMemory& memory, const DdrPace& ddr)
      : memory_(memory), second_costs_(memory.second_costs()), ddr_(ddr) {
    try {
      second_ = std::jthread([this](const std::stop_token& stop) { help(stop); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // A process that may start no thread gets the same answers from its own.
    }
  }

  ScheduleAnswer answer(const std::vector<ScheduleQuery>& queries) {
    std::unique_lock lock(mutex_);
    std::vector<std::shared_ptr<Job>> jobs;
    jobs.reserve(queries.size());
    for (const ScheduleQuery& query : queries) jobs.push_back(job_for(query));
    jobs_ = std::move(jobs);
    if (jobs_.size() > 1) news_.notify_one();
    const std::shared_ptr<Job> asked = jobs_.front();
    while (!asked->is_done && work_on_next(memory_.costs(), memory_.tilings(), lock)) {
    }
    jobs_.erase(jobs_.begin());
    lock.unlock();
    return asked->answer.get();
  }

 private:
  /// An error in its search is thrown only at whoever takes the answer.
  struct Job {
    Job(ScheduleQuery asked, const DdrPace& ddr)
        : query(std::move(asked)),
          search([this, &ddr](CostCache& costs, TilingCache& tilings) {
            return search_schedules(costs, ddr, query, tilings);
          }),
          answer(search.get_future()) {}

    ScheduleQuery query;
    std::packaged_task<ScheduleAnswer(CostCache&, TilingCache&)> search;
    std::future<ScheduleAnswer> answer;
    bool is_taken = false;
    bool is_done = false;
  };

  void help(const std::stop_token& stop) {
    TilingCache tilings(kRecentTilingMemory);
    std::unique_lock lock(mutex_);
    while (news_.wait(lock, stop, [this] { return next_job() != nullptr; }) &&
           !stop.stop_requested())
      work_on_next(second_costs_, tilings, lock);
  }

  std::shared_ptr<Job> job_for(const ScheduleQuery& query) const {
    const auto known = std::ranges::find(jobs_, query, &Job::query);
    return known != jobs_.end() ? *known : std::make_shared<Job>(query, ddr_);
  }

  std::shared_ptr<Job> next_job() const {
    const auto open = std::ranges::find(jobs_, false, &Job::is_taken);
    return open != jobs_.end() ? *open : nullptr;
  }

  /// False if every job is taken.
  bool work_on_next(CostCache& costs, TilingCache& tilings, std::unique_lock<std::mutex>& lock) {
    const std::shared_ptr<Job> job = next_job();
    if (!job) return false;
    job->is_taken = true;
    lock.unlock();
    job->search(costs, tilings);
    lock.lock();
    job->is_done = true;
    return true;
  }

  SearchMemory& memory_;
  CostCache& second_costs_;
  const DdrPace& ddr_;
  std::mutex mutex_;  ///< guards `jobs_` and their flags
  std::condition_variable_any news_;
  std::vector<std::shared_ptr<Job>> jobs_;
  std::jthread second_;  ///< last, so that it ends before the rest
};

Lookahead::Lookahead(SearchMemory& memory, const DdrPace& ddr)
    : team_(std::make_unique<Team>(memory, ddr)) {}

Lookahead::~Lookahead() = default;

ScheduleAnswer Lookahead::answer(const std::vector<ScheduleQuery>& queries) {
  return team_->answer(queries);
}

}  // namespace cimsim
