#pragma once

#include <array>

#include "mapper/placement/matrix_tile.h"

namespace cimsim {

/// Neighbouring strips of one matrix.
struct Panel {
  Count matrix = 0;
  Count strips = 1;
  Interval columns;  ///< counted from the tile's first
};

/// One job, with when and where it runs.
struct JobSite {
  MacroJob job;
  Panel panel;
  Interval rows;  ///< counted from the tile's first
  Count round = 0;
  Count team = 0;        ///< which of the `panel_cores`
  Count first_core = 0;  ///< of the `vector_cores` that hold copies of it
};

/// The jobs into which a placement cuts a tile. The estimate, the count of commands and lowering
/// all take them from here, so they cannot disagree.
///
/// Take 6 panels with 5 rows of blocks, on 4 teams of cores that each hold 2 rows at once. In the
/// first round the teams take panels 0 to 3, and go down them in jobs of 2, 2 and 1 rows. In the
/// second round two teams take panels 4 and 5.
class MacroJobs {
 public:
  /// `role` is the whole tile's part in its sums. The other two must outlive this.
  MacroJobs(const MatrixTile& tile, const Placement& placement, SumRole role);

  /// A real number, because an absurd tiling can have more jobs than a Count holds.
  double count() const { return static_cast<double>(panels_) * static_cast<double>(steps_); }
  Count rounds() const { return ceil_div(panels_, placement_->panel_cores); }
  /// The teams that have a panel in this round.
  Count teams(Count round) const {
    return std::min(placement_->panel_cores, panels_ - round * placement_->panel_cores);
  }
  Panel panel(Count index) const;

  /// Calls `visit(job, count)` for each set of alike jobs of a panel, down its rows.
  template <class Visit>
  void for_each_of(const Panel& panel, const Visit& visit) const {
    for (const RowSteps& alike : row_steps_) {
      if (alike.count > 0) visit(job(panel, alike), alike.count);
    }
  }

  /// Likewise for the whole tile, in a time that does not grow with it. Panels with the same number
  /// of strips are taken as equally wide, at their mean width rounded down.
  template <class Visit>
  void for_each_alike(const Visit& visit) const {
    const auto add = [&](Count strips, Count columns, Count panels) {
      for_each_of({0, strips, {0, columns}}, [&](const MacroJob& each, Count count) {
        visit(each, count * panels * tile_->matrices());
      });
    };
    const Count strips = placement_->job_strips;
    const Count full_panels = tile_->strips() / strips;
    const Count full_columns = tile_->strip_start(full_panels * strips);
    if (full_panels > 0) add(strips, full_columns / full_panels, full_panels);
    if (full_columns < tile_->columns()) {
      add(tile_->strips() % strips, tile_->columns() - full_columns, 1);
    }
  }

  /// Calls `visit(site)` for each single job, in the order of their commands.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (Count round = 0; round < rounds(); ++round) {
      Count step = 0;
      for (const RowSteps& alike : row_steps_) {
        for (const Count end = step + alike.count; step < end; ++step) {
          for (Count team = 0; team < teams(round); ++team) visit(site(round, team, step, alike));
        }
      }
    }
  }

 private:
  /// Consecutive jobs down a panel that have the same size and role.
  struct RowSteps {
    Count count = 0;
    Count rows = 0;
    SumRole role;
  };

  MacroJob job(const Panel& panel, const RowSteps& alike) const {
    return {panel.strips, panel.columns.size(), alike.rows,
            tile_->copies(*placement_, panel.strips, alike.rows), alike.role};
  }
  JobSite site(Count round, Count team, Count step, const RowSteps& alike) const;

  const MatrixTile* tile_;
  const Placement* placement_;
  Count panels_;
  Count job_rows_;
  Count steps_;
  std::array<RowSteps, 3> row_steps_;  ///< the first job, those between, and the last
};

/// The bytes of the moving operand that each core copies into its local SRAM before its jobs. It is
/// zero unless there is room, and the jobs would read that part twice or more from the shared SRAM.
Bytes input_copy(const MatrixTile& tile, const Placement& placement);

}  // namespace cimsim
