package io.skerry.server.store;

import static java.util.Objects.requireNonNullElse;

import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Retention;
import io.skerry.server.codec.Id;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What tags, locks, and rules for CORS and lifecycles the store accepts. */
final class SettingRules {
    private static final int ID_CHARS = 255;
    private static final int DAYS = Limits.YEARS * 365;
    private static final int KEPT_VERSIONS = 100;
    private static final Instant FIRST_DATE = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant END_OF_DATES = Instant.parse("+10000-01-01T00:00:00Z");
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "PUT", "POST", "DELETE");
    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern KEY_NAME = Pattern.compile("[A-Za-z0-9][\\w./-]{0,254}");

    private SettingRules() {}

    static void checkTags(Map<String, String> tags, int most) {
        requireTag(tags.size() <= most, "There are " + tags.size() + " tags, and the limit is " + most);
        tags.forEach((key, value) -> {
            requireTag(!key.isEmpty() && key.length() <= Limits.TAG_KEY_CHARS,
                    "A tag's key has 1 to " + Limits.TAG_KEY_CHARS + " characters");
            requireTag(value.length() <= Limits.TAG_VALUE_CHARS,
                    "A tag's value has at most " + Limits.TAG_VALUE_CHARS + " characters");
            requireTag((key + value).chars().noneMatch(Character::isISOControl), "A tag has a control character");
            Rules.utf8Length(key);
            Rules.utf8Length(value);
        });
    }

    static void checkRetention(Retention retention, Instant now) {
        require(retention.until().isAfter(now), "A retention must end in the future");
        require(!retention.until().isAfter(now.atOffset(ZoneOffset.UTC).plusYears(Limits.YEARS).toInstant()),
                "A retention lasts at most " + Limits.YEARS + " years");
    }

    static void checkLock(ObjectLock lock) {
        if (lock.mode() == null) {
            require(lock.days() == 0 && lock.years() == 0, "A default retention needs a mode");
            return;
        }
        require(lock.days() == 0 || lock.years() == 0, "A default retention is in days or in years, not both");
        require((lock.days() > 0 || lock.years() > 0) && lock.days() <= DAYS && lock.years() <= Limits.YEARS,
                "A default retention lasts from a day to " + Limits.YEARS + " years");
    }

    static void checkQuota(Quota quota) {
        require(quota.bytes() >= 0 && quota.objects() >= 0, "A quota cannot be negative");
    }

    static void checkEncryption(Encryption encryption) {
        if (encryption.kind() == Encryption.Kind.NAMED) {
            checkKeyName(encryption.keyName());
        } else {
            require(encryption.keyName().isEmpty(), "Only a named key has a name");
        }
    }

    static void checkKeyName(String name) {
        require(KEY_NAME.matcher(name).matches(), "A key's name is 1 to 255 letters, digits, dots, slashes, hyphens"
                + " and underscores, and starts with a letter or a digit");
    }

    static void checkCors(List<CorsRule> rules) {
        checkEach("CORS", rules, Limits.CORS_RULES, rule -> {
            require(rule.id() == null || rule.id().length() <= ID_CHARS,
                    "its id has more than " + ID_CHARS + " characters");
            require(!rule.origins().isEmpty() && !rule.methods().isEmpty(), "it needs an origin and a method");
            require(METHODS.containsAll(rule.methods()), "a method is not GET, HEAD, PUT, POST or DELETE");
            require(rule.origins().stream()
                    .noneMatch(origin -> origin.isEmpty() || origin.chars().anyMatch(Character::isISOControl)),
                    "an origin is empty, or has a control character");
            require(Stream.concat(rule.allowedHeaders().stream(), rule.exposedHeaders().stream())
                    .allMatch(HEADER_NAME.asMatchPredicate()), "a header is not the name of one");
            require(Stream.concat(rule.origins().stream(), rule.allowedHeaders().stream())
                    .allMatch(pattern -> pattern.indexOf('*') == pattern.lastIndexOf('*')),
                    "an origin or a header has more than one *");
            require(rule.maxAgeSeconds() == null || rule.maxAgeSeconds() >= 0, "its maximum age is negative");
        });
    }

    /** Returns the rules, each with an id. */
    static List<LifecycleRule> checkLifecycle(List<LifecycleRule> rules) {
        Set<String> ids = new HashSet<>();
        checkEach("Lifecycle", rules, Limits.LIFECYCLE_RULES, rule -> {
            require(rule.id().length() <= ID_CHARS, "its id has more than " + ID_CHARS + " characters");
            require(rule.id().isEmpty() || ids.add(rule.id()), "an earlier rule has the same id");
            require(!rule.actions().isEmpty(), "it has no action");
            require(rule.actions().stream().map(Object::getClass).distinct().count() == rule.actions().size(),
                    "it has two actions of one kind");
            checkFilter(rule);
            rule.actions().forEach(action -> checkAction(action, rule.filter()));
        });
        return rules.stream()
                .map(rule -> rule.id().isEmpty()
                        ? new LifecycleRule(Id.random().toString(), rule.enabled(), rule.filter(), rule.plainPrefix(),
                                rule.actions())
                        : rule)
                .toList();
    }

    private static void checkFilter(LifecycleRule rule) {
        LifecycleFilter filter = rule.filter();
        require(Rules.utf8Length(filter.prefix()) <= Limits.KEY_BYTES, "its prefix is longer than a key");
        require(!rule.plainPrefix() || isOnlyPrefix(filter), "a plain prefix cannot go with tags or sizes");
        checkTags(filter.tags(), Limits.OBJECT_TAGS);
        long above = requireNonNullElse(filter.largerThan(), 0L);
        require(above >= 0 && above < requireNonNullElse(filter.smallerThan(), Long.MAX_VALUE),
                "no object has a size within its bounds");
    }

    private static void checkAction(LifecycleAction action, LifecycleFilter filter) {
        switch (action) {
            case LifecycleAction.Expire(Due due) -> checkDue(due, 1);
            case LifecycleAction.Transition(Due due) -> checkDue(due, 0);
            case LifecycleAction.ExpireNoncurrent(int days, int keep) -> checkNoncurrent(days, 1, keep);
            case LifecycleAction.TransitionNoncurrent(int days, int keep) -> checkNoncurrent(days, 0, keep);
            case LifecycleAction.RemoveLoneMarkers _ -> require(isOnlyPrefix(filter),
                    "delete markers have no tags or sizes to filter by");
            case LifecycleAction.AbortUploads(int days) -> {
                checkDue(Due.after(days), 1);
                require(isOnlyPrefix(filter), "uploads have no tags or sizes to filter by");
            }
        }
    }

    private static void checkNoncurrent(int days, int leastDays, int keep) {
        checkDue(Due.after(days), leastDays);
        require(keep >= 0 && keep <= KEPT_VERSIONS, "it may keep up to " + KEPT_VERSIONS + " newer versions");
    }

    private static void checkDue(Due due, int leastDays) {
        Instant date = due.date();
        if (date == null) {
            require(due.days() >= leastDays && due.days() <= DAYS,
                    "its days must be from " + leastDays + " to " + DAYS);
        } else {
            require(due.days() == 0, "it has both days and a date");
            // S3's headers and documents have room for no others.
            require(!date.isBefore(FIRST_DATE) && date.isBefore(END_OF_DATES),
                    "its date must be in the years 0 to 9999");
            require(date.equals(date.truncatedTo(ChronoUnit.DAYS)), "its date must be a midnight in UTC");
        }
    }

    private static boolean isOnlyPrefix(LifecycleFilter filter) {
        return filter.equals(LifecycleFilter.under(filter.prefix()));
    }

    private static <T> void checkEach(String kind, List<T> rules, int most, Consumer<T> check) {
        require(!rules.isEmpty() && rules.size() <= most, kind + " rules number from 1 to " + most);
        for (int at = 0; at < rules.size(); at++) {
            try {
                check.accept(rules.get(at));
            } catch (StoreException e) {
                throw new StoreException(e.refusal(), kind + " rule " + (at + 1) + ": " + e.getMessage());
            }
        }
    }

    private static void requireTag(boolean holds, String rule) {
        if (!holds) {
            throw new StoreException(Refusal.INVALID_TAG, rule);
        }
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, rule);
        }
    }
}
