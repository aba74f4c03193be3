package dev.tasklight.cli.internal;

import static dev.tasklight.cli.internal.InProcess.tasklight;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import dev.tasklight.testing.synthetic.RingRun;
import dev.tasklight.trace.internal.format.FileNames;
import dev.tasklight.trace.internal.merge.Merger;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where {@code export} and {@code view} write, and what they refuse. */
class ExportCommandsTest {
  @TempDir Path directory;

  private Path trace(int ranks) {
    return RingRun.write(directory.resolve("run"), ranks, 2, RingRun.Fate.COMPLETES);
  }

  @Test
  void nothingButAnEarlierExportIsReplaced() throws IOException {
    Requires.program("otf2-print");
    Path trace = trace(1);
    Path kept =
        Files.writeString(
            Files.createDirectory(directory.resolve("notes")).resolve("keep.txt"), "mine");
    assertThat(
            tasklight("export", trace, "--format", "otf2", "-o", directory.resolve("notes.otf2"))
                .err())
        .contains("is in the way");
    assertThat(tasklight("export", trace, "--format", "csv", "-o", kept).err())
        .contains("a directory is needed");
    assertThat(
            tasklight(
                    "export", trace, "--format", "dot", "-o", trace.resolve(FileNames.rankFile(0)))
                .err())
        .contains("must not replace a trace");
    Path link = Files.createSymbolicLink(directory.resolve("link"), kept.getParent());
    assertThat(tasklight("export", trace, "--format", "otf2", "-o", link + ".otf2").err())
        .contains("is in the way");
    assertThat(link).isSymbolicLink();
    assertThat(kept).hasContent("mine");
  }

  @Test
  void viewRefusesOptionsThatDoNotGoWithServing() {
    Path trace = trace(1);
    assertThat(tasklight("view", trace, "--port", "8800").err()).contains("--port needs --serve");
    assertThat(tasklight("view", trace, "--serve", "--port", "70000").err()).contains("0 to 65535");
    assertThat(tasklight("view", trace, "--serve", "-o", "a.html").err()).contains("no --output");
  }

  @Test
  void aFormatIsTakenInAnyCaseAndAWrongOneGetsTheNearest() throws IOException {
    Path trace = trace(1);
    Path output = directory.resolve("export");
    assertThat(tasklight("export", trace, "--format", "perfeto", "-o", output).err())
        .contains("unknown format 'perfeto'; did you mean 'perfetto'?");
    assertThat(tasklight("export", trace, "--format", "xml", "-o", output).err())
        .contains("expected one of perfetto, chrome, paje");
    assertThat(output).doesNotExist();
    tasklight("export", trace, "--format", "Dot", "-o", output);
    assertThat(output).content().contains("digraph");
  }

  @Test
  void withoutLibotf2TheErrorSaysWhatToInstall() {
    Command.Result result =
        Command.java(
                Main.class.getName(),
                "export",
                trace(1),
                "--format",
                "otf2",
                "-o",
                directory.resolve("out"))
            .env("TASKLIGHT_OTF2_LIBRARY", directory.resolve("absent.so").toString())
            .run();
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains("absent.so could not be loaded", "otf2-tools")
        .hasLineCount(1);
    assertThat(directory.resolve("out")).doesNotExist();
  }

  @Test
  void thePageGoesBesideTheTraceAndNeverOverIt() throws IOException {
    Path merged = directory.resolve("job.tlt");
    Merger.merge(trace(3), merged);
    tasklight("view", merged).outOrFail();
    assertThat(directory.resolve("job.html"))
        .content(StandardCharsets.UTF_8)
        .startsWith("<!doctype html>");
    assertThat(tasklight("view", merged, "-o", merged).exitCode()).isEqualTo(2);
  }

  @Test
  void aSummaryIsCalledThatAndAWindowGetsAPageOfItsOwn() {
    Path large = RingRun.write(directory.resolve("large"), 4, 25_000, RingRun.Fate.COMPLETES);
    assertThat(tasklight("view", large).outOrFail()).contains("trace.html, a summary");
    assertThat(tasklight("view", large, "--from", "16us", "--to", "47us").outOrFail())
        .isEqualTo("Wrote " + large.resolve("trace-window.html") + "\n");
  }

  @Test
  void plainAndAWindowReachTheExporter() {
    Path trace = trace(2);
    Path output = directory.resolve("out");
    tasklight("export", trace, "--format", "paje", "-o", output).outOrFail();
    assertThat(output).content(StandardCharsets.UTF_8).contains("Footprint", "consume");
    tasklight("export", trace, "--format", "paje", "-o", output, "--plain").outOrFail();
    assertThat(output).content(StandardCharsets.UTF_8).doesNotContain("Footprint");
    tasklight("export", trace, "--format", "dot", "-o", output, "--ranks", 1).outOrFail();
    assertThat(output).content(StandardCharsets.UTF_8).contains("rank=1").doesNotContain("rank=0");
  }
}
