package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.internal.config.CounterOptions;
import dev.tasklight.profile.internal.config.Output;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.trace.internal.support.Log;
import dev.tasklight.trace.internal.support.UserText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** The counters that the profile string asks for. It lives on rank 0, and prints for all. */
public final class CounterPrinter {
  private final Recorder recorder;
  private final CounterOptions options;
  private final DistributedCounterSet set;
  private final Output output;
  private final long startNs = System.nanoTime();
  private boolean printed;
  private boolean finished;

  public CounterPrinter(Recorder recorder, Peers peers, CounterOptions options) {
    this.recorder = recorder;
    this.options = options;
    set =
        new DistributedCounterSet(peers, recorder.timer(), CounterReader.LAUNCH, options.queries());
    output = new Output(options.output());
  }

  public void start() {
    set.startSampling();
    if (options.intervalNs() > 0) {
      recorder.timer().every(options.intervalNs(), this::printInterval);
    }
  }

  /** Prints before a reset, so that the intervals still add up, and after, to show the new set. */
  public synchronized void reinit(boolean reset) {
    if (finished) {
      return;
    }
    if (reset) {
      printInterval();
    }
    set.reinit(reset);
    printInterval();
  }

  public synchronized void finish() {
    finished = true;
    set.reinit(false);
    print();
    set.unmatched(plain -> true).forEach(Log::warn);
  }

  /** A whole number has no point, and no number has an exponent or a locale. */
  public static String number(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : Double.toString(value);
  }

  private synchronized void printInterval() {
    if (!finished && options.intervalNs() > 0) {
      // The program cannot know when the runtime makes counters, so those join without a reinit.
      set.find(printed);
      print();
    }
  }

  private void print() {
    List<CounterValue> values = set.read(options.reset());
    double seconds = (System.nanoTime() - startNs) / 1e9;
    StringBuilder text =
        new StringBuilder(options.csv() && !printed ? "time_s,name,value,unit\n" : "");
    int width =
        values.stream()
            .mapToInt(value -> CounterSource.labelledName(value).length())
            .max()
            .orElse(1);
    String format = options.csv() ? "%.6f,%s,%s,%s" : "%9.3f s  %-" + width + "s  %14s %s";
    for (CounterValue value : values) {
      if (value.name().startsWith("/statistics{") || value.name().startsWith("/arithmetics/")) {
        recorder.sample(value.name(), value.unit(), value.value());
      }
      double shown =
          options.csv() || Math.abs(value.value()) < 1 || Math.abs(value.value()) > 1e12
              ? value.value()
              : Math.rint(value.value() * 1000) / 1000;
      String line =
          String.format(
              Locale.ROOT,
              format,
              seconds,
              cell(CounterSource.labelledName(value)),
              number(shown),
              cell(value.unit()));
      text.append(line.stripTrailing()).append('\n');
    }
    output.write(text.toString(), printed);
    printed = true;
  }

  /** In a CSV, a spreadsheet must not take a user's text for a formula. */
  private String cell(String text) {
    if (!options.csv()) {
      return UserText.printable(text);
    }
    String inert = text.matches("(?s)[-=+@\\t\\r].*") ? "'" + text : text;
    return inert.matches("(?s).*[\",\\r\\n].*") ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
  }
}
