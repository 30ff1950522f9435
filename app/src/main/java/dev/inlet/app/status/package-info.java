/**
 * The status page.
 *
 * <p>May use: no other package of its module.
 */
@NullMarked
package dev.inlet.app.status;

import org.jspecify.annotations.NullMarked;
