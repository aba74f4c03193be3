package dev.tasklight.system.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Mpirun;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that are modules themselves, and have Tasklight on the module path. */
class ModulesIT {
  private static final Path TASKLIGHT = Command.checkout().resolve("tasklight");
  private static final String OPEN =
      "module app { requires dev.tasklight; opens app to dev.tasklight; }";

  private static String libraries;

  @TempDir Path directory;

  @BeforeAll
  static void findLibraries() {
    libraries = Command.of(TASKLIGHT, "classpath").run().outOrFail().strip();
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI, mpi", "OPEN_MPI, tcp", "MPICH, tcp"})
  void anExampleRunsTraced(Mpirun mpirun, String transport) throws IOException {
    String path = compile(OPEN, "Paths", pathsExample());
    Path trace = directory.resolve("trace");

    Command.Result job =
        mpirun
            .ranks(2)
            .with(java(path, "Paths"))
            .with("--profile=trace(dir=" + trace + "),report")
            // Not an argument, since Open MPI rewrites the one after any that contains "cp".
            .env("TASKLIGHT_TRANSPORT", transport)
            .run();

    assertThat(job.outOrFail()).contains("118264581564861424 paths");
    assertThat(Command.of(TASKLIGHT, "report", trace).run().outOrFail())
        .contains("2 ranks", "900 tasks");
  }

  @Test
  void aKeyThatIsNotOpenToUsGetsTheLineToAdd() throws IOException {
    String path = compile("module app { requires dev.tasklight; }", "Paths", pathsExample());

    Command.Result job = Command.of(java(path, "Paths").toArray()).run();

    assertThat(job.exitCode()).isEqualTo(1);
    assertThat(job.err()).contains("opens app to dev.tasklight;");
  }

  @Test
  void aProgramWithNoGraphNeedsOnlyTheProfiler() throws IOException {
    String program =
        """
        public class Plain {
          public static void main(String[] args) {
            dev.tasklight.profile.Region.named("solve").enter().close();
          }
        }
        """;
    String path = compile("module app { requires dev.tasklight.profile; }", "Plain", program);

    Command.Result job =
        Command.of(java(path, "Plain").toArray()).env("TASKLIGHT_PROFILE", "report").run();

    assertThat(job.outOrFail() + job.err()).contains("solve");
  }

  @Test
  void onlyTheApiIsExportedToAll() {
    Path[] jars = Stream.of(libraries.split(":")).map(Path::of).toArray(Path[]::new);

    assertThat(
            ModuleFinder.of(jars).findAll().stream()
                .filter(module -> module.descriptor().name().startsWith("dev.tasklight"))
                .flatMap(module -> module.descriptor().exports().stream())
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source))
        .containsExactlyInAnyOrder("dev.tasklight", "dev.tasklight.profile", "dev.tasklight.trace");
  }

  /** Returns a module path that has the program, in the package and module {@code app}. */
  private String compile(String moduleInfo, String name, String program) throws IOException {
    Path descriptor = Files.writeString(directory.resolve("module-info.java"), moduleInfo);
    Path source = Files.writeString(directory.resolve(name + ".java"), "package app;\n" + program);
    Path classes = directory.resolve("classes");
    String[] arguments = {
      "-p", libraries, "-d", classes.toString(), descriptor.toString(), source.toString()
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    return classes + ":" + libraries;
  }

  private static List<Object> java(String modulePath, String name) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return List.of(java, "-XX:TieredStopAtLevel=1", "-p", modulePath, "-m", "app/app." + name);
  }

  private static String pathsExample() throws IOException {
    return Files.readString(Command.checkout().resolve("examples/Paths.java"));
  }
}
