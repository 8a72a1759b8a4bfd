#include "driver/deadline.h"

#include <utility>

namespace cimsim {
namespace {

// Each step about halves the number of plans between the two that it starts from.
constexpr int kMostSteps = 12;
// Two plans whose times are closer than this have nothing worth finding between them.
constexpr double kSameTime = 1.005;
// By so much another plan may run faster than the one that is estimated to be the fastest.
constexpr double kNearMiss = 1.03;

class DeadlineSearch {
 public:
  DeadlineSearch(const Storage& storage, RunInputs inputs)
      : storage_(storage), inputs_(std::move(inputs)) {}

  Finalist best(Finalist slow) {
    if (is_in_time(slow)) return slow;
    Count replicas = slow.network->replicas();
    const YamlNode* mapping = inputs_.mapping_document();
    const bool may_drop_replicas = inputs_.options.planning.replicas == kBestReplicas &&
                                   (mapping == nullptr || !mapping->find("replicas"));
    for (;;) {
      inputs_.options.planning.replicas = replicas;
      Finalist fast = plan({Objective::latency});
      if (is_nearly_in_time(fast)) fast = narrow_down(slow, std::move(fast));
      if (is_in_time(fast)) return fast;
      if (replicas == 1 || !may_drop_replicas) return time(slow) < time(fast) ? slow : fast;
      inputs_.options.planning.replicas = replicas /= 2;
      slow = plan({objective()});
      if (is_in_time(slow)) return slow;
    }
  }

 private:
  Objective objective() const { return inputs_.options.planning.objective; }
  Finalist plan(const Criterion& criterion) const {
    return best_finalist(storage_, inputs_, criterion);
  }
  const Tally& simulated(Finalist& finalist) const {
    return finalist.simulate(inputs_.options.max_commands).total;
  }
  double time(Finalist& finalist) const { return simulated(finalist).cycles.real(); }
  bool is_in_time(Finalist& finalist) const {
    return meets_deadline(inputs_, simulated(finalist).cycles);
  }

  bool is_nearly_in_time(Finalist& finalist) const {
    return meets_deadline(inputs_, Cycles(static_cast<Count>(time(finalist) / kNearMiss)));
  }

  // At the price of time that makes the two plans equally good, the search finds one between them,
  // if there is any that beats both.
  Finalist narrow_down(Finalist slow, Finalist fast) const {
    const Criterion without_time{objective(), Joules(0)};
    Finalist best = fast;
    for (int step = 0; step < kMostSteps && time(slow) > time(fast) * kSameTime; ++step) {
      const double extra = fast.score(without_time).value - slow.score(without_time).value;
      if (extra <= 0) break;
      Finalist middle = plan({objective(), Joules(extra / (time(slow) - time(fast)))});
      const bool in_time = is_in_time(middle);
      const bool is_better =
          is_in_time(best) ? in_time && middle.score({objective()}) < best.score({objective()})
                           : time(middle) < time(best);
      if (is_better) best = middle;
      if (time(middle) <= time(fast) || time(middle) >= time(slow)) break;
      (in_time ? fast : slow) = std::move(middle);
    }
    return best;
  }

  const Storage& storage_;
  RunInputs inputs_;
};

}  // namespace

bool meets_deadline(const RunInputs& inputs, Cycles cycles) {
  const std::optional<Seconds>& deadline = inputs.options.deadline;
  // A latency that is copied from a report has been rounded to ten digits.
  constexpr double kRounding = 1 + 1e-9;
  return !deadline || cycles / inputs.chip->arch().clock <= *deadline * kRounding;
}

Finalist within_deadline(Finalist unhurried, const RunInputs& inputs) {
  const Storage& storage = unhurried.network->storage();
  return DeadlineSearch(storage, inputs).best(std::move(unhurried));
}

}  // namespace cimsim
