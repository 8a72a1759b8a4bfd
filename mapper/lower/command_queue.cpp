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
  Command& command = waiting_.emplace_back();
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
  if (waiting_.empty()) return false;
  command = std::move(waiting_.front());
  waiting_.pop_front();
  return true;
}

}  // namespace cimsim
