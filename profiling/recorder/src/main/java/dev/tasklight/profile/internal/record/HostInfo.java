package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.measure.ProcessMeter;
import dev.tasklight.profile.internal.measure.RankMeter;
import dev.tasklight.profile.internal.storage.RankInfo;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;

/** What a trace says about the machine and the JVM that a rank ran on. */
final class HostInfo {
  static final String CLOCK_ID = clockId();
  private static final int CLOCK_READS = 200;

  private HostInfo() {}

  static void describe(Recorder recorder, DefinitionWriter out) {
    RankInfo rank = recorder.rank();
    Secrets secrets = recorder.secrets;
    Instant now = Instant.now();
    long startEpochNs = now.getEpochSecond() * 1_000_000_000 + now.getNano() - recorder.uptimeNs();
    out.rank(rank.ranks(), rank.workers(), CLOCK_ID, recorder.startNs, startEpochNs);
    out.setup("program", rank.program());
    out.setup("args", String.join(" ", secrets.inArguments(rank.args())));
    out.setup("transport", rank.transport());
    out.setup("profile", secrets.inProfile(recorder.config.text()));
    out.setup("job", rank.jobId());
    out.setup(
        "host", firstLine("/proc/sys/kernel/hostname").orElseGet(HostInfo::nameInEnvironment));
    out.setup("pid", Long.toString(ProcessHandle.current().pid()));
    out.setup("jvm", System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    out.setup("os", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    out.setup("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
    ProcessMeter.cpus().ifPresent(cpus -> out.setup("cpus", cpus));
    out.measured(RankMeter.kinds());
    out.setup("max_heap", Long.toString(Runtime.getRuntime().maxMemory()));
    if (recorder.config.samplePeriodNs() > 0) {
      out.setup("sample_period", Long.toString(recorder.config.samplePeriodNs()));
    }
  }

  /** The median time between two reads of the clock. */
  static long clockReadNs() {
    long[] times = new long[CLOCK_READS + 1];
    for (int i = 0; i < times.length; i++) {
      times[i] = System.nanoTime();
    }
    long[] steps = new long[CLOCK_READS];
    Arrays.setAll(steps, i -> times[i + 1] - times[i]);
    Arrays.sort(steps);
    return steps[CLOCK_READS / 2];
  }

  /** Where it cannot be known which processes share a clock, each is taken to have its own. */
  private static String clockId() {
    Optional<String> boot = firstLine("/proc/sys/kernel/random/boot_id");
    String offset = firstLine("/proc/self/timens_offsets").orElse("monotonic 0 0");
    return boot.map(id -> id + " " + offset.replaceAll("\\s+", " "))
        .orElseGet(() -> "process " + ProcessHandle.current().pid() + " " + System.nanoTime());
  }

  private static String nameInEnvironment() {
    return System.getenv()
        .getOrDefault("HOSTNAME", System.getenv().getOrDefault("COMPUTERNAME", ""));
  }

  private static Optional<String> firstLine(String file) {
    try {
      return Files.readAllLines(Path.of(file)).stream().findFirst();
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
