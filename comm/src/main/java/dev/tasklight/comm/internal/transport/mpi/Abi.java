package dev.tasklight.comm.internal.transport.mpi;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteOrder;

/**
 * The constants and layouts in which the two families of libmpi differ. Handles are pointers in one
 * and ints in the other; either travels as a {@code long} in a 64-bit register.
 */
record Abi(
    long world,
    long byteType,
    long errorsReturn,
    long nullRequest,
    long anySource,
    long ignoreStatuses,
    int handleBytes,
    int statusSource,
    int statusTag,
    int statusBytes) {
  static final long ANY_TAG = -1;
  static final int THREAD_SERIALIZED = 2;

  /** Room for the status of either family. */
  static final int STATUS_SIZE = 32;

  /** Status: {@code int count, countHighAndCancelled, source, tag, error}. */
  static Abi mpich() {
    return new Abi(0x44000000, 0x4c00010d, 0x54000001, 0x2c000000, -2, 1, 4, 8, 12, 0);
  }

  /** Status: {@code int source, tag, error, cancelled; size_t count}. */
  static Abi openMpi(NativeLibrary library) {
    boolean littleEndian = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    return new Abi(
        address(library, "ompi_mpi_comm_world"),
        address(library, "ompi_mpi_byte"),
        address(library, "ompi_mpi_errors_return"),
        address(library, "ompi_request_null"),
        -1,
        0,
        8,
        0,
        4,
        littleEndian ? 16 : 20);
  }

  long handleAt(NativeBuffer array, int index) {
    return handleBytes == 8 ? array.bytes().getLong(8 * index) : array.bytes().getInt(4 * index);
  }

  void setHandleAt(NativeBuffer array, int index, long handle) {
    if (handleBytes == 8) {
      array.bytes().putLong(8 * index, handle);
    } else {
      array.bytes().putInt(4 * index, (int) handle);
    }
  }

  long addressOfHandle(NativeBuffer array, int index) {
    return array.address() + (long) handleBytes * index;
  }

  private static long address(NativeLibrary library, String symbol) {
    return Pointer.nativeValue(library.getGlobalVariableAddress(symbol));
  }
}
