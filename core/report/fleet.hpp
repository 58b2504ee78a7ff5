// Many devices, boiled down to a size that does not depend on how many.
#pragma once

#include <map>
#include <vector>

#include "check/check.hpp"

namespace roofbench {

/// Of a histogram, as a fraction of the median.
constexpr double kBinWidth = 0.0025;

/// One result across like devices.
struct Distribution {
  std::string id, unit;
  std::size_t count = 0;
  double median = 0, lowest = 0, highest = 0;
  std::vector<std::pair<double, int>> bins;  ///< the distance from the median, and how many are there
};

/// A fault that `roofbench check` finds.
struct Outlier {
  std::string device, id;
  Figure deviation;  ///< from the median; null for a fault that is not about one figure
  std::string text;
};

/// Like devices.
struct Group {
  std::string name;
  std::size_t size = 0;
  std::vector<Distribution> distributions;
  std::vector<Outlier> outliers;  ///< the first of `outlier_count`
  std::size_t outlier_count = 0;
};

/// Devices are numbered in the order added.
class Fleet {
 public:
  struct Summary {
    std::vector<Group> groups;
    std::vector<std::size_t> notable;  ///< a sound device of each model, then the faulty ones
  };

  void add(const Path& file, const Run& run, const DeviceResults& device);

  std::size_t size() const { return verdicts_.size(); }
  Path file_of(std::size_t device) const { return verdicts_[device].origin.file; }

  Summary summary() const;

 private:
  struct Figures {
    std::string id, unit;
    bool on_curve = false;
    std::vector<std::pair<std::size_t, double>> by_device;  ///< ascending by device
  };
  struct Model {
    Peers peers;
    std::vector<std::size_t> devices;
    std::map<std::string, std::size_t> index;  ///< into `figures`, which keep the results' order
    std::vector<Figures> figures;
  };

  static Group group_of(const Model& model, const std::vector<DeviceVerdict>& verdicts);

  std::vector<DeviceVerdict> verdicts_;
  std::map<std::string, Model> models_;
};

}  // namespace roofbench
