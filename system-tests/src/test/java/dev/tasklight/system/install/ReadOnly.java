package dev.tasklight.system.install;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;

/** Makes a tree read-only until it is closed. */
final class ReadOnly implements AutoCloseable {
  private final Path tree;

  ReadOnly(Path tree) {
    this.tree = tree;
    Command.of("chmod", "-R", "a-w", tree).run().outOrFail();
  }

  /** A command that runs in the tree and cannot write to it, even as root. */
  Command command(Object... words) {
    Command command = Command.of().in(tree);
    if ("root".equals(System.getProperty("user.name"))) {
      command.with(
          Requires.program("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-dac_override");
    }
    return command.with(words);
  }

  @Override
  public void close() {
    Command.of("chmod", "-R", "u+w", tree).run().outOrFail();
  }
}
