package dev.tasklight.trace.internal.format;

import dev.tasklight.trace.Activity;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedRegion;
import dev.tasklight.trace.TracedThread;

/** A span that has begun on a stream, and how to tell a visitor of its two ends. Reused. */
public final class OpenSpan {
  private static final Activity[] ACTIVITIES = Activity.values();

  int tag;
  int id;

  /** A task's ordinal, an iteration or an epoch. */
  long argument;

  long rawBeginNs;

  /** A TaskView, Activity, TracedRegion or name, by tag. */
  Object subject = "";

  /** Becomes a span other than a task. */
  void set(int newTag, int newId, long newArgument, long beginNs, Definitions definitions) {
    Object newSubject =
        switch (newTag) {
          case Tags.ACTIVITY -> activity(newId);
          case Tags.REGION, Tags.ITERATION -> definitions.regions.get(newId);
          case Tags.FENCE, Tags.GC -> definitions.names.get(newId);
          case Tags.PAUSE -> "";
          default -> throw new MalformedException("there is no span of type " + newTag);
        };
    set(newTag, newId, newArgument, beginNs, newSubject);
  }

  void set(int newTag, int newId, long newArgument, long beginNs, Object newSubject) {
    tag = newTag;
    id = newId;
    argument = newArgument;
    rawBeginNs = beginNs;
    if (subject != newSubject) {
      subject = newSubject;
    }
  }

  public OpenSpan copy() {
    OpenSpan copy = new OpenSpan();
    copy.set(tag, id, argument, rawBeginNs, subject);
    return copy;
  }

  /** When it began, on its rank's own clock. */
  public long rawBeginNs() {
    return rawBeginNs;
  }

  public boolean isSameAs(OpenSpan other) {
    return tag == other.tag
        && id == other.id
        && argument == other.argument
        && rawBeginNs == other.rawBeginNs;
  }

  public void begin(TraceVisitor visitor, TracedThread thread, long timeNs) {
    switch (tag) {
      case Tags.TASK -> {
        TaskView task = (TaskView) subject;
        task.beginNs = timeNs;
        visitor.taskBegin(thread, timeNs, task);
      }
      case Tags.ACTIVITY -> visitor.activityBegin(thread, timeNs, (Activity) subject);
      case Tags.FENCE -> visitor.fenceBegin(thread, timeNs, (String) subject, argument);
      case Tags.GC -> visitor.gcBegin(thread, timeNs, (String) subject);
      case Tags.PAUSE -> visitor.pauseBegin(thread, timeNs);
      default -> visitor.regionBegin(thread, timeNs, (TracedRegion) subject, argument);
    }
  }

  public void end(TraceVisitor visitor, TracedThread thread, long timeNs, Ending ending) {
    switch (tag) {
      case Tags.TASK -> visitor.taskEnd(thread, timeNs, (TaskView) subject, ending);
      case Tags.ACTIVITY -> visitor.activityEnd(thread, timeNs, (Activity) subject, ending);
      case Tags.FENCE -> visitor.fenceEnd(thread, timeNs, (String) subject, argument, ending);
      case Tags.GC -> visitor.gcEnd(thread, timeNs, (String) subject);
      case Tags.PAUSE -> visitor.pauseEnd(thread, timeNs);
      default -> visitor.regionEnd(thread, timeNs, (TracedRegion) subject, argument, ending);
    }
  }

  private static Activity activity(int code) {
    if (code >= ACTIVITIES.length) {
      throw new MalformedException("there is no activity " + code);
    }
    return ACTIVITIES[code];
  }
}
