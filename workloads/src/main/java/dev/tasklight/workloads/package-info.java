/**
 * The programs that come with Tasklight, for trying a machine and for testing the runtime. They use
 * only its public API.
 */
@NullMarked
package dev.tasklight.workloads;

import org.jspecify.annotations.NullMarked;
