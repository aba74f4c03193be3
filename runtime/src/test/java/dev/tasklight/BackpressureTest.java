package dev.tasklight;

import static dev.tasklight.Jobs.seedAndFence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Values on their way to slow consumers stay within the manual's bound. The budget is 8 values, and
 * a rank has one worker unless a test says otherwise.
 */
class BackpressureTest {
  private static final int VALUE_BYTES = 64 << 10;
  private static final int VALUES = 200;

  /** The budget, two tasks that are always let in, one that runs, and a few being sent. */
  private static final int BOUND = 8 + 2 + 1 + 3;

  private final AtomicInteger alive = new AtomicInteger();
  private final AtomicInteger mostAlive = new AtomicInteger();
  private final AtomicInteger consumed = new AtomicInteger();

  @Test
  void manyProducingTasksWaitForTheirConsumer() {
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> 0);
          var edge = make.edgeTo(consumer(g, 2).reads("in", Codecs.BYTES));
          make.body((k, t) -> edge.send(t, 1 + 2 * k, produce()));
          seedAndFence(world, g, run -> keys().forEach(k -> run.invoke(make, k)));
        });
    assertConsumed(VALUES, BOUND);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneTaskThatSendsEverythingWaitsInItsSends(boolean flushes) {
    Codec<byte[]> counted =
        new Codec<>() {
          @Override
          public void encode(byte[] value, Encoder out) {
            Codecs.BYTES.encode(value, out);
          }

          @Override
          public byte[] decode(Decoder in) {
            produce();
            return Codecs.BYTES.decode(in);
          }
        };
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make");
          var edge = make.edgeTo(consumer(g, 2).reads("in", counted));
          make.body(
              (key, t) -> {
                for (long k = 0; k < VALUES; k++) {
                  edge.send(t, 1 + 2 * k, new byte[VALUE_BYTES]);
                  if (flushes) {
                    t.flush();
                  }
                }
              });
          make.keymap(k -> 0);
          seedAndFence(world, g, run -> run.invoke(make, 0));
        });
    assertConsumed(VALUES, BOUND);
  }

  /** The stages are on the ranks given, and two of them on one rank have no credit between them. */
  @ParameterizedTest
  @CsvSource({"0,1,2", "2,1,0", "0,0,1", "0,1,0"})
  void aSlowLastStageHoldsBackTheFirst(int first, int middle, int last) {
    run(
        3,
        world -> {
          Graph g = world.graph("g");
          var read = g.longTemplate("read").keymap(k -> first);
          var pass = g.longTemplate("pass").keymap(k -> middle).priority(k -> 1);
          var in = pass.takes("in", Codecs.BYTES);
          var go = read.awaits("go");
          var again = read.edgeTo(go);
          var toPass = read.edgeTo(in);
          var toUse = pass.edgeTo(consumer(g, 3).reads("in", Codecs.BYTES));
          read.body(
              (k, t) -> {
                toPass.send(t, k, produce());
                if (k + 1 < VALUES) {
                  again.signal(t, k + 1);
                }
              });
          pass.body((k, t) -> toUse.send(t, last + 3 * k, in.get(t)));
          seedAndFence(world, g, run -> run.signal(go, 0));
        });
    assertConsumed(VALUES, 2 * BOUND);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void ranksThatFloodEachOtherRunTheirConsumersMeanwhile(int ranks) {
    run(
        ranks,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> world.rank()).priority(k -> 5);
          var edge = make.edgeTo(consumer(g, ranks).reads("in", Codecs.BYTES));
          make.body((k, t) -> edge.send(t, ranks * k + (world.rank() + 1) % ranks, produce()));
          try (Run run = g.start()) {
            keys().forEach(k -> run.invoke(make, k));
            run.fence();
          }
        });
    assertConsumed(ranks * VALUES, ranks * BOUND);
  }

  @Test
  void theOwnerOfAPulledValueAnswersNoFasterThanTheTasksRun() {
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var use = consumer(g, 2).limit(1);
          use.pulls("in", Codecs.BYTES, k -> 1, k -> produce());
          seedAndFence(world, g, run -> keys().forEach(k -> run.invoke(use, 2 * k)));
        });
    assertConsumed(VALUES, BOUND);
  }

  @Test
  void aSlowRankBehindARelayHoldsBackABroadcast() {
    int ranks = 7; // Rank 5 relays to rank 6.
    run(
        ranks,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> 0);
          var use = g.longTemplate("use").keymap(k -> (int) k);
          var edge = make.edgeTo(use.reads("in", Codecs.BYTES));
          make.body((k, t) -> edge.broadcast(t, new long[] {1, 2, 3, 4, 5, 6}, produce()));
          use.body(
              (k, t) -> {
                if (k == ranks - 1) {
                  consume();
                }
              });
          seedAndFence(world, g, run -> keys().forEach(k -> run.invoke(make, k)));
        });
    assertConsumed(VALUES, 2 * BOUND);
  }

  @Test
  void theLargeInputOfATaskCountsThoughASmallOneCompletesIt() {
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> 0);
          var use = consumer(g, 2);
          var value = make.edgeTo(use.reads("in", Codecs.BYTES));
          var go = make.edgeTo(use.awaits("go"));
          make.body(
              (k, t) -> {
                value.send(t, 1 + 2 * k, produce());
                go.signal(t, 1 + 2 * k);
              });
          seedAndFence(world, g, run -> keys().forEach(k -> run.invoke(make, k)));
        });
    assertConsumed(VALUES, BOUND);
  }

  @Test
  void workForARankThatIsBetweenFencesWaitsAtItsSender() {
    CountDownLatch fenced = new CountDownLatch(1);
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> 0);
          var edge = make.edgeTo(consumer(g, 2).reads("in", Codecs.BYTES));
          make.body((k, t) -> edge.send(t, 1 + 2 * k, produce()));
          try (Run run = g.start()) {
            run.fence();
            if (world.rank() == 0) {
              Jobs.await(fenced);
              keys().forEach(k -> run.invoke(make, k));
            } else {
              fenced.countDown();
              Thread.sleep(300);
            }
            run.fence();
          }
        });
    assertConsumed(VALUES, BOUND);
  }

  /** Rank 2 is waiting in that call, but not for the sender, which has already left it. */
  @ParameterizedTest
  @ValueSource(strings = {"fence", "barrier", "start"})
  void workForARankThatIsSlowToLeaveACollectiveCallWaitsAtItsSender(String call) {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var in = consumer(g, 3).reads("in", Codecs.BYTES);
          try (Run run = g.start()) {
            if (!call.equals("start")) {
              run.fence();
            }
            if (call.equals("barrier")) {
              world.barrier();
            }
            for (long k = 0; k < 12 && world.rank() == 1; k++) {
              run.seed(in, 2 + 3 * k, produce());
            }
            run.fence();
          }
        };
    Jobs.withProperty(
        "tasklight.backlog",
        "1KiB",
        () -> DelayedTransport.runWithLateRank(3, Duration.ofMillis(80), program));
    // Two tasks that are always let in, one that runs, one on its way and one that waits to leave.
    assertConsumed(12, 5);
  }

  record Document(String text) {}

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void seedsOfRecordsWithStringsCountByTheirSize(int destination) {
    run(
        2,
        world -> {
          Graph g = world.graph("g");
          var in = consumer(g, 2).reads("in", Codecs.record(Document.class));
          seedAndFence(
              world,
              g,
              run ->
                  keys()
                      .map(k -> destination + 2 * k)
                      .forEach(k -> run.seed(in, k, new Document("x".repeat(produce().length)))));
        });
    assertConsumed(VALUES, BOUND);
  }

  @Test
  void seedsWithACodecOfTheProgramsOwnCountByTheirSize() {
    Codec<StringBuilder> own =
        new Codec<>() {
          @Override
          public void encode(StringBuilder text, Encoder out) {
            out.writeString(text.toString());
          }

          @Override
          public StringBuilder decode(Decoder in) {
            return new StringBuilder(in.readString());
          }
        };
    run(
        1,
        world -> {
          Graph g = world.graph("g");
          var in = consumer(g, 1).reads("in", own);
          seedAndFence(
              world,
              g,
              run ->
                  keys()
                      .forEach(
                          k -> run.seed(in, k, new StringBuilder("x".repeat(produce().length)))));
        });
    assertConsumed(VALUES, BOUND);
  }

  @Test
  void aGraphThatNeverRestsTakesNeitherTheCreditNorTheWorkerOfAnother() {
    AtomicBoolean done = new AtomicBoolean();
    run(
        2,
        world -> {
          Graph service = world.graph("service");
          var loop = service.longTemplate("loop").keymap(k -> 1);
          var go = loop.awaits("go");
          var again = loop.edgeTo(go);
          loop.body(
              (k, t) -> {
                LockSupport.parkNanos(100_000);
                if (!done.get()) {
                  again.signal(t, k);
                }
              });
          Graph job = world.graph("job");
          var in = consumer(job, 2).reads("in", Codecs.BYTES);
          try (Run serving = service.start()) {
            LongStream.range(0, 10).forEach(k -> serving.signal(go, k));
            seedAndFence(
                world, job, run -> keys().forEach(k -> run.seed(in, 1 + 2 * k, produce())));
            done.set(true);
            serving.fence();
          }
        });
    assertConsumed(VALUES, BOUND);
  }

  @Test
  void aFailureReleasesTheSendersThatWait() {
    World.Main program =
        world -> {
          Graph g = world.graph("g");
          var make = g.longTemplate("make").keymap(k -> 0);
          var use = g.longTemplate("use").keymap(k -> 1);
          var edge = make.edgeTo(use.reads("in", Codecs.BYTES));
          make.body((key, t) -> keys().forEach(k -> edge.send(t, k, produce())));
          use.body(
              (k, t) -> {
                Thread.sleep(100);
                throw new IllegalStateException("planted");
              });
          assertThatThrownBy(
                  () -> seedAndFence(world, g, run -> keys().forEach(k -> run.invoke(make, k))))
              .hasMessageContaining("planted");
        };
    run(2, program);
  }

  private static void run(int ranks, World.Main main) {
    Jobs.withProperty("tasklight.backlog", "512KiB", () -> Jobs.run(ranks, 1, main));
  }

  private static LongStream keys() {
    return LongStream.range(0, VALUES);
  }

  private LongTemplate consumer(Graph g, int ranks) {
    var use = g.longTemplate("use").keymap(k -> (int) (k % ranks));
    use.body((k, t) -> consume());
    return use;
  }

  private byte[] produce() {
    mostAlive.accumulateAndGet(alive.incrementAndGet(), Math::max);
    return new byte[VALUE_BYTES];
  }

  private void consume() throws InterruptedException {
    Thread.sleep(2);
    alive.decrementAndGet();
    consumed.incrementAndGet();
  }

  private void assertConsumed(int values, int mostAtOnce) {
    assertThat(consumed).hasValue(values);
    assertThat(mostAlive.get())
        .as("values made and not yet consumed")
        .isLessThanOrEqualTo(mostAtOnce);
  }
}
