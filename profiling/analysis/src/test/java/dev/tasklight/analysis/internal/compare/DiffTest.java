package dev.tasklight.analysis.internal.compare;

import static dev.tasklight.analysis.internal.Runs.MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tasklight.analysis.internal.Runs;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.render.DiffText;
import dev.tasklight.analysis.internal.render.Json;
import dev.tasklight.analysis.internal.render.SavedReport;
import dev.tasklight.analysis.internal.window.BadRequestException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffTest {
  @TempDir Path directory;
  private int runs;

  private Path fresh() {
    return directory.resolve("run" + runs++);
  }

  private RunFigures epochs(long... varyingMs) throws IOException {
    return new RunFigures(
        Runs.report(
            Runs.epochs(fresh(), 20 * MS, Arrays.stream(varyingMs).map(ms -> ms * MS).toArray())));
  }

  private static List<String> significant(Diff diff) {
    return diff.changes().stream().filter(Diff.Change::significant).map(Diff.Change::what).toList();
  }

  @Test
  void heapsAreShownWithAUnitUnlessThatHidesTheirDifference() {
    assertThat(heaps("16852189184", "8426356736, 512000000")).contains("16.9 GB  8.43 GB, 512 MB");
    assertThat(heaps("8426356736", "8426356737")).contains("8426356736  8426356737");
  }

  private static String heaps(String before, String after) {
    Diff.Change wall = new Diff.Change("wall", Diff.Kind.WALL, MS, MS, 0, 0, 0, false, false);
    List<Diff.SetupChange> setup = List.of(new Diff.SetupChange("max_heap", before, after));
    return DiffText.render(new Diff(1, 1, Diff.Noise.NONE, setup, wall, List.of()), false);
  }

  @Test
  void aSlowerTemplateComesBeforeTheLargerIdleTimeThatItCauses() throws IOException {
    RunFigures before = new RunFigures(Runs.report(Runs.lockStep(fresh(), 20, 0, MS, MS, MS, MS)));
    RunFigures after =
        new RunFigures(Runs.report(Runs.lockStep(fresh(), 20, 0, 3 * MS, MS, MS, MS)));
    Diff diff = Differ.of(List.of(before), List.of(after));
    assertThat(diff.noise()).isEqualTo(Diff.Noise.NONE);
    assertThat(diff.changes().get(0))
        .isEqualTo(
            new Diff.Change(
                "template step",
                Diff.Kind.TEMPLATE,
                80 * MS,
                120 * MS,
                0,
                32 * MS,
                48 * MS,
                true,
                false));
    assertThat(significant(diff)).contains("idle producer (step)");
  }

  @Test
  void aSlowerLinkPutsItsEdgeFirst() throws IOException {
    RunFigures before = new RunFigures(Runs.report(Runs.lockStep(fresh(), 20, 1000, MS, MS)));
    RunFigures after = new RunFigures(Runs.report(Runs.lockStep(fresh(), 20, MS, MS, MS)));
    assertThat(significant(Differ.of(List.of(before), List.of(after))))
        .startsWith("edge step -> step.in");
    assertThat(DiffText.render(Differ.of(List.of(before), List.of(after)), false))
        .contains("An edge's time is the summed latency");
  }

  @Test
  void theSameChangeIsSignificantAmongSteadyEpochsAndNotAmongNoisyOnes() throws IOException {
    Diff steady = Differ.of(List.of(epochs(40, 41, 39, 40)), List.of(epochs(52, 53, 51, 52)));
    Diff noisy = Differ.of(List.of(epochs(20, 60, 25, 55)), List.of(epochs(72, 32, 67, 37)));
    assertThat(steady.noise()).isEqualTo(Diff.Noise.EPOCHS);
    assertThat(significant(steady))
        .startsWith("template varying")
        .doesNotContain("template steady");
    assertThat(significant(noisy)).isEmpty();
    assertThat(DiffText.render(noisy, false)).containsPattern("template varying .* inconclusive");
  }

  @Test
  void unlikeEpochsAreNotNoise() throws IOException {
    Report before = Runs.report(Runs.epochs(fresh(), MS, MS, 30 * MS, MS));
    Report after = Runs.report(Runs.epochs(fresh(), 3 * MS, 3 * MS, 90 * MS, 3 * MS));
    Diff diff = Differ.of(List.of(new RunFigures(before)), List.of(new RunFigures(after)));
    assertThat(diff.noise()).isEqualTo(Diff.Noise.EPOCHS);
    assertThat(significant(diff)).startsWith("template varying");
  }

  @Test
  void aThirdRunDoesNotHideWhatTwoShowed() throws IOException {
    Diff.Change wall = Differ.of(List.of(epochs(10)), List.of(epochs(38), epochs(42))).wall();
    assertThat(wall.significant()).isTrue();
    assertThat(List.of(wall.lowNs(), wall.highNs())).containsExactly(25 * MS, 35 * MS);
  }

  @Test
  void runsThatDisagreeAreInconclusive() throws IOException {
    Diff diff = Differ.of(List.of(epochs(10)), List.of(epochs(10), epochs(42)));
    assertThat(diff.wall().significant()).isFalse();
    assertThat(DiffText.render(diff, false)).contains("(-10.0% to +116.7%), which is inconclusive");
  }

  @Test
  void repeatedRunsGiveTheNoiseByStudentsT() throws IOException {
    List<RunFigures> before = List.of(epochs(49), epochs(50), epochs(51));
    Diff slower = Differ.of(before, List.of(epochs(54), epochs(55), epochs(56)));
    assertThat(slower.noise()).isEqualTo(Diff.Noise.RUNS);
    assertThat(slower.wall().noiseNs())
        .isEqualTo(Math.round(4.604094871 * MS * Math.sqrt(2.0 / 3)));
    assertThat(significant(slower)).containsExactly("template varying");
    assertThat(significant(Differ.of(before, List.of(epochs(45), epochs(55), epochs(65)))))
        .isEmpty();
  }

  @Test
  void whatDiffersInTheSetUpIsListedButNotTheProcessId() throws IOException {
    List<RunFigures> sides = new ArrayList<>();
    for (int side = 1; side <= 2; side++) {
      String value = "v" + side;
      sides.add(
          new RunFigures(
              Runs.report(
                  Runs.write(
                      fresh(),
                      1,
                      side,
                      run -> {
                        run.rank(0).definitions().setup("jvm", value);
                        run.rank(0).definitions().setup("pid", value);
                        run.rank(0).definitions().metadata("tile", value);
                      }))));
    }
    assertThat(Differ.of(sides.subList(0, 1), sides.subList(1, 2)).setupChanges())
        .containsExactly(
            new Diff.SetupChange("jvm", "v1", "v2"),
            new Diff.SetupChange("metadata tile", "v1", "v2"),
            new Diff.SetupChange("threads", "1", "2"));
  }

  private Path saved(Report report, UnaryOperator<String> edit, Charset charset)
      throws IOException {
    StringWriter json = new StringWriter();
    Json.write(report, json);
    return Files.writeString(fresh(), edit.apply(json.toString()), charset);
  }

  @Test
  void aSavedReportWithAByteOrderMarkAndCrlfEqualsItsTrace() throws IOException {
    Report report = Runs.report(Runs.handOver(fresh()));
    Path saved = saved(report, json -> "\uFEFF" + json.replace("\n", "\r\n"), UTF_8);

    assertThat(SavedReport.isAt(saved)).isTrue();
    Diff diff =
        Differ.of(
            List.of(new RunFigures(SavedReport.read(saved))), List.of(new RunFigures(report)));
    assertThat(diff.setupChanges()).isEmpty();
    assertThat(diff.changes())
        .isNotEmpty()
        .allMatch(change -> change.beforeNs() == change.afterNs());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void aSavedReportInAnotherEncodingIsToldToBeSavedAsUtf8(String charset) throws IOException {
    Report report = Runs.report(Runs.handOver(fresh()));
    Path saved = saved(report, json -> "\uFEFF" + json, Charset.forName(charset));

    assertThat(SavedReport.isAt(saved)).isTrue();
    assertThatThrownBy(() -> SavedReport.read(saved)).hasMessageContaining("not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"finished", "regions", "critical_path", "notes", "metadata"})
  void aSavedReportOfAnotherVersionMayHaveOtherKeys(String key) throws IOException {
    Report report = Runs.report(Runs.handOver(fresh()));
    Path saved = saved(report, json -> json.replace('"' + key + '"', "\"unknown\""), UTF_8);

    RunFigures figures = new RunFigures(SavedReport.read(saved));
    assertThat(Differ.of(List.of(figures), List.of(new RunFigures(report))).setupChanges())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "wall_ns, wall_ns",
    "worker_time, worker_time",
    "latency, messages",
    "cause, idle_causes"
  })
  void aSavedReportThatLacksATotalIsRefusedByName(String key, String named) throws IOException {
    Report report = Runs.report(Runs.handOver(fresh()));
    Path saved = saved(report, json -> json.replace('"' + key + '"', "\"unknown\""), UTF_8);

    assertThatThrownBy(() -> SavedReport.read(saved))
        .isInstanceOf(BadRequestException.class)
        .hasMessageContaining(named);
  }

  @Test
  void manyRunsNarrowTheNoiseBeyondFifteenDegreesOfFreedom() throws IOException {
    List<RunFigures> side = new ArrayList<>();
    side.addAll(Collections.nCopies(8, epochs(49)));
    side.addAll(Collections.nCopies(8, epochs(51)));

    // Tables give 2.750 for 30 degrees of freedom.
    assertThat((double) Differ.of(side, side).wall().noiseNs())
        .isCloseTo(2.750 * MS * Math.sqrt(32.0 / 30 / 8), withinPercentage(0.01));
  }
}
