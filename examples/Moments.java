import dev.tasklight.*;
import java.util.stream.LongStream;

/** Raises some samples to the powers 0 to 9, one task a power, and adds up all the results. */
public class Moments {
  /** A record of numbers, strings and arrays needs no hand-written codec. */
  record Samples(String name, double[] values) {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      Graph g = world.graph("moments");
      var load = g.longTemplate("load").keymap(k -> 0);
      var moment = g.longTemplate("moment").keymap(k -> (int) (k % world.ranks()));
      var total = g.template("total", String.class).keymap(k -> 0);
      var samples = moment.reads("samples", Codecs.record(Samples.class));
      // Terms are added as they arrive, and the task runs once there have been ten.
      var terms = total.reduces("terms", Codecs.DOUBLE, Double::sum, k -> 10);
      var toMoments = load.edgeTo(samples);
      var toTotal = moment.edgeTo(terms);

      // A broadcast gives one value to many keys, and crosses to each rank only once.
      load.body((k, t) -> toMoments.broadcast(
          t, LongStream.range(0, 10).toArray(), new Samples("small", new double[] {1, 2, 3})));
      moment.body((power, t) -> {
        double sum = 0;
        for (double x : samples.get(t).values()) sum += Math.pow(x, (double) power);
        toTotal.send(t, samples.get(t).name(), sum);
      });
      total.body((name, t) -> System.out.println(name + ": " + terms.get(t)));

      try (Run run = g.start()) {
        if (world.rank() == 0) run.invoke(load, 0); // Starts a task that has no inputs.
        run.fence();
      }
    }
  }
}
