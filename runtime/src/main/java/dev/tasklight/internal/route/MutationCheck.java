package dev.tasklight.internal.route;

import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.match.GatherState;
import dev.tasklight.internal.match.SealedValue;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import dev.tasklight.internal.task.Inlet;
import dev.tasklight.internal.task.MutationSampler;
import dev.tasklight.trace.InputKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Checks that one task changes neither its read-only inputs nor what it has sent. Nobody else may
 * change those while it runs either, since takers get its objects only after its body has returned.
 *
 * <p>It has a lock since an asynchronous task may send while a worker delivers what it flushed.
 */
public final class MutationCheck {
  // A generator may flush more than the heap holds, so only its latest values stay under watch.
  private static final int MOST_FLUSHED = 1024;
  private static final long MOST_FLUSHED_BYTES = 4 << 20;

  /** A value up to this size is verified whenever it is sent again. */
  private static final long SMALL_BYTES = 256;

  /** An allowance for the work that lies outside the timed steps, such as reading the clock. */
  private static final long UNTIMED_NS = 100;

  /** A value that must not change, and the input that it came from or was first sent to. */
  private static final class Watched {
    final Inlet inlet;
    final Seal seal;
    long sends;

    Watched(Inlet inlet, Object value) {
      this.inlet = inlet;
      seal = Seal.of(inlet.codec, inlet.mutability, value);
    }
  }

  private final long beginNs = System.nanoTime();
  private final Activation task;
  private final MutationSampler sampler;
  private final List<Watched> inputs = new ArrayList<>();
  private final List<Watched> staged = new ArrayList<>();
  private final Queue<Watched> flushed = new ArrayDeque<>();
  private final IdentityHashMap<Object, Watched> sentByValue = new IdentityHashMap<>();

  /** Found during a send, but thrown later, where the body cannot catch it. */
  private @Nullable Watched changedBetweenSends;

  private long flushedBytes;
  private long sealedBytes;
  private long spentNs;
  private long waitedNs;

  private MutationCheck(Activation task) {
    this.task = task;
    sampler = Objects.requireNonNull(task.template.sampler);
  }

  /** Seals the read-only inputs of a task whose body is about to run. */
  public static MutationCheck begin(Activation task) {
    MutationCheck check = new MutationCheck(task);

    for (Inlet inlet : task.template.inlets) {
      if (inlet.isReadOnly() && inlet.isMutable()) {
        Object input = Objects.requireNonNull(task.value(inlet.index));
        List<?> values = inlet.kind == InputKind.GATHERS ? (GatherState) input : List.of(input);
        values.forEach(value -> check.inputs.add(check.watch(inlet, value)));
      }
    }
    check.charge(check.beginNs);
    return check;
  }

  synchronized void noteSent(Activation send) {
    if (!send.inlet.isMutable()) {
      return;
    }
    long sinceNs = System.nanoTime();
    Watched sent = sentByValue.get(send.carried());
    if (sent == null) {
      sent = watch(send.inlet, send.carried());
      sentByValue.put(send.carried(), sent);
      staged.add(sent);
    } else if (isDueAgain(sent) && sent.seal.isBroken()) {
      changedBetweenSends = sent;
    }
    sent.sends++;
    charge(sinceNs);
  }

  /** Verifies what a flush is about to deliver. */
  public synchronized void verifyStaged() {
    long sinceNs = System.nanoTime();
    verifySent(staged);
    for (Watched sent : staged) {
      flushed.add(sent);
      flushedBytes += sent.seal.bytes();
    }
    staged.clear();
    while (!sampler.picksEveryTask() && holdsTooMuch()) {
      Watched oldest = flushed.remove();
      verifySent(List.of(oldest));
      sentByValue.remove(oldest.seal.value());
      flushedBytes -= oldest.seal.bytes();
    }
    charge(sinceNs);
  }

  /** Leaves out the time that an asynchronous task waited, which does not pay for checks. */
  void discount(long waitNs) {
    waitedNs += waitNs;
  }

  /** Verifies everything, once the body has returned and before its last sends are delivered. */
  public void end() {
    long sinceNs = System.nanoTime();
    for (Watched input : inputs) {
      if (input.seal.isBroken()) {
        throw Fault.of(
            task,
            ("changed its read-only input '" + input.inlet.name + "' (or another holder of the")
                + " same value did, meanwhile); declare it with takes, or change a copy");
      }
    }
    verifySent(flushed);
    verifySent(staged);
    long bodyNs = sinceNs - beginNs - spentNs - waitedNs;
    charge(sinceNs);
    sampler.checked(sealedBytes, spentNs, bodyNs);
  }

  /**
   * Seals an object so that its receivers on this rank verify it before they run. That is the first
   * and the last of them, or all in checked mode.
   */
  synchronized void sealForReceivers(SendGroup group) {
    Watched sent = sentByValue.get(group.value);
    for (int i = 0; sent != null && i < group.local.size(); i++) {
      Activation send = group.local.get(i);
      boolean chosen = i == 0 || i == group.local.size() - 1 || sampler.picksEveryTask();
      // Nobody else has the copy that a taker was given, or that a fold is about to make.
      boolean keepsObject = send.value0 == group.value && (send.owned || !send.inlet.folds);
      if (chosen && send.inlet.isMutable() && keepsObject) {
        send.value0 = new SealedValue(sent.seal, task, send.inlet);
      }
    }
  }

  private Watched watch(Inlet inlet, Object value) {
    Watched watched = new Watched(inlet, value);
    sealedBytes += watched.seal.bytes();
    inlet.noteChecked(watched.seal.bytes());
    return watched;
  }

  /**
   * A reused buffer may end as it began, so it is verified between sends too. For a large one that
   * happens ever more rarely, or a broadcast would read it once for each key.
   */
  private static boolean isDueAgain(Watched sent) {
    return sent.seal.bytes() <= SMALL_BYTES || Long.bitCount(sent.sends) == 1;
  }

  private boolean holdsTooMuch() {
    return flushed.size() > (flushedBytes > MOST_FLUSHED_BYTES ? 1 : MOST_FLUSHED);
  }

  private void verifySent(Iterable<Watched> values) {
    if (changedBetweenSends != null) {
      throw changedAfterSending(changedBetweenSends);
    }
    for (Watched sent : values) {
      if (sent.seal.isBroken()) {
        throw changedAfterSending(sent);
      }
    }
  }

  private Fault changedAfterSending(Watched sent) {
    return Fault.of(
        task, "changed a value after sending it to " + sent.inlet.spec + "; use share instead");
  }

  private void charge(long sinceNs) {
    spentNs += System.nanoTime() - sinceNs + UNTIMED_NS;
  }
}
