#include "device/kernel.hpp"

#include "support/kernel_bench.hpp"

namespace semtune::core {

TEST_CASE("A launch covers at most 2 GiB of an array, and 2^30 threads") {
  CHECK(elements_per_piece({.threads = 64},
                           {{{.type = ValueType::f64, .extent = {512}},
                             {.type = ValueType::f64, .extent = Extent::fixed(1)}}}) == 1 << 19);
  CHECK(elements_per_piece({.threads = 1024}, {{{.type = ValueType::f64, .extent = {4}}}}) ==
        1 << 20);
}

TEST_CASE("Work over 2 GiB is split into launches that join up") {
  const test::Sandbox box;
  test::KernelBench bench(2, {});
  // It claims a megabyte per element, and notes each launch's count and offset in its first array.
  const Source probe =
      R"(struct A { long count; int units, blocks, stage; long* log; char* array; };
      extern "C" __attribute__((visibility("default"))) void probe(A* a, long begin, long) {
        if (begin == 0) { a->log[++*a->log] = a->count; a->log[++*a->log] = (a->array - (char*)a->log) >> 20; } })";
  const Device& device = *bench.context.device;
  const Kernel kernel(device, bench.compile(probe), "probe", {},
                      {{{.type = ValueType::f64, .extent = Extent::fixed(1)},
                        {.type = ValueType::f64, .extent = {1 << 17}}}},
                      {}, std::make_shared<PlanArrays>(device, Words{}));
  std::array<long, 7> log{};
  kernel.launch(5000, std::array<void*, 2>{log.data(), log.data()}, nullptr);
  CHECK(log == std::array<long, 7>{6, 2048, 0, 2048, 2048, 904, 4096});
}

TEST_CASE("Arrays over 4 GiB and 2^31 points work in every family", "[gpu]") {
  test::Sandbox box;
  NEEDS_GPU(box);
  const auto [op, pins] = GENERATE(table<std::string, Words>(
      {{"ax_helm", {"1d", "kstep,eb=7", "pencil,eb=8,pace=2", "pencil,eb=3,address=offset"}},
       {"dudxyz", {"flat,chunk=1000,relay=1", "flat,address=offset"}}}));
  test::KernelBench bench(4, {{"operator", op}, {"precision", "f32"}});
  const TestData& sample = bench.data();
  const std::int64_t period = sample.distinct_elements();
  const std::int64_t elements = ((1 << 25) / period + 2) * period;
  const std::size_t bytes = elements * 256;
  SKIP_ON_THIS_HARDWARE_UNLESS(bench.context.device->free_bytes() > 3 * bytes,
                               "the GPU is too small");

  // One input serves as all, and repeats; so the last period must equal the first.
  const Device& device = *bench.context.device;
  auto* in = static_cast<char*>(device.allocate(bytes));
  auto* out = static_cast<char*>(device.allocate(bytes));
  const std::string& field = sample.contents(1);
  device.copy(in, field.data(), field.size(), Direction::to_device, nullptr);
  for (std::size_t done = field.size(); done < bytes; done *= 2) {
    device.copy(in + done, in, std::min(done, bytes - done), Direction::on_device, nullptr);
  }
  std::vector<void*> arrays(bench.request.problem.signature.arrays.size(), in);
  arrays.front() = out;
  for (const std::string& text : pins) {
    device.fill(out, 0xff, bytes, nullptr);
    bench.kernel(bench.candidate(text)).launch(elements, arrays, nullptr);
    const auto period_at = [&](std::size_t offset) {
      std::string values(field.size(), 0);
      device.copy(values.data(), out + offset / values.size() * values.size(), values.size(),
                  Direction::to_host, nullptr);
      device.synchronize(nullptr);
      return hash_of(values);
    };
    CHECK(period_at(0) != hash_of(std::string(field.size(), '\xff')));
    for (const std::size_t offset : {std::size_t{1} << 31U, std::size_t{1} << 32U, bytes - 1}) {
      CHECK(period_at(offset) == period_at(0));
    }
  }
  device.free(in);
  device.free(out);
}

}  // namespace semtune::core
