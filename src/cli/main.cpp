#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "cli/commands.hpp"
#include "kinds/registry.hpp"

namespace semtune::cli {
namespace {

using namespace core;

// An option's first value is its default, but for these.
const std::map<std::string_view, std::string_view>& unlisted_defaults() {
  static const std::map<std::string_view, std::string_view> defaults{
      {"elements", "the largest size class"},
      {"strategy", "none"},
      {"cache_dir", "$XDG_CACHE_HOME/semtune, or else ~/.cache/semtune"},
      {"cache_path", "none"}};
  return defaults;
}

std::string help_for(const Option& option, std::string_view usual) {
  const bool is_list = option.name == "operator" || option.name == "precision";
  const std::string first = split(option.values, ',').front();
  if (usual.empty())
    usual = unlisted_defaults().contains(option.name) ? unlisted_defaults().at(option.name) : first;
  return fmt::format("{}: {}{}\nDefault: {}{}", option.meaning, option.values,
                     is_list ? "; a list, or all" : "",
                     option.variable.empty() ? "" : "$" + option.variable + ", or else ", usual);
}

// Says what --help prints about a command.
struct CommandHelp {
  std::string name;
  std::string purpose;
  std::string example;  // its arguments
  std::map<std::string, std::string> own_defaults;
};

// Declares the commands and their flags, and runs the one that is chosen.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", SEMTUNE_VERSION);
    app_.require_subcommand(1);
    app_.footer("Each command has its own --help, with its defaults and an example.");
    Words all = names_of(option_table());
    std::erase(all, "record");
    std::erase(all, "sizes");
    Words search{"operator",     "precision", "strategy",   "effort",
                 "reproducible", "cache_dir", "cache_path", "log"};
    for (const Option& option : kind_options()) search.push_back(option.name);
    Words on_device = search;
    on_device.insert(on_device.end(), {"backend", "hang_limit"});

