#pragma once

#include <cstdlib>
#include <filesystem>

namespace grainpack::test {

/// Lets Open MPI run as root, and start more processes than there are cores. Other MPIs need
/// neither. Its session folder goes into the current one, since a job that ends removes the usual
/// one from under a job that is starting.
inline constexpr const char* lenient_mpi =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_orte_tmpdir_base=\"$PWD\" ";

/// Whether this build has the module, and the machine has a launcher.
inline bool can_launch_mpi() {
  const auto build = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  return exists(build / "lib/liblm_mpi.so") && std::system("command -v mpirun >/dev/null") == 0;
}

}  // namespace grainpack::test
