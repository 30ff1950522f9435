/**
 * Internal. Hands each statement to what runs its kind.
 *
 * <p>May use: session.internal.text, session, session.internal.report, session.internal.result,
 * session.internal.workspace.
 */
@NullMarked
package dev.inlet.session.internal.statement;

import org.jspecify.annotations.NullMarked;
