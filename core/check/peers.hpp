// Devices of one model, judged against each other.
#pragma once

#include <map>
#include <vector>

#include "check/check.hpp"

namespace roofbench {

/// Keeps a few numbers of each result, so that a fleet fits in little memory.
class Peers {
 public:
  /// `verdict` is the index of this run of the device among the verdicts given to `judge`.
  void add(std::size_t verdict, const Origin& origin, const DeviceResults& results);

  /// Adds the faults: results that the others have, and outliers.
  void judge(std::vector<DeviceVerdict>& verdicts) const;

  struct Reading {
    std::size_t verdict, device;
    double speed;
    double clock_mhz = 0, uncertainty = 0;  ///< 0 where unknown
  };

  /// The readings of one result that can be compared: those of one method and data pattern.
  struct Series {
    std::string id, unit;
    Better better = Better::higher;
    bool follows_clock = false, draws_full_power = false;
    std::vector<Reading> readings;
  };

 private:
  /// Who has a result, whatever its method.
  struct Roll {
    std::vector<std::size_t> measured, listed;                 ///< devices
    std::vector<std::pair<std::size_t, std::string>> skipped;  ///< verdicts, with the reason
  };

  void find_missing(std::vector<DeviceVerdict>& verdicts) const;

  std::map<std::string, std::size_t> devices_;  ///< by identity; a device with several runs counts once
  std::vector<std::size_t> verdict_of_device_;
  std::map<std::string, Roll> rolls_;
  std::map<std::string, Series> series_;
};

/// Adds a fault for each reading, and each device as a whole, that is slower than chance explains.
void find_outliers(const std::vector<const Peers::Series*>& all_series, std::vector<DeviceVerdict>& verdicts);

}  // namespace roofbench
