package dev.tasklight.analysis.internal.export.paje;

import dev.tasklight.analysis.internal.timeline.Slice;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines each state with a colour when it is first used. ViTE draws any other state black. */
final class StateValues {
  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<String> PALETTE =
      List.of(
          "0.0 0.45 0.7",
          "0.9 0.62 0.0",
          "0.0 0.62 0.45",
          "0.8 0.47 0.65",
          "0.34 0.71 0.91",
          "0.94 0.89 0.26",
          "0.84 0.37 0.0");

  private record State(String type, String name) {}

  private final Dialect dialect;
  private final Writer out;
  private final Map<State, String> aliases = new HashMap<>();
  private final Map<String, String> taskColors = new HashMap<>();
  private final Map<String, String> regionColors = new HashMap<>();

  StateValues(Dialect dialect, Writer out) {
    this.dialect = dialect;
    this.out = out;
  }

  /** The alias by which lines of this state type name the state. */
  String alias(String type, Slice.Kind kind, String name) throws IOException {
    State state = new State(type, dialect.quoted(name));
    String alias = aliases.get(state);
    if (alias == null) {
      alias = "_v" + aliases.size();
      aliases.put(state, alias);
      PajeLine.VALUE.write(out, alias, type, state.name(), '"' + color(kind, name) + '"');
    }
    return alias;
  }

  private String color(Slice.Kind kind, String name) {
    return switch (kind) {
      case TASK -> fromPalette(taskColors, name);
      case REGION -> fromPalette(regionColors, name);
      case IDLE -> "0.9 0.9 0.9";
      case RUNTIME -> "0.45 0.25 0.1";
      case FENCE, PAUSE -> "0.7 0.7 0.8";
      case GC -> "0.8 0.1 0.1";
    };
  }

  private static String fromPalette(Map<String, String> taken, String name) {
    String next = PALETTE.get(taken.size() % PALETTE.size());
    return taken.computeIfAbsent(name, fresh -> next);
  }
}
