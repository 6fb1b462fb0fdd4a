#include <algorithm>
#include <iostream>
#include <thread>

#include "cache/entry_json.hpp"
#include "cli/bench.hpp"
#include "cli/report_file.hpp"
#include "cli/supervisor.hpp"
#include "first_run/anonymous.hpp"
#include "first_run/culprits.hpp"
#include "first_run/spread.hpp"
#include "tuner/verify_all.hpp"

namespace semtune::cli {
namespace {

using namespace core;

std::vector<Task> first_run_tasks(std::vector<RequestFile> requests, const Flags& flags) {
  const std::string given =
      flags.options.contains("operator") ? keyword_of(flags.options.at("operator")) : "all";
  const Words wanted = given == "all" ? Words() : split(given, ',');
  for (const std::string& name : wanted) operator_named(name);
  std::vector<Task> tasks;
  for (auto& [lx, options] : requests) {
    for (const auto& [name, value] : flags.options) {
      if (name != "operator") options.set(name, value);
    }
    // A variable that was exported for a solver must not narrow what is tried.
    Settings settings = options.resolve();
    settings.strategy.clear();
    settings.mode = Mode::automatic;
    settings.reproducible = Switch::off;
    if (wanted.empty() || std::ranges::count(wanted, make_problem(lx, settings.problem)->name) > 0)
      tasks.push_back({lx, settings});
  }
  return tasks;
}

Json device_row(Context& context) {
  const DeviceInfo& device = context.device_info();
  return {{"backend", name_of(device.target.backend)},
          {"arch", device.target.arch},
          {"target_id", device.target_id},
          {"wave_size", device.target.wave_size},
          {"model", device.model},
          {"compute_units", device.compute_units},
          {"last_level_cache_bytes", device.last_level_cache_bytes},
          {"runtime_version", device.runtime_version},
          {"compiler", context.builder.compiler().name()}};
}

void verify_spread(const Request& request, Context& context, Progress& progress, Json& row) {
  row["kernels"] = Json::array();
  const std::vector<KernelVerdict> verdicts =
      verify_strategies(request, context, covering_strategies(request.problem, context.target()));
  int right = 0;
  for (const auto& [strategy, entry, verdict] : verdicts) {
    right += verdict.ok() ? 1 : 0;
    row["kernels"].push_back({{"strategy", strategy},
                              {"ok", verdict.ok()},
                              {"error", verdict.error},
                              {"output_hash", verdict.output_hash},
                              {"fault", verdict.fault}});
  }
  progress.finish(fmt::format("{} of {} kernels are right", right, verdicts.size()));
}

void time_winner(std::optional<std::int64_t> points, const Request& request, Context& context,
                 Progress& progress, Json& row) {
  const Benchmark result =
      bench(request, context, {.elements = elements_to_time(request, context.target(), points)});
  row.update(bench_row(request, context.device_info(), result));
  const Json entry = entry_json(result.entry);
  row.update({{"provisional", result.entry.provisional},
              {"tuning", entry["timing"]},
              {"kernels", entry["candidates"]}});
  for (Json& kernel : row["kernels"]) {
    if (kernel["reason"] != late_failure)
      kernel["ok"] = kernel["outcome"] != "wrong" && kernel["outcome"] != "failed";
    if (kernel["outcome"] == "spills") kernel.erase("ok");  // It has not run.
  }
  progress.finish(fmt::format("{:.3f} of the ceiling", row["fraction"].get<double>()));
}

// Only the fields with a message can hold text that is not semtune's own.
void make_anonymous(Json& value, const std::filesystem::path& cache) {
  if (!value.is_structured()) return;
  for (const auto& [name, member] : value.items()) {
    const bool is_message =
        name == "compiler" || name == "failure" || name == "fault" || name == "reason";
    if (is_message && member.is_string()) member = anonymous(member, cache);
    make_anonymous(member, cache);
  }
}

// Runs the two stages, each in a child process, and keeps the file up to date.
class FirstRun {
 public:
  using Work = std::function<void(const Request&, Context&, Progress&, Json&)>;

  FirstRun(const ReportFile& file, std::filesystem::path cache, double seconds)
      : file_(file), cache_(std::move(cache)), deadline_(seconds) {}

  // A problem has its row from the start, so that one which never ends shows in the file.
  void announce(const char* stage, const std::vector<Task>& tasks) {
    report_[stage] = Json::array();
    for (const Task& task : tasks) {
      const auto problem = make_problem(task.lx, task.settings.problem);
      report_[stage].push_back(
          row_for(*problem, {{"problem", title_of(task)}, {"failure", "it was not reached"}}));
    }
  }

  void run(const char* stage, const std::vector<Task>& tasks, const Work& work) {
    Rows rows;
    for_each_task_supervised(tasks, std::bind_front(&FirstRun::run_task, this, work), rows);
    for (std::size_t n = 0; n < rows.size(); ++n) {
      if (rows[n].contains("on_device")) report_["device"] = rows[n]["on_device"];
      rows[n].erase("on_device");
      report_[stage][n].update(rows[n]);
    }
    save();
  }

