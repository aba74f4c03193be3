package dev.tasklight.analysis;

import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.analysis.internal.window.Interval;
import dev.tasklight.analysis.internal.window.Landmarks;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.support.Quantities;
import dev.tasklight.trace.internal.support.Units;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window as the user wrote it. The parts that are given must all hold.
 *
 * @param from a time such as {@code 90s}, or the name of a mark, for its first occurrence
 * @param to the same; a mark stands for its last occurrence
 * @param phase from its first begin to its last end
 * @param epochs {@code 3}, {@code 2-5} or {@code 2-}, perhaps after {@code GRAPH:}
 * @param ranks such as {@code 0,2,4-7}
 */
public record WindowRequest(
    @Nullable String from,
    @Nullable String to,
    @Nullable String phase,
    @Nullable String epochs,
    @Nullable String ranks) {

  private static final Pattern RANGE =
      Pattern.compile("\\s*(\\d{1,18})\\s*(?:(-)\\s*(\\d{1,18})?\\s*)?");

  /** Whether any part is given, so that the window may be less than the whole trace. */
  public boolean isGiven() {
    return Stream.of(from, to, phase, epochs, ranks).anyMatch(Objects::nonNull);
  }

  /**
   * Finds the window in a trace.
   *
   * @throws BadRequestException if it is malformed, empty, or names what the trace lacks
   */
  public Window resolve(Trace trace) throws IOException {
    Landmarks landmarks = new Landmarks();
    if (phase != null || epochs != null || isMark(from) || isMark(to)) {
      trace.readLandmarks(landmarks);
    }
    Interval time =
        new Interval(
            from == null ? Long.MIN_VALUE : instant(from, landmarks).first(),
            to == null ? Long.MAX_VALUE : instant(to, landmarks).last());
    if (phase != null) {
      time = time.intersect(landmarks.phase(phase));
    }
    if (epochs != null) {
      int colon = epochs.lastIndexOf(':');
      Interval numbers = range(epochs.substring(colon + 1), "--epochs", "3, 2-5 or solver:2-");
      time =
          time.intersect(landmarks.epochs(colon < 0 ? null : epochs.substring(0, colon), numbers));
    }
    if (time.first() > trace.endNs()) {
      throw new BadRequestException(
          "the window starts at "
              + Units.time(time.first())
              + ", but the trace ends at "
              + Units.time(trace.endNs()));
    }
    if (time.last() < time.first()) {
      throw new BadRequestException(
          "the window is empty: it starts at "
              + Units.time(time.first())
              + " and ends at "
              + Units.time(time.last()));
    }
    return new Window(time.first(), time.last(), chosenRanks(trace.ranks().size()));
  }

  private static boolean isMark(@Nullable String text) {
    return text != null && Quantities.timeNs(text).isEmpty();
  }

  private static Interval instant(String text, Landmarks landmarks) {
    if (isMark(text)) {
      return landmarks.mark(text);
    }
    long timeNs = Quantities.timeNs(text).orElseThrow();
    return new Interval(timeNs, timeNs);
  }

  private Set<Integer> chosenRanks(int count) {
    Set<Integer> chosen = new HashSet<>();
    for (String part : ranks == null ? new String[0] : ranks.split(",", -1)) {
      Interval range = range(part, "--ranks", "0,2,4-7");
      long last =
          range.last() == Long.MAX_VALUE ? Math.max(range.first(), count - 1) : range.last();
      if (last >= count) {
        throw new BadRequestException(
            "the trace has no rank " + last + "; its last is " + (count - 1));
      }
      IntStream.rangeClosed((int) range.first(), (int) last).forEach(chosen::add);
    }
    return chosen;
  }

  private static Interval range(String text, String option, String example) {
    Matcher parts = RANGE.matcher(text);
    if (parts.matches()) {
      long first = Long.parseLong(parts.group(1));
      long open = parts.group(2) == null ? first : Long.MAX_VALUE;
      long last = parts.group(3) == null ? open : Long.parseLong(parts.group(3));
      if (first <= last) {
        return new Interval(first, last);
      }
    }
    throw new BadRequestException(
        option + " takes numbers or ranges such as " + example + ", not '" + text + "'");
  }
}
