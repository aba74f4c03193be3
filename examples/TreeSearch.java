import dev.tasklight.*;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** Unbalanced Tree Search: counts the benchmark's tree T1 or T3, with one task for each node. */
public class TreeSearch {
  /** A node's SHA-1 hash decides how many children it has, and their hashes. */
  record Node(int rank, int depth, int[] hash) {}

  static int children(Node node, boolean t1) {
    double random = (node.hash()[4] & Integer.MAX_VALUE) / 0x1p31;
    if (t1) return node.depth() < 10 ? (int) (Math.log(1 - random) / Math.log(1 - 0.2)) : 0;
    return node.depth() == 0 ? 2000 : random < 0.124875 ? 8 : 0;
  }

  static int[] hash(int[] parent, int number) throws Exception {
    ByteBuffer bytes = ByteBuffer.allocate(4 * parent.length + 4);
    bytes.asIntBuffer().put(parent).put(number);
    int[] hash = new int[5];
    ByteBuffer.wrap(MessageDigest.getInstance("SHA-1").digest(bytes.array())).asIntBuffer().get(hash);
    return hash;
  }

  public static void main(String[] args) throws Exception {
    try (World world = World.init(args)) {
      String tree = world.args().length == 0 ? "T1" : world.args()[0];
      if (!tree.matches("T[13]")) throw new IllegalArgumentException("not T1 or T3: " + tree);
      boolean t1 = tree.equals("T1");

      Graph g = world.graph("search");
      var visit = g.template("visit", Node.class).keymap(Node::rank);
      var go = visit.awaits("go");
      var toChild = visit.edgeTo(go);
      // Nobody knows how many values will come. With a key for each rank, counting sends no message.
      var nodes = g.sink("nodes", Integer.class, Codecs.LONG, Long::sum).keymap(rank -> rank);
      var count = visit.edgeTo(nodes);

      visit.body((node, t) -> {
        count.send(t, world.rank(), 1L);
        for (int i = 0, n = children(node, t1); i < n; i++) {
          int[] hash = hash(node.hash(), i);
          // One node in 32 takes its subtree to a random rank, which spreads the work.
          int rank = hash[0] % 32 == 0 ? Math.floorMod(hash[1], world.ranks()) : node.rank();
          toChild.signal(t, new Node(rank, node.depth() + 1, hash));
        }
      });

      try (Run run = g.start()) {
        if (world.rank() == 0) run.signal(go, new Node(0, 0, hash(new int[4], t1 ? 19 : 42)));
        run.fence();
        long total = run.gather(nodes, 0).values().stream().mapToLong(n -> n).sum();
        if (world.rank() == 0) System.out.println(tree + " has " + total + " nodes");
      }
    }
  }
}
