package dev.tasklight.internal.run;

import dev.tasklight.Codec;
import dev.tasklight.Codecs;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import dev.tasklight.TasklightException;
import dev.tasklight.comm.internal.collective.Call;
import dev.tasklight.comm.internal.collective.Collectives;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.model.GraphCheck;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.schedule.ThreadContext;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * What ranks settle before a graph runs: that it is sound and alike on all, and its channel.
 *
 * @param rank whose shape this is
 * @param objection why the graph cannot start, or empty
 * @param leastBudget the smallest budget for flow control among the ranks, in bytes
 */
record Agreement(int rank, List<String> shape, String objection, int channel, long leastBudget) {
  private static final Format<Agreement> FORMAT = ValueEncoder.formatOf(new AgreementCodec());

  /** What this rank brings to the agreement: its graph's shape, and what is wrong with it. */
  static Agreement propose(
      GraphSpec spec, List<String> problems, int rank, int ranks, long budget) {

    String where = ranks > 1 ? "on rank " + rank + ", " : "";
    String objection = problems.isEmpty() ? "" : where + String.join("; ", problems);
    return new Agreement(rank, GraphCheck.shape(spec), objection, 0, budget);
  }

  /** Returns what was agreed, or throws the same objection on every rank. */
  Agreement reach(
      String name, Collectives collectives, ThreadContext context, IntSupplier newChannel) {
    Agreement agreed =
        collectives.allReduce(
            context,
            Call.toStart(name),
            this,
            FORMAT,
            Agreement::compare,
            all ->
                new Agreement(0, List.of(), all.objection, newChannel.getAsInt(), all.leastBudget));
    if (!agreed.objection.isEmpty()) {
      throw new TasklightException("cannot start graph '" + name + "': " + agreed.objection, null);
    }
    return agreed;
  }

  private Agreement compare(Agreement other) {
    if (!objection.isEmpty() || !other.objection.isEmpty()) {
      return objection.isEmpty() ? other : this;
    }
    int line = Arrays.mismatch(shape.toArray(), other.shape.toArray());
    if (line < 0) {
      return leastBudget <= other.leastBudget
          ? this
          : new Agreement(rank, shape, "", 0, other.leastBudget);
    }
    String difference =
        "the ranks built different graphs: " + has(line) + " where " + other.has(line);
    return new Agreement(rank, shape, difference, 0, leastBudget);
  }

  private String has(int line) {
    return "rank " + rank + " has " + (line < shape.size() ? shape.get(line) : "nothing more");
  }

  /** Written out, since deriving it would slow every program's start. */
  private static final class AgreementCodec implements Codec<Agreement> {
    private final Codec<List<String>> lines = Codecs.list(Codecs.STRING);

    @Override
    public void encode(Agreement agreement, Encoder out) {
      out.writeInt(agreement.rank);
      lines.encode(agreement.shape, out);
      out.writeString(agreement.objection);
      out.writeInt(agreement.channel);
      out.writeLong(agreement.leastBudget);
    }

    @Override
    public Agreement decode(Decoder in) {
      return new Agreement(
          in.readInt(), lines.decode(in), in.readString(), in.readInt(), in.readLong());
    }
  }
}
