package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records of a program in a named module, with the runtime as the module dev.tasklight. */
class ModuleAccessTest {
  private static final String MAIN =
      """
      package app;

      import dev.tasklight.*;

      public class Main {
        public record Public(int i, int[] path) {}

        record Hidden(int i, int[] path) {}

        public static void main(String[] args) {
          int[] path = {4, 2};
          send(new Public(1, path));
          send(opened.Keys.make(path));
          send(new Hidden(1, path));
          send(new closed.Key(1));
        }

        @SuppressWarnings("unchecked")
        static <R> void send(R record) {
          Class<R> type = (Class<R>) record.getClass();
          try {
            World.inProcess(2, new String[] {"--threads=1"}, world -> {
              Graph g = world.graph("g");
              Sink<R, R> sink = g.sink("sink", type, Codecs.record(type)).keymap(k -> 1);
              try (Run run = g.start()) {
                if (world.rank() == 0) run.seed(sink, record, record);
                run.fence();
                R got = run.take(sink).get(record);
                if (got != null) System.out.println("arrived: " + got.getClass().getName());
              }
            });
          } catch (RuntimeException e) {
            System.out.println(e.getMessage());
          }
        }
      }
      """;

  @TempDir Path dir;

  @Test
  void aRecordIsReachedIfPublicOrOpenAndOtherwiseTheMessageSaysWhatToAdd() throws Exception {
    Path runtime = runtimeAsModule();
    Path app = dir.resolve("app");
    compile(
        app,
        runtime,
        write(
            "app/module-info.java",
            "module app { requires dev.tasklight; exports app; opens opened to dev.tasklight; }"),
        write("app/Main.java", MAIN),
        write("app/Key.java", "package closed; public record Key(int i) {}"),
        write(
            "app/Keys.java",
            """
            package opened;
            public class Keys {
              private record Key(int[] path) {}
              public static Object make(int[] path) { return new Key(path); }
            }
            """));

    Command.Result result =
        Command.java(
                "-XX:TieredStopAtLevel=1",
                "--module-path=" + runtime + File.pathSeparator + app,
                "--add-reads=dev.tasklight=ALL-UNNAMED",
                "--add-modules=ALL-DEFAULT",
                "--module=app/app.Main")
            .start()
            .await();

    assertThat(result.out().lines())
        .as(result.err())
        .containsExactly(
            "arrived: app.Main$Public",
            "arrived: opened.Keys$Key",
            "cannot reach the components of app.Main$Hidden; add 'opens app to dev.tasklight;'"
                + " to the module-info.java of app",
            "cannot reach the components of closed.Key; add 'opens closed to dev.tasklight;'"
                + " to the module-info.java of app");
  }

  /** A copy of the runtime's classes as a module that finds its libraries on the class path. */
  private Path runtimeAsModule() throws Exception {
    Path classes = Path.of(World.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path module = dir.resolve("runtime");
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.toList()) {
        Files.copy(file, module.resolve(classes.relativize(file)));
      }
    }
    compile(
        module,
        dir.resolve("none"),
        write("runtime/module-info.java", "module dev.tasklight { exports dev.tasklight; }"));
    return module;
  }

  private Path write(String name, String source) throws IOException {
    Path file = dir.resolve("src").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, source);
  }

  private static void compile(Path output, Path modulePath, Path... sources) {
    Stream<Object> options = Stream.of("-proc:none", "-d", output, "--module-path", modulePath);
    String[] arguments =
        Stream.concat(options, Stream.of(sources)).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
