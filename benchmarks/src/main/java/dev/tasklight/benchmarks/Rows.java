package dev.tasklight.benchmarks;

import static dev.tasklight.benchmarks.Comparison.Goal.excessAtMost;
import static dev.tasklight.benchmarks.Comparison.Goal.oursAtMost;
import static dev.tasklight.benchmarks.Comparison.Goal.ratioAtLeast;
import static dev.tasklight.benchmarks.Comparison.Goal.ratioAtMost;

import dev.tasklight.benchmarks.Comparison.Goal;
import dev.tasklight.benchmarks.workloads.Empty;
import dev.tasklight.testing.Command;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The workloads, their peers and their goals. Each row can be run alone. */
final class Rows {
  private static final String NS = "ns/task";
  private static final int MIB = 1 << 20;

  private final Lab lab;
  private final int rounds;
  private final Optional<Path> metgChart;

  Rows(Lab lab, int rounds, Optional<Path> metgChart) {
    this.lab = lab;
    this.rounds = rounds;
    this.metgChart = metgChart;
  }

  Map<String, Supplier<List<Comparison>>> byName() {
    Map<String, Supplier<List<Comparison>>> rows = new LinkedHashMap<>();
    rows.put("chain", () -> besideTbb("chain", lab.count(2_000_000), 1.0));
    rows.put("wavefront", () -> besideTbb("wavefront", lab.side(1000, 2), 0.6));
    rows.put("starpu", this::wavefrontBesideStarpu);
    rows.put(
        "speedup",
        () ->
            List.of(
                speedup("wavefront", lab.side(1000, 2)), speedup("tree", lab.count(2_000_000))));
    rows.put("join", this::join);
    rows.put("tracing", this::tracing);
    rows.put("regions", () -> new Regions(lab).run(rounds));
    rows.put("traced-cholesky", this::tracedCholesky);
    rows.put("traced-10us", this::tracedSmallTasks);
    rows.put("mpi", () -> latency("mpi", 100_000, Runtime.version().feature() >= 22 ? 4 : 8));
    rows.put("tcp", () -> latency("tcp", 10_000, 1.3));
    rows.put("bandwidth", this::bandwidth);
    rows.put("flood", this::flood);
    rows.put("metg", () -> new Metg(lab).run(rounds, metgChart));
    rows.put("cholesky", this::cholesky);
    rows.put("report", this::report);
    rows.put("startup", this::startup);
    return rows;
  }

  private static String onWorkers(int workers, String workload, long n) {
    return workload + " --repeat 3 --threads " + workers + " --n " + n;
  }

  private Side tbb(String workload, long n) {
    return lab.peer("oneTBB", () -> Command.of(lab.built(Peer.TBB), workload, n));
  }

  private List<Comparison> time(String title, Side ours, Side peer, double bound) {
    Side.interleave(rounds, ours, peer);
    return List.of(
        new Comparison(title, NS, ours.nsPerTask(), peer.nsPerTask(), ratioAtMost(bound)));
  }

  private List<Comparison> besideTbb(String workload, long n, double bound) {
    Side plain = lab.ours("untraced", onWorkers(1, workload, n));
    Side traced = lab.oursTraced(onWorkers(1, workload, n));
    Side tbb = tbb(workload, n);
    Side.interleave(rounds, plain, tbb, traced);
    return List.of(
        new Comparison(workload, NS, plain.nsPerTask(), tbb.nsPerTask(), ratioAtMost(bound)),
        new Comparison(workload + ", traced", NS, traced.nsPerTask(), tbb.nsPerTask(), Goal.NONE));
  }

  private List<Comparison> wavefrontBesideStarpu() {
    long n = lab.side(1000, 2);
    Side starpu = lab.peer("StarPU", () -> lab.starpu(Peer.STARPU_WAVEFRONT, 1).with(n));
    return time("wavefront", lab.ours("ours", onWorkers(1, "wavefront", n)), starpu, 0.1);
  }

  private Comparison speedup(String workload, long n) {
    Side two = lab.ours("2 workers", onWorkers(2, workload, n));
    Side one = lab.ours("1 worker", onWorkers(1, workload, n));
    Side.interleave(rounds, two, one);
    ToDoubleFunction<Figures> rate = figures -> 1e3 / figures.get("ns_per_task");
    return new Comparison(
        workload + ", 2 workers",
        "tasks/us",
        two.series(rate),
        one.series(rate),
        ratioAtLeast(1.6));
  }

  private List<Comparison> join() {
    long n = lab.count(1_000_000);
    return time(
        "tasks waiting at once", lab.ours("ours", onWorkers(1, "join", n)), tbb("join", n), 1.0);
  }

  private List<Comparison> tracing() {
    long n = lab.side(1000, 2);
    Side plain = lab.ours("untraced", onWorkers(1, "wavefront", n));
    Side traced = lab.oursTraced(onWorkers(1, "wavefront", n));
    Side jfr = lab.ours("Flight Recorder", onWorkers(1, "wavefront-jfr", n));
    Side.interleave(rounds, traced, plain, jfr);
    ToDoubleFunction<Figures> size = figures -> figures.perTask("trace_bytes");
    ToDoubleFunction<Figures> garbage = figures -> figures.perTask("allocated_bytes");
    Series base = plain.nsPerTask();
    return List.of(
        new Comparison(
            "tracing: extra time",
            NS,
            traced.nsPerTask().minus(base),
            jfr.nsPerTask().minus(base),
            ratioAtMost(0.7)),
        new Comparison(
            "tracing: size", "bytes/task", traced.series(size), jfr.series(size), oursAtMost(14)),
        // No object is as small as a byte, so under one a task means none a task.
        new Comparison(
            "tracing: allocation",
            "bytes/task",
            traced.series(garbage),
            plain.series(garbage),
            excessAtMost(1)));
  }

