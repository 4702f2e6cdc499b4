package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func call(from, until int64, kind, name string, value int, outcome string) event {
	return event{Call: from, Return: until, Kind: kind, Name: name, Value: value, Outcome: outcome}
}

func get(at int64, name string, value int) event {
	return event{Call: at, Return: at + 1, Kind: "get", Name: name, Outcome: "ok", Seen: directory{name: value}}
}

func list(at int64, seen directory) event {
	return event{Call: at, Return: at + 1, Kind: "list", Outcome: "ok", Seen: seen}
}

func replace(from, until int64, expected, value int, outcome string) event {
	e := call(from, until, "replace", "a", value, outcome)
	e.Expected = expected
	return e
}

func rename(from, until int64, kind, outcome string) event {
	return event{Call: from, Return: until, Kind: kind, Name: "a", To: "b", Outcome: outcome}
}

func write(from, until int64, value int, outcome string) event {
	return event{Call: from, Return: until, Kind: "write", Value: value, Blocks: []int{0}, Outcome: outcome}
}

func read(at int64, value int) event {
	return event{Call: at, Return: at + 1, Kind: "read", Outcome: "ok", Seen: map[string]int{"0": value}}
}

// judged puts 1 at the name a before the events.
func judged(t *testing.T, limit time.Duration, pictures string, events []event) error {
	lines := call(0, 1, "put", "a", 1, "ok").String()
	for _, e := range events {
		lines += "\n" + e.String()
	}
	h, err := parse(strings.NewReader(lines))
	if err != nil {
		t.Fatal(err)
	}
	return h.judge(limit, pictures)
}

func TestGoodHistoriesPass(t *testing.T) {
	for name, events := range map[string][]event{
		"reads during a put":         {call(2, 9, "put", "a", 2, "ok"), get(3, "a", 1), get(5, "a", 2)},
		"a put that lands late":      {call(2, 3, "put", "a", 2, "unknown"), get(4, "a", 1), get(6, "a", 2)},
		"a put that never lands":     {call(2, 3, "put", "a", 2, "unknown"), get(4, "a", 1)},
		"a read that failed":         {call(2, 3, "get", "a", 0, "unknown")},
		"one winner of a race":       {replace(2, 5, 1, 2, "conflict"), replace(2, 5, 1, 3, "ok"), get(6, "a", 3)},
		"a delete of nothing":        {call(2, 3, "delete", "b", 0, "ok"), call(4, 5, "remove", "b", 0, "missing")},
		"listings during a rename":   {rename(2, 9, "rename", "ok"), list(3, directory{"a": 1}), list(5, directory{"b": 1})},
		"a rename onto a taken name": {call(2, 3, "create", "b", 2, "ok"), rename(4, 5, "rename_new", "conflict")},
		"either of two writers":      {write(2, 5, 1, "ok"), write(3, 6, 2, "ok"), read(7, 1)},
		"bytes before their close":   {write(2, 9, 1, "ok"), read(3, 1), read(5, 0)},
		"an unanswered write, late":  {write(2, 3, 1, "unknown"), write(4, 5, 2, "ok"), read(6, 1)},
		"an uncommitted write, lost": {write(2, 3, 1, "uncommitted"), read(4, 1), read(6, 0)},
	} {
		if err := judged(t, time.Minute, t.TempDir(), events); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadDirectoriesFailAndArePictured(t *testing.T) {
	for name, events := range map[string][]event{
		"a stale read":             {call(2, 3, "put", "a", 2, "ok"), get(4, "a", 1)},
		"a lost put":               {call(2, 3, "get", "a", 0, "missing")},
		"a read that goes back":    {call(2, 9, "put", "a", 2, "ok"), get(3, "a", 2), get(5, "a", 1)},
		"a refused put that lands": {call(2, 3, "put", "a", 2, "refused"), get(4, "a", 2)},
		"a put that lands twice": {call(2, 3, "put", "a", 2, "unknown"), get(4, "a", 2), call(6, 7, "put", "a", 3, "ok"),
			get(8, "a", 2)},
		"a create that meets itself":  {call(2, 3, "create", "b", 2, "conflict"), get(4, "b", 2)},
		"a create over a name":        {call(2, 3, "create", "a", 2, "ok")},
		"two winners of a race":       {replace(2, 5, 1, 2, "ok"), replace(2, 5, 1, 3, "ok")},
		"a remove that meets itself":  {call(2, 3, "remove", "a", 0, "missing")},
		"a deleted name that returns": {call(2, 3, "delete", "a", 0, "ok"), list(4, directory{"a": 1})},
		"a rename in two steps":       {rename(2, 9, "rename", "ok"), list(3, directory{"a": 1, "b": 1})},
		"a rename that replaces":      {call(2, 3, "put", "b", 2, "ok"), rename(4, 5, "rename_new", "ok")},
		"a conflict with nothing":     {rename(2, 3, "rename_new", "conflict")},
	} {
		folder := t.TempDir()
		err := judged(t, time.Minute, folder, events)
		if pictures, _ := os.ReadDir(folder); len(pictures) != 1 || !strings.Contains(fmt.Sprint(err), "not linearizable") {
			t.Errorf("%s: %v, with %d pictures", name, err, len(pictures))
		}
	}
}

func TestBadFilesFail(t *testing.T) {
	for name, events := range map[string][]event{
		"a closed write that is lost":       {write(2, 3, 1, "ok"), read(4, 0)},
		"an older write":                    {write(2, 3, 1, "ok"), write(4, 5, 2, "ok"), read(6, 1)},
		"an uncommitted write that returns": {write(2, 3, 1, "uncommitted"), write(4, 5, 2, "ok"), read(6, 1)},
		"bytes from the future":             {read(2, 1), write(4, 5, 1, "ok")},
	} {
		if err := judged(t, time.Minute, t.TempDir(), events); !strings.Contains(fmt.Sprint(err), "not close-to-open") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestASearchThatRunsOutOfTimeFails(t *testing.T) {
	events := []event{get(4, "a", 999)}
	for value := 2; value < 60; value++ {
		events = append(events, call(2, 3, "put", "a", value, "unknown"))
	}
	if err := judged(t, 50*time.Millisecond, t.TempDir(), events); !strings.Contains(fmt.Sprint(err), "could not be judged") {
		t.Error(err)
	}
}
