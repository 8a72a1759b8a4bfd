#pragma once

#include "app/sweep/points.h"
#include "app/sweep/store.h"
#include "driver/shared_work.h"

namespace cimsim {

/// The first columns of its summary, which say what it is.
Row identity_of(const Point& point);

/// The command's summary, with nothing counted.
Row blank_summary(RunCommand command);

struct PointContext {
  const std::filesystem::path& folder;  ///< the sweep's
  bool with_groups;
  SharedWork& shared;
};

/// Does what the options' command says.
Record run_point(const Point& point, const PointContext& context);

}  // namespace cimsim
