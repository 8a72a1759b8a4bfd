#include "mapper/estimate/stage_clocks.h"

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

// A core's port takes the next write from DDR while it finishes one.
constexpr double kWritesUnderWay = 2;

bool writes_for(const TileTimes::Weights& weights, int changed) {
  return weights.jobs > 0 && weights.depth >= changed;
}

}  // namespace

StageClocks::StageClocks(const TileTimes& times, const Handover::Prefetch& prefetch,
                         TransferClocks& transfers)
    : times_(&times),
      prefetch_(&prefetch),
      transfers_(&transfers),
      spare_ddr_(prefetch.spare_ddr),
      lead_(prefetch.lead) {
  const double gate = prefetch.kinds.empty() ? times.launch : 0;
  states_.assign(times.stages.size(), {.end = gate, .written = gate, .port_free = gate});
  for (int index = 0; index < times.stages.count(); ++index) {
    if (times.stages[index].weights.jobs > 0) find_neighbours(index);
  }
}

// The first stage follows the last, of the tile before.
void StageClocks::find_neighbours(int index) {
  const List<TileTimes::Stage>& stages = times_->stages;
  State& own = (*this)[index];
  if (stages[index].weights.held) own.same_slots = index;
  for (int other = index; own.same_cores == kNone || own.same_slots == kNone;) {
    other = (other == 0 ? stages.count() : other) - 1;
    const TileTimes::Weights& weights = stages[other].weights;
    if (weights.jobs == 0 || stages[other].core_kind != stages[index].core_kind) continue;
    if (own.same_cores == kNone && !intersect(weights.cores, stages[index].weights.cores).empty())
      own.same_cores = other;
    if (own.same_slots == kNone && !weights.held) own.same_slots = other;
  }
}

// Of the stage's slots. A stage of an outer loop may not have run since its own last turn.
const StageClocks::State& StageClocks::last_user(int index) {
  const State& own = (*this)[index];
  const State& other = (*this)[own.same_slots];
  return other.end > own.end ? other : own;
}

// When the first job's slots are free and its source is there.
double StageClocks::wanted_at(int index, int changed) {
  const TileTimes::Weights& weights = times_->stages[index].weights;
  const State& own = (*this)[index];
  const State& user = last_user(index);
  double wanted = std::max({user.end - (weights.sets - 1) * user.job_pace, own.port_free,
                            (*this)[own.same_cores].port_free});
  if (weights.producer != kNone) wanted = std::max(wanted, (*this)[weights.producer].end);
  if (weights.are_loaded || (weights.follow_input && changed != kNone))
    wanted = std::max(wanted, own.loaded);
  return wanted;
}

// Of the first tile's jobs, those that came while the group before was at work.
double StageClocks::early_jobs(const TileTimes::Stage& stage) {
  const TileTimes::Weights& weights = stage.weights;
  if (weights.producer != kNone || weights.are_loaded || prefetch_->kinds.empty()) return 0;
  const Handover::Macros& macros = prefetch_->kinds[stage.core_kind];
  double jobs = std::min(weights.jobs, weights.sets);
  if (weights.cores.begin < macros.busy_cores) {
    const double room = static_cast<double>(macros.free_slots - weights.first_slot) -
                        (weights.held ? 0 : ring_taken_);
    jobs = std::clamp(std::floor(room / weights.job_slots), 0.0, jobs);
  }
  if (!weights.held) ring_taken_ += weights.jobs * weights.job_slots;
  const double fetch = weights.fetch.slowest() / weights.jobs;
  if (fetch > 0) jobs = std::min(jobs, spare_ddr_ / fetch);
  spare_ddr_ = std::max(spare_ddr_ - jobs * fetch, 0.0);
  // From DDR they come in chunks. From the SRAM a job takes the NoC at a stretch.
  const double feed = weights.feed / weights.jobs;
  const double blocking = weights.are_fetched() ? 0 : feed - prefetch_->noc_slack;
  delay_before_ += jobs * std::max(feed * prefetch_->noc_load, blocking);
  return jobs;
}

// When the first job's weights and the last one's have left for their cores, if so many are still
// to come.
StageClocks::Written StageClocks::supply(const TileTimes::Stage& stage, double wanted, double jobs,
                                         int changed) {
  const TileTimes::Weights& weights = stage.weights;
  const double feed = weights.feed * jobs / weights.jobs;
  const double after_first = std::min(weights.jobs, weights.sets) - 1;
  const auto cross_noc = [&](double ready) {
    return feed > 0 ? transfers_->take(TransferClocks::kNoc, ready, feed) : ready;
  };
  if (!weights.are_fetched()) {
    const double last = cross_noc(wanted);
    return {last - after_first * weights.feed / weights.jobs, last};
  }
  const DdrDelays& delays = times_->delays;
  const double latency =
      changed == kNone && times_->loads.empty() ? delays.first_load : delays.load;
  const double each = weights.fetch.slowest() / weights.jobs;
  const double arrived = transfers_->read(wanted, weights.fetch * (jobs / weights.jobs), latency,
                                          std::min(each, delays.chunk));
  const double last = cross_noc(std::max(arrived - feed, wanted));
  const double rounds = std::ceil(jobs / kWritesUnderWay);
  return {last - after_first * each,
          std::max(last, wanted + rounds * (latency + stage.hops) - stage.hops)};
}

