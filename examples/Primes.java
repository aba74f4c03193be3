import dev.tasklight.profile.*;
import java.util.BitSet;

/** Counts primes with a sieve. It has no World and no graph, and only annotates regions. */
public class Primes {
  // A phase is a large part of a run, and a loop is a region whose visits are numbered.
  static final Region SIEVE = Region.phase("sieve");
  static final Loop STRIKE = Loop.named("strike out");
  static final Region COUNT = Region.named("count");

  public static void main(String[] args) {
    int n = 1_000_000;
    BitSet primes = new BitSet(n);
    primes.set(2, n);

    try (var phase = SIEVE.enter()) {
      for (int p = 2; p * p < n; p = primes.nextSetBit(p + 1)) {
        try (var iteration = STRIKE.iteration(p)) {
          for (int multiple = p * p; multiple < n; multiple += p) primes.clear(multiple);
        }
      }
    }
    try (var span = COUNT.enter()) {
      System.out.println(primes.cardinality() + " primes below " + n);
    }
  }
}
