/**
 * Reads how the datasets are doing. It takes no lease, so it never blocks a refresh.
 *
 * <p>May use: refresh.define, refresh.plan.
 */
@NullMarked
package dev.inlet.refresh.status;

import org.jspecify.annotations.NullMarked;
