#include "lm_optimizer/trace/observer.hpp"

namespace lm {

ScopedStage::ScopedStage(Observer* observer, std::string_view name, const Work& work)
    : observer_(observer), name_(name), work_(work) {
  if (observer_ != nullptr) observer_->begin(name_);
}

ScopedStage::~ScopedStage() {
  if (observer_ != nullptr) observer_->end(name_, work_);
}

void ScopedStage::add(const Work& work) {
  work_.bytes += work.bytes;
  work_.flops += work.flops;
}

}  // namespace lm
