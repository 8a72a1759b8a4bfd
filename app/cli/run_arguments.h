#pragma once

// What the commands that read, map or simulate a network have in common.

#include <initializer_list>

#include "app/cli/output.h"
#include "app/options/option_table.h"
#include "driver/run.h"

namespace cimsim {

std::vector<Option> options_of(std::initializer_list<Step> steps);
/// Of all steps.
std::vector<Option> run_options();

RunOptions read_run_options(const Arguments& arguments);
Traces open_traces(const Arguments& arguments, Output& output);

/// The tables of a run, and then `more`.
std::vector<std::string_view> run_table_names(std::initializer_list<std::string_view> more = {});

/// Refuses, before a run, an --out folder whose arch.yaml it would have to overwrite.
void check_arch_file(const Output& output, const Arch& arch);
/// The output must have a folder.
void add_arch_file(Output& output, const Arch& arch);
/// Adds arch.yaml and mapping.yaml to the output's folder, if it has one.
void add_replay_files(Output& output, const RunResult& result);

}  // namespace cimsim
