#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <clocale>
#include <mutex>
#include <string>

namespace grainpack {

/// Keeps VTK's warnings and errors off the terminal while it lasts. Where they go is one setting
/// for the whole process, so threads take turns, and the host program gets its setting back. So it
/// does its locale, which VTK's legacy writer would leave at "C".
class VtkMessages {
 public:
  VtkMessages() {
    vtkOutputWindow::SetInstance(messages_);
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkObject::GlobalWarningDisplayOn();
  }
  VtkMessages(const VtkMessages&) = delete;
  VtkMessages& operator=(const VtkMessages&) = delete;
  ~VtkMessages() {
    vtkObject::SetGlobalWarningDisplay(displayed_);
    vtkLogger::SetStderrVerbosity(verbosity_);
    vtkOutputWindow::SetInstance(window_);
    if (locale_ != std::setlocale(LC_ALL, nullptr)) std::setlocale(LC_ALL, locale_.c_str());
  }

  bool any() const { return !messages_->GetOutput().empty(); }

 private:
  inline static std::mutex mutex_;
  std::scoped_lock<std::mutex> turn_{mutex_};
  vtkSmartPointer<vtkOutputWindow> window_ = vtkOutputWindow::GetInstance();
  vtkLogger::Verbosity verbosity_ = vtkLogger::GetCurrentVerbosityCutoff();
  int displayed_ = vtkObject::GetGlobalWarningDisplay();
  std::string locale_ = std::setlocale(LC_ALL, nullptr);
  vtkNew<vtkStringOutputWindow> messages_;
};

}  // namespace grainpack
