package dev.tasklight.testing;

import java.util.List;

/** For programs that listen on every interface: a network namespace that has only loopback. */
public final class PrivateNetwork {
  private PrivateNetwork() {}

  /** Starts a command line; append the program to run inside. */
  public static Command enter() {
    Requires.root();
    Requires.program("ip");
    return Command.of(
        Requires.program("unshare"),
        List.of("--net", "--uts", "sh", "-c"),
        "ip link set lo up && hostname localhost && exec \"$@\"",
        "sh");
  }
}
