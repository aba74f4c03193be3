package dev.tasklight.system.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.World;
import dev.tasklight.profile.Profiler;
import dev.tasklight.profile.Region;
import dev.tasklight.system.support.InProcess;
import dev.tasklight.system.support.ProfiledJobs;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedTask;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.BlockType;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.Tags;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recording is switched at random instants, from several threads of several ranks. */
class TogglingTest {
  private static final int RANKS = 3;
  private static final int TOGGLES = 3000;
  private static final Region WORK = Region.named("work");

  /** From the return of one call that switched a rank to the start of the next. */
  private record Interval(boolean on, long fromNs, long toNs) {}

  /** A task lies between the end of its thread's previous body and the end of its own. */
  private record Ran(int rank, long fromNs, long toNs) {}

  /** Switches one rank, and keeps its own account of when. */
  private static final class Toggler {
    final TreeMap<Long, Interval> intervals = new TreeMap<>();
    private boolean on = true;
    private long sinceNs = System.nanoTime();

    synchronized void toggle() {
      intervals.put(sinceNs, new Interval(on, sinceNs, System.nanoTime()));
      on = !on;
      if (on) {
        Profiler.on();
      } else {
        Profiler.off();
      }
      sinceNs = System.nanoTime();
    }
  }

  @TempDir Path dir;
  private final Toggler[] togglers = new Toggler[RANKS];
  private final Map<Long, Ran> leaves = new ConcurrentHashMap<>();
  private final AtomicInteger toggles = new AtomicInteger();

  private void toggleAtRandom(World world) throws InterruptedException {
    Toggler toggler = new Toggler();
    togglers[world.rank()] = toggler;
    Thread outsider =
        new Thread(
            () -> {
              while (toggles.incrementAndGet() < TOGGLES) {
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(1_500_000));
                toggler.toggle();
              }
            });
    outsider.start();
    ThreadLocal<Long> previousEndNs = ThreadLocal.withInitial(() -> Long.MIN_VALUE);
    ProfiledJobs.chains(
        world,
        k -> k < 20_000 || (toggles.get() < TOGGLES && k < 200_000),
        k -> {
          try (var span = WORK.enter()) {
            if (ThreadLocalRandom.current().nextInt(100) == 0) {
              toggler.toggle();
            }
          }
          long nowNs = System.nanoTime();
          leaves.put(k, new Ran(world.rank(), previousEndNs.get(), nowNs));
          previousEndNs.set(nowNs);
        });
    outsider.join();
  }

  @Test
  void theTraceIsWholeAndHoldsExactlyWhatRanWhileItWasOn() throws IOException {
    ProfiledJobs.run(RANKS, "trace(dir=" + dir + ")", this::toggleAtRandom);

    assertThat(ProfiledJobs.json("check", dir).get("ok").asBoolean()).isTrue();
    assertThat(ProfiledJobs.json("report", dir).at("/worker_time/unrecorded_ns").asLong())
        .isPositive();
    Set<Long> traced = tracedLeaves();
    Map<Boolean, Integer> judged = new HashMap<>();
    leaves.forEach(
        (key, ran) -> {
          Map.Entry<Long, Interval> around =
              togglers[ran.rank()].intervals.floorEntry(ran.fromNs());
          if (around != null && ran.toNs() <= around.getValue().toNs()) {
            assertThat(traced.contains(key))
                .as("leaf %d is traced", key)
                .isEqualTo(around.getValue().on());
            judged.merge(around.getValue().on(), 1, Integer::sum);
          }
        });
    assertThat(judged).containsKeys(true, false);
  }

  @Test
  void deletingOneRecordedSendFailsTheCheck() throws IOException {
    toggles.set(TOGGLES - 200);
    ProfiledJobs.run(RANKS, "trace(merge=later,dir=" + dir + ")", this::toggleAtRandom);
    assertThat(InProcess.tasklight("check", dir).exitCode()).isZero();
    deleteOneSend(dir.resolve("rank-1.tlr"));

    Command.Result check = InProcess.tasklight("check", dir, "--json");
    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(ProfiledJobs.json(check.out()).get("unmatched_messages").asLong()).isEqualTo(1);
  }

  private Set<Long> tracedLeaves() throws IOException {
    Set<Long> keys = new HashSet<>();
    long[] pausedSinceNs = new long[RANKS];
    Arrays.fill(pausedSinceNs, Long.MAX_VALUE);
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void pauseBegin(TracedThread thread, long timeNs) {
              pausedSinceNs[thread.rank()] = timeNs;
            }

            @Override
            public void pauseEnd(TracedThread thread, long timeNs) {
              pausedSinceNs[thread.rank()] = Long.MAX_VALUE;
            }

            @Override
            public void taskEnd(TracedThread thread, long timeNs, TracedTask task, Ending ending) {
              assertThat(ending).isEqualTo(Ending.NORMAL);
              assertThat(task.beginNs()).isLessThanOrEqualTo(pausedSinceNs[thread.rank()]);
              if (task.template().name().equals("leaf")) {
                keys.add((Long) task.key().values().iterator().next());
              }
            }
          });
    }
    return keys;
  }

  /** Retags a send as a record of an unknown type, which readers skip, and mends the checksums. */
  private void deleteOneSend(Path file) throws IOException {
    byte[] whole = Files.readAllBytes(file);
    ByteBuffer in = Blocks.wrap(whole);
    long run = in.getLong(Blocks.FILE_HEADER_BYTES + Blocks.RUN);
    ByteArrayOutputStream schema = new ByteArrayOutputStream();
    new DefinitionWriter(run, 1, schema::writeBytes).schema("99 gone u:a u:b u:c u:d s:e r:f");
    List<Long> before = sendsAndDamage();
    for (int at = Blocks.FILE_HEADER_BYTES, size = 0; at < whole.length; at += size) {
      size = Blocks.HEADER_BYTES + in.getInt(at + Blocks.LENGTH);
      for (int i = Blocks.HEAD_BYTES;
          i < size && in.getInt(at + Blocks.TYPE) == BlockType.CHUNK.code();
          i++) {
        if (whole[at + i] == Tags.SENT) {
          byte[] block = Arrays.copyOfRange(whole, at, at + size);
          block[i] = 99;
          Blocks.seal(block, BlockType.CHUNK, run, 1, size - Blocks.HEADER_BYTES);
          Files.write(
              file,
              ByteBuffer.allocate(whole.length + schema.size())
                  .put(whole)
                  .put(schema.toByteArray())
                  .put(at, block)
                  .array());
          if (sendsAndDamage().equals(List.of(before.get(0) - 1, 0L))) {
            return;
          }
        }
      }
    }
    throw new AssertionError("rank 1 recorded no send");
  }

  private List<Long> sendsAndDamage() throws IOException {
    long[] sends = {0};
    try (Trace trace = Trace.open(dir)) {
      trace.read(
          new TraceVisitor() {
            @Override
            public void messageSent(
                TracedThread thread,
                long timeNs,
                MessageKind kind,
                int peer,
                long sequence,
                long bytes,
                TracedEdge edge,
                long cause) {
              sends[0]++;
            }
          });
      return List.of(sends[0], (long) trace.damage().size());
    }
  }
}
