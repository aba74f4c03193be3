package dev.tasklight.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tasklight script, in a copy of the checkout. */
class ScriptIT {
  @TempDir Path directory;
  private Path checkout;
  private Path link;

  @BeforeEach
  void copyCheckout() throws IOException {
    checkout = Files.createDirectory(directory.resolve("a check out"));
    Command.of(
            "sh",
            "-c",
            "tar -cf - --exclude=target --exclude=.git --exclude=node_modules . | tar -xmf - -C \"$0\"",
            checkout)
        .in(Command.checkout())
        .run()
        .outOrFail();
    link = Files.createSymbolicLink(directory.resolve("tl"), Path.of("a check out/tasklight"));
  }

  @Test
  void ranksThatStartAtOnceShareOneBuildWhichRunsTheDemo() throws IOException {
    Requires.program("mvn");
    List<Command.Running> ranks =
        Stream.generate(() -> Command.of(link, "classpath").within(Duration.ofMinutes(4)).start())
            .limit(3)
            .toList();
    try {
      List<Command.Result> results = ranks.stream().map(Command.Running::await).toList();
      assertThat(results).filteredOn(result -> result.err().contains("building")).hasSize(1);
      for (Command.Result result : results) {
        List<Path> jars = Stream.of(result.outOrFail().strip().split(":")).map(Path::of).toList();
        assertThat(jars).allSatisfy(jar -> assertThat(jar).isRegularFile().startsWith(checkout));
        assertThat(result.out())
            .contains("tasklight-runtime")
            .doesNotContain("picocli", "analysis");
      }
    } finally {
      ranks.forEach(Command.Running::close);
    }

    Command.of(link, "demo")
        .in(directory)
        .env("TASKLIGHT_JAVA_OPTS", Launching.QUICK_JVM)
        .run()
        .outOrFail();
    Launching.assertWhole(directory.resolve("tasklight-demo"));
    assertThat(checkout.resolve("cli/target/lib")).isDirectoryContaining("glob:**.jsa");
  }

  @Test
  void aReadOnlyCheckoutRunsOnceItIsBuilt() throws IOException {
    try (ReadOnly place = new ReadOnly(checkout)) {
      Command.Result unbuilt = place.command(link, "classpath").run();
      assertThat(unbuilt.exitCode()).isEqualTo(2);
      assertThat(unbuilt.err()).contains("cannot build", checkout.toString());
    }

    copyMavensJars();
    try (ReadOnly place = new ReadOnly(checkout)) {
      assertThat(place.command(link, "classpath").run().outOrFail().strip().split(":"))
          .allSatisfy(jar -> assertThat(Path.of(jar)).isRegularFile().startsWith(checkout));
    }
  }

  private void copyMavensJars() throws IOException {
    Files.createDirectories(checkout.resolve("cli/target"));
    Command.of(
            "cp",
            "-R",
            Command.checkout().resolve("cli/target/bin"),
            Command.checkout().resolve("cli/target/lib"),
            checkout.resolve("cli/target"))
        .run()
        .outOrFail();
  }

  @Test
  void buildsOnlyAfterASourceChangesAndReportsAFailure() throws IOException {
    Path bin = Files.createDirectory(directory.resolve("bin"));
    Files.writeString(bin.resolve("mvn"), "#!/bin/sh\necho '[ERROR] does not compile'\nexit 1\n")
        .toFile()
        .setExecutable(true);
    copyMavensJars();
    Command version = Command.of(link, "--version").env("PATH", bin + ":" + System.getenv("PATH"));
    assertThat(version.run().outOrFail()).matches("tasklight [0-9.]+\n");

    Path source = checkout.resolve("comm/pom.xml");
    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plus(Duration.ofDays(1))));
    Files.writeString(checkout.resolve("notes.md"), "not a source");
    assertThat(version.run().err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
    Command.Result failed = version.run();
    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("does not compile", "the build failed");
  }
}
