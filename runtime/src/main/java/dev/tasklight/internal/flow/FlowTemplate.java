package dev.tasklight.internal.flow;

import dev.tasklight.Flow;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.task.MutationSampler;
import dev.tasklight.internal.task.OutOfLine;
import dev.tasklight.profile.internal.record.RecordedTemplate;
import dev.tasklight.trace.InputDefinition;
import dev.tasklight.trace.InputKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the tasks of one name share, or the loads of one family of data. */
final class FlowTemplate {
  // The places of a task's inputs in the trace.
  static final int READS = 0;
  static final int UPDATES = 1;

  private static final List<InputDefinition> INPUTS =
      List.of(
          new InputDefinition("reads", InputKind.GATHERS),
          new InputDefinition("updates", InputKind.GATHERS),
          new InputDefinition("earlier readers", InputKind.GATHERS));

  final String name;
  final Class<?> keyClass;
  final KeyType keyType;
  final RecordedTemplate recorded;
  final MutationSampler sampler;

  /** Null unless the job is traced. */
  final @Nullable PendingTasks pending;

  /** Null unless stacks are sampled. */
  private final @Nullable OutOfLine outOfLine;

  private FlowTemplate(FlowRun run, String name, Class<?> keyClass, List<InputDefinition> inputs) {
    this.name = GraphSpec.checkName(name);
    this.keyClass = keyClass;
    keyType = KeyType.of(keyClass);
    recorded = run.recorded.template(name, keyType.name(), keyType.fields(), inputs, false);
    sampler = new MutationSampler(run.services.checked());
    pending = run.services.recorder().measures() ? new PendingTasks() : null;
    outOfLine = run.services.recorder().samples() ? new OutOfLine(Flow.Body.class) : null;
  }

  static FlowTemplate ofTasks(FlowRun run, String name, Class<?> keyClass) {
    return new FlowTemplate(run, name, keyClass, INPUTS);
  }

  static FlowTemplate ofLoads(FlowRun run, String family, Class<?> keyClass) {
    return new FlowTemplate(run, "load " + family, keyClass, List.of());
  }

  void call(Flow.Body body, BodyStep task) throws Exception {
    if (outOfLine == null) {
      body.run(task);
    } else {
      outOfLine.call(body, task.key, task.bits, task);
    }
  }
}
