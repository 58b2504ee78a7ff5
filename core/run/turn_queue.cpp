#include "run/turn_queue.hpp"

#include <cmath>

#include "results/json.hpp"

namespace roofbench {
namespace {

/// Enough rounds to show a falling rate, and turns short enough that every unit is tried hot.
constexpr double kLeastRounds = 6;
constexpr Seconds kLongestTurn{5};

struct Timetable {
  Clock::time_point start;
  Seconds turn;

  Clock::time_point end_of(std::size_t job) const {
    return start + std::chrono::duration_cast<Clock::duration>(turn * static_cast<double>(job + 1));
  }
};

Turn lost_turn(const PendingCase& pending, const std::string& failure) {
  Turn turn{pending.device->case_at(pending.index).initial_result()};
  turn.result.status = Status::failed;
  turn.result.reason = failure;
  return turn;
}

}  // namespace

Queue turn_queue(const std::vector<PendingCase>& cases, const Config& config, Progress& progress,
                 const std::function<void()>& changed) {
  const Seconds longest = std::min(kLongestTurn, config.timeout / 4), duration = config.duration;
  const auto count = static_cast<double>(cases.size());
  const double rounds =
      duration.count() > 0 ? std::max(kLeastRounds, std::ceil(duration / longest / count)) : 1;
  const auto jobs = static_cast<std::size_t>(rounds * count);
  const Timetable timetable{Clock::now(), duration / (rounds * count)};

  const auto work = [=](std::size_t job) {
    const PendingCase& pending = cases[job % cases.size()];
    const bool is_overdue = job >= cases.size() && Clock::now() >= timetable.end_of(job);
    if (is_overdue || !pending.device->is_pending(pending.index)) return Json();
    // A turn also has the time of the ended cases before it, as far as the timeout allows.
    const auto latest = Clock::now() + std::chrono::duration_cast<Clock::duration>(2 * longest);
    return Json(pending.device->measurer().endure(pending.device->case_at(pending.index),
                                                  std::min(timetable.end_of(job), latest)));
  };
  const auto done = [=, &progress](std::size_t job, const Reply& reply) {
    const PendingCase& pending = cases[job % cases.size()];
    const double seconds = seconds_since(timetable.start);
    if (!reply.ok() || !reply.value.is_null()) {
      const Turn turn = reply.ok() ? reply.value.get<Turn>() : lost_turn(pending, reply.failure);
      pending.device->add_turn(pending.index, turn, seconds, progress);
      progress.enduring(Seconds(seconds), duration);
    }
    if (job + 1 == jobs) pending.device->finish_turns(progress);
    changed();
  };
  // A new worker also learns that the case has ended.
  const auto has_ended = [](const Json& reply) {
    return !reply.is_null() && reply["result"]["status"].get<Status>() != Status::ok;
  };
  return {.jobs = jobs, .work = work, .done = done, .needs_new_worker = has_ended};
}

}  // namespace roofbench
