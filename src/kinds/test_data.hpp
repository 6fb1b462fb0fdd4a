// Test data for a problem, and what a kernel must make of it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/kernel.hpp"
#include "kinds/arrangement.hpp"
#include "model/signature.hpp"
#include "support/index_table.hpp"

namespace semtune::core {

// Says whether a kernel's outputs were right.
struct Verdict {
  std::string fault;  // empty if all is well
  double error = 0;   // the largest, relative to the scale that the tolerance is set against
  std::string output_hash;

  [[nodiscard]] bool ok() const { return fault.empty(); }
};

// Says how the elements are joined, for a kernel that reads through a numbering.
enum class TestMesh : std::uint8_t {
  box,        // as in a real mesh
  irregular,  // at random, with nodes of any number of points
  unjoined    // not at all, so that the kernel has the results of one without a numbering
};

// Holds what depends on the mesh, for such a kernel.
struct Binding {
  Signature signature;  // with the exact extents
  std::vector<IndexTable> tables;
  std::int64_t count = 0;  // what the kernel is launched on
};

// Describes one run of a kernel on test data.
struct TestSize {
  std::int64_t elements = 0;
  bool misaligned = false;  // the arrays are aligned to their values, and no further
  int listed_vectors = 8;   // for a kernel that takes a list of them
  TestMesh mesh = TestMesh::box;
  int variant = 0;  // for test data with sizes of its own; the first is timed
};

// Owns device arrays that hold test data of one size, and runs kernels on them, so that the
// caller's arrays are never used.
class TestArrays : public Resource {
 public:
  // Runs the kernel once, on outputs that are filled with NaN and lie between guard zones.
  virtual Verdict check(const LoadedKernel& kernel) = 0;
  // Only a ceiling has a count of its own.
  virtual void launch(const LoadedKernel& kernel, std::optional<std::int64_t> count) = 0;
  // What a user's kernel has changed in place may lead its next launch astray, unless it is
  // restored.
  [[nodiscard]] virtual bool needs_restoring() const { return false; }
  virtual void restore() {}

  // What one call must read and write.
  [[nodiscard]] virtual std::int64_t bytes_moved() const = 0;
  [[nodiscard]] virtual Queue& queue() = 0;
  [[nodiscard]] virtual std::int64_t elements() const = 0;
};

// Holds inputs in which every element, array and scalar differs, and the results that are due.
class TestData {
 public:
  TestData() = default;
  TestData(const TestData&) = delete;
  TestData& operator=(const TestData&) = delete;
  virtual ~TestData() = default;

  // The number of elements that it has. Larger arrays are filled with copies of them.
  [[nodiscard]] virtual std::int64_t distinct_elements() const = 0;

  // Copies keep aligned runs of this many elements together. It divides distinct_elements.
  [[nodiscard]] virtual int elements_per_run() const { return 1; }

  // A kernel must be right at these sizes before it is timed. None is over distinct_elements,
  // unless `for_size` serves it.
  [[nodiscard]] virtual std::vector<TestSize> sizes() const = 0;

  // The bytes of an array, numbered as in the signature. They are empty unless the kernel reads
  // them. Here and in `judge`, components are interleaved, whatever the array's layout.
  [[nodiscard]] virtual const std::string& contents(std::size_t array) const = 0;

  [[nodiscard]] virtual Verdict judge(const Arrangement& arrangement,
                                      const std::vector<std::string_view>& outputs) const = 0;

  // Test data that depends on the size returns what serves for this one. All other returns null.
  [[nodiscard]] virtual std::unique_ptr<TestData> for_size(const TestSize& /*size*/) const {
    return nullptr;
  }

  // It is null unless the kernel has tables that depend on the size.
  [[nodiscard]] virtual const Binding* binding() const { return nullptr; }

  // Test data with no reference of its own names other data, on which the same kernel must give the
  // same outputs. Its `judge` is then given those outputs after its own.
  [[nodiscard]] virtual std::unique_ptr<TestData> twin() const { return nullptr; }

  // Gives null, unless its kernels take other parameters than the library's one argument.
  [[nodiscard]] virtual std::unique_ptr<TestArrays> make_arrays(const Device& /*device*/,
                                                                const TestSize& /*size*/,
                                                                int /*copies*/) const {
    return nullptr;
  }

  // The bytes of one vector of a list.
  [[nodiscard]] virtual std::string_view listed_vector(int /*number*/) const { return {}; }

  [[nodiscard]] Arrangement arrange(std::int64_t elements) const {
    return {distinct_elements(), elements_per_run(), elements};
  }
};

// This is the base of test data that is made anew for each size, and has none of its own.
class TestDataBySize : public TestData {
 public:
  [[nodiscard]] std::int64_t distinct_elements() const final { return 1; }
  [[nodiscard]] const std::string& contents(std::size_t /*array*/) const final { refuse(); }
  [[nodiscard]] Verdict judge(const Arrangement& /*arrangement*/,
                              const std::vector<std::string_view>& /*outputs*/) const final {
    refuse();
  }

 private:
  [[noreturn]] static void refuse() { fail(SEMTUNE_INTERNAL_ERROR, "this test data needs a size"); }
};

}  // namespace semtune::core
