#include "app/sweep/slurm.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>

#include "app/report/terminal.h"
#include "app/sweep/sbatch_options.h"
#include "common/bundled.h"
#include "common/output_file.h"
#include "common/text.h"
#include "common/text_file.h"
#include "driver/digest.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string shell_words(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "'" : " '";
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

/// Runs a command of Slurm's on these clusters, or on the local one if there are none. Its own
/// messages go to standard error.
std::string output_of(Words command, const std::string& clusters) {
  constexpr int kNotFound = 127;
  if (!clusters.empty()) command.insert(command.begin() + 1, "--clusters=" + clusters);
  Words prefix{"env"};
  for (const std::string& name : slurm_variables_to_unset())
    prefix.insert(prefix.end(), {"-u", name});
  std::FILE* pipe = popen((shell_words(prefix) + " " + shell_words(command)).c_str(), "r");
  if (pipe == nullptr) throw IoError("cannot run " + command.front());
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  const int status = pclose(pipe);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw IoError("--slurm needs " + command.front() + " on the PATH; use a cluster's login node");
  }
  if (status != 0) throw IoError(command.front() + " failed; see its message above");
  return output;
}

Count array_limit(Count wanted, const std::string& cluster) {
  const std::string configuration = output_of({"scontrol", "show", "config"}, cluster);
  for (const std::string_view setting : {"MaxArraySize", "max_array_tasks"}) {
    const std::size_t at = configuration.find(setting);
    if (at == std::string::npos) continue;
    const std::size_t begin = configuration.find('=', at) + 1;
    const std::size_t end = configuration.find_first_of(",\n", begin);
    wanted =
        std::min(wanted, parse_integer(configuration.substr(begin, end - begin)).value_or(wanted));
  }
  if (wanted < 1)
    throw IoError("this cluster allows no job arrays; submit --shard I/N jobs instead");
  return wanted;
}

/// The array may go to any of the clusters. scontrol takes one name, and so not `all`.
Count shard_count(Count wanted, const std::string& clusters) {
  if (clusters.empty() || clusters == "all") return array_limit(wanted, "");
  for (const std::string& cluster : split(clusters, ',')) wanted = array_limit(wanted, cluster);
  return wanted;
}

/// Such as "0-3,7", for --array.
std::string unfinished_shards(Sweep& sweep, Count shards) {
  const auto is_unfinished = [&](Count shard) {
    for (Count point = shard; shard < shards && point < sweep.space().size(); point += shards) {
      if (!sweep.is_finished(point)) return true;
    }
    return false;
  };
  std::string list;
  for (Count shard = 0; shard < shards; ++shard) {
    if (!is_unfinished(shard)) continue;
    const Count first = shard;
    while (is_unfinished(shard + 1)) ++shard;
    list += fmt::format("{}{}", list.empty() ? "" : ",", first);
    if (shard > first) list += fmt::format("-{}", shard);
  }
  return list;
}

struct SlurmJob {
  std::string number;
  std::string cluster;  ///< empty for the local one

  /// "17" or "17;north", as `sbatch --parsable` prints it.
  static SlurmJob parse(std::string_view line) {
    const Words parts = split(trim(line), ';');
    return {parts.front(), parts.size() > 1 ? parts[1] : ""};
  }
  std::string line() const { return number + (cluster.empty() ? "" : ";" + cluster) + "\n"; }
  std::string name() const { return number + (cluster.empty() ? "" : " on " + cluster); }
};

/// One of the jobs in the file that Slurm still holds.
std::optional<SlurmJob> queued_job(const fs::path& job_list) {
  if (!fs::exists(job_list)) return std::nullopt;
  for (const std::string& line : split(read_text_file(job_list), '\n')) {
    if (line.empty()) continue;
    SlurmJob job = SlurmJob::parse(line);
    const Words queued =
        split(output_of({"squeue", "--all", "--noheader", "--format=%F"}, job.cluster), '\n');
    if (std::ranges::count(queued, job.number, trim) > 0) return job;
  }
  return std::nullopt;
}

/// The user's options come after the defaults and before those that the sweep depends on.
SlurmJob submit(const fs::path& script, const std::string& line, const SbatchRequest& request,
                const std::string& essential) {
  write_file(script, "#!/bin/sh\nexec " + line + "\n");
  std::string logs;
  for (const char c : script.parent_path().string()) logs.append(c == '%' ? 2 : 1, c);
  Words command = {"sbatch", "--job-name=cimsim", "--output=" + logs + "/%j.log"};
  command.insert(command.end(), request.for_both.begin(), request.for_both.end());
  command.insert(command.end(),
                 {"--parsable", "--chdir=" + fs::current_path().string(), essential, script});
  const std::string reply = output_of(command, request.clusters);
  SlurmJob job = SlurmJob::parse(split(trim(reply), '\n').back());
  if (!parse_integer(job.number)) throw IoError("sbatch gave no job number, but " + excerpt(reply));
  return job;
}

/// A job can only wait for one on its own cluster. Whoever waits for the merge waits for all.
SbatchRequest for_merge(SbatchRequest request, const SlurmJob& array) {
  request.clusters = array.cluster;
  if (request.waits) request.for_both.emplace_back("--wait");
  return request;
}

}  // namespace

std::optional<std::string> submit_to_slurm(Sweep& sweep, const SlurmOptions& options) {
  const SbatchRequest request = read_sbatch_request(options.sbatch_options);
  const std::string command =
      shell_words({executable_path(), "sweep"}) + " " + shell_words(options.words);
  Digest digest;
  digest << command;
  const fs::path folder = fs::absolute(sweep.folder() / "slurm");
  const std::string stem = folder / digest.text();
  if (const auto job = queued_job(stem + ".jobs")) {
    return fmt::format("Job {} of this sweep is still in the queue; nothing was submitted.\n",
                       job->name());
  }
  const Count shards =
      shard_count(std::min(options.shards, sweep.space().size()), request.clusters);
  const std::string unfinished = unfinished_shards(sweep, shards);
  if (unfinished.empty()) return std::nullopt;
  make_folder(folder);
  if (!request.indices.empty()) {
    tell("note", {fmt::format("the array's indices are the unfinished shards, not {}; --shards "
                              "sets their number",
                              excerpt(request.indices))});
  }
  const SlurmJob array =
      submit(stem + "-shard.sh",
             fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"{}", command, shards,
                         options.jobs_given ? "" : " --jobs \"${SLURM_CPUS_PER_TASK:-1}\""),
             request, "--array=" + unfinished + request.throttle);
  write_file(stem + ".jobs", array.line());
  const SlurmJob merge = submit(stem + "-merge.sh", command + " --merge", for_merge(request, array),
                                "--dependency=afterany:" + array.number);
  write_file(stem + ".jobs", array.line() + merge.line());
  return fmt::format("Submitted shards {} of {} as job {}, and the merge as job {}.\nLogs: {}\n",
                     unfinished, shards, array.name(), merge.name(), folder.string());
}

}  // namespace cimsim