  private List<Comparison> tracedCholesky() {
    String job = "cholesky --tile 256 --n " + lab.side(4096, 3);
    Side traced = lab.oursTracedOnTwoRanks(job);
    Side plain = lab.oursOnTwoRanks("untraced", job);
    Side.interleave(rounds, traced, plain);
    return List.of(
        new Comparison(
            "Cholesky, traced",
            "s",
            traced.series("seconds"),
            plain.series("seconds"),
            ratioAtMost(1.02)));
  }

  private List<Comparison> tracedSmallTasks() {
    String job =
        "taskbench --threads 1 --repeat 2 --kernel compute_bound --steps " + lab.count(5000);
    Side probe = lab.ours("probe", job + " --iter 1000");
    Side.interleave(3, probe);
    job += " --iter " + Math.round(1000 * 10_000 / probe.nsPerTask().min());
    return time("10 us tasks, traced", lab.oursTraced(job), lab.ours("untraced", job), 1.02);
  }

  private Side chainOnTwoRanks(String transport, int bytes, long hops) {
    String job = "chain --repeat 2 --bytes " + bytes + " --n " + hops;
    return transport.equals("mpi")
        ? lab.oursOnTwoRanks("ours", job)
        : lab.oursOnTwoRanks("ours", job, "--transport", transport);
  }

  private Side pingPong(String transport, int bytes, long hops) {
    List<String> path =
        transport.equals("tcp") ? Lab.words("--mca pml ob1 --mca btl tcp,self") : List.of();
    return lab.peer(
        "Open MPI", () -> lab.mpirun().with(path, lab.built(Peer.MPI_PINGPONG), bytes, hops));
  }

  private List<Comparison> latency(String transport, long fullHops, double bound) {
    long hops = lab.count(fullHops);
    return time(
        "chain on 2 ranks, " + transport,
        chainOnTwoRanks(transport, Long.BYTES, hops),
        pingPong(transport, Long.BYTES, hops),
        bound);
  }

  private List<Comparison> bandwidth() {
    Side ours = chainOnTwoRanks("mpi", MIB, lab.count(500));
    Side peer = pingPong("mpi", MIB, lab.count(500));
    Side.interleave(rounds, ours, peer);
    ToDoubleFunction<Figures> rate = figures -> MIB / figures.get("ns_per_task");
    return List.of(
        new Comparison(
            "chain on 2 ranks, mpi, 1 MiB",
            "GB/s",
            ours.series(rate),
            peer.series(rate),
            ratioAtLeast(0.35)));
  }

  private List<Comparison> flood() {
    long n = lab.count(1_000_000);
    return time(
        "flood of 8-byte values",
        lab.oursOnTwoRanks("ours", "flood --repeat 2 --n " + n),
        lab.peer("Open MPI", () -> lab.mpirun().with(lab.built(Peer.MPI_FLOOD), n)),
        2);
  }

  private List<Comparison> cholesky() {
    long n = lab.side(8192, 3);
    Side ours = lab.oursOnTwoRanks("ours", "cholesky --tile 512 --n " + n);
    Side peer =
        lab.peer(
            "OpenBLAS",
            () -> Command.of(lab.built(Peer.OPENBLAS_POTRF), n).env("OPENBLAS_NUM_THREADS", "2"));
    Side.interleave(rounds, ours, peer);
    return List.of(
        new Comparison(
            "Cholesky on 2 ranks",
            "GFLOP/s",
            ours.series("gflops"),
            peer.series("gflops"),
            ratioAtLeast(0.85)));
  }

  private List<Comparison> report() {
    long n = lab.side(3163, 2);
    Side run =
        lab.wallClock(
            "the traced run",
            () -> {
              lab.removeTrace();
              return lab.tasklight().with("example", "wavefront", "--n", n, lab.traceOption());
            });
    // The run goes first in the first round, so there is always a trace to read.
    Side report = lab.wallClock("report", () -> lab.tasklight().with("report", lab.trace()));
    List<Comparison> line = wallClocks("report on a large trace", run, report, ratioAtMost(1.0));
    lab.removeTrace();
    return line;
  }

  private List<Comparison> startup() {
    return wallClocks(
        "an empty program on 2 ranks",
        lab.wallClock("C on Open MPI", () -> lab.mpirun().with(lab.built(Peer.MPI_EMPTY))),
        lab.wallClock("ours", () -> lab.mpirunJava(Empty.class)),
        excessAtMost(0.6));
  }

  private List<Comparison> wallClocks(String title, Side peer, Side ours, Goal goal) {
    Side.interleave(rounds, peer, ours);
    return List.of(
        new Comparison(title, "s", ours.series("wall_seconds"), peer.series("wall_seconds"), goal));
  }
}
