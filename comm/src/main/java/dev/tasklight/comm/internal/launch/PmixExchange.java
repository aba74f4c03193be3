package dev.tasklight.comm.internal.launch;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Libc;
import java.io.IOException;
import java.util.List;

/**
 * Calls libpmix, the client of Open MPI's launcher and of {@code srun --mpi=pmix}.
 *
 * <pre>
 * pmix_proc_t   0 namespace[256]   256 rank
 * pmix_value_t  0 type             8 data
 * pmix_info_t   0 key[512]         512 flags   520 value
 * </pre>
 */
final class PmixExchange implements Exchange {
  private static final int PROC_RANK = 256;
  private static final int PROC_BYTES = 260;
  private static final int VALUE_DATA = 8;
  private static final int VALUE_BYTES = 32;
  private static final int INFO_VALUE = 520;
  private static final short BOOL = 1;
  private static final short STRING = 3;
  private static final int GLOBAL_SCOPE = 3;

  /** Stands for a rank when asking about the whole job. */
  private static final int WILDCARD = -2;

  private final NativeLibrary pmix;
  private final Memory process;
  private int round;

  PmixExchange(String library) throws IOException {
    this.pmix = Libc.load(library, false);
    this.process = zeroed(PROC_BYTES);
    call("PMIx_Init", process, 0L, 0L);
    // PMIx 5 names the job only to its first caller.
    if (process.getByte(0) == 0) {
      process.setString(0, System.getenv().getOrDefault("PMIX_NAMESPACE", ""));
    }
  }

  static String version(String library) {
    return Libc.askText(library, "PMIx_Get_version");
  }

  int ranks() throws IOException {
    Pointer value = get("pmix.job.size", WILDCARD);
    int ranks = value.getInt(VALUE_DATA);
    Native.free(Pointer.nativeValue(value));
    return ranks;
  }

  @Override
  public List<String> allGather(String word) throws IOException {
    String key = "tasklight-" + round++;
    put(key, word);
    call("PMIx_Commit");
    try (Memory collect = zeroed(INFO_VALUE + VALUE_BYTES)) {
      collect.setString(0, "pmix.collect");
      collect.setShort(INFO_VALUE, BOOL);
      collect.setByte(INFO_VALUE + VALUE_DATA, (byte) 1);
      call("PMIx_Fence", 0L, 0L, collect, 1L);
    }
    return new FetchedWords(ranks(), peer -> text(key, peer));
  }

  @Override
  public void finish() {
    pmix.getFunction("PMIx_Finalize").invokeInt(new Object[] {0L, 0L});
  }

  private void put(String key, String word) throws IOException {
    try (Memory text = zeroed(word.length() + 1);
        Memory value = zeroed(VALUE_BYTES)) {
      text.setString(0, word);
      value.setShort(0, STRING);
      value.setPointer(VALUE_DATA, text);
      call("PMIx_Put", GLOBAL_SCOPE, key, value);
    }
  }

  private String text(String key, int peer) throws IOException {
    Pointer value = get(key, peer);
    Pointer text = value.getPointer(VALUE_DATA);
    String word = text.getString(0);
    Native.free(Pointer.nativeValue(text));
    Native.free(Pointer.nativeValue(value));
    return word;
  }

  /** Returns a pmix_value_t, which the caller frees. */
  private Pointer get(String key, int rank) throws IOException {
    long[] result = new long[1];
    process.setInt(PROC_RANK, rank);
    call("PMIx_Get", process, key, 0L, 0L, result);
    return new Pointer(result[0]);
  }

  private void call(String function, Object... arguments) throws IOException {
    int status = pmix.getFunction(function).invokeInt(arguments);
    if (status != 0) {
      String name =
          pmix.getFunction("PMIx_Error_string").invokeString(new Object[] {status}, false);
      throw new IOException(function + " failed with " + name);
    }
  }

  private static Memory zeroed(int bytes) {
    Memory memory = new Memory(bytes);
    memory.clear();
    return memory;
  }
}
