/** The languages that users type: the profile string, globs and Score-P filter files. */
@NullMarked
package dev.tasklight.profile.internal.config;

import org.jspecify.annotations.NullMarked;
