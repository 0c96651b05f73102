// The bed's share of a checkpoint. The pair list is rebuilt from the grains that it was built from.
#include "dem/packing/bed.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {

template <class Self, class Visit>
void Bed::for_each_scalar(Self& bed, Visit visit) {
  visit("bed.round", bed.seed_.round);
  visit("bed.inflation", bed.inflation_);
  visit("bed.reshaped", bed.reshaped_);
  visit("bed.near", bed.near_);
  visit("bed.outrunning", bed.outrunning_);
  visit("bed.hindered_steps", bed.hindered_steps_);
}

void Bed::note_scaling(double size_factor, double length_factor) {
  if (!resumable_) return;
  // Scaling rounds, and so cannot be undone.
  if (scalings_.empty()) {
    searched_.reset(count_);
    exec_.copy(searched_.data(), listed_.data(), count_ * sizeof(Grain));
    searched_length_ = region_.high[dim() - 1];
  }
  scalings_.push_back({size_factor, length_factor});
}

void Bed::save(Checkpoint& checkpoint) const {
  const auto fetch = [&](auto& to, const auto& from) {
    to.resize(count_);
    exec_.copy(to.data(), from.data(), count_ * sizeof(to[0]));
  };
  fetch(checkpoint.grains, grains_);
  fetch(checkpoint.searched, scalings_.empty() ? listed_ : searched_);
  fetch(checkpoint.ranks, origin_);
  checkpoint.scalings = scalings_;
  checkpoint.values.put("bed.searched_length",
                        scalings_.empty() ? region_.high[dim() - 1] : searched_length_);
  for_each_scalar(*this, [&](const char* name, auto value) { checkpoint.values.put(name, value); });
}

bool Bed::restore(const Checkpoint& checkpoint) {
  const Index count = std::ssize(checkpoint.grains);
  while (count_ < count && !complete()) count_ += classes_[placed_classes_++].count;
  if (count < count_) return false;
  count_ = count;
  for (auto* grains : {&grains_, &trial_, &listed_}) grains->reset(std::max(count, radii_.size()));
  for (auto* ranks : {&origin_, &spare_origin_}) ranks->reset(grains_.size());
  wall_count_.reset(grains_.size());
  const auto send = [&](auto& to, const auto& from) {
    exec_.copy(to.data(), from.data(), count * sizeof(from[0]));
  };

  const int axis = dim() - 1;
  const bool moved = walls_.box.high[axis] != region_.high[axis];
  checkpoint.values.get("bed.searched_length", region_.high[axis]);
  if (!moved) walls_.box.high[axis] = region_.high[axis];
  send(grains_, checkpoint.searched);
  send(origin_, checkpoint.ranks);
  start_search();
  reshaped_ = true;
  build_list();
  for (const auto& [size_factor, length_factor] : checkpoint.scalings) {
    scale(size_factor, length_factor);
  }

  // The search leaves the order as it was, unless another version wrote the checkpoint.
  send(trial_, checkpoint.grains);
  lm::for_each(exec_, count, lm::Gather<Grain>{order(), trial_.view(), grains_.view()});
  for_each_scalar(*this,
                  [&](const char* name, auto& value) { checkpoint.values.get(name, value); });
  return true;
}

}  // namespace grainpack
