#include "support/sandbox.hpp"

#include <cstdlib>
#include <fstream>

#include "device/device.hpp"
#include "support/log.hpp"

namespace semtune::test {

Sandbox::Sandbox() {
  for (const core::Option& option : core::option_table()) {
    if (!option.variable.empty()) set(option.variable, "");
  }
  for (const char* variable :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "NEKO_AUTOTUNE", "NEKO_EB",
        "NEKO_CHUNKS", "NEKO_EB_TUNE", "SEMTUNE_NEKO_CHECK"}) {
    set(variable, "");
  }
  set("SEMTUNE_CACHE_DIR", cache());
  set("SEMTUNE_BACKEND", "cpu");
  // Without a limit, each tuning would fill three times the last-level cache with its arrays.
  set("SEMTUNE_MEMORY_LIMIT", "24M");
  set("SEMTUNE_CXX", COMPILE_ONCE);
  set("COMPILE_ONCE_FOLDER", COMPILE_ONCE_FOLDER);
  // Tests run side by side, where timings are noisy and waiting threads should not spin.
  set("SEMTUNE_NOISE_LIMIT", "none");
  set("OMP_WAIT_POLICY", "passive");
  const auto collect = [](semtune_log_level /*level*/, const char* message, void* messages) {
    static_cast<Words*>(messages)->emplace_back(message);
  };
  // The tests link a copy of the core beside the library's own.
  semtune_set_log_callback(collect, &messages_);
  core::set_log_callback(collect, &messages_);
}

Sandbox::~Sandbox() {
  semtune_set_log_callback(nullptr, nullptr);
  core::set_log_callback(nullptr, nullptr);
  for (const auto& [variable, value] : saved_) {
    value ? setenv(variable.c_str(), value->c_str(), 1) : unsetenv(variable.c_str());
  }
}

void Sandbox::set(const std::string& variable, const std::string& value) {
  const char* before = std::getenv(variable.c_str());
  saved_.try_emplace(variable,
                     before != nullptr ? std::optional<std::string>(before) : std::nullopt);
  value.empty() ? unsetenv(variable.c_str()) : setenv(variable.c_str(), value.c_str(), 1);
}

bool Sandbox::use_stand_in(const std::string& arch) {
  set("SEMTUNE_BACKEND", "hip");
  set("SEMTUNE_HIP_LIBRARY", STAND_IN_DIR "/libhip_on_cpu.so");
  set("SEMTUNE_HIPRTC_LIBRARY", STAND_IN_DIR "/libhiprtc_on_cpu.so");
  set("HIP_ON_CPU_ARCH", arch);
  // Its chips have no measured seeds, so each tuning would otherwise go on with a search.
  set("SEMTUNE_BUDGET", "0");
  return SEMTUNE_WITH_HIP != 0;
}

bool Sandbox::use_gpu() {
  set("SEMTUNE_BACKEND", "auto");
  set("SEMTUNE_MEMORY_LIMIT", "");
  return core::open_device(core::Backend::automatic)->info().target.is_gpu();
}

void Sandbox::share_binaries() { set("SEMTUNE_CACHE_DIR", COMPILE_ONCE_FOLDER "/cache"); }

void Sandbox::use_compiler_script(const std::string& commands, const std::string& version) {
  write_file(path("compiler"), fmt::format(R"sh(#!/bin/sh
[ "$1" != --version ] || exec echo 'scripted compiler {}'
box=$(dirname "$0")
source=$(cat)
{}
printf '%s\n' "$source" | "$COMPILE_ONCE" "$@"
)sh",
                                           version, commands));
  fs::permissions(path("compiler"), fs::perms::owner_all);
  set("COMPILE_ONCE", COMPILE_ONCE);
  set("SEMTUNE_CXX", path("compiler"));
}

Options options_of(const Named& values) {
  Options options;
  for (const auto& [name, value] : values) options.set(name, value);
  return options;
}

core::Settings settings_of(const Named& values) {
  core::Options options;
  for (const auto& [name, value] : values) options.set(name, value);
  return options.resolve();
}

Json entry_of(const Json& row) {
  return core::parse_json(read_file(row["entry"].get<std::string>()));
}

Json json_of(const Plan& plan) { return core::parse_json(plan.json()); }

core::Finished run_semtune(const Words& arguments) {
  Words command{SEMTUNE_PROGRAM};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return core::run_process(command);
}

Json rows_of(Words arguments) {
  arguments.emplace_back("--json");
  const core::Finished finished = run_semtune(arguments);
  INFO("semtune " << core::join(arguments, " ") << "\n" << finished.errors);
  REQUIRE(finished.exit_status == 0);
  return core::parse_json(finished.output);
}

std::vector<fs::path> files_in(const fs::path& folder, const std::string& extension) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  for (const auto& item : fs::recursive_directory_iterator(folder)) {
    if (item.path().extension() == extension) files.push_back(item.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string read_file(const fs::path& file) { return core::open_to_read(file).read(1U << 28U); }

void write_file(const fs::path& file, const std::string& text) {
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

void check_fails(semtune_status status, const std::string& words,
                 const std::function<void()>& work) {
  const auto check = [&](const auto& error) {
    INFO(error.what());
    CHECK(error.status() == status);
    CHECK_THAT(error.what(), CONTAINS(words));
  };
  try {
    work();
    FAIL_CHECK("no error, where one about '" << words << "' was due");
  } catch (const Error& error) {
    check(error);
  } catch (const core::Error& error) {
    check(error);
  }
}

}  // namespace semtune::test
