#include "analysis/cupti/graphs.hpp"

#include <set>

namespace meparalel {
namespace {

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  cuGraphGetNodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) cuGraphGetNodes(graph, nodes.data(), &count);
  return nodes;
}

std::set<CUgraphNode> ancestors_of(CUgraphNode node) {
  std::set<CUgraphNode> ancestors;
  for (std::vector open{node}; !open.empty();) {
    CUgraphNode child = open.back();
    open.pop_back();
    std::size_t count = 0;
    cuGraphNodeGetDependencies(child, nullptr, nullptr, &count);
    std::vector<CUgraphNode> parents(count);
    std::vector<CUgraphEdgeData> edges(count);
    if (count > 0) cuGraphNodeGetDependencies(child, parents.data(), edges.data(), &count);
    for (CUgraphNode parent : parents) {
      if (ancestors.insert(parent).second) open.push_back(parent);
    }
  }
  return ancestors;
}

CUresult run_ancestors(const GraphCopy& graph, CUgraphNode node) {
  const std::set<CUgraphNode> ancestors = ancestors_of(node);
  if (ancestors.empty()) return CUDA_SUCCESS;
  const GraphCopy part = copy_of(graph.get());
  if (!part) return CUDA_ERROR_NOT_SUPPORTED;
  for (CUgraphNode other : nodes_of(graph.get())) {
    CUgraphNode twin = nullptr;
    if (!ancestors.contains(other) &&
        cuGraphNodeFindInClone(&twin, other, part.get()) == CUDA_SUCCESS)
      cuGraphDestroyNode(twin);
  }
  CUgraphExec executable = nullptr;
  if (const CUresult made = cuGraphInstantiate(&executable, part.get(), 0); made != CUDA_SUCCESS)
    return made;
  const CUresult queued = cuGraphLaunch(executable, nullptr);
  cuGraphExecDestroy(executable);
  return queued;
}

std::optional<Launch> launch_of(const GraphCopy& graph, CUgraphNode node) {
  CUDA_KERNEL_NODE_PARAMS kernel{};
  if (cuGraphKernelNodeGetParams(node, &kernel) != CUDA_SUCCESS) return std::nullopt;
  if (kernel.func == nullptr) cuKernelGetFunction(&kernel.func, kernel.kern);
  const char* symbol = nullptr;
  if (cuFuncGetName(&symbol, kernel.func) != CUDA_SUCCESS) return std::nullopt;
  Launch launch{.symbol = symbol,
                .function = kernel.func,
                .config = {kernel.gridDimX, kernel.gridDimY, kernel.gridDimZ, kernel.blockDimX,
                           kernel.blockDimY, kernel.blockDimZ, kernel.sharedMemBytes},
                .parameters = kernel.kernelParams,
                .extra = kernel.extra,
                .prepare = [graph, node] { return run_ancestors(graph, node); }};
  // These two change what a kernel computes.
  CUlaunchAttribute cooperative{.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
  cuGraphKernelNodeGetAttribute(node, cooperative.id, &cooperative.value);
  if (cooperative.value.cooperative != 0) launch.attributes.push_back(cooperative);
  CUlaunchAttribute cluster{.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cuGraphKernelNodeGetAttribute(node, cluster.id, &cluster.value);
  if (cluster.value.clusterDim.x != 0) launch.attributes.push_back(cluster);
  return launch;
}

}  // namespace

GraphCopy copy_of(CUgraph graph) {
  CUgraph copy = nullptr;
  if (cuGraphClone(&copy, graph) != CUDA_SUCCESS) return nullptr;
  return {copy, cuGraphDestroy};
}

std::optional<std::vector<Launch>> launches_in(const GraphCopy& graph) {
  if (!graph) return std::nullopt;
  std::vector<Launch> launches;
  for (CUgraphNode node : nodes_of(graph.get())) {
    CUgraphNodeType type{};
    cuGraphNodeGetType(node, &type);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      std::optional<Launch> launch = launch_of(graph, node);
      if (!launch) return std::nullopt;
      launches.push_back(std::move(*launch));
    } else if (type != CU_GRAPH_NODE_TYPE_MEMCPY && type != CU_GRAPH_NODE_TYPE_MEMSET &&
               type != CU_GRAPH_NODE_TYPE_EMPTY && type != CU_GRAPH_NODE_TYPE_EVENT_RECORD &&
               type != CU_GRAPH_NODE_TYPE_WAIT_EVENT) {
      return std::nullopt;
    }
  }
  return launches;
}

}  // namespace meparalel
