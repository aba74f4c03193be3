package dev.tasklight.benchmarks;

import dev.tasklight.benchmarks.workloads.Contestant;
import dev.tasklight.testing.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts the processes that are timed, and owns them and their files. */
final class Lab implements AutoCloseable {
  static final Duration TIME_LIMIT = Duration.ofMinutes(10);

  private final double scale;
  private final List<String> jvmOptions;
  private final Path scratch;
  private final Map<String, ResidentJvm> residents = new HashMap<>();
  private final Thread onInterrupt = new Thread(this::endChildrenAndDeleteFiles);

  Lab(double scale, List<String> jvmOptions) throws IOException {
    this.scale = scale;
    this.jvmOptions = jvmOptions;
    scratch = Files.createTempDirectory("tasklight-benchmarks");
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  List<String> jvmOptions() {
    return jvmOptions;
  }

  /** A count that the work is proportional to, at the chosen scale. */
  long count(long full) {
    return side(full, 1);
  }

  /** The side of a square or a cube whose volume is the work. */
  long side(long full, int dimensions) {
    return Math.max(2, Math.round(full * Math.pow(scale, 1.0 / dimensions)));
  }

  /** A workload on one rank. Traced jobs get a JVM apart, so that each is compiled for its case. */
  Side ours(String name, String job) {
    return new Side(name, () -> inResident("untraced", words(job)));
  }

  Side oursTraced(String job) {
    return new Side(
        "traced",
        () ->
            inResident("traced", words(job, traceOption()))
                .with("trace_bytes", (double) removeTrace()));
  }

  /** A workload on two ranks of one worker, which stay for all jobs with the same options. */
  Side oursOnTwoRanks(String name, String job, String... worldOptions) {
    return onTwoRanks(name, job, "on", worldOptions);
  }

  /** The same on the path that ranks on different hosts take. */
  Side oursWithoutSharedMemory(String job, String transport) {
    return onTwoRanks("ours", job, "off", "--transport", transport);
  }

  private Side onTwoRanks(String name, String job, String shm, String... worldOptions) {
    Supplier<List<String>> command =
        () ->
            unboundMpirun()
                .with(
                    "-x",
                    "TASKLIGHT_SHM=" + shm,
                    java(Contestant.class),
                    "--threads",
                    1,
                    List.of(worldOptions))
                .line();
    return new Side(
        name,
        () ->
            resident("2 ranks " + shm + List.of(worldOptions), command).run(words(job), () -> {}));
  }

  Side oursTracedOnTwoRanks(String job) {
    String profile = traceInto(scratch.resolve("trace-of-two"), "");
    return oursOnTwoRanks("traced", job, "--profile=" + profile);
  }

  Side peer(String name, Supplier<Command> command) {
    return new Side(name, () -> figures(command.get()));
  }

  /** A side whose figure is how long its process lived. */
  Side wallClock(String name, Supplier<Command> commands) {
    return new Side(
        name,
        () -> {
          Command command = commands.get();
          long beginNs = System.nanoTime();
          return figures(command).with("wall_seconds", (System.nanoTime() - beginNs) / 1e9);
        });
  }

  Path built(Peer peer) {
    return peer.buildIn(scratch);
  }

  Command starpu(Peer peer, int workers) {
    return Command.of(built(peer))
        .env("STARPU_NCPU", Integer.toString(workers))
        .env("STARPU_NOPENCL", "0")
        .env("STARPU_SILENT", "1")
        .env("STARPU_HOME", scratch.toString());
  }

  /** Two ranks of Open MPI on this host, bound to a core each unless told otherwise. */
  Command mpirun() {
    return Command.of(firstOnPath("mpirun.openmpi", "mpirun"))
        .with(words("--allow-run-as-root --oversubscribe -np 2"))
        .with(words("--mca oob_tcp_if_include lo --mca btl_tcp_if_include lo"));
  }

  /** Unbound, as under {@code tasklight run}: a JVM has compiler and collector threads too. */
  Command unboundMpirun() {
    return mpirun().with("--bind-to", "none");
  }

  /** Starts a program as the launcher starts a rank, with the class archive that it has made. */
  List<String> javaWithClassArchive(Class<?> main) {
    String flags =
        tasklight()
            .env("TASKLIGHT_JAVA_OPTS", "-XX:+PrintCommandLineFlags")
            .with(words("example chain --n 2"))
            .within(TIME_LIMIT)
            .run()
            .outOrFail();
    Matcher archive = Pattern.compile("-XX:SharedArchiveFile=.*?\\.jsa").matcher(flags);
    if (!archive.find()) {
      throw new IllegalStateException("the launcher has made no class archive: " + flags);
    }
    // An archive serves only a class path that begins with its own. The later -cp wins.
    String jars = tasklight().with("classpath").run().outOrFail().strip();
    String path = jars + File.pathSeparator + System.getProperty("java.class.path");
    List<String> line = new ArrayList<>(java(main));
    line.addAll(line.size() - 1, List.of("-Xshare:on", archive.group(), "-cp", path));
    return line;
  }

  List<String> java(Class<?> main) {
    List<String> line = new ArrayList<>(Command.javaLine());
    line.addAll(jvmOptions);
    line.add(warmUpOption());
    line.add(main.getName());
    return line;
  }

  String warmUpOption() {
    return "-D" + Contestant.WARM_UP_PROPERTY + "=" + Math.min(1, scale);
  }

  /** The checkout's launcher, on this JDK. */
  Command tasklight() {
    return Command.of(Command.checkout().resolve("tasklight"))
        .env("JAVA_HOME", System.getProperty("java.home"));
  }

  Path trace() {
    return scratch.resolve("trace");
  }

  /** For JMH, which would count a merge at the end as part of the last iteration. */
  String unmergedTraceProfile() {
    return traceInto(trace(), ",merge=later");
  }

  String traceOption() {
    return "--profile=" + traceInto(trace(), "");
  }

  private static String traceInto(Path directory, String moreOptions) {
    return "trace(dir=\"" + directory + "\"" + moreOptions + ")";
  }

  /** Returns the size of the last trace, or 0 if there is none. */
  long removeTrace() {
    long bytes = trace().resolve("trace.tlt").toFile().length();
    FileTrees.delete(trace());
    return bytes;
  }

  static Path firstOnPath(String... names) {
    String[] directories = System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1);
    return Stream.of(names)
        .flatMap(name -> Stream.of(directories).map(directory -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new UnavailableException("needs " + names[names.length - 1]));
  }

  private Figures inResident(String name, List<String> job) {
    return resident(name, () -> java(Contestant.class)).run(job, this::removeTrace);
  }

  private ResidentJvm resident(String name, Supplier<List<String>> command) {
    Path log = scratch.resolve("resident-" + residents.size() + ".log");
    return residents.computeIfAbsent(name, unused -> new ResidentJvm(command.get(), log));
  }

  private static Figures figures(Command command) {
    return Figures.parse(command.within(TIME_LIMIT).run().outOrFail());
  }

  static List<String> words(String line, String... more) {
    return Stream.concat(Stream.of(line.split(" ", -1)), Stream.of(more)).toList();
  }

  private void endChildrenAndDeleteFiles() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    FileTrees.delete(scratch);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    residents.values().forEach(ResidentJvm::close);
    FileTrees.delete(scratch);
  }
}
