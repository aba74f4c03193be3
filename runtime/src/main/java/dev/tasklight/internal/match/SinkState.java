package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.profile.internal.record.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a sink has received on this rank. Values can be taken once a fence has covered them. */
final class SinkState {
  /** What a folding sink has made of a key's values since the last fence, and the first of them. */
  private record Folding(Activation first, FoldState state) {}

  private final KeyType keyType;

  /**
   * No task runs here to verify a sealed value, so that is done when its thread brings the next
   * one. Each entry verifies its thread's latest value.
   */
  private final Map<Thread, Runnable> arrivedChecks = new HashMap<>();

  /** The checks that were left at a fence. They run once later values are fenced, or at a take. */
  private List<Runnable> fencedChecks = List.of();

  private final Map<Object, Folding> folding;
  private Map<Object, Object> arrived;
  private Map<Object, Object> fenced;

  SinkState(KeyType keyType) {
    this.keyType = keyType;
    folding = new KeyedMap<>(keyType);
    arrived = new KeyedMap<>(keyType);
    fenced = new KeyedMap<>(keyType);
  }

  void add(Activation send, ThreadContext context) {
    if (send.inlet.folds) { // Outside this sink's lock, since a fold may take long.
      foldOf(send).accept(send, send.carried(), send.source0, context);
    } else {
      put(send);
    }
  }

  private synchronized FoldState foldOf(Activation send) {
    return folding
        .computeIfAbsent(
            send.key, key -> new Folding(send, new FoldState(FoldState.UNKNOWN, Source.NONE)))
        .state();
  }

  private synchronized void put(Activation send) {
    Runnable previous =
        arrivedChecks.isEmpty() ? null : arrivedChecks.remove(Thread.currentThread());
    if (previous != null) {
      previous.run();
    }
    Object value = send.carried();
    if (value instanceof SealedValue sealed) {
      arrivedChecks.put(Thread.currentThread(), () -> sealed.open(send));
      value = sealed.seal().value();
    }
    if (fenced.containsKey(send.key)
        || arrived.put(send.key, send.inlet.changeable(value)) != null) {
      throw Fault.of(send, "got a second value before the first was taken from the sink");
    }
  }

  synchronized void publish() {
    for (Folding fold : folding.values()) {
      Activation first = fold.first();
      Object result = fold.state().result();
      fenced.merge(
          first.key,
          result instanceof SealedValue sealed ? sealed.open(first) : result,
          (earlier, later) -> FoldState.combine(first, earlier, later));
    }
    folding.clear();
    if (arrived.isEmpty()) {
      return;
    }
    verifyFenced();
    fencedChecks = List.copyOf(arrivedChecks.values());
    arrivedChecks.clear();
    if (fenced.isEmpty()) {
      fenced = arrived;
    } else {
      fenced.putAll(arrived);
    }
    arrived = new KeyedMap<>(keyType);
  }

  synchronized Map<Object, Object> take() {
    verifyFenced();
    Map<Object, Object> taken = fenced;
    fenced = new KeyedMap<>(keyType);
    return taken;
  }

  private void verifyFenced() {
    fencedChecks.forEach(Runnable::run);
    fencedChecks = List.of();
  }
}
