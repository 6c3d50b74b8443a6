// Checks and times the contestants of each case, and reports.
#pragma once

#include <optional>
#include <regex>
#include <sstream>

#include "files/output.hpp"
#include "peers.hpp"

namespace sheaf::bench {

template <class... Parts>
std::string joined(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

struct Case {
  std::string name;
  double flops;
  double bytes;  ///< Each input read once and each output written once.
  Contestant sheaf;
  Contestants peers;
  std::function<void()> poison;
  std::function<bool()> is_correct;
  bool counts = true;                                                  ///< Towards the mean.
  std::function<std::string()> remark = [] { return std::string(); };  ///< Ends the case's line.

  /// Returns the seconds of one call, and throws if its result is wrong.
  double check(const Contestant& contestant) const;
};

class Contest {
 public:
  /// Runs the cases whose names match `only`. If `csv` names a file, it gets every contestant's time.
  Contest(const std::string& only, const std::string& csv);

  bool wants(const std::string& name) const { return std::regex_search(name, only_); }

  void begin(const std::string& workload);
  /// Throws if any contestant's result is wrong.
  void run(const Case& each);
  /// Adds a line to the CSV file.
  void record(const Case& each, const std::string& contestant, double seconds);
  void end();
  /// Until this is called, the CSV file is as it was before the run.
  void finish();

 private:
  std::regex only_;
  std::optional<files::Output> csv_;
  std::string workload_;
  int cases_ = 0;
  std::vector<double> ratios_;
};

}  // namespace sheaf::bench
