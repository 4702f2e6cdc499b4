/** How a node's gateways get at its store. It is no part of the SDK, and may change in any release. */
@NullMarked
package io.skerry.api.gateway;

import org.jspecify.annotations.NullMarked;
