#include "engine/model/handout.hpp"

#include <algorithm>
#include <cmath>

namespace cyclecast {
namespace {

// Work is counted in the units of Handout::trip_work.
class TripLoads {
 public:
  TripLoads(const LoopWork& work, int members)
      : profile_(work.handout.trip_work),
        trips_(work.parallel_trips),
        members_(members),
        // Of equal trips, the first member gets the most.
        candidates_(profile_.empty() ? 1 : members) {}

  [[nodiscard]] double mean() const { return sum(0, trips_) / members_; }

  [[nodiscard]] double most_in_blocks() const {
    const double least = std::floor(trips_ / members_), longer = std::ceil(trips_ - least * members_);
    double most = 0;
    for (int member = 0; member < candidates_; ++member) {
      const double first = member * least + std::min<double>(member, longer);
      most = std::max(most, sum(first, first + least + (member < longer ? 1 : 0)));
    }
    return most;
  }

  [[nodiscard]] double most_dealt_in_turn(double chunk) const {
    const double round = chunk * members_;
    double most = 0;
    for (int member = 0; member < candidates_ && member * chunk < trips_; ++member) {
      const double first = member * chunk, earlier_chunks = std::ceil((trips_ - first) / round) - 1;
      const double last = first + earlier_chunks * round;
      const double earlier = earlier_chunks * chunk * mean_of(first, last - round + chunk);
      most = std::max(most, earlier + sum(last, std::min(std::ceil(trips_), last + chunk)));
    }
    return most;
  }

  // The others may be idle while one member does the first chunk, or the last.
  [[nodiscard]] double most_when_taken(double first_chunk, double last_chunk) const {
    const double last = sum(std::max(0.0, trips_ - last_chunk), trips_);
    return std::max(sum(0, std::min(trips_, first_chunk)), mean() + last * (1 - 1.0 / members_));
  }

 private:
  [[nodiscard]] double of_trip(double trip) const {
    const auto steps = static_cast<double>(profile_.size() - 1);
    const double place = steps * std::clamp(trip / std::max(1.0, trips_ - 1), 0.0, 1.0);
    const auto below = static_cast<std::size_t>(std::min(place, steps - 1));
    return std::lerp(profile_[below], profile_[below + 1], place - static_cast<double>(below));
  }

  [[nodiscard]] double mean_of(double first, double end) const {
    if (profile_.empty()) return 1;
    const int samples = static_cast<int>(std::clamp(end - first, 1.0, static_cast<double>(profile_.size())));
    double all = 0;
    for (int sample = 0; sample < samples; ++sample)
      all += of_trip(std::lerp(first, end, (sample + 0.5) / samples) - 0.5);
    return all / samples;
  }

  [[nodiscard]] double sum(double first, double end) const { return (end - first) * mean_of(first, end); }

  const std::vector<double>& profile_;
  double trips_;
  int members_, candidates_;
};

// A guided chunk is the trips that are left over this number.
double guided_parts(const Handout& handout, int members) {
  return handout.library == ThreadLibrary::gnu ? members : 2 * members;
}

}  // namespace

double imbalance(const LoopWork& work, int members) {
  if (members == 1 || work.parallel_trips < 1) return 1;
  const Handout& handout = work.handout;
  const TripLoads loads(work, members);
  const double chunk = std::max(1.0, handout.chunk);
  double most = handout.chunk > 0 ? loads.most_dealt_in_turn(chunk) : loads.most_in_blocks();
  if (handout.schedule == TeamSchedule::dynamic) {
    most = std::min(most, loads.most_when_taken(chunk, chunk));
  } else if (handout.schedule == TeamSchedule::guided) {
    const double first = std::max(chunk, work.parallel_trips / guided_parts(handout, members));
    most = first == chunk ? most : loads.most_when_taken(first, chunk);
  }
  return loads.mean() > 0 ? std::max(1.0, most / loads.mean()) : 1;
}

Seconds handout_time(const LoopWork& work, int members, Seconds busy, Seconds each, Seconds own) {
  const Handout& handout = work.handout;
  const bool is_llvm = handout.library == ThreadLibrary::llvm;
  if (handout.schedule == TeamSchedule::fixed || (is_llvm && members == 1)) return {};
  double chunks = std::ceil(work.parallel_trips / std::max(1.0, handout.chunk));
  if (const double parts = guided_parts(handout, members); handout.schedule == TeamSchedule::guided)
    chunks = members == 1 ? 1 : std::min(chunks, parts * (1 + std::log(std::max(1.0, chunks / parts))));
  chunks *= handout.entries;
  // LLVM's library gives each member a queue of its own, from which idle members steal.
  if (is_llvm && handout.schedule == TeamSchedule::dynamic) return own * (chunks / members);
  return std::max(each * (chunks / members), each * chunks - busy);
}

}  // namespace cyclecast
