// tbb chain|wavefront|join N: our one-worker workloads as oneTBB flow graphs on one thread.
#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <string>
#include <tuple>

#include "peer.h"

namespace flow = oneapi::tbb::flow;

struct Keyed {
  long key;
  long value;
};
using Pair = std::tuple<Keyed, Keyed>;
using Join = flow::join_node<Pair, flow::key_matching<long>>;

static long key_of(const Keyed &message) { return message.key; }

// Returns the time per task of the last of two runs of one graph.
template <class Seed>
static double time_per_task(flow::graph &g, long tasks, Seed seed) {
  double begin = 0;
  for (int run = 0; run < 2; run++) {
    begin = now_ns();
    seed();
    g.wait_for_all();
  }
  return (now_ns() - begin) / static_cast<double>(tasks);
}

static double chain(long n) {
  flow::graph g;
  long hops = 0;
  flow::multifunction_node<Keyed, std::tuple<Keyed>> link(
      g, flow::unlimited, [&](const Keyed &in, auto &out) {
        if (in.key + 1 < n) {
          std::get<0>(out).try_put({in.key + 1, in.value + 1});
        } else {
          hops = in.value + 1;
        }
      });
  flow::make_edge(flow::output_port<0>(link), link);
  double ns = time_per_task(g, n, [&] { link.try_put({0, 0}); });
  require(hops == n, "wrong number of hops");
  return ns;
}

static double wavefront(long n) {
  flow::graph g;
  long corner = 0;
  Join join(g, key_of, key_of);
  flow::multifunction_node<Pair, Pair> cell(g, flow::unlimited, [&](const Pair &in, auto &out) {
    const auto &[north, west] = in;
    long depth = std::max(north.value, west.value) + 1;
    if (north.key + n < n * n) std::get<0>(out).try_put({north.key + n, depth});
    if ((north.key + 1) % n != 0) std::get<1>(out).try_put({north.key + 1, depth});
    if (north.key + 1 == n * n) corner = depth;
  });
  flow::make_edge(join, cell);
  flow::make_edge(flow::output_port<0>(cell), flow::input_port<0>(join));
  flow::make_edge(flow::output_port<1>(cell), flow::input_port<1>(join));
  double ns = time_per_task(g, n * n, [&] {
    for (long x = 0; x < n; x++) {
      flow::input_port<0>(join).try_put({x, 0});
      flow::input_port<1>(join).try_put({x * n, 0});
    }
  });
  require(corner == 2 * n - 1, "wrong depth at the corner");
  return ns;
}

static double waiting_join(long n) {
  flow::graph g;
  long matched = 0;
  Join join(g, key_of, key_of);
  flow::function_node<Pair> pair(g, flow::unlimited, [&](const Pair &in) {
    matched += std::get<0>(in).value == std::get<1>(in).value;
  });
  flow::make_edge(join, pair);
  double ns = time_per_task(g, n, [&] {
    matched = 0;
    for (long k = 0; k < n; k++) flow::input_port<0>(join).try_put({k, k});
    for (long k = 0; k < n; k++) flow::input_port<1>(join).try_put({k, k});
  });
  require(matched == n, "wrong number of matches");
  return ns;
}

int main(int argc, char **argv) {
  require(argc == 3, "usage: tbb chain|wavefront|join N");
  oneapi::tbb::global_control one_thread(oneapi::tbb::global_control::max_allowed_parallelism, 1);
  std::string name = argv[1];
  auto workload = name == "chain" ? chain : name == "wavefront" ? wavefront : waiting_join;
  printf("ns_per_task: %.2f\n", workload(atol(argv[2])));
}
