/**
 * What a server tells about its datasets: to its status page, to Prometheus and to a webhook.
 *
 * <p>May use: session, session.internal.report, session.internal.workspace.
 */
@NullMarked
package dev.inlet.session.internal.monitor;

import org.jspecify.annotations.NullMarked;
