package dev.tasklight.testing.exports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import dev.tasklight.testing.Requires;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads exports with pj_dump, otf2-print and Graphviz. */
public final class ToolReaders {
  private static final Pattern STATE =
      Pattern.compile("State, \\S+, Worker State, \\S+, \\S+, (\\S+), \\S+, (.*)");
  private static final Pattern REGION =
      Pattern.compile("REGION +(\\d+) +Name: \"(.*?)\" <\\d+> \\(Aka.*Role: (\\w+),.*");
  private static final Pattern EVENT = Pattern.compile("(ENTER|LEAVE) +(\\d+) +(\\d+) .*<(\\d+)>");
  private static final Pattern MESSAGE =
      Pattern.compile("MPI_(SEND|RECV) +(\\d+) +\\d+ +\\w+: (\\d+) .*Tag: (\\d+),.*");
  private static final Pattern LOCATION =
      Pattern.compile("LOCATION +(\\d+) .*Group: \"rank (\\d+)\".*");
  private static final Pattern STRING = Pattern.compile("STRING +\\d+ +\"(.*)\"");

  private ToolReaders() {}

  /** These tools may report an error and still exit with 0. */
  public static List<String> run(String program, Object... arguments) {
    Command.Result result = Command.of(Requires.program(program)).with(arguments).run();
    assertThat(result.err()).isEmpty();
    return result.outOrFail().lines().toList();
  }

  static ReadBack paje(Path file) {
    ReadBack found = new ReadBack().messages(0, 0, 0);
    for (String line : run("pj_dump", "-l", "9", file)) {
      Matcher state = STATE.matcher(line);
      if (state.matches() && !state.group(2).equals("Idle")) {
        found.task(state.group(2), Math.round(Double.parseDouble(state.group(1)) * 1e6));
      }
      found.paired += line.startsWith("Link, root, MPI communication, ") ? 1 : 0;
      found.sent += line.matches("Event, \\S+, MPI event type, \\S+, send") ? 1 : 0;
      found.received += line.matches("Event, \\S+, MPI event type, \\S+, receive") ? 1 : 0;
    }
    found.texts.addAll(run("pj_dump", "-u", file));
    return found.messages(found.sent + found.paired, found.received + found.paired, found.paired);
  }

  static ReadBack otf2(Path directory) {
    ReadBack found = new ReadBack();
    Map<String, String> templates = new HashMap<>();
    Set<String> idle = new HashSet<>();
    found.idleNs = 0;
    Map<String, String> rankOf = new HashMap<>();
    Map<String, Deque<Long>> stacks = new HashMap<>();
    Set<String> sends = new HashSet<>();
    Set<String> receives = new HashSet<>();
    for (String line : run("otf2-print", "-Werror", "-A", directory.resolve("traces.otf2"))) {
      match(STRING, line, string -> found.texts.add(string.group(1)));
      match(LOCATION, line, location -> rankOf.put(location.group(1), location.group(2)));
      match(
          REGION,
          line,
          region -> {
            if (region.group(3).equals("TASK")) {
              templates.put(region.group(1), region.group(2));
            } else if (region.group(2).equals("Idle")) {
              idle.add(region.group(1));
            }
          });
      match(
          EVENT,
          line,
          event -> {
            Deque<Long> stack = stacks.computeIfAbsent(event.group(2), fresh -> new ArrayDeque<>());
            long timeNs = Long.parseLong(event.group(3));
            if (event.group(1).equals("ENTER")) {
              stack.push(timeNs);
            } else {
              long ns = timeNs - stack.pop();
              found.idleNs += idle.contains(event.group(4)) ? ns : 0;
              Optional.ofNullable(templates.get(event.group(4)))
                  .ifPresent(name -> found.task(name, ns));
            }
          });
      match(
          MESSAGE,
          line,
          end -> {
            String here = rankOf.get(end.group(2));
            boolean fresh =
                end.group(1).equals("SEND")
                    ? sends.add(here + ">" + end.group(3) + "#" + end.group(4))
                    : receives.add(end.group(3) + ">" + here + "#" + end.group(4));
            assertThat(fresh).as(line).isTrue();
          });
    }
    assertThat(stacks.values()).allMatch(Deque::isEmpty, "every enter has its leave");
    return found.messages(
        sends.size(), receives.size(), sends.stream().filter(receives::contains).count());
  }

  static ReadBack dot(Path file) {
    ReadBack found = new ReadBack();
    found.hasDependencies = true;
    for (String line :
        run("gvpr", "N { print($.duration_ns, \" \", $.label) } E { print(\"edge\") }", file)) {
      if (line.equals("edge")) {
        found.dependencies++;
      } else {
        int gap = line.indexOf(' ');
        found.task(
            line.substring(gap + 1, line.indexOf('(')), Long.parseLong(line.substring(0, gap)));
      }
    }
    return found;
  }

  private static void match(Pattern pattern, String line, Consumer<Matcher> action) {
    Matcher matcher = pattern.matcher(line);
    if (matcher.matches()) {
      action.accept(matcher);
    }
  }
}
