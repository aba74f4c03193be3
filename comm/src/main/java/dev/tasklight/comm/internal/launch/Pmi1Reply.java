package dev.tasklight.comm.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;

/** What a PMI-1 server answers: a line of {@code name=value} pairs. */
record Pmi1Reply(String line) {
  private static final int LONGEST_LINE = 4096;

  interface Source {
    /** Waits for some bytes, puts them at the array's start, and returns how many. */
    int read(byte[] into) throws IOException;
  }

  /** Reads one reply, and throws if it says that the request failed. */
  static Pmi1Reply read(Source server) throws IOException {
    StringBuilder answer = new StringBuilder();
    byte[] piece = new byte[LONGEST_LINE];
    int end = -1;
    while (end < 0 && answer.length() <= LONGEST_LINE) {
      answer.append(new String(piece, 0, server.read(piece), UTF_8));
      end = answer.indexOf("\n");
    }
    Pmi1Reply reply = new Pmi1Reply(answer.toString().strip());
    if (end < 0 || end > LONGEST_LINE) {
      throw reply.refusal("sent more than " + LONGEST_LINE + " characters in");
    }
    if (reply.line.contains(" rc=") && !reply.field("rc").equals("0")) {
      throw reply.refusal("answered");
    }
    return reply;
  }

  String field(String name) throws IOException {
    for (String pair : line.split(" ", -1)) {
      if (pair.startsWith(name + "=")) {
        return pair.substring(name.length() + 1);
      }
    }
    throw refusal("gave no " + name + " in");
  }

  /** If the descriptor is not the launcher's after all, the line can be anything. */
  private IOException refusal(String deed) {
    return new IOException("the launcher's PMI server " + deed + " " + UserText.quote(line));
  }
}
