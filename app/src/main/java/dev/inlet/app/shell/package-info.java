/** The interactive shell. */
@NullMarked
package dev.inlet.app.shell;

import org.jspecify.annotations.NullMarked;
