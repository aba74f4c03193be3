package dev.tasklight.comm.internal.transport.mpi;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import dev.tasklight.comm.internal.transport.Libc;
import dev.tasklight.comm.internal.transport.LibraryPath;
import dev.tasklight.comm.internal.transport.TransportException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A loaded libmpi, and its calls that are off the hot path. */
public final class MpiLibrary {
  private static final int LONGEST_TEXT = 8192;

  private static volatile @Nullable MpiLibrary bound;

  private final NativeLibrary library;
  private final String file;
  private final MpiFamily family;

  private MpiLibrary(NativeLibrary library, String file, MpiFamily family) {
    this.library = library;
    this.file = file;
    this.family = family;
  }

  /**
   * Loads the library that the user named, or else the first of the family that can be found.
   *
   * @throws TransportException if there is none
   */
  public static MpiLibrary find(MpiFamily family, LibraryPath path) {
    return find(List.of(family), path, found -> found.family == family);
  }

  /**
   * The same for a launcher that serves PMIx. Open MPI always speaks it. MPICH does if it is linked
   * with libpmix, and may if the user names it, since some builds load their client later.
   */
  public static MpiLibrary findForPmix(LibraryPath path) {
    boolean named = path.environment().setting("mpi.library").isPresent();
    return find(
        List.of(MpiFamily.OPEN_MPI, MpiFamily.MPICH),
        path,
        found -> named || found.family == MpiFamily.OPEN_MPI || found.links("PMIx_Init"));
  }

  /** The library that this process has joined a job with, if any. */
  public static Optional<MpiLibrary> inUse() {
    return Optional.ofNullable(bound);
  }

  private static MpiLibrary find(
      List<MpiFamily> families, LibraryPath path, Predicate<MpiLibrary> suits) {
    MpiFamily family = families.get(0);
    Optional<String> named = path.environment().setting("mpi.library");
    List<String> problems = new ArrayList<>();
    for (String file : named.map(List::of).orElseGet(() -> MpiFamily.candidates(families, path))) {
      try {
        keepSignalHandlers();
        NativeLibrary library = Libc.load(file, false);
        for (MpiFamily each : families) {
          MpiLibrary found = new MpiLibrary(library, file, each);
          if (isOf(each, library) && suits.test(found)) {
            return found;
          }
        }
        problems.add(file + " is not " + family + "'s, as this launcher needs");
      } catch (LinkageError e) {
        problems.add(Libc.explain(e));
      }
    }
    throw new TransportException(
        named.isPresent()
            ? "cannot use TASKLIGHT_MPI_LIBRARY: " + problems.get(0)
            : "found no libmpi of "
                + family
                + " ("
                + problems.get(0)
                + "); name it in TASKLIGHT_MPI_LIBRARY");
  }

  public String file() {
    return file;
  }

  /** The library's name and version, in its own words. */
  public String version() {
    return versionOf(library).split("[,\n]", -1)[0].replaceAll("\\s+", " ").strip();
  }

  /** Makes the library's symbols global, as its plug-ins and {@link HotCalls} need. */
  Abi bind() {
    NativeLibrary global = Libc.load(file, true);
    bound = this;
    return family == MpiFamily.OPEN_MPI ? Abi.openMpi(global) : Abi.mpich();
  }

  /** Calls through the global namespace, where a preloaded PMPI tool comes first. */
  void call(String function, Object... arguments) {
    check(function, Libc.process().getFunction(function).invokeInt(arguments));
  }

  /** Calls a function whose last parameter, not given here, is an int for the answer. */
  int ask(String function, Object... arguments) {
    int[] answer = new int[1];
    Object[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = answer;
    call(function, all);
    return answer[0];
  }

  void check(String function, int code) {
    if (code != 0) {
      byte[] text = new byte[LONGEST_TEXT];
      library.getFunction("MPI_Error_string").invokeInt(new Object[] {code, text, new int[1]});
      throw new TransportException(function + " failed: " + Native.toString(text));
    }
  }

  private boolean links(String function) {
    try {
      library.getFunction(function);
      return true;
    } catch (UnsatisfiedLinkError absent) {
      return false;
    }
  }

  /**
   * The JVM needs its own handlers: it turns a segmentation fault into a null-pointer exception.
   */
  private static void keepSignalHandlers() {
    Libc.setDefault("UCX_ERROR_SIGNALS", "");
    Libc.setDefault("UCX_DEBUG_SIGNO", "0");
    Libc.setDefault("IPATH_NO_BACKTRACE", "1");
  }

  private static boolean isOf(MpiFamily family, NativeLibrary library) {
    String version = versionOf(library);
    return family == MpiFamily.OPEN_MPI
        ? version.contains("Open MPI")
        : version.contains("MPICH") || version.contains("MVAPICH") || version.contains("Intel");
  }

  private static String versionOf(NativeLibrary library) {
    byte[] text = new byte[LONGEST_TEXT];
    library.getFunction("MPI_Get_library_version").invokeInt(new Object[] {text, new int[1]});
    return Native.toString(text);
  }
}
