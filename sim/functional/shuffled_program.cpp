#include "sim/functional/shuffled_program.h"

#include "sim/functional/verification.h"

namespace cimsim::functional {

void ShuffledProgram::read_ahead() {
  while (!ended_ && waiting_.size() < kWindow) {
    Waiting entry;
    ended_ = !program_.next(entry.command);
    if (ended_) return;
    const CommandId id = read_++;
    const auto is_earlier = [&](CommandId other) { return other >= 0 && other < id; };
    if (entry.command.id != id || !std::ranges::all_of(entry.command.after, is_earlier)) {
      throw VerificationError("command " + std::to_string(id) +
                              " is misnumbered, or waits for one that does not precede it");
    }
    for (const CommandId earlier : entry.command.after) {
      const auto found = waiting_.find(earlier);
      if (found == waiting_.end()) continue;
      found->second.followers.push_back(id);
      ++entry.awaited;
    }
    if (entry.awaited == 0) ready_.push_back(id);
    waiting_.emplace(id, std::move(entry));
  }
}

// A uniform choice seldom lets a command overtake one that was ready long before it. Taking the
// newest holds old commands back until something really waits for them.
std::size_t ShuffledProgram::choose() {
  const std::size_t count = ready_.size();
  const std::uint64_t draw = random_() % 16;
  if (draw == 0) return random_() % count;
  if (draw < 5) return count - 1 - random_() % std::min<std::size_t>(count, 4);
  return count - 1;
}

bool ShuffledProgram::next(Command& command) {
  read_ahead();
  if (ready_.empty()) return false;
  const auto chosen = ready_.begin() + static_cast<std::ptrdiff_t>(choose());
  auto entry = waiting_.extract(*chosen);
  ready_.erase(chosen);
  for (const CommandId follower : entry.mapped().followers) {
    if (--waiting_.at(follower).awaited == 0) {
      ready_.insert(std::ranges::upper_bound(ready_, follower), follower);
    }
  }
  command = std::move(entry.mapped().command);
  return true;
}

}  // namespace cimsim::functional
