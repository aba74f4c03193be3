import static java.math.BigInteger.ONE;

import dev.tasklight.*;
import java.math.BigInteger;

/** Looks for primes of the form 2^p - 1. Only a prime p can give one. */
public class Mersenne {
  record Candidate(BigInteger n) {}

  public static void main(String[] args) {
    try (World world = World.init(args)) {
      Graph g = world.graph("mersenne");
      var sift = g.longTemplate("sift");
      var test = g.longTemplate("test").keymap(p -> (int) (p % world.ranks()));
      var candidate = test.reads("candidate", Codecs.record(Candidate.class));
      var toTest = sift.edgeTo(candidate);

      sift.body((p, t) -> {
        if (BigInteger.valueOf(p).isProbablePrime(50)) {
          toTest.send(t, p, new Candidate(ONE.shiftLeft((int) p).subtract(ONE)));
        }
      });
      test.body((p, t) -> {
        if (candidate.get(t).n().isProbablePrime(1)) System.out.println("2^" + p + " - 1 is prime");
      });

      try (Run run = g.start()) {
        for (int p = 3000; p < 4500 && world.rank() == 0; p++) run.invoke(sift, p);
        run.fence(); // Returns when no rank has anything left to do.
      }
    }
  }
}
