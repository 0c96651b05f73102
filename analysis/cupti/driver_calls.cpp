#include "analysis/cupti/driver_calls.hpp"

#include <cupti_pcsampling.h>

#include <algorithm>

#include "analysis/cupti/check.hpp"

namespace meparalel {
namespace {

void add_handler(std::vector<std::vector<DriverCalls::Handler>>& handlers,
                 std::initializer_list<std::string_view> starts,
                 const DriverCalls::Handler& handler) {
  for (CUpti_CallbackId id = 1; id < handlers.size(); ++id) {
    const char* name = nullptr;
    if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS ||
        name == nullptr)
      continue;
    const auto fits = [&](std::string_view start) {
      return std::string_view(name).starts_with(start);
    };
    if (std::ranges::any_of(starts, fits)) handlers[id].push_back(handler);
  }
}

}  // namespace

DriverCalls::DriverCalls() { check_cupti(cuptiSubscribe(&subscriber_, dispatch, this)); }

DriverCalls::~DriverCalls() { cuptiUnsubscribe(subscriber_); }

void DriverCalls::before(std::initializer_list<std::string_view> starts, const Handler& handler) {
  add_handler(before_, starts, handler);
}

void DriverCalls::after(std::initializer_list<std::string_view> starts, const Handler& handler) {
  finally(starts, [handler](const CUpti_CallbackData& call) {
    if (*static_cast<const CUresult*>(call.functionReturnValue) == CUDA_SUCCESS) handler(call);
  });
}

void DriverCalls::finally(std::initializer_list<std::string_view> starts, const Handler& handler) {
  add_handler(after_, starts, handler);
}

void DriverCalls::start() {
  for (CUpti_CallbackId id = 1; id < before_.size(); ++id) {
    if (!before_[id].empty() || !after_[id].empty())
      cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  if (on_module_)
    cuptiEnableCallback(1, subscriber_, CUPTI_CB_DOMAIN_RESOURCE,
                        CUPTI_CBID_RESOURCE_MODULE_LOADED);
}

void DriverCalls::dispatch(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                           const void* data) {
  const auto& calls = *static_cast<const DriverCalls*>(self);
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    const auto& module = *static_cast<const CUpti_ModuleResourceData*>(
        static_cast<const CUpti_ResourceData*>(data)->resourceDescriptor);
    CUpti_GetCubinCrcParams sum{
        .size = CUpti_GetCubinCrcParamsSize, .cubinSize = module.cubinSize, .cubin = module.pCubin};
    if (cuptiGetCubinCrc(&sum) == CUPTI_SUCCESS)
      calls.on_module_(sum.cubinCrc, {module.pCubin, module.cubinSize});
    return;
  }
  thread_local bool is_handling = false;
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  const bool enters = call.callbackSite == CUPTI_API_ENTER;
  if (is_handling) return;
  is_handling = true;
  for (const Handler& handler : (enters ? calls.before_ : calls.after_)[id]) handler(call);
  is_handling = false;
}

}  // namespace meparalel
