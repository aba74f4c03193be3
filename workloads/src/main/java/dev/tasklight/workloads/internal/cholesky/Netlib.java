package dev.tasklight.workloads.internal.cholesky;

import com.sun.jna.NativeLibrary;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.NativeBLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The process's BLAS and LAPACK: OpenBLAS on one thread if it is installed, else pure Java. */
public record Netlib(String name, BLAS blas, LAPACK lapack) {
  private static final String PREFIX = "dev.ludovic.netlib";
  private static final String OPENBLAS = "libopenblas.so.0";

  /** Held, since a logger that nobody refers to forgets its level. */
  private static final Logger LOG = Logger.getLogger(PREFIX);

  static final Netlib INSTANCE = load();

  public static boolean isNative() {
    return INSTANCE.blas instanceof NativeBLAS;
  }

  private static Netlib load() {
    LOG.setLevel(Level.OFF);
    String chosen = System.getProperty(PREFIX + ".blas.nativeLib", OPENBLAS);
    // Netlib's own attempt would complain on stderr, from C, where the library is missing.
    boolean found =
        Boolean.parseBoolean(System.getProperty(PREFIX + ".blas.allowNative", "true"))
            && loadSingleThreaded(chosen);
    for (String part : List.of(".blas", ".lapack")) {
      System.getProperties().putIfAbsent(PREFIX + part + ".nativeLib", chosen);
      System.getProperties().putIfAbsent(PREFIX + part + ".allowNative", Boolean.toString(found));
    }
    BLAS blas = BLAS.getInstance();
    String nativeName = chosen.equals(OPENBLAS) ? "openblas" : chosen;
    return new Netlib(blas instanceof NativeBLAS ? nativeName : "java", blas, LAPACK.getInstance());
  }

  /** The workers are the parallelism; a pool inside each kernel would fight them for the cores. */
  private static boolean loadSingleThreaded(String library) {
    try {
      // OpenBLAS starts its pool as it loads, so the variable must be set first.
      NativeLibrary.getProcess()
          .getFunction("setenv")
          .invokeInt(new Object[] {"OPENBLAS_NUM_THREADS", "1", 1});
      NativeLibrary.getInstance(library);
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }
}
