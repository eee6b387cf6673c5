#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

namespace emulator {

// Work that runs in order, and only when something waits for it.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  // A place in a stream.
  struct Mark {
    std::shared_ptr<Stream> stream;
    uint64_t position = 0;

    bool reached() const { return !stream || stream->done_ >= position; }

    // Runs the stream up to here.
    void wait() const {
      while (!reached()) stream->run_next();
    }
  };

  // A blocking stream keeps order with the default stream.
  explicit Stream(bool blocking) : blocking_(blocking) {}

  bool blocking() const { return blocking_; }
  Mark end() { return {shared_from_this(), done_ + tasks_.size()}; }
  void push(std::function<void()> task) { tasks_.push_back(std::move(task)); }

  // Makes later work wait for `mark`.
  void follow(const Mark& mark) {
    if (!mark.reached()) push([mark] { mark.wait(); });
  }

  void abandon() {
    done_ += tasks_.size();
    tasks_.clear();
  }

 private:
  void run_next() {
    const auto task = std::move(tasks_.front());
    tasks_.pop_front();
    done_++;
    task();
  }

  bool blocking_;
  std::deque<std::function<void()>> tasks_;
  uint64_t done_ = 0;
};

struct Event {
  bool timed;
  Stream::Mark mark;  // without a stream until the event is recorded
  std::chrono::steady_clock::time_point time;
};

}  // namespace emulator
