package io.skerry.s3.operation;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import io.skerry.api.gateway.Keyring;
import io.skerry.s3.auth.Authenticator;
import io.skerry.s3.protocol.S3Error;
import java.net.InetAddress;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * What all requests to one gateway share.
 *
 * @param behindTlsProxy the operator's word that only a proxy reaches the gateway, which ends TLS and adds its client's
 *        address to X-Forwarded-For
 */
public record Site(Keyring keyring, Authenticator authenticator, InstantSource clock, boolean speaksTls,
        boolean behindTlsProxy) {
    /** Whether clients come by TLS. */
    boolean isSecure() {
        return speaksTls || behindTlsProxy;
    }

    void requireFitForCustomerKey(InetAddress peer) {
        if (!isSecure() && !peer.isLoopbackAddress()) {
            throw S3Error.INVALID_REQUEST.because("A customer key must not cross a network in clear. Start the "
                    + "server with --tls-certificate, or with --behind-tls-proxy behind a proxy that ends TLS.");
        }
    }

    /**
     * Where a request comes from, or null if a proxy does not say. Of X-Forwarded-For only the last entry is the
     * proxy's own: the client may have sent those before it.
     */
    public @Nullable InetAddress clientOf(InetAddress peer, HttpHeaders headers) {
        if (!behindTlsProxy) {
            return peer;
        }
        String forwarded = String.join(",", headers.getAll("x-forwarded-for"));
        return NetUtil
                .createInetAddressFromIpAddressString(forwarded.substring(forwarded.lastIndexOf(',') + 1).strip());
    }
}
