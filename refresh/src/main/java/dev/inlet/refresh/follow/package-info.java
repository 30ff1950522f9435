/** Internal. The source behind {@code STREAM t}, which follows a warehouse table's commits. */
@NullMarked
package dev.inlet.refresh.follow;

import org.jspecify.annotations.NullMarked;
