/** What a node serves besides the gateways: the native protocol, and health and metrics over HTTP. */
@NullMarked
package io.skerry.server.endpoint;

import org.jspecify.annotations.NullMarked;
