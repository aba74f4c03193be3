package dev.tasklight.analysis.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.render.CheckText;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.testing.synthetic.SyntheticThread;
import dev.tasklight.testing.synthetic.SyntheticTrace;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Sources;
import dev.tasklight.trace.ThreadRole;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.format.SourceBits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest {
  @TempDir Path directory;

  private Check check(Window window) throws IOException {
    try (Trace trace = Trace.open(directory)) {
      return Checker.of(new Selection(trace, window));
    }
  }

  private Check check(Consumer<SyntheticTrace> story) throws IOException {
    Runs.write(directory, 2, 1, story);
    return check(Window.ALL);
  }

  private static void loseASend(SyntheticTrace run) {
    run.worker(1, 0).receive(run.worker(0, 0).sendUntraced(MessageKind.VALUE, 1, 8), 500);
  }

  @Test
  void aWholeTraceIsAcceptedAndSoIsAnyWindowOfIt() throws IOException {
    Runs.handOver(directory);
    assertThat(check(Window.ALL))
        .extracting("ok", "matchedMessages", "cutMessages")
        .containsExactly(true, 1L, 0L);
    for (Window window :
        List.of(Window.between(0, 400), Window.between(400, 2000), Window.ALL.onRanks(Set.of(1)))) {
      assertThat(check(window))
          .extracting("ok", "matchedMessages", "cutMessages")
          .containsExactly(true, 0L, 1L);
    }
  }

  @Test
  void theOverheadIncludesSettingThreadsUp() throws IOException {
    Check check =
        check(
            run -> {
              run.rank(0).definitions().setup("thread_setup_ns", "5000000000");
              run.rank(1).definitions().setup("thread_setup_ns", "700");
            });
    assertThat(check.events()).isZero();
    assertThat(check.overheadNs()).isEqualTo(5_000_000_700L);
  }

  @Test
  void aLostSendIsUnmatchedAndMissedByTheCounters() throws IOException {
    Check check = check(CheckTest::loseASend);
    assertThat(check.ok()).isFalse();
    assertThat(check.unmatchedMessages()).isEqualTo(1);
    assertThat(check.countMismatches())
        .contains(new Check.CountMismatch(0, 1, MessageKind.VALUE, "sent", 0, 1));
  }

  @Test
  void aPauseDoesNotExcuseALostSend() throws IOException {
    Check check =
        check(
            run -> {
              run.rank(0).thread(ThreadRole.SYSTEM, "system").pause(0, 400);
              loseASend(run);
            });
    assertThat(check)
        .extracting("ok", "unmatchedMessages", "countMismatches")
        .containsExactly(false, 1L, List.of());
  }

  @Test
  void whatAPauseLeftOutIsACut() throws IOException {
    Check check =
        check(
            run -> {
              run.rank(0).thread(ThreadRole.SYSTEM, "system").pause(0, 400);
              run.worker(0, 0).sendUntraced(MessageKind.VALUE, 1, 8);
              SyntheticThread one = run.worker(1, 0);
              one.writer().received(300, MessageKind.VALUE, 0, 0, 8, false);
              one.task(run.template("t"), 0, 400, 500, one.newSource(SourceBits.TASK, false));
            });
    assertThat(check).extracting("ok", "cutMessages").containsExactly(true, 1L);
  }

  @ParameterizedTest
  @CsvSource({"SIZE_LIMIT, 100, true", "SIZE_LIMIT, 600, false", "DISK_FAILURE, 100, false"})
  void onlyASizeLimitThatCameBeforeExcusesALostSend(
      TracedRank.Gap.Cause cause, long fromNs, boolean ok) throws IOException {
    Check check =
        check(
            run -> {
              loseASend(run);
              run.rank(0).definitions().gap(new TracedRank.Gap(cause, fromNs, 900, 12));
              run.rank(0).closeAt(900);
            });
    assertThat(check).extracting("ok", "droppedEvents").containsExactly(ok, 12L);
  }

  @Test
  void aLostReceiveIsToldFromAMessageThatNeverArrived() throws IOException {
    Check check =
        check(
            run -> {
              run.worker(0, 0).send(1, 10, 8, -1, Sources.NONE);
              run.worker(0, 0).send(MessageKind.CREDIT, 1, 20, 8, -1, Sources.NONE);
              run.rank(1).definitions().total(0, MessageKind.VALUE, 0, 0, 1);
            });
    assertThat(check)
        .extracting("ok", "unmatchedMessages", "undeliveredMessages")
        .containsExactly(false, 1L, 1L);
  }

  @Test
  void aRecordedTaskThatIsNamedButAbsentIsALoss() throws IOException {
    Check check =
        check(
            run -> {
              SyntheticThread worker = run.worker(0, 0);
              worker.task(run.template("t"), 0, 10, 20, worker.newSource(SourceBits.TASK, true));
            });
    assertThat(check).extracting("ok", "missingSources").containsExactly(false, 1L);
  }

  @Test
  void aReceiveBeforeItsSendOnOneClockIsCounted() throws IOException {
    Check check =
        check(
            run ->
                run.worker(1, 0).receive(run.worker(0, 0).send(1, 500, 8, -1, Sources.NONE), 400));
    assertThat(check).extracting("ok", "receivesBeforeSend").containsExactly(false, 1L);
  }

  @Test
  void deadAndMissingRanksAreNamedAndTheirMessagesAreCut() throws IOException {
    Runs.write(
        directory,
        3,
        1,
        run -> {
          run.worker(0, 0).send(1, 10, 8, -1, Sources.NONE);
          run.rank(1).dieAt(5);
        });
    Files.delete(directory.resolve(FileNames.rankFile(2)));
    Check check = check(Window.ALL);
    assertThat(check)
        .extracting("ok", "incompleteRanks", "unmatchedMessages")
        .containsExactly(false, List.of(1, 2), 0L);
    assertThat(CheckText.render(check))
        .contains("not whole", "rank 1 was never closed", "No file was found of rank 2");
  }

  @Test
  void aFlippedBitIsDamage() throws IOException {
    Path file = Runs.lockStep(directory, 2000, 10, 100, 100).resolve(FileNames.rankFile(1));
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
    Check check = check(Window.ALL);
    assertThat(check.ok()).isFalse();
    assertThat(check.damage()).isNotEmpty();
    assertThat(Runs.report(directory).caveats()).anyMatch(caveat -> caveat.contains("damaged"));
  }
}
