#include "app/sweep/sweep.h"

#include <fmt/core.h>

#include "app/report/failure.h"
#include "app/report/progress.h"
#include "app/report/terminal.h"
#include "app/sweep/point_batch.h"
#include "app/sweep/point_commands.h"
#include "app/sweep/workers.h"
#include "common/arithmetic.h"
#include "driver/shared_work.h"

namespace cimsim {
namespace {

/// The row says which point it is, and has no figures.
Record failed_record(const Point& point, const std::string& message, bool retry) {
  static const std::size_t width = blank_summary(point.inputs.options.command).values.size();
  Record record{identity_of(point).values, printable(message), retry};
  record.summary.resize(width);
  return record;
}

Record simulated_record(const Point& point, const PointContext& context) {
  try {
    return run_point(point, context);
  } catch (...) {
    const Failure failure = current_failure();
    return failed_record(point, failure.message, failure.exit_status == 1);
  }
}

using SaveRecord = std::function<void(const std::string& key, const Record&)>;

/// Each worker has its own copy of the shared work, which is empty when it starts.
Workers::Batch tasks_for(std::vector<Point> waiting, const std::filesystem::path& folder,
                         bool with_groups, SaveRecord save) {
  const auto points = std::make_shared<const std::vector<Point>>(std::move(waiting));
  return {std::ssize(*points),
          [points, folder, with_groups, shared = std::make_shared<SharedWork>()](Count task) {
            return to_stored_text(
                simulated_record(points->at(to_index(task)), {folder, with_groups, *shared}));
          },
          [points, save = std::move(save)](Count task, const Workers::Outcome& outcome) {
            const Point& point = points->at(to_index(task));
            const auto record = from_stored_text(outcome.result);
            save(point.key, record ? *record : failed_record(point, outcome.failure, true));
          }};
}

}  // namespace

Sweep::Sweep(const SweepSpec& spec, const std::filesystem::path& folder)
    : file_(spec.file),
      space_(spec),
      reader_(space_),
      folder_(folder),
      store_(folder / "points"),
      groups_(spec.groups) {
  protect_inputs();
}

InputFiles Sweep::inputs() const {
  InputFiles files = reader_.files();
  if (file_) files.add(*file_);
  return files;
}

void Sweep::protect_inputs() const {
  const InputFiles files = inputs();
  for (const std::string_view name : kSweepFiles) files.protect_from(folder_ / name, "--out");
}

std::optional<Record> Sweep::record(const std::string& key) const {
  auto record = store_.load(key);
  if (record && groups_ && record->message.empty() && record->groups.empty()) return std::nullopt;
  return record;
}

bool Sweep::is_finished(Count number) {
  const auto found = record(point(number).key);
  return found && !found->retry;
}

WorkDone Sweep::work(const WorkOptions& options) {
  const Count total = ceil_div(space_.size() - options.shard.remainder, options.shard.count);
  WorkDone done;
  Progress progress;
  const auto save = [&](const std::string& key, const Record& record) {
    store_.save(key, record);
    ++done.run;
    if (!record.message.empty()) ++done.failed;
    progress.show(fmt::format("{} of {} points", done.run + done.reused, total),
                  static_cast<double>(done.run) / static_cast<double>(total - done.reused));
  };
  Workers workers(options.jobs, options.timeout);
  PointBatch batch(options.jobs);
  for (Count i = 0; i < total; ++i) {
    Point next = point(options.shard.remainder + i * options.shard.count);
    if (const auto found = record(next.key); found && !found->retry) {
      ++done.reused;
      if (!found->message.empty()) ++done.failed;
    } else if (!next.fault.empty()) {
      save(next.key, failed_record(next, next.fault, false));
    } else {
      batch.add(std::move(next));
    }
    if (batch.is_full() || i + 1 == total)
      workers.start(tasks_for(batch.take(), folder_, groups_, save));
  }
  workers.finish();
  return done;
}

}  // namespace cimsim