  void save() {
    std::vector<Trial> trials;
    report_["unfinished"] = Json::array();
    for (const char* stage : {"verified", "timed"}) {
      for (const Json& row : report_[stage]) {
        if (!row["failure"].is_null()) report_["unfinished"].push_back(row["problem"]);
        for (const Json& kernel : row.value("kernels", Json::array())) {
          if (!kernel.contains("ok")) continue;
          trials.push_back({row["problem"], parse_strategy(kernel["strategy"].get<std::string>()),
                            kernel["ok"]});
        }
      }
    }
    report_["culprits"] = Json::array();
    for (const auto& [name, kernels] : find_culprits(trials))
      report_["culprits"].push_back({{"name", name}, {"kernels", kernels}});
    report_.update({{"passed", report_["culprits"].empty() && report_["unfinished"].empty()},
                    {"kernels", trials.size()},
                    {"seconds", deadline_.seconds_spent()}});
    file_.save(text_to_send());
  }

  [[nodiscard]] std::string text_to_send() const {
    Json report = report_;
    make_anonymous(report, cache_);
    return json_text(report, 1) + "\n";
  }

  [[nodiscard]] const Json& report() const { return report_; }

 private:
  static std::string title_of(const Task& task) {
    const bool has_list = task.settings.problem.element_list == Switch::on;
    return make_problem(task.lx, task.settings.problem)->title() + (has_list ? " with a list" : "");
  }

  void run_task(const Work& work, const Task& task, Progress& progress, const FaultTracker& faults,
                Rows& rows) const {
    Json& row = rows.emplace_back(Json{{"failure", nullptr}});
    try {
      // Its time goes to as many operators as may be, and not to a search for each.
      Settings settings = task.settings;
      settings.budget = SearchBudget{.evaluations = 0};
      const Request request(task.lx, settings);
      Context context = context_for(task, progress);
      if (task.settings.backend == Backend::automatic && !context.target().is_gpu()) {
        fail(SEMTUNE_NO_DEVICE,
             "no GPU was found, and `semtune info` says why; give --backend cpu to try the CPU");
      }
      context.deadline = deadline_;
      context.faults = faults;
      row["on_device"] = device_row(context);
      if (deadline_.passed()) {
        row["failure"] = "the time limit had passed; run again to go on";
        return;
      }
      work(request, context, progress, row);
    } catch (const Error& error) {
      row["failure"] = error.what();
      throw;
    }
  }

  const ReportFile& file_;
  std::filesystem::path cache_;
  Deadline deadline_;
  Json report_{{"format", 1},           {"version", SEMTUNE_VERSION},
               {"passed", false},       {"culprits", nullptr},
               {"unfinished", nullptr}, {"kernels", 0},
               {"seconds", 0},          {"host_cores", std::thread::hardware_concurrency()},
               {"device", nullptr}};
};

void print_summary(const Json& report) {
  Rows timed;
  std::ranges::copy_if(report["timed"], std::back_inserter(timed),
                       [](const Json& row) { return row.contains("time_us"); });
  if (!timed.empty())
    print_rows(timed, {"problem", "time_us", "gb_per_s", "fraction", "strategy"}, false);
  for (const Json& culprit : report["culprits"]) {
    std::cout << fmt::format("Wrong: {} ({} of the kernels).\n", culprit["name"].get<std::string>(),
                             culprit["kernels"].get<int>());
  }
  std::map<std::string, int> failures;
  for (const char* stage : {"verified", "timed"}) {
    for (const Json& row : report[stage]) {
      if (!row["failure"].is_null()) ++failures[row["failure"]];
    }
  }
  for (const auto& [failure, count] : failures)
    std::cout << fmt::format("Unfinished: {} of the problems: {}\n", count, failure);
  std::cout << fmt::format("The first run {}, with {} kernels in {:.0f} s. ",
                           report["passed"] == true ? "passed" : "failed",
                           report["kernels"].get<int>(), report["seconds"].get<double>());
}

}  // namespace

int run_first_run(const Flags& flags) {
  const std::vector<Task> to_verify = first_run_tasks(problems_to_verify(), flags);
  const std::vector<Task> to_time = first_run_tasks(problems_to_time(), flags);
  if (to_verify.empty())
    fail(SEMTUNE_BAD_ARGUMENT, "the first run has none of those operators; use `semtune verify`");
  const auto points = points_to_time(flags);
  const ReportFile file(flags.output.empty() ? "semtune-first-run.json" : flags.output);
  const Settings settings = common_settings(flags);
  const double seconds = settings.time_limit;
  const bool is_set = flags.options.contains("time_limit") || seconds != unlimited;
  FirstRun first_run(file, settings.cache_dir, is_set ? seconds : first_run_seconds);
  first_run.announce("verified", to_verify);
  first_run.announce("timed", to_time);
  first_run.save();  // A file that cannot be written is better known of now.
  first_run.run("verified", to_verify, verify_spread);
  const Json& report = first_run.report();
  if (!report["device"].is_null())
    first_run.run("timed", to_time, std::bind_front(time_winner, points));
  const std::string advice =
      file.finish(first_run.text_to_send(), report["passed"] == true, !report["device"].is_null());
  print_summary(report);
  std::cout << advice << '\n';
  return report["passed"] == true ? exit_done : exit_failed;
}

}  // namespace semtune::cli
