/**
 * Active messages. {@link dev.tasklight.comm.internal.message.Messenger#sendMsg} is the one way out
 * of a rank and {@code Inbox} the one way in, so all counting and tracing happens in two places.
 */
@NullMarked
package dev.tasklight.comm.internal.message;

import org.jspecify.annotations.NullMarked;
