package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import dev.tasklight.testing.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows "In a Maven project" of the page on installing, with a local repository of its own. */
class MavenProjectIT {
  static final Page PAGE = new Page("docs/start/installing.md");

  /** A machine that has none of Maven's default plugins yet fetches them. */
  private static final Duration PATIENCE = Duration.ofMinutes(4);

  private static final String COPY_BUILT_LIBRARIES =
      "cp -R --parents pom.xml */pom.xml profiling/*/pom.xml"
          + " runtime/target/classes comm/target/classes profiling/*/target/classes \"$0\"";

  @TempDir Path directory;

  @Test
  void aProjectOutsideTheCheckoutRunsTracedUnderMpirun() throws IOException {
    Requires.program("mvn");
    Requires.program("mpirun");
    String options = "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repositoryWithoutTasklight();
    install(options);

    Path project = directory.resolve("paths");
    Path sources = Files.createDirectories(project.resolve("src/main/java"));
    Files.copy(Command.checkout().resolve("examples/Paths.java"), sources.resolve("Paths.java"));
    Files.writeString(project.resolve("pom.xml"), PAGE.blocks("xml").get(0));
    new Console(
            command ->
                command
                    .in(project)
                    .within(PATIENCE)
                    .env("MAVEN_OPTS", options)
                    .env("PATH", Command.checkout() + ":" + System.getenv("PATH"))
                    .env("OMPI_ALLOW_RUN_AS_ROOT", "1")
                    .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
                    .env("OMPI_MCA_rmaps_base_oversubscribe", "1")
                    .env("OMPI_MCA_oob_tcp_if_include", "lo")
                    .env("OMPI_MCA_btl_tcp_if_include", "lo"))
        .follow(PAGE.steps());

    assertThat(project.resolve("target/dependency").toFile().list())
        .allMatch(
            jar -> jar.matches("(tasklight-(runtime|comm|recorder|trace)|netty|jna|jctools)-.*"));
    assertRunsFromAShadedJar(project, options);
  }

  private static void assertRunsFromAShadedJar(Path project, String options) throws IOException {
    String page = PAGE.text();
    String build = page.substring(page.indexOf("<build>"), page.indexOf("</build>")) + "</build>";
    Path pom = project.resolve("pom.xml");
    Files.writeString(pom, Files.readString(pom).replace("</project>", build + "</project>"));
    Command.of("mvn", "-B", "-q", "package")
        .in(project)
        .within(PATIENCE)
        .env("MAVEN_OPTS", options)
        .run()
        .outOrFail();

    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Command job =
        Mpirun.OPEN_MPI
            .ranks(2)
            .with(java, "-XX:TieredStopAtLevel=1", "-cp", "target/paths-1.0.jar", "Paths");
    assertThat(job.with("--profile=report").in(project).run().outOrFail())
        .contains("118264581564861424 paths");
  }

  /** Installs the classes that this build has compiled, from a copy, so as not to disturb it. */
  private void install(String options) throws IOException {
    Path copy = Files.createDirectory(directory.resolve("checkout"));
    Command.of("sh", "-c", COPY_BUILT_LIBRARIES, copy).in(Command.checkout()).run().outOrFail();
    Command.of("mvn", "-B", "-q", "-Dquick", "-DskipTests", "install", "-pl", "runtime", "-am")
        .in(copy)
        .within(PATIENCE)
        .env("MAVEN_OPTS", options)
        .run()
        .outOrFail();
  }

  /** Links to all else in the user's repository, so that nothing is fetched twice. */
  private Path repositoryWithoutTasklight() throws IOException {
    Path users = Path.of(System.getProperty("repository"));
    Path own = directory.resolve("repository");
    linkAllBut("dev", users, own);
    linkAllBut("tasklight", users.resolve("dev"), own.resolve("dev"));
    return own;
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectory(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
