/** What the tests of every module share: outside programs, and processes that cannot linger. */
@NullMarked
package dev.tasklight.testing;

import org.jspecify.annotations.NullMarked;
