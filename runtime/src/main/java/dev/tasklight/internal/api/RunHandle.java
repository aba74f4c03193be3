package dev.tasklight.internal.api;

import dev.tasklight.LongTarget;
import dev.tasklight.LongTemplate;
import dev.tasklight.Run;
import dev.tasklight.Sink;
import dev.tasklight.Target;
import dev.tasklight.Template;
import dev.tasklight.internal.codec.ScalarCodec;
import dev.tasklight.internal.model.InputSpec;
import dev.tasklight.internal.model.TemplateSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.task.Slot;
import java.util.Map;

record RunHandle(GraphRun run) implements Run {
  @Override
  public <K, V> void seed(Target<K, V> target, K key, V value) {
    run.seed(Handle.of(target), key, Slot.VALUE, value);
  }

  @Override
  public <V> void seed(LongTarget<V> target, long key, V value) {
    run.seed(Handle.of(target), key, Slot.VALUE, value);
  }

  @Override
  public <K, V> void seed(Target<K, V> target, K key, int slot, V value) {
    run.seed(Handle.of(target), key, Slot.numbered(slot), value);
  }

  @Override
  public <V> void seed(LongTarget<V> target, long key, int slot, V value) {
    run.seed(Handle.of(target), key, Slot.numbered(slot), value);
  }

  @Override
  public <K> void invoke(Template<K> template, K key) {
    run.seed(((SenderBuilder) template).spec.invocation, key, Slot.INVOKE, ScalarCodec.SIGNALLED);
  }

  @Override
  public void invoke(LongTemplate template, long key) {
    run.seed(((SenderBuilder) template).spec.invocation, key, Slot.INVOKE, ScalarCodec.SIGNALLED);
  }

  @Override
  public <K> void signal(Target<K, Void> target, K key) {
    run.seed(Handle.of(target), key, Slot.SIGNAL, ScalarCodec.SIGNALLED);
  }

  @Override
  public void signal(LongTarget<Void> target, long key) {
    run.seed(Handle.of(target), key, Slot.SIGNAL, ScalarCodec.SIGNALLED);
  }

  @Override
  public <K> void expect(Target<K, ?> target, K key, long count) {
    run.seed(Handle.of(target), key, Slot.EXPECT, Slot.count(count));
  }

  @Override
  public void expect(LongTarget<?> target, long key, long count) {
    run.seed(Handle.of(target), key, Slot.EXPECT, Slot.count(count));
  }

  @Override
  public void fence() {
    run.fence(GraphRun.Ending.FENCE);
  }

  @Override
  public void quiesce() {
    run.fence(GraphRun.Ending.QUIESCE);
  }

  @Override
  public void cancel() {
    run.fence(GraphRun.Ending.CANCEL);
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Map<K, V> take(Sink<K, V> sink) {
    return (Map<K, V>) run.take(specOf(sink));
  }

  @Override
  @SuppressWarnings("unchecked")
  public <K, V> Map<K, V> gather(Sink<K, V> sink, int root) {
    return (Map<K, V>) run.gather(specOf(sink), root);
  }

  @Override
  public long tasksRun() {
    return run.tasksRun();
  }

  @Override
  public void close() {
    run.close();
  }

  private static TemplateSpec specOf(Sink<?, ?> sink) {
    return ((InputSpec) Handle.of(sink)).template;
  }
}
