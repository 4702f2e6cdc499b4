package main

import (
	"fmt"
	"slices"
	"strconv"
)

// checkFile judges close-to-open. Each block that a reader sees must come from a write that had begun, and that was not
// over before another began which was closed before the reader opened the file. Value 0 is what the file began with.
func checkFile(events []event) error {
	writes := map[string][]event{}
	for _, e := range events {
		for _, block := range e.Blocks {
			writes[strconv.Itoa(block)] = append(writes[strconv.Itoa(block)], e)
		}
	}
	for _, read := range events {
		for block, value := range read.Seen {
			if err := checkBlock(read, value, writes[block]); err != nil {
				return fmt.Errorf("block %s of %v %w", block, read, err)
			}
		}
	}
	return nil
}

func checkBlock(read event, value int, writes []event) error {
	source := event{Outcome: "ok", Call: -1, Return: -1}
	if value != 0 {
		at := slices.IndexFunc(writes, func(write event) bool { return write.Value == value && write.Call <= read.Return })
		if at < 0 {
			return fmt.Errorf("has %d, which nobody had written there", value)
		}
		source = writes[at]
	}
	for _, later := range writes {
		if later.Outcome == "ok" && source.end() < later.Call && later.Return < read.Call {
			return fmt.Errorf("is from %v, which had been overwritten by %v", source, later)
		}
	}
	return nil
}
