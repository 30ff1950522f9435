/** Internal. Turning a message's bytes into rows. */
@NullMarked
package dev.inlet.sources.payload;

import org.jspecify.annotations.NullMarked;