    CLI::App* tune = add({"tune", "Tune each problem, or load it, and store the result",
                          "--lx 4,8 --operator ax_helm,opgrad --elements 4096"},
                         run_tune, all);
    CLI::App* bench =
        add({"bench", "Time each winner against the streaming ceiling", "--lx 8 --points 1048576"},
            run_bench, all);
    add_text(bench, "--count", flags_.count,
             "vectors to time dot_many and axpy_many on, from 0 to 64, or a list\nDefault: 8");
    add_points_flag(bench);
    CLI::App* compile = add({"compile", "Build every candidate into the cache, with no GPU",
                             "--arch gfx90a --lx 8 --effort quick"},
                            run_compile, search);
    add_text(compile, "--arch", flags_.arch, "a target such as gfx90a or sm_90, or a list")
        ->required();
    add_text(compile, "--disassembly", flags_.disassembly, "a folder for each AMD kernel's code");
    CLI::App* verify =
        add({"verify", "Check every candidate and stored winner against the reference",
             "--operator mass --lx 4 --lxd 6"},
            run_verify, on_device);
    for (CLI::App* command : {tune, bench, compile, verify}) {
      add_requests_flag(command);
      add_kernel_flags(command);
    }
    add_text(tune, "--t4", flags_.t4,
             "a file for all that one problem's search has tried, in the T4 format");
    for (CLI::App* command : {tune, compile}) add_case_flag(command);
    add_first_run_command();
    const std::map<std::string, std::string> everything{
        {"lx", "all"}, {"operator", "all"}, {"precision", "all"}};
    add({"show", "List the stored results", "--lx 8 --candidates", everything}, run_show,
        {"operator", "precision", "cache_dir", "cache_path", "log"})
        ->add_flag("--candidates", flags_.candidates, "with every candidate, and why it lost");
    CLI::App* report = add(
        {"report", "Write the stored results as one HTML page", "--output report.html", everything},
        run_report, {"operator", "precision", "cache_dir", "cache_path", "log"});
    report->remove_option(report->get_option("--json"));
    add_text(report, "--output", flags_.output, "the page's file\nDefault: standard output");
    add_cache_commands();
    add({"info", "List the devices, the operators and the knobs", "--json"}, run_info,
        {"cache_dir"});
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? exit_done : exit_usage;
    }
    const int status = command_(flags_);
    if (!std::cout.flush()) fail_with_errno("write the results");
    return status;
  }

 private:
  using Command = int (*)(const Flags&);

  void add_requests_flag(CLI::App* command) {
    add_text(command, "--requests", flags_.requests,
             "a request file, or a folder of them as SEMTUNE_RECORD fills it")
        ->excludes("--operator");
  }

  void add_kernel_flags(CLI::App* command) {
    CLI::Option* kernel = add_text(command, "--kernel", flags_.kernel,
                                   "the description of a HIP or CUDA kernel of your own")
                              ->excludes("--operator", "--lx", "--precision", "--requests");
    command
        ->add_option("--size,--sizes", flags_.sizes, "each of that kernel's sizes, as in n=1000000")
        ->needs(kernel);
    if (CLI::Option* folders = command->get_option_no_throw("--include-path"))
      kernel->excludes(folders);
  }

  void add_case_flag(CLI::App* command) {
    add_text(command, "--case", flags_.case_file,
             "a Neko case file: takes all the problems that its run will ask for")
        ->excludes("--lx", "--operator", "--basis", "--lxd", "--requests", "--kernel");
  }

  void add_first_run_command() {
    CLI::App* command =
        add({"first-run",
             "Verify and time a new GPU, and write one file about it",
             "--output my-gpu.json",
             {{"operator", "all"}, {"time_limit", fmt::format("{}s", first_run_seconds)}}},
            run_first_run, {"operator", "backend", "effort", "time_limit", "cache_dir", "log"});
    command->remove_option(command->get_option("--json"));
    command->remove_option(command->get_option("--lx"));
    add_text(command, "--output", flags_.output,
             "the file to write\nDefault: semtune-first-run.json");
    add_points_flag(command);
  }

  void add_points_flag(CLI::App* command) {
    add_text(command, "--points", flags_.points,
             "points to time on\nDefault: 16777216 on a GPU, and 4194304 on the CPU");
  }

  void add_cache_commands() {
    CLI::App* cache =
        app_.add_subcommand("cache", "Check, merge or prune caches")->require_subcommand(1);
    cache->footer("Example:\n  semtune cache check");
    add({"check", "List the files that are not sound", "--json"}, run_cache_check,
        {"cache_dir", "cache_path"}, cache);
    add({"merge", "Copy into the writable cache what it lacks", "other-cache"}, run_cache_merge,
        {"cache_dir"}, cache)
        ->add_option("sources", flags_.sources, "the caches to copy from")
        ->required();
    CLI::App* prune = add(
        {"prune", "Remove damaged files, leftovers, and binaries that no entry names", "--dry-run"},
        run_cache_prune, {"cache_dir"}, cache);
    prune->add_flag("--stale", flags_.stale,
                    "also remove entries that were tuned for another release's kernels");
    prune->add_flag("--dry-run", flags_.dry_run, "only list them");
  }

  static CLI::Option* add_text(CLI::App* app, const std::string& name, std::string& text,
                               const std::string& help) {
    return app->add_option(name, text, help)->check([](const std::string& value) {
      return trim(value).empty() ? "the value is empty" : "";
    });
  }

  CLI::App* add(CommandHelp help, Command command, const Words& options,
                CLI::App* parent = nullptr) {
    CLI::App* app = (parent != nullptr ? parent : &app_)->add_subcommand(help.name, help.purpose);
    app->footer(fmt::format("Example:\n  semtune {}{} {}", parent != nullptr ? "cache " : "",
                            help.name, help.example));
    app->callback([this, command] { command_ = command; });
    app->add_flag("--json", flags_.json, "print one JSON array in place of a table");
    if (std::ranges::find(options, "operator") != options.end()) {
      add_text(app, "--lx", flags_.lx,
               "points per direction: 8, 4,6,8 or 2-16\nDefault: " +
                   (help.own_defaults.contains("lx") ? help.own_defaults.at("lx") : "8"));
    }
    for (const std::string& option_name : options) {
      const Option option = option_named(option_name);
      std::string flag = "--" + option.name;
      std::ranges::replace(flag, '_', '-');
      app->add_option_function<std::string>(
          flag,
          [this, option_name](const std::string& value) { flags_.options[option_name] = value; },
          help_for(option, help.own_defaults[option_name]));
    }
    return app;
  }

  CLI::App app_{"Tunes the GPU and CPU kernels of spectral-element solvers.", "semtune"};
  Flags flags_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace semtune::cli

int main(int argc, char** argv) try {
  return semtune::cli::CommandLine().run(argc, argv);
} catch (const semtune::core::Error& error) {
  semtune::cli::report_error(error.what());
  const bool usage = error.status() == SEMTUNE_BAD_ARGUMENT || error.status() == SEMTUNE_BAD_PIN;
  return usage ? semtune::cli::exit_usage : semtune::cli::exit_failed;
} catch (const std::exception& error) {
  semtune::cli::report_error(error.what());
  return semtune::cli::exit_failed;
}
