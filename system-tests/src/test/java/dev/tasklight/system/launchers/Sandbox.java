package dev.tasklight.system.launchers;

import dev.tasklight.system.support.Launching;
import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;

/**
 * A script of src/test/sh, running in namespaces of its own. Its traffic cannot leave them, and all
 * its processes end with it.
 */
final class Sandbox implements AutoCloseable {
  private final Path directory;
  private final Command.Running script;

  Sandbox(String name, Path directory) throws InterruptedException {
    Requires.root();
    Requires.program("ip");
    this.directory = directory;
    script =
        Command.of(
                Requires.program("unshare"),
                "--net",
                "--uts",
                "--pid",
                "--mount-proc",
                "--kill-child")
            .with(
                Command.checkout().resolve("system-tests/src/test/sh").resolve(name),
                Command.checkout())
            .in(directory)
            .start();
    try {
      Launching.awaitOutput(script, "ready");
    } catch (AssertionError | InterruptedException e) {
      script.close();
      throw e;
    }
  }

  /** A command that runs inside, in the sandbox's directory. */
  Command command(Object... words) {
    long init = script.process().children().findFirst().orElseThrow().pid();
    return Command.of("nsenter", "--target", init, "--net", "--uts", "--pid", "--mount", "--wd")
        .env("SLURM_CONF", directory.resolve("slurm.conf").toString())
        .with(words);
  }

  @Override
  public void close() {
    script.close();
    script.process().onExit().join();
  }
}
