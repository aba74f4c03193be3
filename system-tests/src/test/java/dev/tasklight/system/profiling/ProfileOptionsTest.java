package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tasklight.profile.Counters;
import dev.tasklight.profile.Region;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileOptionsTest {
  private static final Region OUTER = Region.named("outer");
  private static final Region INNER = Region.named("inner");

  @TempDir Path dir;

  private Path trace(String name, String options, String items, int hops) {
    Path trace = dir.resolve(name);
    ProfiledJobs.run(
        2,
        "trace(dir=" + trace + options + ")" + items,
        world -> ProfiledJobs.chains(world, k -> k + ProfiledJobs.CHAINS < hops, k -> {}));
    return trace;
  }

  private static Map<String, Long> byName(JsonNode list, String name, String number) {
    Map<String, Long> numbers = new HashMap<>();
    list.forEach(entry -> numbers.put(entry.get(name).asText(), entry.get(number).asLong()));
    numbers.values().removeIf(value -> value == 0);
    return numbers;
  }

  @Test
  void anExcludedTemplateLosesOnlyItsTasksAndEveryAnalysisStillRuns() throws IOException {
    Path whole = trace("whole", "", "", 400);
    Path filtered = trace("filtered", "", ",exclude=hop", 400);

    JsonNode report = ProfiledJobs.json("report", filtered);
    assertThat(byName(report.get("templates"), "name", "count"))
        .containsExactly(entry("leaf", 400L));
    assertThat(report.at("/messages/sent").asLong()).isPositive();
    assertThat(report.at("/messages/matrix"))
        .isEqualTo(ProfiledJobs.json("report", whole).at("/messages/matrix"));
    InProcess.tasklight("check", filtered).outOrFail();
    InProcess.tasklight("whatif", filtered, "--workers", 4).outOrFail();
    InProcess.tasklight("diff", whole, filtered).outOrFail();
    InProcess.tasklight("scaling", whole, filtered).outOrFail();
    InProcess.tasklight("export", filtered, "--format", "chrome", "-o", dir.resolve("t.json"))
        .outOrFail();
  }

  @Test
  void theReportAtExitAgreesWithTheReportOfTheSameRunsTrace() throws IOException {
    Path atExit = dir.resolve("report.json");
    ProfiledJobs.run(
        2,
        "trace(dir=" + dir + "),report(format=json,interval=5ms,output=" + atExit + ")",
        world ->
            ProfiledJobs.chains(
                world,
                k -> k < 16,
                k -> {
                  try (var outer = OUTER.enter()) {
                    sleepMs(2);
                    try (var inner = INNER.enter()) {
                      sleepMs(5);
                    }
                  }
                }));

    JsonNode live = ProfiledJobs.json(Files.readString(atExit)).get("regions");
    JsonNode traced = ProfiledJobs.json("report", dir);
    for (String number : List.of("calls", "inclusive_ns", "exclusive_ns")) {
      Map<String, Long> fromTrace = byName(traced.get("regions"), "path", number);
      assertThat(fromTrace).containsKeys("leaf/outer", "leaf/outer/inner");
      assertThat(byName(live, "path", number)).containsAllEntriesOf(fromTrace);
    }
    assertThat(byName(live, "path", "inclusive_ns"))
        .containsAllEntriesOf(byName(traced.get("templates"), "name", "total_ns"));
    assertThat(byName(live, "path", "calls")).containsEntry("leaf/outer/inner", 20L);
    assertThat(byName(live, "path", "exclusive_ns").get("leaf/outer"))
        .isGreaterThanOrEqualTo(20 * 2_000_000L);
    assertThat(byName(live, "path", "exclusive_ns").get("leaf/outer/inner"))
        .isGreaterThanOrEqualTo(20 * 5_000_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "last"})
  void aJobThatProducesTenTimesItsSizeLimitStaysWithinItAndPassesTheCheck(String keep)
      throws IOException {
    int limit = 1_000_000;
    Path trace = dir.resolve(keep);
    LongAccumulator peakBytes = new LongAccumulator(Math::max, 0);
    ProfiledJobs.run(
        2,
        "trace(dir=" + trace + ",max-size=" + limit + ",keep=" + keep + ")",
        world ->
            ProfiledJobs.chains(
                world,
                k -> k + ProfiledJobs.CHAINS < 300_000,
                k -> peakBytes.accumulate(k % 100 == 0 ? bytesIn(trace) : 0)));
    assertThat(peakBytes.get()).isBetween(limit / 2L, (long) limit);

    assertThat(Files.size(trace.resolve("trace.tlt"))).isLessThanOrEqualTo(limit);
    JsonNode check = ProfiledJobs.json("check", trace);
    assertThat(check.get("ok").asBoolean()).isTrue();
    try (Trace read = Trace.open(trace)) {
      long dropped =
          read.ranks().stream().mapToLong(rank -> rank.gaps().get(0).droppedEvents()).sum();
      double bytesPerEvent =
          (double) Files.size(trace.resolve("trace.tlt"))
              / read.ranks().stream().mapToLong(TracedRank::events).sum();
      assertThat(dropped * bytesPerEvent).isGreaterThan(10.0 * limit);
    }
    assertThat(ProfiledJobs.json("report", trace).at("/tasks/count").asLong()).isGreaterThan(1000);
  }

  @Test
  void ctlAndTopReachEveryRankOfARunningJob() throws IOException {
    Path printed = dir.resolve("counters.txt");
    ProfiledJobs.run(
        3,
        "trace(paused,dir="
            + dir
            + "),counters(print=/late{locality#2}/*,interval=1h,output="
            + printed
            + ")",
        world -> {
          ProfiledJobs.chains(world, k -> k < 56, k -> {});
          Counters.registerCount("/late/comer", "", () -> 11);
          for (String verb : List.of("on", "reinit", "off")) {
            world.barrier();
            if (world.rank() == 1) {
              assertThat(InProcess.tasklight("ctl", dir, verb).outOrFail())
                  .isEqualToIgnoringNewLines(verb + ": 3 ranks");
            }
            world.barrier();
            assertThat(world.profiler().isOn()).isEqualTo(!verb.equals("off"));
          }
          if (world.rank() == 0) {
            assertThat(printed).content().containsPattern("/late\\{locality#2/total}/comer +11");
            String tables =
                InProcess.tasklight("top", dir, "--count", 2, "--interval", "1ms").outOrFail();
            assertThat(tables)
                .hasLineCount(9)
                .containsPattern("\n +1 +off +48 +0\\.0 +\\d+% +0\\.0 ");
          }
        });
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("trace.tlt", "counters.txt");
    assertThat(InProcess.tasklight("ctl", dir, "on").exitCode()).isEqualTo(1);
    assertThat(InProcess.tasklight("top", dir).err()).contains("no running job");
    assertThat(InProcess.tasklight("ctl", dir.resolve("none"), "on").exitCode()).isEqualTo(2);
  }

  private static long bytesIn(Path directory) {
    return Stream.of(directory.toFile().listFiles()).mapToLong(File::length).sum();
  }

  private static void sleepMs(long ms) {
    for (long endNs = System.nanoTime() + ms * 1_000_000; System.nanoTime() < endNs; ) {
      LockSupport.parkNanos(endNs - System.nanoTime());
    }
  }
}
