// What the user has asked of a command.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuner/options.hpp"

namespace semtune::cli {

// Holds the flags as they were typed. A flag that was not given is empty.
struct Flags {
  std::map<std::string, std::string> options;  // by their names in the table of options
  std::string lx;
  std::string points;
  std::string arch;
  std::string disassembly;
  std::string case_file;
  std::string requests;
  std::string kernel;
  std::vector<std::string> sizes;
  std::string t4;
  std::string count;
  std::string output;
  std::vector<std::string> sources;
  bool dry_run = false;
  bool stale = false;
  bool json = false;
  bool candidates = false;
};

// Names one problem for a command to work on.
struct Task {
  int lx;
  core::Settings settings;
};

// Reads `8`, `4,6,8` or `2-16`, and lists each size once. The vector kernels have the size 0.
std::vector<int> parse_lx_list(std::string_view text);

// The options that all of a command's problems share.
core::Settings common_settings(const Flags& flags);

// Lists each operator in each precision at each lx, or a user's kernel, or all that a case file or
// request files ask for. Throws on bad usage, before any work is done.
std::vector<Task> tasks_of(const Flags& flags);

}  // namespace semtune::cli
