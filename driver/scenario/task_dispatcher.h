#pragma once

#include <functional>

#include "driver/scenario/frame_source.h"
#include "driver/scenario/others_watch.h"
#include "driver/scenario/timeline.h"
#include "sim/timing/dispatcher.h"

namespace cimsim {

/// Lets frames arrive, and gives each team's cores to its most urgent one: that of the highest
/// priority, and among equals that with the earliest deadline. A frame gives way between two
/// groups. The simulation's clock stands still while no task has work, unless the other masters on
/// the DDR need it.
class TaskDispatcher : public Dispatcher {
 public:
  /// Is told the fraction of the frames that have ended.
  using Progress = std::function<void(double done)>;

  /// The arguments must outlive it.
  TaskDispatcher(const Scenario& scenario, const List<PlannedTask>& tasks, ChipContents& contents,
                 Progress progress = {});

  int queue_count() const override { return 2 * tasks_.count(); }
  std::optional<Cycles> dispatch(Cycles simulated, ProgramQueues& queues) override;
  void ended(int queue, CommandId command) override;

  const Timeline& timeline() const { return timeline_; }
  OtherTally other_traffic_at_work() const { return others_.at_work(); }
  /// Tasks of a higher priority have lower queues, and so come first at the DMA.
  int task_of(int queue) const { return ranking_[queue / 2]; }

 private:
  struct TaskState {
    int switch_queue = 0;
    Count frames = 0;                   ///< that will arrive
    Count oldest = 0;                   ///< of those that have neither ended nor been dropped
    std::optional<FrameSource> source;  ///< of that one, once it has begun
    std::optional<SwitchProgram> switching;

    int frame_queue() const { return switch_queue + 1; }
  };

  struct Team {
    std::vector<int> tasks;  ///< by falling priority
    std::optional<Turn> turn;
    int latest = kNone;  ///< the task that ran last
  };

  Cycles cycles(Seconds time) const;
  Cycles arrival(int task, Count frame) const;
  bool has_work(int task) const;
  bool any_has_work() const;
  std::optional<Cycles> next_event() const;
  std::pair<Count, Cycles> urgency(int task) const;
  int most_urgent(const Team& team) const;

  void let_frames_arrive_until(Seconds time);
  void count_awake_time(Cycles until);
  void close_turn(Team& team);
  std::optional<Cycles> pass_gap();
  void check_pattern_end();
  void admit_frames(int task);
  void steer(Team& team);
  bool begin_switch(Team& team, int task, Work work, SwitchProgram program);
  void begin_run(Team& team, int task);

  const List<PlannedTask>& tasks_;
  ChipContents& contents_;
  Progress progress_;
  Hertz clock_;
  bool is_timed_;  ///< the scenario states its duration
  OthersWatch others_;
  std::optional<Cycles> pattern_end_;  ///< until it has passed
  List<int> ranking_;
  List<TaskState> states_;
  std::map<int, Team> teams_;
  ProgramQueues* queues_ = nullptr;
  Cycles now_;
  Cycles skipped_;
  Cycles gap_end_;  ///< of the latest
  Timeline timeline_;
};

}  // namespace cimsim
