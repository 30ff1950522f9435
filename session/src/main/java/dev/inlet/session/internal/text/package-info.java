/**
 * Writes rows as CSV and JSON, for the terminal and for COPY.
 *
 * <p>May use: no other package of its module.
 */
@NullMarked
package dev.inlet.session.internal.text;

import org.jspecify.annotations.NullMarked;