StageClocks::Written StageClocks::write(int index, int changed) {
  const TileTimes::Stage& stage = times_->stages[index];
  const TileTimes::Weights& weights = stage.weights;
  if (!writes_for(weights, changed)) return {};
  State& own = (*this)[index];
  const double wanted = wanted_at(index, changed);
  const double jobs = std::min(weights.jobs, weights.sets);
  const double early = changed == kNone ? early_jobs(stage) : 0;
  const double head_start = std::min(early * weights.write, lead_);
  lead_ -= head_start;

  const double previous = std::max(own.written, (*this)[own.same_cores].written);
  const double begin = std::max(wanted, previous - stage.hops) - head_start;
  Written written{begin + weights.write, begin + jobs * weights.write};
  if (early < jobs) {
    const Written sent = supply(stage, wanted, jobs - early, changed);
    if (early < 1) written.first = std::max(written.first, sent.first);
    written.last = std::max(written.last, sent.last);
  }
  written = {written.first + stage.hops, written.last + stage.hops};

  own.port_free = own.written = written.last;
  if (weights.are_fetched()) {
    // The port takes a further request once the last write but one has ended.
    own.port_free = jobs > 1 ? written.last - (written.last - written.first) / (jobs - 1)
                             : std::max(previous, wanted);
  }
  return written;
}

// The memory's time for what is stored while the stage works: with double buffers its own result of
// the tile before, and otherwise that of the stage before.
double StageClocks::store_beside(int index, int changed) const {
  const int stage = times_->double_buffered ? index : index - 1;
  if (stage < 0 || (times_->double_buffered && changed == kNone)) return 0;
  const TileTimes::Store& store = times_->stages[stage].store;
  return store.depth >= changed ? store.earlier.memory : 0;
}

// Jobs beyond those that the macros have room for are fetched as the first ones end. Returns when
// the stage ends.
double StageClocks::rotate_rest(int index, double start, double compute, int changed) {
  const TileTimes::Stage& stage = times_->stages[index];
  const TileTimes::Weights& weights = stage.weights;
  const DdrDelays& delays = times_->delays;
  const double rest = weights.jobs - weights.sets;
  const double job = std::min(stage.last_job, compute / weights.jobs);
  const double arrived =
      transfers_->read(start + job, weights.fetch * (rest / weights.jobs), delays.load,
                       std::min(weights.fetch.slowest() / weights.jobs, delays.chunk));
  // A job keeps its slots from its request to its end, so few sets cannot hide a long latency.
  const TransferTime own = weights.fetch * (1 / (weights.jobs * weights.teams));
  const double way = std::max({weights.write, own.chip, delays.load + own.memory}) + stage.hops;
  const double paced =
      weights.sets < 2 ? compute + rest * (way - weights.write - stage.hops)
                       : job + rest * std::max((way + job) / weights.sets, way / kWritesUnderWay);
  // One request waits behind the store that runs meanwhile.
  const double ahead = std::max((weights.sets - 1) * job - way, 0.0);
  const double stall = std::max(store_beside(index, changed) - ahead, 0.0);
  return std::max(start + paced, arrived + stage.hops + stage.last_job) + stall;
}

double StageClocks::run(int index, double free, int changed) {
  const TileTimes::Stage& stage = times_->stages[index];
  const TileTimes::Weights& weights = stage.weights;
  const Written written = write(index, changed);
  if (stage.depth < changed) return free;

  State& own = (*this)[index];
  const double compute = changed == kNone ? stage.first_compute : stage.compute;
  const double start = std::max({free, own.loaded, written.first});
  double end =
      std::max({start + compute, written.last + stage.last_job,
                transfers_->take(TransferClocks::kBanks, start, stage.banks) + stage.hops});
  if (stage.feed > 0)
    end = std::max(end, transfers_->take(TransferClocks::kNoc, start, stage.feed) + stage.hops);
  if (writes_for(weights, changed) && weights.jobs > weights.sets) {
    if (weights.are_fetched()) end = std::max(end, rotate_rest(index, start, compute, changed));
    own.port_free = own.written =
        std::max(own.written, end - std::min(weights.sets, kWritesUnderWay) * stage.last_job);
  }
  if (weights.jobs > 0)
    own.job_pace = (end - (weights.held ? start : last_user(index).end)) / weights.jobs;
  return own.end = end;
}

void StageClocks::skip(double time) {
  for (State& stage : states_) {
    stage.end += time;
    stage.written += time;
    stage.port_free += time;
  }
}

}  // namespace cimsim
