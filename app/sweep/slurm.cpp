#include "app/sweep/slurm.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>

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

/// The command's own messages go to standard error.
std::string output_of(const Words& command) {
  constexpr int kNotFound = 127;
  std::FILE* pipe = popen(shell_words(command).c_str(), "r");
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

Count array_limit(Count wanted) {
  const std::string configuration = output_of({"scontrol", "show", "config"});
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

/// One of the jobs in the file that Slurm still holds.
std::optional<std::string> queued_job(const fs::path& job_list) {
  if (!fs::exists(job_list)) return std::nullopt;
  const Words queued = split(output_of({"squeue", "--all", "--noheader", "--format=%F"}), '\n');
  for (const std::string& job : split(read_text_file(job_list), '\n')) {
    if (!job.empty() && std::ranges::count(queued, job, trim) > 0) return job;
  }
  return std::nullopt;
}

/// The user's options come after the defaults and before those that the sweep depends on.
std::string submit(const fs::path& script, const std::string& line, const SlurmOptions& options,
                   const std::string& essential) {
  write_file(script, "#!/bin/sh\nexec " + line + "\n");
  std::string logs;
  for (const char c : script.parent_path().string()) logs.append(c == '%' ? 2 : 1, c);
  Words command = {"sbatch", "--job-name=cimsim", "--output=" + logs + "/%j.log"};
  command.insert(command.end(), options.sbatch_options.begin(), options.sbatch_options.end());
  command.insert(command.end(),
                 {"--parsable", "--chdir=" + fs::current_path().string(), essential, script});
  const std::string reply = output_of(command);
  const std::string job(trim(split(split(std::string(trim(reply)), '\n').back(), ';').front()));
  if (!parse_integer(job)) throw IoError("sbatch gave no job number, but " + excerpt(reply));
  return job;
}

}  // namespace

std::optional<std::string> submit_to_slurm(Sweep& sweep, const SlurmOptions& options) {
  const std::string command =
      shell_words({executable_path(), "sweep"}) + " " + shell_words(options.words);
  Digest digest;
  digest << command;
  const fs::path folder = fs::absolute(sweep.folder() / "slurm");
  const std::string stem = folder / digest.text();
  if (const auto job = queued_job(stem + ".jobs")) {
    return fmt::format("Job {} of this sweep is still in the queue; nothing was submitted.\n",
                       *job);
  }
  const Count shards = array_limit(std::min(options.shards, sweep.space().size()));
  const std::string unfinished = unfinished_shards(sweep, shards);
  if (unfinished.empty()) return std::nullopt;
  make_folder(folder);
  const std::string array =
      submit(stem + "-shard.sh",
             fmt::format("{} --shard \"$SLURM_ARRAY_TASK_ID/{}\"{}", command, shards,
                         options.jobs_given ? "" : " --jobs \"${SLURM_CPUS_PER_TASK:-1}\""),
             options, "--array=" + unfinished);
  write_file(stem + ".jobs", array + "\n");
  const std::string merge =
      submit(stem + "-merge.sh", command + " --merge", options, "--dependency=afterany:" + array);
  write_file(stem + ".jobs", array + "\n" + merge + "\n");
  return fmt::format("Submitted shards {} of {} as job {}, and the merge as job {}.\nLogs: {}\n",
                     unfinished, shards, array, merge, folder.string());
}

}  // namespace cimsim
