/** Internal. The {@code inlet} command. */
@NullMarked
package dev.inlet.app;

import org.jspecify.annotations.NullMarked;
