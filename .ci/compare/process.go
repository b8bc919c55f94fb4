//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// family lists a process and its descendants: Biome works in a child.
func family(pid int) []int {
	pids := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for _, word := range strings.Fields(string(text)) {
			if child, err := strconv.Atoi(word); err == nil {
				pids = append(pids, family(child)...)
			}
		}
	}
	return pids
}

// cpuTime reads the CPU clocks, which unlike /proc count nanoseconds.
func cpuTime(pid int) (total time.Duration) {
	const schedulerClock = 2
	for _, member := range family(pid) {
		var used unix.Timespec
		if unix.ClockGettime(int32(^member<<3|schedulerClock), &used) == nil {
			total += time.Duration(used.Nano())
		}
	}
	return total
}

// peakMemory returns the most bytes that were resident.
func peakMemory(pid int) (total int) {
	for _, member := range family(pid) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", member))
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes int
		if _, err := fmt.Sscan(rest, &kibibytes); err == nil {
			total += kibibytes << 10
		}
	}
	return total
}
