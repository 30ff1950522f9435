/** Internal. How a session plans and runs statements. */
@NullMarked
package dev.inlet.session.internal;

import org.jspecify.annotations.NullMarked;
