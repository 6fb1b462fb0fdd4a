#include "scheduler.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace hip_on_cpu {
namespace {

namespace context = boost::context;

enum class State : std::uint8_t { ready, exchanging, at_barrier, done };

struct Thread {
  context::fiber fiber;
  context::fiber scheduler;
  State state = State::done;
  Offer offer{};
};

// Launches run one at a time, under the machine's lock.
Thread* running = nullptr;
std::array<Offer, 64> offers;

void wait(State state) {
  Thread& self = *running;
  self.state = state;
  self.scheduler = std::move(self.scheduler).resume();
}

Dimensions place_in(Dimensions extents, unsigned number) {
  return {number % extents.x, number / extents.x % extents.y, number / extents.x / extents.y};
}

class Grid {
 public:
  explicit Grid(const Launch& launch) : launch_(launch), threads_(launch.threads()) {
    static context::pooled_fixedsize_stack stacks(std::size_t{256} << 10U, 64, 64);
    for (Thread& thread : threads_) {
      thread.fiber =
          context::fiber(std::allocator_arg, stacks, [this, &thread](context::fiber&& back) {
            thread.scheduler = std::move(back);
            while (!over_) {
              launch_.image->run(&services_, launch_.argument);
              wait(State::done);
            }
            return std::move(thread.scheduler);
          });
    }
  }

  bool run() {
    for (const unsigned block : ordered(launch_.blocks())) run_block(block);
    over_ = true;
    for (unsigned n = 0; n < threads_.size(); ++n) resume(n);
    return !diverged_;
  }

 private:
  std::vector<unsigned> ordered(unsigned count) {
    std::vector<unsigned> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (launch_.order == Order::backward) std::ranges::reverse(order);
    if (launch_.order == Order::shuffled) std::ranges::shuffle(order, random_);
    return order;
  }

  void resume(unsigned thread) {
    running = &threads_[thread];
    services_.thread = place_in(launch_.block, thread);
    running->fiber = std::move(running->fiber).resume();
  }

  void run_block(unsigned block) {
    services_.block = place_in(launch_.grid, block);
    std::fill(launch_.image->lds_begin, launch_.image->lds_end, static_cast<char>(0xff));
    const unsigned waves = (launch_.threads() + launch_.wave_size - 1) / launch_.wave_size;
    for (State released = State::done; std::ranges::count(threads_, released, &Thread::state) > 0;
         released = State::at_barrier) {
      for (Thread& thread : threads_) {
        if (thread.state == released) thread.state = State::ready;
      }
      for (const unsigned wave : ordered(waves)) run_wave(wave * launch_.wave_size);
    }
  }

  void run_wave(unsigned first) {
    const auto lanes =
        std::span(threads_).subspan(first, std::min(launch_.wave_size, launch_.threads() - first));
    const std::vector<unsigned> order = ordered(lanes.size());
    for (;;) {
      for (const unsigned lane : order) {
        if (lanes[lane].state == State::ready) resume(first + lane);
      }
      if (std::ranges::count(lanes, State::exchanging, &Thread::state) == 0) return;
      offers.fill({});
      for (unsigned lane = 0; lane < lanes.size(); ++lane) {
        diverged_ = diverged_ || lanes[lane].state == State::at_barrier;
        if (lanes[lane].state != State::exchanging) continue;
        offers[lane] = lanes[lane].offer;
        lanes[lane].state = State::ready;
      }
    }
  }

  Launch launch_;
  std::vector<Thread> threads_;
  Services services_{.grid = launch_.grid,
                     .block_size = launch_.block,
                     .block_barrier = [] { wait(State::at_barrier); },
                     .exchange = [](Offer offer) -> const Offer* {
                       running->offer = offer;
                       wait(State::exchanging);
                       return offers.data();
                     }};
  std::minstd_rand random_{1};
  bool over_ = false;
  bool diverged_ = false;
};

}  // namespace

bool run(const Launch& launch) { return Grid(launch).run(); }

}  // namespace hip_on_cpu
