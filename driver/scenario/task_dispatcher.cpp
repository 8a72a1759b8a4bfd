#include "driver/scenario/task_dispatcher.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "driver/scenario/arrivals.h"

namespace cimsim {
namespace {

// A chip that does not keep up never repeats itself. So many patterns show who falls behind.
constexpr double kPatternsOfOverload = 4;

}  // namespace

TaskDispatcher::TaskDispatcher(const Scenario& scenario, const List<PlannedTask>& tasks,
                               ChipContents& contents, Progress progress)
    : tasks_(tasks),
      contents_(contents),
      progress_(std::move(progress)),
      clock_(scenario.common.chip->arch().clock),
      is_timed_(scenario.duration.has_value()),
      others_(scenario.common.chip->arch().ddr.other_traffic),
      ranking_(tasks.size()),
      states_(tasks.size()) {
  std::iota(ranking_.begin(), ranking_.end(), 0);
  std::ranges::stable_sort(ranking_, std::greater{},
                           [&tasks](int task) { return tasks[task].task.priority; });
  for (int rank = 0; rank < ranking_.count(); ++rank) {
    states_[ranking_[rank]].switch_queue = 2 * rank;
    teams_[tasks[ranking_[rank]].part.team].tasks.push_back(ranking_[rank]);
  }
  timeline_.frames.resize(tasks.size());
  timeline_.awake.resize(tasks.size());
  let_frames_arrive_until(arrival_time(scenario));
  const std::optional<Seconds> pattern = pattern_length(scenario.tasks, kMostFrames);
  if (pattern && *pattern <= timeline_.arrival_time + Cycles(1) / clock_)
    pattern_end_ = cycles(*pattern);
}

void TaskDispatcher::let_frames_arrive_until(Seconds time) {
  timeline_.arrival_time = time;
  for (int task = 0; task < tasks_.count(); ++task)
    states_[task].frames = frames_within(tasks_[task].task, time);
}

Cycles TaskDispatcher::cycles(Seconds time) const {
  return Cycles(std::llround(time.value() * clock_.value()));
}

Cycles TaskDispatcher::arrival(int task, Count frame) const {
  return cycles(tasks_[task].task.period() * static_cast<double>(frame));
}

bool TaskDispatcher::has_work(int task) const {
  return states_[task].oldest < std::ssize(timeline_.frames[task]);
}

bool TaskDispatcher::any_has_work() const {
  return std::ranges::any_of(ranking_, [this](int task) { return has_work(task); });
}

std::optional<Cycles> TaskDispatcher::next_event() const {
  std::optional<Cycles> next = any_has_work() ? pattern_end_ : std::nullopt;
  for (const int task : ranking_) {
    const Count frame = std::ssize(timeline_.frames[task]);
    if (frame == states_[task].frames) continue;
    next = std::min(next.value_or(arrival(task, frame)), arrival(task, frame));
  }
  return next;
}

// The smaller is the more urgent.
std::pair<Count, Cycles> TaskDispatcher::urgency(int task) const {
  const Task& own = tasks_[task].task;
  return {-own.priority, arrival(task, states_[task].oldest) + cycles(own.deadline())};
}

// A frame that is under way gives way only to a more urgent one.
int TaskDispatcher::most_urgent(const Team& team) const {
  int best = team.latest != kNone && states_[team.latest].source ? team.latest : kNone;
  for (const int task : team.tasks) {
    if (has_work(task) && (best == kNone || urgency(task) < urgency(best))) best = task;
  }
  return best;
}

std::optional<Cycles> TaskDispatcher::dispatch(Cycles simulated, ProgramQueues& queues) {
  if (std::exchange(queues_, &queues) == nullptr) {
    for (const int task : ranking_)
      queues.submit(states_[task].switch_queue,
                    states_[task].switching.emplace(contents_.occupy(task)));
    return std::nullopt;
  }
  count_awake_time(simulated + skipped_);
  if (pattern_end_ < now_) check_pattern_end();
  for (auto& [number, team] : teams_) close_turn(team);
  others_.follow(any_has_work(), queues);
  if (const std::optional<Cycles> look = pass_gap()) return *look - skipped_;
  timeline_.end = now_;
  check_pattern_end();
  for (const int task : ranking_) admit_frames(task);
  others_.follow(any_has_work(), queues);
  for (auto& [number, team] : teams_) steer(team);
  // Nothing interrupts a lone task. An alarm would only shuffle the events within a cycle, and so
  // make it differ from its run.
  const std::optional<Cycles> next = tasks_.count() == 1 ? std::nullopt : next_event();
  return next ? std::optional(*next - skipped_) : std::nullopt;
}

// Skips to the end of the gap, if there is one, or else says until when it must be simulated.
std::optional<Cycles> TaskDispatcher::pass_gap() {
  const std::optional<Cycles> next = next_event();
  const Cycles end = next.value_or(cycles(timeline_.arrival_time));
  if (any_has_work() || end <= now_) return std::nullopt;
  if (std::exchange(gap_end_, end) != end) timeline_.gaps.push_back(end - now_);
  const Seconds step = others_.to_simulate((end - now_) / clock_, !next, *queues_);
  if (step > Seconds(0)) return std::clamp(now_ + cycles(step), now_ + Cycles(1), end);
  skipped_ += end - now_;
  now_ = end;
  return std::nullopt;
}

void TaskDispatcher::ended(int queue, CommandId command) {
  TaskState& state = states_[task_of(queue)];
  if (queue == state.frame_queue()) state.source->ended(command);
}

void TaskDispatcher::count_awake_time(Cycles until) {
  const auto at_work = static_cast<double>(
      std::ranges::count_if(teams_, [](const auto& team) { return team.second.turn.has_value(); }));
  for (const auto& [number, team] : teams_) {
    if (team.turn) timeline_.awake[team.turn->task] += (until - now_).real() / at_work;
  }
  now_ = until;
}

void TaskDispatcher::close_turn(Team& team) {
  if (!team.turn) return;
  Turn turn = *team.turn;
  TaskState& state = states_[turn.task];
  const int queue = turn.work == Work::run ? state.frame_queue() : state.switch_queue;
  if (!queues_->is_at_rest(queue)) return;
  team.turn.reset();
  turn.end = now_;
  if (turn.end > turn.start) timeline_.turns.push_back(turn);
  if (turn.work != Work::run || !queues_->has_finished(queue)) return;
  timeline_.frames[turn.task][to_index(state.oldest++)].end = now_;
  state.source.reset();
  if (!progress_) return;
  Count ended = 0;
  Count all = 0;
  for (const TaskState& each : states_) {
    ended += each.oldest;
    all += each.frames;
  }
  progress_(static_cast<double>(ended) / static_cast<double>(all));
}

void TaskDispatcher::check_pattern_end() {
  if (!pattern_end_ || now_ < *pattern_end_) return;
  pattern_end_.reset();
  timeline_.keeps_up = !any_has_work();
  if (!timeline_.keeps_up && !is_timed_)
    let_frames_arrive_until(timeline_.arrival_time * kPatternsOfOverload);
}

// A frame that is overdue before it has begun is dropped, if a newer one waits.
void TaskDispatcher::admit_frames(int task) {
  TaskState& state = states_[task];
  std::vector<Frame>& frames = timeline_.frames[task];
  while (std::ssize(frames) < state.frames && arrival(task, std::ssize(frames)) <= now_)
    frames.push_back({arrival(task, std::ssize(frames))});
  while (!state.source && state.oldest + 1 < std::ssize(frames) && urgency(task).second <= now_)
    ++state.oldest;
}

// One step at a time, since a more urgent frame may arrive during each.
void TaskDispatcher::steer(Team& team) {
  const int task = most_urgent(team);
  if (task == kNone) return;
  if (team.turn) {
    if (team.turn->work == Work::run && team.turn->task != task)
      queues_->pause(states_[team.turn->task].frame_queue());
    return;
  }
  for (const int victim : std::views::reverse(team.tasks)) {
    if (victim != task && begin_switch(team, victim, Work::save, contents_.evict(victim, task)))
      return;
  }
  if (!begin_switch(team, task, Work::restore, contents_.restore(task))) begin_run(team, task);
}

bool TaskDispatcher::begin_switch(Team& team, int task, Work work, SwitchProgram program) {
  if (program.empty()) return false;
  TaskState& state = states_[task];
  queues_->submit(state.switch_queue, state.switching.emplace(std::move(program)));
  team.turn = Turn{task, state.oldest, work, now_};
  return true;
}

void TaskDispatcher::begin_run(Team& team, int task) {
  const int before = std::exchange(team.latest, task);
  if (before != kNone && before != task && states_[before].source)
    ++timeline_.frames[before][to_index(states_[before].oldest)].preemptions;
  TaskState& state = states_[task];
  team.turn = Turn{task, state.oldest, Work::run, now_};
  if (state.source) {
    queues_->resume(state.frame_queue());
    return;
  }
  timeline_.frames[task][to_index(state.oldest)].start = now_;
  queues_->submit(state.frame_queue(), state.source.emplace(tasks_[task], task, contents_));
}

}  // namespace cimsim
