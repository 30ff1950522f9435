/**
 * Changes a streaming table between its runs: its rows, its columns, its name and its files.
 *
 * <p>May use: refresh.define, refresh.plan, refresh.run.
 */
@NullMarked
package dev.inlet.refresh.change;

import org.jspecify.annotations.NullMarked;
