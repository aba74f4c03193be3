package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.internal.config.Glob;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Answers for the counters of one rank. {@link DistributedCounterSet} writes the questions. */
public record CounterServer(Recorder recorder, CounterRegistry registry) {

  /** For each pattern, the counters that it matches. */
  public void find(FieldReader in, FieldWriter out) {
    registry.refresh();
    List<CounterId> all = registry.ids(in.flag());
    while (in.hasMore()) {
      Glob type = new Glob(in.text());
      Glob instance = new Glob(in.text());
      List<CounterId> found =
          all.stream()
              .filter(id -> type.matches(id.type()) && instance.matches(id.instance()))
              .toList();
      out.unsigned(found.size());
      found.forEach(id -> id.writeTo(out));
    }
  }

  /** For each counter, its values. Those that are printed go into this rank's trace as well. */
  public void read(FieldReader in, FieldWriter out) {
    CounterReader reader = CounterReader.valueOf(in.text());
    boolean reset = in.flag();
    while (in.hasMore()) {
      CounterId id = CounterId.readFrom(in);
      List<CounterValue> values = withSource(id, source -> source.read(nameOf(id), reader, reset));
      out.unsigned(values.size());
      for (CounterValue value : values) {
        out.text(value.label()).text(value.kind().name()).text(value.unit()).real(value.value());
        if (reader == CounterReader.LAUNCH) {
          recorder.sample(CounterSource.labelledName(value), value.unit(), value.value());
        }
      }
    }
  }

  public void reinit(FieldReader in) {
    CounterReader reader = CounterReader.valueOf(in.text());
    boolean reset = in.flag();
    while (in.hasMore()) {
      withSource(
          CounterId.readFrom(in),
          source -> {
            source.reinit(reader, reset);
            return List.of();
          });
    }
  }

  /** A user's counter that throws must not take the printing of the others with it. */
  private List<CounterValue> withSource(
      CounterId id, Function<CounterSource, List<CounterValue>> use) {
    try {
      return use.apply(Objects.requireNonNull(registry.find(id)));
    } catch (RuntimeException e) {
      recorder.warnOnce("counter " + nameOf(id) + " threw " + e + ", and is left out");
      return List.of();
    }
  }

  private String nameOf(CounterId id) {
    return id.nameOn(recorder.rank().rank());
  }
}
