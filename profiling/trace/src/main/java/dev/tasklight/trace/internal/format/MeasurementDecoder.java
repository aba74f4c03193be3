package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Measurement;
import dev.tasklight.trace.Step;
import dev.tasklight.trace.TracedTemplate;
import java.util.ArrayList;
import java.util.List;

/** Reads what {@link MeasurementWriter} wrote. */
record MeasurementDecoder(FieldReader in, Definitions definitions) {
  private static final Step[] STEPS = Step.values();

  static boolean knows(int tag) {
    return (tag >= Tags.TASK_TIME && tag <= Tags.LIMIT_WAIT)
        || (tag >= Tags.REGION_COUNTER && tag <= Tags.OTHER_THREADS);
  }

  /** The last two arguments are what a source is relative to. */
  Measurement read(int tag, long ownTasks, long lastOrdinal) {
    return switch (tag) {
      case Tags.TASK_TIME ->
          new Measurement.TaskTime(
              template(),
              amount(),
              amount(),
              amount(),
              amount(),
              amount(),
              amount(),
              amount(),
              lock());
      case Tags.STEPS -> steps(in.oneOf(STEPS), template());
      case Tags.DROPPED_SENDS -> new Measurement.DroppedSends(template(), name(), amount());
      case Tags.BACKLOG -> backlog(template());
      case Tags.PROCESS ->
          new Measurement.ProcessUse(amount(), amount(), amount(), amount(), amount());
      case Tags.COLLECTIVE -> new Measurement.Collective(name(), amount(), amount(), amount());
      case Tags.LIMIT_WAIT -> new Measurement.LimitWait(amount(), in.source(ownTasks, lastOrdinal));
      case Tags.CREDIT_WAIT -> new Measurement.CreditWait(in.id(), amount(), in.flag());
      case Tags.CORE_WAIT -> new Measurement.CoreWait(amount(), amount());
      case Tags.OTHER_THREADS -> new Measurement.OtherThreads(name(), amount(), amount());
      case Tags.STACK -> stack(in.id(), lock(), amount());
      default -> new Measurement.RegionCounter(definitions.counters.get(in.id()), in.signed());
    };
  }

  private Measurement steps(Step step, TracedTemplate template) {
    int input = Definitions.input(in, template);
    return new Measurement.Steps(step, template, input, amount(), amount(), amount(), in.flag());
  }

  private Measurement backlog(TracedTemplate template) {
    return new Measurement.Backlog(
        template, amount(), amount(), amount(), Definitions.input(in, template));
  }

  private Measurement stack(int stream, String lock, long waitedNs) {
    int bytes = in.id() >> 1;
    List<Measurement.Frame> frames = new ArrayList<>();
    for (int from = in.position(); in.position() - from < bytes; ) {
      frames.add(new Measurement.Frame(name(), in.id()));
    }
    return new Measurement.StackSample(stream, List.copyOf(frames), lock, waitedNs);
  }

  /** A count, a size or a duration. It is small enough that a few can be added. */
  private long amount() {
    long amount = in.unsigned();
    if (amount < 0 || amount > Blocks.MAX_TIME_NS) {
      throw new MalformedException("the measurement " + amount + " is out of range");
    }
    return amount;
  }

  private TracedTemplate template() {
    return definitions.shapes.get(in.id()).template;
  }

  private String name() {
    return definitions.names.get(in.id());
  }

  private String lock() {
    long id = in.signed();
    return id == MeasurementWriter.NO_LOCK ? "" : definitions.names.get(id);
  }
}
