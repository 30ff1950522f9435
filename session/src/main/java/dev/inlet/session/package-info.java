/** Inlet's Java API: open an {@link dev.inlet.session.InletSession} on a warehouse, and run SQL. */
@NullMarked
package dev.inlet.session;

import org.jspecify.annotations.NullMarked;
