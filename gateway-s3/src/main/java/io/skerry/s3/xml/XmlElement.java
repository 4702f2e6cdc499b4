package io.skerry.s3.xml;

import io.skerry.s3.protocol.S3Error;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An element of a request's document, known by its local name. Its text is exactly as sent, spaces included. */
public record XmlElement(String name, String text, List<XmlElement> children) {
    public List<XmlElement> all(String childName) {
        return children.stream().filter(child -> child.name.equals(childName)).toList();
    }

    /** The text of the only child of a name, or null if there is none. */
    public @Nullable String optional(String childName) {
        String found = null;
        for (XmlElement child : children) {
            if (child.name.equals(childName)) {
                if (found != null || !child.children.isEmpty()) {
                    throw S3Error.MALFORMED_XML.because(name + " may have one " + childName + ", holding only text.");
                }
                found = child.text;
            }
        }
        return found;
    }

    public String required(String childName) {
        String found = optional(childName);
        if (found == null) {
            throw S3Error.MALFORMED_XML.because(name + " has no " + childName + ".");
        }
        return found;
    }

    /** Refuses a child of any other name, since it may ask for something that would then not be done. */
    public void allowOnly(Set<String> childNames) {
        for (XmlElement child : children) {
            if (!childNames.contains(child.name)) {
                throw S3Error.NOT_IMPLEMENTED.because(child.name + " in " + name + " is not supported.");
            }
        }
    }
}
