package io.skerry.server.node;

import io.skerry.api.DeviceClass;
import java.nio.file.Path;

/** A folder that is to hold pieces, usually a disk's mount point. */
public record DeviceConfig(DeviceClass deviceClass, Path dir) {}
