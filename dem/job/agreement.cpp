#include "dem/job/agreement.hpp"

#include "dem/model/errors.hpp"

namespace grainpack {

void agree_on(lm::Communicator& processes, const std::function<void()>& work) {
  std::optional<std::string> failure;
  bool is_input = false;
  try {
    work();
  } catch (const InputError& error) {
    failure = error.what();
    is_input = true;
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  const int first = processes.min(failure ? processes.rank() : processes.size());
  if (first == processes.size()) return;
  const std::string message = processes.broadcast(failure.value_or(""), first);
  if (processes.any(processes.rank() == first && is_input)) throw InputError(message);
  throw AgreedFailure(message);
}

}  // namespace grainpack
