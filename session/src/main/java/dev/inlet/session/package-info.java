/**
 * Inlet's Java API: open an {@link dev.inlet.session.InletSession} on a warehouse, and run SQL.
 *
 * <p>May use: session.internal.monitor, session.internal.pipeline, session.internal.completion,
 * session.internal.report, session.internal.statement, session.internal.workspace.
 */
@NullMarked
package dev.inlet.session;

import org.jspecify.annotations.NullMarked;
