package dev.tasklight.cli.internal.run;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.tasklight.Codecs;
import dev.tasklight.World;
import dev.tasklight.comm.internal.launch.Installed;
import dev.tasklight.trace.internal.support.Launcher;
import dev.tasklight.trace.internal.support.Units;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The main class of the job that {@code doctor} starts. It prints what each rank has got. */
public final class DoctorRank {
  private DoctorRank() {}

  public static void main(String[] args) throws IOException {
    try (World world = World.init(args)) {
      String heap =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
              .getVMOption("MaxHeapSize")
              .getValue();
      String own =
          Units.count(world.threads(), "worker")
              + (", a heap of " + Units.bytes(Long.parseLong(heap)))
              + (", on " + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
      List<String> all = world.gather(own, Codecs.STRING, 0);
      if (world.rank() == 0) {
        Launcher launcher = Launcher.of(System.getenv());
        row("started by", (launcher == Launcher.NONE ? Launcher.MPJRUN : launcher).title);
        row("transport", world.transport());
        row("library", Installed.mpiInUse().orElse("none"));
        for (int rank = 0; rank < all.size(); rank++) {
          row("rank " + rank, all.get(rank));
        }
      }
    }
  }

  private static void row(String what, String text) {
    System.out.printf(DoctorCommand.ROW, what, text);
  }
}
