#include "mapper/placement/macro_jobs.h"

#include "common/error.h"

#include <algorithm>

namespace cimsim {

MacroJobs::MacroJobs(const MatrixTile& tile, const Placement& placement, SumRole role)
    : tile_(&tile),
      placement_(&placement),
      panels_(tile.panels(placement)),
      job_rows_(placement.job_blocks * tile.block_rows()),
      steps_(ceil_div(tile.rows(), job_rows_)) {
  ensure(tile.pixels() == placement.pixels, "a tile is cut into other blocks than it is placed in");
  // Cores that share the rows only add to the sums. A vector command finishes them afterwards.
  const bool finishes = role.finishes && placement.row_cores == 1;
  const bool alone = steps_ == 1;
  row_steps_ = {
      {{alone ? 0 : 1, job_rows_, {role.starts, false, role.in_sram, role.running, role.rescales}},
       {std::max<Count>(steps_ - 2, 0), job_rows_, {false, false, role.in_sram, role.running}},
       {1,
        tile.rows() - (steps_ - 1) * job_rows_,
        {role.starts && alone, finishes, role.in_sram, role.running, role.rescales && alone}}}};
}

Panel MacroJobs::panel(Count index) const {
  const Count per_matrix = tile_->panels_per_matrix(*placement_);
  const Count first = index % per_matrix * placement_->job_strips;
  const Count strips = std::min(placement_->job_strips, tile_->strips() - first);
  return {
      index / per_matrix, strips, {tile_->strip_start(first), tile_->strip_start(first + strips)}};
}

JobSite MacroJobs::site(Count round, Count team, Count step, const RowSteps& alike) const {
  const Placement& placement = *placement_;
  const Panel own = panel(round * placement.panel_cores + team);
  const Count row_share = placement.row_cores > 1 ? step : 0;
  return {.job = job(own, alike),
          .panel = own,
          .rows = {step * job_rows_, step * job_rows_ + alike.rows},
          .round = round,
          .team = team,
          .first_core = placement.first_core +
                        (team * placement.row_cores + row_share) * placement.vector_cores};
}

Bytes input_copy(const MatrixTile& tile, const Placement& placement) {
  if (tile.locality().copy_room == Bytes(0) || placement.row_cores > 1) return {};
  const VectorShare& share = tile.split(placement.vector_cores).largest;
  const MacroJobs jobs(tile, placement, {});
  double read = 0;
  jobs.for_each_of(jobs.panel(0), [&](const MacroJob& job, Count count) {
    read += tile.input_bytes(job, share).real() * static_cast<double>(count * jobs.rounds());
  });
  const Bytes once = tile.whole_input(share);
  return once <= tile.locality().copy_room && read >= 2 * once.real() ? once : Bytes(0);
}

}  // namespace cimsim
