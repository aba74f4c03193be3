package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.World;
import dev.tasklight.internal.schedule.Scheduler;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankTest {
  /** Once set, it keeps rank 1 from making its workers, as a thread limit would. */
  private static final class Saboteur extends InheritableThreadLocal<Boolean> {
    @Override
    protected Boolean childValue(Boolean inherited) {
      String scheduler = Scheduler.class.getName();
      if (Thread.currentThread().getName().equals("tasklight-1-main")
          && StackWalker.getInstance()
              .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(scheduler)))) {
        throw new IllegalStateException("planted");
      }
      return inherited;
    }
  }

  @Test
  void aRankThatCannotStartStillAnswersForTheReport(@TempDir Path directory) {
    Path report = directory.resolve("report.txt");
    String[] args = {"--threads=1", "--profile=report(output=" + report + ")"};
    Saboteur saboteur = new Saboteur();
    saboteur.set(true);
    try {
      assertThatThrownBy(() -> World.inProcess(2, args, World::barrier))
          .hasMessageContaining("planted");
    } finally {
      saboteur.remove();
    }
    assertThat(report).content().contains("Max time/rank");
  }
}
