package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no option set, a task that changes what it does not own fails, and no other task does. */
class ChangedValueTest {
  record Rows(List<double[]> rows) {}

  private static final String CHANGED_SENT =
      "source 0 on rank 0 changed a value after sending it to 'in' of reader";
  private static final String CHANGED_INPUT = "reader 0 on rank 0 changed its read-only input 'in'";
  private static final String CHANGED_TERM =
      "total 0 on rank 0 got a value for 'in' that was changed after it was sent";

  private final double[] buffer = {0};

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aBufferThatIsRefilledBetweenSendsFailsEvenIfItEndsAsItBegan(int ranks) {
    assertFails(
        ranks,
        CHANGED_SENT,
        program(
            Codecs.DOUBLES,
            (edge, t) -> {
              for (int key = 0; key < 3; key++) {
                buffer[0] = key % 2;
                edge.send(t, key, buffer);
              }
            },
            value -> {}));
  }

  @Test
  void aChangeDeepInsideASentValueFails() {
    assertFails(
        1,
        CHANGED_SENT,
        program(
            Codecs.record(Rows.class),
            (edge, t) -> {
              edge.send(t, 0, new Rows(List.of(buffer)));
              t.flush();
              buffer[0] = -0.0;
            },
            value -> {}));
  }

  @Test
  void aChangedInputFailsUnderAnyCodec() {
    assertFails(1, CHANGED_INPUT, sending(Codecs.DOUBLES, buffer, value -> value[0]++));
    assertFails(1, CHANGED_INPUT, sending(Matrix.CODEC, new Matrix(1), value -> value.cells[0]++));
    List<Long> list = new ArrayList<>(List.of(1L, 2L));
    assertFails(1, CHANGED_INPUT, sending(Codecs.list(Codecs.LONG), list, List::clear));
  }

