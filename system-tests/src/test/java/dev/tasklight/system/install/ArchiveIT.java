package dev.tasklight.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Jdk;
import dev.tasklight.testing.Requires;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mvn package} gives besides the jars. */
class ArchiveIT {
  private static final String VERSION = System.getProperty("version");

  @TempDir Path directory;

  private static Path built(String file) {
    Path path = Command.checkout().resolve(file);
    Requires.that(
        System.getProperty("quick") == null || Files.exists(path), "-Dquick makes no " + file);
    return path;
  }

  private Path unpackInto(String name) throws IOException {
    Path place = Files.createDirectory(directory.resolve(name));
    Path archive = built("cli/target/tasklight-" + VERSION + ".tar.gz");
    Command.of("tar", "-xzf", archive, "-C", place).run().outOrFail();
    return place.resolve("tasklight-" + VERSION);
  }

  @Test
  void theDemoRunsThroughALinkToAReadOnlyPathWithSpaces() throws IOException {
    Path installed = unpackInto("our shared tools");
    Path link =
        Files.createSymbolicLink(
            directory.resolve("tl"), directory.relativize(installed.resolve("bin/tasklight")));
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    String cache = directory.resolve("a cache").toString();
    // JDK 17 shares no class of a jar whose path has a space. ScriptIT runs the demo on it.
    String jdk = Jdk.JDK_25.home().toString();

    try (ReadOnly place = new ReadOnly(installed)) {
      String out =
          place
              .command(link, "demo")
              .env("XDG_CACHE_HOME", cache)
              .env("JAVA_HOME", jdk)
              .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM + " -Djava.io.tmpdir=" + temporary)
              .run()
              .outOrFail();
      assertThat(out).contains("ranks: 2").containsPattern("(?s)tasklight report.*GEMM");
      Path page = Path.of(out.substring(out.indexOf("Wrote ") + "Wrote ".length()).strip());
      assertThat(page).startsWith(temporary).content().contains("<html");
      Launching.assertWhole(page.getParent());

      assertThat(Path.of(cache, "tasklight")).isDirectoryContaining("glob:**.jsa");
      assertThat(
              place
                  .command(link, "example", "chain", "--n", 10)
                  .env("XDG_CACHE_HOME", cache)
                  .env("JAVA_HOME", jdk)
                  .env("TASKLIGHT_JAVA_OPTS", "-Xlog:class+load")
                  .run()
                  .outOrFail()
                  .lines())
          .filteredOn(line -> line.contains(" dev.tasklight.World source:"))
          .singleElement()
          .asString()
          .endsWith("shared objects file");
      assertThat(
              place
                  .command(link, "report", page.getParent())
                  .env("XDG_CACHE_HOME", cache)
                  .env("JAVA_HOME", jdk)
                  .env("TASKLIGHT_JAVA_OPTS", "-Xlog:class+load")
                  .run()
                  .outOrFail())
          .contains("ExecutedGraph source: shared objects file");
    }
  }

  @Test
  void everyJarThatIsNotOursIsListedWithItsLicence() throws IOException {
    Path installed = unpackInto("tools");
    List<String> artifacts =
        Stream.of(installed.resolve("lib").toFile().list())
            .filter(jar -> !jar.startsWith("tasklight-"))
            .map(jar -> ":" + jar.replace(".jar", ":"))
            .toList();
    assertThat(artifacts).contains(":jna:");
    assertThat(installed.resolve("THIRD-PARTY.txt")).content().contains(artifacts);
  }

  @Test
  void theExamplesComeAsSourcesAndNoJarHoldsThemOrTestSupport() throws IOException {
    Path installed = unpackInto("tools");
    assertThat(installed.resolve("examples").toFile().list())
        .contains("Paths.java")
        .containsExactlyInAnyOrder(
            Command.checkout().resolve("examples").toFile().list((d, n) -> n.endsWith(".java")));
    for (File jar : installed.resolve("lib").toFile().listFiles((d, n) -> n.endsWith(".jar"))) {
      assertThat(entries(jar.toPath()))
          .as(jar.getName())
          .doesNotContain("Paths.class")
          .noneMatch(entry -> entry.matches("(dev/tasklight/testing|org/junit|org/assertj)/.*"));
    }
  }

  @Test
  void aJobRunsWithNowhereToKeepAClassArchive() throws IOException {
    Path installed = unpackInto("tools");
    try (ReadOnly place = new ReadOnly(installed)) {
      Command.Result job =
          place
              .command("bin/tasklight", "example", "chain", "--n", 10)
              .env("XDG_CACHE_HOME", installed.toString())
              .run();
      assertThat(job.outOrFail()).contains("tasks: 10");
      assertThat(job.err()).isEmpty();
    }

    Path copy = Files.copy(installed.resolve("bin/tasklight"), directory.resolve("tasklight"));
    Command.Result lost = Command.of(copy, "demo").run();
    assertThat(lost.exitCode()).isEqualTo(2);
    assertThat(lost.err()).contains("link to bin/tasklight");
  }

  @ParameterizedTest
  @CsvSource({
    "runtime, dev/tasklight/World",
    "profiling/recorder, dev/tasklight/profile/Region",
    "profiling/trace, dev/tasklight/trace/Trace"
  })
  void aLibraryHasItsSourcesAndTheJavadocOfItsApiAlone(Path module, String type)
      throws IOException {
    String stem = module + "/target/tasklight-" + module.getFileName() + "-" + VERSION;
    assertThat(entries(built(stem + "-sources.jar"))).contains(type + ".java");
    assertThat(entries(built(stem + "-javadoc.jar")))
        .anyMatch(entry -> entry.endsWith("/" + type + ".html"))
        .noneMatch(entry -> entry.contains("internal"));
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
