package io.skerry.server.endpoint;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.TooLongHttpHeaderException;

/** Fails the decoding of a request with very many headers, each of which takes far more heap than it has bytes. */
final class FewHeaders implements HttpHeadersFactory {
    private static final int MOST = 100;

    @Override
    public HttpHeaders newHeaders() {
        return new DefaultHttpHeaders() {
            @Override
            public HttpHeaders add(CharSequence name, Object value) {
                if (size() >= MOST) {
                    throw new TooLongHttpHeaderException("A request has at most " + MOST + " headers");
                }
                return super.add(name, value);
            }
        };
    }

    @Override
    public HttpHeaders newEmptyHeaders() {
        return newHeaders();
    }
}