  @ParameterizedTest
  @ValueSource(strings = {"'in' of reader", "'in' of taker", "'in' of gatherer", "sink out"})
  void aBufferThatTheNextTaskRefillsFails(String target) {
    assertFails(
        1,
        "source 0 on rank 0 sent a value to " + target + " that was changed afterwards",
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source").priority(k -> 1);
          var go = source.awaits("go");
          var next = source.edgeTo(go);
          BiConsumer<Task, Long> send;
          if (target.startsWith("sink")) {
            var edge = source.edgeTo(g.sink("out", Long.class, Codecs.DOUBLES));
            send = (t, k) -> edge.send(t, k, buffer);
          } else if (target.endsWith("gatherer")) {
            var gatherer = g.longTemplate("gatherer");
            var edge = source.edgeTo(gatherer.gathers("in", Codecs.DOUBLES, k -> 2));
            gatherer.body((k, t) -> {});
            send = (t, k) -> edge.send(t, 0, k.intValue(), buffer);
          } else {
            boolean takes = target.endsWith("taker");
            var user = g.longTemplate(takes ? "taker" : "reader");
            var edge =
                source.edgeTo(
                    takes ? user.takes("in", Codecs.DOUBLES) : user.reads("in", Codecs.DOUBLES));
            user.body((k, t) -> {});
            send = (t, k) -> edge.send(t, k, buffer);
          }
          source.body(
              (k, t) -> {
                buffer[0] = k;
                send.accept(t, k);
                if (k == 0) {
                  next.signal(t, 1);
                }
              });
          Jobs.seedAndFence(world, g, run -> run.signal(go, 0));
        });
  }

  @Test
  void aScratchBufferThatHasBecomeTheResultOfAFoldFails() {
    LongFunction<double[]> refill =
        k -> {
          buffer[0] = k;
          return buffer;
        };
    assertFails(1, CHANGED_TERM, folding(refill, ChangedValueTest::addInPlace, 190));
    assertFails(1, CHANGED_TERM, folding(refill, (a, b) -> a[0] < b[0] ? a : b, 0));
    Jobs.run(1, 3, folding(k -> new double[] {k}, ChangedValueTest::addInPlace, 190));
  }

  @Test
  void aConstantMayGoToAFoldOnlyIfTheFoldLeavesItAlone() {
    double[] one = {1};
    Jobs.run(1, 1, folding(k -> one, (a, b) -> new double[] {a[0] + b[0]}, 20));
    assertFails(1, CHANGED_TERM, folding(k -> one, ChangedValueTest::addInPlace, 20));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 10})
  void stateThatChangesWhileASinkHoldsItFailsAtAFenceOrTheTake(int stepsBetweenSends) {
    assertFails(
        1,
        "step 0 on rank 0 sent a value to sink out that was changed afterwards",
        world -> {
          Graph g = world.graph("g");
          var step = g.longTemplate("step");
          var out = g.sink("out", Long.class, Codecs.DOUBLES);
          var edge = step.edgeTo(out);
          step.body(
              (k, t) -> {
                buffer[0]++;
                if (k % stepsBetweenSends == 0) {
                  edge.send(t, k, buffer);
                }
              });
          try (Run run = g.start()) {
            for (int k = 0; k < 3; k++) {
              run.invoke(step, k);
              run.fence();
            }
            run.take(out);
          }
        });
  }

  @Test
  void aCodecThatUsesUpItsValueFailsAndDoesNotDeliverAnEmptyOne() {
    Codec<ByteBuffer> draining =
        new Codec<>() {
          @Override
          public void encode(ByteBuffer value, Encoder out) {
            byte[] bytes = new byte[value.remaining()];
            value.get(bytes);
            Codecs.BYTES.encode(bytes, out);
          }

          @Override
          public ByteBuffer decode(Decoder in) {
            return ByteBuffer.wrap(Codecs.BYTES.decode(in));
          }
        };
    assertFails(
        1, "uses up the value that it encodes", sending(draining, ByteBuffer.allocate(5), v -> {}));
  }

  @Test
  void aPullThatRefillsOneBufferFails() {
    assertFails(
        1,
        "reader 0 on rank 0 pulled a value for 'in' that was changed while it waited",
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var reader = g.longTemplate("reader");
          var go = source.edgeTo(reader.awaits("go"));
          reader.pulls(
              "in",
              Codecs.DOUBLES,
              k -> 0,
              k -> {
                buffer[0] = k;
                return buffer;
              });
          source.body((k, t) -> List.of(0L, 1L).forEach(key -> go.signal(t, key)));
          reader.body((k, t) -> {});
          Jobs.fromOneTask(world, g, source);
        });
  }

  @Test
  void checkedModeFindsTheOneTaskInThousandsThatChangesItsInput() {
    AtomicInteger ran = new AtomicInteger();
    World.Main program =
        program(
            Codecs.DOUBLES,
            (edge, t) -> sendFresh(edge, t, 3000),
            value -> value[0] += ran.incrementAndGet() == 2900 ? 1 : 0);
    Jobs.withProperty(
        "tasklight.checked", "true", () -> assertFails(1, "changed its read-only input", program));
  }

  @Test
  void aCodecWhoseBytesVaryAccusesNobodyThoughAReaderFillsACache() {
    AtomicLong clock = new AtomicLong();
    Jobs.run(1, 1, sending(stamped(clock::incrementAndGet), new Matrix(1), Matrix::first));
    Jobs.run(1, 1, sending(stamped(clock::get), new Matrix(1), value -> clock.incrementAndGet()));
    Jobs.run(1, 1, sending(Matrix.CODEC, new Matrix(1), Matrix::first));
  }

  @Test
  void checkingAUrlDoesNotLookUpItsHost() throws IOException {
    AtomicInteger lookUps = new AtomicInteger();
    URLStreamHandler counting =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) {
            throw new UnsupportedOperationException();
          }

          @Override
          protected InetAddress getHostAddress(URL url) {
            lookUps.incrementAndGet();
            return InetAddress.getLoopbackAddress();
          }
        };
    Codec<URL> codec =
        new Codec<>() {
          @Override
          public void encode(URL url, Encoder out) {
            out.writeString(url.toString());
          }

          @Override
          public URL decode(Decoder in) {
            throw new UnsupportedOperationException("for one rank only");
          }
        };
    Jobs.run(1, 1, sending(codec, new URL("test", "localhost", -1, "/", counting), url -> {}));
    assertThat(lookUps).hasValue(0);
  }

  @Test
  void aValueThatStaysOnItsRankNeedNotBeEncodable() {
    LongSupplier refuse =
        () -> {
          throw new UnsupportedOperationException("for one rank only");
        };
    Matrix matrix = new Matrix(1);
    Jobs.run(1, 1, sending(stamped(refuse), matrix, value -> assertThat(value).isSameAs(matrix)));
  }

  @Test
  void aTakerMayChangeAFlushedValueWhileItsSenderStillRuns() {
    CountDownLatch changed = new CountDownLatch(1);
    Jobs.run(
        1,
        2,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var taker = g.longTemplate("taker");
          var in = taker.takes("in", Codecs.DOUBLES);
          var edge = source.edgeTo(in);
          source.body(
              (k, t) -> {
                edge.send(t, 0, buffer);
                t.flush();
                Jobs.await(changed);
              });
          taker.body(
              (k, t) -> {
                in.get(t)[0]++;
                changed.countDown();
              });
          Jobs.fromOneTask(world, g, source);
        });
    assertThat(buffer).containsExactly(0);
  }

  @Test
  void theCheckOfAGeneratorLetsGoOfWhatItFlushedLongAgo() {
    Jobs.run(
        1,
        1,
        world -> {
          Graph g = world.graph("g");
          var source = g.longTemplate("source");
          var last = g.longTemplate("last");
          var edge = source.edgeTo(last.reduces("in", Codecs.DOUBLES, (a, b) -> b, k -> 5000));
          source.body(
              (k, t) -> {
                List<WeakReference<double[]>> sent = new ArrayList<>();
                for (int i = 0; i < 5000; i++) {
                  double[] value = {i};
                  sent.add(new WeakReference<>(value));
                  edge.send(t, 0, value);
                  t.flush();
                }
                System.gc();
                assertThat(sent.subList(0, 3000)).allMatch(value -> value.get() == null);
              });
          last.body((k, t) -> {});
          Jobs.fromOneTask(world, g, source);
        });
  }

  private static double[] addInPlace(double[] sum, double[] term) {
    sum[0] += term[0];
    return sum;
  }

  /** Folds the terms of 20 tasks. */
  private static World.Main folding(
      LongFunction<double[]> term, BinaryOperator<double[]> fold, double expected) {
    return world -> {
      Graph g = world.graph("g");
      var source = g.longTemplate("source");
      var total = g.longTemplate("total");
      var in = total.reduces("in", Codecs.DOUBLES, fold, k -> 20);
      var edge = source.edgeTo(in);
      source.body((k, t) -> edge.send(t, 0, term.apply(k)));
      total.body((k, t) -> assertThat(in.get(t)).containsExactly(expected));
      Jobs.seedAndFence(
          world, g, run -> LongStream.range(0, 20).forEach(k -> run.invoke(source, k)));
    };
  }

  private static void sendFresh(LongEdge<double[]> edge, Task t, int values) {
    for (int key = 0; key < values; key++) {
      edge.send(t, key, new double[1]);
    }
  }

  private static <V> World.Main sending(Codec<V> codec, V value, Consumer<V> read) {
    return program(codec, (edge, t) -> edge.send(t, 0, value), read);
  }

  private static <V> World.Main program(
      Codec<V> codec, BiConsumer<LongEdge<V>, Task> send, Consumer<V> read) {
    return world -> {
      Graph g = world.graph("g");
      var source = g.longTemplate("source");
      var reader = g.longTemplate("reader").keymap(k -> world.ranks() - 1);
      var in = reader.reads("in", codec);
      var edge = source.edgeTo(in);
      source.body((k, t) -> send.accept(edge, t));
      reader.body((k, t) -> read.accept(in.get(t)));
      Jobs.fromOneTask(world, g, source);
    };
  }

  private static void assertFails(int ranks, String message, World.Main program) {
    assertThatThrownBy(() -> Jobs.run(ranks, 1, program))
        .isInstanceOf(TaskFailedException.class)
        .hasMessageContaining(message);
  }

  /** A codec that writes a stamp, such as the time, before each value. */
  private static Codec<Matrix> stamped(LongSupplier stamp) {
    return new Codec<>() {
      @Override
      public void encode(Matrix matrix, Encoder out) {
        out.writeLong(stamp.getAsLong());
        Matrix.CODEC.encode(matrix, out);
      }

      @Override
      public Matrix decode(Decoder in) {
        in.readLong();
        return Matrix.CODEC.decode(in);
      }
    };
  }
}
