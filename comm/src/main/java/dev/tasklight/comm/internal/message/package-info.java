/**
 * Active messages: each arrives at a handler. {@code Messenger.sendMsg} is the one way out of a
 * rank and {@code Inbox} the one way in, so all counting and tracing happens in two places. It may
 * use {@code wire}, {@code transport} and the recorder's event sink.
 *
 * <p>This package is a door for the runtime.
 */
@NullMarked
package dev.tasklight.comm.internal.message;

import org.jspecify.annotations.NullMarked;
