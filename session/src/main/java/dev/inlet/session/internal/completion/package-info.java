/**
 * Internal. Completes and describes names in a statement that is being typed.
 *
 * <p>May use: session, session.internal.report, session.internal.workspace.
 */
@NullMarked
package dev.inlet.session.internal.completion;

import org.jspecify.annotations.NullMarked;
