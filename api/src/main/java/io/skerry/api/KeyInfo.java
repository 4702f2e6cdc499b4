package io.skerry.api;

import io.skerry.api.access.KeyTerms;
import java.time.Instant;

/** An access key, without its secret. */
public record KeyInfo(String accessKey, String tenant, boolean root, Instant created, KeyTerms terms) {}
