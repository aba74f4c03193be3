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
import java.util.function.Function;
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
    rows.put("objects", this::objects);
    rows.put("tracing", this::tracing);
    rows.put("traced-hop", () -> new TracingRows(lab, rounds).hop());
    rows.put("sampling", () -> new TracingRows(lab, rounds).sampling());
    rows.put("allocation", this::allocation);
    rows.put("flat", this::flat);
    rows.put("regions", () -> new JmhRows(lab).regions(rounds));
    rows.put("traced-cholesky", this::tracedCholesky);
    rows.put("traced-10us", this::tracedSmallTasks);
    rows.put("mpi", this::hop);
    rows.put("tcp", this::hopOverTcp);
    rows.put("bandwidth", this::bandwidth);
    rows.put("flood", this::flood);
    rows.put("metg", () -> new Metg(lab).run(rounds, metgChart));
    rows.put("cholesky", this::cholesky);
    rows.put("flow-cholesky", this::choleskyAsFlow);
    rows.put("flow-task", this::flowTaskBesideStarpu);
    rows.put("cholesky-ranks", this::choleskyOnRanksOrWorkers);
    rows.put("report", this::report);
    rows.put("startup", this::startup);
    return rows;
  }

  private static String onWorkers(int workers, String workload, long n) {
    return workload + " --repeat 2 --threads " + workers + " --n " + n;
  }

  private Side tbb(String workload, long n) {
    return lab.peer("oneTBB", () -> Command.of(lab.built(Peer.TBB), workload, n));
  }

  private List<Comparison> time(String title, Side ours, Side peer, Goal goal) {
    Side.interleave(rounds, ours, peer);
    return List.of(new Comparison(title, NS, ours.nsPerTask(), peer.nsPerTask(), goal));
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
    return time(
        "wavefront", lab.ours("ours", onWorkers(1, "wavefront", n)), starpu, ratioAtMost(0.1));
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
        "tasks waiting at once",
        lab.ours("ours", onWorkers(1, "join", n)),
        tbb("join", n),
        ratioAtMost(1.0));
  }

  private List<Comparison> tracing() {
    long n = lab.side(1000, 2);
    Side both =
        lab.oursTraced(
            "extra-time --threads 1 --turns "
                + lab.count(21)
                + " --job wavefront,--n,"
                + lab.side(500, 2));
    Side.interleave(rounds, both);
    Side traced = lab.oursTraced(onWorkers(1, "wavefront", n));
    Side.interleave(1, traced); // A size does not depend on how fast the machine is.
    Series size = traced.series(figures -> figures.perTask("trace_bytes"));
    Series clock = both.series("clock_ns").named("two clock reads");
    return List.of(
        new Comparison("tracing: extra time", NS, both.series("ours_ns"), clock, excessAtMost(25)),
        new Comparison("tracing: size", "bytes/task", size, size.named("itself"), oursAtMost(14)));
  }

  private List<Comparison> allocation() {
    JmhRows jmh = new JmhRows(lab);
    long n = lab.count(1_000_000);
    long side = lab.side(1000, 2);
    return List.of(jmh.allocation("chain", n, n), jmh.allocation("wavefront", side, side * side));
  }

  /** Ten times the tasks, beside ourselves at the usual size. */
  private List<Comparison> flat() {
    Function<String, Side> plain = job -> lab.ours("untraced", job);
    return List.of(
        tenfold("chain", plain, "chain", 2_000_000, 1),
        tenfold("wavefront", plain, "wavefront", 1000, 2),
        tenfold("wavefront, traced", lab::oursTraced, "wavefront", 1000, 2),
        tenfold("tasks waiting at once", plain, "join", 1_000_000, 1));
  }

  private Comparison tenfold(
      String title, Function<String, Side> sideOf, String workload, long n, int dimensions) {
    String job = workload + " --threads 1 --n ";
    Side large =
        sideOf.apply(job + lab.side(Math.round(n * Math.pow(10, 1.0 / dimensions)), dimensions));
    // The same work on both sides, since one short run often falls between two collections.
    Side usual =
        sideOf.apply(job + lab.side(n, dimensions)).meanOf((int) Math.min(10, lab.count(10)));
    Side.interleave(rounds, large, usual);
    return new Comparison(
        title + ", 10 times the size",
        NS,
        large.nsPerTask(),
        usual.nsPerTask().named("the usual size"),
        Goal.NONE);
  }

  private List<Comparison> tracedCholesky() {
    String job = "cholesky --tile 256 --n " + lab.side(2048, 3);
    return onAndOff("Cholesky, traced", lab.oursTracedOnTwoRanks(onAndOffJob(job, 15)));
  }

  private List<Comparison> tracedSmallTasks() {
    String job = "taskbench --kernel compute_bound --steps ";
    Side probe = lab.oursTraced(job + lab.count(1000) + " --threads 1 --iter 1000");
    Side.interleave(5, probe);
    job += lab.count(125) + " --iter " + Math.round(1000 * 10_000 / probe.nsPerTask().median());
    return onAndOff("10 us tasks, traced", lab.oursTraced(onAndOffJob(job, 75) + " --threads 1"));
  }

  private String onAndOffJob(String job, int pairs) {
    return "on-and-off --pairs " + lab.count(pairs) + " --job " + job.replace(' ', ',');
  }

  private List<Comparison> onAndOff(String title, Side side) {
    Side.interleave(rounds, side);
    Series off = side.series("off_ms").named("not recording");
    return List.of(new Comparison(title, "ms", side.series("on_ms"), off, ratioAtMost(1.02)));
  }

  private List<Comparison> objects() {
    String job = onWorkers(1, "passing", lab.count(2_000_000)) + " --value ";
    Side record = lab.ours("ours", job + "RECORD");
    Side array = lab.ours("ours", job + "ARRAY");
    Side box = lab.ours("a Long", job + "LONG");
    Side.interleave(rounds, record, box, array);
    return List.of(
        new Comparison(
            "chain of records", NS, record.nsPerTask(), box.nsPerTask(), ratioAtMost(1.3)),
        new Comparison(
            "chain of small arrays", NS, array.nsPerTask(), box.nsPerTask(), ratioAtMost(1.3)));
  }

  private static String chain(int bytes, long hops) {
    return "chain --repeat 2 --bytes " + bytes + " --n " + hops;
  }

  private Side pingPong(int bytes, long hops, String... mpirunOptions) {
    return lab.peer(
        "Open MPI",
        () -> lab.mpirun().with(List.of(mpirunOptions), lab.built(Peer.MPI_PINGPONG), bytes, hops));
  }

  private List<Comparison> hop() {
    long hops = lab.count(100_000);
    return time(
        "chain on 2 ranks",
        lab.oursOnTwoRanks("ours", chain(Long.BYTES, hops)),
        pingPong(Long.BYTES, hops),
        ratioAtMost(2.5).ofBests());
  }

  private List<Comparison> hopOverTcp() {
    long hops = lab.count(10_000);
    return time(
        "chain on 2 ranks, tcp",
        lab.oursWithoutSharedMemory(chain(Long.BYTES, hops), "tcp"),
        pingPong(Long.BYTES, hops, "--mca", "pml", "ob1", "--mca", "btl", "tcp,self"),
        ratioAtMost(1.3));
  }

  private List<Comparison> bandwidth() {
    long hops = lab.count(500);
    Side shared = lab.oursOnTwoRanks("ours", chain(MIB, hops));
    Side reused = lab.oursOnTwoRanks("ours", "passing --value REUSED --repeat 2 --n " + hops);
    Side unshared = lab.oursWithoutSharedMemory(chain(MIB, hops), "mpi");
    Side peer = pingPong(MIB, hops);
    Side.interleave(rounds, shared, reused, peer, unshared);
    return List.of(
        bandwidth("chain on 2 ranks, 1 MiB", shared, peer, 0.45),
        bandwidth("the same, into a reused array", reused, peer, 1.0),
        bandwidth("1 MiB without shared memory", unshared, peer, 0.35));
  }

  private static Comparison bandwidth(String title, Side ours, Side peer, double bound) {
    ToDoubleFunction<Figures> rate = figures -> MIB / figures.get("ns_per_task");
    return new Comparison(
        title, "GB/s", ours.series(rate), peer.series(rate), ratioAtLeast(bound).ofBests());
  }

  private List<Comparison> flood() {
    long n = lab.count(1_000_000);
    return time(
        "flood of 8-byte values",
        lab.oursOnTwoRanks("ours", "flood --repeat 2 --n " + n),
        lab.peer("Open MPI", () -> lab.mpirun().with(lab.built(Peer.MPI_FLOOD), n)),
        ratioAtMost(1.0).ofBests());
  }

  /** Each round starts new JVMs, so the time that the JIT takes counts too. */
  private List<Comparison> choleskyOnRanksOrWorkers() {
    List<String> job = Lab.words("cholesky --tile 256 --n " + lab.side(4096, 3));
    Side ranks =
        lab.peer(
            "ours", () -> lab.tasklight().with("run", "-np", 2, "--example", job, "--threads", 1));
    Side workers =
        lab.peer("1 rank, 2 workers", () -> lab.tasklight().with("example", job, "--threads", 2));
    Side.interleave(rounds, ranks, workers);
    return List.of(
        new Comparison(
            "Cholesky, a fresh job of 2 ranks",
            "GFLOP/s",
            ranks.series("gflops"),
            workers.series("gflops"),
            ratioAtLeast(0.85)));
  }

  private List<Comparison> cholesky() {
    long n = lab.side(8192, 3);
    Side ours = lab.oursOnTwoRanks("ours", "cholesky --tile 1024 --n " + n);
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

  private List<Comparison> choleskyAsFlow() {
    String job = "cholesky --tile 256 --n " + lab.side(4096, 3);
    Side flow = lab.oursOnTwoRanks("flow", job + " --as flow");
    Side templates = lab.oursOnTwoRanks("templates", job);
    Side.interleave(rounds, flow, templates);
    return List.of(
        new Comparison(
            "Cholesky as a flow, 2 ranks",
            "GFLOP/s",
            flow.series("gflops"),
            templates.series("gflops"),
            ratioAtLeast(0.95)));
  }

  /** The same loop on both sides: each task updates two of 2n numbers, and does next to nothing. */
  private List<Comparison> flowTaskBesideStarpu() {
    long n = lab.side(700, 2);
    Side starpu = lab.peer("StarPU", () -> lab.starpu(Peer.STARPU_WAVEFRONT, 1).with(n, "insert"));
    Side flow = lab.ours("ours", "flow-wavefront --threads 1 --n " + n);
    return time("a flow's empty task", flow, starpu, ratioAtMost(0.2));
  }

  private List<Comparison> report() {
    long n = lab.side(3163, 2);
    String trace = lab.traceOption();
    return List.of(
        reportAfter("report on a large trace", "example", "wavefront", "--n", n, trace),
        reportAfter(
            "the same, of 2 ranks",
            "run",
            "-np",
            2,
            "--threads",
            1,
            trace,
            "--example",
            "wavefront",
            "--n",
            n));
  }

  private Comparison reportAfter(String title, Object... command) {
    Side run =
        lab.wallClock(
            "the traced run",
            () -> {
              lab.removeTrace();
              return lab.tasklight().with(command);
            });
    // The run goes first in the first round, so there is always a trace to read.
    Side report = lab.wallClock("report", () -> lab.tasklight().with("report", lab.trace()));
    Side.interleave(rounds, run, report);
    lab.removeTrace();
    return wallClocks(title, report, run, ratioAtMost(0.6));
  }

  private List<Comparison> startup() {
    Side c = lab.wallClock("C on Open MPI", () -> lab.mpirun().with(lab.built(Peer.MPI_EMPTY)));
    List<String> archived = lab.javaWithClassArchive(Empty.class);
    Side quick = lab.wallClock("ours", () -> lab.unboundMpirun().with(archived));
    Side plain = lab.wallClock("ours", () -> lab.unboundMpirun().with(lab.java(Empty.class)));
    Side.interleave(rounds, quick, c, plain);
    return List.of(
        wallClocks("an empty program on 2 ranks", quick, c, excessAtMost(0.6)),
        wallClocks("the same, without the class archive", plain, c, excessAtMost(Double.NaN)));
  }

  private static Comparison wallClocks(String title, Side ours, Side peer, Goal goal) {
    return new Comparison(
        title, "s", ours.series("wall_seconds"), peer.series("wall_seconds"), goal);
  }
}
