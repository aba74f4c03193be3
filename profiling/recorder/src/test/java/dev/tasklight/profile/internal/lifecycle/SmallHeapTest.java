package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.profile.internal.storage.RunDirectory;
import dev.tasklight.testing.Command;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.internal.format.Blocks;
import dev.tasklight.trace.internal.format.Chunks;
import dev.tasklight.trace.internal.format.DefinitionWriter;
import dev.tasklight.trace.internal.format.EventWriter;
import dev.tasklight.trace.internal.format.FileNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The merge at exit, in a heap that cannot hold an entry for each thread of the run. */
class SmallHeapTest {
  private static final long RUN = 7;
  private static final int THREADS = 12_000;

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"shared", "own"})
  void aRunOfAnyLengthIsMergedAndReadsAsItsPartsDid(String secondClock) throws IOException {
    writeRank(0, "shared");
    writeRank(1, secondClock);
    List<Long> fromParts = messageTimes();

    assertThat(finishInSmallHeap()).hasLineCount(1).contains("trace.tlt");
    assertThat(Runs.files(dir)).containsExactly("trace.tlt");
    assertThat(messageTimes()).hasSize(2 * THREADS).isEqualTo(fromParts);
  }

  @Test
  void aMergeThatRunsOutOfMemoryKeepsThePartsAndDoesNotFailTheProgram() throws IOException {
    writeRank(0, "shared");
    writeRank(1, "shared");
    Files.writeString(dir.resolve("rank-1.0.tlr"), "a damaged run must be read in full");

    assertThat(finishInSmallHeap()).hasLineCount(1).contains("heap", "tasklight merge " + dir);
    assertThat(Runs.files(dir)).containsExactly("rank-0.tlr", "rank-1.0.tlr", "rank-1.tlr");
  }

  /** Each thread of rank 0 sends a message, which by rank 1's clock arrives too early. */
  private void writeRank(int rank, String clock) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Blocks.fileHeader(Blocks.VERSION));
    DefinitionWriter definitions = new DefinitionWriter(RUN, rank, out::writeBytes);
    definitions.rank(2, 1, clock, 500, 0);
    ByteBuffer slot = Blocks.wrap(new byte[Chunks.MIN_BYTES]);
    byte[] block = new byte[Blocks.HEADER_BYTES + Chunks.MIN_BYTES];
    for (int stream = 0; stream < THREADS; stream++) {
      long startNs = 1000L * (stream + 1);
      definitions.thread(stream, ThreadRole.USER, "Thread-" + stream, startNs);
      EventWriter writer = new EventWriter(leastBytes -> slot, stream, startNs);
      if (rank == 0) {
        writer.sent(startNs + 20, MessageKind.VALUE, 1, stream, 8, -1, 0);
      } else {
        writer.received(startNs + 10, MessageKind.VALUE, 0, stream, 8, true);
      }
      out.write(block, 0, Chunks.copyAsBlock(slot, block, RUN, rank));
      definitions.threadEnd(stream, startNs + 30, 1);
    }
    definitions.close(1000L * (THREADS + 1));
    Files.write(dir.resolve(FileNames.rankFile(rank)), out.toByteArray());
  }

  private List<Long> messageTimes() throws IOException {
    List<Long> times = new ArrayList<>();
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
              times.add(timeNs);
            }

            @Override
            public void messageReceived(
                TracedThread thread,
                long timeNs,
                MessageKind kind,
                int peer,
                long sequence,
                long bytes,
                boolean sendRecorded) {
              times.add(timeNs);
            }
          });
      assertThat(trace.damage()).isEmpty();
    }
    return times;
  }

  private String finishInSmallHeap() {
    Command.Result result =
        Command.java("-Xmx8m", "-XX:+UseSerialGC", Finish.class.getName(), dir).run();
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.err();
  }

  static final class Finish {
    public static void main(String[] args) {
      RunDirectory.finish(Path.of(args[0]), RUN, true);
    }
  }
}
