#include "mapper/lower/command_queue.h"

#include <fmt/core.h>

#include <algorithm>

namespace cimsim {
namespace {

constexpr std::size_t kLongestList = 16;

void tidy(Dependencies& ids) {
  std::erase(ids, CommandId{kNone});
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
}

}  // namespace

void refuse_long_program(Count limit) {
  throw InputError(
      fmt::format("the program has more than {} commands; use larger tiles or fewer inferences, or "
                  "raise the limit with --max-commands",
                  limit));
}

Command& CommandQueue::add(CommandKind kind, Dependencies after) {
  if (next_id_ == limit_) refuse_long_program(limit_);
  tidy(after);
  Command& command = added_ == places_.size() ? places_.emplace_back() : places_[added_] = {};
  ++added_;
  command.id = next_id_++;
  command.kind = kind;
  command.group = group_;
  command.after = std::move(after);
  return command;
}

CommandId CommandQueue::join(Dependencies after) {
  tidy(after);
  if (after.size() > 1) return add(CommandKind::join, std::move(after)).id;
  return after.empty() ? kNone : after.front();
}

void CommandQueue::note(Dependencies& list, CommandId id) {
  if (list.size() == kLongestList) list = {join(list)};
  list.push_back(id);
}

bool CommandQueue::take(Command& command) {
  if (taken_ == added_) return false;
  command = std::move(places_[taken_++]);
  if (taken_ == added_) taken_ = added_ = 0;
  return true;
}

}  // namespace cimsim
