package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.graph.ExecutedGraph;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.TracedCounter;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedThread;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** StarPU's tree of types and containers, and where in it each thread of the trace belongs. */
final class PajeLayout {
  static final String ROOT = "MPIroot";

  /**
   * Where a thread's states go.
   *
   * @param worker the container of its tasks; empty if it is no worker
   */
  record Place(String container, String stateType, String worker) {}

  private record Container(String alias, String type) {}

  private final ExecutedGraph graph;
  private final Dialect dialect;
  private final Writer out;
  private final int ranks;
  private final Map<Integer, Place> places = new HashMap<>();
  private final Deque<Container> created = new ArrayDeque<>();
  private final String start;

  PajeLayout(ExecutedGraph graph, Dialect dialect, Writer out) {
    this.dialect = dialect;
    this.graph = graph;
    this.out = out;
    ranks = graph.trace().ranks().size();
    start = PajeLine.milliseconds(graph.selection().window().fromNs());
  }

  /** Such as {@code 03_mpict}. */
  String on(int rank, String name) {
    int width = Integer.toString(ranks - 1).length();
    String digits = Integer.toString(rank);
    return ranks == 1 ? name : "0".repeat(width - digits.length()) + digits + "_" + name;
  }

  Place of(TracedThread thread) {
    return Objects.requireNonNull(places.get(thread.index()));
  }

  void defineTypes() throws IOException {
    PajeLine.CONTAINER_TYPE.write(out, "MPIP", 0, "\"MPI Program\"");
    PajeLine.CONTAINER_TYPE.write(out, "P", "MPIP", "Program");
    PajeLine.CONTAINER_TYPE.write(out, "Mn", "P", "\"Memory Node\"");
    PajeLine.CONTAINER_TYPE.write(out, "T", "Mn", "Thread");
    PajeLine.CONTAINER_TYPE.write(out, "W", "T", "Worker");
    PajeLine.CONTAINER_TYPE.write(out, "UT", "P", "\"User Thread\"");
    PajeLine.CONTAINER_TYPE.write(out, "MPICt", "P", "\"MPI Communication Thread\"");
    PajeLine.CONTAINER_TYPE.write(out, "Sc", "P", "\"Scheduler State\"");
    PajeLine.EVENT_TYPE.write(out, "user_event", "P", "\"user event type\"");
    PajeLine.EVENT_TYPE.write(out, "MPIev", "MPICt", "\"MPI event type\"");
    PajeLine.STATE_TYPE.write(out, "S", "T", "\"Thread State\"");
    PajeLine.STATE_TYPE.write(out, "WS", "W", "\"Worker State\"");
    PajeLine.STATE_TYPE.write(out, "US", "UT", "\"User Thread State\"");
    PajeLine.STATE_TYPE.write(out, "CtS", "MPICt", "\"Communication Thread State\"");
    if (dialect != Dialect.STARVZ) {
      PajeLine.CONTAINER_TYPE.write(out, "Ln", "P", "Lane");
      PajeLine.STATE_TYPE.write(out, "LS", "Ln", "\"Lane State\"");
      for (int context = 0; context < graph.graphCount(); context++) {
        PajeLine.STATE_TYPE.write(out, "Ctx" + context, "W", "InCtx" + context);
      }
    }
    String rate = dialect == Dialect.STARVZ ? "GFlops" : "GFlop/s";
    PajeLine.VARIABLE_TYPE.write(out, "gf", "W", rate, "\"0.0 0.45 0.7\"");
    PajeLine.VARIABLE_TYPE.write(
        out, "nready", "Sc", "\"Number of Ready Tasks\"", "\"0.9 0.6 0.0\"");
    PajeLine.VARIABLE_TYPE.write(
        out, "bwo_mpi", "MPICt", "\"Bandwidth Out (MB/s)\"", "\"0.8 0.47 0.65\"");
    for (TracedCounter counter : graph.trace().counters()) {
      String name = dialect.quoted("c" + counter.index() + " " + counter.name());
      PajeLine.VARIABLE_TYPE.write(out, "c" + counter.index(), "P", name, "\"0.0 0.6 0.5\"");
    }
    PajeLine.LINK_TYPE.write(out, "MPIL", "MPIP", "MPICt", "MPICt", "\"MPI communication\"");
  }

  void createContainers() throws IOException {
    create(ROOT, "MPIP", "0", "root");
    Map<Integer, List<TracedThread>> threads =
        graph.selection().threads().stream().collect(Collectors.groupingBy(TracedThread::rank));
    for (TracedRank rank : graph.selection().ranks()) {
      createRank(rank.rank(), threads.getOrDefault(rank.rank(), List.of()));
    }
  }

  void destroyContainers(long endNs) throws IOException {
    for (Container container : created) {
      PajeLine.DESTROY.write(
          out, PajeLine.milliseconds(endNs), container.alias(), container.type());
    }
  }

  private void createRank(int rank, List<TracedThread> threads) throws IOException {
    String program = create(on(rank, "p"), "P", ROOT, on(rank, "program"));
    String memory = create(on(rank, "mn0"), "Mn", program, on(rank, "MEMNODE0"));
    String communication = create(on(rank, "mpict"), "MPICt", program, on(rank, "mpict"));
    String scheduler = create(on(rank, "sched"), "Sc", program, on(rank, "sched"));
    PajeLine.SET_VARIABLE.write(out, start, scheduler, "nready", 0);
    PajeLine.SET_VARIABLE.write(out, start, communication, "bwo_mpi", 0);
    int workers = 0;
    int progressThreads = 0;
    for (TracedThread thread : threads) {
      String alias = on(rank, "t" + thread.stream());
      Place place;
      if (thread.role() == ThreadRole.WORKER || graph.taskCount(thread) > 0) {
        create(alias, "T", memory, on(rank, "Thread" + thread.stream()));
        place =
            new Place(
                alias, "S", create(on(rank, "w" + workers), "W", alias, on(rank, "CPU" + workers)));
        PajeLine.SET_VARIABLE.write(out, start, place.worker(), "gf", 0);
        workers++;
      } else if (thread.role() == ThreadRole.PROGRESS && progressThreads++ == 0) {
        place = new Place(communication, "CtS", "");
      } else if (thread.role() == ThreadRole.LANE || thread.role() == ThreadRole.SYSTEM) {
        place = createLane(thread, alias, program);
      } else {
        place =
            new Place(
                create(alias, "UT", program, on(rank, "UserThread" + thread.stream())), "US", "");
      }
      places.put(thread.index(), place);
    }
  }

  private Place createLane(TracedThread thread, String alias, String program) throws IOException {
    String name = "Lane" + thread.stream() + " " + thread.name();
    if (dialect != Dialect.STARVZ) {
      return new Place(create(alias, "Ln", program, on(thread.rank(), name)), "LS", "");
    }
    // StarVZ fails on a state type that it does not know, and ends the rank at an underscore.
    return new Place(
        create(alias, "UT", program, on(thread.rank(), name.replace('_', ' '))), "US", "");
  }

  private String create(String alias, String type, String parent, String name) throws IOException {
    PajeLine.CREATE.write(out, start, alias, type, parent, dialect.quoted(name));
    created.push(new Container(alias, type));
    return alias;
  }
}
