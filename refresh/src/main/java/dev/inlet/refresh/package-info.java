/** Internal. Runs a streaming table's job: resume, catch up, confirm the commit, stop. */
@NullMarked
package dev.inlet.refresh;

import org.jspecify.annotations.NullMarked;
