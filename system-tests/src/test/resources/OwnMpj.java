import dev.tasklight.Codecs;
import dev.tasklight.World;
import mpi.MPI;
import mpi.Request;

/** An MPJ Express program that uses Tasklight while a wildcard receive of its own is open. */
public class OwnMpj {
  public static void main(String[] words) {
    String[] args = MPI.Init(words);
    int rank = MPI.COMM_WORLD.Rank();
    int[] own = {0};
    Request open = MPI.COMM_WORLD.Irecv(own, 0, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    long ranks;
    try (World world = World.init(args)) {
      ranks = world.allReduce(1L, Codecs.LONG, Long::sum);
    }
    MPI.COMM_WORLD.Send(new int[] {40 + rank}, 0, 1, MPI.INT, 1 - rank, 0);
    open.Wait();
    System.out.println("rank " + rank + " of " + ranks + " got " + own[0]);
    MPI.Finalize();
  }
}
